/* Dense matrices of doubles, by rows: what the library's matrices are compared with. */
#ifndef TESTS_LINALG_DENSE_H
#define TESTS_LINALG_DENSE_H

#include "support/edge_list.h"

typedef struct {
    int32_t rows, columns;
    double *entries;
    int32_t products; /* taken through dense_multiply */
    int32_t sound;    /* above 0: products past this many are spoilt */
    int32_t failure;  /* what a spoilt product returns; with 0 it holds a NaN */
} dense;

dense dense_zero(int32_t rows, int32_t columns);
dense dense_random(int32_t rows, int32_t columns, uint64_t seed);

static inline double *dense_at(const dense *matrix, int64_t row, int64_t column)
{
    return &matrix->entries[row * matrix->columns + column];
}

/* An hsbm_multiply_fn, whose `user` is a dense matrix. */
int32_t dense_multiply(void *user, int32_t transpose, int32_t width, const double *x, double *y);

hsbm_matrix *dense_handle(hsbm_context *context, dense *matrix, hsbm_spectrum spectrum);

/* Reads a matrix through its CSR arrays, which must have rising columns and no zeros. */
dense dense_export(hsbm_context *context, const hsbm_matrix *matrix);

/* The largest difference over the largest expected entry, or NaN if any is. */
double relative_error(const double *actual, const double *expected, int64_t count);

#endif

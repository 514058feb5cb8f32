/* Tall blocks of floats, whose rows are whole vectors, and the small square matrices of doubles
 * that act on them. All are stored by rows. */
#ifndef HSBMI_LINALG_BLOCK_H
#define HSBMI_LINALG_BLOCK_H

#include "core/memory.h"
#include "linalg/kernels.h"

/* Work space for blocks of one shape. */
typedef struct {
    hsbm_context *context;
    int64_t rows, gram_grain;
    int32_t stride;
    double *partial_sums, *lapack_work;
    float *narrowed;
} hsbmi_blocks;

/* Takes its buffers from `arena`, which the caller checks. */
hsbmi_blocks hsbmi_blocks_make(hsbmi_arena *arena, int64_t rows, int32_t stride);

/* The rows in a task of about `cost` operations a row. */
int64_t hsbmi_row_grain(int64_t cost);

void hsbmi_blocks_combine(hsbm_context *context, int64_t rows, hsbmi_combine_job job);

/* gram = x' y, stride by stride. */
void hsbmi_blocks_gram(const hsbmi_blocks *blocks, const float *x, const float *y, double *gram);

/* out = x * by, where `by` is stride by stride and `out` is not x. */
void hsbmi_blocks_rotate(const hsbmi_blocks *blocks, const float *x, const double *by, float *out);

/* Replaces the leading `size` by `size` part of a nearly symmetric matrix by its eigenvectors, one
 * a column, with the values falling. The rest of the matrix becomes zero. */
hsbm_status hsbmi_blocks_eigen(const hsbmi_blocks *blocks, int32_t size, double *matrix,
                               double *values);

/* Replaces the Gram matrix of a block by a matrix that makes the block's first `*rank` columns
 * orthonormal and the others zero. Directions whose squared length is below `floor` times the
 * largest don't count. `values` gets the squared lengths. */
hsbm_status hsbmi_blocks_whiten(const hsbmi_blocks *blocks, int32_t size, double floor,
                                double *gram, double *values, int32_t *rank);

/* out = a * b, or a' * b if `transpose`, all stride by stride. */
void hsbmi_square_product(int32_t stride, const double *a, bool transpose, const double *b,
                          double *out);

#endif

/* Matrices known by their products, and the block eigensolver.
 *
 * A block of `width` vectors is stored a row at a time: entry i of vector j is at i * width + j.
 * The arithmetic inside is single precision. */
#ifndef HSBM_MATRIX_H
#define HSBM_MATRIX_H

#include <hsbm/base.h>

HSBM_BEGIN_DECLS

/* The part of the spectrum that holds a matrix's signal. */
typedef int32_t hsbm_spectrum;
enum {
    HSBM_SPECTRUM_LARGEST = 0,  /* the largest eigenvalues of a symmetric matrix */
    HSBM_SPECTRUM_SMALLEST = 1, /* the smallest eigenvalues of a symmetric matrix */
    HSBM_SPECTRUM_SINGULAR = 2  /* the largest singular values of any matrix, with left vectors */
};

/* Writes y = M x, or y = M' x if `transpose` is 1, for a block of `width` vectors. Returns 0, or
 * anything else to fail with HSBM_ERROR_CALLBACK. It runs only on the calling thread, and may call
 * the library with another context. */
typedef int32_t (*hsbm_multiply_fn)(void *user, int32_t transpose, int32_t width, const double *x,
                                    double *y);

/* Makes a matrix from the caller's product. `user` must outlive it. */
HSBM_API hsbm_status hsbm_matrix_new(hsbm_context *context, int32_t rows, int32_t columns,
                                     hsbm_spectrum spectrum, hsbm_multiply_fn multiply, void *user,
                                     hsbm_matrix **matrix);

HSBM_API void hsbm_matrix_free(hsbm_matrix *matrix);

HSBM_API int32_t hsbm_matrix_rows(const hsbm_matrix *matrix);
HSBM_API int32_t hsbm_matrix_columns(const hsbm_matrix *matrix);
HSBM_API hsbm_spectrum hsbm_matrix_spectrum(const hsbm_matrix *matrix);

/* y = M x, or y = M' x if `transpose` is 1. O(width * pins) for the library's matrices.
 * Can return HSBM_ERROR_CALLBACK. */
HSBM_API hsbm_status hsbm_matrix_multiply(hsbm_context *context, const hsbm_matrix *matrix,
                                          int32_t transpose, int32_t width, const double *x,
                                          int64_t x_count, double *y, int64_t y_count);

/* Counts the non-zero entries, for hsbm_matrix_copy_csr. These two calls alone are quadratic in a
 * hyperedge's size; on a caller's matrix they multiply by every unit vector.
 * Can return HSBM_ERROR_CALLBACK. */
HSBM_API hsbm_status hsbm_matrix_count_entries(hsbm_context *context, const hsbm_matrix *matrix,
                                               int64_t *entry_count);

/* Copies out the non-zero entries by row, with rising columns. `offset_count` is the number of rows
 * plus one; `columns` and `values` each have `entry_count` elements.
 * Can return HSBM_ERROR_CALLBACK. */
HSBM_API hsbm_status hsbm_matrix_copy_csr(hsbm_context *context, const hsbm_matrix *matrix,
                                          int64_t *offsets, int64_t offset_count, int32_t *columns,
                                          double *values, int64_t entry_count);

/* Finds the `value_count` values at the matrix's wanted end, the most extreme first, and a block of
 * as many orthonormal vectors, so `vector_count` is rows * value_count. Repeated values are found
 * as often as they occur. `converged` may be NULL; it gets 0 if the iteration limit came first.
 * Can return HSBM_ERROR_NUMERIC and HSBM_ERROR_CALLBACK. */
HSBM_API hsbm_status hsbm_matrix_eigenvectors(hsbm_context *context, const hsbm_matrix *matrix,
                                              const hsbm_options *options, double *values,
                                              int64_t value_count, double *vectors,
                                              int64_t vector_count, int32_t *converged);

HSBM_END_DECLS

#endif

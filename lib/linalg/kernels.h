/* The vector kernels of this folder, and what they are given. */
#ifndef HSBMI_LINALG_KERNELS_H
#define HSBMI_LINALG_KERNELS_H

#include "core/variant.h"
#include "linalg/matrix.h"

/* Adds the terms of the batch's hyperedges, times x, to y. */
typedef struct {
    const hsbm_matrix *matrix;
    const hsbmi_batch *batch;
    const float *x;
    float *y;
    int32_t stride;
} hsbmi_scatter_job;
HSBMI_DECLARE_KERNEL(hsbmi_scatter);

/* By rows: out = a * diag(scale) * x + b * y + c * z, where `scale`, y and z may be NULL. */
typedef struct {
    float *out;
    const float *scale, *x, *y, *z;
    float a, b, c;
    int32_t stride;
} hsbmi_combine_job;
HSBMI_DECLARE_KERNEL(hsbmi_combine);

/* Writes x' y over the task's rows to the task's own stride * stride sums. */
typedef struct {
    const float *x, *y;
    double *sums;
    int32_t stride;
} hsbmi_gram_job;
HSBMI_DECLARE_KERNEL(hsbmi_gram_part);

/* out = x * by, for `by` of `inner` rows and `out_stride` columns. */
typedef struct {
    const float *x, *by;
    float *out;
    int32_t x_stride, inner, out_stride;
} hsbmi_rotate_job;
HSBMI_DECLARE_KERNEL(hsbmi_rotate_rows);

/* For each row of x * by, the place of the largest of its first `count` entries, or -1 for a row of
 * zeros, and that entry if `best` isn't NULL. */
typedef struct {
    const float *x, *by;
    int32_t *labels;
    float *best;
    int32_t x_stride, inner, count;
} hsbmi_nearest_job;
HSBMI_DECLARE_KERNEL(hsbmi_nearest);

#endif

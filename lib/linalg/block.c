#include "linalg/block.h"

#include <lapacke.h>
#include <math.h>
#include <string.h>

#include "core/context.h"

enum {
    TASK_COST = 1 << 18,
    MOST_PARTIAL_CELLS = 1 << 20,
    LAPACK_WORK_A_ROW = 3
};

int64_t hsbmi_row_grain(int64_t cost)
{
    return TASK_COST / (cost + 1) + 1;
}

hsbmi_blocks hsbmi_blocks_make(hsbmi_arena *arena, int64_t rows, int32_t stride)
{
    int64_t cells = (int64_t)stride * stride;
    int64_t grain = hsbmi_row_grain(cells / 4);
    int64_t least = hsbmi_task_count(rows, MOST_PARTIAL_CELLS / cells + 2);
    hsbmi_blocks blocks = {arena->context, rows, grain > least ? grain : least, .stride = stride};
    blocks.partial_sums =
        hsbmi_take(arena, hsbmi_task_count(rows, blocks.gram_grain) * cells, sizeof(double));
    blocks.lapack_work =
        hsbmi_take(arena, 2 * cells + (int64_t)LAPACK_WORK_A_ROW * stride, sizeof(double));
    blocks.narrowed = hsbmi_take(arena, cells, sizeof(float));
    return blocks;
}

void hsbmi_blocks_combine(hsbm_context *context, int64_t rows, hsbmi_combine_job job)
{
    hsbmi_parallel(context, rows, hsbmi_row_grain(job.stride), HSBMI_KERNEL(hsbmi_combine), &job);
}

void hsbmi_blocks_gram(const hsbmi_blocks *blocks, const float *x, const float *y, double *gram)
{
    hsbmi_gram_job job = {x, y, blocks->partial_sums, blocks->stride};
    hsbmi_parallel(blocks->context, blocks->rows, blocks->gram_grain, HSBMI_KERNEL(hsbmi_gram_part),
                   &job);
    int64_t cells = (int64_t)blocks->stride * blocks->stride;
    memset(gram, 0, (size_t)cells * sizeof *gram);
    for (int64_t task = 0; task < hsbmi_task_count(blocks->rows, blocks->gram_grain); task++) {
        for (int64_t cell = 0; cell < cells; cell++) {
            gram[cell] += job.sums[task * cells + cell];
        }
    }
}

void hsbmi_blocks_rotate(const hsbmi_blocks *blocks, const float *x, const double *by, float *out)
{
    int32_t stride = blocks->stride;
    int64_t cells = (int64_t)stride * stride;
    for (int64_t cell = 0; cell < cells; cell++) {
        blocks->narrowed[cell] = (float)by[cell];
    }
    hsbmi_rotate_job job = {x, blocks->narrowed, NULL, stride, stride, stride};
    job.out = out;
    hsbmi_parallel(blocks->context, blocks->rows, hsbmi_row_grain(cells / 4),
                   HSBMI_KERNEL(hsbmi_rotate_rows), &job);
}

hsbm_status hsbmi_blocks_eigen(const hsbmi_blocks *blocks, int32_t size, double *matrix,
                               double *values)
{
    int64_t stride = blocks->stride;
    /* Negated, so that LAPACK's rising order is our falling one, and stored as a full band: dsbev
     * is about as fast as dsyev here, and uses only rotations, so it never wakes the BLAS's
     * threads. */
    double *band = blocks->lapack_work;
    double *vectors = band + stride * stride;
    bool finite = true;
    for (int64_t i = 0; i < size; i++) {
        for (int64_t j = i; j < size; j++) {
            band[i * size + j - i] = -0.5 * (matrix[i * stride + j] + matrix[j * stride + i]);
            finite = finite && isfinite(band[i * size + j - i]);
        }
    }
    if (!finite) {
        return hsbmi_fail(blocks->context, HSBM_ERROR_NUMERIC,
                          "a matrix product is not finite in single precision");
    }
    if (size > 0 && LAPACKE_dsbev_work(LAPACK_COL_MAJOR, 'V', 'L', size, size - 1, band, size,
                                       values, vectors, size, vectors + stride * stride) != 0) {
        return hsbmi_fail(blocks->context, HSBM_ERROR_NUMERIC, "LAPACK's dsbev did not converge");
    }
    memset(matrix, 0, (size_t)(stride * stride) * sizeof *matrix);
    for (int64_t j = 0; j < size; j++) {
        values[j] = -values[j];
        for (int64_t i = 0; i < size; i++) {
            matrix[i * stride + j] = vectors[j * size + i];
        }
    }
    return HSBM_OK;
}

hsbm_status hsbmi_blocks_whiten(const hsbmi_blocks *blocks, int32_t size, double floor,
                                double *gram, double *values, int32_t *rank)
{
    hsbm_status status = hsbmi_blocks_eigen(blocks, size, gram, values);
    *rank = 0;
    for (int32_t j = 0; j < size && status == HSBM_OK; j++) {
        bool counts = values[j] > floor * values[0] && values[j] > 1e-30;
        double scale = counts ? 1 / sqrt(values[j]) : 0;
        for (int64_t i = 0; i < size; i++) {
            gram[i * blocks->stride + j] *= scale;
        }
        *rank += counts;
    }
    return status;
}

void hsbmi_square_product(int32_t stride, const double *a, bool transpose, const double *b,
                          double *out)
{
    int64_t size = stride;
    memset(out, 0, (size_t)(size * size) * sizeof *out);
    for (int64_t i = 0; i < size; i++) {
        for (int64_t inner = 0; inner < size; inner++) {
            double factor = transpose ? a[inner * size + i] : a[i * size + inner];
            for (int64_t j = 0; j < size; j++) {
                out[i * size + j] += factor * b[inner * size + j];
            }
        }
    }
}

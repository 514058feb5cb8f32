/* Dense work on tall blocks. BLAS can't do it, as it must stay out of our parallel loops. */
#include <float.h>

#include "core/vector.h"
#include "linalg/kernels.h"

DEFINE_KERNEL(hsbmi_combine)
{
    const hsbmi_combine_job job = *(hsbmi_combine_job *)argument;
    for (int64_t row = task.begin; row < task.end; row++) {
        float a = job.scale ? job.a * job.scale[row] : job.a;
        for (int64_t at = row * job.stride; at < (row + 1) * job.stride; at += HSBMI_LANES) {
            floats sum = job.x ? a * load(job.x + at) : splat(0);
            sum = job.y ? sum + job.b * load(job.y + at) : sum;
            store(job.out + at, job.z ? sum + job.c * load(job.z + at) : sum);
        }
    }
}

/* Adds rows i to i + 3 and columns j to j + 7 of x' y, over the rows [begin, end). */
INLINE void gram_tile(const hsbmi_gram_job *job, int64_t begin, int64_t end, int32_t i, int32_t j,
                      double *sums)
{
    int64_t stride = job->stride;
    floats tile[4] = {{0}};
    for (int64_t row = begin; row < end; row++) {
        floats y = load(job->y + row * stride + j);
        const float *x = job->x + row * stride + i;
        tile[0] += x[0] * y;
        tile[1] += x[1] * y;
        tile[2] += x[2] * y;
        tile[3] += x[3] * y;
    }
    float flat[4][HSBMI_LANES];
    memcpy(flat, tile, sizeof flat);
    for (int32_t a = 0; a < 4; a++) {
        for (int32_t b = 0; b < HSBMI_LANES; b++) {
            sums[(i + a) * stride + j + b] += flat[a][b];
        }
    }
}

DEFINE_KERNEL(hsbmi_gram_part)
{
    /* Few enough rows to stay in cache, and to be added up in single precision. */
    enum {
        TILE_ROWS = 128
    };
    const hsbmi_gram_job *job = argument;
    int64_t cells = (int64_t)job->stride * job->stride;
    double *sums = memset(job->sums + task.index * cells, 0, (size_t)cells * sizeof *sums);
    for (int64_t begin = task.begin; begin < task.end; begin += TILE_ROWS) {
        int64_t end = begin + TILE_ROWS < task.end ? begin + TILE_ROWS : task.end;
        for (int32_t i = 0; i < job->stride; i += 4) {
            for (int32_t j = 0; j < job->stride; j += HSBMI_LANES) {
                gram_tile(job, begin, end, i, j, sums);
            }
        }
    }
}

DEFINE_KERNEL(hsbmi_rotate_rows)
{
    const hsbmi_rotate_job job = *(hsbmi_rotate_job *)argument;
    for (int64_t row = task.begin; row < task.end; row++) {
        for (int32_t j = 0; j < job.out_stride; j += HSBMI_LANES) {
            store(job.out + row * job.out_stride + j,
                  row_times(job.x + row * job.x_stride, job.inner, job.by + j, job.out_stride));
        }
    }
}

DEFINE_KERNEL(hsbmi_nearest)
{
    const hsbmi_nearest_job job = *(hsbmi_nearest_job *)argument;
    int32_t by_stride = hsbmi_whole_vectors(job.count);
    for (int64_t row = task.begin; row < task.end; row++) {
        floats best = splat(-FLT_MAX);
        floats place = splat(0);
        for (int32_t j = 0; j < by_stride; j += HSBMI_LANES) {
            floats here = (floats){0, 1, 2, 3, 4, 5, 6, 7} + (float)j;
            floats value = row_times(job.x + row * job.x_stride, job.inner, job.by + j, by_stride);
            value -= where(here >= (float)job.count, splat(FLT_MAX / 2));
            place = larger(place, where(value > best, here));
            best = larger(value, best);
        }
        floats top = group_max(best, HSBMI_LANES);
        float label = group_max(where(best == top, place), HSBMI_LANES)[0];
        job.labels[row] = top[0] == 0 ? -1 : (int32_t)label;
        if (job.best) {
            job.best[row] = top[0];
        }
    }
}

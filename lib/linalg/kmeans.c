#include "linalg/kmeans.h"

#include <math.h>
#include <string.h>

#include "core/context.h"
#include "core/random.h"
#include "linalg/block.h"

enum {
    LEAST_SAMPLE = 1024,
    SAMPLE_A_BLOCK = 64,
    MOST_RESTARTS = 8,
    RESTART_BUDGET = 1 << 22,
    MOST_STEPS = 20
};

/* One restart. A centre is a column, so that a row times the centres gives its cosines. */
typedef struct {
    float *centres, *sums, *best, *trial, *candidates;
    int32_t *labels;
    double fit;
} restart;

typedef struct {
    float *sample; /* unit rows */
    int32_t count, dimensions, stride, k, centre_stride;
    uint64_t seed;
    restart *restarts;
} fitting;

static bool normalise(float *values, int32_t count, int64_t step)
{
    double square = 0;
    for (int32_t i = 0; i < count; i++) {
        square += (double)values[i * step] * values[i * step];
    }
    float scale = square > 1e-40 ? (float)(1 / sqrt(square)) : 0;
    for (int32_t i = 0; i < count; i++) {
        values[i * step] *= scale;
    }
    return scale > 0;
}

/* One point from each of `wanted` equal stretches, passing over rows of zeros. */
static void draw_sample(hsbmi_points points, int32_t wanted, fitting *job)
{
    hsbmi_random random = hsbmi_random_start(job->seed, HSBMI_STREAM_KMEANS, MOST_RESTARTS);
    for (int64_t i = 0; i < wanted; i++) {
        int64_t begin = i * points.count / wanted;
        uint32_t length = (uint32_t)((i + 1) * points.count / wanted - begin);
        uint32_t first = hsbmi_random_below(&random, length);
        float *to = job->sample + (int64_t)job->count * job->stride;
        for (uint32_t step = 0; step < length; step++) {
            const float *row = points.rows + (begin + (first + step) % length) * points.stride;
            if (points.transform) {
                hsbmi_rotate_job turn = {row, points.transform, to, 0, points.width, job->stride};
                HSBMI_KERNEL(hsbmi_rotate_rows)(&turn, (hsbmi_task){.end = 1});
            } else {
                memcpy(to, row, (size_t)points.width * sizeof *to);
            }
            if (normalise(to, job->dimensions, 1)) {
                job->count++;
                break;
            }
        }
    }
}

static void copy_to_column(const fitting *job, int64_t point, float *column, int64_t stride)
{
    for (int32_t d = 0; d < job->dimensions; d++) {
        column[d * stride] = job->sample[point * job->stride + d];
    }
}

static int32_t draw_far_point(const fitting *job, const float *best, double distance)
{
    int32_t i = 0;
    while (i + 1 < job->count && (distance -= 1 - best[i]) > 0) {
        i++;
    }
    return i;
}

/* Greedy k-means++: each centre is the best of a vector's worth of far points. */
static void seed_centres(const fitting *job, restart *run, hsbmi_random *random)
{
    for (int32_t i = 0; i < job->count; i++) {
        run->best[i] = -1;
    }
    double distance = 2.0 * job->count;
    for (int32_t t = 0; t < job->k; t++) {
        int32_t drawn[HSBMI_LANES];
        for (int32_t c = 0; c < HSBMI_LANES; c++) {
            drawn[c] = draw_far_point(job, run->best, distance * hsbmi_random_uniform(random));
            copy_to_column(job, drawn[c], run->candidates + c, HSBMI_LANES);
        }
        hsbmi_rotate_job cosines = {job->sample, run->candidates, run->trial,
                                    job->stride, job->dimensions, HSBMI_LANES};
        HSBMI_KERNEL(hsbmi_rotate_rows)(&cosines, (hsbmi_task){.end = job->count});
        float totals[HSBMI_LANES] = {0};
        for (int64_t i = 0; i < job->count; i++) {
            for (int32_t c = 0; c < HSBMI_LANES; c++) {
                float cosine = run->trial[i * HSBMI_LANES + c];
                totals[c] += cosine > run->best[i] ? cosine : run->best[i];
            }
        }
        int32_t chosen = 0;
        for (int32_t c = 1; c < HSBMI_LANES && t > 0; c++) {
            chosen = totals[c] > totals[chosen] ? c : chosen;
        }
        for (int64_t i = 0; i < job->count; i++) {
            float cosine = run->trial[i * HSBMI_LANES + chosen];
            run->best[i] = cosine > run->best[i] ? cosine : run->best[i];
        }
        distance = (double)job->count - totals[chosen];
        copy_to_column(job, drawn[chosen], run->centres + t, job->centre_stride);
    }
}

/* Moves each centre to its points' mean direction. Gives the sum of the cosines before. */
static double lloyd_step(const fitting *job, restart *run)
{
    hsbmi_nearest_job nearest = {job->sample, run->centres,    run->labels, run->best,
                                 job->stride, job->dimensions, job->k};
    HSBMI_KERNEL(hsbmi_nearest)(&nearest, (hsbmi_task){.end = job->count});
    memset(run->sums, 0, (size_t)job->k * job->stride * sizeof *run->sums);
    double fit = 0;
    for (int64_t i = 0; i < job->count; i++) {
        fit += run->best[i];
        float *restrict sum =
            run->sums + (int64_t)(run->labels[i] < 0 ? 0 : run->labels[i]) * job->stride;
        const float *restrict point = job->sample + i * job->stride;
        for (int32_t d = 0; d < job->stride; d += HSBMI_LANES) {
            for (int32_t lane = 0; lane < HSBMI_LANES; lane++) {
                sum[d + lane] += point[d + lane];
            }
        }
    }
    for (int64_t t = 0; t < job->k; t++) {
        float *sum = run->sums + t * job->stride;
        bool filled = normalise(sum, job->dimensions, 1);
        for (int64_t d = 0; d < job->dimensions && filled; d++) {
            run->centres[d * job->centre_stride + t] = sum[d];
        }
    }
    return fit;
}

static void restart_task(void *argument, hsbmi_task task)
{
    const fitting *job = argument;
    for (int64_t r = task.begin; r < task.end; r++) {
        restart *run = &job->restarts[r];
        hsbmi_random random = hsbmi_random_start(job->seed, HSBMI_STREAM_KMEANS, (uint64_t)r);
        seed_centres(job, run, &random);
        run->fit = -job->count;
        for (int32_t step = 0; step < MOST_STEPS; step++) {
            double before = run->fit;
            run->fit = lloyd_step(job, run);
            if (run->fit - before < 2e-4 * job->count) {
                break;
            }
        }
    }
}

static const restart *fit_centres(hsbmi_arena *arena, fitting *job)
{
    int64_t cost = (int64_t)job->count * job->stride * job->centre_stride + 1;
    int64_t restarts = RESTART_BUDGET / cost + 2;
    restarts = restarts < MOST_RESTARTS ? restarts : MOST_RESTARTS;
    job->restarts = hsbmi_take(arena, restarts, sizeof *job->restarts);
    for (int64_t r = 0; r < restarts && !arena->failed; r++) {
        restart *run = &job->restarts[r];
        int64_t cells = (int64_t)job->stride * job->centre_stride;
        run->centres = hsbmi_take_zeroed(arena, cells, sizeof(float));
        run->sums = hsbmi_take(arena, cells, sizeof(float));
        run->best = hsbmi_take(arena, job->count, sizeof(float));
        run->trial = hsbmi_take(arena, job->count, HSBMI_LANES * sizeof(float));
        run->candidates = hsbmi_take(arena, job->stride, HSBMI_LANES * sizeof(float));
        run->labels = hsbmi_take(arena, job->count, sizeof(int32_t));
    }
    if (arena->failed) {
        return NULL;
    }
    const restart *best = job->restarts;
    if (job->count > 0) {
        hsbmi_parallel(arena->context, restarts, job->count < LEAST_SAMPLE / 2 ? restarts : 1,
                       restart_task, job);
        for (const restart *run = best; run < job->restarts + restarts; run++) {
            best = run->fit > best->fit ? run : best;
        }
    }
    return best;
}

hsbm_status hsbmi_kmeans(hsbm_context *context, hsbmi_points points, int32_t k, uint64_t seed,
                         int32_t *labels)
{
    int64_t wanted = (int64_t)k * SAMPLE_A_BLOCK + LEAST_SAMPLE;
    wanted = wanted < points.count ? wanted : points.count;
    fitting job = {.dimensions = points.dimensions,
                   .stride = hsbmi_whole_vectors(points.dimensions),
                   .k = k,
                   .centre_stride = hsbmi_whole_vectors(k),
                   .seed = seed};
    hsbmi_arena arena = {.context = context};
    job.sample = hsbmi_take_zeroed(&arena, wanted * job.stride, sizeof(float));
    float *centres = hsbmi_take(&arena, (int64_t)points.width * job.centre_stride, sizeof(float));
    if (!arena.failed) {
        draw_sample(points, (int32_t)wanted, &job);
    }
    const restart *best = fit_centres(&arena, &job);
    if (best) {
        hsbmi_nearest_job nearest = {points.rows,   best->centres, NULL, NULL,
                                     points.stride, points.width,  k};
        nearest.labels = labels;
        if (points.transform) {
            hsbmi_rotate_job fold = {points.transform, best->centres,     centres,
                                     job.stride,       points.dimensions, job.centre_stride};
            HSBMI_KERNEL(hsbmi_rotate_rows)(&fold, (hsbmi_task){.end = points.width});
            nearest.by = centres;
        }
        hsbmi_parallel(context, points.count, hsbmi_row_grain((int64_t)points.width * k),
                       HSBMI_KERNEL(hsbmi_nearest), &nearest);
    }
    hsbmi_arena_free(&arena);
    return best ? HSBM_OK : hsbmi_fail_memory(context);
}

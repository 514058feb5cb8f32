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
    MOST_STEPS = 20,
    MOST_MOVES = 8
};

static const float DOUBLE_COSINE = 0.5F;

/* One restart. A centre is a column, so that a row times the centres gives its cosines. */
typedef struct {
    float *centres, *kept, *sums, *best, *trial, *candidates;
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

/* The square of the distance, since noise leaves every point a little way from its centre. */
static float remoteness(float cosine)
{
    return (1 - cosine) * (1 - cosine);
}

/* Greedy k-means++: centre t becomes the best of a vector's worth of far points. */
static void place_centre(const fitting *job, restart *run, int32_t t, hsbmi_random *random)
{
    double total = 0;
    for (int32_t i = 0; i < job->count; i++) {
        total += remoteness(run->best[i]);
    }
    int32_t drawn[HSBMI_LANES];
    double passed = 0;
    for (int32_t c = 0, i = 0; c < HSBMI_LANES; c++) {
        double target = total * (c + hsbmi_random_uniform(random)) / HSBMI_LANES;
        for (; i + 1 < job->count && passed + remoteness(run->best[i]) < target; i++) {
            passed += remoteness(run->best[i]);
        }
        drawn[c] = i;
        copy_to_column(job, i, run->candidates + c, HSBMI_LANES);
    }
    hsbmi_rotate_job cosines = {job->sample, run->candidates, run->trial,
                                job->stride, job->dimensions, HSBMI_LANES};
    HSBMI_KERNEL(hsbmi_rotate_rows)(&cosines, (hsbmi_task){.end = job->count});
    float totals[HSBMI_LANES] = {0};
    for (int64_t i = 0; i < job->count; i++) {
        for (int32_t c = 0; c < HSBMI_LANES; c++) {
            float cosine = run->trial[i * HSBMI_LANES + c];
            totals[c] += remoteness(cosine > run->best[i] ? cosine : run->best[i]);
        }
    }
    int32_t chosen = t > 0 ? 0 : (int32_t)hsbmi_random_below(random, HSBMI_LANES);
    for (int32_t c = 1; c < HSBMI_LANES && t > 0; c++) {
        chosen = totals[c] < totals[chosen] ? c : chosen;
    }
    for (int64_t i = 0; i < job->count; i++) {
        float cosine = run->trial[i * HSBMI_LANES + chosen];
        run->best[i] = cosine > run->best[i] ? cosine : run->best[i];
    }
    copy_to_column(job, drawn[chosen], run->centres + t, job->centre_stride);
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

static double settle(const fitting *job, restart *run)
{
    double fit = -job->count;
    for (int32_t step = 0; step < MOST_STEPS; step++) {
        double before = fit;
        fit = lloyd_step(job, run);
        if (fit - before < 2e-4 * job->count) {
            break;
        }
    }
    return fit;
}

/* A centre that shares a cluster with an earlier one, or 0 if there is none. */
static int32_t find_double(const fitting *job, const restart *run)
{
    int32_t found = 0;
    float closest = DOUBLE_COSINE;
    for (int32_t a = 1; a < job->k; a++) {
        for (int32_t b = 0; b < a; b++) {
            float cosine = 0;
            for (int32_t d = 0; d < job->dimensions; d++) {
                cosine += run->sums[(int64_t)a * job->stride + d] *
                          run->sums[(int64_t)b * job->stride + d];
            }
            found = cosine > closest ? a : found;
            closest = cosine > closest ? cosine : closest;
        }
    }
    return found;
}

/* With many clusters, seeding often puts two centres in one and so none in another. The spare
 * centre is placed again for as long as that gains. */
static void run_restart(const fitting *job, restart *run, hsbmi_random *random)
{
    for (int32_t i = 0; i < job->count; i++) {
        run->best[i] = -1;
    }
    for (int32_t t = 0; t < job->k; t++) {
        place_centre(job, run, t, random);
    }
    run->fit = settle(job, run);
    size_t size = (size_t)job->stride * job->centre_stride * sizeof(float);
    for (int32_t move = 0, spare = 0; move < MOST_MOVES && (spare = find_double(job, run));
         move++) {
        memcpy(run->kept, run->centres, size);
        place_centre(job, run, spare, random);
        double fit = settle(job, run);
        if (fit <= run->fit) {
            memcpy(run->centres, run->kept, size);
            return;
        }
        run->fit = fit;
    }
}

static void restart_task(void *argument, hsbmi_task task)
{
    const fitting *job = argument;
    for (int64_t r = task.begin; r < task.end; r++) {
        hsbmi_random random = hsbmi_random_start(job->seed, HSBMI_STREAM_KMEANS, (uint64_t)r);
        run_restart(job, &job->restarts[r], &random);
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
        run->kept = hsbmi_take(arena, cells, sizeof(float));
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

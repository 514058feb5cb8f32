/* From sums of messages to beliefs. */
#ifndef HSBMI_FIT_BELIEVE_KERNEL_H
#define HSBMI_FIT_BELIEVE_KERNEL_H

#include "fit/kernels.h"
#include "fit/tile_kernel.h"

/* Subtracts its largest value from a span, and gives that. */
INLINE floats lower_to_zero(float *row, int32_t width)
{
    floats top = load(row);
    for (int32_t lane = HSBMI_LANES; lane < width; lane += HSBMI_LANES) {
        top = larger(top, load(row + lane));
    }
    top = group_max(top, lanes_of(width));
    FOR_LANES (lane, width) {
        store(row + lane, load(row + lane) - top);
    }
    return top;
}

INLINE void exponentiate(float *row, int32_t width)
{
    FOR_LANES (lane, width) {
        store(row + lane, power_of_two(load(row + lane) * (1 / HSBMI_LOG_UNITS)));
    }
}

INLINE floats span_sum(const float *row, int32_t width)
{
    floats total = load(row);
    for (int32_t lane = HSBMI_LANES; lane < width; lane += HSBMI_LANES) {
        total += load(row + lane);
    }
    return group_sum(total, lanes_of(width));
}

/* Leaves the beliefs of the items [first, end) in `rows`, one after another, and their degrees in
 * `weights`. Gives the sum of their log-normalisers. */
INLINE floats believe_tile(const hsbmi_believe_job *job, int64_t first, int64_t end, float *rows,
                           floats *weights, int32_t width)
{
    int32_t places = places_of(width);
    int32_t slots = (int32_t)hsbmi_task_count(end - first, places);
    floats normaliser = splat(0);
    for (int32_t slot = 0; slot < slots; slot++) {
        int32_t ids[4];
        float degrees[4] = {0};
        tile at = {{ids, ids + 1, ids + 2, ids + 3}, .sums = job->store->sums};
        UNROLLED
        for (int32_t place = 0; place < places; place++) {
            int64_t item = first + (int64_t)slot * places + place;
            int64_t own = item < end ? item : first;
            ids[place] = job->vertices ? job->vertices[own] : (int32_t)own;
            float degree = job->vertices ? 1 : job->store->layout->degrees[own];
            degrees[place] = item < end ? degree + job->extra_degree : 0;
        }
        weights[slot] = by_place(degrees, width);
        float *row = rows + slot * span_of(width);
        FOR_LANES (lane, width) {
            store(row + lane, load_sums(&at, 0, lane, width) + load(job->bias + lane));
        }
        normaliser += where(weights[slot] > 0, lower_to_zero(row, width)) * (1 / HSBMI_LOG_UNITS);
    }
    for (int32_t slot = 0; slot < slots; slot++) {
        exponentiate(rows + slot * span_of(width), width);
    }
    /* A total is from 1 to k, so four multiply safely and share one logarithm. */
    floats product = splat(1);
    for (int32_t slot = 0; slot < slots; slot++) {
        float *row = rows + slot * span_of(width);
        floats total = span_sum(row, width);
        product *= 1 + where(weights[slot] > 0, total - 1);
        if (slot % 4 == 3 || slot + 1 == slots) {
            normaliser += logarithm(product);
            product = splat(1);
        }
        floats scale = 1 / total;
        FOR_LANES (lane, width) {
            store(row + lane, load(row + lane) * scale);
        }
    }
    return normaliser;
}

INLINE void total_tile(const float *rows, const floats *weights, int32_t slots, float *totals,
                       int32_t width)
{
    int64_t span = span_of(width);
    for (int32_t lane = 0; lane < width; lane += HSBMI_LANES) {
        floats sums[HSBMI_BELIEF_NORMALISER] = {{0}};
        for (int32_t slot = 0; slot < slots; slot++) {
            floats belief = load(rows + slot * span + lane);
            belief = where((weights[slot] > 0) & (belief > 0x1p-50F), belief);
            sums[HSBMI_BELIEF_COUNT] += belief;
            sums[HSBMI_BELIEF_VOLUME] += belief * weights[slot];
            sums[HSBMI_BELIEF_SQUARE] += belief * belief;
        }
        UNROLLED
        for (int32_t kind = 0; kind < HSBMI_BELIEF_NORMALISER; kind++) {
            store(totals + kind * span + lane, load(totals + kind * span + lane) + sums[kind]);
        }
    }
}

INLINE void believe_items(const hsbmi_believe_job *job, hsbmi_task task, int32_t width)
{
    int64_t span = span_of(width);
    int64_t step = (int64_t)HSBMI_TILE_SLOTS * places_of(width);
    float *totals = job->totals + task.index * HSBMI_BELIEF_ROWS * span;
    float *rows = job->store->scratch + task.worker * job->store->scratch_size;
    memset(totals, 0, HSBMI_BELIEF_ROWS * (size_t)span * sizeof *totals);
    floats normaliser = splat(0);
    for (int64_t first = task.begin; first < task.end; first += step) {
        int64_t count = task.end - first < step ? task.end - first : step;
        floats weights[HSBMI_TILE_SLOTS];
        normaliser += believe_tile(job, first, first + count, rows, weights, width);
        total_tile(rows, weights, (int32_t)hsbmi_task_count(count, places_of(width)), totals,
                   width);
        int64_t together = job->k == width ? count : 1;
        for (int64_t item = 0; job->beliefs && item < count; item += together) {
            memcpy(job->beliefs + (first + item) * job->k, rows + item * width,
                   (size_t)(together * job->k) * sizeof *rows);
        }
    }
    store(totals + HSBMI_BELIEF_NORMALISER * span, normaliser);
}

DEFINE_KERNEL(hsbmi_believe)
{
    const hsbmi_believe_job job = *(hsbmi_believe_job *)argument;
    WITH_WIDTH(job.store->width, believe_items, &job, task);
}

#endif

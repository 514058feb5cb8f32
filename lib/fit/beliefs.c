#include "fit/beliefs.h"

#include <math.h>
#include <string.h>

#include "fit/kernels.h"

enum {
    TASK_VERTICES = 2048,
    LEAST_SAMPLE = 256,
    PINS_A_SAMPLED = 32
};

static hsbmi_belief_totals take_totals(hsbmi_arena *arena, int32_t k)
{
    hsbmi_belief_totals totals = {0};
    totals.counts = hsbmi_take(arena, k, sizeof(double));
    totals.volumes = hsbmi_take(arena, k, sizeof(double));
    totals.squares = hsbmi_take(arena, k, sizeof(double));
    return totals;
}

hsbmi_beliefs hsbmi_beliefs_make(hsbmi_arena *arena, const hsbmi_messages *store, int32_t k,
                                 bool with_isolated)
{
    const hsbmi_layout *layout = store->layout;
    double pins = (double)layout->pin_count;
    int32_t wanted =
        (int32_t)fmin(fmin(TASK_VERTICES, pins), fmax(LEAST_SAMPLE, pins / PINS_A_SAMPLED));
    hsbmi_beliefs made = {k, with_isolated, .all = take_totals(arena, k)};
    made.sampled = take_totals(arena, k);
    made.sample = hsbmi_take(arena, wanted, sizeof *made.sample);
    made.anchor = hsbmi_take(arena, k, sizeof *made.anchor);
    made.marked = hsbmi_take_zeroed(arena, (int64_t)wanted * k, sizeof(float));
    made.current = hsbmi_take(arena, (int64_t)wanted * k, sizeof(float));
    made.task_totals = hsbmi_take(arena, hsbmi_task_count(layout->vertex_count, TASK_VERTICES),
                                  HSBMI_BELIEF_ROWS * (size_t)store->span * sizeof(float));
    for (; made.sample_count < wanted && !arena->failed; made.sample_count++) {
        /* The golden ratio spreads the draws evenly over the pins, and over their places. */
        double place = (double)(made.sample_count * 0x9E3779B97F4A7C15U >> 11) * 0x1p-53;
        made.sample[made.sample_count] = layout->pins[(int64_t)(place * pins)];
    }
    return made;
}

static void add_up(const hsbmi_beliefs *self, hsbmi_believe_job job, int32_t count,
                   hsbmi_belief_totals *totals)
{
    const hsbmi_messages *store = job.store;
    int64_t span = store->span;
    job.k = self->k;
    job.totals = self->task_totals;
    job.extra_degree = self->with_isolated ? 0x1p-40F : 0;
    hsbmi_parallel(store->context, count, TASK_VERTICES, HSBMI_KERNEL(hsbmi_believe), &job);
    totals->normaliser = 0;
    for (int32_t t = 0; t < self->k; t++) {
        totals->counts[t] = totals->volumes[t] = totals->squares[t] = 0;
    }
    for (int64_t task = 0; task < hsbmi_task_count(count, TASK_VERTICES); task++) {
        const float *part = self->task_totals + task * HSBMI_BELIEF_ROWS * span;
        for (int32_t t = 0; t < self->k; t++) {
            totals->counts[t] += hsbmi_span_total(store, part + HSBMI_BELIEF_COUNT * span, t);
            totals->volumes[t] += hsbmi_span_total(store, part + HSBMI_BELIEF_VOLUME * span, t);
            totals->squares[t] += hsbmi_span_total(store, part + HSBMI_BELIEF_SQUARE * span, t);
        }
        totals->normaliser +=
            M_LN2 * hsbmi_span_total(store, part + HSBMI_BELIEF_NORMALISER * span, 0);
    }
}

void hsbmi_beliefs_total(hsbmi_beliefs *beliefs, const hsbmi_messages *store, const float *bias,
                         float *probabilities)
{
    hsbmi_believe_job job = {store, .bias = bias};
    job.beliefs = probabilities;
    add_up(beliefs, job, store->layout->vertex_count, &beliefs->all);
}

void hsbmi_beliefs_sample(hsbmi_beliefs *beliefs, const hsbmi_messages *store, const float *bias)
{
    hsbmi_believe_job job = {store, beliefs->sample, .bias = bias};
    add_up(beliefs, job, beliefs->sample_count, &beliefs->sampled);
}

double hsbmi_beliefs_mark(hsbmi_beliefs *beliefs, const hsbmi_messages *store, const float *bias)
{
    hsbmi_believe_job job = {store, beliefs->sample, bias, .beliefs = beliefs->current};
    add_up(beliefs, job, beliefs->sample_count, &beliefs->sampled);
    memcpy(beliefs->anchor, beliefs->sampled.counts, (size_t)beliefs->k * sizeof(double));
    double moved = 0;
    for (int64_t i = 0; i < (int64_t)beliefs->sample_count * beliefs->k; i++) {
        moved += fabsf(beliefs->current[i] - beliefs->marked[i]);
        beliefs->marked[i] = beliefs->current[i];
    }
    return moved / (2 * fmax(beliefs->sample_count, 1));
}

/* If a vertex's pointers come in bursts, it is an urn of them, and they tell less than their number
 * says. docs/models.md has the formulas. */
#include "fit/repeats.h"

#include <math.h>

#include "core/batches.h"
#include "core/context.h"
#include "fit/pointers.h"

enum {
    /* Bursts are measured on the vertices of about this many pins. */
    SAMPLE_PINS = 1 << 17,
    TASK_VERTICES = 1 << 10
};

typedef struct {
    const hsbmi_problem *problem;
    hsbm_partition *result;
    hsbmi_pointers pointers;
    hsbmi_accumulator *sums; /* by worker */
    double *volumes;         /* each block's share of the pointers */
    double stray;            /* the chance that a pointer goes anywhere */
    double burst;            /* the other pointers that a stray one brings with it */
} discount;

/* Of some vertices: their pointers, those to other blocks, and the ordered pairs of each that
 * agree.
 */
typedef struct {
    double all, foreign, pairs, foreign_pairs;
} agreement;

/* Empties the sums. */
static agreement count_agreement(hsbmi_accumulator *sums, int32_t own)
{
    agreement found = {0};
    for (; sums->count > 0; sums->count--) {
        int32_t t = sums->touched[sums->count - 1];
        double count = sums->weights[t];
        found.all += count;
        found.foreign += t != own ? count : 0;
        found.foreign_pairs += t != own ? count * (count - 1) : 0;
        sums->weights[t] = 0;
    }
    found.pairs = found.all * (found.all - 1);
    return found;
}

/* Two pointers of one vertex agree on another block, beyond how often two of its block's do. That
 * leaves out what comes of blocks being akin. `next` chains the sampled vertices of each block. */
static void measure_bursts(discount *self, const int32_t *heads, const int32_t *next)
{
    int32_t k = self->result->k;
    agreement total = {0};
    for (int32_t t = 0; t < k; t++) {
        double pairs = 0;
        for (int32_t i = heads[t] - 1; i >= 0; i = next[i] - 1) {
            hsbmi_count_pointers(&self->pointers, i, self->sums);
            agreement own = count_agreement(self->sums, t);
            pairs += own.pairs;
            total.foreign_pairs += own.foreign_pairs;
        }
        for (int32_t i = heads[t] - 1; i >= 0; i = next[i] - 1) {
            hsbmi_count_pointers(&self->pointers, i, self->sums);
        }
        agreement pooled = count_agreement(self->sums, t);
        total.foreign_pairs -= pairs * pooled.foreign_pairs / fmax(pooled.pairs, 1);
        total.foreign += pooled.foreign;
        total.all += pooled.all * (1 - self->volumes[t]);
    }
    self->stray = fmin(fmax(total.foreign / fmax(total.all, 1), 0.01), 0.99);
    self->burst = total.foreign_pairs / fmax(total.foreign, 1);
}

static hsbm_status survey(discount *self)
{
    const hsbmi_layout *layout = self->problem->layout;
    const int32_t *labels = self->result->labels;
    hsbmi_arena arena = {.context = self->problem->context};
    int32_t shift = ilogb((double)layout->pin_count / SAMPLE_PINS + 1);
    int32_t *heads = hsbmi_take_zeroed(&arena, self->result->k, sizeof *heads);
    int32_t *next = hsbmi_take(&arena, (layout->vertex_count >> shift) + 1LL, sizeof *next);
    hsbm_status status = hsbmi_pointers_make(&arena, layout, self->result, shift, &self->pointers);
    if (status == HSBM_OK) {
        for (int32_t i = 0; i < self->pointers.count; i++) {
            next[i] = heads[labels[i << shift]];
            heads[labels[i << shift]] = i + 1;
        }
        for (int32_t v = 0; v < layout->vertex_count; v++) {
            self->volumes[labels[v]] += layout->degrees[v] / (double)layout->pin_count;
        }
        measure_bursts(self, heads, next);
    }
    hsbmi_arena_free(&arena);
    return status;
}

static double log_rising(double x, double count)
{
    int sign = 0;
    return count == 1 ? log(x) : lgamma_r(x + count, &sign) - lgamma_r(x, &sign);
}

/* The log of the sum of some numbers, which come as their logs. */
static double add_logs(double a, double b)
{
    return fmax(a, b) + log1p(exp(-fabs(a - b)));
}

/* The label's chance by the pointers alone if they come in bursts, over that if they don't. */
static double trust_in(const discount *self, hsbmi_accumulator *sums, int64_t v)
{
    double draws = hsbmi_count_pointers(&self->pointers, v, sums) / self->burst;
    int32_t label = self->result->labels[v];
    double unmet = 1;
    double own = 0;
    double totals[2] = {-1e3, -1e3};
    for (; sums->count > 0; sums->count--) {
        int32_t t = sums->touched[sums->count - 1];
        double count = sums->weights[t];
        double share = hsbm_params_share(self->result->params, t);
        double outside = self->stray * fmax(self->volumes[t], 1e-12);
        double inside = outside + 1 - self->stray;
        double bursting = log_rising(draws * inside, count) - log_rising(draws * outside, count);
        double independent = count * log(inside / outside);
        totals[0] = add_logs(totals[0], log(share) + bursting);
        totals[1] = add_logs(totals[1], log(share) + independent);
        own = t == label ? bursting - independent : own;
        unmet -= share;
        sums->weights[t] = 0;
    }
    double rest = log(fmax(unmet, 1e-12));
    return fmin(exp(own - add_logs(totals[0], rest) + add_logs(totals[1], rest)), 1);
}

/* What is not trusted goes to all blocks alike, which keeps their order. */
static void discount_task(void *argument, hsbmi_task task)
{
    const discount *self = argument;
    hsbmi_accumulator sums = self->sums[task.worker];
    for (int64_t v = task.begin; v < task.end; v++) {
        float trust = hsbmi_is_known(self->problem, v) ? 1 : (float)trust_in(self, &sums, v);
        for (int32_t l = 0; trust < 1 && l < hsbm_partition_level_count(self->result); l++) {
            hsbm_partition *level = hsbmi_level_of(self->result, l);
            for (int64_t at = v * level->stored; at < (v + 1) * level->stored; at++) {
                bool listed = !level->blocks || level->blocks[at] != HSBM_UNASSIGNED;
                level->probabilities[at] +=
                    (1 - trust) * ((float)listed / (float)level->k - level->probabilities[at]);
            }
        }
    }
}

static void renew_expected_accuracies(hsbm_partition *result)
{
    for (int32_t l = 0; l < hsbm_partition_level_count(result); l++) {
        hsbm_partition *level = hsbmi_level_of(result, l);
        double sum = 0;
        for (int32_t v = 0; v < level->vertex_count; v++) {
            sum += hsbmi_confidence_of(level, v);
        }
        level->expected_accuracy = sum / level->vertex_count;
    }
    result->expected_accuracy = hsbmi_level_of(result, result->level)->expected_accuracy;
}

hsbm_status hsbmi_discount_repeats(const hsbmi_problem *problem, hsbm_partition *result)
{
    hsbm_context *context = problem->context;
    hsbmi_arena arena = {.context = context};
    discount self = {problem, result,
                     .sums = hsbmi_take(&arena, context->threads, sizeof *self.sums)};
    for (int32_t worker = 0; worker < context->threads && !arena.failed; worker++) {
        self.sums[worker] = hsbmi_accumulator_make(&arena, result->k);
    }
    self.volumes = hsbmi_take_zeroed(&arena, result->k, sizeof *self.volumes);
    hsbm_status status = arena.failed ? hsbmi_fail_memory(context) : survey(&self);
    if (status == HSBM_OK && self.burst > HSBMI_LEAST_BURST) {
        status = hsbmi_pointers_make(&arena, problem->layout, result, 0, &self.pointers);
        if (status == HSBM_OK) {
            status = hsbmi_parallel_batches(context, "weighing confidences", result->vertex_count,
                                            TASK_VERTICES, discount_task, &self);
            renew_expected_accuracies(result);
        }
    }
    hsbmi_arena_free(&arena);
    return status;
}

#include "fit/posterior.h"

#include <stdlib.h>
#include <string.h>

#include "core/context.h"
#include "fit/score.h"

enum {
    TASK_VERTICES = 1 << 15
};

typedef struct {
    const hsbmi_problem *problem;
    hsbm_partition *partition;
    const double *prior;
    double *confidences; /* a sum a task */
    bool blank;
} job;

static int32_t known_label(const hsbmi_problem *problem, int64_t v)
{
    return problem->known ? problem->known->labels[v] : HSBM_UNASSIGNED;
}

static void label_task(void *argument, hsbmi_task task)
{
    const job *self = argument;
    int32_t k = self->partition->k;
    const float *degrees = self->problem->layout->degrees;
    for (int64_t v = task.begin; v < task.end; v++) {
        float *row = self->partition->probabilities + v * k;
        for (int32_t t = 0; degrees[v] == 0 && t < k; t++) {
            row[t] = (float)self->prior[t];
        }
        /* Probabilities order as their bits do, and whole numbers compare without branching. */
        uint64_t best = 0;
        for (int32_t t = 0; t < k; t++) {
            uint32_t bits = 0;
            memcpy(&bits, &row[t], sizeof bits);
            uint64_t key = (uint64_t)bits << 32 | (uint32_t)~t;
            best = key > best ? key : best;
        }
        int32_t known = known_label(self->problem, v);
        self->partition->labels[v] = known != HSBM_UNASSIGNED ? known : (int32_t) ~(uint32_t)best;
    }
}

void hsbmi_posterior_label(const hsbmi_problem *problem, const double *prior,
                           hsbm_partition *partition)
{
    job self = {problem, partition, .prior = prior};
    hsbmi_parallel(problem->context, partition->vertex_count, TASK_VERTICES, label_task, &self);
}

static int by_falling_chance(const void *a, const void *b)
{
    const hsbmi_chance *first = a;
    const hsbmi_chance *second = b;
    return first->chance != second->chance ? (first->chance < second->chance ? 1 : -1)
                                           : first->block - second->block;
}

int32_t hsbmi_list_prior(const double *shares, int32_t k, int32_t most, hsbmi_chance *prior)
{
    for (int32_t t = 0; t < k; t++) {
        prior[t] = (hsbmi_chance){t, (float)shares[t]};
    }
    qsort(prior, (size_t)k, sizeof *prior, by_falling_chance);
    return k < most ? k : most;
}

/* The label gets `own`, and the other blocks share the rest. */
static void set_confidence(hsbm_partition *partition, int64_t v, float own)
{
    float *row = partition->probabilities + v * partition->stored;
    int32_t label = partition->labels[v];
    for (int32_t place = 0; place < partition->stored; place++) {
        if (partition->blocks) {
            partition->blocks[v * partition->stored + place] = place ? HSBM_UNASSIGNED : label;
            row[place] = place ? 0 : own;
        } else {
            row[place] = place == label ? own : (1 - own) / (float)(partition->k - 1);
        }
    }
}

static void finish_task(void *argument, hsbmi_task task)
{
    const job *self = argument;
    hsbm_partition *partition = self->partition;
    double sum = 0;
    for (int64_t v = task.begin; v < task.end; v++) {
        if (known_label(self->problem, v) != HSBM_UNASSIGNED) {
            set_confidence(partition, v, 1);
        } else if (self->blank) {
            set_confidence(partition, v, 1.0F / (float)partition->k);
        }
        sum += hsbmi_confidence_of(partition, v);
    }
    self->confidences[task.index] = sum;
}

/* The vertex that loses least by moving to an empty block, or -1. A sparse posterior doesn't say,
 * so there it is the next that is free to go. */
static int32_t pick_founder(const hsbmi_problem *problem, const hsbm_partition *partition,
                            const int32_t *sizes, int32_t block, int32_t from)
{
    int32_t best = -1;
    float best_odds = -1;
    for (int32_t v = partition->blocks ? from : 0; v < partition->vertex_count; v++) {
        if (sizes[partition->labels[v]] < 2 || known_label(problem, v) != HSBM_UNASSIGNED) {
            continue;
        }
        if (partition->blocks) {
            return v;
        }
        float odds = partition->probabilities[(int64_t)v * partition->k + block] /
                     (hsbmi_confidence_of(partition, v) + 1e-30F);
        if (odds > best_odds) {
            best = v;
            best_odds = odds;
        }
    }
    return best;
}

static void fill_empty_blocks(const hsbmi_problem *problem, hsbm_partition *partition,
                              int32_t *sizes)
{
    int32_t filled = 0;
    for (int32_t v = 0; v < partition->vertex_count; v++) {
        filled += sizes[partition->labels[v]]++ == 0;
        if (filled == partition->k) {
            return;
        }
    }
    for (int32_t t = 0, founder = 0; t < partition->k && founder >= 0; t++) {
        if (sizes[t] == 0 && (founder = pick_founder(problem, partition, sizes, t, founder)) >= 0) {
            sizes[partition->labels[founder]]--;
            partition->labels[founder] = t;
            sizes[t] = 1;
            if (partition->blocks) {
                set_confidence(partition, founder, 1.0F / (float)partition->k);
            }
        }
    }
}

hsbm_status hsbmi_posterior_finish(const hsbmi_problem *problem, hsbm_partition *partition)
{
    hsbmi_arena arena = {.context = problem->context};
    int64_t tasks = hsbmi_task_count(partition->vertex_count, TASK_VERTICES);
    int32_t *sizes = hsbmi_take_zeroed(&arena, partition->k, sizeof *sizes);
    job self = {problem, partition, .confidences = hsbmi_take(&arena, tasks, sizeof(double))};
    hsbm_status status = arena.failed ? hsbmi_fail_memory(problem->context) : HSBM_OK;
    partition->rank = partition->score;
    if (status == HSBM_OK && !partition->structure_found) {
        status = hsbmi_blank_score(problem, partition->k, &partition->blank);
        self.blank = !hsbmi_tells_something(partition->score, partition->blank);
        partition->score = self.blank ? partition->blank : partition->score;
    }
    if (status == HSBM_OK) {
        fill_empty_blocks(problem, partition, sizes);
        hsbmi_parallel(problem->context, partition->vertex_count, TASK_VERTICES, finish_task,
                       &self);
        partition->expected_accuracy = 0;
        for (int64_t task = 0; task < tasks; task++) {
            partition->expected_accuracy += self.confidences[task] / partition->vertex_count;
        }
    }
    hsbmi_arena_free(&arena);
    return status;
}

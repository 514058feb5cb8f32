#include "infer/regroup.h"

#include <math.h>

#include <hsbm/hsbm.h>

#include "core/context.h"
#include "data/partition.h"
#include "infer/urn.h"

enum {
    /* A step merges away one block in this many. */
    STEP_DIVISOR = 7
};

/* Any merger counts as saving this many nats for each vertex of a mean block. Otherwise a few near
 * copies of each other would outlast the large blocks. */
static const double BLOCK_TOLL = 0.2;

/* A fit's counts, and what merging its blocks needs. */
typedef struct {
    hsbmi_model model;
    hsbmi_urn urn;
    double *gains;
    uint8_t *busy; /* the block is empty, or has been merged */
    int32_t *names;
} merger;

static double entropy_saved(double first, double second)
{
    return first * log1p(second / first) + second * log1p(first / second);
}

/* Leaves in gains[s * k + t], for t below s, what their merger is worth. */
static void weigh_mergers(const merger *self, bool by_entropy)
{
    const double *counts = self->urn.counts;
    int64_t k = self->model.k;
    double toll = BLOCK_TOLL * self->model.layout->active_count / (double)k;
    hsbmi_urn_merging_gains(&self->urn, self->gains);
    for (int32_t s = 0; s < k; s++) {
        for (int32_t t = 0; t < s; t++) {
            bool priced = by_entropy && !self->busy[s] && !self->busy[t];
            self->gains[s * k + t] = (self->gains[s * k + t] + self->gains[t * k + s]) /
                                     (priced ? entropy_saved(counts[s], counts[t]) + toll : 1);
        }
    }
}

/* Gives false if no two blocks are free. */
static bool merge_best_pair(const merger *self)
{
    int64_t k = self->model.k;
    double best = -INFINITY;
    int32_t kept = -1;
    int32_t gone = -1;
    for (int32_t s = 0; s < k; s++) {
        for (int32_t t = 0; t < s && !self->busy[s]; t++) {
            if (self->gains[s * k + t] > best && !self->busy[t]) {
                best = self->gains[s * k + t];
                kept = t;
                gone = s;
            }
        }
    }
    if (kept >= 0) {
        self->busy[kept] = self->busy[gone] = 1;
        self->names[gone] = kept;
    }
    return kept >= 0;
}

/* Gives the number of names. A block is merged into a lower one, which is named first. */
static int32_t name_blocks(const merger *self, int32_t goal)
{
    int32_t k = self->model.k;
    int32_t *names = self->names;
    int32_t used = 0;
    for (int32_t t = 0; t < k; t++) {
        self->busy[t] = self->urn.counts[t] == 0;
        names[t] = self->busy[t] ? HSBM_UNASSIGNED : t;
        used += !self->busy[t];
    }
    int32_t least = goal == HSBM_FIND_K ? 2 : goal;
    int32_t step = k < STEP_DIVISOR ? 1 : k / STEP_DIVISOR;
    int32_t wanted = k - step > least ? k - step : least;
    if (used > wanted) {
        weigh_mergers(self, goal == HSBM_FIND_K);
    }
    while (used > wanted && merge_best_pair(self)) {
        used--;
    }
    for (int32_t t = 0, next = 0; t < k; t++) {
        if (names[t] != HSBM_UNASSIGNED) {
            names[t] = names[t] == t ? next++ : names[names[t]];
        }
    }
    return used > least ? used : least;
}

static hsbmi_urn count_fit(hsbmi_arena *arena, const hsbmi_layout *layout,
                           const hsbm_partition *fit, hsbmi_model *model)
{
    *model = hsbmi_model_make(arena, layout, fit->params, HSBMI_MODEL_URN);
    return hsbmi_urn_make(arena, model, &layout->distinct, fit->labels);
}

hsbm_status hsbmi_merge_blocks(const hsbmi_problem *problem, const hsbm_partition *fit, int32_t k,
                               hsbm_partition **start)
{
    hsbmi_arena arena = {.context = problem->context};
    merger self;
    self.urn = count_fit(&arena, problem->layout, fit, &self.model);
    self.gains = hsbmi_take_zeroed(&arena, fit->k, fit->k * sizeof *self.gains);
    self.busy = hsbmi_take(&arena, fit->k, sizeof *self.busy);
    self.names = hsbmi_take(&arena, fit->k, sizeof *self.names);
    hsbm_status status = arena.failed ? hsbmi_fail_memory(problem->context)
                                      : hsbmi_partition_alloc(problem->context, fit->vertex_count,
                                                              name_blocks(&self, k), start);
    for (int32_t v = 0; status == HSBM_OK && v < fit->vertex_count; v++) {
        (*start)->labels[v] = self.names[fit->labels[v]];
    }
    hsbmi_arena_free(&arena);
    return status;
}

hsbm_status hsbmi_score_labels(const hsbmi_problem *problem, const hsbm_partition *fit,
                               double *score)
{
    hsbmi_arena arena = {.context = problem->context};
    hsbmi_model model;
    hsbmi_urn urn = count_fit(&arena, problem->layout, fit, &model);
    hsbm_status status = arena.failed ? hsbmi_fail_memory(problem->context)
                                      : hsbmi_urn_likelihood(problem->context, &urn, score);
    if (status == HSBM_OK) {
        hsbmi_model_set_blocks(&model, urn.counts, urn.volumes);
        *score += hsbmi_urn_log_prior(&urn) - hsbmi_model_cost(&model);
    }
    /* Each way to number the blocks gives the same partition. */
    for (int32_t t = 0, used = 0; t < fit->k && status == HSBM_OK; t++) {
        *score += urn.counts[t] > 0 ? log(++used) : 0;
    }
    hsbmi_arena_free(&arena);
    return status;
}

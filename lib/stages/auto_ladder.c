/* The search on wide hyperedges. Coarsening sees their blocks only dimly, so its clusters are
 * halved until they are too fine, and merged back by the urn model's likelihood. */
#include <math.h>

#include <hsbm/hsbm.h>

#include "core/memory.h"
#include "data/partition.h"
#include "infer/coarsen.h"
#include "infer/fit.h"
#include "infer/level_price.h"
#include "infer/messages.h"
#include "infer/order_weights.h"
#include "infer/regroup.h"
#include "stages/auto_starts.h"

enum {
    /* New blocks take longer to settle than merged ones. */
    SWEEPS_UP = 8,
    SWEEPS_DOWN = 4
};

/* Halving goes on while the merit is above this share of the best, since mergers will add to it. */
static const double HOPEFUL = 0.85;

/* It also ends unless it raises the score by this factor. */
static const double LEAST_RISE = 1.03;

/* Levels whose entropies are this close differ only by blocks of a few vertices. */
static const double SAME_ENTROPY = 0.02;

/* Merging ends when the merit has fallen to this share of the best. */
static const double HOPELESS = 0.95;

typedef struct {
    hsbmi_problem problem;
    int32_t k;                      /* or HSBM_FIND_K */
    double far_entropy;             /* that of twice as many blocks as coarsening finds */
    hsbm_partition *current, *best; /* each with a reference of its own */
    double merit, best_merit;
    bool too_short; /* its top is the best level, and another model can hold more blocks */
} ladder;

static hsbm_status fit_quickly(hsbmi_problem problem, const hsbm_partition *start, int32_t sweeps,
                               hsbm_partition **fit)
{
    hsbm_params *plain = NULL;
    hsbm_status status =
        hsbmi_weigh_orders(problem.context, problem.layout, start->k, false, 0, &plain);
    problem.selected = plain;
    problem.sweep_limit =
        problem.sweep_limit > 0 && problem.sweep_limit < sweeps ? problem.sweep_limit : sweeps;
    if (status == HSBM_OK) {
        status = hsbmi_fit_urn(&problem, start->labels, fit);
    }
    hsbm_params_free(plain);
    return status;
}

static bool beats_best(const ladder *self)
{
    if (!self->best) {
        return true;
    }
    bool same = fabs(hsbmi_entropy_of(self->current) - hsbmi_entropy_of(self->best)) < SAME_ENTROPY;
    int finer = (self->current->k > self->best->k) - (self->current->k < self->best->k);
    return self->merit >
           self->best_merit + same * finer * HSBMI_SCORE_SLACK * fabs(self->best_merit);
}

/* Fits from `start`, which it frees, and makes that the current level. */
static hsbm_status step_to(ladder *self, hsbm_status status, hsbm_partition *start, int32_t sweeps)
{
    hsbm_partition *fit = NULL;
    if (status == HSBM_OK) {
        status = fit_quickly(self->problem, start, sweeps, &fit);
    }
    hsbm_partition_free(start);
    if (status != HSBM_OK) {
        return status;
    }
    hsbm_partition_free(self->current);
    self->current = fit;
    self->merit = fit->score;
    if (self->k == HSBM_FIND_K) {
        status = hsbmi_score_labels(&self->problem, fit, &self->merit);
        if (self->far_entropy == 0) {
            self->far_entropy = hsbmi_entropy_of(fit) + M_LN2;
        }
        self->merit /= self->merit > 0 ? hsbmi_level_price(fit, self->far_entropy) : 1;
    }
    if ((self->k == HSBM_FIND_K || self->k == fit->k) && beats_best(self)) {
        hsbm_partition_free(self->best);
        self->best = hsbmi_retain(fit);
        self->best_merit = self->merit;
    }
    return status;
}

static hsbm_status start_coarsely(ladder *self)
{
    const hsbmi_problem *problem = &self->problem;
    hsbmi_clustering clustering;
    hsbm_partition *start = NULL;
    hsbm_status status =
        hsbmi_clustering_make(problem->context, problem->layout, 2, problem->seed, &clustering);
    if (status == HSBM_OK) {
        int32_t k = hsbmi_clustering_effective_count(&clustering);
        status = hsbmi_clustering_start(
            &clustering, (int32_t)fmin(fmax(k, 2), HSBMI_MOST_SPECTRAL_BLOCKS), &start);
    }
    hsbmi_clustering_free(&clustering);
    return step_to(self, status, start, SWEEPS_UP);
}

static bool has_room(const ladder *self)
{
    int32_t k = self->current->k;
    return k <= HSBMI_MOST_LADDER_BLOCKS && hsbmi_urn_fits(&self->problem, 2 * k);
}

static bool may_halve(const ladder *self)
{
    return self->current->score > 0 && has_room(self) &&
           (self->k == HSBM_FIND_K ? self->merit > HOPEFUL * self->best_merit
                                   : self->current->k < self->k);
}

static hsbm_status climb(ladder *self)
{
    hsbm_status status = HSBM_OK;
    for (bool gained = true; status == HSBM_OK && gained && may_halve(self);) {
        double before = self->current->score;
        hsbm_partition *start = NULL;
        status = hsbmi_halve_blocks(&self->problem, self->current, &start);
        status = step_to(self, status, start, SWEEPS_UP);
        gained = self->k != HSBM_FIND_K || self->current->score > LEAST_RISE * before;
    }
    return status;
}

static bool may_descend(const ladder *self)
{
    int32_t k = self->current->k;
    if (self->k != HSBM_FIND_K) {
        return k != self->k;
    }
    return k > 2 && (k >= self->best->k || self->merit > HOPELESS * self->best_merit);
}

static hsbm_status run_ladder(ladder *self)
{
    hsbm_status status = start_coarsely(self);
    if (status == HSBM_OK) {
        status = climb(self);
    }
    self->too_short = status == HSBM_OK && self->k == HSBM_FIND_K && self->current == self->best &&
                      !has_room(self) && !self->problem.habits.swayed;
    while (status == HSBM_OK && !self->too_short && may_descend(self)) {
        hsbm_partition *start = NULL;
        status = hsbmi_merge_blocks(&self->problem, self->current, self->k, &start);
        status = step_to(self, status, start, SWEEPS_DOWN);
    }
    return status;
}

hsbm_status hsbmi_search_ladder(hsbmi_search *search, int32_t k)
{
    ladder self = {search->problem, .k = k};
    self.problem.known = NULL;
    int32_t rounds = (int32_t)fmax(search->stage.options->effort - 1, 1);
    hsbm_status status = HSBM_OK;
    for (int32_t round = 0; status == HSBM_OK && !self.too_short && round < rounds; round++) {
        self.problem.seed = hsbmi_search_seed(search, round);
        status = run_ladder(&self);
    }
    hsbm_partition_free(self.current);
    if (self.too_short) {
        /* Finer levels can't have the urn model, so a fair comparison leaves it out of all. */
        search->problem.habits.wide = false;
        hsbm_partition_free(self.best);
        return status;
    }
    return hsbmi_search_try(search, status, self.best, 0);
}

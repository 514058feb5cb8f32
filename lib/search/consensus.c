/* Real blocks can be grouped in many ways that score alike, and a search ends in one of them. The
 * mean of several searches is steadier than the best, and holds the doubt about the blocks. */
#include "core/accumulator.h"
#include "core/context.h"
#include "core/jobs.h"
#include "core/random.h"
#include "core/tuning.h"
#include "data/compare.h"
#include "fit/fit.h"
#include "fit/score.h"
#include "search/search.h"

enum {
    /* A vote matches the runs to the last one's result, and the third changes next to nothing. */
    VOTES = 3,
    /* With room for a spectrum. It also keeps the searches that would go long without a report of
     * progress on the calling thread. */
    BYTES_A_PIN = 384
};

typedef struct {
    const hsbmi_problem *problem;
    int32_t k;
    hsbmi_rerun_fn rerun;
    const void *argument;
    int32_t count;
    hsbm_partition *runs[HSBMI_MOST_RUNS];
    double disagreements[HSBMI_MOST_RUNS]; /* of each with all the others */
} poll;

/* A job's memory ends with it, so the fit is copied to room that was made for it. */
static hsbm_status search_job(hsbm_context *context, void *argument, int32_t index)
{
    const poll *self = argument;
    hsbm_partition *run = self->runs[self->count + index];
    hsbmi_problem own = *self->problem;
    hsbmi_random seeds = hsbmi_random_start(own.seed, HSBMI_STREAM_ROUNDS, self->count + index);
    own.context = context;
    own.seed = hsbmi_random_word(&seeds);
    hsbm_partition *fit = NULL;
    hsbm_status status = self->rerun(&own, self->k, self->argument, &fit);
    hsbmi_chance *chances =
        status == HSBM_OK ? hsbmi_alloc(context, fit->stored + 1LL, sizeof *chances) : NULL;
    status = status == HSBM_OK && !chances ? hsbmi_fail_memory(context) : status;
    run->k = hsbm_partition_k(fit);
    run->score = hsbm_partition_score(fit);
    for (int32_t v = 0; v < run->vertex_count && status == HSBM_OK; v++) {
        int32_t count = hsbmi_list_chances(fit, v, chances);
        chances[count] = (hsbmi_chance){fit->labels[v], 0};
        hsbmi_store_chances(run, v, HSBM_UNASSIGNED, chances, count + !count);
    }
    hsbmi_free(chances);
    hsbm_partition_free(fit);
    return status;
}

static hsbm_status add_runs(poll *self, int32_t count)
{
    const hsbmi_problem *problem = self->problem;
    int64_t sizes[HSBMI_MOST_RUNS];
    hsbm_status status = HSBM_OK;
    for (int32_t i = 0; i < count && status == HSBM_OK; i++) {
        sizes[i] = BYTES_A_PIN * problem->layout->pin_count;
        status = hsbmi_partition_alloc_posterior(problem->context, problem->layout->vertex_count,
                                                 INT32_MAX, HSBMI_CANDIDATES,
                                                 &self->runs[self->count + i]);
    }
    if (status == HSBM_OK) {
        status =
            hsbmi_run_jobs(problem->context, "searching again", sizes, count, search_job, self);
    }
    self->count += count;
    for (int32_t r = self->count - count; r < self->count; r++) {
        for (int32_t other = 0; other < r && status == HSBM_OK; other++) {
            double agreement = 0;
            status = hsbm_compare(problem->context, self->runs[other], self->runs[r],
                                  HSBM_MEASURE_ARI, &agreement);
            self->disagreements[r] += 1 - agreement;
            self->disagreements[other] += 1 - agreement;
        }
    }
    return status;
}

static bool is_steady(const poll *self)
{
    double sum = 0;
    for (int32_t r = 0; r < self->count; r++) {
        sum += self->disagreements[r];
    }
    return sum < HSBMI_STEADY * sqrt(self->count) * self->count * (self->count - 1);
}

/* Adds runs until their mean is steady, as far as the input's size allows. */
static hsbm_status gather_runs(poll *self)
{
    double cheap = HSBMI_CHEAP_PINS / (double)self->problem->layout->pin_count;
    int32_t most = (int32_t)fmax(HSBMI_LEAST_RUNS, fmin(cheap, HSBMI_MOST_RUNS));
    hsbm_status status = HSBM_OK;
    while (status == HSBM_OK && self->count < most && !is_steady(self)) {
        status = add_runs(self, (int32_t)fmin(most - self->count, HSBMI_RUNS_AT_ONCE));
    }
    return status;
}

/* What a run gives to a block that has no match goes to all blocks alike. */
static void vote_on(const poll *self, int32_t *const *names, int32_t v, int32_t label,
                    hsbmi_accumulator *sums, hsbmi_chance *chances, hsbm_partition *mean)
{
    float rest = 1;
    hsbmi_accumulate(sums, label, 0x1p-40F);
    for (int32_t r = 0; r < self->count; r++) {
        for (int32_t i = hsbmi_list_chances(self->runs[r], v, chances) - 1; i >= 0; i--) {
            float share = chances[i].chance / (float)self->count;
            if (names[r][chances[i].block] != HSBM_UNASSIGNED) {
                hsbmi_accumulate(sums, names[r][chances[i].block], share);
                rest -= share;
            }
        }
    }
    float each = fmaxf(rest, 0) / (float)mean->k;
    for (int32_t i = 0; i < sums->count; i++) {
        chances[i] = (hsbmi_chance){sums->touched[i], sums->weights[sums->touched[i]] + each};
        sums->weights[sums->touched[i]] = 0;
    }
    hsbmi_store_chances(mean, v, HSBM_UNASSIGNED, chances, sums->count);
    sums->count = 0;
}

/* The mean of the runs, each with its blocks matched one to one with those of `guide`. A block that
 * few runs have loses its vertices. Free the mean on failure too. */
static hsbm_status vote(const poll *self, const hsbm_partition *guide, hsbm_partition **mean)
{
    hsbm_context *context = self->problem->context;
    hsbmi_arena arena = {.context = context};
    int32_t *names[HSBMI_MOST_RUNS];
    for (int32_t r = 0; r < self->count; r++) {
        names[r] = hsbmi_take(&arena, self->runs[r]->k, sizeof **names);
    }
    int32_t k = guide->k;
    hsbmi_accumulator sums = hsbmi_accumulator_make(&arena, k);
    hsbmi_chance *chances =
        hsbmi_take(&arena, (int64_t)k + self->runs[0]->stored + HSBMI_CANDIDATES, sizeof *chances);
    hsbm_status status =
        arena.failed
            ? hsbmi_fail_memory(context)
            : hsbmi_partition_alloc_posterior(context, guide->vertex_count, k,
                                              k < HSBMI_CANDIDATES ? k : HSBMI_CANDIDATES, mean);
    for (int32_t r = 0; r < self->count && status == HSBM_OK; r++) {
        status = hsbmi_match_blocks(context, guide, self->runs[r], names[r]);
    }
    for (int32_t v = 0; v < guide->vertex_count && status == HSBM_OK; v++) {
        vote_on(self, names, v, guide->labels[v], &sums, chances, *mean);
    }
    hsbmi_arena_free(&arena);
    return status;
}

/* The votes begin with the run that is most like the others. */
static hsbm_status average(const poll *self, hsbm_partition **mean)
{
    int32_t central = 0;
    for (int32_t r = 1; r < self->count; r++) {
        central = self->disagreements[r] < self->disagreements[central] ? r : central;
    }
    *mean = hsbmi_retain(self->runs[central]);
    hsbm_status status = HSBM_OK;
    for (int32_t turn = 0; turn < VOTES && status == HSBM_OK; turn++) {
        hsbm_partition *guide = *mean;
        *mean = NULL;
        status = vote(self, guide, mean);
        hsbm_partition_free(guide);
        if (status == HSBM_OK && self->k == HSBM_FIND_K) {
            status = hsbmi_drop_empty_blocks(self->problem, mean);
        }
    }
    return status;
}

hsbm_status hsbmi_find_consensus(const hsbmi_problem *problem, int32_t k, const hsbm_partition *fit,
                                 hsbmi_rerun_fn rerun, const void *argument, hsbm_partition **mean)
{
    poll self = {problem, k, rerun, argument, 1, .runs = {hsbmi_retain(fit)}};
    hsbm_status status = gather_runs(&self);
    status = status == HSBM_OK ? average(&self, mean) : status;
    if (status == HSBM_OK) {
        (*mean)->converged = fit->converged;
        status = hsbmi_score_like(problem, fit, *mean);
    }
    /* Beliefs that mix several answers score low, but the evidence is at least that of each. */
    for (int32_t r = 0; r < self.count && status == HSBM_OK && (*mean)->k > 1; r++) {
        (*mean)->score = fmax((*mean)->score, self.runs[r]->score);
    }
    for (int32_t r = 0; r < HSBMI_MOST_RUNS; r++) {
        hsbm_partition_free(self.runs[r]);
    }
    return status;
}

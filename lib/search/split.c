/* Finding blocks from nothing: in a whole component, or inside each block of a fit. */
#include <string.h>

#include "core/context.h"
#include "core/jobs.h"
#include "core/tuning.h"
#include "fit/fit.h"
#include "fit/initial_rates.h"
#include "fit/score.h"
#include "layout/parts.h"
#include "search/search.h"
#include "start/start.h"

typedef hsbm_status (*fit_fn)(const hsbmi_problem *problem, const hsbm_partition *start,
                              hsbm_partition **fit);

/* Keeps a fit that has structure, after its gainful mergers, if it is the best so far. */
static hsbm_status consider(const hsbmi_problem *problem, hsbm_status status, hsbm_partition *fit,
                            hsbm_partition **best)
{
    if (status == HSBM_OK && fit && !hsbmi_fit_is_complete(fit)) {
        status = hsbmi_merge_fit(problem, &fit);
    }
    if (fit && fit->score > 0) {
        hsbmi_keep_better(best, fit);
    } else {
        hsbm_partition_free(fit);
    }
    return status;
}

/* Fits the clusters, or with `sift` only those that seem to pay for their labels as they are. */
static hsbm_status try_clusters(const hsbmi_problem *problem, const hsbm_partition *clusters,
                                bool sift, hsbm_partition **best)
{
    hsbm_partition *merged = NULL;
    hsbm_partition *fit = NULL;
    bool pays = false;
    hsbm_status status =
        sift && clusters->k > 1 ? hsbmi_some_block_pays(problem, clusters, &pays) : HSBM_OK;
    status = status == HSBM_OK && pays ? hsbmi_merge_labels(problem, clusters, HSBM_FIND_K, &merged)
                                       : status;
    const hsbm_partition *start = sift ? merged : clusters;
    if (status == HSBM_OK && start && start->k > 1) {
        status = hsbmi_fit_urn(problem, start, &fit);
    }
    hsbm_partition_free(merged);
    return consider(problem, status, fit, best);
}

static hsbm_status try_coarsening(const hsbmi_problem *problem, bool sift, hsbm_partition **best)
{
    hsbm_partition *clusters = NULL;
    hsbm_partition *followers = NULL;
    hsbm_status status = hsbmi_start_from_coarsening(problem, HSBM_FIND_K, &clusters);
    status = status == HSBM_OK ? try_clusters(problem, clusters, sift, best) : status;
    if (status == HSBM_OK && !*best) {
        status = hsbmi_start_from_leaders(problem, &followers);
        status = status == HSBM_OK ? try_clusters(problem, followers, true, best) : status;
    }
    hsbm_partition_free(clusters);
    hsbm_partition_free(followers);
    return status;
}

/* The share of a fit's signal that weights by size let the spectrum hear. */
static double heard_by_size(const hsbmi_layout *layout, const hsbm_params *params)
{
    double used = 0;
    double both = 0;
    double fitted = 0;
    for (const hsbmi_group *group = layout->groups; group < layout->groups + layout->group_count;
         group++) {
        double pairs = (double)group->edge_count * group->size * (group->size - 1);
        double by_size = hsbmi_weight_by_size(group->size);
        double weight = hsbm_params_weight(params, group->size);
        used += pairs * by_size * by_size;
        both += pairs * by_size * weight;
        fitted += pairs * weight * weight;
    }
    return both * both / (used * fitted);
}

static hsbm_status try_spectrum(const hsbmi_problem *problem, bool learn, fit_fn engine,
                                hsbm_partition **best, bool *exhausted)
{
    hsbm_partition *start = NULL;
    hsbm_partition *fit = NULL;
    hsbm_status status = hsbmi_start_from_spectrum(problem, learn, HSBM_FIND_K, &start);
    if (status == HSBM_OK && start->k > 1) {
        status = engine(problem, start, &fit);
    }
    status = consider(problem, status, fit, best);
    *exhausted = status == HSBM_OK && start->converged && problem->layout->poisson &&
                 hsbmi_fit_is_complete(*best);
    hsbm_partition_free(start);
    return status;
}

static hsbm_status try_degrees(const hsbmi_problem *problem, int32_t k, hsbm_partition **best)
{
    hsbm_partition *start = NULL;
    hsbm_partition *fit = NULL;
    hsbm_status status = hsbmi_start_from_degrees(problem, k, &start);
    if (status == HSBM_OK) {
        status = hsbmi_fit_paper(problem, start, &fit);
    }
    hsbm_partition_free(start);
    return consider(problem, status, fit, best);
}

/* Where it suits, the spectrum goes first, since it may leave nothing to
 * explain. Elsewhere it is for signal that is too weak for coarsening. */
hsbm_status hsbmi_divide(const hsbmi_problem *problem, int32_t k, hsbm_partition **fit,
                         bool *exhausted)
{
    const hsbmi_layout *layout = problem->layout;
    *exhausted = !hsbmi_has_loops(layout);
    bool spectrum_first = hsbmi_suits_messages(layout) && !problem->clear;
    hsbm_status status =
        !*exhausted && !spectrum_first ? try_coarsening(problem, false, fit) : HSBM_OK;
    bool found = *fit;
    for (int32_t learn = 0; learn <= (layout->pool_count > 1); learn++) {
        if (status == HSBM_OK && !*exhausted && !found) {
            status = try_spectrum(problem, learn, hsbmi_fit, fit, exhausted);
            found = *fit && heard_by_size(layout, (*fit)->params) > HSBMI_HEARD_SHARE;
            *exhausted &= found || learn;
        }
    }
    if (status == HSBM_OK && !*exhausted && layout->light_tailed && !layout->poisson &&
        k <= HSBMI_MOST_DENSE_BLOCKS && layout->active_count >= HSBMI_DEGREE_BLOCKS) {
        status = try_degrees(problem, k == HSBM_FIND_K ? HSBMI_DEGREE_BLOCKS : k, fit);
    }
    return status == HSBM_OK && !*exhausted && spectrum_first &&
                   !(layout->tree_like && hsbmi_fit_is_complete(*fit))
               ? try_coarsening(problem, false, fit)
               : status;
}

typedef struct {
    const hsbmi_problem *problem;
    const hsbmi_part *parts;
    hsbm_partition *finer; /* labels count from 0 in each part */
    int32_t *counts;
    double *scores;
} splitting;

/* A block has lost most hyperedges that are noise, so its orders need no weighing. */
static hsbm_status split_job(hsbm_context *context, void *argument, int32_t block)
{
    const splitting *self = argument;
    const hsbmi_part *part = &self->parts[block];
    hsbmi_layout *layout = NULL;
    hsbm_partition *fit = NULL;
    hsbm_status status = hsbmi_layout_for_fitting(context, &part->graph, &layout);
    hsbmi_problem inside = *self->problem;
    inside.context = context;
    inside.layout = layout;
    inside.selected = NULL;
    inside.rough = true;
    if (status == HSBM_OK && hsbmi_has_loops(layout)) {
        status = try_coarsening(&inside, true, &fit);
    }
    if (status == HSBM_OK && hsbmi_has_loops(layout) && !fit && !inside.clear) {
        /* A sweep at least doubles the share of any signal that is worth a split. */
        inside.sweep_limit = ilogb(layout->active_count);
        /* Short loops make up directions, which a rough sampled fit is the quickest to refute. */
        fit_fn engine = hsbmi_suits_messages(layout) ? hsbmi_fit : hsbmi_fit_urn;
        status = try_spectrum(&inside, false, engine, &fit, &(bool){false});
    }
    for (int64_t v = 0; status == HSBM_OK && fit && v < fit->vertex_count; v++) {
        self->finer->labels[part->vertices[v]] = fit->labels[v];
        self->finer->probabilities[part->vertices[v]] = hsbmi_confidence_of(fit, v);
    }
    self->counts[block] = fit ? fit->k : 1;
    self->scores[block] = fit ? fit->score : 0;
    hsbm_partition_free(fit);
    hsbmi_layout_free(layout);
    return status;
}

static void number_splits(const splitting *self, const hsbm_partition *fit)
{
    hsbm_partition *finer = self->finer;
    finer->k = 0;
    finer->score = 0;
    for (int32_t t = 0; t < fit->k; t++) {
        bool split = self->counts[t] > 1;
        for (int32_t i = 0; i < self->parts[t].graph.vertex_count; i++) {
            int32_t v = self->parts[t].vertices[i];
            finer->blocks[v] = finer->labels[v] = finer->k + (split ? finer->labels[v] : 0);
            finer->probabilities[v] = split ? finer->probabilities[v] : 1;
        }
        finer->k += split ? self->counts[t] : 1;
        finer->score += self->scores[t];
    }
}

hsbm_status hsbmi_split_blocks(const hsbmi_problem *problem, const hsbm_partition *fit,
                               hsbm_partition **finer)
{
    hsbm_context *context = problem->context;
    hsbmi_arena arena = {.context = context};
    splitting self = {.problem = problem};
    self.counts = hsbmi_take_zeroed(&arena, fit->k, sizeof *self.counts);
    self.scores = hsbmi_take_zeroed(&arena, fit->k, sizeof *self.scores);
    int64_t *sizes = hsbmi_take(&arena, fit->k, sizeof *sizes);
    /* Its k is set once the splits are counted. */
    hsbm_status status = arena.failed ? hsbmi_fail_memory(context)
                                      : hsbmi_partition_alloc_posterior(context, fit->vertex_count,
                                                                        2, 1, &self.finer);
    if (status == HSBM_OK) {
        memset(self.finer->labels, 0xFF, (size_t)fit->vertex_count * sizeof(int32_t));
        status =
            hsbmi_parts_make(&arena, &arena, problem->layout, fit->labels, fit->k, &self.parts);
    }
    for (int32_t t = 0; t < fit->k && status == HSBM_OK; t++) {
        sizes[t] = self.parts[t].graph.edge_count > 1
                       ? HSBMI_SEARCH_BYTES_A_PIN * self.parts[t].pin_count
                       : 0;
    }
    if (status == HSBM_OK) {
        status = hsbmi_run_jobs(context, "splitting blocks", sizes, fit->k, split_job, &self);
    }
    if (status == HSBM_OK) {
        number_splits(&self, fit);
    }
    bool split = status == HSBM_OK && self.finer->k > fit->k;
    *finer = split ? self.finer : NULL;
    hsbm_partition_free(split ? NULL : self.finer);
    hsbmi_arena_free(&arena);
    return status;
}

#include "fit/fit.h"

#include <math.h>

#include "core/context.h"
#include "core/tuning.h"
#include "data/params.h"
#include "fit/degrees.h"
#include "fit/gibbs.h"
#include "fit/initial_rates.h"
#include "fit/learn.h"
#include "fit/posterior.h"
#include "fit/propagate.h"
#include "fit/score.h"

enum {
    LEAST_SWEEPS = 3
};

/* The way to go is extrapolated if the steps are shrinking fast. */
static bool has_settled(const hsbmi_propagation *state, double tolerance, double last_score,
                        double last_change)
{
    double way = state->change * fmin(1, state->change / fmax(last_change - state->change, 1e-9));
    return state->sweeps >= LEAST_SWEEPS && way < tolerance &&
           fabs(state->score - last_score) <
               tolerance * fabs(state->score) * (way < state->change ? 2 : 0.5) + 0.5;
}

/* The fit's score is NaN unless the messages reach a fixed point or say nothing, where alone their
 * own holds. */
static hsbm_status converge(const hsbmi_problem *problem, hsbmi_propagation *state,
                            hsbm_partition *fit)
{
    int32_t limit = problem->sweep_limit > 0 ? problem->sweep_limit : HSBMI_PROPAGATION_SWEEPS;
    /* The paper's model is learned only for unequal blocks, whose shares move slowly. */
    bool slow = problem->learning && state->model->kind == HSBMI_MODEL_PAPER;
    double tolerance = slow ? HSBMI_TOLERANCE / 8 : HSBMI_TOLERANCE;
    double mark = -INFINITY;
    int32_t marked = 0;
    bool settled = false;
    hsbm_status status = HSBM_OK;
    fit->converged = false;
    while (status == HSBM_OK && !fit->converged && state->sweeps < limit) {
        double last_score = state->score;
        double last_change = state->change;
        status = hsbmi_propagation_sweep(state, 1 - 8.0 / (8 + state->sweeps));
        if (state->sweeps <= 2 || state->score > mark + tolerance / 4 * fabs(mark) + 0.5) {
            mark = state->score;
            marked = state->sweeps;
        }
        settled = has_settled(state, tolerance, last_score, last_change);
        fit->converged = settled || state->sweeps - marked >= HSBMI_PATIENCE;
    }
    fit->propagated = true;
    bool blank = fabs(state->score) < hsbmi_model_cost(state->model) / 2;
    fit->score = (settled || blank) && state->model->k > 1 ? state->score : NAN;
    return status;
}

static hsbm_status propagate(const hsbmi_problem *problem, hsbmi_model *model, const int32_t *start,
                             double *impurity_gain, hsbm_partition **fit)
{
    hsbm_context *context = problem->context;
    hsbmi_arena arena = {.context = context};
    hsbmi_propagation state = hsbmi_propagation_make(
        &arena, model, start, problem->known ? problem->known->labels : NULL, problem->learning);
    hsbm_status status = arena.failed
                             ? hsbmi_fail_memory(context)
                             : hsbmi_partition_alloc_posterior(context, model->layout->vertex_count,
                                                               model->k, model->k, fit);
    if (status == HSBM_OK) {
        status = converge(problem, &state, *fit);
    }
    if (status == HSBM_OK) {
        bool paper = model->kind == HSBMI_MODEL_PAPER;
        hsbmi_propagation_beliefs(&state, (*fit)->probabilities);
        hsbmi_posterior_label(problem, model->shares, *fit);
        *impurity_gain = hsbmi_model_impurity_gain(model, state.tallies);
        (*fit)->score -= hsbmi_model_cost(model);
        (*fit)->score -= paper ? hsbmi_degree_evidence(model, state.field.shift) : 0;
    }
    hsbmi_arena_free(&arena);
    return status;
}

hsbm_status hsbmi_drop_empty_blocks(const hsbmi_problem *problem, hsbm_partition **fit)
{
    hsbm_partition *old = *fit;
    int32_t *names = hsbmi_alloc(problem->context, old->k, sizeof *names);
    if (!names) {
        return hsbmi_fail_memory(problem->context);
    }
    int32_t used = hsbmi_name_used_blocks(old, problem->layout->degrees, names);
    hsbm_status status = used > 0 && used < old->k
                             ? hsbmi_partition_rename(problem->context, old, NULL,
                                                      old->vertex_count, names, used, fit)
                             : HSBM_OK;
    if (*fit != old) {
        hsbm_partition_free(old);
    }
    hsbmi_free(names);
    return status;
}

/* A fit whose beliefs tell nothing keeps the labels of its start. */
static hsbm_status keep_start_if_blank(const hsbmi_problem *problem, const int32_t *start,
                                       hsbm_partition *fit)
{
    double blank = 0;
    hsbm_status status = hsbmi_blank_score(problem, fit->k, &blank);
    if (status == HSBM_OK && fit->k > 1 && !hsbmi_tells_something(fit->score, blank)) {
        for (int32_t v = 0; v < fit->vertex_count; v++) {
            hsbmi_chance even = {start[v], 1.0F / (float)fit->k};
            if (start[v] != HSBM_UNASSIGNED) {
                hsbmi_store_chances(fit, v, start[v], &even, 1);
            }
        }
        fit->score = blank;
    }
    return status;
}

/* Keeps the fit if it is the best so far. It is sampled unless `impurity_gain` is given. */
static hsbm_status try_model(const hsbmi_problem *problem, hsbmi_model_kind kind,
                             const hsbm_partition *start, double *impurity_gain,
                             hsbm_partition **best)
{
    hsbm_context *context = problem->context;
    hsbmi_arena arena = {.context = context};
    bool fitted = !impurity_gain && start->params && problem->learning;
    hsbmi_model model = hsbmi_model_make(
        &arena, problem->layout, fitted ? start->params : problem->selected, start->k, kind);
    hsbm_partition *fit = NULL;
    hsbm_status status = arena.failed
                             ? hsbmi_fail_memory(context)
                             : hsbmi_model_guess(context, &model, start->labels,
                                                 problem->learning && !fitted, HSBMI_START_SIGNAL);
    if (status == HSBM_OK) {
        status = !impurity_gain ? hsbmi_gibbs(problem, &model, start->labels, &fit)
                                : propagate(problem, &model, start->labels, impurity_gain, &fit);
    }
    if (status == HSBM_OK && problem->free_k) {
        status = hsbmi_drop_empty_blocks(problem, &fit);
    }
    if (status == HSBM_OK) {
        status = hsbmi_model_to_params(context, &model, &fit->params);
    }
    hsbmi_arena_free(&arena);
    if (status == HSBM_OK && fit->propagated && fit->k > 1 && fit->k < start->k) {
        /* Blocks that were no vertex's label still shaped the messages. */
        status = try_model(problem, kind, fit, impurity_gain, best);
        hsbm_partition_free(fit);
        return status;
    }
    if (status == HSBM_OK && isnan(fit->score)) {
        status = hsbmi_score(problem, kind, fit, NULL);
    }
    if (status == HSBM_OK && !problem->free_k) {
        status = keep_start_if_blank(problem, start->labels, fit);
    }
    if (status != HSBM_OK) {
        hsbm_partition_free(fit);
        return status;
    }
    hsbmi_keep_better(best, fit);
    return HSBM_OK;
}

bool hsbmi_keep_better(hsbm_partition **best, hsbm_partition *other)
{
    bool better = other && (!*best || other->score > (*best)->score);
    hsbm_partition_free(better ? *best : other);
    *best = better ? other : *best;
    return better;
}

int32_t hsbmi_most_dense_blocks(const hsbmi_problem *problem)
{
    const hsbmi_layout *layout = problem->layout;
    return problem->known || (layout->light_tailed && hsbmi_has_loops(layout))
               ? HSBMI_MOST_DENSE_BLOCKS
               : HSBMI_FEW_BLOCKS;
}

/* Messages take a hyperedge's members to be independent, which they aren't where two hyperedges of
 * the median pin's size share several by chance. */
static bool messages_serve(const hsbmi_problem *problem, int32_t k)
{
    const hsbmi_layout *layout = problem->layout;
    double size = 0;
    for (int32_t g = 0;
         g < layout->group_count && 2 * layout->groups[g].first_pin <= layout->pin_count; g++) {
        size = layout->groups[g].size;
    }
    return k <= hsbmi_most_dense_blocks(problem) && size * size <= layout->active_count;
}

static hsbm_partition labels_of(const hsbm_partition *partition)
{
    return (hsbm_partition){partition->vertex_count, partition->k, .labels = partition->labels};
}

hsbm_status hsbmi_fit_urn(const hsbmi_problem *problem, const hsbm_partition *start,
                          hsbm_partition **fit)
{
    hsbm_partition bare = labels_of(start);
    return try_model(problem, HSBMI_MODEL_URN, &bare, NULL, fit);
}

/* Gives the bare labels the score and the parameters of the urn model, or of the mixed one if that
 * is better. On pairs the two are one. Free the parameters on failure too. */
static hsbm_status choose_model(const hsbmi_problem *problem, hsbm_partition *bare)
{
    hsbm_partition homed = *bare;
    hsbm_status status = hsbmi_score(problem, HSBMI_MODEL_URN, bare, NULL);
    if (status == HSBM_OK && problem->layout->largest_size > 2) {
        status = hsbmi_score(problem, HSBMI_MODEL_MIXED, &homed, NULL);
    }
    bool better = homed.params && homed.score > bare->score;
    hsbm_params_free(better ? bare->params : homed.params);
    *bare = better ? homed : *bare;
    return status;
}

hsbm_status hsbmi_refit(const hsbmi_problem *problem, const hsbm_partition *like,
                        const hsbm_partition *start, hsbm_partition **fit)
{
    if (like->propagated && messages_serve(problem, start->k)) {
        bool paper = like->params && !like->params->degree_corrected && !problem->layout->poisson;
        hsbm_status status = paper ? hsbmi_fit_paper(problem, start, fit) : HSBM_OK;
        return status == HSBM_OK && !*fit ? hsbmi_fit(problem, start, fit) : status;
    }
    hsbm_partition bare = labels_of(start);
    hsbm_status status = choose_model(problem, &bare);
    if (status == HSBM_OK) {
        status = try_model(problem, bare.params->urn ? HSBMI_MODEL_URN : HSBMI_MODEL_MIXED, &bare,
                           NULL, fit);
    }
    hsbm_params_free(bare.params);
    return status;
}

bool hsbmi_fit_is_complete(const hsbm_partition *fit)
{
    return fit && fit->score > 0 && fit->converged && fit->params &&
           (fit->complete || !fit->params->degree_corrected);
}

/* Whether the shares differ no more than chance has them, over this many vertices. */
static bool has_equal_blocks(const hsbm_params *params, int32_t vertex_count)
{
    double slack = HSBMI_SHARE_SLACK + 3 * sqrt((double)params->k / vertex_count);
    for (int32_t t = 0; t < params->k; t++) {
        if (fabs(hsbm_params_share(params, t) * params->k - 1) > slack) {
            return false;
        }
    }
    return true;
}

/* Its score is given the degrees only so far as they are Poisson in each block. */
hsbm_status hsbmi_fit_paper(const hsbmi_problem *problem, const hsbm_partition *start,
                            hsbm_partition **best)
{
    hsbm_partition *fit = NULL;
    bool follow = false;
    hsbm_status status = messages_serve(problem, start->k)
                             ? try_model(problem, HSBMI_MODEL_PAPER, start, &(double){0}, &fit)
                             : HSBM_OK;
    if (status == HSBM_OK && fit) {
        status = hsbmi_degrees_follow_blocks(problem->context, problem->layout, fit, &follow);
    }
    hsbmi_keep_better(best, follow ? fit : NULL);
    hsbm_partition_free(follow ? NULL : fit);
    return status;
}

/* With equal blocks, the pure model and the paper's are one. */
static hsbm_status try_paper_model(const hsbmi_problem *problem, hsbm_partition **best)
{
    const hsbmi_layout *layout = problem->layout;
    if (layout->poisson && has_equal_blocks((*best)->params, layout->active_count)) {
        (*best)->params->degree_corrected = false;
        return HSBM_OK;
    }
    return layout->light_tailed ? hsbmi_fit_paper(problem, *best, best) : HSBM_OK;
}

/* The pure model's slope by purity says whether the mixed one can gain. */
static hsbm_status try_messages(const hsbmi_problem *problem, const hsbm_partition *start,
                                hsbm_partition **best)
{
    double gain = 0;
    hsbm_partition *fit = NULL;
    hsbm_status status = try_model(problem, HSBMI_MODEL_PURE, start, &gain, &fit);
    if (status == HSBM_OK && fit->score > 0 && gain < 4 + HSBMI_TOLERANCE / 4 * fit->score) {
        /* Messages can make up about a nat for each hyperedge on a short loop. */
        const hsbmi_layout *layout = problem->layout;
        fit->complete =
            layout->tree_like && fit->score > layout->looped_share * (double)layout->edge_count;
        status = try_paper_model(problem, &fit);
    } else if (status == HSBM_OK &&
               problem->layout->largest_size > (fit->score > 0 ? 2 : HSBMI_PURE_SIZE)) {
        status = try_model(problem, HSBMI_MODEL_MIXED, start, &gain, &fit);
    }
    hsbmi_keep_better(best, fit);
    return status;
}

/* Fits a model with home blocks too, unless the urn's labels speak against them. */
static hsbm_status challenge_urn(const hsbmi_problem *problem, const hsbm_partition *start,
                                 hsbm_partition **fit)
{
    hsbm_partition bare = labels_of(*fit);
    hsbm_status status = choose_model(problem, &bare);
    bool homed = status == HSBM_OK && !bare.params->urn;
    if (status == HSBM_OK && !messages_serve(problem, start->k)) {
        status = homed ? try_model(problem, HSBMI_MODEL_MIXED, &bare, NULL, fit) : HSBM_OK;
    } else if (status == HSBM_OK &&
               (homed || (*fit)->score <= 0 || problem->layout->largest_size <= 2)) {
        status = try_messages(problem, start, fit);
    }
    hsbm_params_free(bare.params);
    return status;
}

/* Messages that have forgotten their start show that it held nothing for the urn either. */
static bool is_blank(const hsbm_partition *fit)
{
    return fit && fit->score <= 0 && fit->converged;
}

/* Where they suit, messages go first, since they may leave nothing to
 * explain. */
hsbm_status hsbmi_fit(const hsbmi_problem *problem, const hsbm_partition *start,
                      hsbm_partition **fit)
{
    if (!problem->learning) {
        bool dense = start->k <= HSBMI_MOST_DENSE_BLOCKS;
        hsbmi_model_kind kind = hsbmi_model_kind_of(problem->selected, start->k);
        return try_model(problem, kind, start,
                         dense && kind != HSBMI_MODEL_URN ? &(double){0} : NULL, fit);
    }
    bool messages_first =
        messages_serve(problem, start->k) && hsbmi_suits_messages(problem->layout);
    hsbm_status status = messages_first ? try_messages(problem, start, fit) : HSBM_OK;
    if (status == HSBM_OK && !hsbmi_fit_is_complete(*fit) && !(messages_first && is_blank(*fit))) {
        status = hsbmi_fit_urn(problem, start, fit);
    }
    return status == HSBM_OK && !messages_first ? challenge_urn(problem, start, fit) : status;
}

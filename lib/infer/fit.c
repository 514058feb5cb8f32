#include "infer/fit.h"

#include <math.h>
#include <string.h>

#include "core/context.h"
#include "data/params.h"
#include "infer/degrees.h"
#include "infer/draw_labels.h"
#include "infer/first_guess.h"
#include "infer/local_moves.h"
#include "infer/posterior.h"
#include "infer/propagate.h"

enum {
    DEFAULT_SWEEP_LIMIT = 200,
    LEAST_SWEEPS = 3,
    PATIENCE = 8,
    FEW_PINS = 2000,
    CHEAP_PINS = 1 << 15
};

static const double TOLERANCE = 0.004;
static const double ROUGH_TOLERANCE = 0.02;
static const double SWINGING_CHANGE = 0.05;
static const double FLAT_SCORE = 1;

typedef struct {
    hsbmi_model_kind kind;
    const hsbmi_weighting *weighting;
    const int32_t *start;
    bool hard;
    double impurity_gain; /* set by the fit, as are the next two */
    bool failed;          /* propagation kept swinging, or lost all but one block */
    bool flat;            /* it forgot its start, and found nothing else */
} attempt;

/* Beliefs that have this little way to go change hardly any label. */
static double tolerance_of(const hsbmi_problem *problem, const hsbmi_propagation *state)
{
    /* The paper's model is learned only for unequal blocks, whose shares move slowly. */
    if (problem->learning && state->model->kind == HSBMI_MODEL_PAPER) {
        return TOLERANCE / 8;
    }
    return problem->habits.tree_like ? TOLERANCE : ROUGH_TOLERANCE;
}

/* The way to go is extrapolated if the steps are shrinking fast. */
static bool has_settled(const hsbmi_problem *problem, const hsbmi_propagation *state,
                        double last_score, double last_change)
{
    double tolerance = tolerance_of(problem, state);
    double way = state->change * fmin(1, state->change / fmax(last_change - state->change, 1e-9));
    return state->sweeps >= LEAST_SWEEPS && way < tolerance &&
           fabs(state->score - last_score) <
               tolerance * fabs(state->score) * (way < state->change ? 2 : 0.5) + 0.5;
}

static hsbm_status converge(const hsbmi_problem *problem, hsbmi_propagation *state, bool *converged)
{
    int32_t limit = problem->sweep_limit > 0 ? problem->sweep_limit : DEFAULT_SWEEP_LIMIT;
    double mark = -INFINITY;
    int32_t marked = 0;
    hsbm_status status = HSBM_OK;
    *converged = false;
    while (status == HSBM_OK && !*converged && state->sweeps < limit) {
        double last_score = state->score;
        double last_change = state->change;
        status = hsbmi_propagation_sweep(state, 1 - 8.0 / (8 + state->sweeps));
        /* Loops keep some beliefs moving for ever. Then it is enough that the score has stopped. */
        if (state->sweeps <= 2 ||
            state->score > mark + tolerance_of(problem, state) / 4 * fabs(mark) + 0.5) {
            mark = state->score;
            marked = state->sweeps;
        }
        *converged = has_settled(problem, state, last_score, last_change) ||
                     state->sweeps - marked >= PATIENCE;
    }
    return status;
}

static hsbm_status propagate(const hsbmi_problem *problem, hsbmi_model *model, attempt *try,
                             hsbm_partition *fit)
{
    hsbmi_arena arena = {.context = problem->context};
    hsbmi_propagation state =
        hsbmi_propagation_make(&arena, model, try->weighting, try->start,
                               problem->known ? problem->known->labels : NULL, problem->learning);
    fit->stored = model->k;
    fit->probabilities =
        hsbmi_alloc(problem->context, (int64_t)fit->vertex_count * model->k, sizeof(float));
    hsbm_status status = arena.failed || !fit->probabilities
                             ? hsbmi_fail_memory(problem->context)
                             : converge(problem, &state, &fit->converged);
    if (status == HSBM_OK) {
        bool paper = model->kind == HSBMI_MODEL_PAPER;
        hsbmi_propagation_beliefs(&state, fit->probabilities);
        hsbmi_posterior_label(problem, model->shares, fit);
        bool swaying =
            model->k > 1 && hsbmi_is_swaying(problem->layout, problem->layout->largest_size);
        bool collapsed = hsbmi_log_power_sum(model->shares, model->k, 2) > log(0.95);
        try->failed = swaying && (state.change > SWINGING_CHANGE || collapsed);
        if (state.change > 2 * SWINGING_CHANGE && state.sweeps > PATIENCE) {
            /* Far from a fixed point the score means nothing, and can be far too high. */
            state.score = fmin(state.score, 0);
            fit->converged = false;
        }
        try->flat = model->k > 1 && state.score < fmin(FLAT_SCORE, hsbmi_model_cost(model));
        try->impurity_gain = hsbmi_model_impurity_gain(model, state.tallies);
        fit->score = state.score - (paper ? hsbmi_degree_evidence(model, state.field.shift) : 0);
    }
    hsbmi_arena_free(&arena);
    return status;
}

static hsbm_status fit_model(const hsbmi_problem *problem, attempt *try, hsbm_partition **fit)
{
    hsbm_context *context = problem->context;
    const hsbmi_layout *layout = problem->layout;
    hsbmi_arena arena = {.context = context};
    hsbmi_model model = hsbmi_model_make(&arena, layout, problem->selected, try->kind);
    hsbm_partition *made = NULL;
    hsbm_status status = arena.failed
                             ? hsbmi_fail_memory(context)
                             : hsbmi_partition_alloc(context, layout->vertex_count, model.k, &made);
    if (status == HSBM_OK) {
        status = hsbmi_model_guess(context, &model, try->start, problem->learning);
    }
    bool urn = try->kind == HSBMI_MODEL_URN;
    if (status == HSBM_OK && hsbmi_messages_fit(layout, model.k) && !try->hard && !urn) {
        status = propagate(problem, &model, try, made);
    } else if (status == HSBM_OK) {
        memcpy(made->labels, try->start, (size_t)layout->vertex_count * sizeof *made->labels);
        status =
            (urn ? hsbmi_draw_labels : hsbmi_move_locally)(problem, &model, try->weighting, made);
    }
    if (status == HSBM_OK) {
        made->score = model.k > 1 ? made->score - hsbmi_model_cost(&model) : 0;
        status = hsbmi_model_to_params(context, &model, &made->params);
    }
    hsbmi_arena_free(&arena);
    if (status != HSBM_OK) {
        hsbm_partition_free(made);
        return status;
    }
    *fit = made;
    return HSBM_OK;
}

static void keep_better(hsbm_partition **best, hsbm_partition *other)
{
    if (!*best || (other && other->score > (*best)->score)) {
        hsbm_partition *worse = *best;
        *best = other;
        other = worse;
    }
    hsbm_partition_free(other);
}

static hsbm_status try_model(const hsbmi_problem *problem, attempt *try, hsbm_partition **best)
{
    hsbm_partition *fit = NULL;
    hsbm_status status = fit_model(problem, try, &fit);
    bool few = problem->layout->pin_count <= FEW_PINS;
    if (status == HSBM_OK && try->failed && problem->learning && problem->habits.wide &&
        !problem->paper_only) {
        /* The urn model's fit stands in. */
        fit->score = -INFINITY;
    } else if (status == HSBM_OK && (try->failed || (try->flat && few))) {
        /* Local moves only ever climb from the start. They rank starts that have too few
         * hyperedges to be significant, but can't make them so. */
        double most = try->failed ? INFINITY : fit->score;
        hsbm_partition_free(fit);
        fit = NULL;
        attempt hard = {try->kind == HSBMI_MODEL_PAPER ? HSBMI_MODEL_PURE : try->kind,
                        try->weighting, try->start, .hard = true};
        status = fit_model(problem, &hard, &fit);
        if (status == HSBM_OK) {
            fit->score = fmin(fit->score, most);
        }
    } else if (status == HSBM_OK && try->flat) {
        for (int32_t v = 0; v < fit->vertex_count; v++) {
            fit->labels[v] = try->start[v] != HSBM_UNASSIGNED ? try->start[v] : fit->labels[v];
        }
    }
    keep_better(best, fit);
    return status;
}

bool hsbmi_urn_fits(const hsbmi_problem *problem, int32_t k)
{
    const hsbmi_layout *layout = problem->layout;
    /* Where hyperedges sway the volumes no other model serves, so only memory sets the limit. */
    double rows = (double)layout->vertex_count + (double)layout->edge_count;
    return hsbmi_messages_fit(layout, k) ||
           (problem->habits.swayed && k * rows <= HSBMI_AFFORDABLE_VALUES);
}

hsbm_status hsbmi_fit_urn(const hsbmi_problem *problem, const int32_t *start, hsbm_partition **fit)
{
    attempt try = {HSBMI_MODEL_URN, &problem->layout->distinct, .start = start};
    return fit_model(problem, &try, fit);
}

double hsbmi_mean_purity(const hsbm_params *params)
{
    double planted = 1e-30;
    double pure = 1e-30;
    for (const hsbmi_order *one = params->orders; one < params->orders + params->order_count;
         one++) {
        planted += one->degree * one->fidelity;
        pure += one->degree * one->fidelity * one->purity;
    }
    return pure / planted;
}

bool hsbmi_fit_is_modelled(const hsbmi_problem *problem, const hsbm_partition *fit)
{
    return problem->habits.tree_like ||
           (!problem->habits.clustered && hsbmi_mean_purity(fit->params) > 0.97);
}

bool hsbmi_has_equal_blocks(const hsbm_params *params, int32_t vertex_count)
{
    double slack = 0.03 + 3 * sqrt((double)params->k / vertex_count);
    for (int32_t t = 0; t < params->k; t++) {
        if (fabs(hsbm_params_share(params, t) * params->k - 1) > slack) {
            return false;
        }
    }
    return true;
}

/* The kind of model that given parameters belong to. */
static hsbmi_model_kind kind_of(const hsbmi_problem *problem)
{
    const hsbm_params *params = problem->selected;
    if (params->urn && hsbmi_urn_fits(problem, params->k)) {
        return HSBMI_MODEL_URN;
    }
    if (hsbmi_mean_purity(params) < 1) {
        return HSBMI_MODEL_MIXED;
    }
    return params->degree_corrected || !hsbmi_messages_fit(problem->layout, params->k)
               ? HSBMI_MODEL_PURE
               : HSBMI_MODEL_PAPER;
}

/* Fits the likeliest model with home blocks first, and then any other that its result speaks for.
 */
static hsbm_status choose_home_model(const hsbmi_problem *problem, const int32_t *start,
                                     hsbm_partition **best)
{
    const hsbmi_layout *layout = problem->layout;
    bool dense = hsbmi_messages_fit(layout, problem->selected->k);

    bool pairs = layout->largest_size <= 2;
    attempt try = {dense && (problem->habits.tree_like || pairs) ? HSBMI_MODEL_PURE
                                                                 : HSBMI_MODEL_MIXED,
                   &layout->distinct, .start = start};
    hsbm_status status = try_model(problem, &try, best);
    if (status != HSBM_OK || !dense) {
        return status;
    }
    if (try.kind == HSBMI_MODEL_PURE && !pairs &&
        (problem->habits.wide || try.impurity_gain > 4 + 1e-3 * fabs((*best)->score) ||
         ((*best)->score <= 0 && layout->largest_size > 4))) {
        try.kind = HSBMI_MODEL_MIXED;
        status = try_model(problem, &try, best);
    } else if (try.kind == HSBMI_MODEL_MIXED && !problem->habits.clustered &&
               hsbmi_mean_purity((*best)->params) > 0.8) {
        /* Purity creeps towards 1 too slowly to wait for. */
        try.kind = HSBMI_MODEL_PURE;
        status = try_model(problem, &try, best);
    }
    bool poisson = false;
    if (status == HSBM_OK && (*best)->score > 0 && hsbmi_fit_is_modelled(problem, *best)) {
        status = hsbmi_degrees_follow_blocks(problem->context, layout, *best, &poisson);
    }
    if (status != HSBM_OK || !poisson) {
        return status;
    }
    if (hsbmi_has_equal_blocks((*best)->params, layout->active_count)) {
        /* With equal blocks the two pure models are one. */
        (*best)->params->degree_corrected = hsbmi_mean_purity((*best)->params) < 1;
        return HSBM_OK;
    }
    try = (attempt){HSBMI_MODEL_PAPER, &layout->distinct, .start = (*best)->labels};
    return try_model(problem, &try, best);
}

static hsbm_status choose_model(const hsbmi_problem *problem, const int32_t *start,
                                hsbm_partition **best)
{
    hsbm_partition *urn = NULL;
    bool wide = problem->habits.wide && hsbmi_urn_fits(problem, problem->selected->k);
    hsbm_status status = wide ? hsbmi_fit_urn(problem, start, &urn) : HSBM_OK;
    /* Where hyperedges sway the volumes, messages are slow to settle and seldom win, and their
     * score is too rough to show alone that there is structure. */
    bool enough = urn && problem->habits.swayed &&
                  (urn->score <= 0 || problem->layout->pin_count > CHEAP_PINS);
    if (status == HSBM_OK && !enough) {
        status = choose_home_model(problem, start, best);
    }
    keep_better(best, urn);
    return status;
}

hsbm_status hsbmi_fit(const hsbmi_problem *problem, const int32_t *start, hsbm_partition **fit)
{
    hsbm_partition *best = NULL;
    attempt given = {problem->learning ? HSBMI_MODEL_PAPER : kind_of(problem),
                     &problem->layout->distinct, .start = start};
    hsbm_status status = problem->learning && !problem->paper_only
                             ? choose_model(problem, start, &best)
                             : try_model(problem, &given, &best);
    bool poisson = true;
    if (status == HSBM_OK && problem->paper_only && problem->learning) {
        status = hsbmi_degrees_follow_blocks(problem->context, problem->layout, best, &poisson);
        /* Its score is given the degrees only so far as they are Poisson in each block. */
        best->score = poisson ? best->score : fmin(best->score, 0);
    }
    if (status != HSBM_OK) {
        hsbm_partition_free(best);
        return status;
    }
    *fit = best;
    return HSBM_OK;
}

hsbm_status hsbmi_fit_full_weights(const hsbmi_problem *problem, hsbm_partition **fit)
{
    hsbmi_problem fixed = *problem;
    fixed.selected = (*fit)->params;
    fixed.learning = false;
    fixed.reweighing = true;
    attempt try = {kind_of(&fixed), &problem->layout->full, (*fit)->labels,
                   .hard = (*fit)->blocks != NULL};
    hsbm_partition *full = NULL;
    hsbm_status status = try_model(&fixed, &try, &full);
    if (status == HSBM_OK && try.flat && !full->blocks) {
        /* The weights drove the beliefs astray, so those without them stand. */
        hsbm_partition_free(full);
    } else if (status == HSBM_OK) {
        full->score = (*fit)->score;
        full->converged = full->converged && (*fit)->converged;
        hsbm_partition_free(*fit);
        *fit = full;
    }
    return status;
}

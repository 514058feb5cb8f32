#include "stages/auto_starts.h"

#include <math.h>

#include <hsbm/hsbm.h>

#include "core/context.h"
#include "core/random.h"
#include "data/params.h"
#include "data/partition.h"

#include "infer/degrees.h"
#include "infer/diffuse.h"
#include "infer/finish.h"
#include "infer/fit.h"
#include "infer/level_price.h"
#include "infer/order_weights.h"

enum {
    CHEAP_VALUES = 1 << 20,
    MOVE_VALUES = 1 << 26,
    FEW_MOVES = 6,
    /* Past this, coarsening on one thread takes many times what the spectrum does. */
    MANY_PINS = 1 << 21
};

hsbm_status hsbmi_search_begin(const hsbmi_stage *stage, bool given, hsbmi_search *search)
{
    *search = (hsbmi_search){*stage, .given = given};
    return hsbmi_auto_problem(stage, &search->problem);
}

static hsbm_status keep(hsbmi_search *search, hsbm_partition *fit, double margin)
{
    hsbmi_block_size *ranked = hsbmi_alloc(search->stage.context, fit->k, sizeof *ranked);
    if (!ranked) {
        hsbm_partition_free(fit);
        return hsbmi_fail_memory(search->stage.context);
    }
    int32_t used = hsbmi_rank_blocks(search->problem.layout, fit, ranked);
    search->last_score = fit->score;
    if (search->best && search->far_entropy > 0) {
        double rise = hsbmi_level_price(fit, search->far_entropy) /
                      hsbmi_level_price(search->best, search->far_entropy);
        margin += (rise - 1) * search->best->score;
    }
    if (search->best && !(fit->score > search->best->score + margin + search->head_start)) {
        hsbm_partition_free(fit);
        hsbmi_free(ranked);
        return HSBM_OK;
    }
    hsbm_partition_free(search->best);
    hsbmi_free(search->ranked);
    search->best = fit;
    search->ranked = ranked;
    search->used = used;
    search->head_start = 0;
    return HSBM_OK;
}

/* Fits with `selected`, or if that has another k, with weights by size. */
static hsbm_status fit_start(hsbmi_search *search, const hsbm_params *selected,
                             const hsbm_partition *start, double margin)
{
    hsbmi_problem problem = search->problem;
    hsbm_params *plain = NULL;
    hsbm_partition *fit = NULL;
    hsbm_status status = HSBM_OK;
    if (hsbm_params_k(selected) != start->k) {
        status = hsbmi_weigh_orders(problem.context, problem.layout, start->k, false, 0, &plain);
    }
    problem.selected = plain ? plain : selected;
    if (status == HSBM_OK) {
        status = hsbmi_auto_fit(&problem, start, &fit);
    }
    hsbm_params_free(plain);
    return status == HSBM_OK ? keep(search, fit, margin) : status;
}

hsbm_status hsbmi_search_try(hsbmi_search *search, hsbm_status status, hsbm_partition *start,
                             double margin)
{
    if (status == HSBM_OK && start) {
        status = fit_start(search, search->stage.selected, start, margin);
    }
    hsbm_partition_free(start);
    return status;
}

static hsbm_status make_spectral_start(const hsbmi_stage *stage, int32_t k, hsbm_partition **start)
{
    hsbm_matrix *matrix = NULL;
    hsbm_status status = hsbmi_auto_regularize(stage, &matrix);
    if (status == HSBM_OK) {
        status = k == HSBM_FIND_K ? hsbmi_auto_amplify(stage, matrix, k, start)
                                  : hsbm_spectral(stage->context, stage->graph, stage->selected,
                                                  NULL, matrix, stage->options, start);
    }
    hsbm_matrix_free(matrix);
    return status;
}

static hsbm_status try_kind(hsbmi_search *search, hsbmi_start_kind kind,
                            const hsbm_params *selected, const hsbm_partition *start)
{
    double score = search->best ? search->best->score : -INFINITY;
    int32_t k = search->best ? search->best->k : 0;
    search->problem.paper_only = kind == HSBMI_START_DEGREES;
    hsbm_status status = fit_start(search, selected, start, 0);
    search->problem.paper_only = false;
    bool clear = kind <= HSBMI_START_FITTED && start->converged;
    if (start->k == k && fabs(search->last_score - score) < HSBMI_SCORE_SLACK * fabs(score)) {
        /* Two fits with one k and one score are the same fit. */
        search->clear = search->clear || clear;
    } else if (search->best && search->best->score > score) {
        search->clear = clear;
    }
    return status;
}

/* Makes none if the degrees have a heavy tail, which no k blocks explain. */
static hsbm_status make_degree_start(const hsbmi_problem *problem, int32_t k,
                                     hsbm_partition **start)
{
    bool follow = false;
    hsbm_status status = hsbmi_start_by_degree(problem, k, start);
    if (status == HSBM_OK) {
        status = hsbmi_degrees_follow_blocks(problem->context, problem->layout, *start, &follow);
    }
    if (!follow) {
        hsbm_partition_free(*start);
        *start = NULL;
    }
    return status;
}

uint64_t hsbmi_search_seed(const hsbmi_search *search, int32_t round)
{
    uint64_t seed = search->stage.options->seed;
    hsbmi_random random = hsbmi_random_start(seed, HSBMI_STREAM_STARTS, (uint64_t)round);
    return round > 0 ? hsbmi_random_word(&random) : seed;
}

hsbm_status hsbmi_search_start(hsbmi_search *search, hsbmi_start_kind kind, int32_t k,
                               int32_t round)
{
    hsbmi_stage stage = search->stage;
    hsbm_options options = *stage.options;
    stage.options = &options;
    options.seed = hsbmi_search_seed(search, round);
    if (kind == HSBMI_START_NORMALISED || k == HSBM_FIND_K) {
        options.regularization =
            k == HSBM_FIND_K ? HSBM_REGULARIZATION_BETHE : HSBM_REGULARIZATION_DEGREE;
    }
    hsbm_params *learned = NULL;
    hsbm_partition *start = NULL;
    hsbm_status status = HSBM_OK;
    if (kind == HSBMI_START_LEARNED) {
        status = hsbmi_weigh_orders(stage.context, search->problem.layout,
                                    hsbm_params_k(stage.selected), true, options.seed, &learned);
        stage.selected = learned;
    }
    if (kind == HSBMI_START_FITTED) {
        status = hsbmi_params_copy(stage.context, search->best->params, &learned);
        stage.selected = learned;
    }
    if (kind == HSBMI_START_KNOWN) {
        status = hsbmi_diffuse_known(&search->problem, k, &start);
    } else if (kind == HSBMI_START_DEGREES) {
        status = make_degree_start(&search->problem, k, &start);
    } else if (kind == HSBMI_START_COARSE) {
        status = hsbm_coarsen(stage.context, stage.graph, k, &options, &start);
    } else if (status == HSBM_OK) {
        status = make_spectral_start(&stage, k, &start);
    }
    if (status == HSBM_OK && start) {
        status = try_kind(search, kind, stage.selected, start);
    }
    hsbm_partition_free(start);
    hsbm_params_free(learned);
    return status;
}

bool hsbmi_search_suits_spectrum(const hsbmi_search *search)
{
    return !search->best || search->best->score <= 0 ||
           hsbmi_fit_is_modelled(&search->problem, search->best);
}

bool hsbmi_search_has_urn(const hsbmi_search *search)
{
    return search->best && search->best->score > 0 && search->best->params->urn &&
           !search->problem.habits.tree_like;
}

bool hsbmi_search_is_sure(const hsbmi_search *search)
{
    const hsbm_partition *best = search->best;
    return best && search->stage.options->effort <= 2 && search->clear && best->converged &&
           best->score > 0 && hsbmi_search_suits_spectrum(search);
}

bool hsbmi_search_needs_coarsening(const hsbmi_search *search, int32_t k)
{
    if (!search->best || hsbmi_search_is_cheap(search, k)) {
        /* Only a pure fit shows that a small hypergraph is as tree-like as the spectrum assumes. */
        return !hsbmi_search_is_sure(search) || search->best->params->degree_corrected;
    }
    /* With even degrees, what the spectrum doesn't show at all isn't there. */
    return !hsbmi_search_is_sure(search) &&
           !(search->problem.habits.plain && search->best->score <= 0);
}

bool hsbmi_search_heeds_degrees(const hsbmi_search *search)
{
    const hsbm_params *params = search->best->params;
    return search->problem.learning && search->best->score > 0 && !params->degree_corrected &&
           !hsbmi_has_equal_blocks(params, search->problem.layout->active_count);
}

bool hsbmi_search_needs_degrees(const hsbmi_search *search)
{
    hsbmi_habits habits = search->problem.habits;
    return habits.tree_like && !habits.plain &&
           (!search->best || search->best->params->degree_corrected || search->best->score <= 0);
}

hsbm_status hsbmi_search_split(hsbmi_search *search, hsbmi_split_move move, double margin)
{
    hsbm_partition *start = NULL;
    move.halving =
        search->problem.habits.tree_like ? HSBMI_HALVE_BY_SPECTRUM : HSBMI_HALVE_BY_COARSENING;
    hsbm_status status = hsbmi_split_block(&search->problem, search->best, move, &start);
    if (status == HSBM_OK && !start &&
        (hsbmi_search_heeds_degrees(search) || move.heir != HSBM_UNASSIGNED)) {
        move.halving = HSBMI_HALVE_BY_DEGREE;
        search->problem.paper_only = true;
        status = hsbmi_split_block(&search->problem, search->best, move, &start);
    }
    status = hsbmi_search_try(search, status, start, margin);
    search->problem.paper_only = false;
    return status;
}

bool hsbmi_search_may_move(hsbmi_search *search)
{
    double values = (double)search->problem.layout->pin_count * fmax(search->best->k, 4);
    search->spent += values;
    return search->spent <=
           fmax(search->stage.options->effort - 1, 1) * fmax(MOVE_VALUES, FEW_MOVES * values);
}

bool hsbmi_search_is_cheap(const hsbmi_search *search, int32_t k)
{
    return search->stage.options->effort > 2 ||
           (search->problem.layout->pin_count + search->problem.layout->vertex_count) *
                   (k > 4 ? k : 4) <=
               CHEAP_VALUES;
}

bool hsbmi_search_leads_with_spectrum(const hsbmi_search *search)
{
    const hsbmi_problem *problem = &search->problem;
    /* A graph shows no overlaps, however clustered it is. */
    return problem->habits.tree_like &&
           (problem->habits.plain || problem->layout->largest_size > 2 ||
            problem->layout->pin_count > MANY_PINS);
}

hsbm_status hsbmi_search_end(hsbmi_search *search, hsbm_status status, hsbm_partition **partition)
{
    hsbmi_free(search->ranked);
    if (status == HSBM_OK) {
        status = hsbmi_finish(&search->problem, &search->best);
    }
    if (status != HSBM_OK) {
        hsbm_partition_free(search->best);
        return status;
    }
    *partition = search->best;
    return HSBM_OK;
}

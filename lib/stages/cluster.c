/* The one easy call, as a loop over the public steps. */
#include <hsbm/hsbm.h>

#include "core/context.h"
#include "core/random.h"
#include "core/tuning.h"
#include "data/options.h"
#include "data/params.h"
#include "fit/fit.h"
#include "fit/posterior.h"
#include "fit/repeats.h"
#include "search/search.h"
#include "stages/check.h"
#include "stages/guidance.h"
#include "stages/isolated.h"
#include "stages/verdict.h"
#include "start/walks.h"

typedef enum {
    KNOWN_LABELS,
    SPECTRUM,         /* with the orders weighed by their size */
    LEARNED_SPECTRUM, /* or by their signal */
    COARSENING,
    START_COUNT
} start_kind;

static hsbm_status start_from_known(const hsbmi_stage *stage, hsbm_partition **start)
{
    hsbmi_problem problem;
    hsbm_status status = hsbmi_begin(stage, &problem);
    if (status == HSBM_OK) {
        status = hsbmi_start_from_known(&problem, stage->selected->k, start);
    }
    hsbmi_leave(stage->context);
    return status;
}

static hsbm_status make_start(const hsbmi_stage *stage, start_kind kind, hsbm_partition **start)
{
    hsbm_context *context = stage->context;
    if (kind == COARSENING) {
        return hsbm_coarsen(context, stage->graph, stage->selected->k, stage->options, start);
    }
    if (kind == KNOWN_LABELS) {
        return start_from_known(stage, start);
    }
    hsbm_matrix *matrix = NULL;
    hsbm_status status = hsbm_regularize(context, stage->graph, stage->selected, stage->split,
                                         stage->options, &matrix);
    if (status == HSBM_OK) {
        status = hsbm_spectral(context, stage->graph, stage->selected, stage->split, matrix,
                               stage->options, start);
    }
    hsbm_matrix_free(matrix);
    return status;
}

static hsbm_status select_orders(const hsbmi_stage *stage, start_kind kind, int32_t k,
                                 const hsbm_params *params, hsbm_params **selected)
{
    hsbm_options selecting = *stage->options;
    selecting.effort = kind == LEARNED_SPECTRUM ? 2 : 1;
    return hsbm_select(stage->context, stage->graph, k, params, &selecting, selected);
}

/* The five stages, with this start in place of the second and third. */
static hsbm_status run_stages(hsbmi_stage stage, start_kind kind, int32_t k,
                              const hsbm_params *params, hsbm_partition **partition)
{
    hsbm_context *context = stage.context;
    bool paper = stage.options->recipe == HSBM_RECIPE_PAPER;
    hsbm_params *selected = NULL;
    hsbm_split *split = NULL;
    hsbm_partition *start = NULL;
    hsbm_partition *corrected = NULL;
    hsbm_status status = select_orders(&stage, kind, k, params, &selected);
    if (status == HSBM_OK && paper) {
        status = hsbm_split_draw(context, stage.graph, stage.options, &split);
    }
    stage.selected = selected;
    stage.split = split;
    if (status == HSBM_OK) {
        status = make_start(&stage, kind, &start);
    }
    if (status == HSBM_OK) {
        status =
            hsbm_correct(context, stage.graph, selected, split, start, stage.options, &corrected);
    }
    if (status == HSBM_OK) {
        status =
            hsbm_merge(context, stage.graph, selected, split, corrected, stage.options, partition);
    }
    if (status == HSBM_OK && paper) {
        (*partition)->converged = start->converged;
    } else if (status == HSBM_OK) {
        /* With uneven degrees, nothing else would betray blocks that the spectrum lumped. */
        (*partition)->complete &= start->converged && kind != COARSENING;
    }
    hsbm_partition_free(corrected);
    hsbm_partition_free(start);
    hsbm_split_free(split);
    hsbm_params_free(selected);
    return status;
}

/* A later result wins a tie, as refinement's must where it only tells components apart. Results
 * without structure all have one score, and go by what they had before. */
static void keep_best(hsbm_partition **best, hsbm_partition *other)
{
    bool blank = other && *best && !other->structure_found && !(*best)->structure_found;
    bool better =
        other && (!*best || (blank ? other->rank > (*best)->rank : other->score >= (*best)->score));
    hsbm_partition_free(better ? *best : other);
    *best = better ? other : *best;
}

/* A spectrum of many blocks costs k numbers a pin, so a few of its directions must show first. */
static hsbm_status probe_spectrum(hsbmi_stage stage, start_kind kind, bool *shows)
{
    hsbm_params *selected = NULL;
    hsbm_partition *start = NULL;
    hsbm_status status = select_orders(&stage, kind, HSBMI_FIRST_LANES, NULL, &selected);
    stage.selected = selected;
    status = status == HSBM_OK ? make_start(&stage, kind, &start) : status;
    *shows = start && start->converged;
    hsbm_partition_free(start);
    hsbm_params_free(selected);
    return status;
}

static bool applies(const hsbmi_problem *problem, const hsbm_options *options, start_kind kind,
                    int32_t k, const hsbm_params *params, const hsbm_partition *best)
{
    bool dense =
        k <= (options->effort > 1 ? hsbmi_most_dense_blocks(problem) : HSBMI_MOST_DENSE_BLOCKS);
    bool spectral =
        dense && (options->effort == 1 || options->known || hsbmi_has_loops(problem->layout));
    switch (kind) {
    case KNOWN_LABELS:
        return dense && options->known && options->effort > 1;
    case LEARNED_SPECTRUM:
        return spectral && !(params && params->order_count > 0) && !(best && best->structure_found);
    default:
        return spectral || kind == COARSENING;
    }
}

/* Where the paper's model doesn't hold, known labels that name every block are a better guide than
 * the score. */
static hsbm_status try_starts(const hsbmi_stage *stage, int32_t k, const hsbm_params *params,
                              hsbm_partition **best, bool *done)
{
    const hsbm_options *options = stage->options;
    hsbmi_problem problem;
    hsbm_status status = hsbmi_begin(stage, &problem);
    bool guided = false;
    for (start_kind kind = 0; kind < START_COUNT && status == HSBM_OK && !*done; kind++) {
        hsbm_partition *fit = NULL;
        bool tried = applies(&problem, options, kind, k, params, *best);
        if (tried && (kind == SPECTRUM || kind == LEARNED_SPECTRUM) && k > HSBMI_FEW_BLOCKS &&
            options->effort > 1 && !params && !options->known) {
            status = probe_spectrum(*stage, kind, &tried);
        }
        status = tried ? run_stages(*stage, kind, k, params, &fit) : status;
        *done = guided || (fit && (options->effort == 1 || k == 1 ||
                                   (options->effort == 2 && hsbmi_fit_is_complete(fit))));
        if (guided && !hsbmi_fit_is_complete(fit)) {
            hsbm_partition_free(fit);
            break;
        }
        guided = kind == KNOWN_LABELS && fit && fit->structure_found && options->known->k == k;
        keep_best(best, fit);
    }
    hsbmi_leave(stage->context);
    return status;
}

/* A start's own fit can score above its refinement, whose levels it then needs. */
static hsbm_status keep_refined(const hsbmi_stage *stage, hsbm_partition *refined,
                                hsbm_partition **best)
{
    keep_best(best, hsbmi_retain(refined));
    hsbm_status status = HSBM_OK;
    if (!(*best)->levels && hsbm_partition_level_count(refined) > 1) {
        hsbmi_problem problem;
        status = hsbmi_begin(stage, &problem);
        status = status == HSBM_OK ? hsbmi_borrow_levels(&problem, refined, best) : status;
        hsbmi_leave(stage->context);
    }
    hsbm_partition_free(refined);
    return status;
}

/* The search: correct each start, refine the best, and keep the best score. Each step of effort
 * above 2 repeats that with another seed. */
static hsbm_status search_for_best(hsbmi_stage stage, int32_t k, const hsbm_params *params,
                                   hsbm_partition **best)
{
    hsbm_options options = *stage.options;
    hsbmi_random seeds = hsbmi_random_start(options.seed, HSBMI_STREAM_ROUNDS, 0);
    int32_t effort = options.effort;
    stage.options = &options;
    hsbm_status status = HSBM_OK;
    for (options.effort = effort < 2 ? 1 : 2; options.effort <= effort && status == HSBM_OK;
         options.effort++) {
        hsbm_partition *start = NULL;
        hsbm_partition *refined = NULL;
        bool done = false;
        if (k != HSBM_FIND_K && !options.start) {
            status = try_starts(&stage, k, params, &start, &done);
        }
        if (status == HSBM_OK && !done && (!start || (options.learning && !params))) {
            status = hsbm_refine(stage.context, stage.graph, k, start ? start : options.start,
                                 &options, &refined);
        }
        keep_best(best, start);
        status = refined ? keep_refined(&stage, refined, best) : status;
        options.seed = hsbmi_random_word(&seeds);
    }
    return status;
}

static hsbm_status search_again(const hsbmi_problem *problem, int32_t k, const void *first,
                                hsbm_partition **fit)
{
    hsbmi_stage stage = *(const hsbmi_stage *)first;
    hsbm_options options = *stage.options;
    options.seed = problem->seed;
    stage.options = &options;
    stage.context = problem->context;
    hsbmi_enter(stage.context);
    hsbm_status status = search_for_best(stage, k, NULL, fit);
    hsbmi_leave(stage.context);
    return status;
}

static hsbm_status take_consensus(const hsbmi_stage *stage, int32_t k, hsbm_partition **fit)
{
    hsbmi_problem problem;
    hsbm_partition *mean = NULL;
    hsbm_status status = hsbmi_begin(stage, &problem);
    if (status == HSBM_OK) {
        status = hsbmi_find_consensus(&problem, k, *fit, search_again, stage, &mean);
    }
    status = status == HSBM_OK ? hsbmi_posterior_finish(&problem, mean) : status;
    status = status == HSBM_OK ? hsbmi_borrow_levels(&problem, *fit, &mean) : status;
    hsbm_partition_free(*fit);
    *fit = mean;
    hsbmi_leave(stage->context);
    return status;
}

/* With k free, hsbm_refine has taken the consensus. With k given it must cover the starts too. */
static hsbm_status search(hsbmi_stage stage, int32_t k, const hsbm_params *params,
                          hsbm_partition **found)
{
    hsbm_status status = search_for_best(stage, k, params, found);
    bool in_doubt = status == HSBM_OK && k != HSBM_FIND_K && !stage.options->start &&
                    !stage.options->known && hsbmi_has_finer_level(*found);
    return in_doubt ? take_consensus(&stage, k, found) : status;
}

/* Isolated vertices are left out once they are most of all, unless the caller has spoken of them or
 * asked for the five stages. */
static hsbm_status search_unguided(const hsbmi_problem *problem, hsbmi_stage stage, int32_t k,
                                   const hsbm_params *params, hsbm_partition **found)
{
    hsbm_options options = *stage.options;
    options.recipe = HSBM_RECIPE_AUTO;
    options.known = NULL;
    stage.options = &options;
    const hsbmi_layout *layout = problem->layout;
    return !params && !options.start && options.effort > 1 && layout && layout->active_count > 0 &&
                   layout->active_count < layout->vertex_count / 2
               ? hsbmi_search_without_isolated(problem, stage, k, search, found)
               : search(stage, k, params, found);
}

static hsbm_status fit_from_known(hsbmi_stage stage, int32_t k, const hsbm_params *params,
                                  hsbm_partition **fit)
{
    return run_stages(stage, KNOWN_LABELS, k, params, fit);
}

/* Known labels are part of the search where the model holds, where nothing shows without them, and
 * where they prove the better guide. Elsewhere they only name what is found without them. */
static hsbm_status add_known(const hsbmi_problem *problem, hsbmi_stage stage, int32_t k,
                             const hsbm_params *params, const hsbm_partition *unguided,
                             hsbm_partition **found)
{
    int32_t named = problem->known->k;
    bool guide =
        !unguided->structure_found || hsbmi_fit_is_complete(unguided) || !stage.options->learning;
    if (guide) {
        return search(stage, unguided->k > named ? unguided->k : named, params, found);
    }
    hsbm_partition *heeded = NULL;
    hsbm_status status = hsbmi_heed_known(problem, k, unguided, &heeded);
    if (status == HSBM_OK && heeded->k == named && named <= HSBMI_MOST_DENSE_BLOCKS) {
        status = hsbmi_known_labels_guide(problem, stage, params, fit_from_known, unguided, &guide);
    }
    *found = guide ? NULL : heeded;
    hsbm_partition_free(guide ? heeded : NULL);
    return status == HSBM_OK && guide ? search(stage, named, params, found) : status;
}

/* The paper needs a k first, which the recipe auto finds. */
static hsbm_status cluster(const hsbmi_problem *problem, hsbmi_stage stage, int32_t k,
                           const hsbm_params *params, hsbm_partition **partition)
{
    bool paper = stage.options->recipe == HSBM_RECIPE_PAPER;
    if (k != HSBM_FIND_K && (paper || stage.options->effort == 1)) {
        return paper ? run_stages(stage, SPECTRUM, k, params, partition)
                     : search(stage, k, params, partition);
    }
    hsbm_partition *found = NULL;
    hsbm_status status = search_unguided(problem, stage, k, params, &found);
    if (status != HSBM_OK || (!problem->known && (!paper || found->k == 1))) {
        *partition = found;
        return status;
    }
    status = paper ? run_stages(stage, SPECTRUM, found->k, params, partition)
                   : add_known(problem, stage, k, params, found, partition);
    hsbm_partition_free(found);
    return status;
}

/* What the score and the posterior leave out, unless the model was seen to hold. */
static hsbm_status review(const hsbmi_problem *problem, hsbmi_stage stage, int32_t k,
                          const hsbm_params *params, hsbm_partition **result)
{
    const hsbm_options *options = stage.options;
    if (!problem->layout || options->effort == 1 || hsbmi_fit_is_complete(*result)) {
        return HSBM_OK;
    }
    if ((*result)->structure_found) {
        return options->learning ? hsbmi_discount_repeats(problem, *result) : HSBM_OK;
    }
    return options->known ? HSBM_OK
                          : hsbmi_test_against_shuffles(problem, stage, k, params, search, result);
}

hsbm_status hsbm_cluster(hsbm_context *context, const hsbm_hypergraph *graph, int32_t k,
                         const hsbm_params *params, const hsbm_options *options,
                         hsbm_partition **partition)
{
    if (!context || !graph || !partition) {
        return hsbmi_fail_null(context, "graph and partition");
    }
    hsbmi_stage stage = {context, graph, .options = hsbmi_options_or_defaults(options)};
    k = params && k == HSBM_FIND_K ? params->k : k;
    hsbm_status status = hsbmi_check_task(context, graph, k, true, stage.options);
    if (status != HSBM_OK) {
        return status;
    }
    hsbm_partition *made = NULL;
    /* The result is delivered as a nested step's, so the layout isn't kept for another. */
    hsbmi_pulse_start(context);
    hsbmi_enter(context);
    hsbmi_problem problem;
    status = hsbmi_begin(&stage, &problem);
    status = status == HSBM_OK ? cluster(&problem, stage, k, params, &made) : status;
    status = status == HSBM_OK ? review(&problem, stage, k, params, &made) : status;
    status = hsbmi_deliver(&stage, status, made, false, partition);
    hsbmi_leave(context);
    return status;
}

hsbm_status hsbm_estimate_k(hsbm_context *context, const hsbm_hypergraph *graph,
                            const hsbm_options *options, int32_t *k)
{
    if (!context || !graph || !k) {
        return hsbmi_fail_null(context, "graph and k");
    }
    hsbm_options finding = *hsbmi_options_or_defaults(options);
    finding.recipe = HSBM_RECIPE_AUTO;
    hsbm_partition *found = NULL;
    hsbm_status status = hsbm_cluster(context, graph, HSBM_FIND_K, NULL, &finding, &found);
    if (status == HSBM_OK) {
        *k = found->k;
    }
    hsbm_partition_free(found);
    return status;
}

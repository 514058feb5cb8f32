/* The one easy call, as a loop over the public steps. */
#include <hsbm/hsbm.h>

#include "core/context.h"
#include "core/random.h"
#include "data/options.h"
#include "data/params.h"
#include "fit/fit.h"
#include "fit/posterior.h"
#include "fit/repeats.h"
#include "search/search.h"
#include "stages/guidance.h"
#include "stages/isolated.h"
#include "stages/starts.h"
#include "stages/verdict.h"

/* A start's own fit can score above its refinement, whose levels it then needs. */
static hsbm_status keep_refined(const hsbmi_stage *stage, hsbm_partition *refined,
                                hsbm_partition **best)
{
    hsbmi_keep_best(best, hsbmi_retain(refined));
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
            status = hsbmi_try_starts(&stage, k, params, &start, &done);
        }
        if (status == HSBM_OK && !done && (!start || (options.learning && !params))) {
            status = hsbm_refine(stage.context, stage.graph, k, start ? start : options.start,
                                 &options, &refined);
        }
        hsbmi_keep_best(best, start);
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
    bool in_doubt = status == HSBM_OK && !params && k != HSBM_FIND_K && !stage.options->start &&
                    !stage.options->known && hsbmi_has_finer_level(*found);
    return in_doubt ? take_consensus(&stage, k, found) : status;
}

/* Isolated vertices are left out once they are most of all, unless the caller has spoken of them or
 * asked for the five stages. */
static hsbm_status search_unguided(const hsbmi_problem *problem, hsbmi_stage stage, int32_t k,
                                   hsbm_partition **found)
{
    hsbm_options options = *stage.options;
    options.recipe = HSBM_RECIPE_AUTO;
    options.known = NULL;
    stage.options = &options;
    const hsbmi_layout *layout = problem->layout;
    return !options.start && options.effort > 1 && layout && layout->active_count > 0 &&
                   layout->active_count < layout->vertex_count / 2
               ? hsbmi_search_without_isolated(problem, stage, k, search, found)
               : search(stage, k, NULL, found);
}

/* Known labels are part of the search where nothing shows without them, and where they prove the
 * better guide. Elsewhere they name and correct what is found without them. */
static hsbm_status add_known(const hsbmi_problem *problem, hsbmi_stage stage, int32_t k,
                             const hsbm_partition *unguided, hsbm_partition **found)
{
    int32_t named = problem->known->k;
    if (!unguided->structure_found) {
        return search(stage, unguided->k > named ? unguided->k : named, NULL, found);
    }
    bool guide = false;
    hsbm_partition *heeded = NULL;
    hsbm_status status = hsbmi_heed_known(problem, k, unguided, &heeded);
    if (status == HSBM_OK && heeded->k == named && named <= HSBMI_MOST_DENSE_BLOCKS &&
        !hsbmi_fit_is_complete(heeded)) {
        status = hsbmi_known_labels_guide(problem, stage, unguided, &guide);
    }
    *found = guide ? NULL : heeded;
    hsbm_partition_free(guide ? heeded : NULL);
    return status == HSBM_OK && guide ? search(stage, named, NULL, found) : status;
}

/* The paper needs a k first, which the recipe auto finds. */
static hsbm_status cluster(const hsbmi_problem *problem, hsbmi_stage stage, int32_t k,
                           const hsbm_params *params, hsbm_partition **partition)
{
    bool paper = stage.options->recipe == HSBM_RECIPE_PAPER;
    if (k != HSBM_FIND_K && (paper || params || stage.options->effort == 1)) {
        return paper ? hsbmi_run_stages(stage, HSBMI_FROM_SPECTRUM, k, params, partition)
                     : search(stage, k, params, partition);
    }
    hsbm_partition *found = NULL;
    hsbm_status status = search_unguided(problem, stage, k, &found);
    if (status != HSBM_OK || (!problem->known && (!paper || found->k == 1))) {
        *partition = found;
        return status;
    }
    status = paper ? hsbmi_run_stages(stage, HSBMI_FROM_SPECTRUM, found->k, params, partition)
                   : add_known(problem, stage, k, found, partition);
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

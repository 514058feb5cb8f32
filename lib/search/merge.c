/* Mergers are proposed from the labels, which is quick but makes too light of weak blocks. So the
 * score of a fit has the last word. */
#include <hsbm/params.h>

#include "core/context.h"
#include "data/params.h"
#include "fit/fit.h"
#include "fit/score.h"
#include "search/mergers.h"
#include "search/search.h"

/* Leaves in `bare` the partition's labels, with parameters for the caller to free. */
static hsbm_status plan(hsbmi_arena *arena, const hsbmi_problem *problem,
                        const hsbm_partition *partition, hsbmi_merging_order order,
                        hsbm_partition *bare, hsbmi_dendrogram *dendrogram)
{
    *bare = (hsbm_partition){partition->vertex_count, partition->k, .labels = partition->labels};
    double likelihood = 0;
    hsbm_status status = hsbmi_score(problem, HSBMI_MODEL_URN, bare, &likelihood);
    return status == HSBM_OK
               ? hsbmi_dendrogram_make(arena, problem->layout, bare, order, likelihood, dendrogram)
               : status;
}

hsbm_status hsbmi_merge_labels(const hsbmi_problem *problem, const hsbm_partition *partition,
                               int32_t k, hsbm_partition **merged)
{
    hsbmi_arena arena = {.context = problem->context};
    hsbm_partition bare;
    hsbmi_dendrogram tree;
    hsbm_status status = plan(&arena, problem, partition,
                              k == HSBM_FIND_K ? HSBMI_LEAST_LOSS_A_NAT : HSBMI_LEAST_LOSS, &bare, &tree);
    if (status == HSBM_OK) {
        int32_t count = k == HSBM_FIND_K ? tree.gainful : tree.k > k ? tree.k - k : 0;
        status = hsbmi_dendrogram_cut(problem, &tree, &bare, count, merged);
    }
    hsbm_params_free(bare.params);
    hsbmi_arena_free(&arena);
    return status;
}

hsbm_status hsbmi_sift_labels(const hsbmi_problem *problem, const hsbm_partition *partition,
                              hsbm_partition **merged)
{
    bool pays = false;
    hsbm_status status = hsbmi_some_block_pays(problem, partition, &pays);
    return status == HSBM_OK && pays ? hsbmi_merge_labels(problem, partition, HSBM_FIND_K, merged) : status;
}

/* Scores the fit's own beliefs after all the mergers that seem to gain, then after the better half
 * of those, and so on. Only what gains is fitted again. */
hsbm_status hsbmi_merge_while_gainful(const hsbmi_problem *problem, hsbm_partition **fit)
{
    hsbmi_arena arena = {.context = problem->context};
    hsbm_partition bare;
    hsbmi_dendrogram tree = {0};
    hsbm_status status = plan(&arena, problem, *fit, HSBMI_LEAST_LOSS_A_NAT, &bare, &tree);
    bool gained = false;
    for (int32_t count = tree.gainful; count > 0 && !gained && status == HSBM_OK; count /= 2) {
        hsbm_partition *merged = NULL;
        status = hsbmi_dendrogram_cut(problem, &tree, *fit, count, &merged);
        if (status == HSBM_OK) {
            status = hsbmi_params_copy(problem->context, (*fit)->params, &merged->params);
        }
        if (status == HSBM_OK) {
            status = hsbmi_score(problem, hsbmi_model_kind_of(merged->params, merged->k), merged, NULL);
        }
        TRACE("merge %d -> %d: %.0f -> %.0f", (*fit)->k, merged->k, (*fit)->score, merged->score);
        gained = hsbmi_keep_better(fit, merged);
    }
    hsbm_params_free(bare.params);
    hsbmi_arena_free(&arena);
    hsbm_partition *refit = NULL;
    if (status == HSBM_OK && gained && (*fit)->k > 1) {
        status = hsbmi_refit(problem, *fit, *fit, &refit);
        TRACE("  refit %d: %.0f", refit->k, refit->score);
    }
    /* A fixed point of messages is worth more than a sum of beliefs that scores a little higher. */
    if (refit && hsbmi_fit_is_complete(refit)) {
        (*fit)->score = -INFINITY;
    }
    hsbmi_keep_better(fit, refit);
    return status;
}

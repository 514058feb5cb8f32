/* Mergers are proposed from the links between blocks, which is quick but rough, and makes too light
 * of weak blocks. So the score has the last word. */
#include "core/context.h"
#include "fit/fit.h"
#include "fit/score.h"
#include "search/mergers.h"
#include "search/search.h"

/* Makes the partition's bare labels, scored, and their mergers. Free `bare` on failure too. */
static hsbm_status plan(hsbmi_arena *arena, const hsbmi_problem *problem,
                        const hsbm_partition *partition, hsbmi_merging_order order,
                        hsbm_partition **bare, hsbmi_dendrogram *tree)
{
    double likelihood = 0;
    hsbm_status status = hsbm_partition_new(problem->context, partition->k, partition->labels,
                                            partition->vertex_count, bare);
    if (status == HSBM_OK) {
        status = hsbmi_score(problem, HSBMI_MODEL_URN, *bare, &likelihood);
    }
    return status == HSBM_OK ? hsbmi_dendrogram_make(arena, problem, *bare, order, likelihood, tree)
                             : status;
}

static double score_a_nat(const hsbm_partition *scored)
{
    double entropy = 1e-9;
    for (int32_t t = 0; t < scored->k; t++) {
        double share = hsbm_params_share(scored->params, t);
        entropy -= share * log(share);
    }
    return scored->score / entropy;
}

/* On real data nearly any further block gains something. So blocks that their links don't tell
 * apart stay apart only if the score grows in proportion to the labels' entropy, as that of real
 * ones does. */
hsbm_status hsbmi_merge_labels(const hsbmi_problem *problem, const hsbm_partition *partition,
                               int32_t k, hsbm_partition **merged)
{
    hsbmi_arena arena = {.context = problem->context};
    hsbm_partition *bare = NULL;
    hsbmi_dendrogram tree;
    bool free_k = k == HSBM_FIND_K;
    hsbm_status status = plan(&arena, problem, partition,
                              free_k ? HSBMI_LEAST_LOSS_A_NAT : HSBMI_LEAST_LOSS, &bare, &tree);
    if (status == HSBM_OK) {
        int32_t count = free_k ? tree.gainful : tree.k > k ? tree.k - k : 0;
        status = hsbmi_dendrogram_cut(problem, &tree, bare, count, merged);
    }
    if (status == HSBM_OK && free_k && tree.gainful > 0 && bare->score > 0) {
        status = hsbmi_score(problem, HSBMI_MODEL_URN, *merged, NULL);
        if (status == HSBM_OK && bare->score > (*merged)->score &&
            score_a_nat(bare) > score_a_nat(*merged)) {
            hsbm_partition_free(*merged);
            *merged = hsbmi_retain(bare);
        }
    }
    hsbm_partition_free(bare);
    hsbmi_arena_free(&arena);
    return status;
}

/* Messages soon settle again. A sampled fit's score is too noisy for that to tell, so its own
 * beliefs are added up and scored. */
static hsbm_status try_mergers(const hsbmi_problem *problem, const hsbmi_dendrogram *tree,
                               int32_t count, hsbm_partition **fit, bool *gained)
{
    hsbm_partition *merged = NULL;
    hsbm_partition *refit = NULL;
    hsbm_status status = hsbmi_dendrogram_cut(problem, tree, *fit, count, &merged);
    bool scored = status == HSBM_OK && (!merged->propagated || merged->k == 1);
    if (scored) {
        status = hsbmi_score_like(problem, *fit, merged);
    }
    *gained = status == HSBM_OK && scored && hsbmi_keep_better(fit, hsbmi_retain(merged));
    if (status == HSBM_OK && merged->k > 1 && (*gained || !scored)) {
        status = hsbmi_refit(problem, *fit, merged, &refit);
    }
    *gained |= hsbmi_keep_better(fit, refit);
    hsbm_partition_free(merged);
    return status;
}

/* Tries all the mergers that seem to gain, then the better half of those, and so on. */
hsbm_status hsbmi_merge_fit(const hsbmi_problem *problem, hsbm_partition **fit)
{
    hsbmi_arena arena = {.context = problem->context};
    hsbm_partition *bare = NULL;
    hsbmi_dendrogram tree = {0};
    hsbm_status status = plan(&arena, problem, *fit, HSBMI_LEAST_LOSS_A_NAT, &bare, &tree);
    hsbm_partition_free(bare);
    bool gained = false;
    for (int32_t count = tree.gainful; count > 0 && !gained && status == HSBM_OK; count /= 2) {
        status = try_mergers(problem, &tree, count, fit, &gained);
    }
    hsbmi_arena_free(&arena);
    return status;
}

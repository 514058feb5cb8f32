/* The search in one component. */
#include <hsbm/params.h>

#include "core/context.h"
#include "core/tuning.h"
#include "data/params.h"
#include "fit/fit.h"
#include "fit/posterior.h"
#include "fit/score.h"
#include "search/search.h"

/* Merges the labels as k allows, and fits them as `like` was. Blocks that took messages to find are
 * too weak to be judged by their labels, so with k free those are merged after the fit instead. */
static hsbm_status regroup(const hsbmi_problem *problem, const hsbm_partition *labels, int32_t k,
                           const hsbm_partition *like, hsbm_partition **fit)
{
    bool later = k == HSBM_FIND_K && (like->propagated || labels == like);
    hsbm_partition *merged = NULL;
    hsbm_status status =
        later || labels->k <= k ? HSBM_OK : hsbmi_merge_labels(problem, labels, k, &merged);
    if (status == HSBM_OK) {
        status = hsbmi_refit(problem, like, merged ? merged : labels, fit);
    }
    hsbm_partition_free(merged);
    return status == HSBM_OK && later ? hsbmi_merge_fit(problem, fit) : status;
}

/* The fit is NULL if there is neither a start nor structure. */
static hsbm_status first_fit(const hsbmi_problem *problem, int32_t k, const hsbm_partition *start,
                             hsbm_partition **fit, bool *exhausted)
{
    hsbm_status status = start ? regroup(problem, start, k, start, fit) : HSBM_OK;
    if (status != HSBM_OK || (*fit && (*fit)->score > 0) || k == 1) {
        return status;
    }
    hsbm_partition *found = NULL;
    status = hsbmi_divide(problem, k, &found, exhausted);
    if (status == HSBM_OK && found && k != HSBM_FIND_K && found->k > k) {
        hsbm_partition *fewer = NULL;
        status = regroup(problem, found, k, found, &fewer);
        hsbm_partition_free(found);
        found = fewer;
    }
    hsbmi_keep_better(fit, found);
    return status;
}

/* As many other blocks that gain no more than the sampler's noise are no reason to leave a start.
 */
static bool improves(const hsbm_partition *other, const hsbm_partition *fit)
{
    double noise = other && other->k == fit->k && !fit->propagated ? HSBMI_TOLERANCE : 0;
    return other && other->score > (1 + noise) * fit->score;
}

/* Drops a refit that didn't improve. A `rough` fit is then finished instead, and compared again,
 * since its greedy sweeps score higher than draws do. */
static hsbm_status fall_back(const hsbmi_problem *problem, const hsbm_partition *rough,
                             hsbm_partition **refit)
{
    hsbm_partition *finished = NULL;
    hsbm_status status = rough ? hsbmi_refit(problem, rough, rough, &finished) : HSBM_OK;
    bool stays = finished && improves(*refit, finished);
    hsbm_partition_free(stays ? finished : *refit);
    *refit = stays ? *refit : finished;
    return status;
}

/* Splits every block that has blocks inside, and merges again, for as long as the score gains.
 * Leaves the last splits in `finer`. A sampled fit is rough until this has replaced it. */
static hsbm_status split_and_merge(const hsbmi_problem *problem, int32_t k, hsbm_partition **fit,
                                   hsbm_partition **finer)
{
    hsbm_status status = HSBM_OK;
    bool grew = true;
    for (int32_t round = 0; round < HSBMI_SPLIT_ROUNDS && grew && status == HSBM_OK; round++) {
        hsbm_partition *refit = NULL;
        hsbm_partition_free(*finer);
        status = hsbmi_split_blocks(problem, *fit, finer);
        bool rough = round == 0 && !(*fit)->propagated;
        bool worthwhile =
            *finer && (*finer)->score > HSBMI_TOLERANCE * ((*fit)->propagated ? 0 : (*fit)->score);
        if (status == HSBM_OK && (worthwhile || rough)) {
            status = regroup(problem, *finer ? *finer : *fit, k, *fit, &refit);
        }
        if (status == HSBM_OK && *finer && !improves(refit, *fit)) {
            status = fall_back(problem, rough ? *fit : NULL, &refit);
        }
        bool kept = refit && refit->score > 0;
        grew = kept && fmax((double)refit->k / (*fit)->k, refit->score / (*fit)->score) >
                           HSBMI_SPLIT_GROWTH;
        hsbm_partition_free(kept ? *fit : refit);
        *fit = kept ? refit : *fit;
    }
    return status;
}

static hsbm_status one_block(const hsbmi_problem *problem, hsbm_partition **fit)
{
    int32_t n = problem->layout->vertex_count;
    hsbm_status status = hsbmi_partition_alloc_posterior(problem->context, n, 1, 1, fit);
    for (int32_t v = 0; v < n && status == HSBM_OK; v++) {
        (*fit)->labels[v] = 0;
        (*fit)->probabilities[v] = 1;
    }
    return status == HSBM_OK ? hsbmi_score(problem, HSBMI_MODEL_URN, *fit, NULL) : status;
}

/* Gives the result the blocks that it is to have: k, or one if there is no structure. */
static hsbm_status set_count(const hsbmi_problem *problem, int32_t k, const hsbm_partition *start,
                             hsbm_partition **fit)
{
    bool structure = *fit && (*fit)->score > 0;
    k = k != HSBM_FIND_K ? k : structure ? (*fit)->k : 1;
    if (*fit && (*fit)->k == k) {
        return HSBM_OK;
    }
    if (k == 1) {
        hsbm_partition_free(*fit);
        *fit = NULL;
        return one_block(problem, fit);
    }
    const hsbm_partition *from = structure || !start || start->k > k ? *fit : start;
    int32_t n = problem->layout->vertex_count;
    hsbm_partition *labels = NULL;
    hsbm_status status = hsbmi_partition_alloc(problem->context, n, k, &labels);
    for (int32_t v = 0; v < n && status == HSBM_OK; v++) {
        labels->labels[v] = from ? from->labels[v] : 0;
    }
    hsbmi_problem fixed = *problem;
    fixed.free_k = false;
    hsbm_partition *refit = NULL;
    if (status == HSBM_OK) {
        status = hsbmi_refit(&fixed, structure ? *fit : labels, labels, &refit);
    }
    hsbm_partition_free(labels);
    hsbm_partition_free(*fit);
    *fit = refit;
    return status;
}

/* An earlier answer needs one round of splits and one fit. Its unassigned vertices are split as a
 * block of their own, which finds the blocks that are new. The fit dissolves the rest. */
static hsbm_status update(const hsbmi_problem *problem, const hsbm_partition *start,
                          hsbm_partition **fit, hsbm_partition **finer)
{
    hsbmi_problem updating = *problem;
    updating.clear = !hsbmi_suits_messages(problem->layout);
    hsbm_partition *old = NULL;
    hsbm_status status =
        hsbmi_partition_alloc(problem->context, start->vertex_count, start->k + 1, &old);
    for (int32_t v = 0; v < start->vertex_count && status == HSBM_OK; v++) {
        old->labels[v] = start->labels[v] == HSBM_UNASSIGNED ? start->k : start->labels[v];
    }
    status = status == HSBM_OK ? hsbmi_split_blocks(&updating, old, finer) : status;
    if (status == HSBM_OK) {
        hsbm_partition *labels = *finer ? *finer : old;
        labels->propagated = !updating.clear;
        status = regroup(problem, labels, HSBM_FIND_K, labels, fit);
    }
    hsbm_partition_free(old);
    return status;
}

/* Free the fit and its last splits on failure too. */
static hsbm_status search_once(const hsbmi_problem *problem, int32_t k, const hsbm_partition *start,
                               hsbm_partition **fit, hsbm_partition **finer)
{
    bool exhausted = false;
    hsbmi_problem rough = *problem;
    rough.rough = true;
    hsbm_status status = first_fit(&rough, k, start, fit, &exhausted);
    if (status == HSBM_OK && *fit && (*fit)->score > 0 && !exhausted) {
        status = split_and_merge(problem, k, fit, finer);
    }
    return status == HSBM_OK ? set_count(problem, k, start, fit) : status;
}

static hsbm_status search_again(const hsbmi_problem *problem, int32_t k, const void *first,
                                hsbm_partition **fit)
{
    hsbmi_problem again = *problem;
    again.clear = !((const hsbm_partition *)first)->propagated;
    hsbm_partition *finer = NULL;
    hsbm_status status = search_once(&again, k, NULL, fit, &finer);
    hsbm_partition_free(finer);
    return status;
}

/* Blocks that have real blocks inside are one of many ways to group those, and so in doubt. */
hsbm_status hsbmi_refine_component(const hsbmi_problem *problem, int32_t k,
                                   const hsbm_partition *start, hsbmi_levels *levels)
{
    hsbm_partition *fit = NULL;
    hsbm_partition *finer = NULL;
    bool warm = problem->warm && start;
    hsbm_status status = warm ? update(problem, start, &fit, &finer) : HSBM_OK;
    bool settled =
        warm && status == HSBM_OK && fit->score > 0 && fit->k < HSBMI_SPLIT_GROWTH * start->k;
    if (settled) {
        status = set_count(problem, k, start, &fit);
    } else if (status == HSBM_OK) {
        hsbmi_problem cold = *problem;
        cold.warm = false;
        hsbm_partition_free(fit);
        fit = NULL;
        status = search_once(&cold, k, start, &fit, &finer);
    }
    bool real = status == HSBM_OK && finer && finer->score > HSBMI_LEVEL_SHARE * fit->score;
    if (real && problem->consensus) {
        hsbm_partition *first = fit;
        fit = NULL;
        status = hsbmi_find_consensus(problem, k, first, search_again, first, &fit);
        hsbm_partition_free(first);
    }
    if (status == HSBM_OK) {
        fit->structure_found = fit->score > 0;
        status = hsbmi_posterior_finish(problem, fit);
    }
    if (status == HSBM_OK) {
        status = hsbmi_find_levels(problem, fit, real ? finer : NULL, levels);
    } else {
        hsbm_partition_free(fit);
    }
    hsbm_partition_free(finer);
    return status;
}

/* The few real levels about a fit: groups of blocks that have more links than others do, and the
 * blocks inside its blocks. */
#include "core/context.h"
#include "core/tuning.h"
#include "fit/posterior.h"
#include "fit/score.h"
#include "search/mergers.h"
#include "search/search.h"

enum {
    MOST_COARSER = HSBMI_MOST_LEVELS - 2
};

static double rate_likelihood(double links, double by_chance)
{
    return links > 0 ? 2 * links * log(links / by_chance) : 0;
}

/* What the mergers from `first` to `end` gain by having one rate of links up to the best cut, and a
 * lower one after it. */
static double best_cut(const hsbmi_merger *mergers, int32_t first, int32_t end, int32_t *cut)
{
    hsbmi_merger all = {0};
    for (int32_t i = first; i < end; i++) {
        all.links += mergers[i].links;
        all.by_chance += mergers[i].by_chance;
    }
    hsbmi_merger early = {0};
    double best = 0;
    for (int32_t i = first; i + 1 < end && mergers[i].kept != HSBM_UNASSIGNED; i++) {
        early.links += mergers[i].links;
        early.by_chance += mergers[i].by_chance;
        double gain = rate_likelihood(early.links, early.by_chance) +
                      rate_likelihood(all.links - early.links, all.by_chance - early.by_chance) -
                      rate_likelihood(all.links, all.by_chance);
        if (gain > best && early.links * all.by_chance > all.links * early.by_chance) {
            best = gain;
            *cut = i + 1;
        }
    }
    return best;
}

/* Lists, rising, after how many mergers a real level is reached. The last entry ends the list. */
static int32_t find_cuts(const hsbmi_dendrogram *tree, int32_t *cuts)
{
    int32_t count = 0;
    cuts[0] = tree->count;
    for (bool found = true; found && count < MOST_COARSER; count += found) {
        double most = HSBMI_LEVEL_SHARE * tree->likelihood;
        int32_t best = 0;
        for (int32_t i = 0, cut = 0; i <= count; i++) {
            double gain = best_cut(tree->mergers, i > 0 ? cuts[i - 1] : 0, cuts[i], &cut);
            best = gain > most ? cut : best;
            most = fmax(gain, most);
        }
        found = best > 0;
        for (int32_t i = count; found && i >= 0 && cuts[i] > best; i--) {
            cuts[i + 1] = cuts[i];
            cuts[i] = best;
        }
    }
    return count;
}

/* Each of the finer blocks, and then one for each block of the fit. */
typedef struct {
    int32_t parent, lead, size, name;
} child;

/* The fit has moved since it was split, so each child goes to the block that has most of it. */
static void find_parents(const hsbm_partition *fit, const hsbm_partition *finer, child *children,
                         int32_t *heirs)
{
    for (int32_t v = 0; v < fit->vertex_count; v++) {
        child *own = &children[finer->labels[v]];
        own->parent = own->lead > 0 ? own->parent : fit->labels[v];
        own->lead += own->parent == fit->labels[v] ? 1 : -1;
    }
    for (int32_t v = 0; v < fit->vertex_count; v++) {
        children[finer->labels[v]].size += children[finer->labels[v]].parent == fit->labels[v];
    }
    for (int32_t t = 0; t < fit->k; t++) {
        heirs[t] = finer->k + t;
    }
    for (int32_t c = 0; c < finer->k; c++) {
        int32_t *heir = &heirs[children[c].parent];
        *heir = children[c].size > children[*heir].size ? c : *heir;
        children[finer->k + children[c].parent].lead += children[c].size;
    }
}

/* A vertex that has left its child's parent joins the largest child of its new one. */
static hsbm_status nest(hsbm_context *context, const hsbm_partition *fit,
                        const hsbm_partition *finer, hsbm_partition **nested)
{
    hsbmi_arena arena = {.context = context};
    child *children = hsbmi_take_zeroed(&arena, (int64_t)finer->k + fit->k, sizeof *children);
    int32_t *heirs = hsbmi_take(&arena, fit->k, sizeof *heirs);
    hsbm_status status =
        arena.failed ? hsbmi_fail_memory(context)
                     : hsbmi_partition_alloc_posterior(context, fit->vertex_count, 2, 1, nested);
    if (status == HSBM_OK) {
        hsbm_partition *made = *nested;
        find_parents(fit, finer, children, heirs);
        made->k = 0;
        for (int32_t v = 0; v < fit->vertex_count; v++) {
            int32_t parent = fit->labels[v];
            bool stayed = children[finer->labels[v]].parent == parent;
            child *own = &children[stayed ? finer->labels[v] : heirs[parent]];
            float share = (float)(own->size + 1) / (float)(children[finer->k + parent].lead + 1);
            own->name = own->name ? own->name : ++made->k;
            made->blocks[v] = made->labels[v] = own->name - 1;
            made->probabilities[v] = hsbmi_confidence_of(fit, v) *
                                     (stayed && share < 1 ? hsbmi_confidence_of(finer, v) : share);
        }
    }
    hsbmi_arena_free(&arena);
    return status;
}

/* Takes the level, also on failure. */
static hsbm_status add_level(const hsbmi_problem *problem, hsbm_partition *level,
                             hsbmi_levels *levels)
{
    levels->partitions[levels->count++] = level;
    hsbm_status status = hsbmi_score(problem, HSBMI_MODEL_URN, level, NULL);
    return status == HSBM_OK ? hsbmi_posterior_finish(problem, level) : status;
}

static hsbm_status add_coarser(const hsbmi_problem *problem, const hsbm_partition *fit,
                               hsbmi_levels *levels)
{
    hsbmi_arena arena = {.context = problem->context};
    hsbmi_dendrogram tree;
    hsbm_status status =
        hsbmi_dendrogram_make(&arena, problem, fit, HSBMI_LEAST_LOSS_A_NAT, NAN, &tree);
    int32_t cuts[MOST_COARSER + 1] = {0};
    for (int32_t i = status == HSBM_OK ? find_cuts(&tree, cuts) : 0; i > 0 && status == HSBM_OK;
         i--) {
        hsbm_partition *level = NULL;
        status = hsbmi_dendrogram_cut(problem, &tree, fit, cuts[i - 1], &level);
        status = status == HSBM_OK ? add_level(problem, level, levels) : status;
    }
    hsbmi_arena_free(&arena);
    return status;
}

hsbm_status hsbmi_find_levels(const hsbmi_problem *problem, hsbm_partition *fit,
                              const hsbm_partition *finer, hsbmi_levels *levels)
{
    hsbm_status status =
        fit->structure_found && fit->k > 2 ? add_coarser(problem, fit, levels) : HSBM_OK;
    levels->chosen = levels->count;
    levels->partitions[levels->count++] = fit;
    hsbm_partition *nested = NULL;
    if (status == HSBM_OK && finer) {
        status = nest(problem->context, fit, finer, &nested);
    }
    if (nested && nested->k > fit->k) {
        return add_level(problem, nested, levels);
    }
    hsbm_partition_free(nested);
    return status;
}

hsbm_status hsbmi_borrow_levels(const hsbmi_problem *problem, const hsbm_partition *like,
                                hsbm_partition **fit)
{
    const hsbmi_levels *lent = like->levels;
    hsbmi_levels levels = {0};
    hsbm_partition *own = NULL;
    hsbm_status status = hsbmi_partition_share(problem->context, *fit, &own);
    if (status == HSBM_OK) {
        status = hsbmi_find_levels(
            problem, own,
            lent->chosen + 1 < lent->count ? lent->partitions[lent->chosen + 1] : NULL, &levels);
    }
    if (status != HSBM_OK) {
        hsbmi_levels_clear(&levels);
        return status;
    }
    hsbm_partition_free(*fit);
    *fit = NULL;
    return hsbmi_levels_deliver(problem->context, &levels, fit);
}

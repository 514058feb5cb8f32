/* Finding k. The spectrum counts the blocks where the model holds. Elsewhere coarsening proposes a
 * number, and the score moves it. */
#include <math.h>

#include <hsbm/hsbm.h>

#include "core/context.h"
#include "data/partition.h"
#include "infer/coarsen.h"
#include "infer/level_price.h"
#include "infer/messages.h"
#include "infer/order_weights.h"
#include "stages/auto_starts.h"

enum {
    MOST_SPLITS = 3,
    MOST_MODELLED_SPLITS = 24
};

/* Where the model doesn't hold, almost any further block gains a little. So there a new block must
 * earn this share of what the average block does. */
static const double BLOCK_SHARE = 0.05;

/* If a finer level gains this share of the score and still isn't kept, there is no end to
 * splitting.
 */
static const double ENDLESS_GAIN = 0.05;

/* Blocks proposed for each effective cluster, and those of a finer level for each of the last. */
static const double SPARE_BLOCKS = 1.5;
static const double LONG_STEP = 1.75;
static const double SHORT_STEP = 1.15;

/* A level with this many times the entropy of coarsening's own is far finer. */
static const double LEEWAY = 1.15;

static const double WEAK_SIGNAL = 3;

static hsbm_status count_by_spectrum(hsbmi_search *search, int32_t round)
{
    hsbm_status status = hsbmi_search_start(search, HSBMI_START_BETHE, HSBM_FIND_K, round);
    if (status == HSBM_OK && !hsbmi_search_is_sure(search) &&
        search->problem.layout->pool_count > 1 && hsbmi_search_suits_spectrum(search)) {
        status = hsbmi_search_start(search, HSBMI_START_LEARNED, HSBM_FIND_K, round);
    }
    /* Near the threshold, rough weights lift only some of the directions out of the noise. */
    double signal = 0;
    if (status == HSBM_OK && search->best->score > 0 && search->problem.layout->pool_count > 1) {
        status = hsbm_theory(search->stage.context, search->best->params, 0, NULL,
                             HSBM_QUANTITY_SIGNAL, &signal);
    }
    if (status == HSBM_OK && signal > 0 && signal < WEAK_SIGNAL) {
        status = hsbmi_search_start(search, HSBMI_START_FITTED, HSBM_FIND_K, round + 1);
    }
    return status;
}

/* Coarsens, and proposes a number of blocks. Tiny clusters count for little, and those that are
 * whole components for nothing, as they get their blocks at the end. */
static hsbm_status propose_level(hsbmi_search *search, int32_t least, uint64_t seed,
                                 hsbmi_clustering *clustering, int32_t *k)
{
    const hsbmi_problem *problem = &search->problem;
    hsbm_status status = hsbmi_clustering_make(problem->context, problem->layout,
                                               least + search->islets, seed, clustering);
    if (status == HSBM_OK) {
        int32_t all = clustering->graph.node_count;
        status = hsbmi_clustering_drop_islets(clustering);
        search->islets = all - clustering->graph.node_count;
    }
    *k = status == HSBM_OK
             ? (int32_t)fmin(SPARE_BLOCKS * hsbmi_clustering_effective_count(clustering),
                             fmax(clustering->graph.node_count, 1))
             : 0;
    if (least == 1) {
        search->clusters = clustering->graph.node_count;
        search->proposed = *k;
    }
    return status;
}

static hsbm_status try_clustering(hsbmi_search *search, hsbmi_clustering *clustering, int32_t k,
                                  double margin)
{
    hsbm_partition *start = NULL;
    hsbm_status status = hsbmi_clustering_start(clustering, k, &start);
    return hsbmi_search_try(search, status, start, margin);
}

/* Tries modularity's own level, and coarser ones for as long as none shows structure. */
static hsbm_status count_by_coarsening(hsbmi_search *search, int32_t round)
{
    const hsbmi_problem *problem = &search->problem;
    hsbmi_clustering clustering;
    int32_t k = 0;
    hsbm_status status = propose_level(search, 1, problem->seed + (uint64_t)round, &clustering, &k);
    do {
        double before = search->best ? search->best->score : -INFINITY;
        if (status == HSBM_OK) {
            status = try_clustering(search, &clustering, k, HSBMI_SCORE_SLACK * fmax(before, 0));
        }
        search->clear = search->clear && status == HSBM_OK && search->best->score == before;
        k /= 2;
    } while (status == HSBM_OK && k > 1 && search->best->score <= 0 &&
             hsbmi_search_is_cheap(search, k));
    hsbmi_clustering_free(&clustering);
    return status;
}

static hsbm_status try_finer(hsbmi_search *search, double step, bool *gained)
{
    double before = search->last_score = search->best->score;
    int32_t k = search->used;
    int32_t least = (int32_t)ceil(step * k);
    if (least <= search->clusters && search->proposed <= k) {
        /* Coarsening would stop at its own level again. */
        *gained = false;
        return HSBM_OK;
    }
    int32_t finer = 0;
    hsbmi_clustering clustering;
    hsbm_status status = propose_level(search, least, search->problem.seed, &clustering, &finer);
    if (finer > k) {
        status = try_clustering(search, &clustering, finer,
                                search->far_entropy > 0 ? 0 : HSBMI_SCORE_SLACK * before);
    }
    hsbmi_clustering_free(&clustering);
    *gained = search->best->score > before;
    return status;
}

/* Modularity lumps small blocks together in a large hypergraph, which finer levels undo. The last
 * step may have passed over the right level, so shorter ones follow it. */
static hsbm_status refine(hsbmi_search *search, bool *endless)
{
    search->far_entropy =
        search->problem.habits.plain ? 0 : LEEWAY * hsbmi_entropy_of(search->best);
    hsbm_status status = HSBM_OK;
    int32_t steps = 0;
    for (bool gained = search->best->score > 0; status == HSBM_OK && gained; steps += gained) {
        status = try_finer(search, LONG_STEP, &gained);
        *endless = search->last_score > (1 + ENDLESS_GAIN) * search->best->score;
    }
    for (bool gained = steps > 0; status == HSBM_OK && gained;) {
        status = try_finer(search, SHORT_STEP, &gained);
    }
    search->far_entropy = 0;
    return status;
}

static hsbm_status split_large_blocks(hsbmi_search *search)
{
    bool modelled = hsbmi_search_suits_spectrum(search);
    int32_t effort = search->stage.options->effort - 1;
    int32_t splits = effort * (modelled ? MOST_MODELLED_SPLITS : MOST_SPLITS);
    int32_t failures = effort * (modelled ? 2 : 1);
    hsbm_status status = HSBM_OK;
    for (int32_t rank = 0; status == HSBM_OK && splits-- > 0 &&
                           (rank < failures || hsbmi_search_heeds_degrees(search)) &&
                           rank < search->used && search->best->score > 0;) {
        double before = search->best->score;
        int32_t k = search->best->k;
        /* A block that hides two is larger than the rest, unless they all do. */
        bool large = search->ranked[rank].size > 1.3 * search->ranked[search->used - 1].size;
        if (k == search->best->vertex_count ||
            !(large || hsbmi_search_heeds_degrees(search) || hsbmi_search_is_cheap(search, k)) ||
            !hsbmi_search_may_move(search)) {
            break;
        }
        hsbmi_split_move move = {search->ranked[rank].block, k, .heir = HSBM_UNASSIGNED};
        status = hsbmi_search_split(
            search, move,
            (modelled ? fmin(HSBMI_SCORE_SLACK, BLOCK_SHARE / k) : BLOCK_SHARE / k) * before);
        rank = search->best->k > k ? 0 : rank + 1;
    }
    return status;
}

/* Where the model holds, a block is real only if the score falls without it. Small ones are tried
 * together first. */
static hsbm_status drop_small_blocks(hsbmi_search *search)
{
    hsbm_status status = HSBM_OK;
    bool together = true;
    while (status == HSBM_OK && search->best->score > 0 && search->best->k > 2) {
        int32_t k = search->best->k;
        const hsbmi_block_size *ranked = search->ranked;
        int32_t kept = k - 1;
        while (together && kept > 2 && ranked[kept - 1].size < ranked[0].size / 5) {
            kept--;
        }
        if (ranked[k - 1].size > 0.75 * ranked[0].size || !hsbmi_search_may_move(search)) {
            break;
        }
        hsbm_partition *start = NULL;
        status = hsbmi_keep_blocks(search->stage.context, search->best, ranked, kept, &start);
        status = hsbmi_search_try(search, status, start,
                                  -fmin(HSBMI_SCORE_SLACK, BLOCK_SHARE / k) * search->best->score);
        if (search->best->k == k && kept == k - 1) {
            break;
        }
        together = together && search->best->k < k;
    }
    return status;
}

/* Refits without the blocks that emptied, or as one block if there is no structure. */
static hsbm_status drop_unused(hsbmi_search *search)
{
    hsbm_status status = HSBM_OK;
    while (status == HSBM_OK && search->best->k > 1 &&
           (search->used < search->best->k || search->best->score <= 0)) {
        hsbm_partition *start = NULL;
        status = hsbmi_keep_blocks(search->stage.context, search->best, search->ranked,
                                   search->best->score > 0 ? search->used : 1, &start);
        status = hsbmi_search_try(search, status, start, -INFINITY);
    }
    return status;
}

static hsbm_status count_once(hsbmi_search *search, int32_t round)
{
    bool first = hsbmi_search_leads_with_spectrum(search);
    hsbm_status status = first ? count_by_spectrum(search, round) : HSBM_OK;
    if (status == HSBM_OK && hsbmi_search_needs_degrees(search)) {
        status = hsbmi_search_start(search, HSBMI_START_DEGREES, 2, round);
    }
    if (status == HSBM_OK && first && search->clear) {
        status = drop_small_blocks(search);
    }
    if (status == HSBM_OK &&
        hsbmi_search_needs_coarsening(search, 4 * (search->best ? search->best->k : 1))) {
        status = count_by_coarsening(search, round);
    }
    if (status == HSBM_OK && !first && hsbmi_search_suits_spectrum(search)) {
        status = count_by_spectrum(search, round);
    }
    return status;
}

static hsbm_status count_blocks(hsbmi_search *search)
{
    int32_t effort = search->stage.options->effort;
    hsbm_status status =
        search->problem.habits.wide ? hsbmi_search_ladder(search, HSBM_FIND_K) : HSBM_OK;
    if (status != HSBM_OK || hsbmi_search_has_urn(search)) {
        return status == HSBM_OK ? drop_unused(search) : status;
    }
    bool endless = false;
    status = count_once(search, 0);
    for (int32_t round = 1; status == HSBM_OK && round < effort - 1; round++) {
        status = count_once(search, 2 * round);
    }
    if (status == HSBM_OK && effort > 1 && !search->clear && !hsbmi_search_heeds_degrees(search)) {
        status = refine(search, &endless);
    }
    if (status == HSBM_OK && hsbmi_search_suits_spectrum(search) &&
        hsbmi_messages_fit(search->problem.layout, search->best->k)) {
        status = drop_small_blocks(search);
    }
    if (status == HSBM_OK && effort > 1 && !endless &&
        (search->problem.habits.tree_like || hsbmi_search_is_cheap(search, search->best->k / 4))) {
        status = split_large_blocks(search);
    }
    return status == HSBM_OK ? drop_unused(search) : status;
}

hsbm_status hsbmi_auto_find_k(const hsbmi_stage *stage, hsbm_partition **partition)
{
    hsbmi_search search;
    hsbm_params *plain = NULL;
    hsbm_partition *found = NULL;
    hsbm_status status = hsbmi_search_begin(stage, false, &search);
    if (status == HSBM_OK) {
        status = hsbmi_weigh_orders(stage->context, search.problem.layout, 1, false, 0, &plain);
    }
    search.stage.selected = plain;
    search.problem.finding_k = true;
    if (status == HSBM_OK) {
        status = count_blocks(&search);
    }
    bool explained = status == HSBM_OK && hsbmi_search_is_sure(&search);
    status = hsbmi_search_end(&search, status, &found);
    if (status == HSBM_OK && found->structure_found && !explained) {
        status = hsbmi_separate_components(&search.problem, found);
    }
    hsbm_params_free(plain);
    if (status != HSBM_OK) {
        hsbm_partition_free(found);
        return status;
    }
    *partition = found;
    return HSBM_OK;
}

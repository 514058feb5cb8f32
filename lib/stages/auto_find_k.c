/* Finding k. The spectrum counts the blocks where the model holds. Elsewhere coarsening proposes a
 * number, and the score moves it. */
#include <math.h>

#include <hsbm/hsbm.h>

#include "core/context.h"
#include "data/partition.h"
#include "infer/coarsen.h"
#include "infer/debug.h"
#include "infer/order_weights.h"
#include "stages/auto_starts.h"

enum {
    MOST_SPLITS = 3
};

/* Where the model doesn't hold, almost any further block gains a little. So there a new block must
 * earn a share of what the average block does, and a finer level this share of the gain that real
 * blocks would bring, which grows as log k. */
static const double BLOCK_SHARE = 0.05;
static const double LEVEL_SHARE = 0.7;

static hsbm_status count_by_spectrum(hsbmi_search *search, int32_t round)
{
    hsbm_status status = hsbmi_search_start(search, HSBMI_START_BETHE, HSBM_FIND_K, round);
    if (status == HSBM_OK && !hsbmi_search_is_sure(search) &&
        search->problem.layout->pool_count > 1 && hsbmi_search_suits_spectrum(search)) {
        status = hsbmi_search_start(search, HSBMI_START_LEARNED, HSBM_FIND_K, round);
    }
    return status;
}

/* The number of equal clusters that would have the same entropy, which tiny ones hardly change. */
static int32_t effective_count(const hsbmi_link_graph *graph)
{
    double entropy = 0;
    for (int32_t c = 0; c < graph->node_count; c++) {
        double share = graph->flows[c].sent / graph->volume;
        entropy -= share > 0 ? share * log(share) : 0;
    }
    return (int32_t)fmax(1, fmin(ceil(exp(entropy)), graph->node_count));
}

static hsbm_status try_clustering(hsbmi_search *search, hsbmi_clustering *clustering, int32_t k,
                                  double margin)
{
    hsbm_partition *start = NULL;
    hsbm_status status = hsbmi_clustering_merge(clustering, k);
    if (status == HSBM_OK) {
        status = hsbm_partition_new(search->stage.context, k, clustering->labels,
                                    clustering->vertex_count, &start);
    }
    return hsbmi_search_try(search, status, start, margin);
}

/* Tries modularity's own level, and coarser ones for as long as none shows structure. */
static hsbm_status count_by_coarsening(hsbmi_search *search, int32_t round)
{
    const hsbmi_problem *problem = &search->problem;
    hsbmi_clustering clustering;
    hsbm_status status = hsbmi_clustering_make(problem->context, problem->layout, 1,
                                               problem->seed + (uint64_t)round, &clustering);
    int32_t k = status == HSBM_OK ? effective_count(&clustering.graph) : 0;
    do {
        status = status == HSBM_OK ? try_clustering(search, &clustering, k, 0) : status;
        k /= 2;
    } while (status == HSBM_OK && k > 1 && search->best->score <= 0 &&
             hsbmi_search_is_cheap(search, k));
    hsbmi_clustering_free(&clustering);
    return status;
}

/* Modularity lumps small blocks together in a large hypergraph, which finer levels undo. */
static hsbm_status refine(hsbmi_search *search)
{
    const hsbmi_problem *problem = &search->problem;
    hsbm_status status = HSBM_OK;
    for (double before = 0; status == HSBM_OK && search->best->score > before;) {
        before = search->best->score;
        int32_t k = search->used;
        hsbmi_clustering clustering;
        status = hsbmi_clustering_make(problem->context, problem->layout, k + k / 2 + 1,
                                       problem->seed, &clustering);
        int32_t finer = status == HSBM_OK ? effective_count(&clustering.graph) : 0;
        if (finer > k) {
            double earned = search->even ? 0 : LEVEL_SHARE * log((double)finer / k) / log(k + 1);
            status = try_clustering(search, &clustering, finer, earned * before);
        }
        hsbmi_clustering_free(&clustering);
    }
    return status;
}

static hsbm_status split_largest(hsbmi_search *search)
{
    hsbm_status status = HSBM_OK;
    double before = 0;
    for (int32_t split = 0; status == HSBM_OK && search->best->score > before &&
                            split < MOST_SPLITS * (search->stage.options->effort - 1);
         split++) {
        before = search->best->score;
        int32_t k = search->best->k;
        if (search->ranked[0].size < 1.3 * search->ranked[search->used - 1].size ||
            k == search->best->vertex_count) {
            break;
        }
        hsbm_partition *start = NULL;
        status =
            hsbmi_split_block(&search->problem, search->best, search->ranked[0].block, k, &start);
        status = hsbmi_search_try(search, status, start, BLOCK_SHARE * before / k);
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

static hsbm_status count_blocks(hsbmi_search *search)
{
    int32_t effort = search->stage.options->effort;
    bool first = hsbmi_search_leads_with_spectrum(search);
    hsbm_status status = HSBM_OK;
    for (int32_t round = 0; status == HSBM_OK && round < (effort > 1 ? effort - 1 : 1); round++) {
        status = first ? count_by_spectrum(search, round) : HSBM_OK;
        if (status == HSBM_OK && !hsbmi_search_is_sure(search)) {
            search->clear = false;
            status = count_by_coarsening(search, round);
        }
        if (status == HSBM_OK && !first && hsbmi_search_suits_spectrum(search)) {
            status = count_by_spectrum(search, round);
        }
    }
    if (status == HSBM_OK && effort > 1 && !hsbmi_search_is_sure(search) && KNOB("REFINE", 1)) {
        status = refine(search);
    }
    if (status == HSBM_OK && effort > 1 && hsbmi_search_is_cheap(search, search->best->k / 4) &&
        KNOB("MOVES", 1)) {
        status = split_largest(search);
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

/* The one easy call, and the inference that composes with the stages. */
#ifndef HSBM_CLUSTER_H
#define HSBM_CLUSTER_H

#include <hsbm/base.h>

HSBM_BEGIN_DECLS

/* In place of k: find the number of blocks. */
enum {
    HSBM_FIND_K = -1
};

/* Finds k blocks, or with HSBM_FIND_K as many as the hypergraph supports, which is one if it shows
 * no structure. `params` may be NULL; if not, it must agree with `k`. A hypergraph with no vertices
 * is refused. Under the recipe auto no block is empty, and the result has a posterior and
 * parameters. A label is the vertex's likeliest block, except to fill a block that k would leave
 * empty.
 *
 * With k given, under the recipe paper and under auto at effort 1, the result is exactly that of
 * the five stages in turn; above 128 blocks, auto takes its start from hsbm_coarsen. At higher
 * efforts it corrects several starts, gives the best to hsbm_refine, and keeps the best score. With
 * HSBM_FIND_K it is hsbm_refine from no start. Above effort 1 it then takes the consensus of
 * several searches where the blocks are in doubt, lowers the confidences where hyperedges repeat
 * each other, and tests the weak blocks of a small hypergraph against its shuffles. If most
 * vertices are isolated, a default call searches without them, and gives them the prior. The same
 * input, options and seed give the same labels at any thread count. Can return HSBM_ERROR_NUMERIC,
 * and under the recipe paper HSBM_ERROR_NO_PARTITION. */
HSBM_API hsbm_status hsbm_cluster(hsbm_context *context, const hsbm_hypergraph *graph, int32_t k,
                                  const hsbm_params *params, const hsbm_options *options,
                                  hsbm_partition **partition);

/* Splits and merges the blocks of `start` while the score gains, and returns k blocks, or with
 * HSBM_FIND_K as many as it then has. The start may have any number of blocks, and unassigned
 * vertices. NULL stands for one block. The result has a posterior, parameters and levels.
 *
 * Each component is searched on its own. With k given, blocks go to the components in which they
 * gain most, and the other components get the prior. It always learns the parameters, and ignores
 * the recipe. With no start, and above effort 1, blocks that are in doubt are the consensus of
 * several searches. Known labels correct its result, which then has no other levels. O(pins) a
 * round of splits. Can return HSBM_ERROR_NUMERIC. Since 1.1. */
HSBM_API hsbm_status hsbm_refine(hsbm_context *context, const hsbm_hypergraph *graph, int32_t k,
                                 const hsbm_partition *start, const hsbm_options *options,
                                 hsbm_partition **partition);

/* Another start for hsbm_correct: local moves and aggregation, then merging down to k blocks. With
 * HSBM_FIND_K it stops where modularity no longer gains. Isolated vertices stay unassigned. O(pins)
 * a pass, whatever k is. */
HSBM_API hsbm_status hsbm_coarsen(hsbm_context *context, const hsbm_hypergraph *graph, int32_t k,
                                  const hsbm_options *options, hsbm_partition **partition);

/* The objective by which starts, models and moves are compared: the log-evidence, in nats, that the
 * partition gains over having no blocks, less a cost for its parameters. Above 0, the blocks
 * explain the hypergraph better than chance. It fits the parameters and moves no vertex.
 *
 * A partition with a posterior is scored on that, under the model that fitted it. Bare labels are
 * scored as certain, under the best model, which gives less: on weak signal even the true labels
 * score below 0. The components are scored apart and added, so telling them from each other gains
 * nothing. A few passes over the pins. */
HSBM_API hsbm_status hsbm_score(hsbm_context *context, const hsbm_hypergraph *graph,
                                const hsbm_partition *partition, const hsbm_options *options,
                                double *score);

/* Estimates the paper's a_m and b_m and the blocks' shares, taking the labels as true. Hyperedges
 * with an unassigned vertex are left out. An order with a_m < b_m gets weight 0. O(pins). */
HSBM_API hsbm_status hsbm_estimate_params(hsbm_context *context, const hsbm_hypergraph *graph,
                                          const hsbm_partition *partition, hsbm_params **params);

/* The k that hsbm_cluster finds with HSBM_FIND_K, at the same cost.
 * Can return HSBM_ERROR_NUMERIC. */
HSBM_API hsbm_status hsbm_estimate_k(hsbm_context *context, const hsbm_hypergraph *graph,
                                     const hsbm_options *options, int32_t *k);

HSBM_END_DECLS

#endif

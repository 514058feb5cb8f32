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
 * parameters. With HSBM_FIND_K on data far from the paper's model, a doubtful vertex may get a
 * block other than its likeliest, where that makes the partition as a whole more informative.
 *
 * With k given, under the recipe paper and under auto at effort 1, the result is exactly that of
 * the five stages in turn; above 128 blocks, auto takes its start from hsbm_coarsen. The same
 * input, options and seed give the same labels at any thread count. Can return HSBM_ERROR_NUMERIC,
 * and under the recipe paper HSBM_ERROR_NO_PARTITION. */
HSBM_API hsbm_status hsbm_cluster(hsbm_context *context, const hsbm_hypergraph *graph, int32_t k,
                                  const hsbm_params *params, const hsbm_options *options,
                                  hsbm_partition **partition);

/* Another start for hsbm_correct: local moves and aggregation, then merging down to k blocks. With
 * HSBM_FIND_K it stops where modularity no longer gains. Isolated vertices stay unassigned. O(pins)
 * a pass, whatever k is. */
HSBM_API hsbm_status hsbm_coarsen(hsbm_context *context, const hsbm_hypergraph *graph, int32_t k,
                                  const hsbm_options *options, hsbm_partition **partition);

/* The objective by which starts, models and k are compared: the log-evidence, in nats, that the
 * model fitted from `partition` gains over having no blocks, less a cost for its parameters. Above
 * 0, the blocks explain the hypergraph better than chance. It costs one correction. On data far
 * from the model, the k that is found may score below a larger one that gains too little. */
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

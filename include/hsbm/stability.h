/* Would the blocks be found again? Since 1.1. */
#ifndef HSBM_STABILITY_H
#define HSBM_STABILITY_H

#include <hsbm/base.h>

HSBM_BEGIN_DECLS

/* Measures how well the blocks of `partition`, at all its levels, are found again. Each of
 * `run_count` runs, from 1 to 1000, calls hsbm_cluster with `k`, `params` and `options` on a random
 * nine tenths of the hyperedges, with another seed and no start. So give what gave the partition.
 *
 * A block's stability is its mean Jaccard index with the likest block that a run has at any level.
 * Vertices that a run leaves isolated, and labels that are mere guesses, don't count. The result is
 * the same partition with those figures. Returns what hsbm_cluster can. */
HSBM_API hsbm_status hsbm_measure_stability(hsbm_context *context, const hsbm_hypergraph *graph,
                                            int32_t k, const hsbm_params *params,
                                            const hsbm_options *options,
                                            const hsbm_partition *partition, int32_t run_count,
                                            hsbm_partition **measured);

/* From 0 to 1, or NaN unless it was measured and there is such a block. */
HSBM_API double hsbm_partition_block_stability(const hsbm_partition *partition, int32_t block);

/* The mean of that over the vertices: the stability of the partition's level. */
HSBM_API double hsbm_partition_stability(const hsbm_partition *partition);

HSBM_END_DECLS

#endif

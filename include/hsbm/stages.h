/* The five stages. Each can be called alone, on handles that the caller made.
 *
 * The options' recipe decides what a stage does. `selected` gives k and the orders to use;
 * hyperedges of other sizes get no weight. The recipe paper needs a `split`; auto ignores it. */
#ifndef HSBM_STAGES_H
#define HSBM_STAGES_H

#include <hsbm/base.h>

HSBM_BEGIN_DECLS

/* Decides which orders count, and how much. `params` may be NULL; if not, its k must equal `k`.
 *
 * Paper: keeps the subset of orders with the best SNR (Algorithm 1). Without `params` it first
 * estimates them by the recipe auto.
 * Auto: lists each order with its weight (hsbm_params_weight), from `params` or else learned
 * without labels. At effort 1 it skips the learning and weighs the orders by their size alone.
 * Sizes that fitted `params` have not seen take the rates of the nearest. */
HSBM_API hsbm_status hsbm_select(hsbm_context *context, const hsbm_hypergraph *graph, int32_t k,
                                 const hsbm_params *params, const hsbm_options *options,
                                 hsbm_params **selected);

/* Makes the matrix whose extreme vectors hold the blocks, with a row and a column a vertex.
 * O(pins).
 *
 * Paper: the red adjacency matrix with its heavy rows and columns zeroed; for k >= 3, only its part
 * between Z and Y1.
 * Auto: the weighted Bethe Hessian, or the degree-normalised clique expansion. */
HSBM_API hsbm_status hsbm_regularize(hsbm_context *context, const hsbm_hypergraph *graph,
                                     const hsbm_params *selected, const hsbm_split *split,
                                     const hsbm_options *options, hsbm_matrix **matrix);

/* Takes k extreme vectors of `matrix`, which has a row a vertex, and rounds them to labels.
 * O(k * pins) a product.
 *
 * Paper: Algorithm 5 for k = 2. Algorithm 2 for k >= 3, which labels only vertices of Z and can
 * return HSBM_ERROR_NO_PARTITION.
 * Auto: k-means.
 * Can return HSBM_ERROR_NUMERIC and HSBM_ERROR_CALLBACK. */
HSBM_API hsbm_status hsbm_spectral(hsbm_context *context, const hsbm_hypergraph *graph,
                                   const hsbm_params *selected, const hsbm_split *split,
                                   const hsbm_matrix *matrix, const hsbm_options *options,
                                   hsbm_partition **partition);

/* The rounding of hsbm_spectral alone, on the caller's own subspace: k orthonormal vectors, a
 * vertex a row, so `vector_count` is vertices * k. Can return HSBM_ERROR_NO_PARTITION. */
HSBM_API hsbm_status hsbm_spectral_round(hsbm_context *context, const hsbm_hypergraph *graph,
                                         const hsbm_params *selected, const hsbm_split *split,
                                         const double *vectors, int64_t vector_count,
                                         const hsbm_options *options, hsbm_partition **partition);

/* Improves `start`, in which any vertex may be unassigned.
 *
 * Paper: one vote, Algorithm 6 for k = 2 or Algorithm 3 for k >= 3. O(pins).
 * Auto: belief propagation that learns the parameters, and gives a posterior. O(k * pins) a sweep;
 * or Gibbs sampling, in O(pins) memory, where that scores higher or the blocks are many. */
HSBM_API hsbm_status hsbm_correct(hsbm_context *context, const hsbm_hypergraph *graph,
                                  const hsbm_params *selected, const hsbm_split *split,
                                  const hsbm_partition *start, const hsbm_options *options,
                                  hsbm_partition **partition);

/* Labels the vertices that `partial` leaves out. O(pins).
 *
 * Paper: Algorithm 4, which labels Y from Z, for k >= 3. For k = 2 the labels pass through.
 * Auto: each unassigned vertex joins the block that its hyperedges favour, or else the largest. */
HSBM_API hsbm_status hsbm_merge(hsbm_context *context, const hsbm_hypergraph *graph,
                                const hsbm_params *selected, const hsbm_split *split,
                                const hsbm_partition *partial, const hsbm_options *options,
                                hsbm_partition **partition);

HSBM_END_DECLS

#endif

/* Drawing hypergraphs from the model. */
#ifndef HSBM_SAMPLE_H
#define HSBM_SAMPLE_H

#include <hsbm/base.h>

HSBM_BEGIN_DECLS

/* Draws a hypergraph and its planted blocks, whose sizes follow the shares of `params` and which
 * are shuffled among the vertices. Block t of `truth` has share t. The options give the seed; the
 * result is the same at any thread count. Hyperedges come by rising order. O(vertices + pins).
 *
 * With `activities` NULL and purity 1 this is exactly the paper's Definition 1.2: each set of m
 * vertices is a hyperedge with probability a_m / C(n, m - 1) if it lies inside a block, and
 * b_m / C(n, m - 1) if not. A probability above 1 is refused.
 *
 * `activities`, one positive number a vertex, makes degrees uneven. With them, or for an order with
 * purity below 1, the model is the degree-corrected one: an order has a Poisson number of
 * hyperedges with mean n * degree / m, a share `fidelity` of them has a home block chosen by its
 * total activity, and members are drawn in proportion to activity, each from the home block with
 * probability `purity`. Only there can a hyperedge occur twice.
 *
 * Returns HSBM_ERROR_LIMIT if more than 2^34 pins are expected. */
HSBM_API hsbm_status hsbm_sample(hsbm_context *context, const hsbm_params *params,
                                 int32_t vertex_count, const double *activities,
                                 int64_t activity_count, const hsbm_options *options,
                                 hsbm_hypergraph **graph, hsbm_partition **truth);

HSBM_END_DECLS

#endif

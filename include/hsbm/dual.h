/* Turning a hypergraph round. Since 1.1. */
#ifndef HSBM_DUAL_H
#define HSBM_DUAL_H

#include <hsbm/base.h>

HSBM_BEGIN_DECLS

/* Makes the dual: a vertex for each hyperedge of `graph`, and a hyperedge for each vertex. So a
 * host that lists each vertex's hyperedges can give those lists to hsbm_hypergraph_new, and take
 * the dual. `weights` has one entry a hyperedge of the dual, or is NULL with `weight_count` 0.
 * O(pins). Returns HSBM_ERROR_LIMIT if `graph` has 2^31 hyperedges or more. */
HSBM_API hsbm_status hsbm_hypergraph_dual(hsbm_context *context, const hsbm_hypergraph *graph,
                                          const double *weights, int64_t weight_count,
                                          hsbm_hypergraph **dual);

HSBM_END_DECLS

#endif

/* Looking into a hypergraph without copying all of it. */
#ifndef HSBM_INSPECT_H
#define HSBM_INSPECT_H

#include <hsbm/base.h>

HSBM_BEGIN_DECLS

/* The number of vertices in a hyperedge, or 0 if there is no such hyperedge. */
HSBM_API int32_t hsbm_hypergraph_edge_size(const hsbm_hypergraph *graph, int64_t edge);

/* A hyperedge's weight, or NaN if there is no such hyperedge. */
HSBM_API double hsbm_hypergraph_edge_weight(const hsbm_hypergraph *graph, int64_t edge);

/* Copies out one hyperedge's vertices, rising. */
HSBM_API hsbm_status hsbm_hypergraph_copy_edge(hsbm_context *context, const hsbm_hypergraph *graph,
                                               int64_t edge, int32_t *pins, int64_t pin_count);

/* Copies out how many hyperedges hold each vertex, whatever their sizes and weights. O(pins). */
HSBM_API hsbm_status hsbm_hypergraph_copy_degrees(hsbm_context *context,
                                                  const hsbm_hypergraph *graph, int64_t *degrees,
                                                  int64_t degree_count);

HSBM_END_DECLS

#endif

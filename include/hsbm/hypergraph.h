/* Hypergraphs: immutable, made from CSR arrays or edge by edge.
 *
 * A vertex repeated inside a hyperedge counts once. A hyperedge with fewer than two vertices, or of
 * weight 0, is kept and informs nothing. Two copies of a hyperedge act as one of weight 2. A weight
 * must be finite; a negative one is kept for round trips, and refused by inference. */
#ifndef HSBM_HYPERGRAPH_H
#define HSBM_HYPERGRAPH_H

#include <hsbm/base.h>

HSBM_BEGIN_DECLS

typedef struct hsbm_builder hsbm_builder;

/* Hyperedge e holds the vertices pins[offsets[e]] to pins[offsets[e + 1] - 1], each in
 * [0, vertex_count). `offset_count` is the number of hyperedges plus one. `weights` has one entry a
 * hyperedge, or is NULL with `weight_count` 0. O(pins), plus sorting each hyperedge. */
HSBM_API hsbm_status hsbm_hypergraph_new(hsbm_context *context, int32_t vertex_count,
                                         const int64_t *offsets, int64_t offset_count,
                                         const int32_t *pins, int64_t pin_count,
                                         const double *weights, int64_t weight_count,
                                         hsbm_hypergraph **graph);

HSBM_API void hsbm_hypergraph_free(hsbm_hypergraph *graph);

HSBM_API int32_t hsbm_hypergraph_vertex_count(const hsbm_hypergraph *graph);
HSBM_API int64_t hsbm_hypergraph_edge_count(const hsbm_hypergraph *graph);

/* The sum of the hyperedges' sizes. */
HSBM_API int64_t hsbm_hypergraph_pin_count(const hsbm_hypergraph *graph);

/* Copies the CSR arrays out: hyperedges in the order given, each one's vertices rising. The lengths
 * must be exact. */
HSBM_API hsbm_status hsbm_hypergraph_copy_csr(hsbm_context *context, const hsbm_hypergraph *graph,
                                              int64_t *offsets, int64_t offset_count, int32_t *pins,
                                              int64_t pin_count);

/* Copies out one weight a hyperedge: 1 where none was given. */
HSBM_API hsbm_status hsbm_hypergraph_copy_weights(hsbm_context *context,
                                                  const hsbm_hypergraph *graph, double *weights,
                                                  int64_t weight_count);

/* Counts the connected components of two or more vertices, and the isolated vertices, which share
 * no informative hyperedge. O(pins). */
HSBM_API hsbm_status hsbm_hypergraph_count_components(hsbm_context *context,
                                                      const hsbm_hypergraph *graph,
                                                      int32_t *components, int32_t *isolated);

/* Makes the dual: a vertex for each hyperedge of `graph`, and a hyperedge for each vertex. So a
 * host that lists each vertex's hyperedges can give those lists to hsbm_hypergraph_new, and take
 * the dual. `weights` has one entry a hyperedge of the dual, or is NULL with `weight_count` 0.
 * O(pins). Returns HSBM_ERROR_LIMIT if `graph` has 2^31 hyperedges or more. Since 1.1. */
HSBM_API hsbm_status hsbm_hypergraph_dual(hsbm_context *context, const hsbm_hypergraph *graph,
                                          const double *weights, int64_t weight_count,
                                          hsbm_hypergraph **dual);

/* Starts a hypergraph on `vertex_count` vertices, to be filled edge by edge. */
HSBM_API hsbm_status hsbm_builder_new(hsbm_context *context, int32_t vertex_count,
                                      hsbm_builder **builder);

HSBM_API void hsbm_builder_free(hsbm_builder *builder);

/* Appends one hyperedge. On failure the builder is unchanged. Amortised O(pin_count). */
HSBM_API hsbm_status hsbm_builder_add_edge(hsbm_context *context, hsbm_builder *builder,
                                           const int32_t *pins, int64_t pin_count, double weight);

/* Makes a hypergraph of the hyperedges added so far. The builder stays usable. O(pins). */
HSBM_API hsbm_status hsbm_builder_build(hsbm_context *context, const hsbm_builder *builder,
                                        hsbm_hypergraph **graph);

HSBM_END_DECLS

#endif

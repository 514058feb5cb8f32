/* The hypergraph's insides. */
#ifndef HSBMI_DATA_HYPERGRAPH_H
#define HSBMI_DATA_HYPERGRAPH_H

#include <hsbm/hypergraph.h>

/* Starts what a higher folder has made from a hypergraph, and left with it for later calls. */
typedef struct {
    void (*release)(void *keepsake);
} hsbmi_keepsake;

/* Shared with hsbmi_retain. Each hyperedge's pins rise strictly. */
struct hsbm_hypergraph {
    int32_t vertex_count;
    int64_t edge_count;
    int64_t *offsets;
    int32_t *pins;
    double *weights;                /* NULL if all are 1 */
    hsbmi_keepsake *_Atomic layout; /* NULL until it is set, once */
};

/* Takes over arrays from hsbmi_alloc, also on failure, whose offsets, ids and weights are known to
 * be valid. Sorts each hyperedge and drops its repeats, in parallel and in place. NULL `offsets` or
 * `pins` count as a failed allocation. */
hsbm_status hsbmi_hypergraph_adopt(hsbm_context *context, int32_t vertex_count, int64_t edge_count,
                                   int64_t *offsets, int32_t *pins, double *weights,
                                   hsbm_hypergraph **graph);

/* The first hyperedge that starts at `pin` or later, or the count of hyperedges. It cuts work into
 * tasks of about equal pins. */
int64_t hsbmi_first_edge_from(const hsbm_hypergraph *graph, int64_t pin);

/* Fills `parents`, one a vertex, with the components as the sets of core/union_find.h. */
hsbm_status hsbmi_join_components(hsbm_context *context, const hsbm_hypergraph *graph,
                                  int32_t *parents);

/* Checks what a caller gave for a hypergraph, or for hyperedge number `edge` of one. */
hsbm_status hsbmi_check_vertex_count(hsbm_context *context, int32_t vertex_count);
hsbm_status hsbmi_check_edge(hsbm_context *context, int32_t vertex_count, int64_t edge,
                             const int32_t *pins, int64_t pin_count, double weight);

static inline int32_t hsbmi_edge_size(const hsbm_hypergraph *graph, int64_t edge)
{
    return (int32_t)(graph->offsets[edge + 1] - graph->offsets[edge]);
}

static inline double hsbmi_edge_weight(const hsbm_hypergraph *graph, int64_t edge)
{
    return graph->weights ? graph->weights[edge] : 1;
}

#endif

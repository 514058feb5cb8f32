/* The graph that coarsening works on, in O(pins) space. A small hyperedge links its members in
 * pairs. A large one is a node of its own, linked to each member. */
#ifndef HSBMI_INFER_LINK_GRAPH_H
#define HSBMI_INFER_LINK_GRAPH_H

#include "core/memory.h"
#include "layout/layout.h"

typedef struct {
    int32_t node;
    float weight;
} hsbmi_link;

/* Each pin sends its weight, to the other members or to its hyperedge's node. */
typedef struct {
    double sent, received;
} hsbmi_flow;

/* A link's weight is what its two ends send each other. The vertices are the first nodes. */
typedef struct {
    int32_t node_count;
    int64_t *offsets;
    hsbmi_link *links;
    hsbmi_flow *flows;
    double volume;
} hsbmi_link_graph;

/* Adds up weights by cluster, in time proportional to the links seen. `weights` is zero between
 * uses. */
typedef struct {
    float *weights;
    int32_t *touched;
    int32_t count;
} hsbmi_accumulator;

static inline void hsbmi_accumulate(hsbmi_accumulator *sums, int32_t cluster, float weight)
{
    sums->touched[sums->count] = cluster;
    sums->count += sums->weights[cluster] == 0;
    sums->weights[cluster] += weight;
}

/* These take their arrays from `arena`, which the caller checks. */
hsbmi_accumulator hsbmi_accumulator_make(hsbmi_arena *arena, int32_t clusters);
hsbmi_link_graph hsbmi_link_graph_make(hsbmi_arena *arena, const hsbmi_layout *layout);

/* The graph of `count` clusters. A node whose cluster is -1 must have no links. */
hsbmi_link_graph hsbmi_link_graph_contract(hsbmi_arena *arena, const hsbmi_link_graph *graph,
                                           const int32_t *clusters, int32_t count);

/* What two sets of nodes would send each other by chance. */
static inline double hsbmi_chance_link(const hsbmi_link_graph *graph, hsbmi_flow a, hsbmi_flow b)
{
    return (a.sent * b.received + a.received * b.sent) / graph->volume;
}

#endif

/* The graph that coarsening works on, in O(pins) space. A small hyperedge links its members in
 * pairs. A large one is a node of its own, linked to each member. */
#ifndef HSBMI_START_LINK_GRAPH_H
#define HSBMI_START_LINK_GRAPH_H

#include "core/accumulator.h"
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

/* These take their arrays from `arena`, which the caller checks. */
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

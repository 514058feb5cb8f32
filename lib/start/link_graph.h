/* The graph that coarsening works on, in O(pins) space. In a narrow hyperedge each pin is linked to
 * other members. A wide one is a node of its own, linked to each member. */
#ifndef HSBMI_START_LINK_GRAPH_H
#define HSBMI_START_LINK_GRAPH_H

#include "core/memory.h"
#include "layout/layout.h"

enum {
    /* The links end with so many more, whose nodes exist, for a loop to look ahead into. */
    HSBMI_LINKS_AHEAD = 32
};

typedef struct {
    int32_t node;
    float weight;
} hsbmi_link;

/* Each pin sends its weight, to other members or to its hyperedge's node. */
typedef struct {
    double sent, received;
} hsbmi_flow;

/* A link's weight is what its two ends send each other. Both list it, and may do so in parts. */
typedef struct {
    int32_t node_count;
    int64_t most_links; /* of one node */
    int64_t *offsets;
    hsbmi_link *links;
    hsbmi_flow *flows;
    double volume;
} hsbmi_link_graph;

/* These take their arrays from `arena`, and fail for its memory too. */

/* Vertex v becomes node nodes[v], and wide hyperedges follow the vertices. A pin has at most
 * `partners` links, an even number. */
hsbm_status hsbmi_link_graph_make(hsbmi_arena *arena, const hsbmi_layout *layout,
                                  const int32_t *nodes, int32_t partners, uint64_t seed,
                                  hsbmi_link_graph *graph);

/* The graph of `count` clusters. A node whose cluster is -1 must have no links. */
hsbm_status hsbmi_link_graph_contract(hsbmi_arena *arena, const hsbmi_link_graph *graph,
                                      const int32_t *clusters, int32_t count,
                                      hsbmi_link_graph *contracted);

/* What two sets of nodes would send each other by chance, times the graph's volume. */
static inline double hsbmi_chance_link(hsbmi_flow a, hsbmi_flow b)
{
    return a.sent * b.received + a.received * b.sent;
}

static inline void hsbmi_shift_flow(hsbmi_flow *total, hsbmi_flow flow, double sign)
{
    total->sent += sign * flow.sent;
    total->received += sign * flow.received;
}

static inline double hsbmi_traffic(hsbmi_flow flow)
{
    return flow.sent + flow.received;
}

#endif

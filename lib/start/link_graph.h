/* The graph that coarsening works on, in O(pins) space. Each pin shares its weight among the other
 * members of its hyperedge, or among a few of them if they are many. */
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

/* Both ends list a link, and may do so in several parts. */
typedef struct {
    int32_t node_count;
    int64_t most_links; /* of one node */
    int64_t *offsets;
    hsbmi_link *links;
    double *volumes; /* with the links inside a node */
    double volume;
} hsbmi_link_graph;

/* These take their arrays from `arena`, and fail for its memory too. */

/* Vertex v becomes node nodes[v]. A pin has at most `partners` links, an even number. */
hsbm_status hsbmi_link_graph_make(hsbmi_arena *arena, const hsbmi_layout *layout,
                                  const int32_t *nodes, int32_t partners, hsbmi_link_graph *graph);

/* The graph of `count` clusters. A node whose cluster is -1 must have no links. */
hsbm_status hsbmi_link_graph_contract(hsbmi_arena *arena, const hsbmi_link_graph *graph,
                                      const int32_t *clusters, int32_t count,
                                      hsbmi_link_graph *contracted);

#endif

/* The links between blocks, from which mergers are judged. Each pin is linked to other members of
 * its hyperedge, with a total weight that is its chance of copying another's block. */
#ifndef HSBMI_SEARCH_BLOCK_GRAPH_H
#define HSBMI_SEARCH_BLOCK_GRAPH_H

#include "core/accumulator.h"
#include "fit/model.h"
#include "start/link_graph.h"

/* The weight of a link counts at both its ends. */
typedef struct {
    double count, volume, inside;
    int64_t first, length, room; /* of its links to other blocks, among which one may repeat */
    int32_t next, last;          /* chains the blocks that have merged into it, up to -1 */
} hsbmi_block_node;

typedef struct {
    int32_t k;
    hsbmi_block_node *nodes;
    hsbmi_link *links;
    int32_t *parents; /* as in core/union_find.h */
    hsbmi_accumulator sums;
} hsbmi_block_graph;

/* A pin has one link, and more as far as `spare_links` go round. O(pins), or less where blocks are
 * large. The graph belongs to `arena`. */
hsbm_status hsbmi_block_graph_make(hsbmi_arena *arena, const hsbmi_model *model,
                                   const int32_t *labels, int64_t spare_links,
                                   hsbmi_block_graph *graph);

/* Gathers the links of a block that is a root, one for each neighbour, and leaves them in `sums`
 * for the caller to clear. */
void hsbmi_block_graph_gather(hsbmi_block_graph *graph, int32_t block);

/* `links` is the weight between the two. */
void hsbmi_block_graph_merge(hsbmi_block_graph *graph, int32_t kept, int32_t lost, double links);

#endif

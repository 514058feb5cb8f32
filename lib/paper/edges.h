/* The hyperedges that a step of the paper works on. */
#ifndef HSBMI_PAPER_EDGES_H
#define HSBMI_PAPER_EDGES_H

#include "core/memory.h"
#include "data/hypergraph.h"
#include "data/split.h"
#include "data/stage.h"

/* Sets of sides. */
enum {
    HSBMI_IN_Z = 1 << HSBM_SIDE_Z,
    HSBMI_IN_Y1 = 1 << HSBM_SIDE_Y1,
    HSBMI_IN_Y2 = 1 << HSBM_SIDE_Y2,
    HSBMI_ANYWHERE = HSBMI_IN_Z | HSBMI_IN_Y1 | HSBMI_IN_Y2
};

/* Takes the hyperedges of the selected orders that have this colour and a positive weight, and at
 * most `strays` vertices that are not on one of `sides`. */
typedef struct {
    uint8_t colour, sides;
    int32_t strays;
} hsbmi_edge_rule;

/* Makes a byte, 0 or 1, for each hyperedge. */
hsbm_status hsbmi_paper_mark_edges(const hsbmi_stage *stage, hsbmi_arena *arena,
                                   hsbmi_edge_rule rule, uint8_t **taken);

/* Copies the hyperedges into arrays that belong to `arena`. */
hsbm_status hsbmi_paper_copy_edges(const hsbmi_stage *stage, hsbmi_arena *arena,
                                   hsbmi_edge_rule rule, hsbm_hypergraph *part);

/* What a hyperedge adds to a member's row sum or vote: its weight for each other member. */
static inline double hsbmi_count_of(const hsbm_hypergraph *graph, int64_t edge)
{
    return hsbmi_edge_weight(graph, edge) * (hsbmi_edge_size(graph, edge) - 1);
}

#endif

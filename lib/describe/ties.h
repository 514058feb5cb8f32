/* How each vertex is tied to its own block. */
#ifndef HSBMI_DESCRIBE_TIES_H
#define HSBMI_DESCRIBE_TIES_H

#include "describe/description.h"

/* All in one place, since a pin's cost is that of the cache lines that it misses. */
typedef struct {
    /* In units of the heaviest hyperedge. They only rank a block's members, so floats serve. */
    float weight, inside;
    int32_t label;
    int32_t piece; /* another vertex of its piece or, for one of them, minus their number */
} hsbmi_member;

typedef struct {
    double weight, inside, enclosed; /* as the facts with these names */
    /* During the pass: one more than the last hyperedge that held members, how many, and a vertex
     * of the last one's piece. */
    int64_t edge;
    int32_t present, last;
} hsbmi_block_ties;

typedef struct {
    hsbmi_member *members;
    hsbmi_block_ties *blocks; /* from HSBM_UNASSIGNED on */
} hsbmi_ties;

/* One pass over the pins. The arrays belong to `arena`, whose earlier failure this reports too. */
hsbm_status hsbmi_measure_ties(hsbmi_arena *arena, const hsbm_hypergraph *graph,
                               const hsbm_partition *partition, hsbmi_ties *ties);

#endif

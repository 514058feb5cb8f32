/* What a hypergraph has inside each block of some labels, as hypergraphs of their own. */
#ifndef HSBMI_LAYOUT_PARTS_H
#define HSBMI_LAYOUT_PARTS_H

#include "core/memory.h"
#include "data/hypergraph.h"
#include "layout/layout.h"

typedef struct {
    /* Each hyperedge with two or more members in the part, cut down to those. */
    hsbm_hypergraph graph;
    int32_t *vertices; /* what its vertices are in the whole, rising */
    int64_t pin_count;
} hsbmi_part;

/* A vertex that is HSBM_UNASSIGNED is in no part. O(pins). The parts belong to `arena`, and the
 * arrays of their hypergraphs to `edges`, which may be the same. */
hsbm_status hsbmi_parts_make(hsbmi_arena *arena, hsbmi_arena *edges, const hsbmi_layout *layout,
                             const int32_t *labels, int32_t count, const hsbmi_part **parts);

static inline int32_t hsbmi_largest_part(const hsbmi_part *parts, int32_t count)
{
    int32_t largest = 0;
    for (int32_t c = 1; c < count; c++) {
        largest = parts[c].pin_count > parts[largest].pin_count ? c : largest;
    }
    return largest;
}

#endif

/* A layout turned round: the hyperedges of each vertex. */
#ifndef HSBMI_LAYOUT_INCIDENCE_H
#define HSBMI_LAYOUT_INCIDENCE_H

#include "core/memory.h"
#include "layout/layout.h"

/* Hyperedge number `index` of a group. Its weight is repeated here to save a cache miss. */
typedef struct {
    int64_t index;
    int32_t group;
    float weight;
} hsbmi_edge_ref;

typedef struct {
    int64_t *offsets;
    hsbmi_edge_ref *edges;
} hsbmi_incidence;

static inline int64_t hsbmi_edge_number(const hsbmi_layout *layout, hsbmi_edge_ref edge)
{
    return layout->groups[edge.group].first_edge + edge.index;
}

/* Takes its arrays from `arena`, which the caller checks. */
hsbmi_incidence hsbmi_incidence_make(hsbmi_arena *arena, const hsbmi_layout *layout);

#endif

/* A layout turned round: the hyperedges of each vertex. */
#ifndef HSBMI_LAYOUT_INCIDENCE_H
#define HSBMI_LAYOUT_INCIDENCE_H

#include "core/memory.h"
#include "layout/layout.h"

/* A hyperedge, by its place among the layout's pins. */
typedef struct {
    uint64_t first_pin : 40, group : 24;
} hsbmi_edge_ref;

typedef struct {
    int64_t *offsets;
    hsbmi_edge_ref *edges;
} hsbmi_incidence;

static inline int64_t hsbmi_edge_number(const hsbmi_layout *layout, hsbmi_edge_ref edge)
{
    const hsbmi_group *group = &layout->groups[edge.group];
    return group->first_edge + ((int64_t)edge.first_pin - group->first_pin) / group->size;
}

/* Counts the hyperedges of one vertex in 2^shift. */
void hsbmi_count_edges(const hsbmi_layout *layout, int32_t shift, int64_t *counts);

/* The arrays belong to `arena`, whose earlier failure this reports too. */
hsbm_status hsbmi_incidence_make(hsbmi_arena *arena, const hsbmi_layout *layout,
                                 hsbmi_incidence *incidence);

#endif

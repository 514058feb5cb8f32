#include "layout/incidence.h"

hsbmi_incidence hsbmi_incidence_make(hsbmi_arena *arena, const hsbmi_layout *layout)
{
    hsbmi_incidence made = {0};
    made.offsets = hsbmi_take_zeroed(arena, layout->vertex_count + 2LL, sizeof *made.offsets);
    made.edges = hsbmi_take(arena, layout->pin_count, sizeof *made.edges);
    if (arena->failed) {
        return made;
    }
    for (int64_t pin = 0; pin < layout->pin_count; pin++) {
        made.offsets[layout->pins[pin] + 2LL]++;
    }
    for (int64_t v = 0; v < layout->vertex_count; v++) {
        made.offsets[v + 2] += made.offsets[v + 1];
    }
    const int32_t *pin = layout->pins;
    for (int32_t g = 0; g < layout->group_count; g++) {
        for (int64_t e = 0; e < layout->groups[g].edge_count; e++) {
            hsbmi_edge_ref edge = {(uint64_t)(pin - layout->pins), (uint64_t)g};
            for (int32_t j = 0; j < layout->groups[g].size; j++) {
                made.edges[made.offsets[*pin++ + 1]++] = edge;
            }
        }
    }
    return made;
}

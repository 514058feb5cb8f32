#include "layout/layout.h"

static int32_t find_root(int32_t *roots, int32_t v)
{
    while (roots[v] != v) {
        v = roots[v] = roots[roots[v]];
    }
    return v;
}

static void join(int32_t *roots, int32_t first, int32_t second)
{
    int32_t a = find_root(roots, first);
    int32_t b = find_root(roots, second);
    roots[a > b ? a : b] = a > b ? b : a;
}

void hsbmi_layout_components(const hsbmi_layout *layout, int32_t *roots)
{
    for (int32_t v = 0; v < layout->vertex_count; v++) {
        roots[v] = v;
    }
    const int32_t *pins = layout->pins;
    for (int32_t g = 0; g < layout->group_count; g++) {
        for (int64_t e = 0; e < layout->groups[g].edge_count; e++, pins += layout->groups[g].size) {
            for (int32_t j = 1; j < layout->groups[g].size; j++) {
                join(roots, pins[0], pins[j]);
            }
        }
    }
    for (int32_t h = 0; h < layout->hub_count; h++) {
        for (int32_t i = 0; i < layout->hubs[h].neighbour_count; i++) {
            join(roots, layout->hubs[h].vertex, layout->hubs[h].neighbours[i]);
        }
    }
    for (int32_t v = 0; v < layout->vertex_count; v++) {
        roots[v] = find_root(roots, v);
    }
}

void hsbmi_layout_size_components(const hsbmi_layout *layout, int32_t *roots, int32_t *sizes)
{
    hsbmi_layout_components(layout, roots);
    for (int32_t v = 0; v < layout->vertex_count; v++) {
        sizes[roots[v]]++;
    }
}

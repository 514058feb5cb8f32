#include "layout/components.h"

#include <hsbm/partition.h>

#include "core/context.h"
#include "core/union_find.h"
#include "data/hypergraph.h"

/* Whether the hyperedges that stand alone are no more than the degrees would leave by chance: a
 * rate of their own doesn't pay for its parameter. Adds up each root's `links`, of which a tree has
 * one fewer than vertices. */
static bool is_chance_dust(const hsbmi_layout *layout, int32_t *parents, int64_t *links)
{
    double leaves = 0;
    for (int32_t v = 0; v < layout->vertex_count; v++) {
        leaves += layout->degrees[v] == 1;
    }
    double expected = 0;
    double seen = 0;
    for (int32_t g = 0; g < layout->group_count; g++) {
        const hsbmi_group *group = &layout->groups[g];
        expected +=
            (double)group->edge_count * pow(leaves / (double)layout->pin_count, group->size);
        for (int64_t e = 0; e < group->edge_count; e++) {
            const int32_t *pins = hsbmi_group_pins(layout, group, e);
            int32_t root = hsbmi_find_root(parents, pins[0]);
            links[root] += group->size - 1;
            int32_t alone = 0;
            while (alone < group->size && layout->degrees[pins[alone]] == 1) {
                alone++;
            }
            seen += alone == group->size;
        }
    }
    return seen <= expected ||
           seen * log(seen / expected) - (seen - expected) < log(layout->active_count);
}

static hsbm_status number_components(hsbm_context *context, const hsbmi_layout *layout,
                                     int32_t *parents, hsbmi_components *found)
{
    int32_t n = layout->vertex_count;
    int32_t giant = 0;
    int32_t linked = 0;
    for (int32_t v = 0; v < n; v++) {
        giant = parents[v] < parents[giant] ? v : giant;
        linked += parents[v] != -1;
    }
    int32_t largest = -parents[giant];
    if (largest >= linked) {
        return HSBM_OK;
    }
    int64_t *links = hsbmi_alloc_zeroed(context, n, sizeof *links);
    found->labels = hsbmi_alloc(context, n, sizeof *found->labels);
    if (!links || !found->labels) {
        hsbmi_free(links);
        return hsbmi_fail_memory(context);
    }
    /* A tree, however large, is not what chance leaves dust beside. */
    bool by_chance = is_chance_dust(layout, parents, links) && links[giant] >= largest;
    for (int32_t v = 0; v < n; v++) {
        int64_t size = -parents[v];
        bool dust = by_chance && size > 1 && links[v] == size - 1 && size * size <= largest;
        found->labels[v] = size > 1 && !dust ? found->count++ : HSBM_UNASSIGNED;
    }
    for (int32_t v = 0; v < n; v++) {
        found->labels[v] = found->labels[hsbmi_find_root(parents, v)];
    }
    hsbmi_free(links);
    return HSBM_OK;
}

hsbm_status hsbmi_find_components(hsbm_context *context, const hsbm_hypergraph *graph,
                                  const hsbmi_layout *layout, hsbmi_components *components)
{
    int32_t *parents = hsbmi_alloc(context, layout->vertex_count, sizeof *parents);
    *components = (hsbmi_components){0};
    hsbm_status status =
        parents ? hsbmi_join_components(context, graph, parents) : hsbmi_fail_memory(context);
    if (status == HSBM_OK) {
        status = number_components(context, layout, parents, components);
    }
    hsbmi_free(parents);
    return status;
}

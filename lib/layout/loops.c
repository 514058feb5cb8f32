#include "layout/loops.h"

#include "core/context.h"
#include "core/tuning.h"
#include "layout/components.h"

/* Each root has a bit. */
enum {
    ROOTS = 32
};

typedef struct {
    uint32_t is, meets;
} marks;

/* Hyperedges so wide that two share members by chance close loops whatever the blocks are, and tie
 * each pair too loosely for those to matter, unless they hold most of the pins. */
static bool binds(const hsbmi_layout *layout, const hsbmi_group *group)
{
    return (int64_t)group->size * group->size <= layout->active_count ||
           2 * group->first_pin <= layout->pin_count;
}

/* Marks the roots' neighbours, or gives the roots that have two of them in a hyperedge of others.
 */
static uint32_t sweep(const hsbmi_layout *layout, marks *vertices, bool marking)
{
    uint32_t looped = 0;
    const int32_t *pins = layout->pins;
    for (const hsbmi_group *group = layout->groups;
         group < layout->groups + layout->group_count && binds(layout, group); group++) {
        for (int64_t e = 0; e < group->edge_count; e++, pins += group->size) {
            marks all = {0};
            uint32_t twice = 0;
            for (int32_t j = 0; j < group->size; j++) {
                marks one = vertices[pins[j]];
                twice |= all.meets & one.meets;
                all = (marks){all.is | one.is, all.meets | one.meets};
            }
            looped |= twice & ~all.is;
            for (int32_t j = 0; marking && all.is && j < group->size; j++) {
                vertices[pins[j]].meets |= all.is;
            }
        }
    }
    return looped;
}

hsbm_status hsbmi_survey_loops(hsbm_context *context, const hsbm_hypergraph *graph,
                               hsbmi_layout *layout)
{
    marks *vertices = hsbmi_alloc_zeroed(context, layout->vertex_count, sizeof *vertices);
    if (!vertices) {
        return hsbmi_fail_memory(context);
    }
    for (int64_t v = 0, pins = 0, root = 0; v < layout->vertex_count; v++) {
        pins += (int64_t)layout->degrees[v];
        for (; root < ROOTS && pins * ROOTS > root * layout->pin_count; root++) {
            vertices[v].is |= 1U << root;
        }
    }
    sweep(layout, vertices, true);
    layout->looped_share = (__builtin_popcount(sweep(layout, vertices, false)) + 1.0) / ROOTS;
    hsbmi_free(vertices);
    if (layout->looped_share > HSBMI_LOOPED_SHARE) {
        return HSBM_OK;
    }
    /* Each component has a search of its own, which the sample of all doesn't speak for. */
    hsbmi_components components;
    hsbm_status status = hsbmi_find_components(context, graph, layout, &components);
    layout->tree_like = components.count <= 1;
    hsbmi_free(components.labels);
    return status;
}

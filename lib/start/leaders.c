/* The members of a small dense block have high degrees, and so follow the same few leaders. Louvain
 * instead pairs each with a light neighbour, and gathers them only among many others. */
#include "core/context.h"
#include "start/start.h"

static int32_t heavier(const float *degrees, int32_t a, int32_t b)
{
    return degrees[a] > degrees[b] || (degrees[a] == degrees[b] && a < b) ? a : b;
}

hsbm_status hsbmi_start_from_leaders(const hsbmi_problem *problem, hsbm_partition **start)
{
    const hsbmi_layout *layout = problem->layout;
    int32_t n = layout->vertex_count;
    int32_t *names = hsbmi_alloc_zeroed(problem->context, n, sizeof *names);
    hsbm_status status = names ? hsbmi_partition_alloc(problem->context, n, 0, start)
                               : hsbmi_fail_memory(problem->context);
    if (status != HSBM_OK) {
        hsbmi_free(names);
        return status;
    }
    int32_t *leaders = (*start)->labels;
    for (int32_t v = 0; v < n; v++) {
        leaders[v] = v;
    }
    for (const hsbmi_group *group = layout->groups; group < layout->groups + layout->group_count;
         group++) {
        for (int64_t e = 0; e < group->edge_count; e++) {
            const int32_t *pins = hsbmi_group_pins(layout, group, e);
            int32_t leader = pins[0];
            for (int32_t j = 1; j < group->size; j++) {
                leader = heavier(layout->degrees, leader, pins[j]);
            }
            for (int32_t j = 0; j < group->size; j++) {
                leaders[pins[j]] = heavier(layout->degrees, leader, leaders[pins[j]]);
            }
        }
    }
    for (int32_t v = 0; v < n; v++) {
        int32_t *name = &names[leaders[v]];
        *name = *name || layout->degrees[v] == 0 ? *name : ++(*start)->k;
        leaders[v] = *name - 1;
    }
    hsbmi_free(names);
    return HSBM_OK;
}

#include "stages/isolated.h"

#include <hsbm/cluster.h>

#include "core/context.h"
#include "search/assemble.h"

static hsbm_status cut_active(hsbmi_arena *arena, const hsbmi_layout *layout,
                              const hsbmi_part **part)
{
    int32_t *labels = hsbmi_alloc(arena->context, layout->vertex_count, sizeof *labels);
    if (!labels) {
        return hsbmi_fail_memory(arena->context);
    }
    for (int32_t v = 0; v < layout->vertex_count; v++) {
        labels[v] = layout->degrees[v] > 0 ? 0 : HSBM_UNASSIGNED;
    }
    hsbm_status status = hsbmi_parts_make(arena, arena, layout, labels, 1, part);
    hsbmi_free(labels);
    return status;
}

hsbm_status hsbmi_search_without_isolated(const hsbmi_problem *problem, hsbmi_stage stage,
                                          int32_t k, hsbmi_search_fn search,
                                          hsbm_partition **partition)
{
    hsbmi_arena arena = {.context = problem->context};
    const hsbmi_part *part = NULL;
    hsbm_partition *inner = NULL;
    hsbmi_levels levels = {0};
    hsbm_status status = cut_active(&arena, problem->layout, &part);
    if (status == HSBM_OK) {
        int32_t n = part->graph.vertex_count;
        status = hsbmi_search_other_graph(stage, &part->graph, k < n ? k : n, NULL, search, &inner);
    }
    if (status == HSBM_OK) {
        hsbmi_found_part found = {true,
                                  inner->levels ? *inner->levels : (hsbmi_levels){1, 0, {inner}}};
        status = hsbmi_assemble_levels(problem, part, &found, 1, k, &levels);
    }
    hsbm_partition_free(inner);
    hsbmi_arena_free(&arena);
    if (status != HSBM_OK) {
        hsbmi_levels_clear(&levels);
        return status;
    }
    return hsbmi_levels_deliver(problem->context, &levels, partition);
}

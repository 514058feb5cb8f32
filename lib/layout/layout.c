#include "layout/layout.h"

#include <float.h>
#include <math.h>

#include "core/context.h"
#include "data/hypergraph.h"

enum {
    SMALL_SIZE = 8,
    FEW_EDGES = 12,
    ENOUGH_EDGES = 200
};

static const double POOL_SPAN = 1.5;
static const double NEGLIGIBLE_EXCESS = 1e-3;

static bool stands_alone(const hsbmi_group *group)
{
    return group->size <= SMALL_SIZE || group->edge_count >= ENOUGH_EDGES;
}

static void pool_rare_sizes(hsbmi_layout *layout)
{
    const hsbmi_group *first = NULL;
    for (int32_t g = 0; g < layout->group_count; g++) {
        hsbmi_group *group = &layout->groups[g];
        if (!first || stands_alone(first) || stands_alone(group) ||
            group->size >
                (group->first_edge - first->first_edge < FEW_EDGES ? 4 : POOL_SPAN) * first->size) {
            first = group;
            layout->pool_count++;
        }
        group->pool = layout->pool_count - 1;
    }
}

/* Gives the volume that lies above weight 1. */
static double total_weights(const hsbmi_layout *layout, hsbmi_weighting *weighting)
{
    double excess = 0;
    weighting->volume = 0;
    for (int32_t g = 0; g < layout->group_count; g++) {
        const hsbmi_group *group = &layout->groups[g];
        double total = 0;
        for (int64_t e = group->first_edge; e < group->first_edge + group->edge_count; e++) {
            float weight = hsbmi_capped_weight(layout, weighting, e);
            total += weight;
            if (weight > 1) {
                excess += (weight - 1.0) * group->size;
            }
        }
        weighting->group_weights[g] = total;
        weighting->volume += total * group->size;
    }
    return excess;
}

static hsbm_status weigh_distinct(hsbm_context *context, hsbmi_layout *layout)
{
    hsbmi_weighting *distinct = &layout->distinct;
    distinct->cap = 1;
    distinct->degrees = hsbmi_alloc_zeroed(context, layout->vertex_count, sizeof(float));
    distinct->group_weights = hsbmi_alloc(context, layout->group_count, sizeof(double));
    if (!distinct->degrees || !distinct->group_weights) {
        return hsbmi_fail_memory(context);
    }
    total_weights(layout, distinct);
    return HSBM_OK;
}

static hsbm_status weigh(hsbm_context *context, hsbmi_layout *layout)
{
    hsbmi_weighting *full = &layout->full;
    full->cap = FLT_MAX;
    full->degrees = hsbmi_alloc_zeroed(context, layout->vertex_count, sizeof(float));
    full->group_weights = hsbmi_alloc(context, layout->group_count, sizeof(double));
    if (!full->degrees || !full->group_weights) {
        return hsbmi_fail_memory(context);
    }
    if (total_weights(layout, full) > NEGLIGIBLE_EXCESS * full->volume) {
        return weigh_distinct(context, layout);
    }
    layout->distinct = *full;
    hsbmi_retain(full->degrees);
    hsbmi_retain(full->group_weights);
    return HSBM_OK;
}

hsbm_status hsbmi_layout_new(hsbm_context *context, const hsbm_hypergraph *graph,
                             const uint8_t *keep, hsbmi_layout **layout)
{
    hsbmi_layout *made = hsbmi_alloc_zeroed(context, 1, sizeof *made);
    if (!made) {
        return hsbmi_fail_memory(context);
    }
    hsbm_status status = hsbmi_layout_collect(context, graph, keep, made);
    if (status == HSBM_OK) {
        pool_rare_sizes(made);
        status = weigh(context, made);
    }
    if (status == HSBM_OK) {
        status = hsbmi_layout_schedule(context, made);
    }
    if (status != HSBM_OK) {
        hsbmi_layout_free(made);
        return status;
    }
    *layout = made;
    return HSBM_OK;
}

static void release_weighting(hsbmi_weighting *weighting)
{
    if (hsbmi_drop(weighting->degrees)) {
        hsbmi_free(weighting->degrees);
    }
    if (hsbmi_drop(weighting->group_weights)) {
        hsbmi_free(weighting->group_weights);
    }
}

void hsbmi_layout_free(void *layout)
{
    if (!hsbmi_drop(layout)) {
        return;
    }
    hsbmi_layout *last = layout;
    release_weighting(&last->full);
    release_weighting(&last->distinct);
    hsbmi_free(last->hubs);
    hsbmi_free(last->groups);
    hsbmi_free(last->pins);
    hsbmi_free(last->weights);
    hsbmi_free(last->runs);
    hsbmi_free(last->batches);
    hsbmi_free(last);
}

hsbm_status hsbmi_layout_of(hsbm_context *context, const hsbm_hypergraph *graph,
                            const hsbmi_layout **layout)
{
    /* Calls nest only on one hypergraph, so the cache never holds another's. */
    if (!context->cache.value) {
        hsbmi_layout *made = NULL;
        hsbm_status status = hsbmi_layout_without_hubs(context, graph, &made);
        if (status != HSBM_OK) {
            return status;
        }
        context->cache = (hsbmi_call_cache){made, hsbmi_layout_free};
    }
    *layout = context->cache.value;
    return HSBM_OK;
}

hsbm_status hsbmi_layout_restrict(hsbm_context *context, const hsbmi_layout *layout,
                                  const hsbmi_weighting *weighting, const uint8_t *keep,
                                  hsbmi_layout **restricted)
{
    hsbmi_arena arena = {.context = context};
    hsbm_hypergraph part = {.vertex_count = layout->vertex_count};
    part.offsets = hsbmi_take(&arena, layout->edge_count + 1, sizeof *part.offsets);
    part.pins = hsbmi_take(&arena, layout->pin_count, sizeof *part.pins);
    part.weights = hsbmi_take(&arena, layout->edge_count, sizeof *part.weights);
    hsbm_status status = arena.failed ? hsbmi_fail_memory(context) : HSBM_OK;
    int64_t start = 0;
    for (int64_t r = 0; r < layout->run_count && status == HSBM_OK; r++) {
        const hsbmi_run *run = &layout->runs[r];
        const int32_t *pins = layout->pins + run->first_pin;
        int32_t size = layout->groups[run->group].size;
        for (int32_t e = 0; e < run->edge_count; e++, pins += size) {
            int64_t end = start;
            for (int32_t j = 0; j < size; j++) {
                part.pins[end] = pins[j];
                end += keep[pins[j]];
            }
            part.offsets[part.edge_count] = start;
            part.weights[part.edge_count] =
                hsbmi_capped_weight(layout, weighting, run->first_edge + e);
            part.edge_count += end - start > 1;
            start = end - start > 1 ? end : start;
        }
        status = hsbmi_progress(context, "arranging", (double)r / (double)layout->run_count);
    }
    if (status == HSBM_OK) {
        part.offsets[part.edge_count] = start;
        status = hsbmi_layout_new(context, &part, NULL, restricted);
    }
    if (status == HSBM_OK) {
        (*restricted)->weight_unit *= layout->weight_unit;
    }
    hsbmi_arena_free(&arena);
    return status;
}

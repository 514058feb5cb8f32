#include "layout/layout.h"

#include "core/context.h"
#include "core/tuning.h"
#include "layout/poisson.h"

static bool stands_alone(const hsbmi_group *group)
{
    return group->size <= HSBMI_POOL_SMALL_SIZE || group->edge_count >= HSBMI_POOL_ENOUGH_EDGES;
}

static void pool_rare_sizes(hsbmi_layout *layout)
{
    const hsbmi_group *first = NULL;
    for (int32_t g = 0; g < layout->group_count; g++) {
        hsbmi_group *group = &layout->groups[g];
        if (!first || stands_alone(first) || stands_alone(group) ||
            group->size > (group->first_edge - first->first_edge < HSBMI_POOL_FEW_EDGES ? 4 : 1.5) *
                              first->size) {
            first = group;
            layout->pool_count++;
        }
        group->pool = layout->pool_count - 1;
    }
}

static void describe_degrees(hsbmi_layout *layout)
{
    hsbmi_moments moments = {0};
    float largest = 0;
    for (int32_t v = 0; v < layout->vertex_count; v++) {
        hsbmi_moments_add(&moments, layout->degrees[v]);
        largest = layout->degrees[v] > largest ? layout->degrees[v] : largest;
    }
    layout->active_count = (int32_t)moments.count;
    layout->largest_degree = largest;
    double surplus = hsbmi_poisson_surplus(moments);
    layout->poisson = hsbmi_is_poisson(surplus, moments.count);
    layout->light_tailed =
        layout->poisson || (surplus > 0 && surplus < HSBMI_LIGHT_TAIL * moments.sum);
}

hsbm_status hsbmi_layout_new(hsbm_context *context, const hsbm_hypergraph *graph,
                             const uint8_t *keep, hsbmi_layout **layout)
{
    hsbmi_layout *made = hsbmi_alloc_zeroed(context, 1, sizeof *made);
    if (!made) {
        return hsbmi_fail_memory(context);
    }
    made->keepsake.release = hsbmi_layout_free;
    hsbm_status status = hsbmi_layout_collect(context, graph, keep, made);
    if (status == HSBM_OK) {
        pool_rare_sizes(made);
        status = hsbmi_layout_group_by_weight(context, made);
    }
    if (status == HSBM_OK) {
        status = hsbmi_layout_schedule(context, made);
    }
    if (status != HSBM_OK) {
        hsbmi_layout_free(made);
        return status;
    }
    describe_degrees(made);
    *layout = made;
    return HSBM_OK;
}

void hsbmi_layout_free(void *layout)
{
    if (!hsbmi_drop(layout)) {
        return;
    }
    hsbmi_layout *last = layout;
    hsbmi_free(last->degrees);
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
        hsbmi_layout *made = hsbmi_retain(graph->layout);
        hsbm_status status = made ? HSBM_OK : hsbmi_layout_for_fitting(context, graph, &made);
        if (status != HSBM_OK) {
            return status;
        }
        context->cache = (hsbmi_call_cache){made, hsbmi_layout_free};
    }
    *layout = context->cache.value;
    return HSBM_OK;
}

void hsbmi_leave_step(hsbm_context *context, const hsbm_hypergraph *graph, hsbm_status status)
{
    hsbmi_layout *layout = context->cache.value;
    hsbmi_keepsake *none = NULL;
    if (status == HSBM_OK && context->depth == 1 && layout && hsbmi_same_allocator(layout, graph) &&
        atomic_compare_exchange_strong(&((hsbm_hypergraph *)graph)->layout, &none,
                                       &layout->keepsake)) {
        hsbmi_retain(layout);
    }
    hsbmi_leave(context);
}

double hsbmi_layout_mean_degree(const hsbmi_layout *layout, int32_t size)
{
    double weight = 0;
    for (int32_t g = 0; g < layout->group_count; g++) {
        weight += layout->groups[g].size == size ? layout->groups[g].weight : 0;
    }
    return fmin(weight * size / layout->vertex_count * layout->weight_unit, 1e300);
}

void hsbmi_add_weighted_degrees(const hsbmi_layout *layout, const hsbmi_group *group, float factor,
                                float *degrees)
{
    const int32_t *pins = hsbmi_group_pins(layout, group, 0);
    for (int64_t e = 0; e < group->edge_count; e++, pins += group->size) {
        for (int32_t j = 0; j < group->size; j++) {
            degrees[pins[j]] += factor * layout->weights[group->first_edge + e];
        }
    }
}

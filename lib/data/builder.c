#include <string.h>

#include "core/context.h"
#include "data/hypergraph.h"

struct hsbm_builder {
    int32_t vertex_count;
    int64_t edge_count;
    int64_t *offsets;
    int32_t *pins;
    double *weights;
    int64_t offset_capacity, pin_capacity, weight_capacity;
};

/* Each array is stored as soon as it has grown, since growing frees the old one. */
static bool reserve(hsbm_context *context, hsbm_builder *builder, int64_t edges, int64_t pin_count)
{
    int64_t *offsets = hsbmi_grow(context, builder->offsets, &builder->offset_capacity, edges + 1,
                                  sizeof *offsets);
    if (!offsets) {
        return false;
    }
    builder->offsets = offsets;
    int32_t *pins =
        hsbmi_grow(context, builder->pins, &builder->pin_capacity, pin_count, sizeof *pins);
    if (!pins) {
        return false;
    }
    builder->pins = pins;
    double *weights =
        hsbmi_grow(context, builder->weights, &builder->weight_capacity, edges, sizeof *weights);
    if (!weights) {
        return false;
    }
    builder->weights = weights;
    return true;
}

hsbm_status hsbm_builder_new(hsbm_context *context, int32_t vertex_count, hsbm_builder **builder)
{
    if (!context || !builder) {
        return hsbmi_fail_null(context, "builder");
    }
    hsbm_status status = hsbmi_check_vertex_count(context, vertex_count);
    if (status != HSBM_OK) {
        return status;
    }
    hsbm_builder *made = hsbmi_alloc_zeroed(context, 1, sizeof *made);
    if (!made || !reserve(context, made, 0, 0)) {
        hsbm_builder_free(made);
        return hsbmi_fail_memory(context);
    }
    made->vertex_count = vertex_count;
    made->offsets[0] = 0;
    *builder = made;
    return HSBM_OK;
}

void hsbm_builder_free(hsbm_builder *builder)
{
    if (builder) {
        hsbmi_free(builder->offsets);
        hsbmi_free(builder->pins);
        hsbmi_free(builder->weights);
        hsbmi_free(builder);
    }
}

hsbm_status hsbm_builder_add_edge(hsbm_context *context, hsbm_builder *builder, const int32_t *pins,
                                  int64_t pin_count, double weight)
{
    if (!context || !builder || (!pins && pin_count != 0)) {
        return hsbmi_fail_null(context, "builder and pins");
    }
    if (pin_count < 0) {
        return hsbmi_fail(context, HSBM_ERROR_ARGUMENT,
                          "pin_count is %lld, but must not be negative", (long long)pin_count);
    }
    int64_t edge = builder->edge_count;
    hsbm_status status =
        hsbmi_check_edge(context, builder->vertex_count, edge, pins, pin_count, weight);
    if (status != HSBM_OK) {
        return status;
    }
    int64_t begin = builder->offsets[edge];
    if (!reserve(context, builder, edge + 1, begin + pin_count)) {
        return hsbmi_fail_memory(context);
    }
    if (pins) {
        memcpy(builder->pins + begin, pins, (size_t)pin_count * sizeof *pins);
    }
    builder->offsets[edge + 1] = begin + pin_count;
    builder->weights[edge] = weight;
    builder->edge_count++;
    return HSBM_OK;
}

hsbm_status hsbm_builder_build(hsbm_context *context, const hsbm_builder *builder,
                               hsbm_hypergraph **graph)
{
    if (!context || !builder || !graph) {
        return hsbmi_fail_null(context, "builder and graph");
    }
    int64_t edges = builder->edge_count;
    return hsbm_hypergraph_new(context, builder->vertex_count, builder->offsets, edges + 1,
                               builder->pins, builder->offsets[edges], builder->weights, edges,
                               graph);
}

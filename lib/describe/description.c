/* Reading a description. */
#include "describe/description.h"

#include "stages/check.h"

hsbm_status hsbmi_check_described(hsbm_context *context, const hsbm_hypergraph *graph,
                                  const hsbm_partition *partition)
{
    for (int64_t edge = 0; graph->weights && edge < graph->edge_count; edge++) {
        if (graph->weights[edge] < 0) {
            return hsbmi_fail(
                context, HSBM_ERROR_ARGUMENT,
                "blocks can't be described by a negative weight, as of hyperedge %lld",
                (long long)edge);
        }
    }
    return hsbmi_check_partition(context, graph, partition->k, "the partition", partition);
}

void hsbm_description_free(hsbm_description *description)
{
    hsbmi_free(description);
}

hsbm_status hsbm_description_copy_fact(hsbm_context *context, const hsbm_description *description,
                                       hsbm_fact fact, double *values, int64_t value_count)
{
    if (!context || !description) {
        return hsbmi_fail_null(context, "context and description");
    }
    if (fact < 0 || fact >= HSBMI_FACTS) {
        return hsbmi_fail(context, HSBM_ERROR_ARGUMENT, "there is no fact number %d", fact);
    }
    hsbm_status status = hsbmi_check_array(context, "values", values, value_count, description->k);
    for (int64_t block = 0; status == HSBM_OK && block < value_count; block++) {
        values[block] = description->blocks[block].facts[fact];
    }
    return status;
}

hsbm_status hsbm_description_copy_typical(hsbm_context *context,
                                          const hsbm_description *description, int32_t per_block,
                                          int32_t *vertices, int64_t vertex_count)
{
    if (!context || !description) {
        return hsbmi_fail_null(context, "context and description");
    }
    if (per_block < 1) {
        return hsbmi_fail(context, HSBM_ERROR_ARGUMENT, "per_block is %d, but must be at least 1",
                          per_block);
    }
    hsbm_status status = hsbmi_check_array(context, "vertices", vertices, vertex_count,
                                           (int64_t)description->k * per_block);
    for (int64_t i = 0; status == HSBM_OK && i < vertex_count; i++) {
        int64_t place = i % per_block;
        vertices[i] =
            place < HSBMI_MOST_TYPICAL ? description->blocks[i / per_block].typical[place] : -1;
    }
    return status;
}

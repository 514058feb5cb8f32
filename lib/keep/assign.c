/* hsbm_model_assign: each vertex starts with what the model believes of it, and the open ones are
 * then inferred. */
#include <string.h>

#include "core/context.h"
#include "data/options.h"
#include "keep/infer.h"
#include "stages/check.h"

static hsbm_status check_news(hsbm_context *context, const hsbm_model *model,
                              const hsbm_hypergraph *graph, const int32_t *vertices, int64_t count)
{
    int32_t known = model->partition->vertex_count;
    hsbm_status status =
        hsbmi_check_array(context, "vertices", vertices, count, graph->vertex_count);
    for (int32_t v = 0; status == HSBM_OK && v < count; v++) {
        if (vertices[v] < HSBM_NEW_VERTEX || vertices[v] >= known) {
            return hsbmi_fail(context, HSBM_ERROR_ARGUMENT,
                              "vertices[%d] is %d, which is outside the model's [0, %d) and not "
                              "HSBM_NEW_VERTEX",
                              v, vertices[v], known);
        }
    }
    return status == HSBM_OK && count > 0
               ? hsbmi_check_task(context, graph, 1, false, hsbmi_options_or_defaults(NULL))
               : status;
}

static void recall(const hsbm_model *model, const int32_t *vertices, uint8_t *roles,
                   hsbm_partition *made)
{
    const hsbm_partition *beliefs = model->beliefs;
    int64_t stored = beliefs->stored;
    for (int32_t v = 0; v < made->vertex_count; v++) {
        int32_t old = vertices[v];
        if (old == HSBM_NEW_VERTEX) {
            hsbmi_store_prior(made, v, model->prior, 1);
            roles[v] = HSBMI_ROLE_OPEN;
            continue;
        }
        roles[v] = model->roles[old];
        made->labels[v] = beliefs->labels[old];
        memcpy(made->probabilities + v * stored, beliefs->probabilities + old * stored,
               (size_t)stored * sizeof(float));
        if (made->blocks) {
            memcpy(made->blocks + v * stored, beliefs->blocks + old * stored,
                   (size_t)stored * sizeof(int32_t));
        }
    }
}

static double mean_confidence(const hsbm_partition *partition)
{
    double sum = 0;
    for (int32_t v = 0; v < partition->vertex_count; v++) {
        sum += hsbmi_confidence_of(partition, v);
    }
    return partition->vertex_count > 0 ? sum / partition->vertex_count : NAN;
}

static hsbm_status assign(hsbmi_arena *arena, const hsbm_model *model, const hsbm_hypergraph *graph,
                          const int32_t *vertices, hsbm_partition *made)
{
    uint8_t *roles = hsbmi_take(arena, graph->vertex_count, sizeof *roles);
    if (!roles) {
        return hsbmi_fail_memory(arena->context);
    }
    recall(model, vertices, roles, made);
    hsbmi_news news;
    hsbm_status status = hsbmi_news_make(arena, model, graph, roles, made, &news);
    status = status == HSBM_OK ? hsbmi_infer(arena, &news, made) : status;
    hsbmi_layout_free(news.layout);
    made->structure_found = model->partition->structure_found;
    made->expected_accuracy = mean_confidence(made);
    return status;
}

hsbm_status hsbm_model_assign(hsbm_context *context, const hsbm_model *model,
                              const hsbm_hypergraph *graph, const int32_t *vertices,
                              int64_t vertex_count, hsbm_partition **partition)
{
    if (!context || !model || !graph || !partition) {
        return hsbmi_fail_null(context, "model, graph and partition");
    }
    hsbm_status status = check_news(context, model, graph, vertices, vertex_count);
    if (status != HSBM_OK) {
        return status;
    }
    hsbmi_arena arena = {.context = context};
    hsbm_partition *made = NULL;
    hsbmi_enter(context);
    status = hsbmi_partition_alloc_posterior(context, graph->vertex_count, model->beliefs->k,
                                             model->beliefs->stored, &made);
    status = status == HSBM_OK ? assign(&arena, model, graph, vertices, made) : status;
    hsbmi_leave(context);
    hsbmi_arena_free(&arena);
    if (status != HSBM_OK) {
        hsbm_partition_free(made);
        return status;
    }
    *partition = made;
    return HSBM_OK;
}

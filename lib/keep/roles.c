#include "keep/roles.h"

#include <string.h>

#include <hsbm/params.h>

#include "core/batches.h"
#include "core/tuning.h"
#include "core/union_find.h"

static float confidence_of(const hsbm_partition *fit, int32_t v)
{
    return fit->probabilities ? hsbmi_confidence_of(fit, v) : 1;
}

/* Whether the vertex's own belief could be no more than the prior. */
static bool seems_unknown(const hsbm_partition *fit, const hsbmi_layout *layout, int32_t v)
{
    if (fit->labels[v] == HSBM_UNASSIGNED || !fit->probabilities) {
        return fit->labels[v] == HSBM_UNASSIGNED || layout->degrees[v] == 0;
    }
    float confidence = confidence_of(fit, v);
    return confidence < 1 &&
           (layout->degrees[v] == 0 || !fit->structure_found ||
            confidence <= hsbm_params_share(fit->params, fit->labels[v]) + HSBMI_TOLERANCE);
}

/* Where a component has the prior, all believe alike. Members that differ have learned something.
 */
static void settle_if_unlike(const hsbm_partition *fit, const int32_t *pins, int32_t size,
                             uint8_t *roles)
{
    bool doubted = false;
    for (int32_t j = 0; j < size; j++) {
        doubted |= roles[pins[j]] == HSBMI_ROLE_OPEN;
    }
    bool unlike = false;
    for (int32_t j = 1; j < size && doubted && fit->probabilities && fit->structure_found; j++) {
        unlike |=
            fit->labels[pins[j]] != fit->labels[pins[0]] ||
            fabsf(confidence_of(fit, pins[j]) - confidence_of(fit, pins[0])) > HSBMI_TOLERANCE;
    }
    for (int32_t j = 0; j < size && unlike; j++) {
        roles[pins[j]] = HSBMI_ROLE_SETTLED;
    }
}

static void join_blocks(const hsbm_model *model, const int32_t *pins, int32_t size,
                        int32_t *parents, bool *met)
{
    int32_t first = HSBM_UNASSIGNED;
    for (int32_t j = 0; j < size; j++) {
        if (model->roles[pins[j]] == HSBMI_ROLE_SETTLED) {
            int32_t root = hsbmi_find_root(parents, model->partition->labels[pins[j]]);
            first = first == HSBM_UNASSIGNED ? root : first;
            met[first] = true;
            if (root != first) {
                hsbmi_attach_root(parents, first, root);
            }
        }
    }
}

/* A block that meets no hyperedge goes with the first region. */
static int32_t number_regions(int32_t *parents, const bool *met, hsbm_model *model)
{
    int32_t count = 0;
    for (int32_t t = 0; t < model->partition->k; t++) {
        model->blocks[t] = (hsbmi_kept_block){.region = parents[t] < 0 && met[t] ? count++ : 0};
    }
    for (int32_t t = 0; t < model->partition->k; t++) {
        model->blocks[t].region = model->blocks[hsbmi_find_root(parents, t)].region;
    }
    return count > 0 ? count : 1;
}

/* Only a hub that was left out has no degree while a fellow member has one. */
static void mark_hubs(const hsbmi_layout *layout, const int32_t *pins, int32_t size, uint8_t *roles)
{
    int32_t active = 0;
    for (int32_t j = 0; j < size; j++) {
        active += layout->degrees[pins[j]] > 0;
    }
    for (int32_t j = 0; j < size && active > 0 && active < size; j++) {
        roles[pins[j]] = layout->degrees[pins[j]] > 0 ? roles[pins[j]] : HSBMI_ROLE_HUB;
    }
}

static hsbm_status survey(hsbm_context *context, const hsbm_hypergraph *graph,
                          const hsbmi_layout *layout, hsbm_model *model, int32_t *parents,
                          bool *met)
{
    for (int32_t v = 0; v < graph->vertex_count; v++) {
        model->roles[v] =
            seems_unknown(model->partition, layout, v) ? HSBMI_ROLE_OPEN : HSBMI_ROLE_SETTLED;
    }
    hsbm_status status = HSBM_OK;
    for (int64_t e = 0; e < graph->edge_count && status == HSBM_OK; e++) {
        int32_t size = hsbmi_edge_weight(graph, e) > 0 ? hsbmi_edge_size(graph, e) : 0;
        mark_hubs(layout, graph->pins + graph->offsets[e], size, model->roles);
        status = hsbmi_progress_at(context, HSBMI_PREPARING, e, graph->edge_count);
    }
    for (int32_t g = 0; g < layout->group_count && status == HSBM_OK; g++) {
        const hsbmi_group *group = &layout->groups[g];
        for (int64_t e = 0; e < group->edge_count && status == HSBM_OK; e++) {
            const int32_t *pins = hsbmi_group_pins(layout, group, e);
            settle_if_unlike(model->partition, pins, group->size, model->roles);
            join_blocks(model, pins, group->size, parents, met);
            status = hsbmi_progress_at(context, HSBMI_PREPARING, group->first_edge + e,
                                       layout->edge_count);
        }
    }
    return status;
}

hsbm_status hsbmi_give_roles(hsbm_context *context, const hsbm_hypergraph *graph,
                             const hsbmi_layout *layout, hsbm_model *model, int32_t *region_count)
{
    int32_t k = model->partition->k;
    hsbmi_arena arena = {.context = context};
    int32_t *parents = hsbmi_take(&arena, k, sizeof *parents);
    bool *met = hsbmi_take_zeroed(&arena, k, sizeof *met);
    hsbm_status status = arena.failed ? hsbmi_fail_memory(context)
                                      : survey(context, graph, layout, model,
                                               memset(parents, 0xFF, k * sizeof *parents), met);
    if (status == HSBM_OK) {
        *region_count = number_regions(parents, met, model);
    }
    hsbmi_arena_free(&arena);
    return status;
}

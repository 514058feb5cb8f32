/* hsbm_model_new: takes from the hypergraph what a partition doesn't say, and assigning needs. */
#include <float.h>
#include <string.h>

#include <hsbm/cluster.h>

#include "core/batches.h"
#include "core/tuning.h"
#include "data/options.h"
#include "data/params.h"
#include "fit/tally.h"
#include "keep/model.h"
#include "stages/check.h"

/* A block keeps its fitted share, unless no vertex has it. Gives `laws` the blocks' volumes. */
static void measure_blocks(hsbmi_arena *arena, const hsbm_partition *beliefs, hsbmi_model *laws,
                           hsbm_model *model)
{
    const hsbmi_layout *layout = laws->layout;
    double *pins = hsbmi_take_zeroed(arena, laws->k, sizeof *pins);
    hsbmi_chance *chances = hsbmi_take(arena, beliefs->stored + 1LL, sizeof *chances);
    if (arena->failed) {
        return;
    }
    memset(model->blocks, 0, (size_t)laws->k * sizeof *model->blocks);
    bool labelled = false;
    for (int32_t v = 0; v < layout->vertex_count; v++) {
        for (int32_t i = hsbmi_list_chances(beliefs, v, chances) - 1; i >= 0; i--) {
            pins[chances[i].block] += chances[i].chance * layout->degrees[v];
        }
        if (beliefs->labels[v] != HSBM_UNASSIGNED) {
            model->blocks[beliefs->labels[v]].share = 1;
            labelled = true;
        }
    }
    hsbmi_model_set_blocks(laws, laws->shares, pins);
    for (int32_t t = 0; t < laws->k; t++) {
        hsbmi_kept_block *block = &model->blocks[t];
        block->share = block->share > 0 || !labelled ? laws->shares[t] : 0;
        block->volume = laws->volumes[t];
    }
}

static void measure_field_on_vertices(const hsbmi_model *laws, double *homes, hsbm_model *model)
{
    for (int32_t g = 0; g < laws->layout->group_count; g++) {
        const hsbmi_group *group = &laws->layout->groups[g];
        double degree = (double)group->edge_count * group->size / hsbmi_model_population(laws);
        double planted = degree * hsbmi_model_fidelity(laws, g);
        hsbmi_model_homes(laws, group->size, homes);
        for (int32_t t = 0; t < laws->k; t++) {
            model->blocks[t].field += planted * homes[t] / laws->volumes[t];
        }
    }
}

static hsbm_status measure_field(hsbmi_arena *arena, const hsbm_partition *beliefs,
                                 const hsbmi_model *laws, hsbm_model *model)
{
    double *homes = hsbmi_take(arena, laws->k, sizeof *homes);
    hsbmi_tallier tallier = hsbmi_tallier_make(arena, laws, beliefs);
    if (arena->failed) {
        return hsbmi_fail_memory(arena->context);
    }
    if (laws->kind == HSBMI_MODEL_PAPER) {
        measure_field_on_vertices(laws, homes, model);
        return HSBM_OK;
    }
    hsbm_status status = hsbmi_tallier_run(&tallier, 1);
    for (int32_t t = 0; t < laws->k && status == HSBM_OK; t++) {
        double pins = fmax(laws->volumes[t] * (double)laws->layout->pin_count, 1);
        model->blocks[t].field = fmin(fmax(tallier.copies[t] / pins, -1), 1);
    }
    return status;
}

/* A size that the fit saw and didn't use stays without weight. */
static void list_orders(const hsbmi_model *laws, hsbm_model *model)
{
    model->order_count = 0;
    for (int32_t g = 0; g < laws->layout->group_count; g++) {
        int32_t size = laws->layout->groups[g].size;
        bool paper = laws->kind == HSBMI_MODEL_PAPER;
        if (g == 0 || size != laws->layout->groups[g - 1].size) {
            model->orders[model->order_count++] =
                (hsbmi_kept_order){size, laws->rates[g].fidelity, laws->rates[g].purity,
                                   paper ? hsbmi_log_power_sum(laws->volumes, laws->k, size) : 0};
        }
    }
}

/* The geometric mean, about which the layout has counted its octaves. */
static double typical_weight(const hsbmi_layout *layout)
{
    double sum = 0;
    for (int64_t e = 0; e < layout->edge_count; e++) {
        sum += log2f(layout->weights[e]);
    }
    return fmin(
        fmax(layout->weight_unit * exp2(sum / fmax((double)layout->edge_count, 1)), DBL_TRUE_MIN),
        DBL_MAX);
}

static bool is_unknown(const hsbm_model *model, const hsbmi_layout *layout, int32_t v)
{
    const hsbm_partition *fit = model->partition;
    if (fit->labels[v] == HSBM_UNASSIGNED || !fit->probabilities) {
        return fit->labels[v] == HSBM_UNASSIGNED || layout->degrees[v] == 0;
    }
    float confidence = hsbmi_confidence_of(fit, v);
    return confidence < 1 && (layout->degrees[v] == 0 || !fit->structure_found ||
                              confidence <= model->blocks[fit->labels[v]].share + HSBMI_TOLERANCE);
}

/* Only a hub that was left out has no degree while a fellow member has one. */
static hsbm_status give_roles(hsbm_context *context, const hsbm_hypergraph *graph,
                              const hsbmi_layout *layout, hsbm_model *model)
{
    for (int32_t v = 0; v < graph->vertex_count; v++) {
        model->roles[v] = is_unknown(model, layout, v) ? HSBMI_ROLE_OPEN : HSBMI_ROLE_SETTLED;
    }
    hsbm_status status = HSBM_OK;
    for (int64_t e = 0; e < graph->edge_count && status == HSBM_OK; e++) {
        const int32_t *pins = graph->pins + graph->offsets[e];
        int32_t size = hsbmi_edge_weight(graph, e) > 0 ? hsbmi_edge_size(graph, e) : 0;
        int32_t active = 0;
        for (int32_t j = 0; j < size; j++) {
            active += layout->degrees[pins[j]] > 0;
        }
        for (int32_t j = 0; j < size && active > 0 && active < size; j++) {
            if (layout->degrees[pins[j]] == 0) {
                model->roles[pins[j]] = HSBMI_ROLE_HUB;
            }
        }
        status = hsbmi_progress_at(context, "preparing the model", e, graph->edge_count);
    }
    return status;
}

static hsbm_status measure(hsbmi_arena *arena, const hsbm_hypergraph *graph,
                           const hsbmi_layout *layout, hsbm_model *model)
{
    const hsbm_partition *fit = model->partition;
    model->kind = hsbmi_model_kind_of(fit->params, fit->k);
    model->typical_weight = typical_weight(layout);
    /* The urn's field is counted on labels, as the sampler counts it. */
    const hsbm_partition labels = {fit->vertex_count, fit->k, .labels = fit->labels};
    const hsbm_partition *beliefs = model->kind == HSBMI_MODEL_URN ? &labels : fit;
    hsbmi_model laws = hsbmi_model_make(arena, layout, fit->params, fit->k, model->kind);
    measure_blocks(arena, beliefs, &laws, model);
    hsbm_status status = measure_field(arena, beliefs, &laws, model);
    if (status != HSBM_OK) {
        return status;
    }
    list_orders(&laws, model);
    return give_roles(arena->context, graph, layout, model);
}

static hsbm_status check_fit(hsbm_context *context, const hsbm_hypergraph *graph,
                             const hsbm_partition *partition)
{
    if (!partition->params) {
        return hsbmi_fail(context, HSBM_ERROR_ARGUMENT,
                          "the partition has no parameters; hsbm_refine makes a fit of labels");
    }
    hsbm_status status =
        hsbmi_check_partition(context, graph, HSBM_FIND_K, "the partition", partition);
    return status == HSBM_OK
               ? hsbmi_check_task(context, graph, 1, false, hsbmi_options_or_defaults(NULL))
               : status;
}

hsbm_status hsbm_model_new(hsbm_context *context, const hsbm_hypergraph *graph,
                           const hsbm_partition *partition, hsbm_model **model)
{
    if (!context || !graph || !partition || !model) {
        return hsbmi_fail_null(context, "graph, partition and model");
    }
    hsbm_status status = check_fit(context, graph, partition);
    if (status != HSBM_OK) {
        return status;
    }
    hsbmi_arena arena = {.context = context};
    const hsbmi_layout *layout = NULL;
    hsbm_model *made = NULL;
    hsbmi_enter(context);
    status = hsbmi_layout_of(context, graph, &layout);
    if (status == HSBM_OK) {
        status = hsbmi_kept_alloc(context, hsbmi_retain(partition), layout->group_count, &made);
    }
    status = status == HSBM_OK ? measure(&arena, graph, layout, made) : status;
    hsbmi_leave(context);
    hsbmi_arena_free(&arena);
    return hsbmi_kept_finish(context, status, made, model);
}

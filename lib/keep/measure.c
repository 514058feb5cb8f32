/* hsbm_model_new: takes from the hypergraph what a partition doesn't say, and assigning needs. */
#include <float.h>
#include <string.h>

#include <hsbm/cluster.h>

#include "core/context.h"
#include "data/options.h"
#include "data/params.h"
#include "fit/score.h"
#include "fit/tally.h"
#include "keep/roles.h"
#include "layout/parts.h"
#include "stages/check.h"

/* One region, or the whole hypergraph if it is the only one, on vertices and blocks of its own. */
typedef struct {
    const hsbmi_layout *layout;
    double weight_unit;    /* of the hypergraph that was laid out */
    hsbm_partition *fit;   /* with parameters */
    int32_t *labels;       /* those of the settled vertices */
    const int32_t *blocks; /* what its blocks are in the model */
} piece;

/* A block keeps its fitted share, unless no vertex has it. Gives `laws` the blocks' volumes. */
static void measure_blocks(hsbmi_arena *arena, const piece *own, const hsbm_partition *beliefs,
                           hsbmi_model *laws, hsbm_model *model)
{
    double *pins = hsbmi_take_zeroed(arena, laws->k, sizeof *pins);
    bool *used = hsbmi_take_zeroed(arena, laws->k + 1LL, sizeof *used);
    hsbmi_chance *chances = hsbmi_take(arena, beliefs->stored + 1LL, sizeof *chances);
    if (arena->failed) {
        return;
    }
    bool labelled = false;
    for (int32_t v = 0; v < beliefs->vertex_count; v++) {
        for (int32_t i = hsbmi_list_chances(beliefs, v, chances) - 1; i >= 0; i--) {
            pins[chances[i].block] += chances[i].chance * own->layout->degrees[v];
        }
        used[own->fit->labels[v] + 1] = true;
        labelled |= own->fit->labels[v] != HSBM_UNASSIGNED;
    }
    hsbmi_model_set_blocks(laws, laws->shares, pins);
    for (int32_t t = 0; t < laws->k; t++) {
        model->blocks[own->blocks[t]].share = used[t + 1] || !labelled ? laws->shares[t] : 0;
        model->blocks[own->blocks[t]].volume = laws->volumes[t];
    }
}

static void measure_field_on_vertices(const piece *own, const hsbmi_model *laws, double *homes,
                                      hsbm_model *model)
{
    for (int32_t g = 0; g < own->layout->group_count; g++) {
        const hsbmi_group *group = &own->layout->groups[g];
        double degree = (double)group->edge_count * group->size / hsbmi_model_population(laws);
        double planted = degree * hsbmi_model_fidelity(laws, g);
        hsbmi_model_homes(laws, group->size, homes);
        for (int32_t t = 0; t < laws->k; t++) {
            model->blocks[own->blocks[t]].field += planted * homes[t] / laws->volumes[t];
        }
    }
}

static hsbm_status measure_field(hsbmi_arena *arena, const piece *own,
                                 const hsbm_partition *beliefs, const hsbmi_model *laws,
                                 hsbm_model *model)
{
    double *homes = hsbmi_take(arena, laws->k, sizeof *homes);
    hsbmi_tallier tallier = hsbmi_tallier_make(arena, laws, beliefs);
    if (arena->failed) {
        return hsbmi_fail_memory(arena->context);
    }
    if (laws->kind == HSBMI_MODEL_PAPER) {
        measure_field_on_vertices(own, laws, homes, model);
        return HSBM_OK;
    }
    hsbm_status status = hsbmi_tallier_run(&tallier, 1);
    for (int32_t t = 0; t < laws->k && status == HSBM_OK; t++) {
        double pins = fmax(laws->volumes[t] * (double)own->layout->pin_count, 1);
        model->blocks[own->blocks[t]].field = fmin(fmax(tallier.copies[t] / pins, -1), 1);
    }
    return status;
}

/* A size that the fit saw and didn't use stays without weight. */
static hsbm_status list_orders(hsbm_context *context, const hsbmi_model *laws, hsbmi_region *region)
{
    const hsbmi_layout *layout = laws->layout;
    region->orders = hsbmi_alloc(context, layout->group_count, sizeof *region->orders);
    for (int32_t g = 0; g < layout->group_count && region->orders; g++) {
        int32_t size = layout->groups[g].size;
        bool paper = laws->kind == HSBMI_MODEL_PAPER;
        if (g == 0 || size != layout->groups[g - 1].size) {
            region->orders[region->order_count++] =
                (hsbmi_kept_order){size, laws->rates[g].fidelity, laws->rates[g].purity,
                                   paper ? hsbmi_log_power_sum(laws->volumes, laws->k, size) : 0};
        }
    }
    return region->orders ? HSBM_OK : hsbmi_fail_memory(context);
}

/* The geometric mean, about which the layout has counted its octaves. */
static double typical_weight(const piece *own)
{
    const hsbmi_layout *layout = own->layout;
    double sum = 0;
    for (int64_t e = 0; e < layout->edge_count; e++) {
        sum += log2f(layout->weights[e]);
    }
    double weight = layout->weight_unit * exp2(sum / fmax((double)layout->edge_count, 1));
    return fmin(fmax(weight * own->weight_unit, DBL_TRUE_MIN), DBL_MAX);
}

static hsbm_status measure_region(hsbm_context *context, const piece *own, hsbm_model *model,
                                  hsbmi_region *region)
{
    const hsbm_partition *fit = own->fit;
    region->kind = hsbmi_model_kind_of(fit->params, fit->k);
    region->weight_power = fit->params->weight_power;
    region->typical_weight = typical_weight(own);
    /* The urn's field is counted on labels, as the sampler counts it. */
    const hsbm_partition labels = {fit->vertex_count, fit->k, .labels = own->labels};
    const hsbm_partition *beliefs = region->kind == HSBMI_MODEL_URN ? &labels : fit;
    hsbmi_arena arena = {.context = context};
    hsbmi_model laws = hsbmi_model_make(&arena, own->layout, fit->params, fit->k, region->kind);
    measure_blocks(&arena, own, beliefs, &laws, model);
    hsbm_status status = measure_field(&arena, own, beliefs, &laws, model);
    status = status == HSBM_OK ? list_orders(context, &laws, region) : status;
    hsbmi_arena_free(&arena);
    return status;
}

/* The fit's parameters are a mean over the regions, and take their being apart for signal. So each
 * has its own fitted to its beliefs. `names` numbers its k blocks, and no others. */
static hsbm_status measure_part(hsbm_context *context, piece own, const hsbmi_part *part,
                                const int32_t *names, int32_t k, hsbm_model *model,
                                hsbmi_region *region)
{
    const hsbm_partition *whole = own.fit;
    hsbmi_layout *layout = NULL;
    own.fit = NULL;
    own.weight_unit = own.layout->weight_unit;
    hsbm_status status = hsbmi_layout_new(context, &part->graph, NULL, &layout);
    if (status == HSBM_OK) {
        status = hsbmi_partition_rename(context, whole, part->vertices, part->graph.vertex_count,
                                        names, k, &own.fit);
    }
    if (status == HSBM_OK) {
        hsbmi_problem problem = {context, layout, .learning = true};
        status = hsbmi_score(&problem, hsbmi_model_kind_of(whole->params, k), own.fit, NULL);
    }
    if (status == HSBM_OK) {
        own.layout = layout;
        own.labels = own.fit->labels;
        status = measure_region(context, &own, model, region);
    }
    hsbm_partition_free(own.fit);
    hsbmi_layout_free(layout);
    return status;
}

/* The blocks come region by region, and `ends` says where each region's end. */
static hsbm_status measure_apart(hsbmi_arena *arena, piece whole, const int32_t *ends,
                                 hsbm_model *model)
{
    for (int32_t v = 0; v < whole.fit->vertex_count; v++) {
        int32_t label = whole.labels[v];
        whole.labels[v] = label == HSBM_UNASSIGNED ? label : model->blocks[label].region;
    }
    int32_t *names = hsbmi_take(arena, whole.fit->k, sizeof *names);
    const hsbmi_part *parts = NULL;
    hsbm_status status =
        hsbmi_parts_make(arena, arena, whole.layout, whole.labels, model->region_count, &parts);
    if (status == HSBM_OK) {
        memset(names, 0xFF, whole.fit->k * sizeof *names);
    }
    for (int32_t r = 0, first = 0; r < model->region_count && status == HSBM_OK;
         first = ends[r++]) {
        piece own = whole;
        own.blocks += first;
        for (int32_t t = 0; t < ends[r] - first; t++) {
            names[own.blocks[t]] = t;
        }
        status = measure_part(arena->context, own, &parts[r], names, ends[r] - first, model,
                              &model->regions[r]);
        for (int32_t t = 0; t < ends[r] - first; t++) {
            names[own.blocks[t]] = HSBM_UNASSIGNED;
        }
    }
    return status;
}

static hsbm_status measure(hsbmi_arena *arena, const hsbm_hypergraph *graph,
                           const hsbmi_layout *layout, hsbm_model *model)
{
    hsbm_context *context = arena->context;
    hsbm_partition *fit = model->partition;
    int32_t count = 0;
    hsbm_status status = hsbmi_give_roles(context, graph, layout, model, &count);
    status = status == HSBM_OK ? hsbmi_kept_alloc_regions(context, count, model) : status;
    if (status != HSBM_OK) {
        return status;
    }
    int32_t *labels = hsbmi_take(arena, fit->vertex_count, sizeof *labels);
    int32_t *blocks = hsbmi_take(arena, fit->k, sizeof *blocks);
    int32_t *ends = hsbmi_take_zeroed(arena, count + 1LL, sizeof *ends);
    if (arena->failed) {
        return hsbmi_fail_memory(context);
    }
    for (int32_t v = 0; v < fit->vertex_count; v++) {
        labels[v] = model->roles[v] == HSBMI_ROLE_SETTLED ? fit->labels[v] : HSBM_UNASSIGNED;
    }
    for (int32_t t = 0; t < fit->k; t++) {
        ends[model->blocks[t].region + 1]++;
    }
    for (int32_t r = 0; r < count; r++) {
        ends[r + 1] += ends[r];
    }
    for (int32_t t = 0; t < fit->k; t++) {
        blocks[ends[model->blocks[t].region]++] = t;
    }
    piece whole = {layout, 1, fit, labels, blocks};
    return count > 1 ? measure_apart(arena, whole, ends, model)
                     : measure_region(context, &whole, model, model->regions);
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
        status = hsbmi_kept_alloc(context, hsbmi_retain(partition), &made);
    }
    status = status == HSBM_OK ? measure(&arena, graph, layout, made) : status;
    hsbmi_leave(context);
    hsbmi_arena_free(&arena);
    return hsbmi_kept_finish(context, status, made, model);
}

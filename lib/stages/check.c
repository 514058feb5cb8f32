#include "stages/check.h"

#include <hsbm/cluster.h>

#include "core/context.h"
#include "data/hypergraph.h"
#include "data/options.h"
#include "data/params.h"
#include "data/partition.h"
#include "data/split.h"

hsbm_status hsbmi_check_partition(hsbm_context *context, const hsbm_hypergraph *graph, int32_t k,
                                  const char *name, const hsbm_partition *partition)
{
    if (partition->vertex_count != graph->vertex_count) {
        return hsbmi_fail(context, HSBM_ERROR_ARGUMENT,
                          "%s has %d vertices, but the hypergraph has %d", name,
                          partition->vertex_count, graph->vertex_count);
    }
    if (k != HSBM_FIND_K && partition->k != k) {
        return hsbmi_fail(context, HSBM_ERROR_ARGUMENT, "%s has %d blocks, but k is %d", name,
                          partition->k, k);
    }
    return HSBM_OK;
}

static hsbm_status check_known(hsbm_context *context, const hsbm_hypergraph *graph, int32_t k,
                               const hsbm_options *options)
{
    const hsbm_partition *known = options->known;
    if (options->recipe == HSBM_RECIPE_PAPER) {
        return hsbmi_fail(context, HSBM_ERROR_ARGUMENT,
                          "the recipe paper takes no known labels; use the recipe auto");
    }
    int32_t most = k == HSBM_FIND_K ? graph->vertex_count : k;
    if (known->k > most) {
        return hsbmi_fail(context, HSBM_ERROR_ARGUMENT,
                          "the known labels have %d blocks, but k is at most %d", known->k, most);
    }
    return hsbmi_check_partition(context, graph, HSBM_FIND_K, "the partition of known labels",
                                 known);
}

hsbm_status hsbmi_check_task(hsbm_context *context, const hsbm_hypergraph *graph, int32_t k,
                             bool may_find, const hsbm_options *options)
{
    if (graph->vertex_count == 0) {
        return hsbmi_fail(context, HSBM_ERROR_ARGUMENT, "the hypergraph has no vertices");
    }
    if ((k < 1 || k > graph->vertex_count) && !(may_find && k == HSBM_FIND_K)) {
        return hsbmi_fail(context, HSBM_ERROR_ARGUMENT,
                          "k is %d, but must be from 1 to the %d vertices", k, graph->vertex_count);
    }
    for (int64_t edge = 0; graph->weights && edge < graph->edge_count; edge++) {
        if (graph->weights[edge] < 0) {
            return hsbmi_fail(context, HSBM_ERROR_ARGUMENT,
                              "hyperedge %lld has the negative weight %g", (long long)edge,
                              graph->weights[edge]);
        }
    }
    return options->known ? check_known(context, graph, k, options) : HSBM_OK;
}

hsbm_status hsbmi_check_stage(hsbmi_stage *stage)
{
    hsbm_context *context = stage->context;
    stage->options = hsbmi_options_or_defaults(stage->options);
    int32_t k = stage->selected->k;
    hsbm_status status = hsbmi_check_task(context, stage->graph, k, false, stage->options);
    if (status != HSBM_OK || stage->options->recipe != HSBM_RECIPE_PAPER) {
        return status;
    }
    if (k < 2) {
        return hsbmi_fail(context, HSBM_ERROR_ARGUMENT,
                          "k is 1, but the recipe paper needs at least 2 blocks");
    }
    if (!stage->split || stage->split->graph != stage->graph) {
        return hsbmi_fail(context, HSBM_ERROR_ARGUMENT,
                          "the recipe paper needs a split of the same hypergraph");
    }
    return HSBM_OK;
}

hsbm_status hsbmi_begin(const hsbmi_stage *stage, hsbmi_problem *problem)
{
    const hsbm_options *options = stage->options;
    *problem = (hsbmi_problem){.context = stage->context,
                               .selected = stage->selected,
                               .known = options->known,
                               .learning = options->learning,
                               .sweep_limit = options->iteration_limit,
                               .seed = options->seed};
    hsbmi_enter(stage->context);
    hsbm_status status = options->recipe == HSBM_RECIPE_AUTO
                             ? hsbmi_layout_of(stage->context, stage->graph, &problem->layout)
                             : HSBM_OK;
    problem->whole_pins = problem->layout ? problem->layout->pin_count : 0;
    return status;
}

hsbm_status hsbmi_deliver(const hsbmi_stage *stage, hsbm_status status, hsbm_partition *made,
                          bool attach, hsbm_partition **partition)
{
    const hsbm_partition *known = stage->options->known;
    if (status == HSBM_OK && attach) {
        status = hsbmi_params_copy(stage->context, stage->selected, &made->params);
    }
    if (status == HSBM_OK) {
        status = hsbmi_partition_number_by_size(stage->context, made, known ? known->k : 0);
    }
    status = status == HSBM_OK ? hsbmi_pulse_status(stage->context) : status;
    hsbmi_leave_step(stage->context, stage->graph, status);
    if (status != HSBM_OK) {
        hsbm_partition_free(made);
        return status;
    }
    *partition = made;
    return HSBM_OK;
}

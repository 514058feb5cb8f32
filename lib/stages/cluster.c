#include <hsbm/hsbm.h>

#include "core/context.h"
#include "data/options.h"
#include "data/params.h"
#include "data/partition.h"
#include "infer/messages.h"
#include "stages/auto.h"
#include "stages/check.h"

/* With too many blocks for the spectrum, coarsening makes the start. */
static hsbm_status make_start(const hsbmi_stage *stage, hsbm_partition **start)
{
    hsbm_context *context = stage->context;
    if (!stage->split && stage->selected->k > HSBMI_MOST_SPECTRAL_BLOCKS) {
        return hsbm_coarsen(context, stage->graph, stage->selected->k, stage->options, start);
    }
    hsbm_matrix *matrix = NULL;
    hsbm_status status = hsbm_regularize(context, stage->graph, stage->selected, stage->split,
                                         stage->options, &matrix);
    if (status == HSBM_OK) {
        status = hsbm_spectral(context, stage->graph, stage->selected, stage->split, matrix,
                               stage->options, start);
    }
    hsbm_matrix_free(matrix);
    return status;
}

static hsbm_status run_stages(hsbmi_stage stage, hsbm_partition **partition)
{
    hsbm_context *context = stage.context;
    hsbm_split *split = NULL;
    hsbm_partition *start = NULL;
    hsbm_partition *corrected = NULL;
    bool paper = stage.options->recipe == HSBM_RECIPE_PAPER;
    hsbm_status status =
        paper ? hsbm_split_draw(context, stage.graph, stage.options, &split) : HSBM_OK;
    stage.split = split;
    if (status == HSBM_OK) {
        status = make_start(&stage, &start);
    }
    if (status == HSBM_OK) {
        status = hsbm_correct(context, stage.graph, stage.selected, split, start, stage.options,
                              &corrected);
    }
    if (status == HSBM_OK) {
        status = hsbm_merge(context, stage.graph, stage.selected, split, corrected, stage.options,
                            partition);
    }
    if (status == HSBM_OK && paper) {
        (*partition)->converged = start->converged;
    }
    hsbm_partition_free(corrected);
    hsbm_partition_free(start);
    hsbm_split_free(split);
    return status;
}

static hsbm_status cluster_into(hsbmi_stage stage, int32_t k, const hsbm_params *params,
                                hsbm_partition **partition)
{
    /* Further starts learn the weights only if they have to. */
    hsbm_options once = *stage.options;
    once.effort = 1;
    bool paper = once.recipe == HSBM_RECIPE_PAPER;
    hsbm_params *selected = NULL;
    hsbm_status status = hsbm_select(stage.context, stage.graph, k, params, &once, &selected);
    stage.selected = selected;
    if (status == HSBM_OK) {
        status = paper || stage.options->effort == 1
                     ? run_stages(stage, partition)
                     : hsbmi_auto_search(&stage, params && params->order_count > 0, partition);
    }
    hsbm_params_free(selected);
    return status;
}

/* The paper and known labels both need a k first, which the hypergraph alone gives. */
static hsbm_status cluster_finding_k(hsbmi_stage stage, hsbm_partition **partition)
{
    const hsbm_options *options = stage.options;
    hsbm_options plain = *options;
    plain.recipe = HSBM_RECIPE_AUTO;
    plain.known = NULL;
    plain.learning = true;
    hsbmi_stage finding = stage;
    finding.options = &plain;
    hsbm_status status = hsbmi_auto_find_k(&finding, partition);
    if (status != HSBM_OK ||
        (!options->known && (options->recipe == HSBM_RECIPE_AUTO || (*partition)->k == 1))) {
        return status;
    }
    int32_t k = (*partition)->k;
    hsbm_partition_free(*partition);
    *partition = NULL;
    return cluster_into(stage, options->known && options->known->k > k ? options->known->k : k,
                        NULL, partition);
}

hsbm_status hsbm_cluster(hsbm_context *context, const hsbm_hypergraph *graph, int32_t k,
                         const hsbm_params *params, const hsbm_options *options,
                         hsbm_partition **partition)
{
    if (!context || !graph || !partition) {
        return hsbmi_fail_null(context, "graph and partition");
    }
    hsbmi_stage stage = {context, graph, .options = hsbmi_options_or_defaults(options)};
    k = params && k == HSBM_FIND_K ? params->k : k;
    hsbm_status status = hsbmi_check_task(context, graph, k, true, stage.options);
    if (status != HSBM_OK) {
        return status;
    }
    hsbm_partition *made = NULL;
    hsbmi_enter(context);
    status =
        k == HSBM_FIND_K ? cluster_finding_k(stage, &made) : cluster_into(stage, k, params, &made);
    return hsbmi_deliver(&stage, status, made, false, partition);
}

hsbm_status hsbm_estimate_k(hsbm_context *context, const hsbm_hypergraph *graph,
                            const hsbm_options *options, int32_t *k)
{
    if (!context || !graph || !k) {
        return hsbmi_fail_null(context, "graph and k");
    }
    hsbm_options finding = *hsbmi_options_or_defaults(options);
    finding.recipe = HSBM_RECIPE_AUTO;
    hsbm_partition *found = NULL;
    hsbm_status status = hsbm_cluster(context, graph, HSBM_FIND_K, NULL, &finding, &found);
    if (status == HSBM_OK) {
        *k = found->k;
    }
    hsbm_partition_free(found);
    return status;
}

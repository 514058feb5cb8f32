#include <math.h>

#include <hsbm/cluster.h>
#include <hsbm/stages.h>

#include "core/context.h"
#include "data/hypergraph.h"
#include "data/options.h"
#include "data/params.h"
#include "data/partition.h"
#include "model/theory.h"
#include "paper/paper.h"
#include "stages/check.h"
#include "start/order_weights.h"

/* The paper leaves estimation to others. The recipe auto's fit, unlike a count on its labels, isn't
 * flattered by labels that were chosen to agree with the hyperedges. */
static hsbm_status select_estimated(hsbm_context *context, const hsbm_hypergraph *graph, int32_t k,
                                    const hsbm_options *options, hsbm_params **selected)
{
    hsbm_options fitting = *hsbmi_options_or_defaults(NULL);
    fitting.seed = options->seed;
    hsbm_partition *fit = NULL;
    hsbm_params *estimated = NULL;
    hsbm_status status = hsbm_cluster(context, graph, k, NULL, &fitting, &fit);
    if (status == HSBM_OK) {
        status = hsbm_params_new(context, k, &estimated);
    }
    for (int32_t i = 0; status == HSBM_OK && i < fit->params->order_count; i++) {
        const hsbmi_order *one = &fit->params->orders[i];
        double fidelity = one->fidelity * pow(one->purity, one->order);
        status = hsbm_params_set_order_by_degree(context, estimated, one->order, one->degree,
                                                 fidelity, 1);
    }
    if (status == HSBM_OK) {
        status = hsbmi_paper_select(context, estimated, selected);
    }
    hsbm_params_free(estimated);
    hsbm_partition_free(fit);
    return status;
}

static hsbm_status select_learned(hsbm_context *context, const hsbm_hypergraph *graph, int32_t k,
                                  const hsbm_options *options, hsbm_params **selected)
{
    const hsbmi_layout *layout = NULL;
    hsbm_status status = hsbmi_layout_of(context, graph, &layout);
    return status == HSBM_OK ? hsbmi_weigh_orders(context, layout, k, options->effort > 1,
                                                  options->seed, selected)
                             : status;
}

static const hsbmi_order *nearest_order(const hsbm_params *params, double size)
{
    const hsbmi_order *nearest = params->orders;
    for (const hsbmi_order *one = nearest; one < params->orders + params->order_count; one++) {
        nearest = fabs(log(one->order / size)) < fabs(log(nearest->order / size)) ? one : nearest;
    }
    return nearest;
}

/* Sizes that a fit has not seen take the rates of the nearest. */
static hsbm_status select_given(hsbm_context *context, const hsbm_hypergraph *graph,
                                const hsbm_params *params, hsbm_params **selected)
{
    const hsbmi_layout *layout = NULL;
    hsbm_params *made = NULL;
    hsbm_status status = params->fitted ? hsbmi_layout_of(context, graph, &layout) : HSBM_OK;
    status = status == HSBM_OK ? hsbmi_params_copy(context, params, &made) : status;
    for (int32_t g = 0; layout && g < layout->group_count && status == HSBM_OK; g++) {
        int32_t size = layout->groups[g].size;
        if (!hsbmi_params_find(made, size)) {
            const hsbmi_order *like = nearest_order(params, size);
            status = hsbm_params_set_order_by_degree(context, made, size,
                                                     hsbmi_layout_mean_degree(layout, size),
                                                     like->fidelity, like->purity);
        }
    }
    if (status != HSBM_OK) {
        hsbm_params_free(made);
        return status;
    }
    *selected = made;
    return HSBM_OK;
}

/* Rates given by degree, as fitted ones are, may well exceed what distinct hyperedges allow. */
static bool gives_probabilities(const hsbm_params *params)
{
    bool gives = true;
    for (int32_t i = 0; i < params->order_count; i++) {
        gives = gives && !params->orders[i].set_by_degree;
    }
    return gives;
}

hsbm_status hsbm_select(hsbm_context *context, const hsbm_hypergraph *graph, int32_t k,
                        const hsbm_params *params, const hsbm_options *options,
                        hsbm_params **selected)
{
    if (!context || !graph || !selected) {
        return hsbmi_fail_null(context, "graph and selected");
    }
    options = hsbmi_options_or_defaults(options);
    hsbm_status status = hsbmi_check_task(context, graph, k, false, options);
    if (status != HSBM_OK) {
        return status;
    }
    if (params && params->k != k) {
        return hsbmi_fail(context, HSBM_ERROR_ARGUMENT, "the params have %d blocks, but k is %d",
                          params->k, k);
    }
    bool paper = options->recipe == HSBM_RECIPE_PAPER;
    bool given = params && params->order_count > 0;
    if (given && gives_probabilities(params)) {
        status = hsbmi_check_model_size(context, params, graph->vertex_count);
    }
    if (status != HSBM_OK || (given && paper)) {
        return status == HSBM_OK ? hsbmi_paper_select(context, params, selected) : status;
    }
    hsbmi_enter(context);
    status =
        given ? select_given(context, graph, params, selected)
              : (paper ? select_estimated : select_learned)(context, graph, k, options, selected);
    hsbmi_leave_step(context, graph, status);
    return status;
}

#include <hsbm/stages.h>

#include "core/context.h"
#include "data/options.h"
#include "data/params.h"
#include "data/partition.h"
#include "paper/paper.h"
#include "stages/check.h"
#include "start/start.h"

hsbm_status hsbm_merge(hsbm_context *context, const hsbm_hypergraph *graph,
                       const hsbm_params *selected, const hsbm_split *split,
                       const hsbm_partition *partial, const hsbm_options *options,
                       hsbm_partition **partition)
{
    if (!context || !graph || !selected || !partial || !partition) {
        return hsbmi_fail_null(context, "graph, selected, partial and partition");
    }
    hsbmi_stage stage = {context, graph, selected, split, options};
    hsbm_status status = hsbmi_check_stage(&stage);
    if (status == HSBM_OK) {
        status =
            hsbmi_check_partition(context, graph, selected->k, "the partial partition", partial);
    }
    if (status != HSBM_OK) {
        return status;
    }
    bool paper = stage.options->recipe == HSBM_RECIPE_PAPER;
    if (!paper && partial->probabilities) {
        /* A posterior covers every vertex already. */
        *partition = hsbmi_retain(partial);
        return HSBM_OK;
    }
    hsbm_partition *made = NULL;
    hsbmi_problem problem;
    status = hsbmi_begin(&stage, &problem);
    if (status == HSBM_OK) {
        status = paper ? hsbmi_paper_merge(&stage, partial, &made)
                       : hsbmi_complete(&problem, partial, &made);
    }
    return hsbmi_deliver(&stage, status, made, true, partition);
}

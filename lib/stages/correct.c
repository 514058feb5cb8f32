#include <hsbm/stages.h>

#include "core/context.h"
#include "data/options.h"
#include "data/params.h"
#include "paper/paper.h"
#include "search/search.h"
#include "stages/check.h"

hsbm_status hsbm_correct(hsbm_context *context, const hsbm_hypergraph *graph,
                         const hsbm_params *selected, const hsbm_split *split,
                         const hsbm_partition *start, const hsbm_options *options,
                         hsbm_partition **partition)
{
    if (!context || !graph || !selected || !start || !partition) {
        return hsbmi_fail_null(context, "graph, selected, start and partition");
    }
    hsbmi_stage stage = {context, graph, selected, split, options};
    hsbm_status status = hsbmi_check_stage(&stage);
    if (status == HSBM_OK) {
        status = hsbmi_check_partition(context, graph, selected->k, "the start", start);
    }
    if (status != HSBM_OK) {
        return status;
    }
    bool paper = stage.options->recipe == HSBM_RECIPE_PAPER;
    hsbm_partition *made = NULL;
    hsbmi_problem problem;
    hsbmi_pulse_start(context);
    status = hsbmi_begin(&stage, &problem);
    if (status == HSBM_OK) {
        status = paper ? hsbmi_paper_correct(&stage, start, &made)
                       : hsbmi_correct(&problem, graph, selected->k, start, &made);
    }
    return hsbmi_deliver(&stage, status, made, paper, partition);
}

#include <hsbm/stages.h>

#include "core/context.h"
#include "data/options.h"
#include "paper/paper.h"
#include "stages/check.h"
#include "start/start.h"

hsbm_status hsbm_regularize(hsbm_context *context, const hsbm_hypergraph *graph,
                            const hsbm_params *selected, const hsbm_split *split,
                            const hsbm_options *options, hsbm_matrix **matrix)
{
    if (!context || !graph || !selected || !matrix) {
        return hsbmi_fail_null(context, "graph, selected and matrix");
    }
    hsbmi_stage stage = {context, graph, selected, split, options};
    hsbm_status status = hsbmi_check_stage(&stage);
    if (status != HSBM_OK) {
        return status;
    }
    hsbmi_problem problem;
    status = hsbmi_begin(&stage, &problem);
    if (status == HSBM_OK) {
        status = stage.options->recipe == HSBM_RECIPE_PAPER
                     ? hsbmi_paper_regularize(&stage, matrix)
                     : hsbmi_regularize(&problem, stage.options->regularization, matrix);
    }
    hsbmi_leave_step(context, graph, status);
    return status;
}

#include <hsbm/hsbm.h>

#include "core/context.h"
#include "data/options.h"
#include "data/params.h"
#include "data/partition.h"
#include "infer/debug.h"
#include "infer/degrees.h"
#include "infer/fit.h"
#include "infer/messages.h"
#include "stages/auto.h"

static hsbm_status try_start(hsbmi_stage stage, int kind, int32_t k, hsbm_partition **best,
                             bool *sure)
{
    hsbm_options options = *stage.options;
    stage.options = &options;
    options.effort = kind == 1 ? 2 : 1;
    options.regularization = kind == 2 ? HSBM_REGULARIZATION_DEGREE : HSBM_REGULARIZATION_BETHE;
    hsbm_params *selected = NULL;
    hsbm_matrix *matrix = NULL;
    hsbm_partition *start = NULL, *fit = NULL;
    hsbm_status status =
        hsbm_select(stage.context, stage.graph, k < 0 ? 1 : k, NULL, &options, &selected);
    stage.selected = selected;
    if (status == HSBM_OK && kind == 3) {
        status = hsbm_coarsen(stage.context, stage.graph, k, &options, &start);
    } else if (status == HSBM_OK) {
        status = hsbmi_auto_regularize(&stage, &matrix);
        if (status == HSBM_OK) {
            status = k < 0 ? hsbmi_auto_amplify(&stage, matrix, k, &start)
                           : hsbm_spectral(stage.context, stage.graph, selected, NULL, matrix,
                                           &options, &start);
        }
    }
    hsbmi_problem problem;
    if (status == HSBM_OK) {
        selected->k = start->k;
        status = hsbmi_auto_problem(&stage, &problem);
    }
    if (status == HSBM_OK) {
        status = hsbmi_auto_fit(&problem, start, &fit);
    }
    *sure =
        status == HSBM_OK && start->converged && fit->score > 0 && !fit->params->degree_corrected;
    hsbmi_keep_better(best, fit);
    hsbm_partition_free(start);
    hsbm_matrix_free(matrix);
    hsbm_params_free(selected);
    return status;
}

static hsbm_status search(const hsbmi_stage *stage, int32_t k, hsbm_partition **partition)
{
    hsbmi_problem problem;
    hsbm_status status = hsbmi_auto_problem(stage, &problem);
    bool sure = false;
    for (int kind = 0; kind < 4 && status == HSBM_OK && !sure; kind++) {
        if (kind == 3 || (kind != 2 && hsbmi_messages_fit(problem.layout, k))) {
            status = try_start(*stage, kind, k, partition, &sure);
        }
    }
    return status == HSBM_OK ? hsbmi_fit_finish(&problem, partition) : status;
}

hsbm_status hsbmi_auto_search(const hsbmi_stage *stage, bool given, hsbm_partition **partition)
{
    (void)given;
    return search(stage, stage->selected->k, partition);
}

hsbm_status hsbmi_auto_find_k(const hsbmi_stage *stage, hsbm_partition **partition)
{
    return search(stage, HSBM_FIND_K, partition);
}

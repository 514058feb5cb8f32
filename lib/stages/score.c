#include <hsbm/hsbm.h>

#include "core/context.h"
#include "data/options.h"
#include "data/partition.h"
#include "infer/finish.h"
#include "stages/auto.h"
#include "stages/check.h"

hsbm_status hsbm_score(hsbm_context *context, const hsbm_hypergraph *graph,
                       const hsbm_partition *partition, const hsbm_options *options, double *score)
{
    if (!context || !graph || !partition || !score) {
        return hsbmi_fail_null(context, "graph, partition and score");
    }
    hsbm_options fitting = *hsbmi_options_or_defaults(options);
    fitting.recipe = HSBM_RECIPE_AUTO;
    fitting.effort = 1;
    fitting.learning = true;
    hsbm_status status =
        hsbmi_check_partition(context, graph, HSBM_FIND_K, "the partition", partition);
    if (status != HSBM_OK) {
        return status;
    }
    hsbm_params *selected = NULL;
    hsbm_partition *fit = NULL;
    hsbmi_problem problem;
    hsbmi_enter(context);
    status = hsbm_select(context, graph, partition->k, NULL, &fitting, &selected);
    if (status == HSBM_OK) {
        status =
            hsbmi_auto_problem(&(hsbmi_stage){context, graph, selected, NULL, &fitting}, &problem);
    }
    if (status == HSBM_OK) {
        status = hsbmi_auto_fit(&problem, partition, &fit);
    }
    if (status == HSBM_OK) {
        status = hsbmi_challenge_by_urn(&problem, &fit);
    }
    hsbmi_leave(context);
    if (status == HSBM_OK) {
        *score = fit->score;
    }
    hsbm_partition_free(fit);
    hsbm_params_free(selected);
    return status;
}

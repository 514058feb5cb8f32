#include <hsbm/cluster.h>

#include "core/context.h"
#include "data/options.h"
#include "search/search.h"
#include "stages/check.h"

hsbm_status hsbm_score(hsbm_context *context, const hsbm_hypergraph *graph,
                       const hsbm_partition *partition, const hsbm_options *options, double *score)
{
    if (!context || !graph || !partition || !score) {
        return hsbmi_fail_null(context, "graph, partition and score");
    }
    hsbm_options automatic = *hsbmi_options_or_defaults(options);
    automatic.recipe = HSBM_RECIPE_AUTO;
    hsbm_status status =
        hsbmi_check_partition(context, graph, HSBM_FIND_K, "the partition", partition);
    if (status == HSBM_OK) {
        status = hsbmi_check_task(context, graph, partition->k, false, &automatic);
    }
    if (status != HSBM_OK) {
        return status;
    }
    /* Parameters without a posterior were selected, and not fitted. */
    hsbm_partition scored = *partition;
    scored.params = partition->probabilities ? partition->params : NULL;
    hsbmi_problem problem;
    double found = 0;
    status = hsbmi_begin(&(hsbmi_stage){context, graph, .options = &automatic}, &problem);
    if (status == HSBM_OK) {
        status = hsbmi_score_components(&problem, graph, &scored, false, &found);
    }
    hsbmi_leave_step(context, graph, status);
    if (status == HSBM_OK) {
        *score = found;
    }
    return status;
}

#include <hsbm/cluster.h>

#include "core/context.h"
#include "data/options.h"
#include "data/partition.h"
#include "stages/check.h"
#include "start/start.h"

hsbm_status hsbm_coarsen(hsbm_context *context, const hsbm_hypergraph *graph, int32_t k,
                         const hsbm_options *options, hsbm_partition **partition)
{
    if (!context || !graph || !partition) {
        return hsbmi_fail_null(context, "graph and partition");
    }
    hsbmi_stage stage = {context, graph, .options = hsbmi_options_or_defaults(options)};
    hsbm_status status = hsbmi_check_task(context, graph, k, true, stage.options);
    if (status != HSBM_OK) {
        return status;
    }
    hsbm_options automatic = *stage.options;
    automatic.recipe = HSBM_RECIPE_AUTO;
    stage.options = &automatic;
    hsbmi_problem problem;
    hsbm_partition *made = NULL;
    status = hsbmi_begin(&stage, &problem);
    if (status == HSBM_OK) {
        status = hsbmi_start_from_coarsening(&problem, k, &made);
    }
    return hsbmi_deliver(&stage, status, made, false, partition);
}

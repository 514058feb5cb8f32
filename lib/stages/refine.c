#include <hsbm/cluster.h>

#include "core/context.h"
#include "data/options.h"
#include "search/search.h"
#include "stages/check.h"

/* The moves go by the hypergraph alone, and the known labels then correct what they find. */
static hsbm_status refine(const hsbmi_problem *problem, const hsbm_hypergraph *graph, int32_t k,
                          const hsbm_partition *start, hsbm_partition **partition)
{
    hsbmi_problem moving = *problem;
    moving.known = NULL;
    moving.free_k = true;
    hsbm_status status = hsbmi_refine(&moving, graph, k, start, partition);
    if (status != HSBM_OK || !problem->known) {
        return status;
    }
    hsbm_partition *moved = *partition;
    *partition = NULL;
    status = hsbmi_heed_known(problem, k, moved, partition);
    hsbm_partition_free(moved);
    return status;
}

hsbm_status hsbm_refine(hsbm_context *context, const hsbm_hypergraph *graph, int32_t k,
                        const hsbm_partition *start, const hsbm_options *options,
                        hsbm_partition **partition)
{
    if (!context || !graph || !partition) {
        return hsbmi_fail_null(context, "graph and partition");
    }
    hsbm_options automatic = *hsbmi_options_or_defaults(options);
    automatic.recipe = HSBM_RECIPE_AUTO;
    automatic.learning = true;
    hsbm_status status = hsbmi_check_task(context, graph, k, true, &automatic);
    if (status == HSBM_OK && start) {
        status = hsbmi_check_partition(context, graph, HSBM_FIND_K, "the start", start);
    }
    if (status != HSBM_OK) {
        return status;
    }
    hsbmi_stage stage = {context, graph, .options = &automatic};
    hsbmi_problem problem;
    hsbm_partition *made = NULL;
    hsbmi_pulse_start(context);
    status = hsbmi_begin(&stage, &problem);
    if (status == HSBM_OK) {
        problem.warm =
            k == HSBM_FIND_K && start && start == automatic.start && automatic.effort < 3;
        problem.consensus = !start && automatic.effort > 1;
        status = refine(&problem, graph, k, start, &made);
    }
    return hsbmi_deliver(&stage, status, made, false, partition);
}

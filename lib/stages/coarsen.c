#include <hsbm/cluster.h>

#include "core/context.h"
#include "data/options.h"
#include "data/partition.h"
#include "infer/coarsen.h"
#include "stages/check.h"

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
    const hsbmi_layout *layout = NULL;
    hsbmi_clustering clustering = {0};
    hsbm_partition *made = NULL;
    hsbmi_enter(context);
    status = hsbmi_layout_of(context, graph, &layout);
    if (status == HSBM_OK) {
        status = hsbmi_clustering_make(context, layout, k, stage.options->seed, &clustering);
    }
    if (status == HSBM_OK) {
        int32_t found = clustering.graph.node_count > 0 ? clustering.graph.node_count : 1;
        status = hsbmi_clustering_start(&clustering, k == HSBM_FIND_K ? found : k, &made);
    }
    hsbmi_clustering_free(&clustering);
    return hsbmi_deliver(&stage, status, made, false, partition);
}

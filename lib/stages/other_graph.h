/* A search, from inside a call, of a hypergraph that is not the call's. */
#ifndef HSBMI_STAGES_OTHER_GRAPH_H
#define HSBMI_STAGES_OTHER_GRAPH_H

#include "core/context.h"
#include "stages/check.h"

/* Free the result on failure too. */
typedef hsbm_status (*hsbmi_search_fn)(hsbmi_stage stage, int32_t k, const hsbm_params *params,
                                       hsbm_partition **found);

/* The call's cache holds the layout of one hypergraph, so the other gets a cache of its own. */
static inline hsbm_status hsbmi_search_other_graph(hsbmi_stage stage, const hsbm_hypergraph *graph,
                                                   int32_t k, const hsbm_params *params,
                                                   hsbmi_search_fn search, hsbm_partition **found)
{
    hsbmi_call_cache own = stage.context->cache;
    stage.context->cache = (hsbmi_call_cache){0};
    stage.graph = graph;
    hsbm_status status = search(stage, k, params, found);
    hsbmi_layout_free(stage.context->cache.value);
    stage.context->cache = own;
    return status;
}

#endif

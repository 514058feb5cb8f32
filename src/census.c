#include "census.h"

int64_t *copy_degrees(const invocation *call, const hsbm_hypergraph *graph)
{
    int32_t count = hsbm_hypergraph_vertex_count(graph);
    int64_t *degrees = allocate(count, sizeof *degrees);
    require(hsbm_hypergraph_copy_degrees(call->context, graph, degrees, count));
    return degrees;
}

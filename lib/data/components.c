#include <string.h>

#include "core/context.h"
#include "data/hypergraph.h"

enum {
    EDGES_BETWEEN_REPORTS = 1 << 14
};

/* A root holds minus its component's size. */
static int32_t find_root(int32_t *parents, int32_t vertex)
{
    while (parents[vertex] >= 0) {
        int32_t parent = parents[vertex];
        if (parents[parent] < 0) {
            return parent;
        }
        vertex = parents[vertex] = parents[parent];
    }
    return vertex;
}

static void join_edge(const hsbm_hypergraph *graph, int64_t edge, int32_t *parents)
{
    int64_t pin = graph->offsets[edge];
    int32_t root = find_root(parents, graph->pins[pin]);
    for (pin++; pin < graph->offsets[edge + 1]; pin++) {
        int32_t other = find_root(parents, graph->pins[pin]);
        if (other != root) {
            int32_t smaller = parents[other] < parents[root] ? root : other;
            root = root ^ other ^ smaller;
            parents[root] += parents[smaller];
            parents[smaller] = root;
        }
    }
}

hsbm_status hsbm_hypergraph_count_components(hsbm_context *context, const hsbm_hypergraph *graph,
                                             int32_t *components, int32_t *isolated)
{
    if (!context || !graph || !components || !isolated) {
        return hsbmi_fail_null(context, "graph, components and isolated");
    }
    int32_t *parents = hsbmi_alloc(context, graph->vertex_count, sizeof *parents);
    if (!parents) {
        return hsbmi_fail_memory(context);
    }
    memset(parents, -1, (size_t)graph->vertex_count * sizeof *parents);
    hsbm_status status = HSBM_OK;
    for (int64_t edge = 0; status == HSBM_OK && edge < graph->edge_count; edge++) {
        if (hsbmi_edge_size(graph, edge) > 1 && hsbmi_edge_weight(graph, edge) != 0) {
            join_edge(graph, edge, parents);
        }
        if (edge % EDGES_BETWEEN_REPORTS == 0) {
            status =
                hsbmi_progress(context, "components", (double)edge / (double)graph->edge_count);
        }
    }
    if (status == HSBM_OK) {
        *components = *isolated = 0;
        for (int32_t vertex = 0; vertex < graph->vertex_count; vertex++) {
            *components += parents[vertex] < -1;
            *isolated += parents[vertex] == -1;
        }
    }
    hsbmi_free(parents);
    return status;
}

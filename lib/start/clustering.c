#include "start/clustering.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include <hsbm/partition.h>

#include "core/context.h"

/* Numbers the clusters from 0, and gives a node with no flow none. */
static int32_t renumber(const hsbmi_link_graph *graph, int32_t *clusters, int32_t *numbers)
{
    int32_t count = 0;
    memset(numbers, 0xFF, (size_t)graph->node_count * sizeof *numbers);
    for (int32_t node = 0; node < graph->node_count; node++) {
        bool linked = hsbmi_traffic(graph->flows[node]) > 0;
        if (linked && numbers[clusters[node]] < 0) {
            numbers[clusters[node]] = count++;
        }
        clusters[node] = linked ? numbers[clusters[node]] : HSBM_UNASSIGNED;
    }
    return count;
}

hsbm_status hsbmi_clustering_contract(hsbmi_clustering *self, const hsbmi_link_graph *graph,
                                      int32_t *clusters, int32_t *scratch)
{
    hsbmi_arena arena = {.context = self->arena.context};
    int32_t count = renumber(graph, clusters, scratch);
    hsbmi_link_graph smaller;
    hsbm_status status = hsbmi_link_graph_contract(&arena, graph, clusters, count, &smaller);
    for (int32_t v = 0; v < self->vertex_count; v++) {
        self->labels[v] = self->labels[v] < 0 ? HSBM_UNASSIGNED : clusters[self->labels[v]];
    }
    hsbmi_arena_free(&self->arena);
    self->arena = arena;
    self->graph = smaller;
    return status;
}

typedef struct {
    double gain;
    int32_t node, partner;
} merger;

static int by_falling_gain(const void *a, const void *b)
{
    const merger *first = a;
    const merger *second = b;
    return first->gain != second->gain ? (first->gain < second->gain) - (first->gain > second->gain)
                                       : first->node - second->node;
}

/* Each cluster's best partner: a neighbour, or else the cluster next to it in size. */
static void propose_mergers(const hsbmi_link_graph *graph, merger *mergers)
{
    int32_t n = graph->node_count;
    for (int32_t node = 0; node < n; node++) {
        mergers[node] = (merger){-graph->flows[node].sent, node, 0};
    }
    qsort(mergers, (size_t)n, sizeof *mergers, by_falling_gain);
    for (int32_t i = 0; i < n; i++) {
        merger *one = &mergers[i];
        hsbmi_flow share = {0};
        hsbmi_shift_flow(&share, graph->flows[one->node], 1 / graph->volume);
        one->partner = mergers[i > 0 ? i - 1 : 1].node;
        one->gain = -hsbmi_chance_link(share, graph->flows[one->partner]);
        for (int64_t at = graph->offsets[one->node]; at < graph->offsets[one->node + 1]; at++) {
            hsbmi_link link = graph->links[at];
            double gain = link.weight - hsbmi_chance_link(share, graph->flows[link.node]);
            if (gain > one->gain) {
                *one = (merger){gain, one->node, link.node};
            }
        }
    }
    qsort(mergers, (size_t)n, sizeof *mergers, by_falling_gain);
}

/* The gains stay about true while a cluster at most doubles, so a hub takes many at once. */
static void pick_mergers(const hsbmi_link_graph *graph, const merger *mergers, int32_t count,
                         double *gained, int32_t *clusters)
{
    for (int32_t node = 0; node < graph->node_count; node++) {
        clusters[node] = node;
        gained[node] = 0;
    }
    for (const merger *one = mergers; one < mergers + count; one++) {
        double own = hsbmi_traffic(graph->flows[one->node]);
        double other = hsbmi_traffic(graph->flows[one->partner]);
        bool lighter = own <= other;
        int32_t lost = lighter ? one->node : one->partner;
        int32_t kept = lighter ? one->partner : one->node;
        if (clusters[lost] == lost && clusters[kept] == kept && gained[lost] == 0 &&
            gained[kept] + fmin(own, other) <= fmax(own, other)) {
            gained[kept] += fmin(own, other);
            clusters[lost] = kept;
        }
    }
}

static hsbm_status merge_down(hsbmi_clustering *clustering, int32_t k)
{
    hsbm_context *context = clustering->arena.context;
    hsbmi_arena arena = {.context = context};
    int32_t most = clustering->graph.node_count;
    merger *mergers = hsbmi_take(&arena, most, sizeof *mergers);
    int32_t *clusters = hsbmi_take(&arena, most, sizeof *clusters);
    int32_t *scratch = hsbmi_take(&arena, most, sizeof *scratch);
    double *gained = hsbmi_take(&arena, most, sizeof *gained);
    hsbm_status status = arena.failed ? hsbmi_fail_memory(context) : HSBM_OK;
    while (status == HSBM_OK && clustering->graph.node_count > k) {
        hsbmi_link_graph graph = clustering->graph;
        propose_mergers(&graph, mergers);
        pick_mergers(&graph, mergers, (graph.node_count - k) / 3 + 1, gained, clusters);
        status = hsbmi_clustering_contract(clustering, &graph, clusters, scratch);
        if (status == HSBM_OK) {
            status = hsbmi_progress(context, "merging clusters", (double)k / graph.node_count);
        }
    }
    hsbmi_arena_free(&arena);
    return status;
}

hsbm_status hsbmi_clustering_start(hsbmi_clustering *clustering, int32_t k, hsbm_partition **start)
{
    hsbm_status status = merge_down(clustering, k);
    return status == HSBM_OK ? hsbm_partition_new(clustering->arena.context, k, clustering->labels,
                                                  clustering->vertex_count, start)
                             : status;
}

void hsbmi_clustering_free(hsbmi_clustering *clustering)
{
    hsbmi_arena_free(&clustering->arena);
    hsbmi_free(clustering->labels);
    clustering->labels = NULL;
}

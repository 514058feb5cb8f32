/* Clusters of the vertices and the graph between them, and making a start of that. */
#ifndef HSBMI_START_CLUSTERING_H
#define HSBMI_START_CLUSTERING_H

#include "start/link_graph.h"

typedef struct {
    hsbmi_arena arena; /* holds the graph */
    hsbmi_link_graph graph;
    int32_t vertex_count;
    int32_t *labels; /* HSBM_UNASSIGNED for an isolated vertex */
} hsbmi_clustering;

/* Replaces the clustering's graph by that of `clusters` of `graph`, which may be the same one. It
 * numbers `clusters` from 0, and `scratch` has as many places. */
hsbm_status hsbmi_clustering_contract(hsbmi_clustering *self, const hsbmi_link_graph *graph,
                                      int32_t *clusters, int32_t *scratch);

/* Makes a partition of k blocks, after the mergers that cost the least modularity. */
hsbm_status hsbmi_clustering_start(hsbmi_clustering *clustering, int32_t k, hsbm_partition **start);

void hsbmi_clustering_free(hsbmi_clustering *clustering);

#endif

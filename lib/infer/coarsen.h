/* The coarsening start: local moves and aggregation by modularity, then merging down. */
#ifndef HSBMI_INFER_COARSEN_H
#define HSBMI_INFER_COARSEN_H

#include "infer/link_graph.h"

/* Clusters of the vertices, and the graph between them. */
typedef struct {
    hsbmi_arena arena; /* holds the graph */
    hsbmi_link_graph graph;
    int32_t vertex_count, label_count;
    int32_t *labels; /* the vertices' come first, with HSBM_UNASSIGNED for an isolated one */
} hsbmi_clustering;

/* Makes clusters until modularity gains no more, at a finer resolution if that leaves fewer than
 * `least`. Free the result on failure too. */
hsbm_status hsbmi_clustering_make(hsbm_context *context, const hsbmi_layout *layout, int32_t least,
                                  uint64_t seed, hsbmi_clustering *clustering);

/* Merges the pairs that cost the least modularity until at most k clusters are left. */
hsbm_status hsbmi_clustering_merge(hsbmi_clustering *clustering, int32_t k);

/* Merges, and makes a partition of k blocks from what is left. */
hsbm_status hsbmi_clustering_start(hsbmi_clustering *clustering, int32_t k, hsbm_partition **start);

/* The number of equal clusters that would have the same entropy, which tiny ones hardly change. */
int32_t hsbmi_clustering_effective_count(const hsbmi_clustering *clustering);

/* Unassigns the clusters that are whole components, and under half the typical size. */
hsbm_status hsbmi_clustering_drop_islets(hsbmi_clustering *clustering);

void hsbmi_clustering_free(hsbmi_clustering *clustering);

#endif

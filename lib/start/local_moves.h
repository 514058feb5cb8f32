/* Louvain's first step: each node moves to the cluster where modularity gains most. */
#ifndef HSBMI_START_LOCAL_MOVES_H
#define HSBMI_START_LOCAL_MOVES_H

#include "start/link_graph.h"

/* Improves `clusters`, which are numbered below the count of nodes. If `within` is not NULL, a node
 * heeds only those that it shares this with. */
hsbm_status hsbmi_move_nodes(hsbm_context *context, const hsbmi_link_graph *graph,
                             double resolution, const int32_t *within, int32_t *clusters);

#endif

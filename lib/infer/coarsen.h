/* The coarsening start: local moves and aggregation by modularity. */
#ifndef HSBMI_INFER_COARSEN_H
#define HSBMI_INFER_COARSEN_H

#include "infer/clustering.h"

/* Makes clusters until modularity gains no more, at a finer resolution if that leaves fewer than
 * `least`. Free the result on failure too. */
hsbm_status hsbmi_clustering_make(hsbm_context *context, const hsbmi_layout *layout, int32_t least,
                                  uint64_t seed, hsbmi_clustering *clustering);

#endif

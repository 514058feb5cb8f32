/* Where each hyperedge belongs. */
#ifndef HSBMI_DESCRIBE_HYPEREDGES_H
#define HSBMI_DESCRIBE_HYPEREDGES_H

#include "describe/description.h"

typedef struct {
    int32_t home, other;
    double probability, mixing;
} hsbmi_edge_facts;

/* Gives one a hyperedge, for hsbmi_free. */
hsbm_status hsbmi_describe_hyperedges(hsbm_context *context, const hsbm_hypergraph *graph,
                                      const hsbm_partition *partition, hsbmi_edge_facts **facts);

#endif

/* Puts a new hypergraph's pins in order. */
#ifndef HSBMI_DATA_SORT_EDGES_H
#define HSBMI_DATA_SORT_EDGES_H

#include <hsbm/base.h>

/* Sorts each hyperedge and drops its repeats, in place. Fails only by being cancelled. */
hsbm_status hsbmi_sort_edges(hsbm_context *context, hsbm_hypergraph *graph);

#endif

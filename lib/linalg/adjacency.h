/* The adjacency matrix (2.2) of part of a hypergraph. */
#ifndef HSBMI_LINALG_ADJACENCY_H
#define HSBMI_LINALG_ADJACENCY_H

#include <hsbm/matrix.h>

/* Entry (i, j), for i != j, is the total weight of the kept hyperedges that hold both, or 0 unless
 * row i and column j are kept. The masks have a byte, 0 or 1, for each hyperedge or vertex. */
hsbm_status hsbmi_adjacency_matrix(hsbm_context *context, const hsbm_hypergraph *graph,
                                   const uint8_t *keep_edge, const uint8_t *keep_row,
                                   const uint8_t *keep_column, hsbm_spectrum spectrum,
                                   hsbm_matrix **matrix);

#endif

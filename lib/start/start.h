/* First partitions, and the matrix and the completion that go with them under the recipe auto. */
#ifndef HSBMI_START_START_H
#define HSBMI_START_START_H

#include <hsbm/options.h>

#include "fit/problem.h"
#include "linalg/kmeans.h"

/* The weighted Bethe Hessian, or the normalised clique expansion. */
hsbm_status hsbmi_regularize(const hsbmi_problem *problem, hsbm_regularization regularization,
                             hsbm_matrix **matrix);

hsbm_status hsbmi_round_points(hsbm_context *context, hsbmi_points points, int32_t k, uint64_t seed,
                               hsbm_partition **start);

/* Rounds a Bethe Hessian's rough directions to k blocks. With HSBM_FIND_K it counts them. */
hsbm_status hsbmi_start_from_hessian(const hsbmi_problem *problem, const hsbm_matrix *bethe,
                                     int32_t k, hsbm_partition **start);

/* The same from the start, with the orders weighed by their size, or with `learn` by their signal.
 */
hsbm_status hsbmi_start_from_spectrum(const hsbmi_problem *problem, bool learn, int32_t k,
                                      hsbm_partition **start);

/* From 2 to HSBMI_MOST_DENSE_BLOCKS blocks that fall in size and in degree. */
hsbm_status hsbmi_start_from_degrees(const hsbmi_problem *problem, int32_t k,
                                     hsbm_partition **start);

/* Louvain's clusters, merged down to k unless that is HSBM_FIND_K. */
hsbm_status hsbmi_start_from_coarsening(const hsbmi_problem *problem, int32_t k,
                                        hsbm_partition **start);

/* Many small clusters: each vertex follows the one of highest degree that it meets. */
hsbm_status hsbmi_start_from_leaders(const hsbmi_problem *problem, hsbm_partition **start);

/* Spreads labels outwards from the assigned vertices, by the problem's selected orders. */
hsbm_status hsbmi_complete(const hsbmi_problem *problem, const hsbm_partition *partial,
                           hsbm_partition **whole);

#endif

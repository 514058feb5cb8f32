/* A start from known labels alone. */
#ifndef HSBMI_START_WALKS_H
#define HSBMI_START_WALKS_H

#include "fit/problem.h"

/* Labels each vertex by the known vertices that short random walks from it meet first. One that
 * meets none is unassigned. O(k * pins) a step. */
hsbm_status hsbmi_start_from_known(const hsbmi_problem *problem, int32_t k, hsbm_partition **start);

/* Mixes those walks into the dense posterior of a fit with the known labels' k, and relabels. Does
 * nothing unless every block has a known vertex. */
hsbm_status hsbmi_pool_with_walks(const hsbmi_problem *problem, hsbm_partition *fit);

#endif

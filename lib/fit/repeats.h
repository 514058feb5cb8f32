/* The models take a vertex's hyperedges to be independent. A team that meets three times is not. */
#ifndef HSBMI_FIT_REPEATS_H
#define HSBMI_FIT_REPEATS_H

#include "fit/problem.h"

/* Lowers the confidences of a result and its levels, as far as each vertex's hyperedges repeat each
 * other. The labels and the scores stay. O(pins). */
hsbm_status hsbmi_discount_repeats(const hsbmi_problem *problem, hsbm_partition *result);

#endif

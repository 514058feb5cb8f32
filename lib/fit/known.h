/* Known labels: making a start agree with them, and a fit honest about their reach. */
#ifndef HSBMI_FIT_KNOWN_H
#define HSBMI_FIT_KNOWN_H

#include "fit/problem.h"

/* Gives each block of a partition its number among `*k`, by the known labels. With HSBM_FIND_K
 * several may get the same, and `*k` becomes their count. */
hsbm_status hsbmi_name_by_known(const hsbmi_problem *problem, const hsbm_partition *partition,
                                int32_t *k, int32_t *names);

/* Renames the start's blocks to agree with the known labels, which it then takes. The result has k
 * blocks, which is at least as many as either has. */
hsbm_status hsbmi_agree_with_known(const hsbmi_problem *problem, const hsbm_partition *start,
                                   int32_t k, hsbm_partition **agreed);

/* A component without a known vertex settles on some block, but has no ground to prefer that name.
 * So it gets the prior, which the known labels inform. `graph` is the problem's. */
hsbm_status hsbmi_reset_unanchored(const hsbmi_problem *problem, const hsbm_hypergraph *graph,
                                   hsbm_partition *fit);

#endif

/* From a fit of the urn model to starts with more blocks or fewer, and the evidence that compares
 * them. */
#ifndef HSBMI_INFER_REGROUP_H
#define HSBMI_INFER_REGROUP_H

#include "infer/problem.h"

/* Cuts every block in two, by its own slowest mode. Free the start on failure too. */
hsbm_status hsbmi_halve_blocks(const hsbmi_problem *problem, const hsbm_partition *fit,
                               hsbm_partition **start);

/* Drops the empty blocks and merges a few pairs on the way to `k`: those that lose the least
 * likelihood. Towards HSBM_FIND_K, the loss is weighed against the entropy saved. A start that
 * would have too few blocks gets empty ones. */
hsbm_status hsbmi_merge_blocks(const hsbmi_problem *problem, const hsbm_partition *fit, int32_t k,
                               hsbm_partition **start);

/* The score with the fit's labels as the only possible ones. Unlike the score itself, it isn't
 * raised by blocks that blur into each other. */
hsbm_status hsbmi_score_labels(const hsbmi_problem *problem, const hsbm_partition *fit,
                               double *score);

#endif

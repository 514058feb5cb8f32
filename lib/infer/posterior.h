/* From beliefs to the labels and confidences that a caller gets. */
#ifndef HSBMI_INFER_POSTERIOR_H
#define HSBMI_INFER_POSTERIOR_H

#include "data/partition.h"
#include "infer/problem.h"

/* Labels each vertex by its dense probabilities. An isolated vertex gets the prior. */
void hsbmi_posterior_label(const hsbmi_problem *problem, const double *prior,
                           hsbm_partition *partition);

/* Labels the hubs, fills empty blocks, makes known vertices certain and, without structure, all
 * others ignorant, and sets the expected accuracy. */
hsbm_status hsbmi_posterior_finish(const hsbmi_problem *problem, hsbm_partition *partition);

#endif

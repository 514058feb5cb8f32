/* From beliefs to the labels and confidences that a caller gets. */
#ifndef HSBMI_FIT_POSTERIOR_H
#define HSBMI_FIT_POSTERIOR_H

#include "data/partition.h"
#include "fit/problem.h"

/* Labels each vertex by its dense probabilities. An isolated vertex gets the prior. */
void hsbmi_posterior_label(const hsbmi_problem *problem, const double *prior,
                           hsbm_partition *partition);

/* Lists the `most` largest of k shares, in room for all k, and gives how many. */
int32_t hsbmi_list_prior(const double *shares, int32_t k, int32_t most, hsbmi_chance *prior);

/* Makes a result of a fit: fills empty blocks, makes known vertices certain and, if the fit tells
 * nothing, all others ignorant, and sets the expected accuracy. */
hsbm_status hsbmi_posterior_finish(const hsbmi_problem *problem, hsbm_partition *partition);

#endif

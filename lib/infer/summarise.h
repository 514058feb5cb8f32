/* The one partition that best stands for a posterior. */
#ifndef HSBMI_INFER_SUMMARISE_H
#define HSBMI_INFER_SUMMARISE_H

#include "infer/problem.h"

/* Relabels doubtful vertices so as to raise the normalised mutual information that the labels are
 * expected to have with the true blocks. A block that loses all its vertices is dropped, and its
 * probabilities go to the label that took most of them. Leaves a sparse posterior as it is. */
hsbm_status hsbmi_summarise_posterior(const hsbmi_problem *problem, hsbm_partition *result);

#endif

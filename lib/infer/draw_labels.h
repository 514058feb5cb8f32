/* Fitting the urn model by Gibbs sampling. Unlike messages, drawn labels aren't misled by the short
 * loops that wide hyperedges make. */
#ifndef HSBMI_INFER_DRAW_LABELS_H
#define HSBMI_INFER_DRAW_LABELS_H

#include "infer/model.h"
#include "infer/problem.h"

/* Starts from the labels of `partition`, and gives it the likeliest ones, a posterior, its
 * convergence, and its score before the cost of the parameters. */
hsbm_status hsbmi_draw_labels(const hsbmi_problem *problem, hsbmi_model *model,
                              const hsbmi_weighting *weighting, hsbm_partition *partition);

#endif

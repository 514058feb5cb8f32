/* Fitting any model but the paper's by Gibbs sampling, in time and memory that don't grow with k.
 * Unlike messages, drawn labels aren't misled by short loops. */
#ifndef HSBMI_FIT_GIBBS_H
#define HSBMI_FIT_GIBBS_H

#include "fit/model.h"
#include "fit/problem.h"

/* Starts from one label a vertex. The fit has a sparse posterior and its convergence, and no score
 * or parameters. */
hsbm_status hsbmi_gibbs(const hsbmi_problem *problem, hsbmi_model *model, const int32_t *start,
                        hsbm_partition **fit);

#endif

/* What the degrees alone say about which model may hold. */
#ifndef HSBMI_FIT_DEGREES_H
#define HSBMI_FIT_DEGREES_H

#include "fit/model.h"

/* Whether the degrees inside each block of `labels` could be a sample of a Poisson law, as the
 * paper's model has them. NULL labels put all vertices in one block. */
hsbm_status hsbmi_degrees_are_poisson(hsbm_context *context, const hsbmi_layout *layout,
                                      const int32_t *labels, int32_t k, bool *poisson);

/* The log-evidence that the paper's model gains from the degrees alone. The other models are given
 * the degrees, so it is taken off before they are compared. */
double hsbmi_degree_evidence(const hsbmi_model *model, double *scratch);

/* The mean number of other hyperedges at a pin, over the mean degree: 1 by Poisson's law. */
double hsbmi_excess_degree_ratio(const hsbmi_layout *layout);

#endif

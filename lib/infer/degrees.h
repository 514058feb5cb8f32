/* What the degrees alone say about which model may hold. */
#ifndef HSBMI_INFER_DEGREES_H
#define HSBMI_INFER_DEGREES_H

#include "infer/model.h"

/* Whether the degrees vary no more than Poisson's law has them, a few hubs apart. */
bool hsbmi_degrees_are_even(const hsbmi_layout *layout);

/* Whether they vary little more than that inside each block of `labels`. */
hsbm_status hsbmi_degrees_follow_blocks(hsbm_context *context, const hsbmi_layout *layout,
                                        const hsbm_partition *partition, bool *follow);

/* The log-evidence that the paper's model gains from the degrees alone. The other models are given
 * the degrees, so it is taken off before they are compared. */
double hsbmi_degree_evidence(const hsbmi_model *model, double *scratch);

/* The mean number of other hyperedges at a pin, over the mean degree: 1 by Poisson's law. */
double hsbmi_excess_degree_ratio(const hsbmi_layout *layout);

#endif

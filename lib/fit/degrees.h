/* What the degrees alone say about which model may hold. */
#ifndef HSBMI_FIT_DEGREES_H
#define HSBMI_FIT_DEGREES_H

#include "fit/model.h"

/* Whether the degrees are Poisson inside each block of a partition that labels every vertex. */
hsbm_status hsbmi_degrees_follow_blocks(hsbm_context *context, const hsbmi_layout *layout,
                                        const hsbm_partition *partition, bool *follow);

/* The log-evidence that the paper's model gains from the degrees alone. The other models are given
 * the degrees, so it is taken off before they are compared. */
double hsbmi_degree_evidence(const hsbmi_model *model, double *scratch);

/* The mean number of other hyperedges at a pin, over the mean degree: 1 by Poisson's law. */
double hsbmi_excess_degree_ratio(const hsbmi_layout *layout);

#endif

/* Learning a model's rates from what its hyperedges say. */
#ifndef HSBMI_FIT_LEARN_H
#define HSBMI_FIT_LEARN_H

#include "fit/model.h"

/* Moves the rates towards the maximum of the likelihood that the tallies came from. Under the urn
 * model they need only their slopes and curvatures, and under the others all but those. Gives
 * about what the likelihood stands to gain. */
double hsbmi_model_learn_rates(hsbmi_model *model, hsbmi_group_tally *tallies);

/* What freeing the purities is likely to gain, in nats. */
double hsbmi_model_impurity_gain(const hsbmi_model *model, const hsbmi_group_tally *tallies);

void hsbmi_tally_add(hsbmi_group_tally *sum, const hsbmi_group_tally *tally, double times);

#endif

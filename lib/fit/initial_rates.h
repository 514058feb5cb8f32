/* Rates and weights to begin with, before anything is learned. */
#ifndef HSBMI_FIT_INITIAL_RATES_H
#define HSBMI_FIT_INITIAL_RATES_H

#include "fit/model.h"

/* The weight of an order about which only its size is known, up to a common factor. */
double hsbmi_weight_by_size(int32_t size);

/* The factor that brings weights, one a group, to the given signal: the sum over the orders of
 * (m - 1) * excess degree * weight^2. Gives 0 if all are 0. */
double hsbmi_scale_to_signal(const hsbmi_layout *layout, const double *weights, double signal);

/* Sets the model's volumes from rough labels and, if `learning`, its shares and rates too.
 * The rates are raised to `signal` if they fall short of it. */
hsbm_status hsbmi_model_guess(hsbm_context *context, hsbmi_model *model, const int32_t *labels,
                              bool learning, double signal);

#endif

/* A weight for each order, without labels. */
#ifndef HSBMI_START_ORDER_WEIGHTS_H
#define HSBMI_START_ORDER_WEIGHTS_H

#include "layout/layout.h"

/* Makes parameters for k blocks that list every order of the layout. With `learn` the fidelities
 * are estimates, if any weighting shows a signal. Otherwise they go by size, at a signal of 1. */
hsbm_status hsbmi_weigh_orders(hsbm_context *context, const hsbmi_layout *layout, int32_t k,
                               bool learn, uint64_t seed, hsbm_params **params);

#endif

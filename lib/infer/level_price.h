/* What a finer level of blocks must gain on data far from the model, where nearly any gains a
 * little. */
#ifndef HSBMI_INFER_LEVEL_PRICE_H
#define HSBMI_INFER_LEVEL_PRICE_H

#include <hsbm/base.h>

/* Of a fit's shares, and at least that of two equal blocks. */
double hsbmi_entropy_of(const hsbm_partition *fit);

/* Fits of different k are compared by their score over this.
 * It rises faster past `far_entropy`. */
double hsbmi_level_price(const hsbm_partition *fit, double far_entropy);

#endif

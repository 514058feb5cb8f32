#include "infer/level_price.h"

#include <math.h>

#include <hsbm/params.h>

#include "data/partition.h"

/* The score of real blocks grows in proportion to their entropy. A finer level must gain the first
 * share of that, and the second once it is far finer than coarsening's own. */
static const double NEAR_SHARE = 0.2;
static const double FAR_SHARE = 0.8;

double hsbmi_entropy_of(const hsbm_partition *fit)
{
    double entropy = 0;
    for (int32_t t = 0; t < fit->k; t++) {
        entropy -= hsbm_params_share(fit->params, t) * log(hsbm_params_share(fit->params, t));
    }
    return fmax(entropy, M_LN2);
}

double hsbmi_level_price(const hsbm_partition *fit, double far_entropy)
{
    double fineness = hsbmi_entropy_of(fit) / far_entropy;
    return pow(fineness, fineness > 1 ? FAR_SHARE : NEAR_SHARE);
}

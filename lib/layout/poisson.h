/* Whether degrees could be a sample of a Poisson law, as the paper's model has them in a block. */
#ifndef HSBMI_LAYOUT_POISSON_H
#define HSBMI_LAYOUT_POISSON_H

#include <math.h>
#include <stdbool.h>

#include "core/tuning.h"

/* Of the degrees above 0. */
typedef struct {
    double count, sum, square;
} hsbmi_moments;

static inline void hsbmi_moments_add(hsbmi_moments *moments, double degree)
{
    moments->count += degree > 0;
    moments->sum += degree;
    moments->square += degree * degree;
}

/* The mean number of other hyperedges at a pin is the law's mean, whether or not the vertices of
 * degree 0 are listed. Gives how far the sum of the degrees falls short of what that predicts. */
static inline double hsbmi_poisson_surplus(hsbmi_moments moments)
{
    double mean = fmax(moments.square / fmax(moments.sum, 1) - 1, 1e-9);
    return moments.count * mean / -expm1(-mean) - moments.sum;
}

/* Equal degrees are off by 1 a vertex, so a sample too small to tell those apart must come closer.
 */
static inline bool hsbmi_is_poisson(double surplus, double count)
{
    return fabs(surplus) <= fmin(HSBMI_POISSON_ERRORS * sqrt(2 * count), count / 3);
}

#endif

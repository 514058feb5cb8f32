#include "model/probability.h"

#include <math.h>

#include "core/context.h"

enum {
    /* Up to here a sum is both quick and more exact than a difference of log-gammas. */
    LONGEST_SUM = 256
};

static const double rounding_slack = 1e-9;

static double log_factorial(double x)
{
    int sign = 0;
    return lgamma_r(x + 1, &sign);
}

double hsbmi_log_binomial(double x, int32_t j)
{
    if (j > 0 && x <= j - 1) {
        return -INFINITY;
    }
    if (j > LONGEST_SUM) {
        return log_factorial(x) - log_factorial(x - j) - log_factorial(j);
    }
    double sum = 0;
    for (int32_t i = 0; i < j; i++) {
        sum += log((x - i) / (j - i));
    }
    return sum;
}

hsbmi_chances hsbmi_order_chances(const hsbmi_order *order, double log_difference,
                                  int32_t vertex_count)
{
    if (order->order > vertex_count) {
        return (hsbmi_chances){-INFINITY, -INFINITY};
    }
    double log_sets = hsbmi_log_binomial(vertex_count, order->order - 1);
    return (hsbmi_chances){log(order->b) - log_sets, log_difference - log_sets};
}

hsbm_status hsbmi_check_blocks_fit(hsbm_context *context, const hsbm_params *params,
                                   int32_t vertex_count)
{
    if (vertex_count < params->k) {
        return hsbmi_fail(context, HSBM_ERROR_ARGUMENT,
                          "the vertex count is %d, but must be at least k, which is %d",
                          vertex_count, params->k);
    }
    return HSBM_OK;
}

hsbm_status hsbmi_check_order_fits(hsbm_context *context, const hsbmi_order *order,
                                   int32_t vertex_count)
{
    if (order->order > vertex_count) {
        return hsbmi_fail(context, HSBM_ERROR_ARGUMENT,
                          "order %d needs at least that many vertices, but there are %d",
                          order->order, vertex_count);
    }
    return HSBM_OK;
}

hsbm_status hsbmi_check_chances(hsbm_context *context, const hsbmi_order *order,
                                hsbmi_chances chances, int32_t vertex_count)
{
    double inside = exp(chances.log_base) + exp(chances.log_excess);
    if (inside > 1 + rounding_slack) {
        return hsbmi_fail(context, HSBM_ERROR_ARGUMENT,
                          "order %d: the probability a / C(%d, %d) is %.10g, which is above 1; "
                          "lower a or use more vertices",
                          order->order, vertex_count, order->order - 1, inside);
    }
    return HSBM_OK;
}

/* Hyperedge probabilities, in logarithms: C(n, m - 1) and a_m both overflow for large orders. */
#ifndef HSBMI_MODEL_PROBABILITY_H
#define HSBMI_MODEL_PROBABILITY_H

#include "data/params.h"

/* The logarithm of x (x - 1) ... (x - j + 1) / j! for a real x > j - 1, and else minus infinity. */
double hsbmi_log_binomial(double x, int32_t j);

/* The logarithms of b_m / C(n, m - 1), and of what a set inside a block has on top of that. */
typedef struct {
    double log_base, log_excess;
} hsbmi_chances;

/* `log_difference` is that of a_m - b_m. An order above the vertex count has no chance. */
hsbmi_chances hsbmi_order_chances(const hsbmi_order *order, double log_difference,
                                  int32_t vertex_count);

/* Refuses more blocks than vertices. */
hsbm_status hsbmi_check_blocks_fit(hsbm_context *context, const hsbm_params *params,
                                   int32_t vertex_count);

/* Refuses an order above the vertex count. */
hsbm_status hsbmi_check_order_fits(hsbm_context *context, const hsbmi_order *order,
                                   int32_t vertex_count);

/* Refuses a probability above 1 by more than rounding. */
hsbm_status hsbmi_check_chances(hsbm_context *context, const hsbmi_order *order,
                                hsbmi_chances chances, int32_t vertex_count);

#endif

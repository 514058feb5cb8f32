/* The paper's quantities, for the stages. */
#ifndef HSBMI_MODEL_THEORY_H
#define HSBMI_MODEL_THEORY_H

#include <hsbm/theory.h>

#include "data/params.h"

/* mu_m = (a_m - b_m) / k^(m - 1): the part of an order's mean degree that tells of the blocks. */
static inline double hsbmi_planted_degree(const hsbmi_order *order)
{
    return order->degree * order->fidelity * order->purity * order->purity;
}

typedef struct {
    double signal, noise;
} hsbmi_snr_sums;

/* Adds an order to the two sums of (1.2), and gives the SNR so far. */
double hsbmi_snr_add(hsbmi_snr_sums *sums, const hsbmi_order *order);

/* hsbm_theory without its checks. An order above the vertex count adds nothing. */
double hsbmi_quantity(const hsbm_params *params, int32_t vertex_count, double nu,
                      hsbm_quantity quantity);

/* Refuses a vertex count at which the parameters describe no model. */
hsbm_status hsbmi_check_model_size(hsbm_context *context, const hsbm_params *params,
                                   int32_t vertex_count);

#endif

/* Model parameters: k blocks, and the rates of each order (hyperedge size).
 *
 * An order m has two equivalent descriptions. The paper's is a_m inside a block and b_m elsewhere.
 * The other is the mean degree d_m and the fidelity, the share of its hyperedges that have a home
 * block: with mu_m = (a_m - b_m) * sum of share^m over the blocks, d_m = mu_m + b_m and the
 * fidelity is mu_m / d_m. Purity is the chance that a member of such a hyperedge is drawn from the
 * home block and not from anywhere; in the paper it is 1. */
#ifndef HSBM_PARAMS_H
#define HSBM_PARAMS_H

#include <hsbm/base.h>

HSBM_BEGIN_DECLS

/* Makes parameters for k >= 1 equal blocks, with no orders yet. */
HSBM_API hsbm_status hsbm_params_new(hsbm_context *context, int32_t k, hsbm_params **params);

HSBM_API void hsbm_params_free(hsbm_params *params);

/* Adds or replaces an order >= 2 by the paper's a >= b >= 0. */
HSBM_API hsbm_status hsbm_params_set_order(hsbm_context *context, hsbm_params *params,
                                           int32_t order, double a, double b);

/* Adds or replaces an order >= 2 by its mean degree >= 0, and its fidelity and purity in [0, 1]. */
HSBM_API hsbm_status hsbm_params_set_order_by_degree(hsbm_context *context, hsbm_params *params,
                                                     int32_t order, double degree, double fidelity,
                                                     double purity);

/* Sets the blocks' relative sizes: k positive numbers, scaled here to sum to 1. Each order keeps
 * the description that it was set by. */
HSBM_API hsbm_status hsbm_params_set_shares(hsbm_context *context, hsbm_params *params,
                                            const double *shares, int64_t share_count);

HSBM_API int32_t hsbm_params_k(const hsbm_params *params);
HSBM_API int32_t hsbm_params_order_count(const hsbm_params *params);

/* The orders rise with `index`, from 0. Returns 0 if there is no such index. */
HSBM_API int32_t hsbm_params_order_at(const hsbm_params *params, int32_t index);

/* The values of one order, or NaN if it isn't listed. a is infinite where it exceeds a double. */
HSBM_API double hsbm_params_a(const hsbm_params *params, int32_t order);
HSBM_API double hsbm_params_b(const hsbm_params *params, int32_t order);
HSBM_API double hsbm_params_degree(const hsbm_params *params, int32_t order);
HSBM_API double hsbm_params_fidelity(const hsbm_params *params, int32_t order);
HSBM_API double hsbm_params_purity(const hsbm_params *params, int32_t order);

/* How far two members of a hyperedge of this order tell each other's block: fidelity * purity^2.
 * The recipe auto weighs the order by it. 0 if the order isn't listed. */
HSBM_API double hsbm_params_weight(const hsbm_params *params, int32_t order);

/* A block's share of the vertices, or NaN if there is no such block. */
HSBM_API double hsbm_params_share(const hsbm_params *params, int32_t block);

/* 1 if the parameters were fitted under the degree-corrected model, 0 under the paper's. */
HSBM_API int32_t hsbm_params_degree_corrected(const hsbm_params *params);

/* 1 if they were fitted under the urn model, a degree-corrected one in which each hyperedge has its
 * own mixture of blocks. Only an order's weight was then fitted: its fidelity and purity are a pair
 * that gives that weight. */
HSBM_API int32_t hsbm_params_urn(const hsbm_params *params);

/* How far the hyperedges' weights inform. A hyperedge of w times the typical weight has w to this
 * power times the odds of having a home. It is 0 for weights that say nothing, and 1 until it is
 * learned. Since 1.1. */
HSBM_API double hsbm_params_weight_power(const hsbm_params *params);

HSBM_END_DECLS

#endif

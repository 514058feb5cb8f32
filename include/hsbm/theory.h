/* The paper's quantities. Numbers in parentheses are those of its formulas. */
#ifndef HSBM_THEORY_H
#define HSBM_THEORY_H

#include <hsbm/base.h>

HSBM_BEGIN_DECLS

typedef int32_t hsbm_quantity;
enum {
    /* The sum of (m - 1) * degree * weight^2. Equal blocks are detectable once it exceeds 1. */
    HSBM_QUANTITY_SIGNAL = 0,
    HSBM_QUANTITY_SNR = 1,           /* (1.2) */
    HSBM_QUANTITY_D = 2,             /* (1.4a) */
    HSBM_QUANTITY_ROW_SUM_LIMIT = 3, /* 20 * M_max * d */
    HSBM_QUANTITY_C = 4,             /* C_M(k) of (1.3) */

    /* Theorems 1.6 and 1.7. They are asymptotic bounds, and predict nothing at ordinary sizes. */
    HSBM_QUANTITY_RHO = 5,
    HSBM_QUANTITY_GAMMA = 6,

    /* The rest depend on the vertex count. */
    HSBM_QUANTITY_ALPHA = 7,             /* (2.4) */
    HSBM_QUANTITY_BETA = 8,              /* (2.4) */
    HSBM_QUANTITY_ALPHA_BAR = 9,         /* (5.6) */
    HSBM_QUANTITY_BETA_BAR = 10,         /* (5.6) */
    HSBM_QUANTITY_EIGENVALUE_FIRST = 11, /* Lemma 2.3: the largest eigenvalue of E A */
    HSBM_QUANTITY_EIGENVALUE_BLOCK = 12, /* its eigenvalues 2 to k */
    HSBM_QUANTITY_EIGENVALUE_REST = 13,  /* its eigenvalues k + 1 to n */
    HSBM_QUANTITY_MU_CORRECT = 14,       /* Algorithm 3's threshold (5.22) */
    HSBM_QUANTITY_MU_MERGE = 15,         /* Algorithm 4's threshold (5.30) */
    HSBM_QUANTITY_MU_BINARY = 16         /* Algorithm 6's threshold, from Appendix C.2 */
};

/* Computes a quantity over all the orders of `params`, for equal blocks as in the paper. The
 * options give nu. `vertex_count` may be 0 where the quantity doesn't depend on it; elsewhere it
 * must be at least k and make no probability exceed 1. Only d and the row sum limit can be
 * infinite, where they exceed a double. O(sum of the orders). */
HSBM_API hsbm_status hsbm_theory(hsbm_context *context, const hsbm_params *params,
                                 int32_t vertex_count, const hsbm_options *options,
                                 hsbm_quantity quantity, double *value);

/* Algorithm 1, which needs no hypergraph: keeps the subset of orders with the best SNR. If no order
 * has any signal it keeps them all. O(orders * log orders). */
HSBM_API hsbm_status hsbm_theory_select(hsbm_context *context, const hsbm_params *params,
                                        hsbm_params **selected);

HSBM_END_DECLS

#endif

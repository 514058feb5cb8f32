/* Options for the stages and for hsbm_cluster. NULL options mean the defaults. */
#ifndef HSBM_OPTIONS_H
#define HSBM_OPTIONS_H

#include <hsbm/base.h>

HSBM_BEGIN_DECLS

typedef int32_t hsbm_recipe;
enum {
    HSBM_RECIPE_AUTO = 0, /* weighted orders, Bethe Hessian, belief propagation: the default */
    HSBM_RECIPE_PAPER = 1 /* the algorithms of Dumitriu, Wang and Zhu */
};

/* What hsbm_regularize makes under the recipe auto. */
typedef int32_t hsbm_regularization;
enum {
    HSBM_REGULARIZATION_BETHE = 0, /* the weighted Bethe Hessian: the default */
    HSBM_REGULARIZATION_DEGREE = 1 /* the clique expansion, normalised by degree plus mean degree */
};

/* How hsbm_correct and hsbm_merge vote under the recipe paper. */
typedef int32_t hsbm_vote;
enum {
    HSBM_VOTE_LARGEST = 0,  /* the block with the largest count: the default */
    HSBM_VOTE_THRESHOLD = 1 /* the paper's thresholds, which can leave a vertex unassigned */
};

HSBM_API hsbm_status hsbm_options_new(hsbm_context *context, hsbm_options **options);
HSBM_API void hsbm_options_free(hsbm_options *options);

HSBM_API hsbm_status hsbm_options_set_recipe(hsbm_context *context, hsbm_options *options,
                                             hsbm_recipe recipe);

/* The default is 1. Each stage draws from its own stream, so one seed for all is safe. */
HSBM_API hsbm_status hsbm_options_set_seed(hsbm_context *context, hsbm_options *options,
                                           uint64_t seed);

/* Auto: trades time for more starts, from 1 to 100. At 1, hsbm_cluster with k given is the five
 * stages. The default, 2, adds starts and hsbm_refine only where the first is in doubt. Higher
 * values always do, and repeat the search with other seeds. */
HSBM_API hsbm_status hsbm_options_set_effort(hsbm_context *context, hsbm_options *options,
                                             int32_t effort);

/* Auto: the assigned vertices of `known` keep their labels, and the rest are inferred. The options
 * keep their own reference to it. NULL clears it. */
HSBM_API hsbm_status hsbm_options_set_known(hsbm_context *context, hsbm_options *options,
                                            const hsbm_partition *known);

/* Auto: hsbm_cluster searches from these labels in place of its own starts. Any vertex may be
 * unassigned, and their k need not be the one sought. It is quickest from an earlier answer. The
 * options keep their own reference. NULL clears it. Since 1.1. */
HSBM_API hsbm_status hsbm_options_set_start(hsbm_context *context, hsbm_options *options,
                                            const hsbm_partition *start);

/* Auto: with 1, the default, correction learns the parameters. With 0 it keeps those it is given.
 */
HSBM_API hsbm_status hsbm_options_set_learning(hsbm_context *context, hsbm_options *options,
                                               int32_t learning);

HSBM_API hsbm_status hsbm_options_set_regularization(hsbm_context *context, hsbm_options *options,
                                                     hsbm_regularization regularization);

/* The most sweeps or matrix products that one fit or search may take. The eigensolver takes up to
 * ten to set up, and counts M M' as one. 0, the default, lets each choose. */
HSBM_API hsbm_status hsbm_options_set_iteration_limit(hsbm_context *context, hsbm_options *options,
                                                      int32_t limit);

/* The eigensolver's residual, relative to the matrix's norm, in [0, 1). 0, the default, means 1e-5
 * for hsbm_matrix_eigenvectors, and as rough as rounding to labels allows for hsbm_spectral. */
HSBM_API hsbm_status hsbm_options_set_tolerance(hsbm_context *context, hsbm_options *options,
                                                double tolerance);

HSBM_API hsbm_status hsbm_options_set_vote(hsbm_context *context, hsbm_options *options,
                                           hsbm_vote vote);

/* Paper: the accuracy nu, in (0, 1), that the thresholds assume of a start. The default is 0.75. */
HSBM_API hsbm_status hsbm_options_set_nu(hsbm_context *context, hsbm_options *options, double nu);

/* Paper: rows whose sum exceeds `limit` are zeroed. 0, the default, means 20 * M_max * d. Infinity
 * keeps every row. */
HSBM_API hsbm_status hsbm_options_set_row_sum_limit(hsbm_context *context, hsbm_options *options,
                                                    double limit);

HSBM_END_DECLS

#endif

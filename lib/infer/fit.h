/* Fitting the model from a start, and choosing among models by the score. */
#ifndef HSBMI_INFER_FIT_H
#define HSBMI_INFER_FIT_H

#include "infer/problem.h"

/* Fits k blocks, those of the problem's parameters, from one label a vertex. The result has a
 * score, a posterior and parameters, and counts repeated hyperedges once. */
hsbm_status hsbmi_fit(const hsbmi_problem *problem, const int32_t *start, hsbm_partition **fit);

/* The same under the urn model alone. */
hsbm_status hsbmi_fit_urn(const hsbmi_problem *problem, const int32_t *start, hsbm_partition **fit);

/* Whether the urn model may be used for k blocks. */
bool hsbmi_urn_fits(const hsbmi_problem *problem, int32_t k);

/* May replace the fit by one in which heavy hyperedges count in full, with the same parameters and
 * score. */
hsbm_status hsbmi_fit_full_weights(const hsbmi_problem *problem, hsbm_partition **fit);

/* The mean purity of the pins whose hyperedges have a home. */
double hsbmi_mean_purity(const hsbm_params *params);

/* Whether the shares differ no more than chance has them, over this many vertices. */
bool hsbmi_has_equal_blocks(const hsbm_params *params, int32_t vertex_count);

/* Whether the hypergraph, with this fit, could well be a sample of the model. */
bool hsbmi_fit_is_modelled(const hsbmi_problem *problem, const hsbm_partition *fit);

#endif

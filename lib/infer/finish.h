/* From the chosen fit to a result. */
#ifndef HSBMI_INFER_FINISH_H
#define HSBMI_INFER_FINISH_H

#include "infer/problem.h"

/* Replaces a fit with home blocks by one of the urn model, if that is worth trying and wins. */
hsbm_status hsbmi_challenge_by_urn(const hsbmi_problem *problem, hsbm_partition **fit);

/* Begins with that challenge, and may replace the fit again. The result has the hyperedges' full
 * weights, and no empty block. */
hsbm_status hsbmi_finish(const hsbmi_problem *problem, hsbm_partition **fit);

#endif

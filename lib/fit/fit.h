/* Fitting k blocks from a start, and choosing among the models by the score. */
#ifndef HSBMI_FIT_FIT_H
#define HSBMI_FIT_FIT_H

#include "fit/model.h"
#include "fit/problem.h"

/* The most blocks that a search fits with messages, or starts from the spectrum. */
int32_t hsbmi_most_dense_blocks(const hsbmi_problem *problem);

/* Each fit has a posterior, a score and parameters. A start's vertices may be unassigned. */

/* Under the model that scores best, or without learning under that of the problem's parameters.
 * Messages serve where the blocks are few. Free the fit on failure too. */
hsbm_status hsbmi_fit(const hsbmi_problem *problem, const hsbm_partition *start,
                      hsbm_partition **fit);

/* By sampling the urn model, which stands up best to a rough start. */
hsbm_status hsbmi_fit_urn(const hsbmi_problem *problem, const hsbm_partition *start,
                          hsbm_partition **fit);

/* Under the paper's model. The fit replaces `*best` if that model holds, and it scores higher. */
hsbm_status hsbmi_fit_paper(const hsbmi_problem *problem, const hsbm_partition *start,
                            hsbm_partition **best);

/* With messages if `like` had them, and else by sampling the model that scores the start best. */
hsbm_status hsbmi_refit(const hsbmi_problem *problem, const hsbm_partition *like,
                        const hsbm_partition *start, hsbm_partition **fit);

/* Replaces a fit by one without the blocks that are no vertex's label, if it has any. */
hsbm_status hsbmi_drop_empty_blocks(const hsbmi_problem *problem, hsbm_partition **fit);

/* Whether the hypergraph could be a sample of the paper's model with this fit's parameters, or is
 * tree-like and a sample of the pure one. Nothing is then left that other models could explain. */
bool hsbmi_fit_is_complete(const hsbm_partition *fit);

/* Keeps in `*best` the one that scores higher, or on a tie the old one, and frees the other. Either
 * may be NULL. True if `other` was kept. */
bool hsbmi_keep_better(hsbm_partition **best, hsbm_partition *other);

#endif

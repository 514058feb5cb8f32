/* The one score: the log-evidence that a partition's beliefs gain over having no blocks. */
#ifndef HSBMI_FIT_SCORE_H
#define HSBMI_FIT_SCORE_H

#include "fit/model.h"
#include "fit/problem.h"

/* Scores the beliefs, or else the bare labels, under one model, and moves none of them. It fits the
 * parameters, from the partition's if it has any, and puts them and the score into the partition.
 * `likelihood`, which may be NULL, gets the hyperedges' part of the score. */
hsbm_status hsbmi_score(const hsbmi_problem *problem, hsbmi_model_kind kind,
                        hsbm_partition *partition, double *likelihood);

/* Whether the hyperedges' likelihood in some block of bare labels is more than their entropy there,
 * under the urn model with rates that are guessed from them. One pass. */
hsbm_status hsbmi_some_block_pays(const hsbmi_problem *problem, const hsbm_partition *partition,
                                  bool *pays);

/* The score of k blocks about which nothing is believed: the least that their parameters cost. */
hsbm_status hsbmi_blank_score(const hsbmi_problem *problem, int32_t k, double *blank);

/* Whether beliefs with this score say more than those that give the blank score. */
static inline bool hsbmi_tells_something(double score, double blank)
{
    return score > fmin(blank + HSBMI_LEAST_GAIN, 0);
}

/* Scores a partition that has no parameters under the model of `like`. */
hsbm_status hsbmi_score_like(const hsbmi_problem *problem, const hsbm_partition *like,
                             hsbm_partition *partition);

#endif

/* The moves that change k. docs/inference.md describes the search. */
#ifndef HSBMI_SEARCH_SEARCH_H
#define HSBMI_SEARCH_SEARCH_H

#include <hsbm/cluster.h>

#include "fit/problem.h"

enum {
    /* About the most that a search takes. */
    HSBMI_SEARCH_BYTES_A_PIN = 128
};

/* correct.c */

/* Fits k blocks from `start`, which has k unless there are known labels. `graph` is the problem's.
 * Free the fit on failure too. */
hsbm_status hsbmi_correct(const hsbmi_problem *problem, const hsbm_hypergraph *graph, int32_t k,
                          const hsbm_partition *start, hsbm_partition **fit);

/* heed.c */

/* Makes a result that found its blocks without the known labels agree with them. With HSBM_FIND_K,
 * blocks that they give one name are merged. Free `heeded` on failure too. */
hsbm_status hsbmi_heed_known(const hsbmi_problem *problem, int32_t k, const hsbm_partition *fit,
                             hsbm_partition **heeded);

/* merge.c */

/* The labels of `partition`, merged until they have at most k blocks, or with HSBM_FIND_K as far as
 * their links suggest. Vertices of a dropped block are unassigned. Free it on failure too. */
hsbm_status hsbmi_merge_labels(const hsbmi_problem *problem, const hsbm_partition *partition,
                               int32_t k, hsbm_partition **merged);

/* Replaces a fit by one with fewer blocks, if that scores higher. */
hsbm_status hsbmi_merge_fit(const hsbmi_problem *problem, hsbm_partition **fit);

/* split.c */

/* Finds any number of blocks from nothing; k is only a hint. `*fit` is NULL if there are none.
 * `*exhausted` says that the spectrum has no more, and nothing is left to explain. */
hsbm_status hsbmi_divide(const hsbmi_problem *problem, int32_t k, hsbm_partition **fit,
                         bool *exhausted);

/* Divides each block on its own hyperedges. `*finer` is NULL if none has blocks inside. Otherwise
 * its score is the sum of theirs, and it keeps one probability a vertex, given its block of `fit`.
 */
hsbm_status hsbmi_split_blocks(const hsbmi_problem *problem, const hsbm_partition *fit,
                               hsbm_partition **finer);

/* levels.c */

/* Puts a finished fit among its real levels. `finer` may be NULL, or the splits of a fit much like
 * it. Takes the fit, also on failure. */
hsbm_status hsbmi_find_levels(const hsbmi_problem *problem, hsbm_partition *fit,
                              const hsbm_partition *finer, hsbmi_levels *levels);

/* Gives a result that has no levels those of its own, with the splits of one that has them. */
hsbm_status hsbmi_borrow_levels(const hsbmi_problem *problem, const hsbm_partition *like,
                                hsbm_partition **fit);

/* refine.c */

/* The search in one component, from `start`, which may be NULL. Clear the levels on failure
 * too. */
hsbm_status hsbmi_refine_component(const hsbmi_problem *problem, int32_t k,
                                   const hsbm_partition *start, hsbmi_levels *levels);

/* consensus.c */

/* Searches from nothing. It may run on any thread, with a context of its own in `problem`. Free the
 * fit on failure too. */
typedef hsbm_status (*hsbmi_rerun_fn)(const hsbmi_problem *problem, int32_t k, const void *argument,
                                      hsbm_partition **fit);

/* Gives the mean of a search's fit and those of other seeds, with the best of their scores, but
 * not finished. Free it on failure too. */
hsbm_status hsbmi_find_consensus(const hsbmi_problem *problem, int32_t k, const hsbm_partition *fit,
                                 hsbmi_rerun_fn rerun, const void *argument, hsbm_partition **mean);

/* components.c: `graph` is the problem's. */

hsbm_status hsbmi_refine(const hsbmi_problem *problem, const hsbm_hypergraph *graph, int32_t k,
                         const hsbm_partition *start, hsbm_partition **refined);

/* The score that callers see: the sum over the components, each with parameters of its own. If
 * `scored`, the partition has its score as a whole, which stands unless there are several. */
hsbm_status hsbmi_score_components(const hsbmi_problem *problem, const hsbm_hypergraph *graph,
                                   const hsbm_partition *partition, bool scored, double *score);

#endif

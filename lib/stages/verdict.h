/* Whether blocks that don't pay for their parameters are still more than chance leaves. */
#ifndef HSBMI_STAGES_VERDICT_H
#define HSBMI_STAGES_VERDICT_H

#include "stages/other_graph.h"

/* Replaces a result of `search` that has no structure by one that has, if the hypergraph scores
 * higher than all its shuffles do. With HSBM_FIND_K that is tried for two blocks. If it scores
 * as they do, the result's confidences are made even. */
hsbm_status hsbmi_test_against_shuffles(const hsbmi_problem *problem, hsbmi_stage stage, int32_t k,
                                        const hsbm_params *params, hsbmi_search_fn search,
                                        hsbm_partition **result);

#endif

/* Isolated vertices get the prior whatever is found, so a search need not carry them. */
#ifndef HSBMI_STAGES_ISOLATED_H
#define HSBMI_STAGES_ISOLATED_H

#include "stages/other_graph.h"

/* Runs `search` on the vertices that lie in a hyperedge, of which there are some, and adds the
 * others to its result. The stage's options name no vertex. */
hsbm_status hsbmi_search_without_isolated(const hsbmi_problem *problem, hsbmi_stage stage,
                                          int32_t k, hsbmi_search_fn search,
                                          hsbm_partition **partition);

#endif

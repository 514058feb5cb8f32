/* What holds of every clustering, whatever the input. The fuzzer checks it too. */
#ifndef TESTS_SUPPORT_INVARIANTS_H
#define TESTS_SUPPORT_INVARIANTS_H

#include <stdbool.h>

#include <hsbm/hsbm.h>

/* Names what is wrong with a result of hsbm_cluster, which was asked for `k`, or gives NULL. */
const char *broken_invariant(hsbm_context *context, const hsbm_hypergraph *graph, int32_t k,
                             hsbm_recipe recipe, const hsbm_partition *found);

/* Only the recipe paper may fail on a valid input: its scan can, and it takes weights unscaled. */
bool is_fair_refusal(const hsbm_hypergraph *graph, hsbm_recipe recipe, hsbm_status status);

#endif

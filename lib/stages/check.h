/* What the public stage functions do before and after a recipe's work. */
#ifndef HSBMI_STAGES_CHECK_H
#define HSBMI_STAGES_CHECK_H

#include <stdbool.h>

#include "data/stage.h"
#include "fit/problem.h"

/* Checks that k blocks can be sought in the hypergraph with these options. k may be HSBM_FIND_K if
 * `may_find`. */
hsbm_status hsbmi_check_task(hsbm_context *context, const hsbm_hypergraph *graph, int32_t k,
                             bool may_find, const hsbm_options *options);

/* Checks a stage's handles against each other, and fills in the default options. */
hsbm_status hsbmi_check_stage(hsbmi_stage *stage);

/* Checks that the partition called `name` has the hypergraph's vertices and, unless k is
 * HSBM_FIND_K, k blocks. */
hsbm_status hsbmi_check_partition(hsbm_context *context, const hsbm_hypergraph *graph, int32_t k,
                                  const char *name, const hsbm_partition *partition);

/* Enters the context, which must be left on failure too. Only the recipe auto gets a layout. */
hsbm_status hsbmi_begin(const hsbmi_stage *stage, hsbmi_problem *problem);

/* Ends a stage that has made `made` with `status`: numbers its blocks, leaves the context and hands
 * it over or frees it. With `attach` it gets a copy of the selected parameters. */
hsbm_status hsbmi_deliver(const hsbmi_stage *stage, hsbm_status status, hsbm_partition *made,
                          bool attach, hsbm_partition **partition);

#endif

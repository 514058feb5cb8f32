/* A parallel loop that reports progress and can be cancelled. */
#ifndef HSBMI_CORE_BATCHES_H
#define HSBMI_CORE_BATCHES_H

#include "core/parallel.h"

/* Runs the same tasks as hsbmi_parallel, a few for each thread at a time, and reports between. A
 * task should take about a millisecond. Gives HSBM_OK or HSBM_ERROR_CANCELLED. */
hsbm_status hsbmi_parallel_batches(hsbm_context *context, const char *stage, int64_t count,
                                   int64_t grain, hsbmi_task_fn run, void *job);

#endif

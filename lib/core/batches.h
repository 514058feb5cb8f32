/* Loops that report progress and can be cancelled. */
#ifndef HSBMI_CORE_BATCHES_H
#define HSBMI_CORE_BATCHES_H

#include "core/context.h"
#include "core/parallel.h"

/* Runs the same tasks as hsbmi_parallel, a few for each thread at a time, and reports between. A
 * task should take about a millisecond. Gives HSBM_OK or HSBM_ERROR_CANCELLED. */
hsbm_status hsbmi_parallel_batches(hsbm_context *context, const char *stage, int64_t count,
                                   int64_t grain, hsbmi_task_fn run, void *job);

/* hsbmi_progress for a serial loop whose steps take nanoseconds: it looks up only now and then. */
static inline hsbm_status hsbmi_progress_at(hsbm_context *context, const char *stage, int64_t step,
                                            int64_t count)
{
    return step % (1 << 16) != 0 ? HSBM_OK
                                 : hsbmi_progress(context, stage, (double)step / (double)count);
}

#endif

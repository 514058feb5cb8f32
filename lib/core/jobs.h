/* Independent jobs that allocate, on all threads. The host's allocator runs only on the calling
 * thread, so a worker's jobs get a context that allocates from one block handed to it. */
#ifndef HSBMI_CORE_JOBS_H
#define HSBMI_CORE_JOBS_H

#include <hsbm/base.h>

/* Does job number `index` through `context`, and frees all that it allocates. It may be run again
 * after it has failed for memory. */
typedef hsbm_status (*hsbmi_job_fn)(hsbm_context *context, void *jobs, int32_t index);

/* `sizes` has about the bytes that each job needs, and 0 for one to skip. A job that is a large
 * share of the whole, or outgrows its block, runs on `context` itself, with all its threads. */
hsbm_status hsbmi_run_jobs(hsbm_context *context, const char *stage, const int64_t *sizes,
                           int32_t count, hsbmi_job_fn run, void *jobs);

#endif

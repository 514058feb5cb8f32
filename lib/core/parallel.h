/* Parallel loops on POSIX threads. */
#ifndef HSBMI_CORE_PARALLEL_H
#define HSBMI_CORE_PARALLEL_H

#include <hsbm/base.h>

/* The items [begin, end) that make up task number `index`. `worker` is below the context's thread
 * count, and no two tasks that run at once share it, so it can pick scratch space. */
typedef struct {
    int64_t begin, end, index;
    int32_t worker;
} hsbmi_task;

/* Must not allocate, fail, report progress or start another loop. */
typedef void (*hsbmi_task_fn)(void *job, hsbmi_task task);

static inline int64_t hsbmi_task_count(int64_t count, int64_t grain)
{
    return (count + grain - 1) / grain;
}

/* Cuts [0, count) into tasks of `grain` items and runs them all, in any order. The cuts don't
 * depend on the thread count, so sums kept by task and added in order don't either. */
void hsbmi_parallel(hsbm_context *context, int64_t count, int64_t grain, hsbmi_task_fn run,
                    void *job);

/* Joins the context's workers, if it has any. */
void hsbmi_pool_stop(hsbm_context *context);

#endif

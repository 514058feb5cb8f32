#include "core/batches.h"

#include "core/context.h"

enum {
    TASKS_A_THREAD = 16
};

typedef struct {
    hsbmi_task_fn run;
    void *job;
    int64_t first_item, first_task;
} batch;

static void run_shifted(void *job, hsbmi_task task)
{
    const batch *self = job;
    task.begin += self->first_item;
    task.end += self->first_item;
    task.index += self->first_task;
    self->run(self->job, task);
}

hsbm_status hsbmi_parallel_batches(hsbm_context *context, const char *stage, int64_t count,
                                   int64_t grain, hsbmi_task_fn run, void *job)
{
    int64_t step = grain * TASKS_A_THREAD * context->threads;
    hsbm_status status = HSBM_OK;
    hsbmi_enter(context);
    for (int64_t first = 0; first < count && status == HSBM_OK; first += step) {
        batch next = {run, job, first, first / grain};
        int64_t size = count - first < step ? count - first : step;
        hsbmi_parallel(context, size, grain, run_shifted, &next);
        status = hsbmi_progress(context, stage, (double)(first + size) / (double)count);
    }
    hsbmi_leave(context);
    return status;
}

#include "census.h"

enum {
    PINS_WORTH_A_THREAD = 200000
};

static void *count(void *argument)
{
    side_count *job = argument;
    job->status =
        hsbm_hypergraph_count_components(job->context, hsbm_dataset_hypergraph(job->found->dataset),
                                         &job->found->components, &job->found->isolated);
    return NULL;
}

static int32_t on_progress(void *user, const char *stage, double fraction)
{
    (void)user, (void)stage, (void)fraction;
    return stop_is_asked();
}

void start_counting_components(const invocation *call, side_count *job)
{
    if (hsbm_context_new(&job->context) != HSBM_OK) {
        fail(EXIT_BAD_INPUT, "out of memory");
    }
    require(hsbm_context_set_progress(job->context, on_progress, NULL));
    const hsbm_hypergraph *graph = hsbm_dataset_hypergraph(job->found->dataset);
    if (call->threads > 1 && hsbm_hypergraph_pin_count(graph) >= PINS_WORTH_A_THREAD) {
        require(hsbm_context_set_threads(job->context, call->threads - 1));
        job->on_thread = pthread_create(&job->thread, NULL, count, job) == 0;
    }
    if (!job->on_thread) {
        count(job);
    }
}

void finish_counting_components(side_count *job)
{
    if (job->on_thread) {
        pthread_join(job->thread, NULL);
    }
    if (job->status != HSBM_OK) {
        fail(EXIT_BAD_INPUT, "%s", hsbm_context_message(job->context));
    }
    hsbm_context_free(job->context);
}

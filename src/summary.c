#include "summary.h"

#include <math.h>

enum {
    PINS_WORTH_A_THREAD = 200000
};

static void *compose(void *argument)
{
    summary *job = argument;
    const result *found = job->found;
    job->status = hsbm_output_new(job->context, 0, &job->text);
    if (job->status == HSBM_OK) {
        job->status = hsbm_summary_write(job->context, found->dataset, found->partition,
                                         found->blocks, job->text);
    }
    if (job->status == HSBM_OK) {
        job->status = hsbm_output_commit(job->context, job->text);
    }
    return NULL;
}

static int32_t on_progress(void *user, const char *stage, double fraction)
{
    (void)user, (void)stage, (void)fraction;
    return stop_is_asked();
}

void start_summary(const invocation *call, const result *found, summary *job)
{
    *job = (summary){.found = found};
    if (hsbm_context_new(&job->context) != HSBM_OK) {
        fail(EXIT_BAD_INPUT, "out of memory");
    }
    require(hsbm_context_set_progress(job->context, on_progress, NULL));
    const hsbm_hypergraph *graph = hsbm_dataset_hypergraph(found->dataset);
    if (call->threads > 1 && hsbm_hypergraph_pin_count(graph) >= PINS_WORTH_A_THREAD) {
        job->on_thread = pthread_create(&job->thread, NULL, compose, job) == 0;
    }
    if (!job->on_thread) {
        compose(job);
    }
}

void finish_summary(summary *job)
{
    if (job->on_thread) {
        pthread_join(job->thread, NULL);
    }
    if (job->status != HSBM_OK) {
        fail(EXIT_BAD_INPUT, "%s", hsbm_context_message(job->context));
    }
    hsbm_context_free(job->context);
}

static void say_how_it_ran(const invocation *call, const result *found)
{
    const hsbm_params *listed = listed_orders(found);
    for (int32_t i = 0; i < hsbm_params_order_count(listed); i++) {
        int32_t size = hsbm_params_order_at(listed, i);
        if (isnan(hsbm_params_b(found->params, size))) {
            say("Hyperedges of size %d were not selected: they add more noise than signal.\n",
                size);
        }
    }
    if (found->known_count > 0) {
        say("%s kept.\n", counted(found->known_count, "known label was", "known labels were").text);
    }
    bool k_given = found->k == integer_flag(call, FLAG_K, 1, INT32_MAX, HSBM_FIND_K);
    say("The %s method ran with the number of blocks %s.\n", found->by_paper ? "paper's" : "auto",
        k_given ? "given" : "estimated");
    say("Took %.3f s on %s: %.3f s to read and %.3f s to cluster.\n",
        seconds_now() - found->started, counted(call->threads, "thread", "threads").text,
        found->reading_seconds, found->clustering_seconds);
}

static void say_what_next(const invocation *call, const result *found)
{
    if (hsbm_partition_level_count(found->partition) > 1) {
        say("--level L answers with another level, and --levels writes them all.\n");
    }
    if (found->k > 1 && isnan(hsbm_partition_stability(found->partition))) {
        say("--stability measures whether the blocks come back in reruns.\n");
    }
    if (found->k > 1 && !call->values[FLAG_BLOCKS] && !call->values[FLAG_HYPEREDGES] &&
        !call->values[FLAG_MEMBERSHIPS]) {
        say("--blocks, --hyperedges and --memberships each write a table that tells more.\n");
    }
}

void say_summary(const invocation *call, summary *job)
{
    const result *found = job->found;
    if (found->components != 1 || found->isolated > 0) {
        say("It has %s and %s.\n", counted(found->components, "component", "components").text,
            counted(found->isolated, "isolated vertex", "isolated vertices").text);
    }
    say("\n%s\n", hsbm_output_bytes(job->text));
    hsbm_output_free(job->text);
    say_what_next(call, found);
    say_how_it_ran(call, found);
}

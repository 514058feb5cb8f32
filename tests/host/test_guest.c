#include <limits.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "host/threads.h"
#include "support/fixtures.h"

enum {
    VERTICES = 12000, /* enough for the library to start threads */
    K = 3,
    GUESTS = 8
};

static hsbm_hypergraph *graph;
static hsbm_params *params;

typedef struct {
    int32_t variant, threads;
    hsbm_status status;
    int32_t labels[VERTICES];
} run;

static void set_up(void)
{
    hsbm_context *context = fixture_context(1);
    params = fixture_params(context, K, 12, 0.85);
    graph = fixture_planted(context, params, VERTICES, 1, NULL);
    hsbm_context_free(context);
}

static void tear_down(void)
{
    hsbm_hypergraph_free(graph);
    hsbm_params_free(params);
}

/* The variant picks the seed, the recipe and whether k is given. Check's assertions are not for
 * other threads or processes, so this only keeps the status. */
static void *cluster(void *argument)
{
    run *self = argument;
    int paper = self->variant % 2;
    hsbm_context *context = NULL;
    hsbm_options *options = NULL;
    hsbm_partition *found = NULL;
    self->status =
        hsbm_context_new(&context) || hsbm_context_set_threads(context, self->threads) ||
        hsbm_options_new(context, &options) ||
        hsbm_options_set_seed(context, options, self->variant) ||
        hsbm_options_set_recipe(context, options, paper ? HSBM_RECIPE_PAPER : HSBM_RECIPE_AUTO) ||
        hsbm_cluster(context, graph, self->variant == 2 ? HSBM_FIND_K : K, paper ? params : NULL,
                     options, &found) ||
        hsbm_partition_copy_labels(context, found, self->labels, VERTICES);
    hsbm_partition_free(found);
    hsbm_options_free(options);
    hsbm_context_free(context);
    return NULL;
}

static int agree(const run *a, const run *b)
{
    return !a->status && !b->status && memcmp(a->labels, b->labels, sizeof a->labels) == 0;
}

START_TEST(eight_contexts_on_one_hypergraph_equal_the_serial_results)
{
    set_up();
    static run guests[GUESTS];
    pthread_t threads[GUESTS];
    for (int i = 0; i < GUESTS; i++) {
        guests[i] = (run){.variant = i, .threads = 1 + i % 3};
        ck_assert_int_eq(pthread_create(&threads[i], NULL, cluster, &guests[i]), 0);
    }
    for (int i = 0; i < GUESTS; i++) {
        ck_assert_int_eq(pthread_join(threads[i], NULL), 0);
    }
    for (int i = 0; i < GUESTS; i++) {
        run serial = {.variant = i, .threads = 1};
        cluster(&serial);
        ck_assert_msg(agree(&guests[i], &serial), "variant %d differs", i);
    }
    tear_down();
}
END_TEST

START_TEST(threads_that_cannot_start_change_nothing_and_none_lingers)
{
    set_up();
    for (int32_t variant = 0; variant < 2; variant++) {
        run serial = {.variant = variant, .threads = 1};
        threads_started = 0;
        cluster(&serial);
        ck_assert_int_eq(threads_started, 0);
        const int quotas[] = {0, 1, INT_MAX};
        for (int i = 0; i < COUNT_OF(quotas); i++) {
            run starved = {.variant = variant, .threads = 4};
            threads_started = 0;
            thread_quota = quotas[i];
            cluster(&starved);
            ck_assert(agree(&starved, &serial));
            ck_assert_int_eq(threads_started > 0, quotas[i] > 0);
            ck_assert_int_eq(threads_running, 0);
        }
    }
    tear_down();
}
END_TEST

START_TEST(a_context_that_stays_open_keeps_no_thread_and_blocks_no_signal)
{
    set_up();
    hsbm_context *context = fixture_context(3);
    hsbm_partition *found = NULL;
    threads_started = 0;
    assert_ok(context, hsbm_cluster(context, graph, K, NULL, NULL, &found));
    ck_assert_int_gt(threads_started, 0);
    ck_assert_int_eq(threads_running, 0);
    sigset_t blocked;
    pthread_sigmask(SIG_SETMASK, NULL, &blocked);
    ck_assert(!sigismember(&blocked, SIGUSR1));
    hsbm_partition_free(found);
    hsbm_context_free(context);
    tear_down();
}
END_TEST

START_TEST(a_child_forked_after_use_clusters_as_its_parent)
{
    set_up();
    run parent = {.threads = 2};
    cluster(&parent);
    pid_t pid = fork();
    if (pid == 0) {
        run child = {.threads = 2};
        cluster(&child);
        _exit(agree(&child, &parent) ? EXIT_SUCCESS : EXIT_FAILURE);
    }
    int status = -1;
    ck_assert_int_eq(waitpid(pid, &status, 0), pid);
    ck_assert_int_eq(status, 0);
    tear_down();
}
END_TEST

Suite *test_suite(void)
{
    const TTest *tests[] = {eight_contexts_on_one_hypergraph_equal_the_serial_results,
                            threads_that_cannot_start_change_nothing_and_none_lingers,
                            a_context_that_stays_open_keeps_no_thread_and_blocks_no_signal,
                            a_child_forked_after_use_clusters_as_its_parent, NULL};
    return fixture_suite("guest", tests);
}

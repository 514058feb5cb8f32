/* A callback that breaks the rules, and never returns. */
#include <setjmp.h>
#include <stdlib.h>
#include <unistd.h>

#include "core/context.h"
#include "core/parallel.h"
#include "host/threads.h"
#include "support/fixtures.h"

/* What the call leaves behind is lost, so all comes from one pool, which is freed whole. */
static struct {
    char *bytes;
    size_t used;
} pool;

enum {
    POOL_SIZE = 1 << 27
};

static void *take(void *user, size_t size)
{
    (void)user;
    char *block = pool.bytes + pool.used;
    pool.used += (size + 15) / 16 * 16;
    return pool.used <= POOL_SIZE ? block : NULL;
}

static void keep(void *user, void *block)
{
    (void)user;
    (void)block;
}

static jmp_buf away;
static atomic_int tasks_running;
static int running_at_escape;

static int32_t escape(void *user, const char *stage, double fraction)
{
    (void)user;
    (void)stage;
    (void)fraction;
    if (threads_running > 0) {
        running_at_escape = tasks_running;
        longjmp(away, 1);
    }
    return 0;
}

static hsbm_context *escaping_context(void)
{
    hsbm_context *context = NULL;
    pool.bytes = malloc(POOL_SIZE);
    assert_ok(context, hsbm_context_new_with_allocator(take, keep, NULL, &context));
    assert_ok(context, hsbm_context_set_threads(context, 3));
    assert_ok(context, hsbm_context_set_progress(context, escape, NULL));
    context->progress_interval = 0;
    return context;
}

static void free_after_escape(hsbm_context *context)
{
    ck_assert_int_gt(threads_running, 0);
    hsbm_context_free(context);
    ck_assert_int_eq(threads_running, 0);
    free(pool.bytes);
}

START_TEST(freeing_the_context_joins_the_workers_of_an_abandoned_search)
{
    hsbm_context *plain = fixture_context(1);
    hsbm_params *params = fixture_params(plain, 3, 12, 0.85);
    hsbm_hypergraph *graph = fixture_planted(plain, params, 12000, 1, NULL);
    hsbm_context *context = escaping_context();
    if (!setjmp(away)) {
        hsbm_cluster(context, graph, 3, NULL, NULL, &(hsbm_partition *){NULL});
    }
    free_after_escape(context);
    hsbm_hypergraph_free(graph);
    hsbm_params_free(params);
    hsbm_context_free(plain);
}
END_TEST

static void linger(void *job, hsbmi_task task)
{
    (void)job;
    tasks_running++;
    usleep(task.worker == 0 ? 5000 : 20000);
    tasks_running--;
}

START_TEST(no_task_runs_on_a_stack_that_a_callback_unwinds)
{
    hsbm_context *context = escaping_context();
    hsbmi_pulse_start(context);
    hsbmi_enter(context);
    context->pulse.stage = "lingering";
    if (!setjmp(away)) {
        hsbmi_parallel(context, 1000, 1, linger, NULL);
    }
    usleep(2000);
    ck_assert(running_at_escape == 0 && tasks_running == 0);
    free_after_escape(context);
}
END_TEST

Suite *test_suite(void)
{
    const TTest *tests[] = {freeing_the_context_joins_the_workers_of_an_abandoned_search,
                            no_task_runs_on_a_stack_that_a_callback_unwinds, NULL};
    return fixture_suite("escapes", tests);
}

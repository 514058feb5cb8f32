#include <time.h>

#include "core/batches.h"
#include "core/context.h"
#include "support/fixtures.h"
#include "support/ledger.h"

enum {
    ITEMS = 1000,
    GRAIN = 7,
    MAX_THREADS = 5
};

typedef struct {
    int32_t threads;
    int visits[ITEMS];
    atomic_int busy[MAX_THREADS];
    atomic_bool wrong;
} census;

static void visit(void *job, hsbmi_task task)
{
    census *self = job;
    if (task.worker >= self->threads || task.begin != task.index * GRAIN ||
        atomic_fetch_add(&self->busy[task.worker], 1) != 0) {
        self->wrong = true;
        return;
    }
    for (int64_t item = task.begin; item < task.end; item++) {
        self->visits[item]++;
    }
    atomic_fetch_sub(&self->busy[task.worker], 1);
}

static void assert_visits(const census *self, int expected)
{
    ck_assert(!self->wrong);
    for (int item = 0; item < ITEMS; item++) {
        ck_assert_int_eq(self->visits[item], expected);
    }
}

START_TEST(each_loop_visits_each_item_once)
{
    for (int32_t threads = 1; threads <= MAX_THREADS; threads++) {
        hsbm_context *context = fixture_context(threads);
        census seen = {.threads = threads};
        hsbmi_parallel(context, 0, GRAIN, visit, &seen);
        hsbmi_parallel(context, ITEMS, GRAIN, visit, &seen);
        ck_assert_ptr_null(context->pool);
        assert_ok(context, hsbmi_parallel_batches(context, "test", ITEMS, GRAIN, visit, &seen));
        ck_assert_ptr_null(context->pool);
        assert_visits(&seen, 2);
        hsbm_context_free(context);
    }
}
END_TEST

START_TEST(workers_serve_many_loops_also_after_sleeping)
{
    hsbm_context *context = fixture_context(3);
    census seen = {.threads = 3};
    hsbmi_enter(context);
    for (int loop = 0; loop < 200; loop++) {
        hsbmi_parallel(context, ITEMS, GRAIN, visit, &seen);
        if (loop % 100 == 0) {
            nanosleep(&(struct timespec){.tv_nsec = 30000000}, NULL);
        }
    }
    hsbmi_leave(context);
    assert_visits(&seen, 200);
    hsbm_context_free(context);
}
END_TEST

START_TEST(a_cancelled_loop_stops_early)
{
    ledger books;
    hsbm_context *context = ledger_context(&books, 2);
    books.reports.refuse_at = 1;
    census seen = {.threads = 2};
    ck_assert_int_eq(hsbmi_parallel_batches(context, "test", ITEMS, GRAIN, visit, &seen),
                     HSBM_ERROR_CANCELLED);
    ck_assert_int_eq(seen.visits[0], 1);
    ck_assert_int_eq(seen.visits[ITEMS - 1], 0);
    hsbm_context_free(context);
    ck_assert_int_eq(books.live_blocks, 0);
}
END_TEST

Suite *test_suite(void)
{
    const TTest *tests[] = {each_loop_visits_each_item_once,
                            workers_serve_many_loops_also_after_sleeping,
                            a_cancelled_loop_stops_early, NULL};
    return fixture_suite("parallel", tests);
}

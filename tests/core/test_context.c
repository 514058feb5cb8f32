#include <stdio.h>

#include "core/context.h"
#include "core/parallel.h"
#include "support/fixtures.h"
#include "support/ledger.h"

START_TEST(the_version_text_matches_the_numbers)
{
    char expected[32];
    (void)snprintf(expected, sizeof expected, "%d.%d.%d", HSBM_VERSION_MAJOR, HSBM_VERSION_MINOR,
                   HSBM_VERSION_PATCH);
    ck_assert_str_eq(hsbm_version(), expected);
}
END_TEST

START_TEST(each_status_has_its_own_text)
{
    ck_assert_str_eq(hsbm_status_text(-1), "unknown status");
    ck_assert_str_eq(hsbm_status_text(HSBM_ERROR_FORMAT + 1), "unknown status");
    for (hsbm_status status = HSBM_OK; status <= HSBM_ERROR_FORMAT; status++) {
        for (hsbm_status other = -1; other < status; other++) {
            ck_assert_str_ne(hsbm_status_text(status), hsbm_status_text(other));
        }
    }
}
END_TEST

START_TEST(a_bad_thread_count_is_named)
{
    hsbm_context *context = fixture_context(1024);
    ck_assert_str_eq(hsbm_context_message(context), "");
    assert_refused(context, hsbm_context_set_threads(context, 0), "threads is 0");
    assert_refused(context, hsbm_context_set_threads(context, 1025), "threads is 1025");
    ck_assert_int_eq(context->threads, 1024);
    hsbm_context_free(context);
}
END_TEST

START_TEST(a_long_message_is_cut)
{
    hsbm_context *context = fixture_context(1);
    hsbmi_set_message(context, "%5000d", 1);
    ck_assert_uint_eq(strlen(hsbm_context_message(context)), HSBMI_MESSAGE_SIZE - 1);
    hsbm_context_free(context);
}
END_TEST

START_TEST(reports_wait_for_their_interval_and_can_cancel)
{
    ledger books;
    hsbm_context *context = ledger_context(&books, 1);
    books.reports.refuse_at = 2;
    assert_ok(context, hsbmi_progress(context, "early", 7));
    context->progress_interval = 1e6;
    ck_assert_int_eq(hsbmi_progress(context, "late", 0.5), HSBM_ERROR_CANCELLED);
    ck_assert_str_eq(hsbm_context_message(context), "cancelled during late");
    assert_ok(context, hsbmi_progress(context, "too soon", 0.6));
    ck_assert_int_eq(books.reports.calls, 2);
    ck_assert(!books.misused);
    hsbm_context_free(context);
}
END_TEST

/* Makes each report overdue, and counts the tasks. */
static void age_the_pulse(void *job, hsbmi_task task)
{
    hsbm_context *context = job;
    context->pulse.due = 0;
    context->pulse.fraction = (double)task.end / 10;
}

START_TEST(a_loop_repeats_the_last_report_and_a_cancellation_waits_for_its_end)
{
    ledger books;
    hsbm_context *context = ledger_context(&books, 1);
    books.reports.refuse_at = 4;
    hsbmi_enter(context);
    assert_ok(context, hsbmi_progress(context, "long", 0));
    hsbmi_parallel(context, 10, 1, age_the_pulse, context);
    ck_assert_int_eq(books.reports.calls, 1);
    hsbmi_pulse_start(context);
    hsbmi_enter(context);
    hsbmi_parallel(context, 10, 1, age_the_pulse, context);
    ck_assert_double_eq(context->pulse.fraction, 1);
    ck_assert_int_eq(hsbmi_progress(context, "next", 0), HSBM_ERROR_CANCELLED);
    ck_assert_str_eq(hsbm_context_message(context), "cancelled during long");
    ck_assert_int_eq(books.reports.calls, 4);
    hsbmi_leave(context);
    hsbmi_leave(context);
    assert_ok(context, hsbmi_pulse_status(context));
    hsbm_context_free(context);
}
END_TEST

static void count_release(void *value)
{
    ++*(int *)value;
}

START_TEST(only_the_outermost_call_drops_the_cache)
{
    hsbm_context *context = fixture_context(1);
    int releases = 0;
    hsbmi_enter(context);
    hsbmi_enter(context);
    context->cache = (hsbmi_call_cache){.value = &releases, .release = count_release};
    hsbmi_leave(context);
    ck_assert_int_eq(releases, 0);
    hsbmi_leave(context);
    ck_assert_int_eq(releases, 1);
    ck_assert_ptr_null(context->cache.value);
    hsbm_context_free(context);
}
END_TEST

Suite *test_suite(void)
{
    const TTest *tests[] = {the_version_text_matches_the_numbers,
                            each_status_has_its_own_text,
                            a_bad_thread_count_is_named,
                            a_long_message_is_cut,
                            reports_wait_for_their_interval_and_can_cancel,
                            a_loop_repeats_the_last_report_and_a_cancellation_waits_for_its_end,
                            only_the_outermost_call_drops_the_cache,
                            NULL};
    return fixture_suite("context", tests);
}

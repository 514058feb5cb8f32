#include <signal.h>
#include <stdio.h>
#include <sys/resource.h>
#include <unistd.h>

#include "support/fixtures.h"
#include "support/folder.h"

static void fail_to_write(hsbm_context *context, hsbm_output *output, const char *words)
{
    static const char BYTES[1 << 13];
    assert_ok(context, hsbm_output_write(context, output, BYTES, sizeof BYTES));
    ck_assert_int_eq(hsbm_output_commit(context, output), HSBM_ERROR_IO);
    ck_assert(strstr(hsbm_context_message(context), words));
    hsbm_output_free(output);
    hsbm_context_free(context);
}

static void write_to_closed_pipe(void)
{
    hsbm_context *context = fixture_context(1);
    hsbm_output *output = NULL;
    int ends[2];
    char path[32];
    ck_assert_int_eq(pipe(ends), 0);
    (void)snprintf(path, sizeof path, "/dev/fd/%d", ends[1]);
    assert_ok(context, hsbm_output_open(context, path, &output));
    ck_assert(close(ends[0]) == 0 && close(ends[1]) == 0);
    fail_to_write(context, output, "Broken pipe");
}

START_TEST(a_closed_pipe_is_a_status_and_leaves_the_signals_as_they_were)
{
    (void)signal(SIGPIPE, SIG_DFL);
    write_to_closed_pipe();
    sigset_t set;
    pthread_sigmask(SIG_SETMASK, NULL, &set);
    ck_assert(!sigismember(&set, SIGPIPE));
    sigaddset(&set, SIGPIPE);
    pthread_sigmask(SIG_SETMASK, &set, NULL);
    for (int waiting = 0; waiting < 2; waiting++) {
        write_to_closed_pipe();
        ck_assert(sigpending(&set) == 0 && sigismember(&set, SIGPIPE) == waiting);
        ck_assert_int_eq(raise(SIGPIPE), 0);
    }
}
END_TEST

static volatile sig_atomic_t heard;

static void hear(int number)
{
    heard = number;
}

START_TEST(a_host_that_handles_the_signal_still_gets_it)
{
    (void)signal(SIGPIPE, hear);
    write_to_closed_pipe();
    ck_assert_int_eq(heard, SIGPIPE);
}
END_TEST

START_TEST(a_file_past_the_limit_is_a_status)
{
    folder_enter();
    (void)signal(SIGXFSZ, SIG_DFL);
    hsbm_context *context = fixture_context(1);
    hsbm_output *output = NULL;
    struct rlimit usual;
    assert_ok(context, hsbm_output_open(context, "file", &output));
    ck_assert_int_eq(getrlimit(RLIMIT_FSIZE, &usual), 0);
    ck_assert_int_eq(setrlimit(RLIMIT_FSIZE, &(struct rlimit){1 << 12, usual.rlim_max}), 0);
    fail_to_write(context, output, "too large");
    ck_assert_int_eq(setrlimit(RLIMIT_FSIZE, &usual), 0);
    folder_leave();
}
END_TEST

Suite *test_suite(void)
{
    const TTest *tests[] = {a_closed_pipe_is_a_status_and_leaves_the_signals_as_they_were,
                            a_host_that_handles_the_signal_still_gets_it,
                            a_file_past_the_limit_is_a_status, NULL};
    return fixture_suite("signals", tests);
}

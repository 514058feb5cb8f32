/* Standard error, signals and the end of the process. */
#include <signal.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "tool.h"

enum {
    BAR_WIDTH = 30
};

static const double QUIET_SECONDS = 0.4;
static const char ERASE_LINE[] = "\r\033[K";

static struct {
    hsbm_context *context;
    hsbm_output *outputs[MOST_OUTPUTS];
    int output_count;
    bool shows_progress, writes_to_terminal;
    double started;
    atomic_bool bar_is_drawn, is_writing;
    atomic_int signal;
} console;

void erase_bar(void)
{
    if (atomic_exchange(&console.bar_is_drawn, false)) {
        ssize_t ignored = write(STDERR_FILENO, ERASE_LINE, sizeof ERASE_LINE - 1);
        (void)ignored;
    }
}

/* Dying of the signal itself tells a calling shell to stop as well. */
static void die_of(int number)
{
    erase_bar();
    (void)signal(number, SIG_DFL);
    (void)raise(number);
}

/* Until the writing starts there is nothing on disk to clean up. After that a second signal waits
 * too, since timeout sends two. Each ends a write that blocks. */
static void on_signal(int number)
{
    int none = 0;
    atomic_compare_exchange_strong(&console.signal, &none, number);
    if (!atomic_load(&console.is_writing)) {
        die_of(number);
    }
}

bool stop_is_asked(void)
{
    return atomic_load(&console.signal) != 0;
}

static int32_t on_progress(void *user, const char *stage, double fraction)
{
    (void)user;
    double elapsed = seconds_now() - console.started;
    /* Results may be going to the same terminal. */
    bool crowded = atomic_load(&console.is_writing) && console.writes_to_terminal;
    if (console.shows_progress && elapsed > QUIET_SECONDS && !crowded) {
        char bar[BAR_WIDTH + 1] = "";
        for (int i = 0; i < BAR_WIDTH; i++) {
            bar[i] = i < fraction * BAR_WIDTH ? '#' : '.';
        }
        atomic_store(&console.bar_is_drawn, true);
        (void)fprintf(stderr, "\r%-20.20s [%s] %3.0f%% %6.1f s\033[K", stage, bar, 100 * fraction,
                      elapsed);
    }
    return stop_is_asked();
}

void start_console(hsbm_context *context, bool show_progress)
{
    static const int STOPS[] = {SIGINT,  SIGTERM, SIGHUP,  SIGPIPE, SIGQUIT,
                                SIGALRM, SIGXCPU, SIGUSR1, SIGUSR2};
    const char *terminal = getenv("TERM");
    console.context = context;
    console.started = seconds_now();
    console.shows_progress =
        show_progress && isatty(STDERR_FILENO) && !(terminal && strcmp(terminal, "dumb") == 0);
    for (size_t i = 0; i < sizeof STOPS / sizeof *STOPS; i++) {
        struct sigaction action;
        if (sigaction(STOPS[i], NULL, &action) == 0 && action.sa_handler != SIG_IGN) {
            sigaction(STOPS[i], &(struct sigaction){.sa_handler = on_signal}, NULL);
        }
    }
    /* A file past the size limit then fails as on a full disk. */
    (void)signal(SIGXFSZ, SIG_IGN);
    require(hsbm_context_set_progress(context, on_progress, NULL));
}

void say(const char *format, ...)
{
    erase_bar();
    va_list arguments;
    va_start(arguments, format);
    (void)vfprintf(stderr, format, arguments);
    va_end(arguments);
}

void say_notices(const char *path, const char *notices)
{
    erase_bar();
    for (const char *end = NULL; (end = strchr(notices, '\n')); notices = end + 1) {
        say("Note on %s: %.*s.\n", short_path(path).text, (int)(end - notices), notices);
    }
}

static void release_outputs(void)
{
    while (console.output_count > 0) {
        hsbm_output_free(console.outputs[--console.output_count]);
    }
    atomic_store(&console.is_writing, false);
    if (atomic_load(&console.signal)) {
        die_of(atomic_load(&console.signal));
    }
}

void fail(int exit_code, const char *format, ...)
{
    release_outputs();
    char message[2048];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    mask_controls(message);
    say("hsbm: %s\n", message);
    _Exit(exit_code);
}

void require(hsbm_status status)
{
    if (status != HSBM_OK) {
        fail(EXIT_BAD_INPUT, "%s",
             console.context ? hsbm_context_message(console.context) : hsbm_status_text(status));
    }
}

void require_usage(hsbm_status status)
{
    if (status == HSBM_ERROR_ARGUMENT) {
        fail(EXIT_USAGE, "%s", hsbm_context_message(console.context));
    }
    require(status);
}

void *allocate(int64_t count, size_t size)
{
    void *block = calloc(count > 0 ? (size_t)count : 1, size);
    if (!block) {
        fail(EXIT_BAD_INPUT, "out of memory");
    }
    return block;
}

double seconds_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

void watch_output(hsbm_output *output, bool is_standard)
{
    console.outputs[console.output_count++] = output;
    console.writes_to_terminal |= is_standard && isatty(STDOUT_FILENO);
}

void drop_output(hsbm_output *output)
{
    for (int i = 0; output && i < console.output_count; i++) {
        if (console.outputs[i] == output) {
            console.outputs[i] = console.outputs[--console.output_count];
        }
    }
    hsbm_output_free(output);
}

void begin_writing(void)
{
    erase_bar();
    atomic_store(&console.is_writing, true);
}

void commit_outputs(void)
{
    if (!stop_is_asked()) {
        require(hsbm_output_commit_all(console.context, console.outputs, console.output_count));
    }
    erase_bar();
    release_outputs();
}

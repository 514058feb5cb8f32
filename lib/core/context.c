#include "core/context.h"

#include <locale.h>
#include <stdarg.h>
#include <stdio.h>
#include <time.h>

#include "core/parallel.h"

static const double PROGRESS_SECONDS = 0.1;

static hsbm_status make_context(hsbmi_allocator allocator, hsbm_context **out)
{
    hsbm_context *context = hsbmi_alloc_with(&allocator, 1, sizeof *context);
    if (!context) {
        return HSBM_ERROR_MEMORY;
    }
    *context =
        (hsbm_context){.allocator = allocator, .threads = 1, .progress_interval = PROGRESS_SECONDS};
    *out = context;
    return HSBM_OK;
}

hsbm_status hsbm_context_new(hsbm_context **context)
{
    return context ? make_context((hsbmi_allocator){0}, context) : HSBM_ERROR_ARGUMENT;
}

hsbm_status hsbm_context_new_with_allocator(hsbm_allocate_fn allocate, hsbm_release_fn release,
                                            void *user, hsbm_context **context)
{
    if (!allocate || !release || !context) {
        return HSBM_ERROR_ARGUMENT;
    }
    return make_context((hsbmi_allocator){allocate, release, user}, context);
}

static void end_call(hsbm_context *context)
{
    hsbmi_pool_stop(context);
    if (context->cache.value) {
        context->cache.release(context->cache.value);
    }
    context->cache = (hsbmi_call_cache){0};
    context->pulse = (hsbmi_pulse){0};
}

void hsbm_context_free(hsbm_context *context)
{
    if (context) {
        end_call(context); /* one that a callback never returned to */
    }
    hsbmi_free(context);
}

hsbm_status hsbm_context_set_threads(hsbm_context *context, int32_t threads)
{
    if (!context || threads < 1 || threads > HSBMI_MAX_THREADS) {
        return hsbmi_fail(context, HSBM_ERROR_ARGUMENT, "threads is %d, but must be from 1 to %d",
                          threads, HSBMI_MAX_THREADS);
    }
    context->threads = threads;
    return HSBM_OK;
}

hsbm_status hsbm_context_set_progress(hsbm_context *context, hsbm_progress_fn progress, void *user)
{
    if (!context) {
        return HSBM_ERROR_ARGUMENT;
    }
    context->progress = progress;
    context->progress_user = user;
    context->progress_due = 0;
    return HSBM_OK;
}

const char *hsbm_context_message(const hsbm_context *context)
{
    return context ? context->message : "";
}

void hsbmi_set_message(hsbm_context *context, const char *format, ...)
{
    if (!context) {
        return;
    }
    locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    locale_t host = uselocale(plain);
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(context->message, sizeof context->message, format, arguments);
    va_end(arguments);
    uselocale(host);
    if (plain) {
        freelocale(plain);
    }
}

void hsbmi_enter(hsbm_context *context)
{
    context->depth++;
}

void hsbmi_leave(hsbm_context *context)
{
    context->pulse.depth = context->pulse.depth < context->depth ? context->pulse.depth : 0;
    if (--context->depth <= 0) {
        end_call(context);
    }
}

static double seconds_now(void)
{
    struct timespec clock;
    clock_gettime(CLOCK_MONOTONIC, &clock);
    return (double)clock.tv_sec + 1e-9 * (double)clock.tv_nsec;
}

/* True if the callback cancels. */
static bool report(hsbm_context *context, double now)
{
    context->progress_due = now + context->progress_interval;
    context->pulse.due = now + PROGRESS_SECONDS;
    return context->progress(context->progress_user, context->pulse.stage,
                             context->pulse.fraction) != 0;
}

static hsbm_status fail_cancelled(hsbm_context *context)
{
    return hsbmi_fail(context, HSBM_ERROR_CANCELLED, "cancelled during %s", context->pulse.stage);
}

hsbm_status hsbmi_progress(hsbm_context *context, const char *stage, double fraction)
{
    if (!context->progress || context->pulse.cancelled) {
        return hsbmi_pulse_status(context);
    }
    context->pulse.stage = stage;
    context->pulse.fraction = fraction < 1 ? fraction : 1;
    double now = seconds_now();
    return now >= context->progress_due && report(context, now) ? fail_cancelled(context) : HSBM_OK;
}

void hsbmi_pulse_start(hsbm_context *context)
{
    context->pulse.depth = context->pulse.depth > 0 ? context->pulse.depth : context->depth + 1;
}

bool hsbmi_pulse_is_due(const hsbm_context *context)
{
    const hsbmi_pulse *pulse = &context->pulse;
    return context->progress && pulse->depth > 0 && pulse->stage && !pulse->cancelled &&
           seconds_now() >= pulse->due;
}

void hsbmi_pulse_beat(hsbm_context *context)
{
    if (hsbmi_pulse_is_due(context)) {
        context->pulse.cancelled = report(context, seconds_now());
    }
}

hsbm_status hsbmi_pulse_status(hsbm_context *context)
{
    return context->pulse.cancelled ? fail_cancelled(context) : HSBM_OK;
}

/* The context's insides: failing with a message, progress, and the scope of a public call. */
#ifndef HSBMI_CORE_CONTEXT_H
#define HSBMI_CORE_CONTEXT_H

#include <stdbool.h>

#include <hsbm/context.h>

#include "core/memory.h"

enum {
    HSBMI_MESSAGE_SIZE = 1024,
    HSBMI_MAX_THREADS = 1024
};

/* Something that nested public calls share until the outermost one ends. */
typedef struct {
    void *value;
    void (*release)(void *value);
} hsbmi_call_cache;

/* Lets parallel loops repeat the last report. A loop can't stop, so a cancellation waits here for
 * the next report, and a call that starts the pulse ends with hsbmi_pulse_status. */
typedef struct {
    int32_t depth; /* of that call, or 0 */
    bool cancelled;
    const char *stage;
    double fraction, due;
} hsbmi_pulse;

struct hsbm_context {
    hsbmi_allocator allocator;
    int32_t threads;
    struct hsbmi_pool *pool;
    int32_t depth;
    hsbmi_call_cache cache;
    hsbm_progress_fn progress;
    void *progress_user;
    double progress_interval;
    double progress_due;
    hsbmi_pulse pulse;
    char message[HSBMI_MESSAGE_SIZE];
};

/* Does nothing if `context` is NULL. Numbers are written as in the C locale. */
void hsbmi_set_message(hsbm_context *context, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

/* Sets the message and gives `status`. A macro, so that analysers see the value. */
#define hsbmi_fail(context, status, ...) (hsbmi_set_message(context, __VA_ARGS__), (status))

#define hsbmi_fail_memory(context) hsbmi_fail(context, HSBM_ERROR_MEMORY, "out of memory")

/* For a public function's required pointers: `names` lists them. */
#define hsbmi_fail_null(context, names)                                                            \
    hsbmi_fail(context, HSBM_ERROR_ARGUMENT, "%s: %s must not be NULL", __func__, names)

/* Checks that `array` has exactly `wanted` elements. It may be NULL only if that is 0. */
static inline hsbm_status hsbmi_check_array(hsbm_context *context, const char *name,
                                            const void *array, int64_t length, int64_t wanted)
{
    if (length != wanted) {
        return hsbmi_fail(context, HSBM_ERROR_ARGUMENT, "%s has %lld elements, but needs %lld",
                          name, (long long)length, (long long)wanted);
    }
    if (!array && wanted != 0) {
        return hsbmi_fail(context, HSBM_ERROR_ARGUMENT, "%s must not be NULL", name);
    }
    return HSBM_OK;
}

/* Bracket a call so that its parallel loops share workers. They nest; the outermost leave joins the
 * workers and drops the cache. */
void hsbmi_enter(hsbm_context *context);
void hsbmi_leave(hsbm_context *context);

/* Tells the callback if a report is due. Gives HSBM_OK or HSBM_ERROR_CANCELLED. Calling thread
 * only; cheap enough to call every few microseconds. */
hsbm_status hsbmi_progress(hsbm_context *context, const char *stage, double fraction);

/* For the call that is about to enter, unless an outer one has. */
void hsbmi_pulse_start(hsbm_context *context);

bool hsbmi_pulse_is_due(const hsbm_context *context);

/* Repeats the last report if the pulse has started and is due. Calling thread only. */
void hsbmi_pulse_beat(hsbm_context *context);

/* HSBM_ERROR_CANCELLED if a repeated report was answered so, or else HSBM_OK. */
hsbm_status hsbmi_pulse_status(hsbm_context *context);

#endif

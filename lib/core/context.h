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

#endif

/* The context: threads, allocator, progress and the last error's text. */
#ifndef HSBM_CONTEXT_H
#define HSBM_CONTEXT_H

#include <hsbm/base.h>

HSBM_BEGIN_DECLS

/* Every callback must return: it may not throw, longjmp or end its thread. If one does so anyway,
 * the call's memory is lost, and the context and any handle that the call was changing are fit only
 * to be freed. To stop a call, have the progress callback cancel it. */

/* Returns `size` bytes aligned as malloc aligns them, or NULL. */
typedef void *(*hsbm_allocate_fn)(void *user, size_t size);

/* Takes back a block from the matching hsbm_allocate_fn. */
typedef void (*hsbm_release_fn)(void *user, void *block);

/* Hears that `fraction` (0 to 1) of `stage` is done. Returns 0 to go on, or anything else to
 * cancel. It must not call the library with the same context. */
typedef int32_t (*hsbm_progress_fn)(void *user, const char *stage, double fraction);

/* Makes a context with one thread, the C library's allocator and no progress callback. */
HSBM_API hsbm_status hsbm_context_new(hsbm_context **context);

/* Makes a context that takes all its memory, and that of the handles made with it, from the given
 * functions. They run only on the thread that calls the library, and must stay valid until the last
 * of those handles is freed. */
HSBM_API hsbm_status hsbm_context_new_with_allocator(hsbm_allocate_fn allocate,
                                                     hsbm_release_fn release, void *user,
                                                     hsbm_context **context);

/* Also joins the workers of a call that a callback never returned to. */
HSBM_API void hsbm_context_free(hsbm_context *context);

/* Lets calls use up to `threads` threads (1 to 1024), the caller's included. Workers start and are
 * joined inside a call. If one can't start, the call goes on without it. Results never depend on
 * the count. */
HSBM_API hsbm_status hsbm_context_set_threads(hsbm_context *context, int32_t threads);

/* Has long calls report about every 100 ms, on the calling thread. NULL turns that off. */
HSBM_API hsbm_status hsbm_context_set_progress(hsbm_context *context, hsbm_progress_fn progress,
                                               void *user);

/* The cause and place of the last failure, or "". Valid until the context's next call. */
HSBM_API const char *hsbm_context_message(const hsbm_context *context);

HSBM_END_DECLS

#endif

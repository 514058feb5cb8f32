/* Allocation through the context's allocator. Calling thread only. */
#ifndef HSBMI_CORE_MEMORY_H
#define HSBMI_CORE_MEMORY_H

#include <stdatomic.h>
#include <stdbool.h>

#include <hsbm/context.h>

/* All zero means the C library's allocator. */
typedef struct {
    hsbm_allocate_fn allocate;
    hsbm_release_fn release;
    void *user;
} hsbmi_allocator;

/* Room for `count` elements, aligned to 64 bytes, on cache lines of their own. Gives NULL on
 * failure or overflow, never for a count of 0. A block remembers its allocator, and has one
 * reference. */
void *hsbmi_alloc(hsbm_context *context, int64_t count, size_t size);
void *hsbmi_alloc_zeroed(hsbm_context *context, int64_t count, size_t size);
void *hsbmi_alloc_with(const hsbmi_allocator *allocator, int64_t count, size_t size);
void *hsbmi_duplicate(hsbm_context *context, const void *source, int64_t count, size_t size);

/* Gives a block with room for `needed` elements that starts with the `*capacity` elements of
 * `block` (which may be NULL), and updates `*capacity`. On failure gives NULL and keeps `block`. */
void *hsbmi_grow(hsbm_context *context, void *block, int64_t *capacity, int64_t needed,
                 size_t size);

bool hsbmi_same_allocator(const void *block, const void *other);

/* Frees a block whatever its references. Accepts NULL. */
void hsbmi_free(void *block);

/* Adds a reference to an immutable handle's block and gives it back. Accepts NULL. */
void *hsbmi_retain(const void *block);

/* Drops a reference. True if it was the last, so that the caller must now free. False for NULL. */
bool hsbmi_drop(void *block);

/* Blocks that one function needs, checked once and freed together:
 *     hsbmi_arena arena = {.context = context};
 *     float *x = hsbmi_take(&arena, n, sizeof *x), *y = hsbmi_take_zeroed(&arena, n, sizeof *y);
 *     status = arena.failed ? hsbmi_fail_memory(context) : work(x, y);
 *     hsbmi_arena_free(&arena); */
typedef struct {
    hsbm_context *context;
    void *last;
    bool failed;
} hsbmi_arena;

void *hsbmi_take(hsbmi_arena *arena, int64_t count, size_t size);
void *hsbmi_take_zeroed(hsbmi_arena *arena, int64_t count, size_t size);
void hsbmi_arena_free(hsbmi_arena *arena);

#endif

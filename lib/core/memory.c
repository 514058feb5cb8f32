#include "core/memory.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#include "core/context.h"

/* AddressSanitizer knows only the host's block, whose padding would hide an overrun of ours. */
#if defined(__has_include) && __has_include(<sanitizer/asan_interface.h>)
#include <sanitizer/asan_interface.h>
#else
#define ASAN_POISON_MEMORY_REGION(start, size) ((void)(start), (void)(size))
#define ASAN_UNPOISON_MEMORY_REGION(start, size) ((void)(start), (void)(size))
#endif

enum {
    LINE = 64,
    HUGE_PAGE = 2 << 20
};

/* Stands in the cache line before each block. */
typedef struct {
    void *base;
    size_t bytes;
    hsbm_release_fn release;
    void *user;
    void *previous_in_arena;
    atomic_long references;
} header;

static header *header_of(const void *block)
{
    return (header *)((const char *)block - LINE);
}

/* Random access to large arrays is bound by TLB misses, and first touches by page faults. */
static void *system_allocate(size_t size)
{
    if (size < HUGE_PAGE) {
        return malloc(size);
    }
    void *base = NULL;
    if (posix_memalign(&base, HUGE_PAGE, size) != 0) {
        return NULL;
    }
#ifdef MADV_HUGEPAGE
    (void)madvise(base, size, MADV_HUGEPAGE);
#endif
    return base;
}

void *hsbmi_alloc_with(const hsbmi_allocator *allocator, int64_t count, size_t size)
{
    size_t bytes = 0;
    if (count < 0 || __builtin_mul_overflow(count, size, &bytes) || bytes > PTRDIFF_MAX / 2) {
        return NULL;
    }
    size_t used = bytes;
    bytes += (size_t)3 * LINE;
    char *base =
        allocator->allocate ? allocator->allocate(allocator->user, bytes) : system_allocate(bytes);
    if (!base) {
        return NULL;
    }
    char *block = base + LINE + (-(uintptr_t)base & (LINE - 1));
    *header_of(block) = (header){base, bytes, allocator->release, allocator->user, NULL, 1};
    ASAN_POISON_MEMORY_REGION(base, (size_t)(block - LINE - base));
    ASAN_POISON_MEMORY_REGION(block - LINE + sizeof(header), LINE - sizeof(header));
    ASAN_POISON_MEMORY_REGION(block + used, bytes - used - (size_t)(block - base));
    return block;
}

void *hsbmi_alloc(hsbm_context *context, int64_t count, size_t size)
{
    return hsbmi_alloc_with(&context->allocator, count, size);
}

static void *zeroed(void *block, int64_t count, size_t size)
{
    return block ? memset(block, 0, (size_t)count * size) : NULL;
}

void *hsbmi_alloc_zeroed(hsbm_context *context, int64_t count, size_t size)
{
    return zeroed(hsbmi_alloc(context, count, size), count, size);
}

void *hsbmi_duplicate(hsbm_context *context, const void *source, int64_t count, size_t size)
{
    void *copy = hsbmi_alloc(context, count, size);
    return copy && count > 0 ? memcpy(copy, source, (size_t)count * size) : copy;
}

void *hsbmi_grow(hsbm_context *context, void *block, int64_t *capacity, int64_t needed, size_t size)
{
    if (block && needed <= *capacity) {
        return block;
    }
    int64_t room = needed / 2 < *capacity ? 2 * *capacity : needed;
    void *grown = hsbmi_alloc(context, room, size);
    if (!grown) {
        return NULL;
    }
    if (block) {
        memcpy(grown, block, (size_t)*capacity * size);
    }
    hsbmi_free(block);
    *capacity = room;
    return grown;
}

bool hsbmi_same_allocator(const void *block, const void *other)
{
    return header_of(block)->release == header_of(other)->release &&
           header_of(block)->user == header_of(other)->user;
}

void hsbmi_free(void *block)
{
    if (!block) {
        return;
    }
    const header *head = header_of(block);
    ASAN_UNPOISON_MEMORY_REGION(head->base, head->bytes);
    if (head->release) {
        head->release(head->user, head->base);
    } else {
        free(head->base);
    }
}

void *hsbmi_retain(const void *block)
{
    if (block) {
        atomic_fetch_add(&header_of(block)->references, 1);
    }
    return (void *)block;
}

bool hsbmi_drop(void *block)
{
    return block && atomic_fetch_sub(&header_of(block)->references, 1) == 1;
}

void *hsbmi_take(hsbmi_arena *arena, int64_t count, size_t size)
{
    void *block = arena->failed ? NULL : hsbmi_alloc(arena->context, count, size);
    if (!block) {
        arena->failed = true;
        return NULL;
    }
    header_of(block)->previous_in_arena = arena->last;
    arena->last = block;
    return block;
}

void *hsbmi_take_zeroed(hsbmi_arena *arena, int64_t count, size_t size)
{
    return zeroed(hsbmi_take(arena, count, size), count, size);
}

void hsbmi_arena_free(hsbmi_arena *arena)
{
    while (arena->last) {
        void *block = arena->last;
        arena->last = header_of(block)->previous_in_arena;
        hsbmi_free(block);
    }
}

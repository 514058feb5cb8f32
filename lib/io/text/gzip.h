/* What reading and writing gzip share. */
#ifndef HSBMI_IO_TEXT_GZIP_H
#define HSBMI_IO_TEXT_GZIP_H

#define ZLIB_CONST
#include <zlib.h>

#include "core/memory.h"

/* zlib's code for the largest window inside a gzip wrapper. */
enum {
    HSBMI_GZIP_WINDOW = MAX_WBITS + 16
};

static inline void *hsbmi_gzip_allocate(void *allocator, unsigned count, unsigned size)
{
    return hsbmi_alloc_with(allocator, count, size);
}

static inline void hsbmi_gzip_release(void *allocator, void *block)
{
    (void)allocator;
    hsbmi_free(block);
}

static inline z_stream hsbmi_gzip_stream(hsbmi_allocator *allocator)
{
    return (z_stream){
        .zalloc = hsbmi_gzip_allocate, .zfree = hsbmi_gzip_release, .opaque = allocator};
}

#endif

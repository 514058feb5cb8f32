/* Little-endian numbers to and from bytes, for the format that docs/following.md describes. */
#ifndef HSBMI_KEEP_BYTES_H
#define HSBMI_KEEP_BYTES_H

#include <stdbool.h>

#include <hsbm/base.h>

/* With no `bytes` it only counts. */
typedef struct {
    char *bytes;
    int64_t size;
} hsbmi_pen;

/* `width` is that of an element: 1, 4 or 8 bytes. */
void hsbmi_pen_array(hsbmi_pen *pen, const void *array, int64_t count, size_t width);
void hsbmi_pen_int(hsbmi_pen *pen, int32_t value);
void hsbmi_pen_long(hsbmi_pen *pen, int64_t value);
void hsbmi_pen_real(hsbmi_pen *pen, double value);

/* A failure sticks in `status`, and nothing is read after it. */
typedef struct {
    hsbm_context *context;
    const char *name; /* for messages */
    const char *begin, *at, *end;
    hsbm_status status;
} hsbmi_scanner;

/* Refuses the bytes as damaged before the current place unless `holds`. True if all is well. */
bool hsbmi_scan_require(hsbmi_scanner *scanner, bool holds, const char *complaint);

/* Requires that so many records are left. Call it before making room for them. */
bool hsbmi_scan_has(hsbmi_scanner *scanner, int64_t count, int64_t record_size);

/* Notes the outcome of a step that is no reading. True if all is well. */
bool hsbmi_scan_step(hsbmi_scanner *scanner, hsbm_status status);

/* As hsbmi_alloc, but NULL after any failure. */
void *hsbmi_scan_room(hsbmi_scanner *scanner, int64_t count, size_t size);

void hsbmi_scan_array(hsbmi_scanner *scanner, void *array, int64_t count, size_t width);
int64_t hsbmi_scan_long(hsbmi_scanner *scanner);

/* These require a range, and give `least` outside it. `what` names the number. */
int32_t hsbmi_scan_int(hsbmi_scanner *scanner, int32_t least, int32_t most, const char *what);
double hsbmi_scan_real(hsbmi_scanner *scanner, double least, double most, const char *what);

/* Single bytes are followed by zeros up to a multiple of 4. */
void hsbmi_pen_pad(hsbmi_pen *pen);
void hsbmi_scan_pad(hsbmi_scanner *scanner);

#endif

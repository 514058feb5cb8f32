#include "keep/bytes.h"

#include <string.h>

#include "core/context.h"

/* From the platform's order of bytes to the format's, or back. */
static void copy_little_endian(char *to, const char *from, int64_t count, size_t width)
{
    size_t size = (size_t)count * width;
    if (__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__) {
        for (size_t i = 0; i < size; i++) {
            to[i] = from[i ^ (width - 1)];
        }
    } else if (size > 0) {
        memcpy(to, from, size);
    }
}

void hsbmi_pen_array(hsbmi_pen *pen, const void *array, int64_t count, size_t width)
{
    if (pen->bytes) {
        copy_little_endian(pen->bytes + pen->size, array, count, width);
    }
    pen->size += count * (int64_t)width;
}

void hsbmi_pen_int(hsbmi_pen *pen, int32_t value)
{
    hsbmi_pen_array(pen, &value, 1, sizeof value);
}

void hsbmi_pen_long(hsbmi_pen *pen, int64_t value)
{
    hsbmi_pen_array(pen, &value, 1, sizeof value);
}

void hsbmi_pen_real(hsbmi_pen *pen, double value)
{
    hsbmi_pen_array(pen, &value, 1, sizeof value);
}

static bool require(hsbmi_scanner *scanner, bool holds, const char *subject, const char *complaint)
{
    if (!holds && scanner->status == HSBM_OK) {
        scanner->status = hsbmi_fail(
            scanner->context, HSBM_ERROR_FORMAT, "%s: the model is damaged before byte %lld: %s%s",
            scanner->name, (long long)(scanner->at - scanner->begin), subject, complaint);
    }
    return scanner->status == HSBM_OK;
}

bool hsbmi_scan_require(hsbmi_scanner *scanner, bool holds, const char *complaint)
{
    return require(scanner, holds, "", complaint);
}

bool hsbmi_scan_has(hsbmi_scanner *scanner, int64_t count, int64_t record_size)
{
    return hsbmi_scan_require(scanner, count <= (scanner->end - scanner->at) / record_size,
                              "it counts more than it holds");
}

bool hsbmi_scan_step(hsbmi_scanner *scanner, hsbm_status status)
{
    scanner->status = scanner->status == HSBM_OK ? status : scanner->status;
    return scanner->status == HSBM_OK;
}

void *hsbmi_scan_room(hsbmi_scanner *scanner, int64_t count, size_t size)
{
    if (scanner->status != HSBM_OK) {
        return NULL;
    }
    void *room = hsbmi_alloc(scanner->context, count, size);
    scanner->status = room ? HSBM_OK : hsbmi_fail_memory(scanner->context);
    return room;
}

void hsbmi_scan_array(hsbmi_scanner *scanner, void *array, int64_t count, size_t width)
{
    if (hsbmi_scan_has(scanner, count, (int64_t)width)) {
        copy_little_endian(array, scanner->at, count, width);
        scanner->at += count * (int64_t)width;
    }
}

int64_t hsbmi_scan_long(hsbmi_scanner *scanner)
{
    int64_t value = 0;
    hsbmi_scan_array(scanner, &value, 1, sizeof value);
    return value;
}

int32_t hsbmi_scan_int(hsbmi_scanner *scanner, int32_t least, int32_t most, const char *what)
{
    int32_t value = 0;
    hsbmi_scan_array(scanner, &value, 1, sizeof value);
    return require(scanner, value >= least && value <= most, what, " is out of range") ? value
                                                                                       : least;
}

double hsbmi_scan_real(hsbmi_scanner *scanner, double least, double most, const char *what)
{
    double value = 0;
    hsbmi_scan_array(scanner, &value, 1, sizeof value);
    return require(scanner, value >= least && value <= most, what, " is out of range") ? value
                                                                                       : least;
}

void hsbmi_pen_pad(hsbmi_pen *pen)
{
    hsbmi_pen_array(pen, "\0\0", -pen->size & 3, 1);
}

void hsbmi_scan_pad(hsbmi_scanner *scanner)
{
    char padding[3];
    hsbmi_scan_array(scanner, padding, -(scanner->at - scanner->begin) & 3, 1);
}

/* What tells a whole model from any other bytes: magic, version, length and checksum. */
#include <string.h>

#include "core/context.h"
#include "keep/format.h"

enum {
    LENGTH_AT = HSBMI_MAGIC_SIZE + 4,
    HEAD_SIZE = LENGTH_AT + 8,
    WORD = 4,
    SUMS = 4,
    CHECKSUM_SIZE = SUMS * 8
};

/* Fletcher's running sums, four deep. They keep up with memory, and need no table or library. */
static void put_checksum(hsbmi_pen *pen, const char *bytes, int64_t size)
{
    uint64_t sums[SUMS] = {0};
    for (const uint8_t *at = (const uint8_t *)bytes; size >= WORD; at += WORD, size -= WORD) {
        sums[0] += at[0] | at[1] << 8 | at[2] << 16 | (uint32_t)at[3] << 24;
        sums[1] += sums[0];
        sums[2] += sums[1];
        sums[3] += sums[2];
    }
    for (int i = 0; i < SUMS; i++) {
        hsbmi_pen_long(pen, (int64_t)sums[i]);
    }
}

void hsbmi_frame_open(hsbmi_pen *pen)
{
    hsbmi_pen_array(pen, HSBMI_MODEL_MAGIC, HSBMI_MAGIC_SIZE, 1);
    hsbmi_pen_int(pen, HSBMI_MODEL_VERSION);
    hsbmi_pen_long(pen, 0);
}

void hsbmi_frame_close(hsbmi_pen *pen)
{
    if (pen->bytes) {
        hsbmi_pen_long(&(hsbmi_pen){pen->bytes, LENGTH_AT}, pen->size + CHECKSUM_SIZE);
    }
    put_checksum(pen, pen->bytes, pen->bytes ? pen->size : 0);
}

static hsbm_status check_frame(hsbmi_scanner *scanner)
{
    hsbm_context *context = scanner->context;
    const char *name = scanner->name;
    long long size = scanner->end - scanner->begin;
    if (size == 0 || memcmp(scanner->begin, HSBMI_MODEL_MAGIC,
                            size < HSBMI_MAGIC_SIZE ? (size_t)size : HSBMI_MAGIC_SIZE) != 0) {
        return hsbmi_fail(context, HSBM_ERROR_FORMAT, "%s: " HSBMI_NO_MODEL, name);
    }
    if (size < HEAD_SIZE) {
        return hsbmi_fail(context, HSBM_ERROR_FORMAT,
                          "%s: the model is cut short: it has only %lld bytes", name, size);
    }
    scanner->at += HSBMI_MAGIC_SIZE;
    int32_t version = hsbmi_scan_int(scanner, 1, INT32_MAX, "the version");
    if (version > HSBMI_MODEL_VERSION) {
        return hsbmi_fail(context, HSBM_ERROR_FORMAT,
                          "%s: the model has format version %d, and needs a newer libhsbm: this "
                          "one reads up to version %d",
                          name, version, HSBMI_MODEL_VERSION);
    }
    long long length = hsbmi_scan_long(scanner);
    if (length > size) {
        return hsbmi_fail(context, HSBM_ERROR_FORMAT,
                          "%s: the model is cut short: it has %lld of its %lld bytes", name, size,
                          length);
    }
    if (!hsbmi_scan_require(scanner,
                            length == size && size % WORD == 0 && size >= HEAD_SIZE + CHECKSUM_SIZE,
                            "it is not as long as it says")) {
        return scanner->status;
    }
    scanner->end -= CHECKSUM_SIZE;
    char checksum[CHECKSUM_SIZE];
    put_checksum(&(hsbmi_pen){checksum, 0}, scanner->begin, size - CHECKSUM_SIZE);
    return memcmp(checksum, scanner->end, CHECKSUM_SIZE) == 0
               ? HSBM_OK
               : hsbmi_fail(context, HSBM_ERROR_FORMAT,
                            "%s: the model is damaged: its checksum doesn't match", name);
}

hsbmi_scanner hsbmi_frame_enter(hsbm_context *context, const char *name, const char *bytes,
                                int64_t byte_count)
{
    bytes = bytes ? bytes : "";
    hsbmi_scanner scanner = {context, name, bytes, bytes, bytes + byte_count, HSBM_OK};
    scanner.status = check_frame(&scanner);
    return scanner;
}

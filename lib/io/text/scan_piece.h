/* One thread's share of a round of hsbmi_rows_read. */
#ifndef HSBMI_IO_TEXT_SCAN_PIECE_H
#define HSBMI_IO_TEXT_SCAN_PIECE_H

#include "io/text/rows.h"

/* A name that still needs its code. `start` counts from the piece's first byte. */
typedef struct {
    uint32_t start, place, hash;
    uint16_t length;
    uint8_t column;
    bool escaped;
} hsbmi_pending;

/* The arrays have room for whatever the bytes from `begin` to the cursor's end can hold. */
typedef struct {
    const char *begin;
    hsbmi_cursor cursor;
    int32_t *codes;
    uint32_t *row_ends;
    hsbmi_pending *pending;
    uint32_t code_count, row_count, pending_count;
    int32_t largest;
    int64_t first_code, first_row;
} hsbmi_piece;

/* Reads whole rows up to the end or the first fault. Only names that are new, or have escapes, stay
 * pending. */
void hsbmi_scan_piece(const hsbmi_rows *rows, hsbmi_piece *piece);

#endif

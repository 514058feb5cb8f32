/* Reading separated text into codes of ids, in parallel. */
#ifndef HSBMI_IO_TEXT_ROWS_H
#define HSBMI_IO_TEXT_ROWS_H

#include "io/text/fields.h"
#include "io/text/id_codes.h"

enum {
    HSBMI_MOST_COLUMNS = 3
};

enum {
    HSBMI_NO_FIELD = -1,
    HSBMI_LAST_FIELD = -2
};

/* Which of a row's fields hold members: those marked, and all from the one numbered `rest` on. */
typedef struct {
    bool *marks;
    int64_t mark_count, rest;
    int64_t lead;      /* the field with the hyperedge's weight or name, or one of the above */
    const char *split; /* what stands between the names in a cell, or "" */
    bool has_gaps;     /* an NA with no quotes is an empty cell, as R writes them */
} hsbmi_pick;

static inline bool hsbmi_is_picked(const hsbmi_pick *pick, int64_t field)
{
    return field != pick->lead &&
           (field >= pick->rest || (field < pick->mark_count && pick->marks[field]));
}

/* With a `width` of 0, each row gives its non-empty fields, under ids[0]: row r has the codes
 * offsets[r] to offsets[r + 1] - 1. Given a `pick`, those are its lead under ids[1], if
 * it has one, and then its members. Otherwise each row gives `width` codes, code c from the field
 * numbered fields[c] (or from none, for -1) under ids[c], and has at most `field_limit` fields. */
typedef struct {
    hsbmi_cursor start;
    int32_t width;
    const hsbmi_pick *pick;
    int64_t fields[HSBMI_MOST_COLUMNS], field_limit;
    hsbmi_ids ids[HSBMI_MOST_COLUMNS];

    int64_t count, code_count;
    int32_t *codes;
    int64_t *offsets;
    int64_t code_capacity, offset_capacity;
    int64_t comments;
} hsbmi_rows;

/* Sets up to read from `start`, which is between rows, with field c as column c. */
void hsbmi_rows_start(const hsbmi_source *source, hsbmi_cursor start, int32_t width,
                      hsbmi_rows *rows);

hsbm_status hsbmi_rows_read(const hsbmi_source *source, hsbmi_rows *rows);

void hsbmi_rows_free(hsbmi_rows *rows);

/* Copies a field into `room`, with its doubled quotes single again. */
hsbmi_text hsbmi_copy_field(hsbmi_field field, char *room);

/* The code of a filled field. `room` has HSBMI_LONGEST_NAME bytes. */
hsbm_status hsbmi_encode_field(const hsbmi_source *source, hsbmi_ids *ids, hsbmi_field field,
                               char *room, int32_t *code);

/* Where a row starts, for a message. O(bytes). */
const char *hsbmi_find_row(const hsbmi_rows *rows, int64_t row);

static inline hsbmi_column hsbmi_rows_column(const hsbmi_rows *rows, int32_t column)
{
    return rows->width ? (hsbmi_column){rows->codes + column, rows->count, rows->width}
                       : (hsbmi_column){rows->codes, rows->code_count, 1};
}

/* For formats in which a name could be mistaken for a comment. */
void hsbmi_notice_comments(const hsbmi_source *source, const hsbmi_rows *rows);

#endif

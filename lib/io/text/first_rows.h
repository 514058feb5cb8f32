/* The first rows of separated text: titles, and headers that name columns. */
#ifndef HSBMI_IO_TEXT_FIRST_ROWS_H
#define HSBMI_IO_TEXT_FIRST_ROWS_H

#include "io/text/fields.h"

enum {
    HSBMI_HEAD_ROWS = 24
};

typedef struct {
    hsbmi_cursor inside, after;
    bool starts_with_integer;
    int64_t width;            /* up to its last field that is not empty */
    int64_t filled, integers; /* how many of its fields are so */
} hsbmi_head_row;

typedef struct {
    hsbmi_cursor start;
    int32_t count;
    hsbmi_head_row rows[HSBMI_HEAD_ROWS];
} hsbmi_head;

void hsbmi_read_head(const hsbmi_source *source, hsbmi_dialect dialect, hsbmi_head *head);

/* True for NA, NaN and the like. */
bool hsbmi_marks_a_gap(const char *text, int64_t length);

/* The cursor after the first `count` rows. */
hsbmi_cursor hsbmi_head_skip(const hsbmi_head *head, int32_t count);

/* The field numbered `number`, or an empty one. */
hsbmi_field hsbmi_head_field(const hsbmi_head_row *row, int64_t number);

/* How many rows of words stand above rows of integers, or 0 if the head is not like that. */
int32_t hsbmi_count_titles(const hsbmi_head *head);

/* Says that the first `count` rows were skipped. */
void hsbmi_notice_titles(const hsbmi_source *source, const hsbmi_head *head, int32_t count);

/* Says that the row at `at`, which may be a header, was not. */
void hsbmi_notice_kept_row(const hsbmi_source *source, const char *at);

/* The column that has the heading `given`. If that is "", one with a `usual` heading: those are
 * separated by spaces, and may be followed by "s" or "id". Gives -1 if there is none. */
int64_t hsbmi_find_column(const hsbmi_head_row *row, const char *given, const char *usual);

typedef struct {
    const char *given, *usual;
} hsbmi_heading;

/* The row that has both headings, below titles at most, or -1. */
int32_t hsbmi_find_header(const hsbmi_head *head, const hsbmi_heading wanted[2],
                          int64_t columns[2]);

#endif

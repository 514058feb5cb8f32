/* The first rows of separated text: their fields, and which of them are titles. */
#ifndef HSBMI_IO_TEXT_FIRST_ROWS_H
#define HSBMI_IO_TEXT_FIRST_ROWS_H

#include "io/text/fields.h"

enum {
    HSBMI_HEAD_ROWS = 24,
    HSBMI_MOST_TITLES = 12
};

typedef struct {
    hsbmi_cursor inside, after;
    bool starts_with_integer;
    int64_t cells, width;     /* its fields; those up to the last that is not empty */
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

/* True for Total, Sum and the like. */
bool hsbmi_marks_a_total(const char *text, int64_t length);

/* The cursor after the first `count` rows. */
hsbmi_cursor hsbmi_head_skip(const hsbmi_head *head, int32_t count);

/* The field numbered `number`, or an empty one. */
hsbmi_field hsbmi_head_field(const hsbmi_head_row *row, int64_t number);

/* How many rows of words stand above rows of integers, or 0 if the head is not like that. */
int32_t hsbmi_count_titles(const hsbmi_head *head);

/* The same above any one column of numbers. */
int32_t hsbmi_count_words_above_numbers(const hsbmi_head *head);

/* Says that the first `count` rows were skipped. */
void hsbmi_notice_titles(const hsbmi_source *source, const hsbmi_head *head, int32_t count);

/* Says that the row at `at`, which may be a header, was not. */
void hsbmi_notice_kept_row(const hsbmi_source *source, const char *at);

#endif

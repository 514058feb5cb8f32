/* A table's header, and finding columns by their headings or numbers. */
#ifndef HSBMI_IO_TEXT_HEADINGS_H
#define HSBMI_IO_TEXT_HEADINGS_H

#include "io/text/first_rows.h"
#include "io/text/rows.h"

/* The column that has the heading `given`. If that is "", one with a `usual` heading: those are
 * separated by spaces, and may be followed by "s" or "id". Gives -1 if there is none. */
int64_t hsbmi_find_heading(const hsbmi_head_row *row, const char *given, const char *usual);

/* The column, from 0, that a text such as "3" or "3-" gives by number, or -1. */
int64_t hsbmi_column_number(const char *given);

/* 1 if the rows below `header` start with an index that has no place in it, as R writes; else 0. */
int64_t hsbmi_count_unheaded(const hsbmi_head *head, int32_t header);

/* A column of the rows below `header`, which may be -1 for none, by heading or number; or -1. */
int64_t hsbmi_find_column(const hsbmi_head *head, int32_t header, const char *given,
                          const char *usual);

typedef struct {
    const char *given, *usual;
} hsbmi_heading;

/* The row that has both headings, below titles at most, or -1. */
int32_t hsbmi_find_header(const hsbmi_head *head, const hsbmi_heading wanted[2],
                          int64_t columns[2]);

/* The first row that has this heading, or -1. */
int32_t hsbmi_find_header_with(const hsbmi_head *head, const char *given);

/* The first row that is wider than the titles above it: the header, if there is known to be one. */
int32_t hsbmi_first_table_row(const hsbmi_head *head);

/* The cursor below a header. */
hsbmi_cursor hsbmi_below_header(const hsbmi_head *head, int32_t header);

/* As hsbmi_rows_start below a header, and says that the titles above it were skipped. */
void hsbmi_start_table(const hsbmi_source *source, const hsbmi_head *head, int32_t header,
                       int32_t width, hsbmi_rows *rows);

/* True for headings that only count the members, such as 0,1,2 or v1,v2,v3. */
bool hsbmi_counts_members(const hsbmi_head_row *row);

/* Fails because no column is called `given`. */
hsbm_status hsbmi_fail_column(const hsbmi_source *source, const hsbmi_head *head,
                              const char *given);

#endif

/* Measuring whether the columns of a list, and its first row, behave as members do. In all of this,
 * the codes of `rows` are indices into `names`. */
#ifndef HSBMI_IO_SURVEY_H
#define HSBMI_IO_SURVEY_H

#include "io/text/rows.h"

enum {
    HSBMI_SURVEYED = 12 /* the first columns; the last has the place after them */
};

typedef enum {
    HSBMI_MEMBERS,
    HSBMI_CONSTANT,
    HSBMI_ROW_NUMBERS,
    HSBMI_WEIGHTS,
    HSBMI_TIMES,
    HSBMI_OWN_IDS
} hsbmi_look;

typedef struct {
    int64_t width;        /* of the widest row in the sample */
    bool is_table;        /* nearly all rows have that width */
    bool is_trusted;      /* for the order of its ids */
    bool repeats, binary; /* rows are full of repeats; and those are of two values */
    bool has_lone_column; /* some column shares no value with another, if only by chance */
    int32_t odd_count;    /* of columns that hold no members; at least 1 with `repeats` */
    hsbmi_look looks[HSBMI_SURVEYED + 1];
} hsbmi_survey;

/* Surveys a sample of the rows from `first` on. With `trusts_order`, integers that rise along each
 * row are members. O(square root of the names). */
hsbm_status hsbmi_survey_columns(hsbm_context *context, const hsbmi_rows *rows, int64_t first,
                                 const hsbm_names *names, bool trusts_order, hsbmi_survey *survey);

/* True if the first row counts the rows or pins below it, as the headers of hMETIS, METIS and PaToH
 * do. Those are `spaced`, so with another separator it takes more to tell. */
bool hsbmi_first_row_counts(const hsbmi_rows *rows, const hsbm_names *names, bool spaced);

/* Whether a row's names occur nowhere else, in a file where that sets it apart. */
hsbm_status hsbmi_row_stands_apart(hsbm_context *context, const hsbmi_rows *rows, int64_t row,
                                   const hsbm_names *names, bool *apart);

/* A name's value, or NaN if it is no number. */
double hsbmi_name_as_number(const hsbm_names *names, int32_t index);

static inline int64_t hsbmi_row_size(const hsbmi_rows *rows, int64_t row)
{
    return rows->offsets[row + 1] - rows->offsets[row];
}

#endif

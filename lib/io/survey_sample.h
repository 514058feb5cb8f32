/* An even sample of a list's rows, just large enough that names recur in it. */
#ifndef HSBMI_IO_SURVEY_SAMPLE_H
#define HSBMI_IO_SURVEY_SAMPLE_H

#include "io/survey.h"

enum {
    HSBMI_LEAST_SAMPLED_ROWS = 64
};

typedef struct {
    int32_t name;
    int32_t total, here; /* its fields in the sample, and in the column at hand */
    int32_t last_row;
    double number;
} hsbmi_sampled_value;

typedef struct {
    const hsbmi_rows *list;
    const hsbm_names *names;
    int64_t row_count, field_count;
    int64_t *rows;
    int64_t width, full_rows; /* the widest row's, and how many have it */
    bool rises, is_sorted;    /* along each row: strictly upwards; in either direction */

    /* Row r has fields[starts[r]] to fields[starts[r + 1] - 1], which index `values`. */
    int64_t *starts;
    int32_t *fields;
    hsbmi_sampled_value *values;
    int32_t value_count;
    int64_t repeat_count, repeating_rows, word_count;
} hsbmi_sample;

/* Chooses among the rows from `first` on that have two fields or more. */
hsbmi_sample hsbmi_sample_rows(hsbmi_arena *arena, const hsbmi_rows *rows, int64_t first,
                               const hsbm_names *names);

/* Fills in the sample's second half. False if memory runs out. */
bool hsbmi_sample_values(hsbmi_arena *arena, hsbmi_sample *sample);

/* How many other fields lie, in the order of the names, within the range of the rows' first fields
 * or of their last. It stops counting once it has one a row. */
int64_t hsbmi_count_within_end(const hsbmi_sample *sample, bool last);

#endif

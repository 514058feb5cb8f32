/* What hMETIS and Matrix Market share: sizes up front, ids from 1, and names in a file beside. */
#ifndef HSBMI_IO_NUMBERED_H
#define HSBMI_IO_NUMBERED_H

#include "io/dataset.h"

/* Reads the next row as from `least` to `most` counts. `meaning` describes them in a message. */
hsbm_status hsbmi_read_counts(const hsbmi_source *source, hsbmi_cursor *cursor, int least, int most,
                              const char *meaning, int64_t *counts);

/* Refuses a count of `things`, from the row `at`, that is too large for a file of this size as
 * stored. */
hsbm_status hsbmi_check_claim(const hsbmi_source *source, const char *at, int64_t count,
                              const char *things);

/* Sets up to read rows in which every id that can be valid is its own code. */
void hsbmi_start_numbered_rows(const hsbmi_source *source, hsbmi_cursor start, int32_t width,
                               hsbmi_rows *rows);

/* The number from 1 to `count` that a code stands for, also if it is spelt as 01 or +1 or 1.0; or
 * 0. */
static inline int32_t hsbmi_decode_number(const hsbmi_ids *ids, int32_t code, int64_t count)
{
    if (code >= 0) {
        return code <= count ? code : 0;
    }
    double value = 0;
    bool fits = hsbmi_decode_real(ids, code, &value) && value >= 1 && value <= (double)count;
    return fits && value == (int32_t)value ? (int32_t)value : 0;
}

/* Fails because the `thing` with that code, in that row, is not from 1 to `count`. */
hsbm_status hsbmi_fail_number(const hsbmi_source *source, const hsbmi_rows *rows, int64_t row,
                              const char *thing, hsbmi_excerpt id, int64_t count);

/* Names the vertices, from the file beside if there is one. It then renumbers `column`, whose codes
 * count from 0 or are -1, into the order of those names. */
hsbm_status hsbmi_name_numbered(const hsbmi_source *source, int64_t vertex_count,
                                hsbmi_column column, hsbm_dataset *dataset);

/* Writes the file beside, if the names need one or an old one would be taken for theirs. */
hsbm_status hsbmi_write_names_beside(const hsbm_dataset *dataset, hsbm_output *output);

/* These read only the header. */
hsbm_status hsbmi_check_hmetis_header(const hsbmi_source *source);
hsbm_status hsbmi_check_matrix_market_header(const hsbmi_source *source);

hsbm_status hsbmi_read_hmetis(hsbmi_source *source, hsbm_dataset *dataset);
hsbm_status hsbmi_write_hmetis(const hsbm_dataset *dataset, hsbm_output *output);
hsbm_status hsbmi_read_matrix_market(hsbmi_source *source, hsbm_dataset *dataset);
hsbm_status hsbmi_write_matrix_market(const hsbm_dataset *dataset, const hsbm_io_options *options,
                                      hsbm_output *output);

#endif

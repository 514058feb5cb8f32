/* Almost any text reads as a hyperedge list. These checks catch text that was not meant as one. */
#ifndef HSBMI_IO_LIST_DOUBTS_H
#define HSBMI_IO_LIST_DOUBTS_H

#include "io/text/first_rows.h"
#include "io/text/rows.h"

/* Refuses text that starts as another format does. */
hsbm_status hsbmi_doubt_format(const hsbmi_source *source);

/* Refuses what may be a table with a header. The first `titles` rows of `head` were skipped, and
 * the codes of `rows` are indices into `vertices`. */
hsbm_status hsbmi_doubt_header(const hsbmi_source *source, const hsbmi_head *head, int32_t titles,
                               const hsbmi_rows *rows, const hsbm_names *vertices);

/* Refuses numbers that are run together, and points out a few names among many numbers. */
hsbm_status hsbmi_doubt_names(const hsbmi_source *source, const hsbmi_rows *rows,
                              const hsbm_names *vertices);

/* Points out rows that all have one field, or all two. */
void hsbmi_doubt_shape(const hsbmi_source *source, const hsbmi_rows *rows);

#endif

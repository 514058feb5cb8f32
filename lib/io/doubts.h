/* Almost any text reads as a hyperedge list. But in a true list all fields are of one kind, drawn
 * from one pool, so text is refused if its first row or one of its columns stands apart. */
#ifndef HSBMI_IO_DOUBTS_H
#define HSBMI_IO_DOUBTS_H

#include "io/survey.h"
#include "io/text/headings.h"

/* Refuses text that opens as another format does. */
hsbm_status hsbmi_doubt_opening(const hsbmi_source *source, const hsbmi_head *head);

/* Refuses rows that may be no hyperedges, as far as the options leave that open, and says which
 * flags read them. The first `titles` rows of `head` were skipped. The codes index `vertices`. */
hsbm_status hsbmi_doubt_list(const hsbmi_source *source, const hsbmi_head *head, int32_t titles,
                             const hsbmi_rows *rows, const hsbm_names *vertices);

/* Refuses a table whose last row is a total: under numbers, or with no second member. */
hsbm_status hsbmi_doubt_total(const hsbmi_source *source, const hsbmi_rows *rows);

/* Refuses numbers that are run together and, unless it `allows_strays`, a few words among them. */
hsbm_status hsbmi_doubt_words(const hsbmi_source *source, const hsbmi_rows *rows,
                              const hsbm_names *vertices, bool allows_strays);

#endif

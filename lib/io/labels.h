/* The insides of labels, and the rows that their writers share. */
#ifndef HSBMI_IO_LABELS_H
#define HSBMI_IO_LABELS_H

#include "data/partition.h"
#include "io/dataset.h"

struct hsbm_labels {
    hsbm_partition *partition;
    hsbm_names *vertices, *blocks;
    bool by_line; /* the file named no vertices */
    hsbmi_notices notices;
};

/* What hsbm_labels_write has to say of each vertex. */
typedef struct {
    const hsbm_partition *partition;
    const hsbm_names *blocks;
    double *probabilities; /* room for k, or NULL if they are not wanted */
    bool levels;
} hsbmi_answer;

/* Writes a vertex's k probabilities, with `separator` between them. */
void hsbmi_put_probabilities(hsbm_output *output, const hsbmi_answer *answer, int32_t vertex,
                             char separator);

#endif

/* The insides of labels, and the rows that their writers share. */
#ifndef HSBMI_IO_LABELS_H
#define HSBMI_IO_LABELS_H

#include "data/partition.h"
#include "io/dataset.h"

struct hsbm_labels {
    hsbm_partition *partition;
    hsbm_names *vertices, *blocks;
    hsbmi_notices notices;
};

/* What hsbm_labels_write has to say of each vertex. */
typedef struct {
    const hsbm_partition *partition;
    const hsbm_names *blocks;
    double *probabilities; /* room for k, or NULL if they are not wanted */
} hsbmi_answer;

/* For a vertex that has a label, in a partition that has a posterior. */
static inline double hsbmi_confidence(const hsbm_partition *partition, int32_t vertex)
{
    int64_t first = (int64_t)vertex * partition->stored;
    int32_t label = partition->labels[vertex];
    int32_t place = partition->blocks ? 0 : label;
    while (partition->blocks && partition->blocks[first + place] != label) {
        place++;
    }
    return partition->probabilities[first + place];
}

/* Writes a vertex's k probabilities, with `separator` between them. */
void hsbmi_put_probabilities(hsbm_output *output, const hsbmi_answer *answer, int32_t vertex,
                             char separator);

#endif

/* The split's insides. */
#ifndef HSBMI_DATA_SPLIT_H
#define HSBMI_DATA_SPLIT_H

#include <hsbm/split.h>

struct hsbm_split {
    hsbm_hypergraph *graph; /* retained, so that a stage can tell whose split this is */
    uint8_t *colours;
    uint8_t *sides;
};

#endif

/* How far a hypergraph looks like a sample of the model. It decides what is tried first; the score
 * still decides what is kept. */
#ifndef HSBMI_INFER_HABITS_H
#define HSBMI_INFER_HABITS_H

#include "layout/layout.h"

typedef struct {
    bool clustered; /* hyperedges are huge, or often share several vertices */
    bool tree_like; /* hyperedges are small, of few sizes, and hardly overlap in more than one
                       vertex */
    bool wide;      /* hyperedges typically have over a dozen members, and overlap */
    bool swayed;    /* most pins are in hyperedges that can shift the volumes */
    bool plain;     /* and the degrees are even too */
} hsbmi_habits;

hsbmi_habits hsbmi_find_habits(const hsbmi_layout *layout);

/* Whether one hyperedge of this size can shift the blocks' volumes. */
static inline bool hsbmi_is_swaying(const hsbmi_layout *layout, int32_t size)
{
    return size > 16 && size > layout->pin_count / 200;
}

#endif

/* Totals of the vertices' beliefs: over all of them, or quickly over a sample drawn by degree. */
#ifndef HSBMI_FIT_BELIEFS_H
#define HSBMI_FIT_BELIEFS_H

#include "fit/messages.h"

/* By block. */
typedef struct {
    double *counts, *volumes, *squares;
    double normaliser; /* the sum of the logarithms of the vertices' normalisers */
} hsbmi_belief_totals;

typedef struct {
    int32_t k;
    bool with_isolated;
    hsbmi_belief_totals all, sampled;
    int32_t *sample, sample_count;
    double *anchor; /* the sample's counts when it was last marked */
    float *marked, *current, *task_totals;
} hsbmi_beliefs;

/* Takes its arrays from `arena`, which the caller checks. */
hsbmi_beliefs hsbmi_beliefs_make(hsbmi_arena *arena, const hsbmi_messages *store, int32_t k,
                                 bool with_isolated);

/* Fills `all`, and `probabilities` unless it is NULL. `bias` is added to each vertex's sums. */
void hsbmi_beliefs_total(hsbmi_beliefs *beliefs, const hsbmi_messages *store, const float *bias,
                         float *probabilities);

/* Fills `sampled`. */
void hsbmi_beliefs_sample(hsbmi_beliefs *beliefs, const hsbmi_messages *store, const float *bias);

/* Notes where the sample stands. Gives the mean distance that it has moved since the last mark. */
double hsbmi_beliefs_mark(hsbmi_beliefs *beliefs, const hsbmi_messages *store, const float *bias);

#endif

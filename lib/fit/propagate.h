/* Belief propagation, with the field of the absent hyperedges and the learning of the model. */
#ifndef HSBMI_FIT_PROPAGATE_H
#define HSBMI_FIT_PROPAGATE_H

#include "fit/beliefs.h"
#include "fit/field.h"

typedef struct {
    hsbmi_messages store;
    hsbmi_model *model;
    const int32_t *start, *known; /* labels; `known` may be NULL */
    bool learning;
    hsbmi_field field;
    hsbmi_beliefs beliefs;
    double *start_strengths, *known_counts; /* by block */
    /* What the last sweep found. */
    hsbmi_group_tally *tallies;
    double *home_counts;  /* by block: the hyperedges that have it as their home */
    double *drawn_counts; /* and the members that they drew from it */
    double *batch_drawn;
    double evidence; /* the hyperedges' part of the score */
    double score;    /* the log-evidence, before the cost of the parameters */
    double change;   /* the mean distance that a belief moved */
    int32_t sweeps;
} hsbmi_propagation;

/* Takes its arrays from `arena`, which the caller checks. The labels and the model must outlive
 * it. */
hsbmi_propagation hsbmi_propagation_make(hsbmi_arena *arena, hsbmi_model *model,
                                         const int32_t *start, const int32_t *known, bool learning);

/* Learns from the last sweep, replaces every message, and scores the result. */
hsbm_status hsbmi_propagation_sweep(hsbmi_propagation *state, double fraction);

/* Writes k probabilities for each vertex. Those of an isolated vertex mean nothing. */
void hsbmi_propagation_beliefs(hsbmi_propagation *state, float *probabilities);

#endif

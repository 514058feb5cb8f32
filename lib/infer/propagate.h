/* Belief propagation, with the field of the absent hyperedges and the learning of the model. */
#ifndef HSBMI_INFER_PROPAGATE_H
#define HSBMI_INFER_PROPAGATE_H

#include "infer/kernels.h"
#include "infer/model.h"

/* By block, over some of the vertices that lie in a hyperedge. */
typedef struct {
    double *counts, *volumes, *squares;
    double normaliser;
} hsbmi_belief_totals;

typedef struct {
    hsbmi_messages store;
    hsbmi_model *model;
    const int32_t *start, *known; /* labels; `known` may be NULL */
    bool learning;
    /* What the kernel reads. */
    hsbmi_mixture *mixtures;
    float *homes, *inverse_volumes, *bias, *field;
    /* By block, in nats: the field on each pin, the log prior with the field on each vertex, and
     * the restraint that holds the blocks' sizes within a sweep. */
    double *pin_field, *prior, *restraint;
    double stiffness, gain;
    /* What the last sweep found. */
    hsbmi_group_tally *tallies;
    double *home_counts, *drawn_counts, *batch_drawn, *known_counts;
    double evidence;
    hsbmi_belief_totals all, sampled;
    float *task_totals;
    int32_t *sample, sample_count;
    float *sample_beliefs, *earlier_beliefs;
    double *sample_anchor, *start_strengths;
    double score;  /* the log-evidence, before the cost of the parameters */
    double change; /* the mean distance that a belief moved */
    int32_t sweeps;
} hsbmi_propagation;

/* Takes its arrays from `arena`, which the caller checks. The labels and the model must outlive
 * it. */
hsbmi_propagation hsbmi_propagation_make(hsbmi_arena *arena, hsbmi_model *model,
                                         const hsbmi_weighting *weighting, const int32_t *start,
                                         const int32_t *known, bool learning);

/* Replaces every message, scores the result, and then learns from it. */
hsbm_status hsbmi_propagation_sweep(hsbmi_propagation *state, double fraction);

/* Writes k probabilities for each vertex. Those of an isolated vertex mean nothing. */
void hsbmi_propagation_beliefs(hsbmi_propagation *state, float *beliefs);

#endif

/* What the steps of the recipe auto share. */
#ifndef HSBMI_INFER_PROBLEM_H
#define HSBMI_INFER_PROBLEM_H

#include "infer/habits.h"

typedef struct {
    hsbm_context *context;
    const hsbmi_layout *layout;
    const hsbm_params *selected;
    const hsbm_partition *known; /* or NULL */
    bool learning;
    int32_t sweep_limit; /* 0 for the default */
    uint64_t seed;
    hsbmi_habits habits;
    bool paper_only;      /* the start relies on degrees, which only the paper's model heeds */
    bool reweighing;      /* the start is a finished fit, which is to get the full weights */
    bool finding_k;       /* the blocks have no fixed identity, and the result may drop some */
    double score_to_beat; /* a fit that falls short of it won't be used */
} hsbmi_problem;

#endif

/* The urn model of docs/inference.md, in which each hyperedge has its own mixture of blocks. Given
 * the labels, all that it needs is how many members each hyperedge has in each block. */
#ifndef HSBMI_INFER_URN_H
#define HSBMI_INFER_URN_H

#include "infer/model.h"

typedef struct {
    hsbmi_model *model;
    const hsbmi_weighting *weighting;
    int32_t span;             /* floats in a row of blocks */
    float *members;           /* a row a hyperedge */
    double *counts, *volumes; /* by block: its vertices, and the sum of their degrees */
    double *concentrations;   /* alpha, by group */
    double *fields;           /* by block: what a pin pays for the volume that it adds */
    float *scratch;           /* for hsbmi_urn_refresh */
} hsbmi_urn;

/* Counts the assigned vertices, and takes the concentrations from the model's rates. Takes its
 * arrays from `arena`, which the caller checks. */
hsbmi_urn hsbmi_urn_make(hsbmi_arena *arena, hsbmi_model *model, const hsbmi_weighting *weighting,
                         const int32_t *labels);

/* Brings the fields and the model's volumes up to date with the counts. If `learning`, also moves
 * the concentrations, and the model's rates and shares, towards the maximum of the likelihood. */
hsbm_status hsbmi_urn_refresh(hsbm_context *context, hsbmi_urn *urn, bool learning);

/* The log of the hyperedges' likelihood ratio against no blocks. */
hsbm_status hsbmi_urn_likelihood(hsbm_context *context, const hsbmi_urn *urn, double *likelihood);

/* The log of the counted labels' probability under the model's shares. */
double hsbmi_urn_log_prior(const hsbmi_urn *urn);

/* Adds to gains[s * k + t] and gains[t * k + s], between them, what merging blocks s and t would
 * add to the likelihood, as estimated from a sample of the hyperedges. */
void hsbmi_urn_merging_gains(const hsbmi_urn *urn, double *gains);

#endif

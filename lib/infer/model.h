/* The model that inference fits. docs/inference.md derives it. */
#ifndef HSBMI_INFER_MODEL_H
#define HSBMI_INFER_MODEL_H

#include <math.h>

#include "core/memory.h"
#include "layout/layout.h"

typedef enum {
    HSBMI_MODEL_PAPER, /* members drawn uniformly, and a home by share^m */
    HSBMI_MODEL_PURE,  /* members drawn by degree, a home by volume, and purity 1 */
    HSBMI_MODEL_MIXED, /* the same with any purity */
    HSBMI_MODEL_URN    /* members drawn by degree, from a mixture of blocks and not one home */
} hsbmi_model_kind;

/* Purity 1 is held a little below, which keeps every message finite and within 16 bits. */
#define HSBMI_LEAST_STRAY 0x1p-12

/* An order that isn't `used` has fidelity 0 for good. */
typedef struct {
    double fidelity, purity;
    bool used;
} hsbmi_rates;

typedef struct {
    const hsbmi_layout *layout;
    hsbmi_model_kind kind;
    int32_t k;
    hsbmi_rates *rates; /* by group */
    double *shares;     /* of the vertices */
    double *volumes;    /* of the pins; under the paper's model, the shares again */
} hsbmi_model;

/* What the hyperedges of one group say, each counted by its weight. */
typedef struct {
    double weight;
    double planted, planted_square; /* the chance of having a home, and its square */
    double strays;                  /* members of those that were drawn from anywhere */
    double purity_square;           /* the square of purity times the derivative by purity */
} hsbmi_group_tally;

/* The rates and shares of `params`. Takes its arrays from `arena`, which the caller checks. */
hsbmi_model hsbmi_model_make(hsbmi_arena *arena, const hsbmi_layout *layout,
                             const hsbm_params *params, hsbmi_model_kind kind);

/* The vertices that the model speaks of, and at least 1. Only the paper's explains isolated ones.
 */
static inline double hsbmi_model_population(const hsbmi_model *model)
{
    const hsbmi_layout *layout = model->layout;
    int32_t count = model->kind == HSBMI_MODEL_PAPER ? layout->vertex_count : layout->active_count;
    return count > 0 ? count : 1;
}

/* Sets the shares and volumes in proportion to these totals, none of them quite to zero. */
void hsbmi_model_set_blocks(hsbmi_model *model, const double *counts, const double *volumes);

/* Each of the two steps crawls somewhere that the other does not. */
static inline double hsbmi_longer_step(double em, double newton)
{
    return fabs(em) > fabs(newton) ? em : newton;
}

/* Moves the rates towards the maximum of the likelihood that the tallies came from. */
void hsbmi_model_learn_rates(hsbmi_model *model, const hsbmi_group_tally *tallies);

/* What freeing the purities is likely to gain, in nats. */
double hsbmi_model_impurity_gain(const hsbmi_model *model, const hsbmi_group_tally *tallies);

/* What the model's free parameters cost, in nats. */
double hsbmi_model_cost(const hsbmi_model *model);

hsbm_status hsbmi_model_to_params(hsbm_context *context, const hsbmi_model *model,
                                  hsbm_params **params);

/* Adds an order to `params` with the mean degree that the layout has for it. */
hsbm_status hsbmi_params_set_group(hsbm_context *context, hsbm_params *params,
                                   const hsbmi_layout *layout, int32_t group, double fidelity,
                                   double purity);

/* log of the sum of volume^size over the blocks. */
double hsbmi_log_power_sum(const double *volumes, int32_t k, int32_t size);

#endif

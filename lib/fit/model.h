/* The model that inference fits. docs/models.md derives it. */
#ifndef HSBMI_FIT_MODEL_H
#define HSBMI_FIT_MODEL_H

#include <math.h>

#include "core/memory.h"
#include "layout/layout.h"

typedef enum {
    HSBMI_MODEL_PAPER, /* members drawn uniformly, and a home by share^m */
    HSBMI_MODEL_PURE,  /* members drawn by degree, a home by volume, and purity 1 */
    HSBMI_MODEL_MIXED, /* the same with any purity */
    HSBMI_MODEL_URN    /* members drawn by degree, from a mixture of blocks and not one home */
} hsbmi_model_kind;

/* A fidelity of exactly 0 could never rise again. */
#define HSBMI_LEAST_FIDELITY 1e-4

/* Purity 1 is held a little below, which keeps every message finite and within 16 bits. */
#define HSBMI_LEAST_STRAY 0x1p-12

/* How a rate has been moving: its last step, and how often the steps have been halved. */
typedef struct {
    double step, halvings;
} hsbmi_pace;

/* Those of the typical weight. An order that isn't `used` has fidelity 0 for good. Under the urn
 * model the fidelity is 1 / (concentration + 1), and the purity 1. */
typedef struct {
    double fidelity, purity;
    bool used;
    hsbmi_pace fidelity_pace, purity_pace;
} hsbmi_rates;

typedef struct {
    const hsbmi_layout *layout;
    hsbmi_model_kind kind;
    int32_t k;
    hsbmi_rates *rates; /* by group */
    double *shares;     /* of the vertices */
    double *volumes;    /* of the pins; under the paper's model, the shares again */
    double weight_power;
} hsbmi_model;

/* What the hyperedges of one group say. */
typedef struct {
    double likelihood;
    double slope, curvature;        /* of that, by the log-odds of the fidelity */
    double planted, planted_square; /* the chance of having a home, and its square */
    double strays;                  /* members of those that were drawn from anywhere */
    double purity_square;           /* the square of purity times the derivative by purity */
} hsbmi_group_tally;

/* The rates of `params`, which may be NULL, and its shares if it has k blocks. Takes its arrays
 * from `arena`, which the caller checks. */
hsbmi_model hsbmi_model_make(hsbmi_arena *arena, const hsbmi_layout *layout,
                             const hsbm_params *params, int32_t k, hsbmi_model_kind kind);

/* The kind of model that parameters belong to, for k blocks. */
hsbmi_model_kind hsbmi_model_kind_of(const hsbm_params *params, int32_t k);

/* A group's fidelity, at its own weight. */
double hsbmi_model_fidelity(const hsbmi_model *model, int32_t group);

/* The vertices that the model speaks of, and at least 1. Only the paper's explains isolated ones.
 */
static inline double hsbmi_model_population(const hsbmi_model *model)
{
    const hsbmi_layout *layout = model->layout;
    int32_t count = model->kind == HSBMI_MODEL_PAPER ? layout->vertex_count : layout->active_count;
    return count > 0 ? count : 1;
}

static inline double hsbmi_log_odds(double chance)
{
    chance = fmin(fmax(chance, 1e-9), 1 - 1e-9);
    return log(chance / (1 - chance));
}

static inline double hsbmi_chance_of(double log_odds)
{
    return 1 / (1 + exp(-log_odds));
}

/* In pairs only fidelity * purity^2 shows, so their purity stays 1. */
static inline bool hsbmi_has_free_purity(const hsbmi_model *model, int32_t group)
{
    return model->kind == HSBMI_MODEL_MIXED && model->layout->groups[group].size > 2;
}

/* Sets the shares and volumes in proportion to these totals, none of them quite to zero. */
void hsbmi_model_set_blocks(hsbmi_model *model, const double *counts, const double *volumes);

/* What the model's free parameters cost, in nats. */
double hsbmi_model_cost(const hsbmi_model *model);

hsbm_status hsbmi_model_to_params(hsbm_context *context, const hsbmi_model *model,
                                  hsbm_params **params);

/* Each block's chance of being the home of a hyperedge of this size that has one. */
void hsbmi_model_homes(const hsbmi_model *model, int32_t size, double *homes);

/* log of the sum of volume^size over the blocks. */
double hsbmi_log_power_sum(const double *volumes, int32_t k, int32_t size);

#endif

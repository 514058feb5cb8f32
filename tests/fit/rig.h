/* A store of messages on which kernels run with a model and a field that the test holds fixed. */
#ifndef TESTS_FIT_RIG_H
#define TESTS_FIT_RIG_H

#include "fit/kernels.h"
#include "support/edge_list.h"
#include "support/variants.h"

enum {
    RIG_MOST_K = 136
};

/* The field and the evidence are in the messages' units. */
typedef struct {
    int32_t k;
    double rho, eta;
    double shares[RIG_MOST_K], volumes[RIG_MOST_K], field[RIG_MOST_K];
    double *evidence; /* k a vertex: what it knows beside its hyperedges */
    const edge_list *edges;
    hsbm_context *context;
    hsbmi_arena arena;
    hsbmi_layout *layout;
    hsbmi_messages store;
    /* The tallies of the last sweep, by row and block. */
    double tallies[HSBMI_TALLY_ROWS][RIG_MOST_K];
} rig;

/* Draws unequal shares and volumes and a field. There is no evidence yet. */
rig *rig_new(const edge_list *edges, int32_t k, double rho, double eta);
void rig_free(rig *self);

void rig_add_evidence(rig *self, int32_t vertex, int32_t block, double units);

/* Lays one value a block out as a span, `copies` times, with `padding` in the other lanes. */
float *rig_spans(rig *self, const double *values, float padding, int32_t copies);

/* Runs a kernel on every run, and adds up `rows` spans of tallies. */
void rig_sweep(rig *self, hsbmi_task_fn kernel, void *job, int32_t rows);

/* One sweep of belief propagation. */
void rig_propagate(rig *self, int variant, float inertia);

/* Writes k beliefs a vertex. Gives the sum of log2 of their normalisers. */
double rig_believe(rig *self, int variant, float *beliefs);

static inline double rig_sum(const rig *self, int64_t vertex, int32_t block)
{
    return self->store.sums[vertex * self->store.width + block];
}

#endif

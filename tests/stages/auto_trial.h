/* A planted hypergraph and what the recipe auto makes of it. */
#ifndef TESTS_STAGES_AUTO_TRIAL_H
#define TESTS_STAGES_AUTO_TRIAL_H

#include "support/edge_list.h"

typedef struct {
    int32_t size;
    double degree, fidelity, purity; /* a purity of 0 stands for 1 */
} trial_order;

typedef struct {
    int32_t n, k;
    trial_order orders[4]; /* up to the first of size 0 */
    const double *shares;  /* or NULL */
    double tail;           /* above 0: activities are Pareto with this exponent */
} trial_model;

typedef struct {
    int32_t n;
    hsbm_context *context;
    hsbm_options *options;
    hsbm_params *params;
    hsbm_hypergraph *graph;
    hsbm_partition *truth;
    /* The last result, with its labels, and its parameters and confidences if it has them. */
    hsbm_partition *found;
    hsbm_params *fitted;
    int32_t *labels;
    double *confidences;
} trial;

trial trial_new(trial_model model, uint64_t seed);

/* On a hypergraph given as text, with no truth. The model gives n, k and the parameters. */
trial trial_of_text(trial_model model, const char *edges);

void trial_free(trial *self);

/* Replaces the hypergraph, and frees the list. */
void trial_set_edges(trial *self, edge_list *list);

/* Takes `found` as the last result. Gives its accuracy, or NaN if there is no truth. */
double trial_keep(trial *self, hsbm_partition *found);

/* Runs hsbm_cluster with no parameters, checks what holds of every result, and keeps it. */
double trial_cluster(trial *self, int32_t k);

/* Runs hsbm_correct from `start` with the true parameters, and keeps the result. */
double trial_correct(trial *self, const hsbm_partition *start);

/* The accuracy of a plain propagation, which shares nothing with the library's, that starts from
 * the truth and knows the parameters. */
double trial_ceiling(trial *t);

hsbm_partition *trial_partition(const trial *self, int32_t k, const int32_t *labels);

/* The true labels of every `step`th vertex, with the others unassigned. */
hsbm_partition *trial_reveal(const trial *self, int32_t step);

#endif

/* Belief propagation as a textbook has it. No method can be expected to label more vertices of a
 * large sparse sample rightly. */
#include <math.h>
#include <stdlib.h>

#include "stages/auto_trial.h"

enum {
    MOST_K = 16,
    MOST_SIZE = 64,
    SWEEPS = 12,
    BALANCINGS = 4
};

typedef struct {
    int32_t k;
    double shares[MOST_K], field[MOST_K];
    double *heard, *next; /* k a vertex: the product of its messages */
    double *messages;     /* k a pin */
} state;

static void believe(const state *self, int64_t vertex, const double *without, double *belief)
{
    double total = 0;
    for (int32_t t = 0; t < self->k; t++) {
        belief[t] = self->field[t] * self->heard[vertex * self->k + t] / (without ? without[t] : 1);
        total += belief[t];
    }
    for (int32_t t = 0; t < self->k; t++) {
        belief[t] /= total;
    }
}

/* With purity 1 a home goes by share^size, as in the paper. */
static void send(state *self, listed_edge edge, double rho, double eta, double *messages)
{
    double factors[MOST_SIZE][MOST_K];
    double homes[MOST_K];
    double total = 0;
    for (int32_t t = 0; t < self->k; t++) {
        total += homes[t] = pow(self->shares[t], eta < 1 ? 1 : edge.size);
    }
    for (int64_t j = 0; j < edge.size; j++) {
        believe(self, edge.pins[j], messages + j * self->k, factors[j]);
        for (int32_t t = 0; t < self->k; t++) {
            homes[t] *= factors[j][t] = 1 - eta + 1e-30 + eta * factors[j][t] / self->shares[t];
        }
    }
    for (int64_t j = 0; j < edge.size; j++) {
        double elsewhere = 1 - rho;
        for (int32_t t = 0; t < self->k; t++) {
            elsewhere += rho / total * (1 - eta) * homes[t] / factors[j][t];
        }
        for (int32_t t = 0; t < self->k; t++) {
            double message =
                1 + rho / total * eta * homes[t] / factors[j][t] / self->shares[t] / elsewhere;
            self->next[(int64_t)edge.pins[j] * self->k + t] *= messages[j * self->k + t] = message;
        }
    }
}

/* The absent hyperedges keep the blocks at their shares. */
static void balance(state *self, int32_t n)
{
    double counts[MOST_K] = {0};
    for (int32_t v = 0; v < n; v++) {
        double belief[MOST_K];
        believe(self, v, NULL, belief);
        for (int32_t t = 0; t < self->k; t++) {
            counts[t] += belief[t];
        }
    }
    for (int32_t t = 0; t < self->k; t++) {
        self->field[t] *= pow(self->shares[t] * n / counts[t], 2);
    }
}

static void sweep(state *self, const trial *t, const edge_list *list)
{
    int64_t cells = (int64_t)t->n * self->k;
    for (int64_t cell = 0; cell < cells; cell++) {
        self->next[cell] = 1;
    }
    for (int64_t e = 0; e < list->count; e++) {
        listed_edge edge = edge_list_at(list, e);
        if (edge.size > MOST_SIZE) {
            ck_abort_msg("a hyperedge is too wide");
        }
        send(self, edge, hsbm_params_fidelity(t->params, edge.size),
             hsbm_params_purity(t->params, edge.size), self->messages + list->offsets[e] * self->k);
    }
    memcpy(self->heard, self->next, (size_t)cells * sizeof *self->heard);
    for (int round = 0; round < BALANCINGS; round++) {
        balance(self, t->n);
    }
}

double trial_ceiling(trial *t)
{
    edge_list list = edge_list_of(t->context, t->graph);
    int32_t *truth = fixture_labels(t->context, t->truth);
    state self = {.k = hsbm_params_k(t->params)};
    ck_assert_int_le(self.k, MOST_K);
    int64_t cells = (int64_t)t->n * self.k;
    self.heard = fixture_array(cells, sizeof(double));
    self.next = fixture_array(cells, sizeof(double));
    self.messages = fixture_array(list.offsets[list.count] * self.k, sizeof(double));
    for (int32_t block = 0; block < self.k; block++) {
        self.shares[block] = hsbm_params_share(t->params, block);
        self.field[block] = self.shares[block];
    }
    for (int64_t cell = 0; cell < cells; cell++) {
        self.heard[cell] = truth[cell / self.k] == cell % self.k ? 1e3 : 1;
    }
    for (int64_t at = 0; at < list.offsets[list.count] * self.k; at++) {
        self.messages[at] = 1;
    }
    for (int round = 0; round < SWEEPS; round++) {
        sweep(&self, t, &list);
    }
    int32_t right = 0;
    for (int32_t v = 0; v < t->n; v++) {
        double belief[MOST_K];
        believe(&self, v, NULL, belief);
        int32_t best = 0;
        for (int32_t block = 1; block < self.k; block++) {
            best = belief[block] > belief[best] ? block : best;
        }
        right += best == truth[v];
    }
    free(self.heard);
    free(self.next);
    free(self.messages);
    free(truth);
    edge_list_free(&list);
    return (double)right / t->n;
}

#include "fit/rig.h"

#include <math.h>
#include <stdlib.h>

static void draw_proportions(uint64_t *state, double *values, int32_t k)
{
    double total = 0;
    for (int32_t t = 0; t < k; t++) {
        values[t] = 1.5 + fixture_uniform(state);
        total += values[t];
    }
    for (int32_t t = 0; t < k; t++) {
        values[t] /= total;
    }
}

rig *rig_new(const edge_list *edges, int32_t k, double rho, double eta)
{
    rig *self = fixture_array(1, sizeof *self);
    *self = (rig){k, rho, eta, .edges = edges, .context = fixture_context(1)};
    uint64_t state = k;
    draw_proportions(&state, self->shares, k);
    draw_proportions(&state, self->volumes, k);
    for (int32_t t = 0; t < k; t++) {
        self->field[t] = round(400 * fixture_uniform(&state));
    }
    self->evidence = fixture_array((int64_t)edges->vertex_count * k, sizeof *self->evidence);
    hsbm_hypergraph *graph = edge_list_graph(self->context, edges);
    assert_ok(self->context, hsbmi_layout_new(self->context, graph, NULL, &self->layout));
    hsbm_hypergraph_free(graph);
    self->arena.context = self->context;
    self->store = hsbmi_messages_make(&self->arena, self->layout, k, HSBMI_TALLY_ROWS);
    ck_assert(!self->arena.failed);
    memset(self->store.sums, 0, (size_t)edges->vertex_count * self->store.width * sizeof(float));
    return self;
}

void rig_free(rig *self)
{
    hsbmi_arena_free(&self->arena);
    hsbmi_layout_free(self->layout);
    hsbm_context_free(self->context);
    free(self->evidence);
    free(self);
}

void rig_add_evidence(rig *self, int32_t vertex, int32_t block, double units)
{
    self->evidence[vertex * self->k + block] += round(units);
    self->store.sums[vertex * self->store.width + block] += (float)round(units);
}

float *rig_spans(rig *self, const double *values, float padding, int32_t copies)
{
    float *spans = hsbmi_take(&self->arena, copies * self->store.span, sizeof *spans);
    ck_assert_ptr_nonnull(spans);
    for (int32_t lane = 0; lane < copies * self->store.span; lane++) {
        int32_t block = lane % self->store.width;
        spans[lane] = block < self->k ? (float)values[block] : padding;
    }
    return spans;
}

void rig_sweep(rig *self, hsbmi_task_fn kernel, void *job, int32_t rows)
{
    hsbmi_messages *store = &self->store;
    memset(self->tallies, 0, sizeof self->tallies);
    for (int32_t b = 0; b < self->layout->batch_count; b++) {
        store->batch = &self->layout->batches[b];
        hsbmi_sweep_batch(self->context, store->batch, kernel, job);
        for (int64_t run = 0; run < store->batch->run_count; run++) {
            for (int32_t at = 0; at < rows * store->span; at++) {
                self->tallies[at / store->span][at % store->width] +=
                    store->tallies[run * store->tally_size + at];
            }
        }
    }
    store->fresh = false;
}

static float *bias_of(rig *self)
{
    double bias[RIG_MOST_K] = {0};
    for (int32_t t = 0; t < self->k; t++) {
        bias[t] = HSBMI_LOG_UNITS * log2(self->shares[t]);
    }
    return rig_spans(self, bias, 4 * HSBMI_RULED_OUT, 1);
}

void rig_propagate(rig *self, int variant, float inertia)
{
    int32_t groups = self->layout->group_count;
    hsbmi_mixture *mixtures = fixture_array(groups, sizeof *mixtures);
    for (int32_t g = 0; g < groups; g++) {
        mixtures[g] = (hsbmi_mixture){(float)(1 - self->rho), (float)(1 - self->eta), inertia};
    }
    double homes[RIG_MOST_K] = {0};
    double inverses[RIG_MOST_K] = {0};
    for (int32_t t = 0; t < self->k; t++) {
        homes[t] = self->rho * self->volumes[t];
        inverses[t] = 1 / self->volumes[t];
    }
    hsbmi_propagate_job job = {.store = &self->store,
                               .mixtures = mixtures,
                               .homes = rig_spans(self, homes, 0, groups),
                               .inverse_volumes = rig_spans(self, inverses, 0, 1),
                               .bias = bias_of(self),
                               .field = rig_spans(self, self->field, 0, 1)};
    rig_sweep(self, KERNEL_VARIANT(hsbmi_propagate_runs, variant), &job, HSBMI_TALLY_ROWS);
    free(mixtures);
}

double rig_believe(rig *self, int variant, float *beliefs)
{
    float totals[HSBMI_BELIEF_ROWS * RIG_MOST_K];
    hsbmi_believe_job job = {
        .store = &self->store, .bias = bias_of(self), .k = self->k, .totals = totals};
    job.beliefs = beliefs;
    KERNEL_VARIANT(hsbmi_believe, variant)(&job, (hsbmi_task){.end = self->edges->vertex_count});
    double normaliser = 0;
    for (int32_t lane = 0; lane < self->store.span; lane += self->store.width) {
        normaliser += totals[HSBMI_BELIEF_NORMALISER * self->store.span + lane];
    }
    return normaliser;
}

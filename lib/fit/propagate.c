#include "fit/propagate.h"

#include <math.h>
#include <string.h>

#include <hsbm/partition.h>

#include "core/context.h"
#include "core/tuning.h"
#include "fit/learn.h"

enum {
    TASK_VERTICES = 1 << 14,
    LEAST_REFRESHES = 8
};

hsbmi_propagation hsbmi_propagation_make(hsbmi_arena *arena, hsbmi_model *model,
                                         const int32_t *start, const int32_t *known, bool learning)
{
    int32_t k = model->k;
    hsbmi_propagation made = {hsbmi_messages_make(arena, model->layout, k, HSBMI_TALLY_ROWS), model,
                              start, known, .learning = learning};
    made.field = hsbmi_field_make(arena, &made.store, k);
    made.beliefs = hsbmi_beliefs_make(arena, &made.store, k, model->kind == HSBMI_MODEL_PAPER);
    made.tallies = hsbmi_take_zeroed(arena, model->layout->group_count, sizeof *made.tallies);
    double **by_block[] = {&made.start_strengths, &made.known_counts, &made.home_counts,
                           &made.drawn_counts, &made.batch_drawn};
    for (size_t i = 0; i < sizeof by_block / sizeof *by_block; i++) {
        *by_block[i] = hsbmi_take_zeroed(arena, k, sizeof(double));
    }
    return made;
}

/* The first sweep hears the start's labels in the sums. Afterwards this takes them out again. */
static void start_task(void *argument, hsbmi_task task)
{
    const hsbmi_propagation *self = argument;
    const hsbmi_messages *store = &self->store;
    if (store->fresh) {
        memset(store->sums + task.begin * store->width, 0,
               (size_t)(task.end - task.begin) * store->width * sizeof(float));
    }
    for (int64_t v = task.begin; v < task.end; v++) {
        float *row = store->sums + v * store->width;
        if (self->known && self->known[v] != HSBM_UNASSIGNED) {
            for (int32_t t = 0; t < store->width && store->fresh; t++) {
                row[t] = t == self->known[v] ? 0 : HSBMI_RULED_OUT;
            }
        } else if (self->start[v] != HSBM_UNASSIGNED) {
            float strength = (float)self->start_strengths[self->start[v]];
            row[self->start[v]] += store->fresh ? strength : -strength;
        }
    }
}

static void begin(hsbmi_propagation *self)
{
    const hsbmi_messages *store = &self->store;
    const hsbmi_layout *layout = store->layout;
    hsbmi_model *model = self->model;
    bool paper = model->kind == HSBMI_MODEL_PAPER;
    for (int32_t t = 0; t < model->k; t++) {
        double odds = HSBMI_START_TRUST / (1 - HSBMI_START_TRUST) / model->shares[t];
        self->start_strengths[t] = round(HSBMI_UNITS_A_NAT * log1p(odds));
    }
    hsbmi_parallel(store->context, layout->vertex_count, TASK_VERTICES, start_task, self);
    for (int32_t v = 0; self->known && v < layout->vertex_count; v++) {
        if (self->known[v] != HSBM_UNASSIGNED && (paper || layout->degrees[v] > 0)) {
            self->known_counts[self->known[v]]++;
        }
    }
    hsbmi_field_load(&self->field, store, model);
    if (!paper) {
        /* A wide hyperedge would take any error in the volumes for a sign of its home. */
        hsbmi_beliefs_total(&self->beliefs, store, self->field.bias, NULL);
        hsbmi_model_set_blocks(model, model->shares, self->beliefs.all.volumes);
        hsbmi_field_load(&self->field, store, model);
    }
    hsbmi_beliefs_mark(&self->beliefs, store, self->field.bias);
}

static void learn(hsbmi_propagation *self)
{
    hsbmi_model *model = self->model;
    const hsbmi_belief_totals *all = &self->beliefs.all;
    bool paper = model->kind == HSBMI_MODEL_PAPER;
    /* The first sweep's cavities hold the start, which was made to agree with the hyperedges. */
    if (self->learning && self->sweeps > 1) {
        hsbmi_model_learn_rates(model, self->tallies);
    }
    for (int32_t t = 0; t < model->k && !paper; t++) {
        double volume =
            fmax(all->volumes[t], model->volumes[t] * (double)model->layout->pin_count / 2);
        double field = (self->drawn_counts[t] - self->home_counts[t]) / fmax(volume, 1e-30);
        self->field.on_pins[t] = fmin(fmax(field, -1), 1);
    }
    if (self->learning || !paper) {
        hsbmi_model_set_blocks(model, self->learning ? all->counts : model->shares, all->volumes);
    }
    /* Learned shares have just absorbed the drift. Given ones have not, so it still counts. */
    for (int32_t t = 0; t < model->k && paper; t++) {
        double drift = all->counts[t] / hsbmi_model_population(model) - model->shares[t];
        self->beliefs.anchor[t] -= drift * self->beliefs.sample_count;
        self->field.shift[t] = self->learning ? 0 : self->field.shift[t];
    }
}

static void add_tallies(hsbmi_propagation *self)
{
    const hsbmi_messages *store = &self->store;
    int64_t span = store->span;
    for (int64_t index = 0; index < store->batch->run_count; index++) {
        int32_t g = store->layout->runs[store->batch->first_run + index].group;
        const float *tally = store->tallies + index * store->tally_size;
        hsbmi_group_tally *group = &self->tallies[g];
        for (int32_t t = 0; t < self->model->k; t++) {
            double homes = hsbmi_span_total(store, tally + HSBMI_TALLY_HOMES * span, t);
            double strays = hsbmi_span_total(store, tally + HSBMI_TALLY_STRAYS * span, t);
            group->planted += homes;
            group->strays += strays;
            self->home_counts[t] += homes;
            self->batch_drawn[t] += homes * store->layout->groups[g].size - strays;
        }
        self->evidence += M_LN2 * hsbmi_span_total(store, tally + HSBMI_TALLY_EVIDENCE * span, 0);
        group->planted_square +=
            hsbmi_span_total(store, tally + HSBMI_TALLY_PLANTED_SQUARE * span, 0);
        group->purity_square +=
            hsbmi_span_total(store, tally + HSBMI_TALLY_PURITY_SQUARE * span, 0);
    }
    /* Moves the batch's evidence from the volumes that it saw to the model's. */
    for (int32_t t = 0; t < self->model->k; t++) {
        self->evidence -=
            self->batch_drawn[t] * log(self->field.inverse_volumes[t] * self->model->volumes[t]);
        self->drawn_counts[t] += self->batch_drawn[t];
        self->batch_drawn[t] = 0;
    }
}

static hsbm_status replace_messages(hsbmi_propagation *self, double fraction)
{
    hsbmi_messages *store = &self->store;
    const hsbmi_layout *layout = store->layout;
    hsbmi_field *field = &self->field;
    self->evidence = 0;
    for (int32_t t = 0; t < self->model->k; t++) {
        self->home_counts[t] = self->drawn_counts[t] = 0;
    }
    for (int32_t g = 0; g < layout->group_count; g++) {
        self->tallies[g] = (hsbmi_group_tally){0};
    }
    hsbmi_propagate_job job = {store,       field->mixtures,   field->homes, field->inverse_volumes,
                               field->bias, field->on_messages};
    double interval = (double)layout->pin_count / fmax(LEAST_REFRESHES, 4 * field->gain);
    double unanswered = 0;
    hsbm_status status = HSBM_OK;
    for (int32_t b = 0; b < layout->batch_count && status == HSBM_OK; b++) {
        store->batch = &layout->batches[b];
        hsbmi_sweep_batch(store->context, store->batch, HSBMI_KERNEL(hsbmi_propagate_runs), &job);
        add_tallies(self);
        unanswered += (double)store->batch->pin_count;
        if (unanswered > interval) {
            hsbmi_field_refresh(field, store, self->model, &self->beliefs);
            unanswered = 0;
        }
        status = hsbmi_progress(store->context, "propagating beliefs", fraction);
    }
    return status;
}

/* The Bethe log-evidence of the beliefs as they stand. The fields that shaped them are taken out
 * again, and the hyperedges' terms are moved to the volumes that the beliefs really have. */
static double score(const hsbmi_propagation *self)
{
    const hsbmi_model *model = self->model;
    const hsbmi_layout *layout = model->layout;
    const hsbmi_belief_totals *all = &self->beliefs.all;
    bool paper = model->kind == HSBMI_MODEL_PAPER;
    double total = self->evidence + all->normaliser;
    double *shares = self->beliefs.sampled.volumes; /* free until the next sample */
    for (int32_t t = 0; t < model->k; t++) {
        shares[t] = fmax(all->counts[t] / hsbmi_model_population(model), 1e-12);
        total +=
            (self->field.on_messages[t] * all->volumes[t] - self->field.bias[t] * all->counts[t]) /
            HSBMI_UNITS_A_NAT;
        total += (all->counts[t] - self->known_counts[t]) *
                 log(self->learning ? shares[t] : model->shares[t]);
        double growth =
            all->volumes[t] / fmax((double)model->layout->pin_count * model->volumes[t], 1e-30);
        total -=
            paper ? 0 : (self->drawn_counts[t] - self->home_counts[t]) * log(fmax(growth, 0.1));
    }
    for (int32_t g = 0; g < layout->group_count && paper; g++) {
        int32_t size = layout->groups[g].size;
        total -= self->tallies[g].planted * (hsbmi_log_power_sum(shares, model->k, size) -
                                             hsbmi_log_power_sum(model->volumes, model->k, size));
    }
    return total;
}

hsbm_status hsbmi_propagation_sweep(hsbmi_propagation *state, double fraction)
{
    hsbmi_messages *store = &state->store;
    if (store->fresh) {
        begin(state);
    } else {
        learn(state);
        hsbmi_field_load(&state->field, store, state->model);
        hsbmi_field_refresh(&state->field, store, state->model, &state->beliefs);
    }
    hsbm_status status = replace_messages(state, fraction);
    if (status != HSBM_OK) {
        return status;
    }
    if (store->fresh) {
        store->fresh = false;
        hsbmi_parallel(store->context, store->layout->vertex_count, TASK_VERTICES, start_task,
                       state);
        hsbmi_field_refresh(&state->field, store, state->model, &state->beliefs);
    }
    state->sweeps++;
    hsbmi_beliefs_total(&state->beliefs, store, state->field.bias, NULL);
    state->score = score(state);
    state->change = hsbmi_beliefs_mark(&state->beliefs, store, state->field.bias);
    return HSBM_OK;
}

void hsbmi_propagation_beliefs(hsbmi_propagation *state, float *probabilities)
{
    hsbmi_beliefs_total(&state->beliefs, &state->store, state->field.bias, probabilities);
}

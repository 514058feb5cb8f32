#include "infer/propagate.h"

#include <math.h>
#include <string.h>

#include <hsbm/partition.h>

#include "core/context.h"
#include "infer/debug.h"
#include "infer/habits.h"

enum {
    TASK_VERTICES = 2048,
    MOST_SAMPLE = TASK_VERTICES,
    LEAST_SAMPLE = 64,
    RESTRAINTS_A_SWEEP = 8
};

static const double UNITS_A_NAT = HSBMI_LOG_UNITS / M_LN2;

static hsbmi_belief_totals take_totals(hsbmi_arena *arena, int32_t k)
{
    hsbmi_belief_totals totals = {0};
    totals.counts = hsbmi_take(arena, k, sizeof(double));
    totals.volumes = hsbmi_take(arena, k, sizeof(double));
    totals.squares = hsbmi_take(arena, k, sizeof(double));
    return totals;
}

hsbmi_propagation hsbmi_propagation_make(hsbmi_arena *arena, hsbmi_model *model,
                                         const hsbmi_weighting *weighting, const int32_t *start,
                                         const int32_t *known, bool learning)
{
    const hsbmi_layout *layout = model->layout;
    int32_t k = model->k;
    hsbmi_propagation made = {hsbmi_messages_make(arena, layout, weighting, k, HSBMI_TALLY_ROWS),
                              model, start, known, .learning = learning};
    int64_t span = made.store.span;
    made.mixtures = hsbmi_take(arena, layout->group_count, sizeof *made.mixtures);
    made.homes = hsbmi_take_zeroed(arena, layout->group_count * span, sizeof(float));
    made.inverse_volumes = hsbmi_take_zeroed(arena, span, sizeof(float));
    made.bias = hsbmi_take(arena, span, sizeof(float));
    made.field = hsbmi_take_zeroed(arena, span, sizeof(float));
    made.tallies = hsbmi_take_zeroed(arena, layout->group_count, sizeof *made.tallies);
    double **by_block[] = {&made.pin_field,     &made.prior,        &made.restraint,
                           &made.home_counts,   &made.drawn_counts, &made.known_counts,
                           &made.sample_anchor, &made.batch_drawn,  &made.start_strengths};
    for (size_t i = 0; i < sizeof by_block / sizeof *by_block; i++) {
        *by_block[i] = hsbmi_take_zeroed(arena, k, sizeof(double));
    }
    made.all = take_totals(arena, k);
    made.sampled = take_totals(arena, k);
    made.task_totals = hsbmi_take(arena, hsbmi_task_count(layout->vertex_count, TASK_VERTICES),
                                  HSBMI_BELIEF_ROWS * (size_t)span * sizeof(float));
    int32_t wanted = (int32_t)fmin(
        MOST_SAMPLE, fmax(KNOB("LS", 256), (double)layout->pin_count / KNOB("SDIV", 32)));
    wanted = wanted < layout->pin_count ? wanted : (int32_t)layout->pin_count;
    made.sample = hsbmi_take(arena, wanted, sizeof *made.sample);
    made.sample_beliefs = hsbmi_take(arena, (int64_t)wanted * k, sizeof(float));
    made.earlier_beliefs = hsbmi_take_zeroed(arena, (int64_t)wanted * k, sizeof(float));
    for (; made.sample_count < wanted && !arena->failed; made.sample_count++) {
        /* The golden ratio spreads the draws evenly over the pins, and over places in a hyperedge.
         */
        double place = (double)(made.sample_count * 0x9E3779B97F4A7C15U >> 11) * 0x1p-53;
        made.sample[made.sample_count] = layout->pins[(int64_t)(place * (double)layout->pin_count)];
    }
    return made;
}

/* The first sweep hears the start's labels as a field, which is then taken away. */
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

static void set_span(const hsbmi_messages *store, float *span, int32_t block, double value)
{
    for (int32_t lane = block; lane < store->span; lane += store->width) {
        span[lane] = (float)value;
    }
}

static double span_total(const hsbmi_messages *store, const float *span, int32_t block)
{
    double total = 0;
    for (int32_t lane = block; lane < store->span; lane += store->width) {
        total += span[lane];
    }
    return total;
}

/* The total of a span that has one number a place. */
static double place_total(const hsbmi_messages *store, const float *span)
{
    return span_total(store, span, 0);
}

static void set_bias(hsbmi_propagation *self)
{
    for (int32_t t = 0; t < self->store.width; t++) {
        set_span(&self->store, self->bias, t,
                 t < self->model->k ? UNITS_A_NAT * (self->prior[t] + self->restraint[t])
                                    : 4 * HSBMI_RULED_OUT);
    }
}

static void total_beliefs(hsbmi_propagation *self, const int32_t *vertices, int32_t count,
                          float *beliefs, hsbmi_belief_totals *totals)
{
    const hsbmi_messages *store = &self->store;
    int32_t k = self->model->k;
    int64_t span = store->span;
    hsbmi_believe_job job = {store,
                             vertices,
                             self->bias,
                             NULL,
                             k,
                             self->task_totals,
                             self->model->kind == HSBMI_MODEL_PAPER ? 0x1p-40F : 0};
    job.beliefs = beliefs;
    hsbmi_parallel(store->context, count, TASK_VERTICES, HSBMI_KERNEL(hsbmi_believe), &job);
    totals->normaliser = 0;
    for (int32_t t = 0; t < k; t++) {
        totals->counts[t] = totals->volumes[t] = totals->squares[t] = 0;
    }
    for (int64_t task = 0; task < hsbmi_task_count(count, TASK_VERTICES); task++) {
        const float *part = self->task_totals + task * HSBMI_BELIEF_ROWS * span;
        for (int32_t t = 0; t < k; t++) {
            totals->counts[t] += span_total(store, part + HSBMI_BELIEF_COUNT * span, t);
            totals->volumes[t] += span_total(store, part + HSBMI_BELIEF_VOLUME * span, t);
            totals->squares[t] += span_total(store, part + HSBMI_BELIEF_SQUARE * span, t);
        }
        totals->normaliser += M_LN2 * place_total(store, part + HSBMI_BELIEF_NORMALISER * span);
    }
}

/* Hands one group's rates to the kernel, and adds its part to the paper's field. */
static void load_group(hsbmi_propagation *self, int32_t g)
{
    const hsbmi_model *model = self->model;
    const hsbmi_layout *layout = model->layout;
    int32_t size = layout->groups[g].size;
    double rho = fmin(model->rates[g].fidelity, 1 - 1e-6);
    double eta = model->rates[g].purity;
    double degree = self->store.weighting->group_weights[g] * size / hsbmi_model_population(model);
    self->mixtures[g] = (hsbmi_mixture){
        (float)(1 - rho), (float)fmax(1 - eta, HSBMI_LEAST_STRAY),
        !self->store.fresh && hsbmi_is_swaying(layout, size) ? KNOB("INERT", 0.5) : 0};
    self->stiffness += degree * (size - 1) * rho * eta * eta;
    bool paper = model->kind == HSBMI_MODEL_PAPER;
    double normaliser = paper ? hsbmi_log_power_sum(model->volumes, model->k, size) : 0;
    for (int32_t t = 0; t < model->k; t++) {
        double home = paper ? exp(size * log(model->volumes[t]) - normaliser) : model->volumes[t];
        if (KNOB("FREEW", 0) && !self->store.fresh) {
            double all = 0;
            for (int u = 0; u < model->k; u++)
                all += self->home_counts[u];
            home = (self->home_counts[t] + model->volumes[t] * model->k) / (all + model->k);
        }
        set_span(&self->store, self->homes + (int64_t)g * self->store.span, t,
                 rho * home > 1e-12 ? rho * home : 0);
        self->prior[t] -= paper ? degree * rho * home / model->volumes[t] : 0;
    }
}

static void load_model(hsbmi_propagation *self)
{
    const hsbmi_model *model = self->model;
    double degree = self->store.weighting->volume / hsbmi_model_population(model);
    for (int32_t t = 0; t < model->k; t++) {
        /* Whole units, or rounding would bias every message alike. The prior takes the rest. */
        double units = round(self->pin_field[t] * UNITS_A_NAT);
        set_span(&self->store, self->field, t, units);
        set_span(&self->store, self->inverse_volumes, t, 1 / fmax(model->volumes[t], 0x1p-15));
        self->prior[t] = KNOB("PRI", 1) * log(model->shares[t]) -
                         degree * (self->pin_field[t] - units / UNITS_A_NAT);
        self->restraint[t] = 0;
    }
    self->stiffness = 0;
    for (int32_t g = 0; g < model->layout->group_count; g++) {
        load_group(self, g);
    }
    self->gain = self->stiffness;
    if (model->kind != HSBMI_MODEL_PAPER) {
        self->stiffness = fmin(self->stiffness, KNOB("STIFF", 0));
    }
    set_bias(self);
}

/* Messages favour whichever block grows, and the absent hyperedges push back. This is a Newton step
 * on that balance, so it can't overshoot as a field computed from old sizes does. */
static void restrain(hsbmi_propagation *self)
{
    int32_t k = self->model->k;
    double count = fmax(self->sample_count, 1);
    total_beliefs(self, self->sample, self->sample_count, NULL, &self->sampled);
    for (int32_t t = 0; t < k; t++) {
        double spring = self->stiffness / (count * self->model->volumes[t] + KNOB("SPR", 1));
        double drift = self->sampled.counts[t] - self->sample_anchor[t];
        double give = (self->sampled.counts[t] - self->sampled.squares[t]) * k / fmax(k - 1, 1);
        double step = -(self->restraint[t] + spring * drift) / (1 + spring * fmax(give, 0));
        step = fmin(fmax(step, -1), 1);
        self->restraint[t] += step;
        if (self->model->kind != HSBMI_MODEL_PAPER && KNOB("TRACK", 1)) {
            double volume = self->model->volumes[t] + (drift + step * give) / count;
            set_span(&self->store, self->inverse_volumes, t,
                     1 / fmax(volume, fmax(self->model->volumes[t] / 4, 0x1p-15)));
        }
    }
    set_bias(self);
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
            double homes = span_total(store, tally + HSBMI_TALLY_HOMES * span, t);
            double strays = span_total(store, tally + HSBMI_TALLY_STRAYS * span, t);
            group->planted += homes;
            group->strays += strays;
            self->home_counts[t] += homes;
            double drawn = homes * store->layout->groups[g].size - strays;
            self->drawn_counts[t] += drawn;
            self->batch_drawn[t] += drawn;
        }
        self->evidence += M_LN2 * place_total(store, tally + HSBMI_TALLY_EVIDENCE * span);
        group->planted_square += place_total(store, tally + HSBMI_TALLY_PLANTED_SQUARE * span);
        group->purity_square += place_total(store, tally + HSBMI_TALLY_PURITY_SQUARE * span);
    }
    for (int32_t t = 0; t < self->model->k; t++) {
        self->evidence -=
            self->batch_drawn[t] * log(self->inverse_volumes[t] * self->model->volumes[t]);
        self->batch_drawn[t] = 0;
    }
}

static hsbm_status replace_messages(hsbmi_propagation *self, double fraction)
{
    hsbmi_messages *store = &self->store;
    const hsbmi_layout *layout = store->layout;
    self->evidence = 0;
    for (int32_t t = 0; t < self->model->k; t++) {
        self->home_counts[t] = self->drawn_counts[t] = 0;
    }
    for (int32_t g = 0; g < layout->group_count; g++) {
        self->tallies[g] = (hsbmi_group_tally){.weight = store->weighting->group_weights[g]};
    }
    hsbmi_propagate_job job = {store,      self->mixtures, self->homes, self->inverse_volumes,
                               self->bias, self->field};
    hsbm_status status = HSBM_OK;
    int64_t unrestrained = 0;
    for (int32_t b = 0; b < layout->batch_count && status == HSBM_OK; b++) {
        store->batch = &layout->batches[b];
        hsbmi_sweep_batch(store->context, store->batch, HSBMI_KERNEL(hsbmi_propagate_runs), &job);
        add_tallies(self);
        unrestrained += store->batch->pin_count;
        if ((double)unrestrained * fmax(RESTRAINTS_A_SWEEP, 4 * self->gain) >
            (double)layout->pin_count) {
            restrain(self);
            unrestrained = 0;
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
    const hsbmi_belief_totals *all = &self->all;
    double total = self->evidence + all->normaliser;
    double *measured = self->sampled.volumes;
    for (int32_t t = 0; t < model->k; t++) {
        double share = fmax(all->counts[t] / hsbmi_model_population(model), 1e-12);
        measured[t] = model->kind == HSBMI_MODEL_PAPER
                          ? share
                          : fmax(all->volumes[t] / self->store.weighting->volume, 1e-12);
        total += (self->field[t] * all->volumes[t] - self->bias[t] * all->counts[t]) / UNITS_A_NAT;
        total += (all->counts[t] - self->known_counts[t]) *
                 log(self->learning ? share : model->shares[t]);
        if (model->kind != HSBMI_MODEL_PAPER) {
            total -= (self->drawn_counts[t] - self->home_counts[t]) *
                     log(fmax(measured[t] / model->volumes[t], 0.1));
        }
    }
    for (int32_t g = 0; g < layout->group_count && model->kind == HSBMI_MODEL_PAPER; g++) {
        int32_t size = layout->groups[g].size;
        total -= self->tallies[g].planted * (hsbmi_log_power_sum(measured, model->k, size) -
                                             hsbmi_log_power_sum(model->volumes, model->k, size));
    }
    return total;
}

/* Notes where the sample stands, for the restraint to hold it there, and how far it has come. */
static void anchor_sample(hsbmi_propagation *self)
{
    int32_t k = self->model->k;
    total_beliefs(self, self->sample, self->sample_count, self->sample_beliefs, &self->sampled);
    memcpy(self->sample_anchor, self->sampled.counts, (size_t)k * sizeof(double));
    double moved = 0;
    for (int64_t i = 0; i < (int64_t)self->sample_count * k; i++) {
        moved += fabsf(self->sample_beliefs[i] - self->earlier_beliefs[i]);
        self->earlier_beliefs[i] = self->sample_beliefs[i];
    }
    self->change = moved / (2 * fmax(self->sample_count, 1));
}

static void begin(hsbmi_propagation *self)
{
    const hsbmi_layout *layout = self->store.layout;
    hsbmi_model *model = self->model;
    double trust = KNOB("TRUST", 0.7);
    for (int32_t t = 0; t < model->k; t++) {
        self->start_strengths[t] =
            round(UNITS_A_NAT * log1p(trust / (1 - trust) / model->shares[t]));
    }
    hsbmi_parallel(self->store.context, layout->vertex_count, 8LL * TASK_VERTICES, start_task,
                   self);
    for (int32_t v = 0; self->known && v < layout->vertex_count; v++) {
        if (self->known[v] != HSBM_UNASSIGNED &&
            (layout->full.degrees[v] > 0 || self->model->kind == HSBMI_MODEL_PAPER)) {
            self->known_counts[self->known[v]]++;
        }
    }
    load_model(self);
    /* A start says nothing of degree, so only messages will need the field set against them. */
    for (int32_t t = 0; t < self->model->k; t++) {
        self->prior[t] = log(model->shares[t]);
    }
    set_bias(self);
    if (model->kind != HSBMI_MODEL_PAPER) {
        total_beliefs(self, NULL, layout->vertex_count, NULL, &self->all);
        hsbmi_model_set_blocks(model, model->shares, self->all.volumes);
        load_model(self);
    }
    anchor_sample(self);
}

static void learn(hsbmi_propagation *self)
{
    hsbmi_model *model = self->model;
    if (self->learning && self->sweeps > 1) {
        hsbmi_model_learn_rates(model, self->tallies);
    }
    for (int32_t t = 0; t < model->k && model->kind != HSBMI_MODEL_PAPER; t++) {
        double volume =
            fmax(self->all.volumes[t], model->volumes[t] * self->store.weighting->volume / 2);
        double field = fmin(
            fmax((self->drawn_counts[t] - (KNOB("FREEW", 0) ? 0 : self->home_counts[t])) / volume,
                 -1),
            1);
        self->pin_field[t] += (self->sweeps > 1 ? KNOB("HD", 1) : 1) * (field - self->pin_field[t]);
    }
    if (self->learning || model->kind != HSBMI_MODEL_PAPER) {
        hsbmi_model_set_blocks(model, self->learning ? self->all.counts : model->shares,
                               self->all.volumes);
    }
}

hsbm_status hsbmi_propagation_sweep(hsbmi_propagation *state, double fraction)
{
    hsbmi_messages *store = &state->store;
    if (store->fresh) {
        begin(state);
    } else {
        learn(state);
        load_model(state);
        restrain(state);
    }
    hsbm_status status = replace_messages(state, fraction);
    if (status != HSBM_OK) {
        return status;
    }
    int32_t n = store->layout->vertex_count;
    if (store->fresh) {
        store->fresh = false;
        hsbmi_parallel(store->context, n, 8LL * TASK_VERTICES, start_task, state);
        restrain(state);
    }
    if (state->model->kind != HSBMI_MODEL_PAPER) {
        for (int32_t t = 0; t < state->model->k; t++) {
            state->restraint[t] *= KNOB("KEEP", 1);
        }
        set_bias(state);
    }
    state->sweeps++;
    total_beliefs(state, NULL, n, NULL, &state->all);
    state->score = score(state);
    anchor_sample(state);
    return HSBM_OK;
}

void hsbmi_propagation_beliefs(hsbmi_propagation *state, float *beliefs)
{
    total_beliefs(state, NULL, state->store.layout->vertex_count, beliefs, &state->all);
}

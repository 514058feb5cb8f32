#include "infer/local_moves.h"

#include <math.h>
#include <string.h>

#include "core/batches.h"
#include "core/context.h"
#include "data/partition.h"
#include "infer/link_graph.h"
#include "layout/incidence.h"

enum {
    MOST_HOMES = 8,
    STORED = 4,
    DEFAULT_PASS_LIMIT = 20
};

/* A block that a hyperedge may have as its home, and its members there. */
typedef struct {
    int32_t block, members;
} home;

typedef struct {
    const hsbmi_layout *layout;
    const hsbmi_weighting *weighting;
    hsbmi_model *model;
    hsbm_partition *partition;
    hsbmi_incidence incidence;
    home *homes; /* a hyperedge's likeliest, where its pins are in the layout */
    hsbmi_accumulator sums;
    hsbmi_group_tally *tallies;
    double *counts, *volumes, *fields; /* by block */
    double *log_shares, *log_volumes;
    double mean_field;
    int32_t largest;
} mover;

static int32_t room_of(const hsbmi_group *group)
{
    return group->size < MOST_HOMES ? group->size : MOST_HOMES;
}

static home *homes_of(const mover *self, const hsbmi_group *group, int64_t index)
{
    return self->homes + group->first_pin + index * group->size;
}

/* The terms of a hyperedge's likelihood ratio over `size` members, all over exp(shift). */
typedef struct {
    double stray, shift;
    double background, unlisted;
    double listed[MOST_HOMES], planted;
} terms;

static double log_term(const mover *self, double stray, home one)
{
    double lift = 1 + (1 - stray) / (stray * self->model->volumes[one.block]);
    return self->log_volumes[one.block] + one.members * log(lift);
}

static terms weigh_homes(const mover *self, int32_t g, const home *homes, int32_t size)
{
    hsbmi_rates rates = self->model->rates[g];
    terms made = {.stray = fmax(1 - rates.purity, HSBMI_LEAST_STRAY)};
    double all_stray = log(fmax(rates.fidelity, 1e-300)) + size * log(made.stray);
    int32_t room = room_of(&self->layout->groups[g]);
    double rest = 1;
    for (int32_t i = 0; i < room; i++) {
        if (homes[i].members > 0) {
            made.listed[i] = all_stray + log_term(self, made.stray, homes[i]);
            made.shift = fmax(made.shift, made.listed[i]);
            rest -= self->model->volumes[homes[i].block];
        }
    }
    made.background = (1 - fmin(rates.fidelity, 1 - 1e-6)) * exp(-made.shift);
    made.unlisted = exp(all_stray - made.shift);
    made.planted = fmax(rest, 0) * made.unlisted;
    for (int32_t i = 0; i < room; i++) {
        made.listed[i] = homes[i].members > 0 ? exp(made.listed[i] - made.shift) : 0;
        made.planted += made.listed[i];
    }
    return made;
}

/* Lists the blocks that have the largest terms. */
static void list_homes(mover *self, int32_t g, int64_t index)
{
    const hsbmi_group *group = &self->layout->groups[g];
    const int32_t *pins = hsbmi_group_pins(self->layout, group, index);
    double stray = fmax(1 - self->model->rates[g].purity, HSBMI_LEAST_STRAY);
    for (int32_t j = 0; j < group->size; j++) {
        if (self->partition->labels[pins[j]] != HSBM_UNASSIGNED) {
            hsbmi_accumulate(&self->sums, self->partition->labels[pins[j]], 1);
        }
    }
    int32_t room = room_of(group);
    home *homes = memset(homes_of(self, group, index), 0, (size_t)room * sizeof *homes);
    double sizes[MOST_HOMES] = {0};
    for (int32_t i = 0; i < self->sums.count; i++) {
        home one = {self->sums.touched[i], (int32_t)self->sums.weights[self->sums.touched[i]]};
        self->sums.weights[one.block] = 0;
        double size = self->sums.count > room ? log_term(self, stray, one) : 0;
        int32_t place = i < room ? i : 0;
        for (int32_t other = 1; i >= room && other < room; other++) {
            place = sizes[other] < sizes[place] ? other : place;
        }
        if (i < room || size > sizes[place]) {
            homes[place] = one;
            sizes[place] = size;
        }
    }
    self->sums.count = 0;
}

/* Gives the hyperedge's weighted log-likelihood ratio, and adds it to the tallies and the fields.
 */
static double tally_edge(mover *self, int32_t g, int64_t index)
{
    const hsbmi_group *group = &self->layout->groups[g];
    const home *homes = homes_of(self, group, index);
    terms all = weigh_homes(self, g, homes, group->size);
    double weight = hsbmi_capped_weight(self->layout, self->weighting, group->first_edge + index);
    double total = all.background + all.planted;
    double planted = all.planted / total;
    double drawn = 0;
    for (int32_t i = 0; i < room_of(group); i++) {
        double chance = all.listed[i] / total;
        double by_luck = all.stray * self->model->volumes[homes[i].block];
        double members = chance * homes[i].members * (1 - all.stray) / (1 - all.stray + by_luck);
        self->fields[homes[i].block] += weight * (members - chance);
        drawn += members;
    }
    double strays = planted * group->size - drawn;
    double slope = planted * group->size - strays / all.stray;
    hsbmi_group_tally *tally = &self->tallies[g];
    tally->planted += weight * planted;
    tally->planted_square += weight * planted * planted;
    tally->strays += weight * strays;
    tally->purity_square += weight * slope * slope;
    return weight * (log(total) + all.shift);
}

static void count_blocks(mover *self, bool learning)
{
    hsbmi_model *model = self->model;
    for (int32_t t = 0; t < model->k; t++) {
        self->counts[t] = self->volumes[t] = self->fields[t] = 0;
    }
    for (int32_t v = 0; v < self->layout->vertex_count; v++) {
        int32_t label = self->partition->labels[v];
        if (label != HSBM_UNASSIGNED && self->weighting->degrees[v] > 0) {
            self->counts[label]++;
            self->volumes[label] += self->weighting->degrees[v];
        }
    }
    hsbmi_model_set_blocks(model, learning ? self->counts : model->shares, self->volumes);
    for (int32_t t = 0; t < model->k; t++) {
        self->log_shares[t] = log(model->shares[t]);
        self->log_volumes[t] = log(model->volumes[t]);
        self->largest = model->shares[t] > model->shares[self->largest] ? t : self->largest;
    }
}

static hsbm_status tally_edges(hsbm_context *context, mover *self, double *evidence)
{
    const hsbmi_layout *layout = self->layout;
    hsbm_status status = HSBM_OK;
    *evidence = 0;
    for (int32_t g = 0; g < layout->group_count; g++) {
        self->tallies[g] = (hsbmi_group_tally){.weight = self->weighting->group_weights[g]};
        for (int64_t e = 0; e < layout->groups[g].edge_count && status == HSBM_OK; e++) {
            list_homes(self, g, e);
            *evidence += tally_edge(self, g, e);
            status = hsbmi_progress_at(context, "moving vertices", layout->groups[g].first_edge + e,
                                       layout->edge_count);
        }
    }
    self->mean_field = 0;
    for (int32_t t = 0; t < self->model->k; t++) {
        self->mean_field += self->fields[t] / fmax(self->weighting->volume, 1e-30);
        self->fields[t] = self->volumes[t] > 0 ? fmax(self->fields[t] / self->volumes[t], -1) : 1;
    }
    return status;
}

/* Counts vertex v in or out of its label's entry in each of its hyperedges. */
static void count_vertex(mover *self, int32_t v, int32_t change)
{
    int32_t label = self->partition->labels[v];
    for (int64_t at = self->incidence.offsets[v];
         label != HSBM_UNASSIGNED && at < self->incidence.offsets[v + 1]; at++) {
        const hsbmi_group *group = &self->layout->groups[self->incidence.edges[at].group];
        home *homes = homes_of(self, group, self->incidence.edges[at].index);
        home *entry = NULL;
        for (int32_t i = 0; i < room_of(group); i++) {
            bool own = homes[i].members > 0 && homes[i].block == label;
            entry = own || (!entry && change > 0 && homes[i].members == 0) ? &homes[i] : entry;
        }
        if (entry) {
            *entry = (home){label, entry->members + change};
        }
    }
}

/* Adds up the log-messages to a vertex that is counted out, over those to an unlisted block. */
static void hear_edges(mover *self, int32_t v)
{
    for (int64_t at = self->incidence.offsets[v]; at < self->incidence.offsets[v + 1]; at++) {
        hsbmi_edge_ref edge = self->incidence.edges[at];
        const hsbmi_group *group = &self->layout->groups[edge.group];
        const home *homes = homes_of(self, group, edge.index);
        terms others = weigh_homes(self, edge.group, homes, group->size - 1);
        double purity = 1 - others.stray;
        double common = others.background + others.stray * others.planted;
        double weight = hsbmi_cap(self->weighting, edge.weight);
        for (int32_t i = 0; i < room_of(group); i++) {
            double lift = purity * others.listed[i] / self->model->volumes[homes[i].block];
            if (lift > 1e-4 * common) {
                double ratio = (common + lift) / (common + purity * others.unlisted);
                hsbmi_accumulate(&self->sums, homes[i].block,
                                 (float)(weight * log(ratio)) + 1e-30F);
            }
        }
    }
}

/* Stores the likeliest blocks of v, first the best or else `forced`, with their probabilities. */
static void rank_blocks(mover *self, int32_t v, int32_t forced)
{
    int32_t *blocks = self->partition->blocks + (int64_t)v * STORED;
    float *probabilities = self->partition->probabilities + (int64_t)v * STORED;
    double degree = self->weighting->degrees[v];
    hsbmi_accumulator *sums = &self->sums;
    hsbmi_accumulate(sums, forced != HSBM_UNASSIGNED ? forced : self->largest, 1e-30F);
    double rest = 1;
    double top = -degree * self->mean_field;
    for (int32_t i = 0; i < sums->count; i++) {
        int32_t t = sums->touched[i];
        sums->weights[t] += (float)(self->log_shares[t] - degree * self->fields[t]);
        top = fmax(top, sums->weights[t]);
        rest -= self->model->shares[t];
    }
    double total = fmax(rest, 0) * exp(-degree * self->mean_field - top);
    for (int32_t i = 0; i < sums->count; i++) {
        float *weight = &sums->weights[sums->touched[i]];
        *weight = (float)fmax(exp(*weight - top), 1e-30);
        total += *weight;
    }
    for (int32_t place = 0; place < STORED; place++) {
        int32_t best = place == 0 ? forced : HSBM_UNASSIGNED;
        for (int32_t i = 0; i < sums->count && (place > 0 || forced == HSBM_UNASSIGNED); i++) {
            int32_t t = sums->touched[i];
            best =
                sums->weights[t] > (best == HSBM_UNASSIGNED ? 0 : sums->weights[best]) ? t : best;
        }
        blocks[place] = best;
        probabilities[place] = 0;
        if (best != HSBM_UNASSIGNED) {
            probabilities[place] = (float)(sums->weights[best] / total);
            sums->weights[best] = 0;
        }
    }
    while (sums->count > 0) {
        sums->weights[sums->touched[--sums->count]] = 0;
    }
}

/* Gives the labels' log prior over their log posterior, which the evidence adds to the likelihood.
 */
static hsbm_status move_vertices(const hsbmi_problem *problem, mover *self, bool frozen,
                                 int64_t *moved, double *evidence)
{
    hsbm_partition *partition = self->partition;
    hsbm_status status = HSBM_OK;
    for (int32_t v = 0; v < partition->vertex_count && status == HSBM_OK; v++) {
        int32_t old = partition->labels[v];
        bool active = self->weighting->degrees[v] > 0;
        bool known = problem->known && problem->known->labels[v] != HSBM_UNASSIGNED;
        bool stays = old != HSBM_UNASSIGNED && (known || frozen || self->counts[old] <= 1);
        count_vertex(self, v, -1);
        hear_edges(self, v);
        rank_blocks(self, v, stays ? old : HSBM_UNASSIGNED);
        int32_t label = partition->labels[v] = partition->blocks[(int64_t)v * STORED];
        count_vertex(self, v, 1);
        if (active && label != old) {
            self->counts[label]++;
            self->counts[old != HSBM_UNASSIGNED ? old : label] -= old != HSBM_UNASSIGNED;
            ++*moved;
        }
        if (active && !known) {
            *evidence += self->log_shares[label] -
                         log(fmax(partition->probabilities[(int64_t)v * STORED], 0.01));
        }
        status = v % 4096 ? HSBM_OK
                          : hsbmi_progress(problem->context, "moving vertices",
                                           (double)v / partition->vertex_count);
    }
    return status;
}

static hsbm_status run_passes(const hsbmi_problem *problem, mover *self)
{
    int32_t limit = problem->sweep_limit > 0 ? problem->sweep_limit : DEFAULT_PASS_LIMIT;
    hsbm_partition *partition = self->partition;
    partition->converged = false;
    for (int32_t pass = 0;; pass++) {
        /* The last pass moves nothing, so that the score is that of the labels returned. */
        bool last = partition->converged || pass == limit;
        int64_t moved = 0;
        count_blocks(self, problem->learning);
        hsbm_status status = tally_edges(problem->context, self, &partition->score);
        if (status == HSBM_OK && problem->learning && !last) {
            hsbmi_model_learn_rates(self->model, self->tallies);
        }
        if (status == HSBM_OK) {
            status = move_vertices(problem, self, last, &moved, &partition->score);
        }
        if (status != HSBM_OK || last) {
            return status;
        }
        partition->converged = pass >= 2 && moved <= self->layout->active_count / 500;
    }
}

hsbm_status hsbmi_move_locally(const hsbmi_problem *problem, hsbmi_model *model,
                               const hsbmi_weighting *weighting, hsbm_partition *partition)
{
    const hsbmi_layout *layout = problem->layout;
    hsbmi_arena arena = {.context = problem->context};
    mover self = {layout, weighting, model, partition,
                  .incidence = hsbmi_incidence_make(&arena, layout)};
    self.homes = hsbmi_take(&arena, layout->pin_count, sizeof *self.homes);
    self.sums = hsbmi_accumulator_make(&arena, model->k);
    self.tallies = hsbmi_take(&arena, layout->group_count, sizeof *self.tallies);
    double **by_block[] = {&self.counts, &self.volumes, &self.fields, &self.log_shares,
                           &self.log_volumes};
    for (size_t i = 0; i < sizeof by_block / sizeof *by_block; i++) {
        *by_block[i] = hsbmi_take(&arena, model->k, sizeof(double));
    }
    partition->stored = STORED;
    partition->blocks = hsbmi_alloc(arena.context, layout->vertex_count, STORED * sizeof(int32_t));
    partition->probabilities =
        hsbmi_alloc(arena.context, layout->vertex_count, STORED * sizeof(float));
    hsbm_status status = arena.failed || !partition->blocks || !partition->probabilities
                             ? hsbmi_fail_memory(arena.context)
                             : run_passes(problem, &self);
    hsbmi_arena_free(&arena);
    return status;
}

#include "fit/gibbs.h"

#include <string.h>

#include "core/context.h"
#include "core/tuning.h"
#include "fit/kernels.h"
#include "fit/learn.h"
#include "fit/posterior.h"
#include "fit/tally.h"

enum {
    SWEEPS_A_REFRESH = 2,
    /* The vertices of a batch are drawn at once, each as if the others had stayed. */
    LEAST_BATCHES = 128,
    LONGEST_BATCH = 1 << 12
};

typedef struct {
    const hsbmi_problem *problem;
    hsbmi_model *model;
    hsbm_partition drawn; /* its labels alone */
    hsbmi_tallier tallier;
    hsbmi_draw_job job;
    double *counts, *volumes;      /* by block */
    double *fresh, *fresh_volumes; /* at the last refresh: the pins that were no copies, and all */
} sampler;

/* Keeps the blocks that a hyperedge touches at the front of its places. */
static void leave_edge(hsbmi_block_count *members, int32_t size, int32_t block)
{
    hsbmi_block_count *own = members;
    while (own->block != block) {
        own++;
    }
    if (--own->count == 0) {
        hsbmi_block_count *last = own;
        while (last + 1 < members + size && last[1].count > 0) {
            last++;
        }
        *own = *last;
        last->count = 0;
    }
}

static void enter_edge(hsbmi_block_count *members, int32_t block)
{
    while (members->count > 0 && members->block != block) {
        members++;
    }
    *members = (hsbmi_block_count){block, members->count + 1};
}

/* What a block has gained since the last refresh counts as copies. Otherwise a small one would keep
 * its low field while it swallowed the rest. */
static void load_block(sampler *self, int32_t t)
{
    hsbmi_block_state *block = &self->job.blocks[t];
    double share = self->model->shares[t] * hsbmi_model_population(self->model);
    double volume = fmax(self->volumes[t], self->fresh_volumes[t]);
    self->job.count -= block->count;
    self->job.field -= (double)block->count * block->field;
    *block = (hsbmi_block_state){(float)(self->problem->learning ? self->counts[t] : share),
                                 (float)self->volumes[t],
                                 volume > 0 ? (float)((1 - self->fresh[t] / volume) / M_LN2) : 0};
    self->job.count += block->count;
    self->job.field += (double)block->count * block->field;
}

static void move_vertex(sampler *self, hsbmi_move move)
{
    const hsbmi_layout *layout = self->problem->layout;
    const hsbmi_incidence *incidence = &self->job.incidence;
    int32_t old = self->drawn.labels[move.vertex];
    const hsbmi_edge_ref *end = incidence->edges + incidence->offsets[move.vertex + 1];
    for (const hsbmi_edge_ref *edge = incidence->edges + incidence->offsets[move.vertex];
         edge < end; edge++) {
        hsbmi_block_count *members = self->job.members + edge->first_pin;
        if (old != HSBM_UNASSIGNED) {
            leave_edge(members, layout->groups[edge->group].size, old);
        }
        enter_edge(members, move.label);
    }
    if (old != HSBM_UNASSIGNED) {
        self->counts[old]--;
        self->volumes[old] -= layout->degrees[move.vertex];
        load_block(self, old);
    }
    self->counts[move.label]++;
    self->volumes[move.label] += layout->degrees[move.vertex];
    load_block(self, move.label);
    self->drawn.labels[move.vertex] = move.label;
}

static void count_start(sampler *self)
{
    const hsbmi_layout *layout = self->problem->layout;
    const int32_t *labels = self->drawn.labels;
    for (const hsbmi_group *group = layout->groups; group < layout->groups + layout->group_count;
         group++) {
        for (int64_t e = 0, first = group->first_pin; e < group->edge_count; e++) {
            for (int64_t pin = first; pin < first + group->size; pin++) {
                if (labels[layout->pins[pin]] != HSBM_UNASSIGNED) {
                    enter_edge(self->job.members + first, labels[layout->pins[pin]]);
                }
            }
            first += group->size;
        }
    }
    for (int32_t v = 0; v < layout->vertex_count; v++) {
        if (labels[v] != HSBM_UNASSIGNED) {
            self->counts[labels[v]]++;
            self->volumes[labels[v]] += layout->degrees[v];
        }
    }
}

static hsbmi_group_law law_of(const hsbmi_model *model, int32_t g)
{
    hsbmi_group_law law = {.size = model->layout->groups[g].size};
    double odds = hsbmi_log_odds(hsbmi_model_fidelity(model, g));
    double stray = fmax(1 - model->rates[g].purity, HSBMI_LEAST_STRAY);
    double against = -odds - law.size * log(stray);
    law.lift = model->kind == HSBMI_MODEL_URN ? (float)exp(odds) : (float)((1 - stray) / stray);
    law.lift *= (float)model->rates[g].used;
    law.homeless = (float)((fmax(against, 0) + log1p(exp(-fabs(against)))) / M_LN2);
    return law;
}

/* Brings the model and the fields up to date with the labels. */
static hsbm_status refresh(sampler *self)
{
    hsbmi_model *model = self->model;
    bool learning = self->problem->learning;
    hsbmi_model_set_blocks(model, learning ? self->counts : model->shares, self->volumes);
    hsbm_status status = hsbmi_tallier_run(&self->tallier, 1);
    if (status != HSBM_OK) {
        return status;
    }
    double volume = 0;
    for (int32_t t = 0; t < model->k; t++) {
        self->fresh[t] = self->volumes[t] - self->tallier.copies[t];
        self->fresh_volumes[t] = self->volumes[t];
        volume += self->volumes[t];
        load_block(self, t);
        self->job.largest =
            model->shares[t] > model->shares[self->job.largest] ? t : self->job.largest;
    }
    self->job.volume = (float)volume;
    for (int32_t g = 0; g < model->layout->group_count; g++) {
        self->job.laws[g] = law_of(model, g);
    }
    /* The new rates serve from the next refresh, whose copies are counted under them. */
    if (learning) {
        hsbmi_model_learn_rates(model, self->tallier.tallies);
    }
    return HSBM_OK;
}

static hsbm_status sweep(sampler *self)
{
    hsbm_context *context = self->problem->context;
    hsbmi_draw_job *job = &self->job;
    int32_t n = self->drawn.vertex_count;
    int32_t batch = n / LEAST_BATCHES < LONGEST_BATCH ? n / LEAST_BATCHES + 1 : LONGEST_BATCH;
    job->greedy = job->sweep < HSBMI_GREEDY_SWEEPS;
    /* Later sweeps count for more, so that the start is forgotten. */
    job->novelty = job->greedy ? 1 : 2.0F / (float)(job->sweep - HSBMI_GREEDY_SWEEPS + 2);
    hsbm_status status = HSBM_OK;
    for (job->first = 0; job->first < n && status == HSBM_OK;) {
        int32_t count = n - job->first < batch ? n - job->first : batch;
        hsbmi_parallel(context, count, HSBMI_DRAW_TASK, HSBMI_KERNEL(hsbmi_draw), job);
        for (int64_t task = 0; task < hsbmi_task_count(count, HSBMI_DRAW_TASK); task++) {
            for (int32_t i = 0; i < job->drawn[task].move_count; i++) {
                move_vertex(self, job->drawn[task].moves[i]);
            }
        }
        job->first += count;
        status = hsbmi_progress(context, "drawing labels", 1 - 8.0 / (8 + job->sweep));
    }
    job->sweep++;
    return status;
}

static hsbm_status converge(sampler *self, bool *converged)
{
    int32_t limit =
        self->problem->sweep_limit > 0 ? self->problem->sweep_limit : HSBMI_GIBBS_SWEEPS;
    limit = self->problem->rough && limit > HSBMI_ROUGH_SWEEPS ? HSBMI_ROUGH_SWEEPS : limit;
    count_start(self);
    hsbm_status status = refresh(self);
    double mark = -INFINITY;
    *converged = false;
    while (status == HSBM_OK && !*converged && self->job.sweep < limit) {
        status = sweep(self);
        if (status == HSBM_OK && self->job.sweep % SWEEPS_A_REFRESH == 0) {
            status = refresh(self);
        }
        if (self->job.sweep % HSBMI_PATIENCE == 0) {
            double joint = self->tallier.likelihood;
            for (int32_t t = 0; t < self->model->k; t++) {
                joint += self->counts[t] * log(self->model->shares[t]);
            }
            *converged = joint < mark + 2 * HSBMI_TOLERANCE * fabs(joint) + 0.5;
            mark = joint;
        }
    }
    return status;
}

/* A vertex that was never drawn has its known label, or else the prior. */
static void settle_means(const sampler *self, hsbm_partition *fit, hsbmi_chance *prior)
{
    int32_t prior_count = hsbmi_list_prior(self->model->shares, fit->k, fit->stored, prior);
    for (int32_t v = 0; v < fit->vertex_count; v++) {
        hsbmi_chance chances[HSBMI_CANDIDATES];
        int32_t count = hsbmi_list_chances(fit, v, chances);
        if (hsbmi_is_known(self->problem, v)) {
            chances[0] = (hsbmi_chance){self->problem->known->labels[v], 1};
            count = 1;
        }
        hsbmi_store_chances(fit, v, HSBM_UNASSIGNED, count > 0 ? chances : prior,
                            count > 0 ? count : prior_count);
    }
}

static void take_arrays(hsbmi_arena *arena, sampler *self)
{
    const hsbmi_layout *layout = self->problem->layout;
    int32_t k = self->model->k;
    hsbmi_draw_job *job = &self->job;
    double **by_block[] = {&self->counts, &self->volumes, &self->fresh, &self->fresh_volumes};
    for (size_t i = 0; i < sizeof by_block / sizeof *by_block; i++) {
        *by_block[i] = hsbmi_take_zeroed(arena, k, sizeof(double));
    }
    job->labels = self->drawn.labels = hsbmi_take(arena, layout->vertex_count, sizeof(int32_t));
    self->tallier = hsbmi_tallier_make(arena, self->model, &self->drawn);
    job->incidence = hsbmi_incidence_make(arena, layout);
    job->members = hsbmi_take_zeroed(arena, layout->pin_count, sizeof *job->members);
    job->blocks = hsbmi_take_zeroed(arena, k, sizeof *job->blocks);
    job->laws = hsbmi_take(arena, layout->group_count, sizeof *job->laws);
    job->urn = self->model->kind == HSBMI_MODEL_URN;
    job->drawn = hsbmi_take(arena, LONGEST_BATCH / HSBMI_DRAW_TASK, sizeof *job->drawn);
    job->row_size = hsbmi_whole_vectors(k) + 2LL * HSBMI_DRAW_BUFFER;
    int64_t room = job->row_size * HSBMI_DRAW_ROWS * arena->context->threads;
    job->numbers = hsbmi_take_zeroed(arena, room, sizeof *job->numbers);
    job->indices = hsbmi_take_zeroed(arena, room, sizeof *job->indices);
}

hsbm_status hsbmi_gibbs(const hsbmi_problem *problem, hsbmi_model *model, const int32_t *start,
                        hsbm_partition **fit)
{
    const hsbmi_layout *layout = problem->layout;
    int32_t n = layout->vertex_count;
    int32_t stored = model->k < HSBMI_CANDIDATES ? model->k : HSBMI_CANDIDATES;
    hsbmi_arena arena = {.context = problem->context};
    sampler self = {problem,
                    model,
                    {n, .k = model->k},
                    .job = {layout, .known = problem->known ? problem->known->labels : NULL,
                            .seed = problem->seed, .counts_own = problem->learning}};
    take_arrays(&arena, &self);
    hsbmi_chance *prior = hsbmi_take(&arena, model->k, sizeof *prior);
    hsbm_partition *made = NULL;
    hsbm_status status = arena.failed ? hsbmi_fail_memory(problem->context)
                                      : hsbmi_partition_alloc_posterior(problem->context, n,
                                                                        model->k, stored, &made);
    if (status == HSBM_OK) {
        for (int32_t v = 0; v < n; v++) {
            self.drawn.labels[v] = layout->degrees[v] > 0 ? start[v] : HSBM_UNASSIGNED;
        }
        memset(made->probabilities, 0, (size_t)n * stored * sizeof(float));
        if (made->blocks) {
            memset(made->blocks, 0xFF, (size_t)n * stored * sizeof(int32_t));
        }
        self.job.means = made;
        status = converge(&self, &made->converged);
    }
    if (status == HSBM_OK) {
        settle_means(&self, made, prior);
        *fit = made;
    } else {
        hsbm_partition_free(made);
    }
    hsbmi_arena_free(&arena);
    return status;
}

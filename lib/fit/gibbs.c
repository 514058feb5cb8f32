#include "fit/gibbs.h"

#include <string.h>

#include "core/accumulator.h"
#include "core/batches.h"
#include "core/tuning.h"
#include "fit/kernels.h"
#include "fit/learn.h"
#include "fit/posterior.h"
#include "fit/tally.h"

enum {
    SWEEPS_A_REFRESH = 2,
    /* The vertices of a batch are drawn at once, each as if the others had stayed. */
    LEAST_BATCHES = 128,
    LONGEST_BATCH = 1 << 12,
    /* Fewer pins that move are not worth another thread. */
    PINS_A_SHARE = 1 << 8
};

typedef struct {
    const hsbmi_problem *problem;
    hsbmi_model *model;
    hsbm_partition drawn; /* its labels alone */
    hsbmi_tallier tallier;
    hsbmi_draw_job job;
    hsbmi_accumulator changed;     /* the blocks that a batch has left or entered */
    double *counts, *volumes;      /* by block */
    double *fresh, *fresh_volumes; /* at the last refresh: the pins that were no copies, and all */
} sampler;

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

/* Keeps in the batch only the vertices that move, and moves them. */
static void make_moves(sampler *self)
{
    hsbm_context *context = self->problem->context;
    hsbmi_draw_job *job = &self->job;
    int32_t count = 0;
    for (int32_t i = 0; i < job->batch_count; i++) {
        job->batch[count] = job->batch[i];
        count += job->batch[i].to != job->batch[i].from;
    }
    double pins = 0;
    for (const hsbmi_move *move = job->batch; move < job->batch + count; move++) {
        float degree = job->layout->degrees[move->vertex];
        if (move->from != HSBM_UNASSIGNED) {
            self->counts[move->from]--;
            self->volumes[move->from] -= degree;
            hsbmi_accumulate(&self->changed, move->from, 1);
        }
        self->counts[move->to]++;
        self->volumes[move->to] += degree;
        hsbmi_accumulate(&self->changed, move->to, 1);
        self->drawn.labels[move->vertex] = move->to;
        pins += degree;
    }
    while (self->changed.count > 0) {
        int32_t t = self->changed.touched[--self->changed.count];
        self->changed.weights[t] = 0;
        load_block(self, t);
    }
    job->batch_count = count;
    job->shares = (int32_t)fmin(pins / PINS_A_SHARE + 1, context->threads);
    hsbmi_parallel(context, job->shares, 1, HSBMI_KERNEL(hsbmi_shift), job);
}

static void count_members_task(void *argument, hsbmi_task task)
{
    const hsbmi_draw_job job = *(hsbmi_draw_job *)argument;
    const hsbmi_layout *layout = job.layout;
    int32_t *counts = job.indices + job.row_size * (HSBMI_DRAW_ROWS * (task.worker + 1LL) - 1);
    for (const hsbmi_run *run = layout->runs + task.begin; run < layout->runs + task.end; run++) {
        int32_t size = layout->groups[run->group].size;
        for (int64_t e = 0, first = run->first_pin; e < run->edge_count; e++, first += size) {
            hsbmi_block_count *members = job.members + first;
            int32_t touched = 0;
            for (const int32_t *pin = layout->pins + first; pin < layout->pins + first + size;
                 pin++) {
                __builtin_prefetch(&job.labels[hsbmi_pin_ahead(layout, pin)]);
                if (job.labels[*pin] != HSBM_UNASSIGNED) {
                    members[touched].block = job.labels[*pin];
                    touched += counts[job.labels[*pin]]++ == 0;
                }
            }
            for (int32_t j = 0; j < size; j++) {
                int32_t t = members[j < touched ? j : 0].block & -(touched > 0);
                members[j] = (hsbmi_block_count){t, counts[t]};
                counts[t] = 0;
            }
        }
    }
}

static hsbm_status count_start(sampler *self)
{
    const hsbmi_layout *layout = self->problem->layout;
    const int32_t *labels = self->drawn.labels;
    for (int32_t v = 0; v < layout->vertex_count; v++) {
        if (labels[v] != HSBM_UNASSIGNED) {
            self->counts[labels[v]]++;
            self->volumes[labels[v]] += layout->degrees[v];
        }
    }
    return hsbmi_parallel_batches(self->problem->context, "drawing labels", layout->run_count,
                                  hsbmi_runs_a_slice(layout, 0), count_members_task, &self->job);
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
    int32_t batch = job->layout->active_count / LEAST_BATCHES + 1;
    batch = batch < LONGEST_BATCH ? batch : LONGEST_BATCH;
    job->greedy = job->sweep < HSBMI_GREEDY_SWEEPS;
    hsbm_status status = HSBM_OK;
    for (int32_t v = 0; v < n && status == HSBM_OK;) {
        for (job->batch_count = 0; v < n && job->batch_count < batch; v++) {
            job->batch[job->batch_count] = (hsbmi_move){v, job->labels[v], 0};
            job->batch_count += job->visits[v].next <= job->sweep;
        }
        hsbmi_parallel(context, job->batch_count, HSBMI_DRAW_TASK, HSBMI_KERNEL(hsbmi_draw), job);
        make_moves(self);
        status = hsbmi_progress(context, "drawing labels", 1 - 8.0 / (8 + job->sweep));
    }
    job->sweep++;
    return status;
}

static hsbm_status converge(sampler *self, bool *converged)
{
    int32_t limit =
        self->problem->sweep_limit > 0 ? self->problem->sweep_limit : HSBMI_GIBBS_SWEEPS;
    /* Without loops, draws tell nothing but what known labels pass on. */
    bool greedy =
        self->problem->rough || !(self->problem->known || hsbmi_has_loops(self->job.layout));
    limit = greedy && limit > HSBMI_GREEDY_SWEEPS ? HSBMI_GREEDY_SWEEPS : limit;
    hsbm_status status = count_start(self);
    status = status == HSBM_OK ? refresh(self) : status;
    double mark = -INFINITY;
    *converged = false;
    while (status == HSBM_OK && !*converged && self->job.sweep < limit) {
        status = sweep(self);
        int32_t done = self->job.sweep;
        if (status == HSBM_OK && done % SWEEPS_A_REFRESH == 0 && done < limit) {
            status = refresh(self);
        }
        if (done % (self->problem->warm ? HSBMI_WARM_PATIENCE : HSBMI_PATIENCE) == 0) {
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
    job->members = hsbmi_take(arena, layout->pin_count + HSBMI_LANES, sizeof *job->members);
    job->visits = hsbmi_take(arena, layout->vertex_count, sizeof *job->visits);
    self->changed = hsbmi_accumulator_make(arena, k);
    job->blocks = hsbmi_take_zeroed(arena, k, sizeof *job->blocks);
    job->laws = hsbmi_take(arena, layout->group_count, sizeof *job->laws);
    job->urn = self->model->kind == HSBMI_MODEL_URN;
    job->batch = hsbmi_take(arena, LONGEST_BATCH, sizeof *job->batch);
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
                    .job = {layout, .seed = problem->seed, .counts_own = problem->learning}};
    take_arrays(&arena, &self);
    hsbmi_chance *prior = hsbmi_take(&arena, model->k, sizeof *prior);
    hsbm_partition *made = NULL;
    hsbm_status status = hsbmi_incidence_make(&arena, layout, &self.job.incidence);
    if (status == HSBM_OK) {
        status = hsbmi_partition_alloc_posterior(problem->context, n, model->k, stored, &made);
    }
    if (status == HSBM_OK) {
        for (int32_t v = 0; v < n; v++) {
            self.drawn.labels[v] = layout->degrees[v] > 0 ? start[v] : HSBM_UNASSIGNED;
            bool fixed = layout->degrees[v] == 0 || hsbmi_is_known(problem, v);
            self.job.visits[v] = (hsbmi_visits){0, fixed ? INT32_MAX : 0};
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

#include "infer/draw_labels.h"

#include <math.h>
#include <string.h>

#include "core/context.h"
#include "data/partition.h"
#include "infer/kernels.h"
#include "infer/posterior.h"

enum {
    DEFAULT_SWEEP_LIMIT = 60,
    /* A rough start would melt away before the concentrations had fallen to suit it. */
    GREEDY_SWEEPS = 2,
    SWEEPS_A_CHECK = 4,
    REDRAWS = 6,
    /* The vertices of a batch are drawn at once, each as if the others had stayed. */
    LEAST_BATCHES = 128,
    LONGEST_BATCH = 1 << 12,
    REPORT_PINS = 1 << 16
};

static const double TOLERANCE = 0.004;

/* The means have settled when a sweep moves this much of a vertex's probability. */
static const double STILL = 0.01;

typedef struct {
    const hsbmi_problem *problem;
    hsbmi_urn urn;
    hsbmi_draw_job job;
    int32_t *labels;
    double *refreshed_volumes;
    int32_t sweeps;
    double log_chance, motion; /* of the last sweep: its draws, and its means a vertex */
} sampler;

static void load_blocks(sampler *self)
{
    const hsbmi_urn *urn = &self->urn;
    for (int32_t t = 0; t < urn->model->k; t++) {
        double share = urn->model->shares[t] * hsbmi_model_population(urn->model);
        self->job.counts[t] = (float)(self->problem->learning ? urn->counts[t] : share);
        self->job.volumes[t] = (float)urn->volumes[t];
        /* What a block has gained since the last refresh counts as copies. Otherwise a small one
         * would keep its low field while it swallowed the rest. */
        double old_share = fmin(self->refreshed_volumes[t] / fmax(urn->volumes[t], 1e-30), 1);
        double fresh = (1 - urn->fields[t]) * (urn->volumes[t] > 0 ? old_share : 1);
        self->job.fields[t] = (float)((1 - fresh) / M_LN2);
    }
}

static hsbm_status refresh(sampler *self, bool learning)
{
    hsbmi_urn *urn = &self->urn;
    hsbm_status status = hsbmi_urn_refresh(self->problem->context, urn, learning);
    for (int32_t t = 0; t < urn->model->k; t++) {
        self->refreshed_volumes[t] = urn->volumes[t];
    }
    for (int32_t g = 0; g < urn->model->layout->group_count; g++) {
        self->job.gains[g] = urn->model->rates[g].used ? (float)(1 / urn->concentrations[g]) : 0;
    }
    return status;
}

static void move_vertex(sampler *self, hsbmi_move move)
{
    hsbmi_urn *urn = &self->urn;
    const hsbmi_incidence *incidence = &self->job.incidence;
    bool assigned = self->labels[move.vertex] != HSBM_UNASSIGNED;
    int32_t old = assigned ? self->labels[move.vertex] : 0;
    const hsbmi_edge_ref *end = incidence->edges + incidence->offsets[move.vertex + 1];
    for (const hsbmi_edge_ref *edge = incidence->edges + incidence->offsets[move.vertex];
         edge < end; edge++) {
        float *members = urn->members + hsbmi_edge_number(urn->model->layout, *edge) * urn->span;
        members[old] -= (float)assigned;
        members[move.label]++;
    }
    double degree = urn->weighting->degrees[move.vertex];
    urn->counts[old] -= assigned;
    urn->volumes[old] -= assigned * degree;
    urn->counts[move.label]++;
    urn->volumes[move.label] += degree;
    self->labels[move.vertex] = move.label;
}

static void draw_batch(sampler *self, int32_t count)
{
    hsbmi_draw_job *job = &self->job;
    load_blocks(self);
    hsbmi_parallel(self->problem->context, count, HSBMI_DRAW_TASK, HSBMI_KERNEL(hsbmi_draw), job);
    for (int64_t task = 0; task < hsbmi_task_count(count, HSBMI_DRAW_TASK); task++) {
        const hsbmi_drawn *drawn = &job->drawn[task];
        self->log_chance += M_LN2 * drawn->log_chance;
        self->motion += drawn->motion / hsbmi_model_population(self->urn.model);
        for (int32_t i = 0; i < drawn->move_count; i++) {
            move_vertex(self, drawn->moves[i]);
        }
    }
}

static hsbm_status sweep(sampler *self)
{
    hsbmi_draw_job *job = &self->job;
    int32_t n = self->problem->layout->vertex_count;
    int32_t batch = self->problem->layout->active_count / LEAST_BATCHES + 1;
    batch = batch < LONGEST_BATCH ? batch : LONGEST_BATCH;
    job->sweep = self->sweeps++;
    job->greedy = job->sweep < GREEDY_SWEEPS;
    /* Later sweeps count for more, so that the start is forgotten. */
    job->novelty = job->greedy ? 1 : 2.0F / (float)(job->sweep - GREEDY_SWEEPS + 2);
    self->log_chance = self->motion = 0;
    hsbm_status status = HSBM_OK;
    for (job->first = 0; job->first < n && status == HSBM_OK;) {
        int32_t count = n - job->first < batch ? n - job->first : batch;
        draw_batch(self, count);
        const int64_t *pins = job->incidence.offsets + job->first;
        job->first += count;
        if (job->first == n || pins[0] / REPORT_PINS != pins[count] / REPORT_PINS) {
            status = hsbmi_progress(self->problem->context, "drawing labels",
                                    1 - 8.0 / (8 + job->sweep));
        }
    }
    return status;
}

/* Of the labels that were drawn. */
static double log_prior(const sampler *self)
{
    const hsbmi_model *model = self->urn.model;
    const hsbm_partition *known = self->problem->known;
    double sum = hsbmi_urn_log_prior(&self->urn);
    for (int32_t v = 0; known && v < known->vertex_count; v++) {
        if (known->labels[v] != HSBM_UNASSIGNED && self->urn.weighting->degrees[v] > 0) {
            sum -= log(model->shares[known->labels[v]]);
        }
    }
    return sum;
}

/* The score is the drawn labels' joint probability over the chance of drawing them. The mean of
 * that ratio is the evidence, so its logarithm errs on the low side. */
static hsbm_status climb(sampler *self, int32_t limit, hsbm_partition *partition)
{
    const hsbmi_problem *problem = self->problem;
    hsbm_status status = refresh(self, false);
    partition->score = -INFINITY;
    partition->converged = false;
    while (status == HSBM_OK && !partition->converged && self->sweeps < limit) {
        status = sweep(self);
        if (status == HSBM_OK) {
            status = refresh(self, problem->learning);
        }
        if (status == HSBM_OK && (self->sweeps == limit || self->sweeps % SWEEPS_A_CHECK == 0)) {
            double before = partition->score;
            status = hsbmi_urn_likelihood(problem->context, &self->urn, &partition->score);
            partition->score += log_prior(self) - self->log_chance;
            partition->converged = self->sweeps > SWEEPS_A_CHECK &&
                                   partition->score < before + TOLERANCE * fabs(before) + 0.5;
        }
    }
    return status;
}

/* Full weights are applied to a finished fit, which has its score and needs only new means. */
static hsbm_status redraw(sampler *self, int32_t limit, hsbm_partition *partition)
{
    partition->score = 0;
    self->sweeps = GREEDY_SWEEPS;
    limit = self->sweeps + (limit < REDRAWS ? limit : REDRAWS);
    hsbm_status status = refresh(self, false);
    while (status == HSBM_OK && self->sweeps < limit) {
        status = sweep(self);
    }
    return status;
}

/* Whether the probabilities will be relied on: they are the result's, and either the model may well
 * hold or the labels are to be a summary of them. */
static bool needs_still_means(const sampler *self, double score)
{
    const hsbmi_problem *problem = self->problem;
    bool last = self->urn.weighting->degrees == problem->layout->full.degrees;
    return last && (problem->reweighing || score > problem->score_to_beat) &&
           (problem->habits.tree_like || problem->finding_k);
}

/* Vertices with few hyperedges go on changing after the score has stopped. */
static hsbm_status run_sweeps(sampler *self, hsbm_partition *partition)
{
    const hsbmi_problem *problem = self->problem;
    int32_t limit = problem->sweep_limit > 0 ? problem->sweep_limit : DEFAULT_SWEEP_LIMIT;
    hsbm_status status = (problem->reweighing ? redraw : climb)(self, limit, partition);
    while (status == HSBM_OK && self->motion > STILL && self->sweeps < limit &&
           needs_still_means(self, partition->score)) {
        status = sweep(self);
    }
    return status;
}

hsbm_status hsbmi_draw_labels(const hsbmi_problem *problem, hsbmi_model *model,
                              const hsbmi_weighting *weighting, hsbm_partition *partition)
{
    hsbm_context *context = problem->context;
    const hsbmi_layout *layout = problem->layout;
    hsbmi_arena arena = {.context = context};
    sampler self = {problem, hsbmi_urn_make(&arena, model, weighting, partition->labels),
                    .labels = partition->labels};
    hsbmi_draw_job *job = &self.job;
    *job = (hsbmi_draw_job){&self.urn,
                            hsbmi_incidence_make(&arena, layout),
                            partition->labels,
                            problem->known ? problem->known->labels : NULL,
                            .seed = problem->seed,
                            .k = model->k};
    job->counts = hsbmi_take_zeroed(&arena, self.urn.span, sizeof(float));
    job->volumes = hsbmi_take_zeroed(&arena, self.urn.span, sizeof(float));
    job->fields = hsbmi_take_zeroed(&arena, self.urn.span, sizeof(float));
    self.refreshed_volumes = hsbmi_take(&arena, model->k, sizeof(double));
    job->gains = hsbmi_take(&arena, layout->group_count, sizeof(float));
    job->drawn = hsbmi_take(&arena, LONGEST_BATCH / HSBMI_DRAW_TASK, sizeof *job->drawn);
    /* Workers' shares lie apart, or prefetching would pull in each other's lines. */
    job->scratch_size = (int64_t)self.urn.span * (HSBMI_DRAW_TILE + HSBMI_DRAW_SPARE_ROWS) + 1024;
    job->scratch = hsbmi_take(&arena, job->scratch_size * context->threads, sizeof(float));
    partition->stored = model->k;
    job->means = partition->probabilities =
        hsbmi_alloc_zeroed(context, layout->vertex_count, self.urn.span * sizeof(float));
    hsbm_status status = arena.failed || !partition->probabilities ? hsbmi_fail_memory(context)
                                                                   : run_sweeps(&self, partition);
    for (int64_t v = 0; v < layout->vertex_count && status == HSBM_OK; v++) {
        memmove(partition->probabilities + v * model->k, job->means + v * self.urn.span,
                (size_t)model->k * sizeof(float));
    }
    if (status == HSBM_OK) {
        hsbmi_posterior_label(problem, model->shares, partition);
    }
    hsbmi_arena_free(&arena);
    return status;
}

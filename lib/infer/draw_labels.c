#include "infer/draw_labels.h"

#include <math.h>

#include "core/context.h"
#include "data/partition.h"
#include "infer/kernels.h"
#include "infer/posterior.h"

enum {
    DEFAULT_SWEEP_LIMIT = 60,
    /* A rough start would melt away before the concentrations had fallen to suit it. */
    GREEDY_SWEEPS = 2,
    SWEEPS_A_CHECK = 4,
    /* The vertices of a batch are drawn at once, each as if the others had stayed. */
    LEAST_BATCHES = 128,
    LONGEST_BATCH = 1 << 12,
    TASK_VERTICES = 1 << 8,
    REPORT_PINS = 1 << 16
};

static const double TOLERANCE = 0.004;

typedef struct {
    const hsbmi_problem *problem;
    hsbmi_urn urn;
    hsbmi_draw_job job;
    int32_t *labels;
} sampler;

static void load_block(sampler *self, int32_t t)
{
    const hsbmi_urn *urn = &self->urn;
    double share = urn->model->shares[t] * hsbmi_model_population(urn->model);
    self->job.counts[t] = (float)(self->problem->learning ? urn->counts[t] : share);
    self->job.volumes[t] = (float)urn->volumes[t];
}

static hsbm_status refresh(sampler *self, bool learning)
{
    hsbmi_urn *urn = &self->urn;
    hsbm_status status = hsbmi_urn_refresh(self->problem->context, urn, learning);
    for (int32_t t = 0; t < urn->model->k; t++) {
        load_block(self, t);
        self->job.fields[t] = (float)(urn->fields[t] / M_LN2);
    }
    for (int32_t g = 0; g < urn->model->layout->group_count; g++) {
        self->job.gains[g] = urn->model->rates[g].used ? (float)(1 / urn->concentrations[g]) : 0;
    }
    return status;
}

static void count_vertex(sampler *self, int32_t v, int32_t change)
{
    hsbmi_urn *urn = &self->urn;
    const hsbmi_incidence *incidence = &self->job.incidence;
    int32_t label = self->labels[v];
    if (label == HSBM_UNASSIGNED) {
        return;
    }
    for (int64_t at = incidence->offsets[v]; at < incidence->offsets[v + 1]; at++) {
        int64_t edge = hsbmi_edge_number(urn->model->layout, incidence->edges[at]);
        urn->members[edge * urn->span + label] += (float)change;
    }
    urn->counts[label] += change;
    urn->volumes[label] += change * (double)urn->weighting->degrees[v];
    load_block(self, label);
}

/* Gives the log of the chance of drawing the labels that it drew. */
static hsbm_status sweep(sampler *self, int32_t number, double *log_chance)
{
    hsbm_context *context = self->problem->context;
    hsbmi_draw_job *job = &self->job;
    int32_t n = self->problem->layout->vertex_count;
    int32_t batch = self->problem->layout->active_count / LEAST_BATCHES + 1;
    batch = batch < LONGEST_BATCH ? batch : LONGEST_BATCH;
    job->sweep = number;
    job->greedy = number < GREEDY_SWEEPS;
    /* Later sweeps count for more, so that the start is forgotten. */
    job->novelty = job->greedy ? 1 : 2.0F / (float)(number - GREEDY_SWEEPS + 2);
    *log_chance = 0;
    hsbm_status status = HSBM_OK;
    for (job->first = 0; job->first < n && status == HSBM_OK;) {
        int32_t count = n - job->first < batch ? n - job->first : batch;
        hsbmi_parallel(context, count, TASK_VERTICES, HSBMI_KERNEL(hsbmi_draw), job);
        for (int32_t i = 0, v = job->first; i < count; i++, v++) {
            *log_chance += M_LN2 * job->drawn[i].log_chance;
            if (job->drawn[i].label != self->labels[v]) {
                count_vertex(self, v, -1);
                self->labels[v] = job->drawn[i].label;
                count_vertex(self, v, 1);
            }
        }
        const int64_t *pins = job->incidence.offsets + job->first;
        job->first += count;
        if (job->first == n || pins[0] / REPORT_PINS != pins[count] / REPORT_PINS) {
            status = hsbmi_progress(context, "drawing labels", 1 - 8.0 / (8 + number));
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
static hsbm_status run_sweeps(sampler *self, hsbm_partition *partition)
{
    const hsbmi_problem *problem = self->problem;
    int32_t limit = problem->sweep_limit > 0 ? problem->sweep_limit : DEFAULT_SWEEP_LIMIT;
    hsbm_status status = refresh(self, false);
    partition->score = -INFINITY;
    partition->converged = false;
    for (int32_t done = 0; status == HSBM_OK && !partition->converged && done < limit;) {
        double log_chance = 0;
        status = sweep(self, done++, &log_chance);
        if (status == HSBM_OK) {
            status = refresh(self, problem->learning);
        }
        if (status == HSBM_OK && (done == limit || done % SWEEPS_A_CHECK == 0)) {
            double before = partition->score;
            status = hsbmi_urn_likelihood(problem->context, &self->urn, &partition->score);
            partition->score += log_prior(self) - log_chance;
            partition->converged =
                done > SWEEPS_A_CHECK && partition->score < before + TOLERANCE * fabs(before) + 0.5;
        }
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
    *job = (hsbmi_draw_job){&self.urn, hsbmi_incidence_make(&arena, layout), partition->labels,
                            problem->known ? problem->known->labels : NULL, .seed = problem->seed};
    job->counts = hsbmi_take_zeroed(&arena, self.urn.span, sizeof(float));
    job->volumes = hsbmi_take_zeroed(&arena, self.urn.span, sizeof(float));
    job->fields = hsbmi_take_zeroed(&arena, self.urn.span, sizeof(float));
    job->gains = hsbmi_take(&arena, layout->group_count, sizeof(float));
    job->drawn = hsbmi_take(&arena, LONGEST_BATCH, sizeof *job->drawn);
    /* Workers' shares lie apart, or prefetching would pull in each other's lines. */
    job->scratch_size = self.urn.span + 1024;
    job->scratch = hsbmi_take(&arena, job->scratch_size * context->threads, sizeof(float));
    partition->stored = model->k;
    job->probabilities = partition->probabilities =
        hsbmi_alloc_zeroed(context, layout->vertex_count, model->k * sizeof(float));
    hsbm_status status = arena.failed || !partition->probabilities ? hsbmi_fail_memory(context)
                                                                   : run_sweeps(&self, partition);
    if (status == HSBM_OK) {
        hsbmi_posterior_label(problem, model->shares, partition);
    }
    hsbmi_arena_free(&arena);
    return status;
}

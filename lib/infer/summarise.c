/* The method is in docs/inference.md. */
#include "infer/summarise.h"

#include <math.h>

#include <hsbm/params.h>

#include "core/context.h"
#include "data/partition.h"
#include "infer/kernels.h"

enum {
    /* A round costs k squared for each doubtful vertex. */
    MOST_BLOCKS = 128,
    MOST_ROUNDS = 24,
    TASK_VERTICES = 1 << 10
};

/* A vertex that is this sure of its block keeps it. */
static const float SURE = 0.9F;

/* A component with less of the vertices is doubtful only because it is cut off. It will get a block
 * of its own, and has no say here. */
static const double ISLET_SHARE = 0.01;

/* Rounds end when they move under this share of the vertices. */
static const double FEW_MOVES = 0.002;

static const double LEAST_OVERLAP = 1e-6;

typedef struct {
    const hsbmi_layout *layout;
    hsbm_partition *result;
    double *overlaps; /* [label * k + block]: the vertices that the two are expected to share */
    int32_t *sizes;   /* by label */
    int32_t population;
    int32_t *doubtful, doubtful_count;
    float *worths;
    hsbmi_choose_job job;
} summary;

static void count_vertex(summary *self, int64_t v, int32_t change)
{
    int64_t k = self->result->k;
    int32_t label = self->result->labels[v];
    for (int32_t t = 0; t < k; t++) {
        self->overlaps[label * k + t] += change * (double)self->result->probabilities[v * k + t];
    }
    self->sizes[label] += change;
    self->population += change;
}

/* `roots` and the zeroed `component_sizes` have room for every vertex. */
static void count_vertices(summary *self, int32_t *roots, int32_t *component_sizes)
{
    const hsbm_partition *result = self->result;
    hsbmi_layout_size_components(self->layout, roots, component_sizes);
    double islet = fmax(ISLET_SHARE * self->layout->active_count, 1);
    for (int32_t v = 0; v < result->vertex_count; v++) {
        if (component_sizes[roots[v]] <= islet) {
            continue;
        }
        count_vertex(self, v, 1);
        if (result->probabilities[(int64_t)v * result->k + result->labels[v]] < SURE) {
            self->doubtful[self->doubtful_count++] = v;
        }
    }
}

static double surprise(const summary *self, double vertices)
{
    return vertices > LEAST_OVERLAP ? vertices * log(self->population / vertices) : 0;
}

static double normalised_information(const summary *self)
{
    int64_t k = self->result->k;
    double apart = 0;
    double together = 0;
    for (int32_t t = 0; t < k; t++) {
        double size = 0;
        for (int32_t label = 0; label < k; label++) {
            size += self->overlaps[label * k + t];
            together += surprise(self, self->overlaps[label * k + t]);
        }
        apart += surprise(self, size) + surprise(self, self->sizes[t]);
    }
    return apart > 0 ? 2 * (1 - together / apart) : 1;
}

/* The derivative of the normalised information by each overlap, up to a factor and a constant. */
static void set_worths(const summary *self)
{
    int64_t k = self->result->k;
    int32_t span = hsbmi_whole_vectors(self->result->k);
    double size_power = 1 - normalised_information(self) / 2;
    for (int32_t label = 0; label < span; label++) {
        bool used = label < k && self->sizes[label] > 0;
        double toll = used ? size_power * log(self->sizes[label]) : 0;
        for (int64_t t = 0; t < k; t++) {
            self->worths[t * span + label] =
                used ? (float)(log(fmax(self->overlaps[label * k + t], LEAST_OVERLAP)) - toll)
                     : HSBMI_RULED_OUT;
        }
    }
}

/* Lloyd's iteration, in which no round lowers the information. */
static hsbm_status relabel(hsbm_context *context, summary *self)
{
    hsbm_status status = HSBM_OK;
    int32_t moved = self->doubtful_count;
    for (int32_t round = 0;
         status == HSBM_OK && round < MOST_ROUNDS && moved > FEW_MOVES * self->population;
         round++) {
        set_worths(self);
        hsbmi_parallel(context, self->doubtful_count, TASK_VERTICES, HSBMI_KERNEL(hsbmi_choose),
                       &self->job);
        moved = 0;
        for (int32_t i = 0; i < self->doubtful_count; i++) {
            int32_t v = self->doubtful[i];
            if (self->result->labels[v] != self->job.chosen[i]) {
                count_vertex(self, v, -1);
                self->result->labels[v] = self->job.chosen[i];
                count_vertex(self, v, 1);
                moved++;
            }
        }
        status = hsbmi_progress(context, "choosing labels", (double)round / MOST_ROUNDS);
    }
    return status;
}

/* Numbers the labels that are in use, and gives their count. Each other block gets the number of
 * the label that has most of it. */
static int32_t name_blocks(const summary *self, int32_t *names)
{
    const hsbm_partition *result = self->result;
    int64_t k = result->k;
    bool used[MOST_BLOCKS] = {0};
    for (int32_t v = 0; v < result->vertex_count; v++) {
        used[result->labels[v]] |= self->layout->full.degrees[v] > 0;
    }
    int32_t count = 0;
    for (int32_t t = 0; t < k; t++) {
        names[t] = used[t] ? count++ : 0;
    }
    for (int32_t t = 0; t < k; t++) {
        double most = 0;
        for (int32_t label = 0; label < k && !used[t]; label++) {
            if (used[label] && self->overlaps[label * k + t] > most) {
                most = self->overlaps[label * k + t];
                names[t] = names[label];
            }
        }
    }
    return count;
}

static hsbm_status drop_unused_blocks(hsbm_context *context, const summary *self)
{
    hsbm_partition *result = self->result;
    int32_t names[MOST_BLOCKS] = {0};
    int32_t kept = name_blocks(self, names);
    if (kept == result->k || kept < 2) {
        return HSBM_OK;
    }
    for (int64_t v = 0; v < result->vertex_count; v++) {
        float row[MOST_BLOCKS] = {0};
        for (int32_t t = 0; t < result->k; t++) {
            row[names[t]] += result->probabilities[v * result->k + t];
        }
        for (int32_t t = 0; t < kept; t++) {
            result->probabilities[v * kept + t] = fminf(row[t], 1);
        }
        result->labels[v] = names[result->labels[v]];
    }
    double shares[MOST_BLOCKS] = {0};
    for (int32_t t = 0; t < result->k; t++) {
        shares[names[t]] += hsbm_params_share(result->params, t);
    }
    result->stored = kept;
    return hsbmi_partition_set_blocks(context, result, shares, kept);
}

hsbm_status hsbmi_summarise_posterior(const hsbmi_problem *problem, hsbm_partition *result)
{
    int32_t k = result->k;
    int32_t n = result->vertex_count;
    if (result->blocks || k > MOST_BLOCKS) {
        return HSBM_OK;
    }
    hsbmi_arena arena = {.context = problem->context};
    summary self = {problem->layout, .result = result};
    self.overlaps = hsbmi_take_zeroed(&arena, k, k * sizeof *self.overlaps);
    self.sizes = hsbmi_take_zeroed(&arena, k, sizeof *self.sizes);
    self.doubtful = hsbmi_take(&arena, n, sizeof *self.doubtful);
    self.worths = hsbmi_take(&arena, k, hsbmi_whole_vectors(k) * sizeof *self.worths);
    self.job = (hsbmi_choose_job){result->probabilities, k, self.worths, self.doubtful,
                                  hsbmi_take(&arena, n, sizeof(int32_t))};
    int32_t *roots = hsbmi_take(&arena, n, sizeof *roots);
    int32_t *component_sizes = hsbmi_take_zeroed(&arena, n, sizeof *component_sizes);
    hsbm_status status = arena.failed ? hsbmi_fail_memory(problem->context) : HSBM_OK;
    if (status == HSBM_OK) {
        count_vertices(&self, roots, component_sizes);
        status = relabel(problem->context, &self);
    }
    if (status == HSBM_OK) {
        status = drop_unused_blocks(problem->context, &self);
    }
    hsbmi_arena_free(&arena);
    return status;
}

#include "start/walks.h"

#include <math.h>
#include <string.h>

#include "core/context.h"
#include "core/tuning.h"
#include "data/partition.h"
#include "linalg/matrix.h"

/* Where the walks from the known labels have got to. */
typedef struct {
    float *met; /* `stride` a vertex */
    int64_t stride;
    double *shares; /* of each label among the known vertices */
} walks;

/* A larger hyperedge has a little more say, as it has more witnesses. */
static void fill_walk(hsbm_matrix *walk)
{
    const hsbmi_layout *layout = walk->layout;
    memset(walk->left, 0, (size_t)layout->vertex_count * sizeof *walk->left);
    for (int32_t g = 0; g < layout->group_count; g++) {
        const hsbmi_group *group = &layout->groups[g];
        float say = powf((float)(group->size - 1), 0.25F);
        walk->terms[g].pair = say / (float)(group->size - 1);
        hsbmi_add_weighted_degrees(layout, group, say, walk->left);
    }
    for (int32_t v = 0; v < layout->vertex_count; v++) {
        walk->left[v] = walk->right[v] = walk->left[v] > 0 ? 1 / sqrtf(walk->left[v]) : 0;
    }
}

static hsbm_status take_steps(hsbmi_multiplier *multiplier, const hsbm_partition *known,
                              walks *self, float *next)
{
    hsbm_status status = HSBM_OK;
    for (int32_t step = 0; step < HSBMI_WALK_STEPS && status == HSBM_OK; step++) {
        for (int32_t v = 0; v < known->vertex_count; v++) {
            if (known->labels[v] != HSBM_UNASSIGNED) {
                memset(self->met + v * self->stride, 0, (size_t)self->stride * sizeof *self->met);
                self->met[v * self->stride + known->labels[v]] = 1;
            }
        }
        multiplier->fraction = (double)step / HSBMI_WALK_STEPS;
        status = hsbmi_multiply(multiplier, false, self->met, next);
        float *held = self->met;
        self->met = next;
        next = held;
    }
    return status;
}

static void count_shares(const hsbm_partition *known, double *shares)
{
    double total = 0;
    for (int32_t v = 0; v < known->vertex_count; v++) {
        if (known->labels[v] != HSBM_UNASSIGNED) {
            shares[known->labels[v]]++;
            total++;
        }
    }
    for (int32_t t = 0; t < known->k; t++) {
        shares[t] /= fmax(total, 1);
    }
}

static hsbm_status walk_from_known(hsbmi_arena *arena, const hsbmi_problem *problem, walks *self)
{
    const hsbm_partition *known = problem->known;
    hsbm_matrix *walk = NULL;
    hsbm_status status = hsbmi_matrix_on_layout(problem->context, problem->layout, true,
                                                HSBM_SPECTRUM_LARGEST, &walk);
    if (status != HSBM_OK) {
        return status;
    }
    fill_walk(walk);
    hsbmi_multiplier multiplier = hsbmi_multiplier_make(arena, walk, known->k);
    multiplier.stage = "spreading the known labels";
    self->stride = multiplier.stride;
    self->met = hsbmi_take_zeroed(arena, known->vertex_count * self->stride, sizeof *self->met);
    self->shares = hsbmi_take_zeroed(arena, known->k, sizeof *self->shares);
    float *next = hsbmi_take(arena, known->vertex_count * self->stride, sizeof *next);
    status = arena->failed ? hsbmi_fail_memory(arena->context)
                           : take_steps(&multiplier, known, self, next);
    if (status == HSBM_OK) {
        count_shares(known, self->shares);
    }
    hsbm_matrix_free(walk);
    return status;
}

/* Scales what vertex v met to a total of 1, and takes off the part that is in proportion to the
 * shares: those walks have forgotten where they began. Gives the label that leads, if any. */
static int32_t find_excess(const walks *self, int32_t k, int32_t v)
{
    float *row = self->met + v * self->stride;
    double total = 0;
    double mixed = INFINITY;
    for (int32_t t = 0; t < k; t++) {
        total += row[t];
        mixed = self->shares[t] > 0 ? fmin(mixed, row[t] / self->shares[t]) : mixed;
    }
    int32_t best = 0;
    for (int32_t t = 0; t < k && total > 0; t++) {
        row[t] = (float)(fmax(row[t] - mixed * self->shares[t], 0) / total);
        best = row[t] > row[best] ? t : best;
    }
    return total > 0 ? best : HSBM_UNASSIGNED;
}

hsbm_status hsbmi_start_from_known(const hsbmi_problem *problem, int32_t k, hsbm_partition **start)
{
    const hsbm_partition *known = problem->known;
    hsbmi_arena arena = {.context = problem->context};
    walks self = {0};
    hsbm_status status = walk_from_known(&arena, problem, &self);
    if (status == HSBM_OK) {
        status = hsbmi_partition_alloc(problem->context, known->vertex_count, k, start);
    }
    for (int32_t v = 0; v < known->vertex_count && status == HSBM_OK; v++) {
        (*start)->labels[v] = known->labels[v] != HSBM_UNASSIGNED ? known->labels[v]
                                                                  : find_excess(&self, known->k, v);
    }
    hsbmi_arena_free(&arena);
    return status;
}

hsbm_status hsbmi_pool_with_walks(const hsbmi_problem *problem, hsbm_partition *fit)
{
    hsbmi_arena arena = {.context = problem->context};
    walks self = {0};
    hsbm_status status = walk_from_known(&arena, problem, &self);
    bool all_named = status == HSBM_OK;
    for (int32_t t = 0; t < fit->k && all_named; t++) {
        all_named = self.shares[t] > 0;
    }
    for (int32_t v = 0; v < fit->vertex_count && all_named; v++) {
        const float *met = self.met + v * self.stride;
        if (problem->known->labels[v] != HSBM_UNASSIGNED ||
            find_excess(&self, fit->k, v) == HSBM_UNASSIGNED) {
            continue;
        }
        float *row = fit->probabilities + (int64_t)v * fit->k;
        float total = 0;
        for (int32_t t = 0; t < fit->k; t++) {
            row[t] += HSBMI_WALK_WEIGHT * met[t] * met[t];
            total += row[t];
        }
        int32_t best = 0;
        for (int32_t t = 0; t < fit->k; t++) {
            row[t] /= total;
            best = row[t] > row[best] ? t : best;
        }
        fit->labels[v] = best;
    }
    hsbmi_arena_free(&arena);
    return status;
}

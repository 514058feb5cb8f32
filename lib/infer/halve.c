/* Power iteration inside all blocks at once, on the regularised walk that stays in its block. */
#include <math.h>

#include "core/context.h"
#include "core/random.h"
#include "data/partition.h"
#include "infer/regroup.h"

enum {
    STEPS = 12
};

/* A block's sums over its vertices, each counted by its mass. */
typedef struct {
    double mass, value, square;
} block_sums;

typedef struct {
    const hsbmi_layout *layout;
    const hsbm_partition *fit;
    float *values, *heard; /* by vertex */
    float *totals;         /* by block: the values in the hyperedge in hand */
    block_sums *blocks;
} halver;

static void hear_group(const halver *self, const hsbmi_group *group)
{
    const int32_t *labels = self->fit->labels;
    const int32_t *pins = hsbmi_group_pins(self->layout, group, 0);
    for (int64_t e = 0; e < group->edge_count; e++, pins += group->size) {
        float weight =
            hsbmi_capped_weight(self->layout, &self->layout->distinct, group->first_edge + e) /
            (float)(group->size - 1);
        for (int32_t j = 0; j < group->size; j++) {
            self->totals[labels[pins[j]]] += self->values[pins[j]];
        }
        for (int32_t j = 0; j < group->size; j++) {
            self->heard[pins[j]] +=
                weight * (self->totals[labels[pins[j]]] - self->values[pins[j]]);
        }
        for (int32_t j = 0; j < group->size; j++) {
            self->totals[labels[pins[j]]] = 0;
        }
    }
}

/* The mean degree is added to each, or the mode would settle on a few loosely held vertices. */
static double mass_of(const hsbmi_layout *layout, int32_t v)
{
    float degree = layout->distinct.degrees[v];
    return degree > 0 ? degree + layout->distinct.volume / layout->active_count : 0;
}

/* Makes what was heard the new values, with mean 0 and variance 1 in each block. */
static void standardise(const halver *self)
{
    const hsbm_partition *fit = self->fit;
    for (int32_t t = 0; t < fit->k; t++) {
        self->blocks[t] = (block_sums){.mass = 1e-30};
    }
    for (int32_t v = 0; v < fit->vertex_count; v++) {
        double mass = mass_of(self->layout, v);
        double value = self->values[v] = mass > 0 ? (float)(self->heard[v] / mass) : 0;
        block_sums *block = &self->blocks[fit->labels[v]];
        *block = (block_sums){block->mass + mass, block->value + mass * value,
                              block->square + mass * value * value};
    }
    for (block_sums *block = self->blocks; block < self->blocks + fit->k; block++) {
        block->value /= block->mass;
        double variance = block->square / block->mass - block->value * block->value;
        block->square = variance > 1e-20 ? 1 / sqrt(variance) : 0;
    }
    for (int32_t v = 0; v < fit->vertex_count; v++) {
        const block_sums *block = &self->blocks[fit->labels[v]];
        self->values[v] = (float)((self->values[v] - block->value) * block->square);
        self->heard[v] = 0;
    }
}

static hsbm_status iterate(const hsbmi_problem *problem, const halver *self)
{
    const hsbmi_layout *layout = self->layout;
    hsbmi_random random =
        hsbmi_random_start(problem->seed, HSBMI_STREAM_HALVES, (uint64_t)self->fit->k);
    for (int32_t v = 0; v < layout->vertex_count; v++) {
        self->heard[v] = (float)hsbmi_random_word(&random) * 0x1p-31F - 1;
    }
    standardise(self);
    hsbm_status status = HSBM_OK;
    for (int32_t step = 0; step < STEPS && status == HSBM_OK; step++) {
        for (int32_t g = 0; g < layout->group_count && status == HSBM_OK; g++) {
            hear_group(self, &layout->groups[g]);
            status = hsbmi_progress(problem->context, "halving blocks", (double)step / STEPS);
        }
        standardise(self);
    }
    return status;
}

hsbm_status hsbmi_halve_blocks(const hsbmi_problem *problem, const hsbm_partition *fit,
                               hsbm_partition **start)
{
    hsbmi_arena arena = {.context = problem->context};
    halver self = {problem->layout, .fit = fit};
    self.values = hsbmi_take(&arena, fit->vertex_count, sizeof *self.values);
    self.heard = hsbmi_take(&arena, fit->vertex_count, sizeof *self.heard);
    self.totals = hsbmi_take_zeroed(&arena, fit->k, sizeof *self.totals);
    self.blocks = hsbmi_take(&arena, fit->k, sizeof *self.blocks);
    hsbm_status status =
        arena.failed ? hsbmi_fail_memory(problem->context) : iterate(problem, &self);
    if (status == HSBM_OK) {
        status = hsbmi_partition_alloc(problem->context, fit->vertex_count, 2 * fit->k, start);
    }
    for (int32_t v = 0; v < fit->vertex_count && status == HSBM_OK; v++) {
        (*start)->labels[v] = 2 * fit->labels[v] + (self.values[v] > 0);
    }
    hsbmi_arena_free(&arena);
    return status;
}

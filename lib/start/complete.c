/* Spreads labels outwards from the assigned vertices, a layer of hyperedges at a time. */
#include <string.h>

#include <hsbm/params.h>

#include "core/accumulator.h"
#include "core/batches.h"
#include "core/context.h"
#include "data/partition.h"
#include "layout/incidence.h"
#include "start/start.h"

/* The block that most of a hyperedge's assigned members had when it was first reached. */
typedef struct {
    int32_t block;
    float weight;
    bool reached;
} vote;

typedef struct {
    const hsbmi_layout *layout;
    const hsbm_params *selected;
    hsbmi_incidence incidence;
    hsbmi_accumulator sums;
    vote *votes;
    int32_t *labels, *queue;
    uint8_t *queued;
    int32_t queue_length;
} spreader;

static vote take_largest(hsbmi_accumulator *sums)
{
    vote best = {HSBM_UNASSIGNED, 0, true};
    for (int32_t i = 0; i < sums->count; i++) {
        int32_t block = sums->touched[i];
        best =
            sums->weights[block] > best.weight ? (vote){block, sums->weights[block], true} : best;
        sums->weights[block] = 0;
    }
    sums->count = 0;
    return best;
}

static vote *vote_of(const spreader *self, hsbmi_edge_ref edge)
{
    return &self->votes[hsbmi_edge_number(self->layout, edge)];
}

static void reach_edge(spreader *self, hsbmi_edge_ref edge)
{
    const hsbmi_group *group = &self->layout->groups[edge.group];
    const int32_t *pins = self->layout->pins + edge.first_pin;
    float weight = self->layout->weights[hsbmi_edge_number(self->layout, edge)] *
                   (float)hsbm_params_weight(self->selected, group->size);
    for (int32_t j = 0; j < group->size && weight > 0; j++) {
        if (self->labels[pins[j]] != HSBM_UNASSIGNED) {
            hsbmi_accumulate(&self->sums, self->labels[pins[j]], weight);
        } else if (!self->queued[pins[j]]) {
            self->queued[pins[j]] = 1;
            self->queue[self->queue_length++] = pins[j];
        }
    }
    *vote_of(self, edge) = take_largest(&self->sums);
}

static void label_vertex(spreader *self, int32_t v)
{
    for (int64_t at = self->incidence.offsets[v]; at < self->incidence.offsets[v + 1]; at++) {
        const vote *one = vote_of(self, self->incidence.edges[at]);
        if (one->weight > 0) {
            hsbmi_accumulate(&self->sums, one->block, one->weight);
        }
    }
    self->labels[v] = take_largest(&self->sums).block;
}

static hsbm_status spread(hsbm_context *context, spreader *self)
{
    int32_t n = self->layout->vertex_count;
    for (int32_t v = 0; v < n; v++) {
        if (self->labels[v] != HSBM_UNASSIGNED) {
            self->queue[self->queue_length++] = v;
        }
    }
    hsbm_status status = HSBM_OK;
    for (int32_t done = 0, layer = self->queue_length; done < layer && status == HSBM_OK;) {
        int32_t v = self->queue[done++];
        for (int64_t at = self->incidence.offsets[v]; at < self->incidence.offsets[v + 1]; at++) {
            if (!vote_of(self, self->incidence.edges[at])->reached) {
                reach_edge(self, self->incidence.edges[at]);
            }
        }
        for (bool finished = done == layer; finished && layer < self->queue_length; layer++) {
            label_vertex(self, self->queue[layer]);
        }
        status = hsbmi_progress_at(context, "merging", done, n);
    }
    for (int32_t v = 0; v < n; v++) {
        if (self->labels[v] != HSBM_UNASSIGNED) {
            hsbmi_accumulate(&self->sums, self->labels[v], 1);
        }
    }
    vote largest = take_largest(&self->sums);
    for (int32_t v = 0; v < n; v++) {
        if (self->labels[v] == HSBM_UNASSIGNED) {
            self->labels[v] = largest.weight > 0 ? largest.block : 0;
        }
    }
    return status;
}

hsbm_status hsbmi_complete(const hsbmi_problem *problem, const hsbm_partition *partial,
                           hsbm_partition **whole)
{
    spreader self = {problem->layout, .selected = problem->selected};
    int32_t n = partial->vertex_count;
    hsbmi_arena arena = {.context = problem->context};
    self.sums = hsbmi_accumulator_make(&arena, partial->k);
    self.votes = hsbmi_take_zeroed(&arena, self.layout->edge_count, sizeof *self.votes);
    self.queue = hsbmi_take(&arena, n, sizeof *self.queue);
    self.queued = hsbmi_take_zeroed(&arena, n, sizeof *self.queued);
    hsbm_partition *made = NULL;
    hsbm_status status = hsbmi_incidence_make(&arena, self.layout, &self.incidence);
    status =
        status != HSBM_OK ? status : hsbmi_partition_alloc(problem->context, n, partial->k, &made);
    if (status == HSBM_OK) {
        self.labels = made->labels;
        for (int32_t v = 0; v < n; v++) {
            self.labels[v] = (hsbmi_is_known(problem, v) ? problem->known : partial)->labels[v];
        }
        status = spread(problem->context, &self);
    }
    hsbmi_arena_free(&arena);
    if (status != HSBM_OK) {
        hsbm_partition_free(made);
        return status;
    }
    *whole = made;
    return HSBM_OK;
}

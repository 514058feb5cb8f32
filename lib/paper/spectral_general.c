/* Algorithm 2, from step 5 on: k sets in Z from the top k left singular vectors. */
#include <math.h>
#include <string.h>

#include "core/batches.h"
#include "core/random.h"
#include "data/options.h"
#include "data/partition.h"
#include "model/theory.h"
#include "paper/candidates.h"
#include "paper/edges.h"
#include "paper/spectral.h"

enum {
    NONE = -1
};

typedef struct {
    const hsbmi_stage *stage;
    hsbmi_arena *arena;
    hsbmi_basis basis;
    hsbmi_candidates sets;
    int32_t *places;       /* in Z, of each vertex, or NONE */
    int32_t *candidate_of; /* each vertex whose column was sampled, or NONE */
    double *densities;     /* minus infinity once the scan has ruled a candidate out */
} rounding;

static int32_t list_side(const hsbmi_stage *stage, uint8_t side, int32_t *vertices)
{
    int32_t count = 0;
    for (int32_t v = 0; v < stage->graph->vertex_count; v++) {
        vertices[count] = v;
        count += stage->split->sides[v] == side;
    }
    return count;
}

static int64_t padded_count(const rounding *self)
{
    return (int64_t)hsbmi_group_count(&self->sets) * HSBMI_GROUP;
}

/* Step 5: 2k ln^2 n columns from Y2, without replacement, or as many as it has. */
static hsbm_status sample_columns(rounding *self)
{
    const hsbmi_stage *stage = self->stage;
    int32_t n = stage->graph->vertex_count;
    int32_t *z = hsbmi_take(self->arena, n, sizeof *z);
    int32_t *y2 = hsbmi_take(self->arena, n, sizeof *y2);
    self->places = hsbmi_take(self->arena, n, sizeof *self->places);
    self->candidate_of = hsbmi_take(self->arena, n, sizeof *self->candidate_of);
    if (self->arena->failed) {
        return hsbmi_fail_memory(stage->context);
    }
    hsbmi_candidates *sets = &self->sets;
    int32_t y2_count = list_side(stage, HSBM_SIDE_Y2, y2);
    sets->k = stage->selected->k;
    sets->z = z;
    sets->z_count = list_side(stage, HSBM_SIDE_Z, z);
    sets->set_size = (int32_t)fmin(fmax(1, floor(n / (2.0 * sets->k))), sets->z_count);
    sets->count = (int32_t)fmin(ceil(2.0 * sets->k * log(n) * log(n)), y2_count);
    if (sets->count < sets->k || sets->z_count < sets->k) {
        return hsbmi_fail(stage->context, HSBM_ERROR_NO_PARTITION,
                          "the paper's method needs %d vertices in each of Z and Y2 for as many "
                          "sets, but the split has %d and %d",
                          sets->k, sets->z_count, y2_count);
    }
    for (int32_t v = 0, place = 0; v < n; v++) {
        self->places[v] = stage->split->sides[v] == HSBM_SIDE_Z ? place++ : NONE;
        self->candidate_of[v] = NONE;
    }
    hsbmi_random random = hsbmi_random_start(stage->options->seed, HSBMI_STREAM_COLUMNS, 0);
    for (int32_t candidate = 0; candidate < sets->count; candidate++) {
        uint32_t pick = hsbmi_random_below(&random, (uint32_t)y2_count);
        self->candidate_of[y2[pick]] = candidate;
        y2[pick] = y2[--y2_count];
    }
    return HSBM_OK;
}

/* Adds `factor` times the basis rows of those of the vertices that are in Z. */
static void add_rows(const rounding *self, const int32_t *vertices, int32_t count, double factor,
                     double *sum)
{
    for (int32_t i = 0; i < count; i++) {
        const float *row = self->basis.vectors + (int64_t)vertices[i] * self->basis.stride;
        for (int32_t j = 0; self->places[vertices[i]] != NONE && j < self->sets.k; j++) {
            sum[j] += factor * row[j];
        }
    }
}

/* Adds a red hyperedge to the coordinates of each sampled column that it meets. */
static void add_edge(const rounding *self, const hsbm_hypergraph *red, int64_t edge,
                     double *edge_sum, double *coordinates)
{
    const int32_t *pins = red->pins + red->offsets[edge];
    int32_t size = hsbmi_edge_size(red, edge);
    int64_t k = self->sets.k;
    bool summed = false;
    for (int32_t i = 0; i < size; i++) {
        int32_t candidate = self->candidate_of[pins[i]];
        if (candidate != NONE && !summed) {
            memset(edge_sum, 0, (size_t)k * sizeof *edge_sum);
            add_rows(self, pins, size, hsbmi_edge_weight(red, edge), edge_sum);
            summed = true;
        }
        for (int64_t j = 0; candidate != NONE && j < k; j++) {
            coordinates[candidate * k + j] += edge_sum[j];
        }
    }
}

/* Only the direction of a projected column matters, and unit length keeps it within a float. */
static void write_direction(const double *column, const double *mean, int32_t k, float *direction)
{
    double length = 0;
    for (int32_t j = 0; j < k; j++) {
        length = hypot(length, column[j] - mean[j]);
    }
    for (int32_t j = 0; j < k; j++) {
        direction[j] = isnormal(length) ? (float)((column[j] - mean[j]) / length) : 0;
    }
}

/* Step 5: each sampled column of A2, less its mean, in the coordinates of the basis. */
static hsbm_status project_columns(rounding *self)
{
    const hsbmi_stage *stage = self->stage;
    int64_t k = self->sets.k;
    double *coordinates = hsbmi_take_zeroed(self->arena, padded_count(self) * k, sizeof(double));
    float *directions = hsbmi_take(self->arena, padded_count(self) * k, sizeof(float));
    double *edge_sum = hsbmi_take(self->arena, k, sizeof(double));
    double *mean = hsbmi_take_zeroed(self->arena, k, sizeof(double));
    hsbm_hypergraph red = {0};
    hsbm_status status = hsbmi_paper_copy_edges(
        stage, self->arena, (hsbmi_edge_rule){HSBM_RED, HSBMI_IN_Z | HSBMI_IN_Y2, 0}, &red);
    for (int64_t edge = 0; edge < red.edge_count && status == HSBM_OK; edge++) {
        add_edge(self, &red, edge, edge_sum, coordinates);
        status = hsbmi_progress_at(stage->context, "projecting columns", edge, red.edge_count);
    }
    if (status != HSBM_OK) {
        return status;
    }
    /* A quarter and not a half, since (5.6) counts both colours and A2 holds only red. */
    int32_t n = stage->graph->vertex_count;
    double entry = (hsbmi_quantity(stage->selected, n, 0, HSBM_QUANTITY_ALPHA_BAR) +
                    hsbmi_quantity(stage->selected, n, 0, HSBM_QUANTITY_BETA_BAR)) /
                   4;
    add_rows(self, self->sets.z, self->sets.z_count, entry, mean);
    for (int64_t candidate = 0; candidate < padded_count(self); candidate++) {
        write_direction(coordinates + candidate * k, mean, self->sets.k,
                        directions + candidate * k);
    }
    self->sets.directions = directions;
    return HSBM_OK;
}

/* Step 6: the density of the blue hyperedges inside each candidate. */
static hsbm_status weigh_candidates(rounding *self)
{
    self->densities = hsbmi_take(self->arena, padded_count(self), sizeof *self->densities);
    hsbm_hypergraph blue = {0};
    hsbm_status status = hsbmi_paper_copy_edges(self->stage, self->arena,
                                                (hsbmi_edge_rule){HSBM_BLUE, HSBMI_IN_Z, 0}, &blue);
    if (status != HSBM_OK) {
        return status;
    }
    for (int64_t pin = 0; pin < blue.offsets[blue.edge_count]; pin++) {
        blue.pins[pin] = self->places[blue.pins[pin]];
    }
    return hsbmi_candidates_weigh(self->stage->context, &self->sets, &blue, self->densities);
}

static int32_t densest_candidate(const rounding *self)
{
    int32_t best = 0;
    for (int32_t candidate = 1; candidate < self->sets.count; candidate++) {
        best = self->densities[candidate] > self->densities[best] ? candidate : best;
    }
    return self->densities[best] >= 0 ? best : NONE;
}

/* Lists the members of chosen[set] and labels them. One that an earlier set holds too goes where
 * its coordinate is larger. */
static void accept_set(const rounding *self, const int32_t *chosen, int32_t set, int32_t *members,
                       int32_t *labels)
{
    const hsbmi_candidates *sets = &self->sets;
    for (int32_t place = 0; place < sets->z_count; place++) {
        if (!hsbmi_candidate_holds(sets, chosen[set], place)) {
            continue;
        }
        *members++ = place;
        int32_t *label = &labels[sets->z[place]];
        if (*label == HSBM_UNASSIGNED || hsbmi_candidate_value(sets, chosen[set], place) >
                                             hsbmi_candidate_value(sets, chosen[*label], place)) {
            *label = set;
        }
    }
}

/* Rules out each candidate that shares ceil(n / 4k) or more of `members`. */
static hsbm_status rule_out_overlaps(rounding *self, const int32_t *members, double *overlaps)
{
    const hsbmi_candidates *sets = &self->sets;
    double bound = fmin(ceil(self->stage->graph->vertex_count / (4.0 * sets->k)), sets->set_size);
    hsbm_status status = hsbmi_candidates_overlap(self->stage->context, sets, members, overlaps);
    for (int32_t candidate = 0; candidate < sets->count && status == HSBM_OK; candidate++) {
        self->densities[candidate] =
            overlaps[candidate] < bound ? self->densities[candidate] : -INFINITY;
    }
    return status;
}

/* Step 7: by falling density, the first k candidates that overlap little. */
static hsbm_status scan_candidates(rounding *self, int32_t *labels)
{
    const hsbmi_candidates *sets = &self->sets;
    int32_t *chosen = hsbmi_take(self->arena, sets->k, sizeof *chosen);
    int32_t *members = hsbmi_take(self->arena, sets->set_size, sizeof *members);
    double *overlaps = hsbmi_take(self->arena, padded_count(self), sizeof *overlaps);
    if (self->arena->failed) {
        return hsbmi_fail_memory(self->stage->context);
    }
    for (int32_t v = 0; v < self->stage->graph->vertex_count; v++) {
        labels[v] = HSBM_UNASSIGNED;
    }
    hsbm_status status = HSBM_OK;
    for (int32_t set = 0; set < sets->k && status == HSBM_OK; set++) {
        chosen[set] = densest_candidate(self);
        if (chosen[set] == NONE) {
            return hsbmi_fail(self->stage->context, HSBM_ERROR_NO_PARTITION,
                              "the paper's scan found %d of %d distinct sets among %d candidates; "
                              "it needs an SNR of about 8, and the parameters give %.3g",
                              set, sets->k, sets->count,
                              hsbmi_quantity(self->stage->selected, 0, 0, HSBM_QUANTITY_SNR));
        }
        accept_set(self, chosen, set, members, labels);
        status = set + 1 < sets->k ? rule_out_overlaps(self, members, overlaps) : HSBM_OK;
    }
    return status;
}

hsbm_status hsbmi_paper_round_general(const hsbmi_stage *stage, hsbmi_arena *arena,
                                      hsbmi_basis basis, int32_t *labels)
{
    rounding self = {.stage = stage, .arena = arena, .basis = basis};
    hsbm_status status = sample_columns(&self);
    if (status == HSBM_OK) {
        status = project_columns(&self);
    }
    if (status == HSBM_OK) {
        /* Step 6: the top n / 2k coordinates of each projected column. */
        status = hsbmi_candidates_fill(arena, basis, &self.sets);
    }
    if (status == HSBM_OK) {
        status = weigh_candidates(&self);
    }
    return status == HSBM_OK ? scan_candidates(&self, labels) : status;
}

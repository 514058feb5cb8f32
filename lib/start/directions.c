#include "start/directions.h"

#include <math.h>
#include <string.h>

#include "core/context.h"
#include "core/tuning.h"
#include "start/nonbacktracking.h"

enum {
    LEAST_SWEEPS = 2
};

/* A direction this much weaker than the strongest, in squares, is about to drown in rounding. */
static const double FADING = 1.0 / 4000;

typedef struct {
    hsbmi_nonbacktracking iteration;
    double *whitening, *cross, *held, *persistence, *strengths;
    float *transform;
    int32_t rank;
} search;

static search make_search(hsbmi_arena *arena, hsbmi_direction_request request, int32_t lanes)
{
    search made = {
        .iteration = hsbmi_nonbacktracking_make(arena, request.layout, lanes, true, request.seed)};
    int64_t span = made.iteration.store.span;
    made.whitening = hsbmi_take(arena, span * span, sizeof(double));
    made.cross = hsbmi_take(arena, span * span, sizeof(double));
    made.held = hsbmi_take(arena, span * span, sizeof(double));
    made.persistence = hsbmi_take_zeroed(arena, span, sizeof(double));
    made.strengths = hsbmi_take_zeroed(arena, span, sizeof(double));
    made.transform = hsbmi_take_zeroed(arena, span * span, sizeof(float));
    for (int32_t g = 0; g < request.layout->group_count && !arena->failed; g++) {
        double weight = request.terms[g].fidelity;
        for (int32_t lane = 0; lane < made.iteration.store.width; lane++) {
            hsbmi_nonbacktracking_set_weight(&made.iteration, g, lane, weight);
        }
    }
    return made;
}

/* Leaves the directions in the columns of `held`, by falling persistence. */
static hsbm_status measure(search *self)
{
    const hsbmi_nonbacktracking *iteration = &self->iteration;
    const hsbmi_blocks *blocks = &iteration->blocks;
    int32_t span = blocks->stride;
    hsbmi_blocks_gram(blocks, iteration->before, iteration->before, self->held);
    hsbmi_blocks_gram(blocks, iteration->after, iteration->after, self->whitening);
    hsbmi_blocks_gram(blocks, iteration->before, iteration->after, self->cross);
    for (int64_t cell = 0; cell < (int64_t)span * span; cell++) {
        self->whitening[cell] = (self->whitening[cell] + self->held[cell]) / 2;
    }
    hsbm_status status = hsbmi_blocks_whiten(blocks, iteration->store.width, 1e-6, self->whitening,
                                             self->strengths, &self->rank);
    if (status == HSBM_OK) {
        hsbmi_square_product(span, self->whitening, true, self->cross, self->held);
        hsbmi_square_product(span, self->held, false, self->whitening, self->cross);
        memset(self->persistence, 0, (size_t)span * sizeof *self->persistence);
        status = hsbmi_blocks_eigen(blocks, self->rank, self->cross, self->persistence);
        hsbmi_square_product(span, self->whitening, false, self->cross, self->held);
    }
    return status;
}

static int32_t count_above(const search *self, double mark)
{
    int32_t count = 0;
    while (count < self->rank && self->persistence[count] > mark) {
        count++;
    }
    return count;
}

/* Evens out the lanes' directions, at the cost of a sweep, if direction `last` is fading. */
static hsbm_status restore_fading(search *self, int32_t last)
{
    hsbmi_nonbacktracking *iteration = &self->iteration;
    int32_t width = iteration->store.width;
    int64_t span = iteration->store.span;
    if (self->rank == 0 || self->strengths[last] > FADING * self->strengths[0]) {
        return HSBM_OK;
    }
    double mean = 0;
    for (int32_t lane = 0; lane < width; lane++) {
        mean += self->strengths[lane] / width;
    }
    hsbmi_blocks_gram(&iteration->blocks, iteration->after, iteration->after, self->whitening);
    hsbm_status status =
        hsbmi_blocks_eigen(&iteration->blocks, width, self->whitening, self->strengths);
    for (int64_t cell = 0; cell < width * span; cell++) {
        self->whitening[cell] *= sqrt(mean / fmax(self->strengths[cell % span], 1e-7 * mean));
    }
    return status == HSBM_OK ? hsbmi_nonbacktracking_remix(iteration, self->whitening) : status;
}

static hsbmi_points make_points(const search *self, int32_t dimensions)
{
    const hsbmi_messages *store = &self->iteration.store;
    int64_t stride = hsbmi_whole_vectors(dimensions);
    for (int64_t i = 0; i < store->width; i++) {
        for (int64_t j = 0; j < dimensions; j++) {
            self->transform[i * stride + j] =
                (float)(self->held[i * store->span + j] * fmax(self->persistence[j], 0.05));
        }
    }
    return (hsbmi_points){store->sums,  self->transform, store->layout->vertex_count,
                          store->width, store->width,    dimensions};
}

static hsbm_status run_search(search *self, hsbmi_direction_request request,
                              hsbmi_directions *found)
{
    hsbmi_nonbacktracking *iteration = &self->iteration;
    int32_t width = iteration->store.width;
    int32_t deadline = request.sweep_limit;
    hsbm_status status = HSBM_OK;
    *found = (hsbmi_directions){0};
    while (status == HSBM_OK) {
        status = hsbmi_nonbacktracking_sweep(iteration, "finding eigenvectors",
                                             (double)iteration->sweeps / deadline);
        if (status == HSBM_OK) {
            status = measure(self);
        }
        int32_t sweeps = iteration->sweeps;
        /* One that has persisted still counts while it grows back after the lanes were evened. */
        if (count_above(self, HSBMI_PERSISTENCE) > found->count) {
            /* A direction that takes much longer than the last one did is too weak to matter. */
            found->count = count_above(self, HSBMI_PERSISTENCE);
            deadline = request.wanted || sweeps > HSBMI_QUICK_SWEEPS ? 2 * sweeps + 4
                                                                     : sweeps + sweeps / 2 + 1;
        }
        bool enough = request.wanted ? count_above(self, HSBMI_USABLE_PERSISTENCE) >= request.wanted
                                     : found->count >= width - 1;
        found->converged =
            (enough && sweeps >= LEAST_SWEEPS) || (!request.wanted && sweeps >= deadline);
        if (status != HSBM_OK || found->converged || sweeps >= deadline ||
            sweeps >= request.sweep_limit) {
            break;
        }
        status = restore_fading(self, request.wanted ? request.wanted - 1 : found->count);
    }
    found->points =
        make_points(self, request.wanted ? request.wanted : found->count + !found->count);
    return status;
}

hsbm_status hsbmi_find_directions(hsbmi_arena *arena, hsbmi_direction_request request,
                                  hsbmi_directions *found)
{
    for (int32_t lanes = request.wanted ? request.wanted + 1 : HSBMI_FIRST_LANES;; lanes *= 3) {
        search made = make_search(arena, request, lanes);
        hsbm_status status =
            arena->failed ? hsbmi_fail_memory(arena->context) : run_search(&made, request, found);
        if (status != HSBM_OK || request.wanted || found->count < lanes - 1) {
            return status;
        }
        if (lanes >= HSBMI_MOST_LANES) {
            found->converged = false;
            return status;
        }
        hsbmi_arena_free(arena);
    }
}

/* A small hypergraph has few nats to show, and the score's cost of the parameters can take them
 * all. Shuffles with the same degrees and sizes tell how much chance gains there. */
#include "stages/verdict.h"

#include <hsbm/cluster.h>

#include "core/context.h"
#include "core/random.h"
#include "data/options.h"
#include "fit/posterior.h"
#include "fit/score.h"

static hsbm_status shuffle(const hsbmi_problem *problem, int32_t index, hsbm_hypergraph **shuffled)
{
    const hsbmi_layout *layout = problem->layout;
    hsbmi_arena arena = {.context = problem->context};
    int64_t *offsets = hsbmi_take_zeroed(&arena, layout->edge_count + 1, sizeof *offsets);
    double *weights = hsbmi_take(&arena, layout->edge_count, sizeof *weights);
    int32_t *pins = hsbmi_take(&arena, layout->pin_count, sizeof *pins);
    hsbm_status status = arena.failed ? hsbmi_fail_memory(problem->context) : HSBM_OK;
    if (status == HSBM_OK) {
        for (int64_t e = 0, g = 0; e < layout->edge_count; e++) {
            g += e == layout->groups[g].first_edge + layout->groups[g].edge_count;
            offsets[e + 1] = offsets[e] + layout->groups[g].size;
            weights[e] = layout->weights[e] * layout->weight_unit;
        }
        hsbmi_random random = hsbmi_random_start(problem->seed, HSBMI_STREAM_SHUFFLES, index);
        for (int64_t pin = 0; pin < layout->pin_count; pin++) {
            int64_t other = (int64_t)hsbmi_random_below(&random, pin + 1);
            pins[pin] = other < pin ? pins[other] : 0;
            pins[other] = layout->pins[pin];
        }
        status = hsbm_hypergraph_new(problem->context, layout->vertex_count, offsets,
                                     layout->edge_count + 1, pins, layout->pin_count, weights,
                                     layout->edge_count, shuffled);
    }
    hsbmi_arena_free(&arena);
    return status;
}

/* A shuffle has other sizes and weights, and so pays for other parameters. */
static double gain_of(const hsbm_partition *fit)
{
    return fit->score > 0 ? INFINITY : fit->score - fit->blank;
}

/* The shuffles must be searched as the fit's hypergraph was. */
static hsbm_status beats_shuffles(const hsbmi_problem *problem, hsbmi_stage stage,
                                  const hsbm_params *params, hsbmi_search_fn search,
                                  const hsbm_partition *fit, int32_t most, bool *beats)
{
    *beats = hsbmi_tells_something(fit->score, fit->blank);
    hsbm_status status = HSBM_OK;
    for (int32_t i = 0; *beats && i < most; i++) {
        hsbm_hypergraph *shuffled = NULL;
        hsbm_partition *chance = NULL;
        status = shuffle(problem, i, &shuffled);
        if (status == HSBM_OK) {
            status = hsbmi_search_other_graph(stage, shuffled, fit->k, params, search, &chance);
        }
        *beats = status == HSBM_OK && gain_of(chance) < gain_of(fit);
        hsbm_partition_free(chance);
        hsbm_hypergraph_free(shuffled);
    }
    return status;
}

/* Fits from one start are quick, and leave chance fewer tries. A sampled one's score is too noisy
 * to vouch for blocks by a few nats. */
static hsbm_status vouch(const hsbmi_problem *problem, hsbmi_stage stage, int32_t k,
                         const hsbm_params *params, hsbmi_search_fn search, hsbm_partition **result)
{
    hsbm_options options = *stage.options;
    options.effort = 1;
    stage.options = &options;
    hsbm_partition *fit = NULL;
    hsbm_status status = search(stage, k == HSBM_FIND_K ? 2 : k, params, &fit);
    bool beats = false;
    if (status == HSBM_OK && fit->propagated) {
        status = beats_shuffles(problem, stage, params, search, fit, HSBMI_SHUFFLES, &beats);
    }
    if (beats) {
        hsbm_partition_free(*result);
        *result = hsbmi_retain(fit);
        fit->structure_found = true;
    }
    hsbm_partition_free(fit);
    return status;
}

hsbm_status hsbmi_test_against_shuffles(const hsbmi_problem *problem, hsbmi_stage stage, int32_t k,
                                        const hsbm_params *params, hsbmi_search_fn search,
                                        hsbm_partition **result)
{
    const hsbmi_layout *layout = problem->layout;
    if (k == 1 || !hsbmi_has_loops(layout) || layout->active_count == 0 ||
        layout->pin_count > HSBMI_CHEAP_PINS / HSBMI_SHUFFLES) {
        return HSBM_OK;
    }
    hsbm_options options = *stage.options;
    options.start = NULL;
    stage.options = &options;
    hsbm_status status = vouch(problem, stage, k, params, search, result);
    bool informed = true;
    if (status == HSBM_OK && !(*result)->structure_found) {
        status = beats_shuffles(problem, stage, params, search, *result, HSBMI_FIRST_SHUFFLES,
                                &informed);
    }
    if (status == HSBM_OK && !informed) {
        hsbm_partition *level = hsbmi_level_of(*result, (*result)->level);
        level->score = -INFINITY;
        status = hsbmi_posterior_finish(problem, level);
        (*result)->score = level->score;
        (*result)->expected_accuracy = level->expected_accuracy;
    }
    return status;
}

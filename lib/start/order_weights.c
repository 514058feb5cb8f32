/* A dense order of noise hides the signal from any weighting that includes it. So each lane of the
 * iteration tries another set of orders. Once one of them holds a direction that persists, the
 * agreement of its cavities inside a hyperedge measures the weight of every order, tried or not. */
#include "start/order_weights.h"

#include <math.h>

#include <hsbm/params.h>

#include "core/context.h"
#include "core/random.h"
#include "core/tuning.h"
#include "fit/initial_rates.h"
#include "start/nonbacktracking.h"

enum {
    FEW_POOLS = 4,
    SETTLING_SWEEPS = 2
};

static const double MOST_WEIGHT = 0.95;

/* With few pools the lanes try every subset. With many they try all, each alone, and random halves.
 */
static bool tries(const hsbmi_layout *layout, int32_t lane, int32_t pool, uint64_t seed)
{
    if (layout->pool_count <= FEW_POOLS) {
        return (lane % ((1 << layout->pool_count) - 1) + 1) >> pool & 1;
    }
    int32_t alone = layout->pool_count < 10 ? layout->pool_count : 10;
    if (lane <= alone) {
        return lane == 0 || pool * alone / layout->pool_count == lane - 1;
    }
    hsbmi_random random =
        hsbmi_random_start(seed, HSBMI_STREAM_STARTS, (uint64_t)lane << 32 | (uint64_t)pool);
    return hsbmi_random_word(&random) & 1;
}

static double persistence(const hsbmi_nonbacktracking *iteration, int32_t lane)
{
    double cross = 0;
    double square = 1e-30;
    for (int64_t i = 0; i < iteration->sample_count; i++) {
        double before = iteration->before[i * iteration->store.span + lane];
        double after = iteration->after[i * iteration->store.span + lane];
        cross += before * after;
        square += (before * before + after * after) / 2;
    }
    return cross / square;
}

/* The correlation of two members' cavities by pool, less its noise. It is the weight times q, where
 * q is how well the lane knows the blocks. */
static void measure(const hsbmi_nonbacktracking *iteration, int32_t lane, double *weights)
{
    const hsbmi_layout *layout = iteration->store.layout;
    for (int32_t first = 0, end = 0; first < layout->group_count; first = end) {
        double products = 0;
        double pairs = 1;
        for (; end < layout->group_count && layout->groups[end].pool == layout->groups[first].pool;
             end++) {
            double size = layout->groups[end].size;
            products += iteration->pair_products[(int64_t)end * iteration->store.span + lane];
            pairs += (double)layout->groups[end].edge_count * size * (size - 1) / 2;
        }
        double mean = fmax(products / pairs, 0);
        for (int32_t g = first; g < end; g++) {
            weights[g] = sqrt(fmax(mean * mean - 2 / pairs, 0));
        }
    }
}

static int32_t best_lane(const hsbmi_nonbacktracking *iteration, double *weights, double *signal)
{
    int32_t best = -1;
    *signal = 0;
    for (int32_t lane = 0; lane < iteration->store.width; lane++) {
        if (persistence(iteration, lane) > HSBMI_LANE_PERSISTENCE) {
            measure(iteration, lane, weights);
            double scale = hsbmi_scale_to_signal(iteration->store.layout, weights, 1);
            if (scale > 0 && 1 / (scale * scale) > *signal) {
                *signal = 1 / (scale * scale);
                best = lane;
            }
        }
    }
    return best;
}

/* Gives the signal that the weights found have, or 0 for none. */
static hsbm_status probe(hsbmi_nonbacktracking *iteration, double *weights, double *signal)
{
    const hsbmi_layout *layout = iteration->store.layout;
    for (int32_t g = 0; g < layout->group_count; g++) {
        for (int32_t lane = 0; lane < iteration->store.width; lane++) {
            bool tried = tries(layout, lane, layout->groups[g].pool, iteration->seed);
            hsbmi_nonbacktracking_set_weight(
                iteration, g, lane, tried ? hsbmi_weight_by_size(layout->groups[g].size) : 0);
        }
    }
    hsbm_status status = HSBM_OK;
    double seen = 0;
    for (int32_t settled = 0;
         settled <= SETTLING_SWEEPS && iteration->sweeps < HSBMI_WEIGHING_SWEEPS;) {
        status = hsbmi_nonbacktracking_sweep(iteration, "weighing the orders",
                                             (double)iteration->sweeps / HSBMI_WEIGHING_SWEEPS);
        int32_t lane = status == HSBM_OK ? best_lane(iteration, weights, &seen) : -1;
        if (status != HSBM_OK || lane < 0) {
            settled += status != HSBM_OK ? HSBMI_WEIGHING_SWEEPS : 0;
            continue;
        }
        /* All lanes go on with these weights, which sharpens them. */
        measure(iteration, lane, weights);
        for (int32_t g = 0; g < layout->group_count; g++) {
            for (int32_t other = 0; other < iteration->store.width; other++) {
                hsbmi_nonbacktracking_set_weight(iteration, g, other, weights[g]);
            }
        }
        settled++;
    }
    /* With the true weights q = 1 - 1 / signal, and what was seen is q^2 * signal. */
    *signal = seen > 0 ? 1 + seen / 2 + sqrt(seen + seen * seen / 4) : 0;
    return status;
}

static hsbm_status find_weights(hsbmi_arena *arena, const hsbmi_layout *layout, bool learn,
                                uint64_t seed, double *weights)
{
    double signal = 0;
    hsbm_status status = HSBM_OK;
    if (learn && layout->group_count > 0) {
        int32_t lanes = layout->pool_count <= FEW_POOLS ? 1 << layout->pool_count : 1 << FEW_POOLS;
        hsbmi_nonbacktracking iteration =
            hsbmi_nonbacktracking_make(arena, layout, lanes, false, ~seed);
        status =
            arena->failed ? hsbmi_fail_memory(arena->context) : probe(&iteration, weights, &signal);
    }
    for (int32_t g = 0; g < layout->group_count && signal == 0; g++) {
        weights[g] = hsbmi_weight_by_size(layout->groups[g].size);
    }
    double scale = hsbmi_scale_to_signal(layout, weights, fmax(signal, 1));
    for (int32_t g = 0; g < layout->group_count; g++) {
        weights[g] = fmin(scale * weights[g], MOST_WEIGHT);
    }
    return status;
}

hsbm_status hsbmi_weigh_orders(hsbm_context *context, const hsbmi_layout *layout, int32_t k,
                               bool learn, uint64_t seed, hsbm_params **params)
{
    hsbmi_arena arena = {.context = context};
    hsbm_params *made = NULL;
    double *weights = hsbmi_take_zeroed(&arena, layout->group_count, sizeof *weights);
    hsbm_status status =
        weights ? find_weights(&arena, layout, learn, seed, weights) : hsbmi_fail_memory(context);
    if (status == HSBM_OK) {
        status = hsbm_params_new(context, k, &made);
    }
    for (int32_t g = 0; g < layout->group_count && status == HSBM_OK; g++) {
        int32_t size = layout->groups[g].size;
        status = hsbm_params_set_order_by_degree(
            context, made, size, hsbmi_layout_mean_degree(layout, size), weights[g], 1);
    }
    hsbmi_arena_free(&arena);
    if (status != HSBM_OK) {
        hsbm_params_free(made);
        return status;
    }
    *params = made;
    return HSBM_OK;
}

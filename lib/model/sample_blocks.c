/* Planting the blocks. */
#include "core/batches.h"
#include "model/sampler.h"

static const char *const stage_name = "planting blocks";

/* Rounding the running total keeps each size within one of its share. */
static hsbm_status size_blocks(hsbm_context *context, const hsbm_params *params,
                               hsbmi_blocks *blocks)
{
    int32_t n = blocks->vertex_count;
    double total = 0;
    blocks->starts[0] = 0;
    for (int32_t t = 0; t < blocks->k; t++) {
        total += hsbm_params_share(params, t);
        int64_t end = params->shares ? llround(total * n) : (int64_t)n * (t + 1) / blocks->k;
        blocks->starts[t + 1] = t + 1 == blocks->k || end > n ? n : (int32_t)end;
        int32_t size = blocks->starts[t + 1] - blocks->starts[t];
        if (size == 0) {
            return hsbmi_fail(context, HSBM_ERROR_ARGUMENT,
                              "block %d has share %g, which is none of the %d vertices", t,
                              hsbm_params_share(params, t), n);
        }
        blocks->largest = size > blocks->largest ? size : blocks->largest;
    }
    return HSBM_OK;
}

static hsbm_status shuffle_labels(hsbm_context *context, uint64_t seed, hsbmi_blocks *blocks)
{
    hsbmi_random random = hsbmi_random_start(seed, HSBMI_STREAM_SAMPLE_LABELS, 0);
    hsbm_status status = HSBM_OK;
    int32_t t = 0;
    for (int32_t v = 0; v < blocks->vertex_count && status == HSBM_OK; v++) {
        t += v == blocks->starts[t + 1];
        uint32_t other = hsbmi_random_below(&random, (uint32_t)v + 1);
        blocks->labels[v] = t;
        blocks->labels[v] = blocks->labels[other];
        blocks->labels[other] = t;
        status = hsbmi_progress_at(context, stage_name, v, blocks->vertex_count);
    }
    return status;
}

static hsbm_status list_members(hsbm_context *context, int32_t *listed, hsbmi_blocks *blocks)
{
    hsbm_status status = HSBM_OK;
    for (int32_t v = 0; v < blocks->vertex_count && status == HSBM_OK; v++) {
        int32_t t = blocks->labels[v];
        blocks->places[v] = blocks->starts[t] + listed[t]++;
        blocks->members[blocks->places[v]] = v;
        status = hsbmi_progress_at(context, stage_name, v, blocks->vertex_count);
    }
    return status;
}

hsbm_status hsbmi_blocks_plant(hsbmi_arena *arena, const hsbm_params *params, uint64_t seed,
                               int32_t vertex_count, int32_t *labels, hsbmi_blocks *blocks)
{
    *blocks = (hsbmi_blocks){.vertex_count = vertex_count, .k = params->k};
    blocks->labels = labels;
    blocks->starts = hsbmi_take(arena, (int64_t)params->k + 1, sizeof(int32_t));
    blocks->members = hsbmi_take(arena, vertex_count, sizeof(int32_t));
    blocks->places = hsbmi_take(arena, vertex_count, sizeof(int32_t));
    int32_t *listed = hsbmi_take_zeroed(arena, params->k, sizeof(int32_t));
    if (arena->failed) {
        return hsbmi_fail_memory(arena->context);
    }
    hsbm_status status = size_blocks(arena->context, params, blocks);
    if (status == HSBM_OK) {
        status = shuffle_labels(arena->context, seed, blocks);
    }
    return status == HSBM_OK ? list_members(arena->context, listed, blocks) : status;
}

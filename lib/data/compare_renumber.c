/* hsbm_partition_renumber: a partition under the numbers of an earlier one. */
#include <float.h>
#include <math.h>
#include <string.h>

#include <hsbm/compare.h>

#include "core/context.h"
#include "data/params.h"
#include "data/partition.h"

/* Gives the new k. `numbers` comes as the blocks' sources. An empty block gets no number. */
static int64_t number_blocks(const hsbm_change *changes, int32_t count, int32_t first_unused,
                             int32_t *numbers)
{
    int64_t k = first_unused;
    for (int32_t t = 0; t < count; t++) {
        if (changes[t] == HSBM_CHANGE_SPLIT || changes[t] == HSBM_CHANGE_BORN) {
            numbers[t] = (int32_t)k++;
        }
    }
    return k;
}

static int32_t number_of(const int32_t *numbers, int32_t block)
{
    return block == HSBM_UNASSIGNED ? block : numbers[block];
}

/* A dense row turns sparse if k grows, so that empty blocks cost nothing. */
static void move_row(const hsbm_partition *from, const int32_t *numbers, int64_t v,
                     hsbm_partition *to)
{
    float *chances = memset(to->probabilities + v * to->stored, 0, to->stored * sizeof(float));
    int32_t *blocks =
        to->blocks ? memset(to->blocks + v * to->stored, 0xFF, to->stored * sizeof *blocks) : NULL;
    for (int32_t i = 0, next = 1; i < from->stored; i++) {
        int64_t at = v * from->stored + i;
        int32_t block = number_of(numbers, from->blocks ? from->blocks[at] : i);
        if (block == HSBM_UNASSIGNED) {
            continue;
        }
        int32_t place = !blocks ? block : block == to->labels[v] ? 0 : next++;
        chances[place] = from->probabilities[at];
        if (blocks) {
            blocks[place] = block;
        }
    }
}

/* Room for `count` numbers, which are `blank` for the blocks that are empty. */
static double *take_figures(hsbm_context *context, int64_t count, double blank)
{
    double *figures = hsbmi_alloc(context, count, sizeof *figures);
    for (int64_t t = 0; figures && t < count; t++) {
        figures[t] = blank;
    }
    return figures;
}

static hsbm_status move_params(hsbm_context *context, const hsbm_params *from,
                               const int32_t *numbers, hsbm_partition *to)
{
    double *shares = take_figures(context, to->k, DBL_MIN);
    hsbm_status status =
        shares ? hsbmi_params_copy(context, from, &to->params) : hsbmi_fail_memory(context);
    for (int32_t t = 0; t < from->k && status == HSBM_OK; t++) {
        if (numbers[t] != HSBM_UNASSIGNED) {
            shares[numbers[t]] = hsbm_params_share(from, t);
        }
    }
    if (status == HSBM_OK) {
        to->params->k = to->k;
        status = hsbm_params_set_shares(context, to->params, shares, to->k);
    }
    hsbmi_free(shares);
    return status;
}

static hsbm_status move_stabilities(hsbm_context *context, const hsbm_partition *from,
                                    const int32_t *numbers, hsbm_partition *to)
{
    to->stabilities = take_figures(context, to->k + 1LL, NAN);
    if (!to->stabilities) {
        return hsbmi_fail_memory(context);
    }
    for (int32_t t = 0; t < from->k; t++) {
        if (numbers[t] != HSBM_UNASSIGNED) {
            to->stabilities[numbers[t]] = from->stabilities[t];
        }
    }
    to->stabilities[to->k] = from->stabilities[from->k];
    return HSBM_OK;
}

/* Free the level also after a failure. */
static hsbm_status move_level(hsbm_context *context, const hsbm_partition *from,
                              const int32_t *numbers, int32_t k, hsbm_partition **level)
{
    int32_t n = from->vertex_count;
    int32_t stored = from->stored < k ? from->stored : k;
    hsbm_status status = from->probabilities
                             ? hsbmi_partition_alloc_posterior(context, n, k, stored, level)
                             : hsbmi_partition_alloc(context, n, k, level);
    if (status != HSBM_OK) {
        return status;
    }
    hsbm_partition *to = *level;
    for (int32_t v = 0; v < n; v++) {
        to->labels[v] = number_of(numbers, from->labels[v]);
        if (from->probabilities) {
            move_row(from, numbers, v, to);
        }
    }
    to->expected_accuracy = from->expected_accuracy;
    to->score = from->score;
    to->rank = from->rank;
    to->structure_found = from->structure_found;
    to->converged = from->converged;
    to->complete = from->complete;
    to->propagated = from->propagated;
    status = from->params ? move_params(context, from->params, numbers, to) : HSBM_OK;
    return status == HSBM_OK && from->stabilities ? move_stabilities(context, from, numbers, to)
                                                  : status;
}

static hsbm_status move_blocks(hsbm_context *context, const hsbm_partition *from,
                               const int32_t *numbers, int32_t k, hsbm_partition **moved)
{
    hsbmi_levels levels = {.count = hsbm_partition_level_count(from), .chosen = from->level};
    for (int32_t level = 0; level < levels.count; level++) {
        levels.partitions[level] =
            level == levels.chosen ? NULL : hsbmi_retain(from->levels->partitions[level]);
    }
    hsbm_status status = move_level(context, from, numbers, k, &levels.partitions[levels.chosen]);
    status = status == HSBM_OK ? hsbmi_levels_open(context, &levels, moved) : status;
    hsbmi_levels_clear(&levels);
    return status;
}

hsbm_status hsbm_partition_renumber(hsbm_context *context, const hsbm_partition *before,
                                    const hsbm_partition *after, hsbm_partition **renumbered)
{
    if (!context || !before || !after || !renumbered) {
        return hsbmi_fail_null(context, "before, after and renumbered");
    }
    hsbmi_arena arena = {.context = context};
    hsbm_change *changes = hsbmi_take(&arena, after->k, sizeof *changes);
    int32_t *numbers = hsbmi_take(&arena, after->k, sizeof *numbers);
    hsbm_status status = arena.failed ? hsbmi_fail_memory(context)
                                      : hsbm_block_origins(context, before, after, changes,
                                                           after->k, numbers, after->k);
    int64_t k = status == HSBM_OK ? number_blocks(changes, after->k, before->k, numbers) : 0;
    if (k > INT32_MAX) {
        status = hsbmi_fail(context, HSBM_ERROR_ARGUMENT, "no unused block number is left");
    }
    if (status == HSBM_OK) {
        status = move_blocks(context, after, numbers, (int32_t)k, renumbered);
    }
    hsbmi_arena_free(&arena);
    return status;
}

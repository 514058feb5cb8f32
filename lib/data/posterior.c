/* Writing a partition's posterior, and carrying it over to other blocks or fewer vertices. */
#include <math.h>
#include <string.h>

#include "core/accumulator.h"
#include "core/context.h"
#include "data/partition.h"

hsbm_status hsbmi_partition_alloc_posterior(hsbm_context *context, int32_t vertex_count, int32_t k,
                                            int32_t stored, hsbm_partition **partition)
{
    hsbm_partition *made = NULL;
    hsbm_status status = hsbmi_partition_alloc(context, vertex_count, k, &made);
    if (status != HSBM_OK) {
        return status;
    }
    made->stored = stored;
    made->probabilities = hsbmi_alloc(context, (int64_t)vertex_count * stored, sizeof(float));
    if (stored != k) {
        made->blocks = hsbmi_alloc(context, (int64_t)vertex_count * stored, sizeof(int32_t));
    }
    if (!made->probabilities || (stored != k && !made->blocks)) {
        hsbm_partition_free(made);
        return hsbmi_fail_memory(context);
    }
    *partition = made;
    return HSBM_OK;
}

/* Brings `label`, or else the likeliest block, to the front. */
static void lead_with(int32_t label, hsbmi_chance *chances, int32_t count)
{
    int32_t best = 0;
    for (int32_t i = 1; i < count && chances[best].block != label; i++) {
        best = chances[i].block == label || chances[i].chance > chances[best].chance ? i : best;
    }
    hsbmi_chance first = chances[best];
    chances[best] = chances[0];
    chances[0] = first;
}

void hsbmi_store_chances(hsbm_partition *partition, int64_t vertex, int32_t label,
                         hsbmi_chance *chances, int32_t count)
{
    int32_t stored = partition->stored;
    int32_t kept = count < stored ? count : stored;
    float total = 0;
    for (int32_t i = 0; i < kept; i++) {
        if (i == 0 || count > stored) {
            lead_with(i == 0 ? label : HSBM_UNASSIGNED, chances + i, count - i);
        }
        total += chances[i].chance;
    }
    partition->labels[vertex] = chances[0].block;
    float *row = partition->probabilities + vertex * stored;
    /* The blocks that are not listed share the remainder, if there are any. */
    float scale = kept == partition->k || total > 1 ? 1 / total : 1;
    float each = kept < partition->k ? fmaxf(1 - total, 0) / (float)(partition->k - kept) : 0;
    for (int32_t place = 0; place < stored; place++) {
        row[place] = partition->blocks ? 0 : each;
        if (partition->blocks) {
            partition->blocks[vertex * stored + place] =
                place < kept ? chances[place].block : HSBM_UNASSIGNED;
        }
    }
    for (int32_t i = 0; i < kept; i++) {
        row[partition->blocks ? i : chances[i].block] = scale * chances[i].chance;
    }
}

static void rename_row(const hsbm_partition *from, int32_t vertex, const int32_t *names,
                       hsbmi_accumulator *sums, hsbmi_chance *chances, hsbm_partition *to,
                       int32_t row)
{
    int32_t label = names[from->labels[vertex]];
    hsbmi_accumulate(sums, label == HSBM_UNASSIGNED ? 0 : label, 0x1p-40F);
    for (int32_t i = hsbmi_list_chances(from, vertex, chances) - 1; i >= 0; i--) {
        if (names[chances[i].block] != HSBM_UNASSIGNED) {
            hsbmi_accumulate(sums, names[chances[i].block], chances[i].chance);
        }
    }
    for (int32_t i = 0; i < sums->count; i++) {
        chances[i] = (hsbmi_chance){sums->touched[i], sums->weights[sums->touched[i]]};
        sums->weights[sums->touched[i]] = 0;
    }
    hsbmi_store_chances(to, row, label, chances, sums->count);
    sums->count = 0;
}

hsbm_status hsbmi_partition_rename(hsbm_context *context, const hsbm_partition *partition,
                                   const int32_t *vertices, int32_t vertex_count,
                                   const int32_t *names, int32_t k, hsbm_partition **renamed)
{
    hsbmi_arena arena = {.context = context};
    hsbmi_accumulator sums = hsbmi_accumulator_make(&arena, k);
    hsbmi_chance *chances = hsbmi_take(&arena, partition->stored + 1LL, sizeof *chances);
    int32_t stored = partition->stored < k ? partition->stored : k;
    hsbm_partition *made = NULL;
    hsbm_status status =
        arena.failed ? hsbmi_fail_memory(context)
        : stored > 0 ? hsbmi_partition_alloc_posterior(context, vertex_count, k, stored, &made)
                     : hsbmi_partition_alloc(context, vertex_count, k, &made);
    for (int32_t row = 0; row < vertex_count && status == HSBM_OK; row++) {
        int32_t vertex = vertices ? vertices[row] : row;
        int32_t label = partition->labels[vertex];
        if (stored > 0) {
            rename_row(partition, vertex, names, &sums, chances, made, row);
        } else {
            made->labels[row] = label == HSBM_UNASSIGNED ? label : names[label];
        }
    }
    hsbmi_arena_free(&arena);
    if (status == HSBM_OK) {
        made->converged = partition->converged;
        made->propagated = partition->propagated;
        *renamed = made;
    }
    return status;
}

int32_t hsbmi_name_used_blocks(const hsbm_partition *partition, const float *degrees,
                               int32_t *names)
{
    memset(names, 0xFF, (size_t)partition->k * sizeof *names);
    int32_t count = 0;
    for (int32_t v = 0; v < partition->vertex_count && count < partition->k; v++) {
        int32_t label = partition->labels[v];
        if (label != HSBM_UNASSIGNED && degrees[v] > 0 && names[label] == HSBM_UNASSIGNED) {
            names[label] = count++;
        }
    }
    return count;
}

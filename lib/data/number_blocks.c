#include <stdlib.h>
#include <string.h>

#include "core/context.h"
#include "core/parallel.h"
#include "data/params.h"
#include "data/partition.h"

enum {
    TASK_VERTICES = 1 << 15,
    ROWS_AT_ONCE = 64
};

typedef struct {
    int32_t size, lowest_vertex, block;
} tally;

typedef struct {
    hsbm_partition *partition;
    const int32_t *renamed; /* also valid at HSBM_UNASSIGNED */
    float *rows;            /* scratch for each worker, `row_stride` apart */
    int64_t row_stride;
} rename_job;

static int by_falling_size(const void *left, const void *right)
{
    const tally *a = left;
    const tally *b = right;
    if (a->size != b->size) {
        return a->size > b->size ? -1 : 1;
    }
    return a->size > 0 ? a->lowest_vertex - b->lowest_vertex : a->block - b->block;
}

/* Both arrays are also valid at HSBM_UNASSIGNED. True if any block's number changes. */
static bool rank_blocks(const hsbm_partition *partition, int32_t first_free, tally *tallies,
                        int32_t *renamed)
{
    for (int32_t block = HSBM_UNASSIGNED; block < partition->k; block++) {
        tallies[block] = (tally){.block = block};
    }
    for (int32_t vertex = partition->vertex_count - 1; vertex >= 0; vertex--) {
        tally *entry = &tallies[partition->labels[vertex]];
        entry->size++;
        entry->lowest_vertex = vertex;
    }
    qsort(tallies + first_free, (size_t)(partition->k - first_free), sizeof *tallies,
          by_falling_size);
    bool changed = false;
    for (int32_t rank = HSBM_UNASSIGNED; rank < partition->k; rank++) {
        renamed[tallies[rank].block] = rank;
        changed = changed || tallies[rank].block != rank;
    }
    return changed;
}

static void rename_all(int32_t *blocks, int64_t begin, int64_t end, const int32_t *renamed)
{
    for (int64_t i = begin; i < end; i++) {
        blocks[i] = renamed[blocks[i]];
    }
}

static void rename_task(void *argument, hsbmi_task task)
{
    const rename_job *job = argument;
    hsbm_partition *partition = job->partition;
    int32_t stored = partition->stored;
    rename_all(partition->labels, task.begin, task.end, job->renamed);
    if (partition->blocks) {
        rename_all(partition->blocks, task.begin * stored, task.end * stored, job->renamed);
    } else if (partition->probabilities) {
        /* A column at a time over a few rows, so that no load waits on the store before it. */
        float *old = job->rows + task.worker * job->row_stride;
        for (int64_t first = task.begin; first < task.end; first += ROWS_AT_ONCE) {
            int64_t size =
                (task.end - first < ROWS_AT_ONCE ? task.end - first : ROWS_AT_ONCE) * stored;
            float *rows = partition->probabilities + first * stored;
            memcpy(old, rows, (size_t)size * sizeof *old);
            for (int32_t block = 0; block < stored; block++) {
                float *column = rows + job->renamed[block];
                for (int64_t row = 0; row < size; row += stored) {
                    column[row] = old[row + block];
                }
            }
        }
    }
}

static void rename_shares(hsbm_params *params, const int32_t *renamed, double *old)
{
    if (params && params->shares) {
        memcpy(old, params->shares, (size_t)params->k * sizeof *old);
        for (int32_t block = 0; block < params->k; block++) {
            params->shares[renamed[block]] = old[block];
        }
    }
}

hsbm_status hsbmi_partition_number_by_size(hsbm_context *context, hsbm_partition *partition,
                                           int32_t first_free)
{
    int64_t k = partition->k;
    if (first_free >= k - 1) {
        return HSBM_OK;
    }
    bool dense = partition->probabilities && !partition->blocks;
    int64_t row_stride = dense ? k * ROWS_AT_ONCE : 0;
    hsbmi_arena arena = {.context = context};
    tally *tallies = hsbmi_take(&arena, k + 1, sizeof *tallies);
    int32_t *renamed = hsbmi_take(&arena, k + 1, sizeof *renamed);
    double *shares = hsbmi_take(&arena, k, sizeof *shares);
    float *rows = hsbmi_take(&arena, context->threads * row_stride, sizeof *rows);
    hsbm_status status = arena.failed ? hsbmi_fail_memory(context) : HSBM_OK;
    if (status == HSBM_OK && rank_blocks(partition, first_free, tallies + 1, renamed + 1)) {
        rename_job job = {partition, renamed + 1, rows, row_stride};
        hsbmi_parallel(context, partition->vertex_count, TASK_VERTICES, rename_task, &job);
        rename_shares(partition->params, renamed + 1, shares);
    }
    hsbmi_arena_free(&arena);
    return status;
}

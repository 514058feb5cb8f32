/* A small component tells the likelihood too little to earn a block, and so lands in the largest
 * one. Where k is free there is no reason to leave it there. */
#include <hsbm/params.h>

#include "core/context.h"
#include "data/params.h"
#include "data/partition.h"
#include "infer/reshape.h"

enum {
    STORED = 4,
    /* In a tree-like hypergraph, chance explains components up to this size. */
    CHANCE_SIZE = 40
};

/* Strays that hold less than this share of the vertices aren't worth a change of k. */
static const double TRACE_SHARE = 0.002;

typedef struct {
    int32_t *roots;  /* by vertex */
    int32_t *sizes;  /* by root: of the component */
    int32_t *blocks; /* by root: its new block, or HSBM_UNASSIGNED if it stays as it is */
    int32_t *owners; /* by block: the root of the largest component in it */
} components;

/* Gives the new k. */
static int32_t number_minor_components(const hsbm_partition *result, const hsbmi_problem *problem,
                                       const components *found)
{
    for (int32_t t = 0; t < result->k; t++) {
        found->owners[t] = -1;
    }
    for (int32_t v = 0; v < result->vertex_count; v++) {
        int32_t *owner = &found->owners[result->labels[v]];
        *owner = *owner < 0 || found->sizes[found->roots[v]] > found->sizes[*owner]
                     ? found->roots[v]
                     : *owner;
        found->blocks[v] =
            found->sizes[v] > (problem->habits.tree_like ? CHANCE_SIZE : 1) ? 0 : HSBM_UNASSIGNED;
    }
    for (int32_t t = 0; t < result->k; t++) {
        if (found->owners[t] >= 0) {
            found->blocks[found->owners[t]] = HSBM_UNASSIGNED;
        }
    }
    int32_t k = result->k;
    int32_t moved = 0;
    for (int32_t root = 0; root < result->vertex_count; root++) {
        if (found->blocks[root] != HSBM_UNASSIGNED) {
            found->blocks[root] = k++;
            moved += found->sizes[root];
        }
    }
    return moved > TRACE_SHARE * problem->layout->active_count ? k : result->k;
}

/* Lists the label first, and then the likeliest other blocks. */
static void copy_likeliest(const hsbm_partition *result, int64_t v, int32_t *blocks, float *chances)
{
    const float *row = result->probabilities + v * result->stored;
    for (int32_t i = 0; i < result->stored; i++) {
        int32_t block = result->blocks ? result->blocks[v * result->stored + i] : i;
        int32_t place = block == result->labels[v] ? 0 : STORED;
        for (; place > 1 && row[i] > chances[place - 1]; place--) {
            if (place < STORED) {
                blocks[place] = blocks[place - 1];
                chances[place] = chances[place - 1];
            }
        }
        if (place < STORED) {
            blocks[place] = block;
            chances[place] = row[i];
        }
    }
}

static hsbm_status move_components(hsbmi_arena *arena, const components *found, int32_t k,
                                   hsbm_partition *result)
{
    int32_t n = result->vertex_count;
    double *sizes = hsbmi_take_zeroed(arena, k, sizeof *sizes);
    int32_t *blocks = hsbmi_alloc(arena->context, n, STORED * sizeof *blocks);
    float *chances = hsbmi_alloc_zeroed(arena->context, n, STORED * sizeof *chances);
    if (!sizes || !blocks || !chances) {
        hsbmi_free(blocks);
        hsbmi_free(chances);
        return hsbmi_fail_memory(arena->context);
    }
    result->expected_accuracy = 0;
    for (int64_t v = 0; v < n; v++) {
        for (int32_t place = 0; place < STORED; place++) {
            blocks[v * STORED + place] = HSBM_UNASSIGNED;
        }
        if (found->blocks[found->roots[v]] == HSBM_UNASSIGNED) {
            copy_likeliest(result, v, blocks + v * STORED, chances + v * STORED);
        } else {
            result->labels[v] = blocks[v * STORED] = found->blocks[found->roots[v]];
            chances[v * STORED] = 1;
        }
        sizes[result->labels[v]]++;
        result->expected_accuracy += (double)chances[v * STORED] / n;
    }
    hsbmi_free(result->blocks);
    hsbmi_free(result->probabilities);
    result->blocks = blocks;
    result->probabilities = chances;
    result->stored = STORED;
    result->params->degree_corrected = true;
    return hsbmi_partition_set_blocks(arena->context, result, sizes, k);
}

hsbm_status hsbmi_separate_components(const hsbmi_problem *problem, hsbm_partition *result)
{
    hsbmi_arena arena = {.context = problem->context};
    components found = {0};
    found.roots = hsbmi_take(&arena, result->vertex_count, sizeof *found.roots);
    found.sizes = hsbmi_take_zeroed(&arena, result->vertex_count, sizeof *found.sizes);
    found.blocks = hsbmi_take(&arena, result->vertex_count, sizeof *found.blocks);
    found.owners = hsbmi_take(&arena, result->k, sizeof *found.owners);
    hsbm_status status = arena.failed ? hsbmi_fail_memory(problem->context) : HSBM_OK;
    if (status == HSBM_OK) {
        hsbmi_layout_size_components(problem->layout, found.roots, found.sizes);
        int32_t k = number_minor_components(result, problem, &found);
        status = k > result->k ? move_components(&arena, &found, k, result) : HSBM_OK;
    }
    hsbmi_arena_free(&arena);
    return status;
}

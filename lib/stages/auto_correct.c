#include <stdlib.h>

#include <hsbm/params.h>

#include "core/context.h"
#include "data/options.h"
#include "data/partition.h"
#include "infer/fit.h"
#include "stages/auto.h"

hsbm_status hsbmi_auto_problem(const hsbmi_stage *stage, hsbmi_problem *problem)
{
    const hsbm_options *options = stage->options;
    *problem = (hsbmi_problem){stage->context,       NULL,
                               stage->selected,      options->known,
                               options->learning,    options->iteration_limit,
                               .seed = options->seed};
    hsbm_status status = hsbmi_layout_of(stage->context, stage->graph, &problem->layout);
    if (status == HSBM_OK) {
        problem->habits = hsbmi_find_habits(problem->layout);
    }
    return status;
}

/* How many vertices have a block of the start and a known label. */
typedef struct {
    int32_t count, block, label;
} overlap;

static int by_pair(const void *a, const void *b)
{
    const overlap *first = a;
    const overlap *second = b;
    return first->block != second->block ? first->block - second->block
                                         : first->label - second->label;
}

static int by_falling_count(const void *a, const void *b)
{
    int32_t difference = ((const overlap *)b)->count - ((const overlap *)a)->count;
    return difference ? difference : by_pair(a, b);
}

static int32_t list_overlaps(const hsbm_partition *start, const hsbm_partition *known,
                             overlap *overlaps)
{
    int32_t count = 0;
    for (int32_t v = 0; v < start->vertex_count; v++) {
        if (start->labels[v] != HSBM_UNASSIGNED && known->labels[v] != HSBM_UNASSIGNED) {
            overlaps[count++] = (overlap){1, start->labels[v], known->labels[v]};
        }
    }
    qsort(overlaps, (size_t)count, sizeof *overlaps, by_pair);
    int32_t distinct = 0;
    for (int32_t i = 0; i < count; i++) {
        if (distinct > 0 && by_pair(&overlaps[distinct - 1], &overlaps[i]) == 0) {
            overlaps[distinct - 1].count++;
        } else {
            overlaps[distinct++] = overlaps[i];
        }
    }
    qsort(overlaps, (size_t)distinct, sizeof *overlaps, by_falling_count);
    return distinct;
}

/* Matches blocks to labels by falling overlap. Blocks left over take the last free numbers, so that
 * those without known vertices go first. */
static void match_blocks(const overlap *overlaps, int32_t count, int32_t k, int32_t *names,
                         uint8_t *taken)
{
    for (int32_t t = 0; t < k; t++) {
        names[t] = HSBM_UNASSIGNED;
    }
    for (const overlap *one = overlaps; one < overlaps + count; one++) {
        if (names[one->block] == HSBM_UNASSIGNED && !taken[one->label]) {
            names[one->block] = one->label;
            taken[one->label] = 1;
        }
    }
    for (int32_t t = 0, next = k - 1; t < k; t++) {
        while (names[t] == HSBM_UNASSIGNED) {
            names[t] = taken[next] ? HSBM_UNASSIGNED : next;
            next--;
        }
    }
}

hsbm_status hsbmi_auto_fit(const hsbmi_problem *problem, const hsbm_partition *start,
                           hsbm_partition **fit)
{
    const hsbm_partition *known = problem->known;
    if (!known) {
        return hsbmi_fit(problem, start->labels, fit);
    }
    int32_t k = hsbm_params_k(problem->selected);
    hsbmi_arena arena = {.context = problem->context};
    overlap *overlaps = hsbmi_take(&arena, start->vertex_count, sizeof *overlaps);
    int32_t *labels = hsbmi_take(&arena, start->vertex_count, sizeof *labels);
    int32_t *names = hsbmi_take(&arena, k, sizeof *names);
    uint8_t *taken = hsbmi_take_zeroed(&arena, k, sizeof *taken);
    hsbm_status status = arena.failed ? hsbmi_fail_memory(problem->context) : HSBM_OK;
    if (status == HSBM_OK) {
        match_blocks(overlaps, list_overlaps(start, known, overlaps), k, names, taken);
        for (int32_t v = 0; v < start->vertex_count; v++) {
            bool free_to_rename =
                known->labels[v] == HSBM_UNASSIGNED && start->labels[v] != HSBM_UNASSIGNED;
            labels[v] = free_to_rename ? names[start->labels[v]] : known->labels[v];
        }
        status = hsbmi_fit(problem, labels, fit);
    }
    hsbmi_arena_free(&arena);
    return status;
}

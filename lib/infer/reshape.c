#include "infer/reshape.h"

#include <stdlib.h>
#include <string.h>

#include "core/context.h"
#include "data/hypergraph.h"
#include "data/partition.h"
#include "infer/coarsen.h"
#include "infer/directions.h"

static int by_falling_size(const void *a, const void *b)
{
    const hsbmi_block_size *first = a;
    const hsbmi_block_size *second = b;
    return first->size != second->size ? second->size - first->size : first->block - second->block;
}

int32_t hsbmi_rank_blocks(const hsbmi_layout *layout, const hsbm_partition *partition,
                          hsbmi_block_size *ranked)
{
    for (int32_t t = 0; t < partition->k; t++) {
        ranked[t] = (hsbmi_block_size){t, 0};
    }
    for (int32_t v = 0; v < layout->vertex_count; v++) {
        ranked[partition->labels[v]].size += layout->full.degrees[v] > 0;
    }
    qsort(ranked, (size_t)partition->k, sizeof *ranked, by_falling_size);
    int32_t used = partition->k;
    while (used > 0 && ranked[used - 1].size == 0) {
        used--;
    }
    return used;
}

/* The hypergraph of what each hyperedge has inside one block. */
static hsbm_status restrict_to_block(const hsbmi_problem *problem, const int32_t *labels,
                                     int32_t block, hsbm_hypergraph **inside)
{
    hsbm_context *context = problem->context;
    const hsbmi_layout *layout = problem->layout;
    int64_t *offsets = hsbmi_alloc(context, layout->edge_count + 1, sizeof *offsets);
    int32_t *pins = hsbmi_alloc(context, layout->pin_count, sizeof *pins);
    double *weights = hsbmi_alloc(context, layout->edge_count, sizeof *weights);
    if (!offsets || !pins || !weights) {
        hsbmi_free(offsets);
        hsbmi_free(pins);
        hsbmi_free(weights);
        return hsbmi_fail_memory(context);
    }
    int64_t kept = 0;
    offsets[0] = 0;
    for (const hsbmi_group *group = layout->groups; group < layout->groups + layout->group_count;
         group++) {
        for (int64_t e = 0; e < group->edge_count; e++) {
            const int32_t *members = hsbmi_group_pins(layout, group, e);
            int64_t end = offsets[kept];
            for (int32_t j = 0; j < group->size; j++) {
                pins[end] = members[j];
                end += labels[members[j]] == block;
            }
            if (end - offsets[kept] > 1) {
                weights[kept] =
                    hsbmi_capped_weight(layout, &layout->distinct, group->first_edge + e);
                offsets[++kept] = end;
            }
        }
    }
    return hsbmi_hypergraph_adopt(context, layout->vertex_count, kept, offsets, pins, weights,
                                  inside);
}

static hsbm_status halve_by_coarsening(const hsbmi_problem *problem, const hsbmi_layout *layout,
                                       int32_t *halves)
{
    hsbmi_clustering clustering;
    hsbm_status status =
        hsbmi_clustering_make(problem->context, layout, 2, problem->seed, &clustering);
    if (status == HSBM_OK) {
        status = hsbmi_clustering_merge(&clustering, 2);
    }
    if (status == HSBM_OK) {
        memcpy(halves, clustering.labels, (size_t)layout->vertex_count * sizeof *halves);
    }
    hsbmi_clustering_free(&clustering);
    return status;
}

static hsbm_status halve_by_spectrum(const hsbmi_problem *problem, const hsbmi_layout *layout,
                                     int32_t *halves, bool *halved)
{
    enum {
        SWEEP_LIMIT = 16
    };
    hsbmi_arena arena = {.context = problem->context};
    hsbmi_directions found;
    hsbm_status status = hsbmi_find_directions(
        &arena, (hsbmi_direction_request){layout, NULL, 1, SWEEP_LIMIT, problem->seed}, &found);
    *halved = status == HSBM_OK && found.converged;
    if (*halved) {
        status = hsbmi_kmeans(problem->context, found.points, 2, problem->seed, halves);
    }
    hsbmi_arena_free(&arena);
    return status;
}

hsbm_status hsbmi_split_block(const hsbmi_problem *problem, const hsbm_partition *fit,
                              hsbmi_split_move move, hsbm_partition **start)
{
    hsbm_context *context = problem->context;
    hsbm_hypergraph *inside = NULL;
    hsbmi_layout *layout = NULL;
    hsbm_partition *made = NULL;
    bool halved = true;
    hsbm_status status = restrict_to_block(problem, fit->labels, move.divided, &inside);
    if (status == HSBM_OK) {
        status = hsbmi_layout_new(context, inside, NULL, &layout);
    }
    if (status == HSBM_OK) {
        status = hsbmi_partition_alloc(context, fit->vertex_count, fit->k + (move.freed == fit->k),
                                       &made);
    }
    if (status == HSBM_OK) {
        status = move.by_spectrum ? halve_by_spectrum(problem, layout, made->labels, &halved)
                                  : halve_by_coarsening(problem, layout, made->labels);
    }
    for (int32_t v = 0; v < fit->vertex_count && status == HSBM_OK && halved; v++) {
        int32_t old = fit->labels[v];
        int32_t half = made->labels[v];
        bool undecided = old == move.freed || (old == move.divided && half == HSBM_UNASSIGNED);
        made->labels[v] = undecided                          ? HSBM_UNASSIGNED
                          : old == move.divided && half == 1 ? move.freed
                                                             : old;
    }
    hsbmi_layout_free(layout);
    hsbm_hypergraph_free(inside);
    if (status != HSBM_OK || !halved) {
        hsbm_partition_free(made);
        made = NULL;
    }
    *start = made;
    return status;
}

hsbm_status hsbmi_keep_blocks(hsbm_context *context, const hsbm_partition *fit,
                              const hsbmi_block_size *ranked, int32_t k, hsbm_partition **start)
{
    int32_t *names = hsbmi_alloc(context, fit->k, sizeof *names);
    hsbm_status status = names ? hsbmi_partition_alloc(context, fit->vertex_count, k, start)
                               : hsbmi_fail_memory(context);
    for (int32_t rank = 0; rank < fit->k && status == HSBM_OK; rank++) {
        names[ranked[rank].block] = rank < k ? rank : HSBM_UNASSIGNED;
    }
    for (int32_t v = 0; v < fit->vertex_count && status == HSBM_OK; v++) {
        (*start)->labels[v] = names[fit->labels[v]];
    }
    hsbmi_free(names);
    return status;
}

#include "infer/reshape.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/context.h"

#include "data/partition.h"
#include "infer/coarsen.h"
#include "infer/directions.h"
#include "infer/messages.h"

enum {
    SAMPLE = 1024
};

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

static hsbm_status restrict_to_block(const hsbmi_problem *problem, const int32_t *labels,
                                     int32_t block, hsbmi_layout **inside)
{
    const hsbmi_layout *layout = problem->layout;
    uint8_t *keep = hsbmi_alloc(problem->context, layout->vertex_count, sizeof *keep);
    if (!keep) {
        return hsbmi_fail_memory(problem->context);
    }
    for (int32_t v = 0; v < layout->vertex_count; v++) {
        keep[v] = labels[v] == block;
    }
    hsbm_status status =
        hsbmi_layout_restrict(problem->context, layout, &layout->distinct, keep, inside);
    hsbmi_free(keep);
    return status;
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

static int by_falling_value(const void *a, const void *b)
{
    return (*(const float *)a < *(const float *)b) - (*(const float *)a > *(const float *)b);
}

/* Breaks ties between whole degrees evenly. */
static float shaken_degree(const hsbmi_layout *layout, int32_t v)
{
    return layout->distinct.degrees[v] + (float)((uint32_t)v * 0x9E3779B9U) * 0x1p-33F;
}

/* Deals the vertices of `block`, or all if `within` is NULL, into k parts by falling degree. Each
 * part is 1 - 1/k of the one before. */
static void cut_by_degree(const hsbmi_layout *layout, const int32_t *within, int32_t block,
                          int32_t k, int32_t *parts)
{
    int32_t sample[SAMPLE];
    float degrees[SAMPLE];
    int32_t count = 0;
    for (int32_t i = hsbmi_sample_vertices(layout, SAMPLE, sample); i-- > 0;) {
        if (!within || within[sample[i]] == block) {
            degrees[count++] = shaken_degree(layout, sample[i]);
        }
    }
    qsort(degrees, (size_t)count, sizeof *degrees, by_falling_value);
    float cuts[HSBMI_MOST_SPECTRAL_BLOCKS];
    double ratio = 1 - 1.0 / k;
    for (int32_t t = 0; t + 1 < k; t++) {
        cuts[t] =
            count ? degrees[(int32_t)(count * (1 - pow(ratio, t + 1)) / (1 - pow(ratio, k)))] : 0;
    }
    for (int32_t v = 0; v < layout->vertex_count; v++) {
        parts[v] = 0;
        while (parts[v] + 1 < k && shaken_degree(layout, v) < cuts[parts[v]]) {
            parts[v]++;
        }
    }
}

hsbm_status hsbmi_start_by_degree(const hsbmi_problem *problem, int32_t k, hsbm_partition **start)
{
    hsbm_status status =
        hsbmi_partition_alloc(problem->context, problem->layout->vertex_count, k, start);
    if (status == HSBM_OK) {
        cut_by_degree(problem->layout, NULL, 0, k, (*start)->labels);
    }
    return status;
}

static hsbm_status halve(const hsbmi_problem *problem, const hsbm_partition *fit,
                         hsbmi_split_move move, int32_t *halves, bool *halved)
{
    if (move.halving == HSBMI_HALVE_BY_DEGREE) {
        cut_by_degree(problem->layout, fit->labels, move.divided, 2, halves);
        return HSBM_OK;
    }
    hsbmi_layout *layout = NULL;
    hsbm_status status = restrict_to_block(problem, fit->labels, move.divided, &layout);
    if (status == HSBM_OK) {
        status = move.halving == HSBMI_HALVE_BY_SPECTRUM
                     ? halve_by_spectrum(problem, layout, halves, halved)
                     : halve_by_coarsening(problem, layout, halves);
    }
    hsbmi_layout_free(layout);
    return status;
}

hsbm_status hsbmi_split_block(const hsbmi_problem *problem, const hsbm_partition *fit,
                              hsbmi_split_move move, hsbm_partition **start)
{
    hsbm_partition *made = NULL;
    bool halved = true;
    hsbm_status status = hsbmi_partition_alloc(problem->context, fit->vertex_count,
                                               fit->k + (move.freed == fit->k), &made);
    if (status == HSBM_OK) {
        status = halve(problem, fit, move, made->labels, &halved);
    }
    for (int32_t v = 0; v < fit->vertex_count && status == HSBM_OK && halved; v++) {
        int32_t old = fit->labels[v];
        int32_t half = made->labels[v];
        int32_t whole = old == move.freed ? move.heir : old;
        made->labels[v] = old != move.divided ? whole
                          : half == 1         ? move.freed
                          : half == 0         ? old
                                              : HSBM_UNASSIGNED;
    }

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

hsbm_status hsbmi_find_twins(const hsbmi_problem *problem, const hsbm_partition *fit,
                             hsbmi_twins *twins)
{
    int64_t k = fit->k;
    *twins = (hsbmi_twins){0};
    if (fit->blocks || k > HSBMI_MOST_SPECTRAL_BLOCKS) {
        return HSBM_OK;
    }
    float *products = hsbmi_alloc_zeroed(problem->context, k * k, sizeof *products);
    if (!products) {
        return hsbmi_fail_memory(problem->context);
    }
    int32_t sample[SAMPLE];
    for (int32_t i = hsbmi_sample_vertices(problem->layout, SAMPLE, sample); i-- > 0;) {
        const float *row = fit->probabilities + sample[i] * k;
        for (int64_t a = 0; a < k; a++) {
            for (int64_t b = 0; b <= a && row[a] > 1e-3F; b++) {
                products[a * k + b] += row[a] * row[b];
            }
        }
    }
    for (int32_t a = 0; a < k; a++) {
        for (int32_t b = 0; b < a; b++) {
            double likeness = products[a * k + b] /
                              (sqrt((double)products[a * k + a] * products[b * k + b]) + 1e-9);
            *twins = likeness > twins->likeness ? (hsbmi_twins){a, b, likeness} : *twins;
        }
    }
    hsbmi_free(products);
    return HSBM_OK;
}

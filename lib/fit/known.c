#include "fit/known.h"

#include <hsbm/cluster.h>
#include <hsbm/params.h>

#include "core/context.h"
#include "core/union_find.h"
#include "data/compare.h"
#include "data/hypergraph.h"
#include "fit/posterior.h"

/* A block that has no match takes its commonest known label, if that is at least half as common
 * there as known labels are everywhere. Fewer may be strays in a block that nobody has labelled. */
static hsbm_status name_namesakes(const hsbmi_problem *problem, const hsbm_partition *partition,
                                  int32_t *names)
{
    hsbmi_arena arena = {.context = problem->context};
    hsbmi_overlaps table;
    hsbm_status status = hsbmi_tabulate(&arena, partition, problem->known, &table);
    for (int32_t t = 0; t < partition->k && status == HSBM_OK; t++) {
        double most =
            names[t] != HSBM_UNASSIGNED
                ? INFINITY
                : 0.5 * table.row_sizes[t] * (table.total - table.unassigned) / table.total;
        for (const hsbmi_cell *cell = table.cells + table.starts[t];
             cell < table.cells + table.starts[t + 1]; cell++) {
            names[t] = cell->count > most ? cell->column : names[t];
            most = fmax(most, cell->count);
        }
    }
    hsbmi_arena_free(&arena);
    return status;
}

/* Blocks left over take the last free numbers, so that those without known vertices go first. */
static hsbm_status number_the_rest(hsbm_context *context, int32_t k, int32_t count, int32_t *names)
{
    bool *taken = hsbmi_alloc_zeroed(context, k, sizeof *taken);
    if (!taken) {
        return hsbmi_fail_memory(context);
    }
    for (int32_t t = 0; t < count; t++) {
        if (names[t] != HSBM_UNASSIGNED) {
            taken[names[t]] = true;
        }
    }
    for (int32_t t = 0, next = k - 1; t < count; t++) {
        for (; names[t] == HSBM_UNASSIGNED; next--) {
            names[t] = taken[next] ? HSBM_UNASSIGNED : next;
        }
    }
    hsbmi_free(taken);
    return HSBM_OK;
}

hsbm_status hsbmi_name_by_known(const hsbmi_problem *problem, const hsbm_partition *partition,
                                int32_t *k, int32_t *names)
{
    hsbm_status status = hsbmi_match_blocks(problem->context, problem->known, partition, names);
    if (status == HSBM_OK && *k == HSBM_FIND_K) {
        status = name_namesakes(problem, partition, names);
        *k = problem->known->k;
        for (int32_t t = 0; t < partition->k; t++) {
            *k += names[t] == HSBM_UNASSIGNED;
        }
    }
    return status == HSBM_OK ? number_the_rest(problem->context, *k, partition->k, names) : status;
}

hsbm_status hsbmi_agree_with_known(const hsbmi_problem *problem, const hsbm_partition *start,
                                   int32_t k, hsbm_partition **agreed)
{
    hsbm_context *context = problem->context;
    const hsbm_partition *known = problem->known;
    int32_t *names = hsbmi_alloc(context, start->k, sizeof *names);
    hsbm_status status =
        names ? hsbmi_name_by_known(problem, start, &k, names) : hsbmi_fail_memory(context);
    if (status == HSBM_OK) {
        status = hsbmi_partition_alloc(context, start->vertex_count, k, agreed);
    }
    for (int32_t v = 0; v < start->vertex_count && status == HSBM_OK; v++) {
        bool renamed = !hsbmi_is_known(problem, v) && start->labels[v] != HSBM_UNASSIGNED;
        (*agreed)->labels[v] = renamed ? names[start->labels[v]] : known->labels[v];
    }
    hsbmi_free(names);
    return status;
}

static void reset(const hsbm_partition *known, int32_t *parents, bool *anchored, double *shares,
                  hsbmi_chance *prior, hsbm_partition *fit)
{
    double total = fit->k;
    for (int32_t v = 0; v < fit->vertex_count; v++) {
        if (known->labels[v] != HSBM_UNASSIGNED) {
            anchored[hsbmi_find_root(parents, v)] = true;
            shares[known->labels[v]]++;
            total++;
        }
    }
    for (int32_t t = 0; t < fit->k; t++) {
        if (t < known->k && shares[t] == 0) {
            return; /* A name without a known vertex is free for any component. */
        }
        shares[t] = (shares[t] + fit->k * hsbm_params_share(fit->params, t)) / total;
    }
    int32_t count = hsbmi_list_prior(shares, fit->k, fit->stored, prior);
    for (int32_t v = 0; v < fit->vertex_count; v++) {
        if (!anchored[hsbmi_find_root(parents, v)] && fit->labels[v] < known->k) {
            hsbmi_store_chances(fit, v, HSBM_UNASSIGNED, prior, count);
        }
    }
}

hsbm_status hsbmi_reset_unanchored(const hsbmi_problem *problem, const hsbm_hypergraph *graph,
                                   hsbm_partition *fit)
{
    hsbmi_arena arena = {.context = problem->context};
    int32_t *parents = hsbmi_take(&arena, fit->vertex_count, sizeof *parents);
    bool *anchored = hsbmi_take_zeroed(&arena, fit->vertex_count, sizeof *anchored);
    double *shares = hsbmi_take_zeroed(&arena, fit->k, sizeof *shares);
    hsbmi_chance *prior = hsbmi_take(&arena, fit->k, sizeof *prior);
    hsbm_status status = arena.failed ? hsbmi_fail_memory(problem->context)
                                      : hsbmi_join_components(problem->context, graph, parents);
    if (status == HSBM_OK) {
        reset(problem->known, parents, anchored, shares, prior, fit);
    }
    hsbmi_arena_free(&arena);
    return status;
}

#include "fit/known.h"

#include <hsbm/params.h>

#include "core/context.h"
#include "core/union_find.h"
#include "data/compare.h"
#include "data/hypergraph.h"
#include "fit/posterior.h"

hsbm_status hsbmi_agree_with_known(const hsbmi_problem *problem, const hsbm_partition *start,
                                   int32_t k, hsbm_partition **agreed)
{
    hsbm_context *context = problem->context;
    const hsbm_partition *known = problem->known;
    hsbmi_arena arena = {.context = context};
    int32_t *names = hsbmi_take(&arena, start->k, sizeof *names);
    bool *taken = hsbmi_take_zeroed(&arena, k, sizeof *taken);
    hsbm_status status = arena.failed ? hsbmi_fail_memory(context)
                                      : hsbmi_match_blocks(context, known, start, names);
    if (status == HSBM_OK) {
        status = hsbmi_partition_alloc(context, start->vertex_count, k, agreed);
    }
    for (int32_t t = 0; t < start->k && status == HSBM_OK; t++) {
        if (names[t] != HSBM_UNASSIGNED) {
            taken[names[t]] = true;
        }
    }
    /* Blocks left over take the last free numbers, so that those without known vertices go first.
     */
    for (int32_t t = 0, next = k - 1; t < start->k && status == HSBM_OK; t++) {
        for (; names[t] == HSBM_UNASSIGNED; next--) {
            names[t] = taken[next] ? HSBM_UNASSIGNED : next;
        }
    }
    for (int32_t v = 0; v < start->vertex_count && status == HSBM_OK; v++) {
        bool renamed = !hsbmi_is_known(problem, v) && start->labels[v] != HSBM_UNASSIGNED;
        (*agreed)->labels[v] = renamed ? names[start->labels[v]] : known->labels[v];
    }
    hsbmi_arena_free(&arena);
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

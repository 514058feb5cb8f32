/* The paper's a_m and b_m by counting: the hyperedges across blocks give b_m, and those inside a
 * block give a_m. */
#include <math.h>

#include <hsbm/hsbm.h>

#include "core/context.h"
#include "data/options.h"
#include "data/partition.h"
#include "layout/layout.h"
#include "stages/check.h"

/* The share of all sets of `size` assigned vertices that lie inside a block. */
static double chance_inside(const double *counts, int32_t k, double assigned, int32_t size)
{
    double chance = 0;
    for (int32_t t = 0; t < k; t++) {
        double inside = counts[t] >= size;
        for (int32_t j = 0; j < size && inside > 1e-300; j++) {
            inside *= (counts[t] - j) / (assigned - j);
        }
        chance += inside;
    }
    return chance;
}

/* Adds the weight of the group's hyperedges that are assigned, and of those inside a block. */
static void weigh_inside(const hsbmi_layout *layout, const hsbmi_group *group,
                         const int32_t *labels, double *assigned, double *inside)
{
    for (int64_t e = 0; e < group->edge_count; e++) {
        const int32_t *pins = hsbmi_group_pins(layout, group, e);
        int32_t any_bits = 0;
        int32_t differing = 0;
        for (int32_t j = 0; j < group->size; j++) {
            any_bits |= labels[pins[j]];
            differing |= labels[pins[j]] ^ labels[pins[0]];
        }
        float weight = layout->weights[group->first_edge + e] * (float)(any_bits >= 0);
        *assigned += weight;
        *inside += weight * (float)(differing == 0);
    }
}

static hsbm_status estimate(hsbm_context *context, const hsbmi_layout *layout,
                            const hsbm_partition *partition, double *counts, hsbm_params *params)
{
    int32_t k = partition->k;
    double assigned = 0;
    for (int32_t v = 0; v < partition->vertex_count; v++) {
        if (partition->labels[v] != HSBM_UNASSIGNED) {
            counts[partition->labels[v]]++;
            assigned++;
        }
    }
    hsbm_status status = HSBM_OK;
    for (int32_t g = 0; g < layout->group_count && status == HSBM_OK;) {
        int32_t size = layout->groups[g].size;
        double weight = 0;
        double inside = 0;
        for (; g < layout->group_count && layout->groups[g].size == size; g++) {
            weigh_inside(layout, &layout->groups[g], partition->labels, &weight, &inside);
        }
        double chance = chance_inside(counts, k, assigned, size);
        double fidelity = inside > chance * weight ? (inside / weight - chance) / (1 - chance) : 0;
        status = hsbm_params_set_order_by_degree(
            context, params, size, hsbmi_layout_mean_degree(layout, size), fmin(fidelity, 1), 1);
    }
    for (int32_t t = 0; t < k; t++) {
        counts[t] = fmax(counts[t], 1e-9);
    }
    return status == HSBM_OK ? hsbm_params_set_shares(context, params, counts, k) : status;
}

hsbm_status hsbm_estimate_params(hsbm_context *context, const hsbm_hypergraph *graph,
                                 const hsbm_partition *partition, hsbm_params **params)
{
    if (!context || !graph || !partition || !params) {
        return hsbmi_fail_null(context, "graph, partition and params");
    }
    hsbm_status status =
        hsbmi_check_partition(context, graph, HSBM_FIND_K, "the partition", partition);
    if (status == HSBM_OK) {
        status =
            hsbmi_check_task(context, graph, partition->k, false, hsbmi_options_or_defaults(NULL));
    }
    if (status != HSBM_OK) {
        return status;
    }
    const hsbmi_layout *layout = NULL;
    hsbm_params *made = NULL;
    double *counts = hsbmi_alloc_zeroed(context, partition->k, sizeof *counts);
    hsbmi_enter(context);
    status = counts ? hsbmi_layout_of(context, graph, &layout) : hsbmi_fail_memory(context);
    if (status == HSBM_OK) {
        status = hsbm_params_new(context, partition->k, &made);
    }
    if (status == HSBM_OK) {
        status = estimate(context, layout, partition, counts, made);
    }
    hsbmi_leave_step(context, graph, status);
    hsbmi_free(counts);
    if (status != HSBM_OK) {
        hsbm_params_free(made);
        return status;
    }
    *params = made;
    return HSBM_OK;
}

#include "fit/model.h"

#include <math.h>

#include "core/tuning.h"
#include "data/params.h"

hsbmi_model hsbmi_model_make(hsbmi_arena *arena, const hsbmi_layout *layout,
                             const hsbm_params *params, int32_t k, hsbmi_model_kind kind)
{
    hsbmi_model made = {layout, kind, k, .weight_power = params ? params->weight_power : 1};
    made.rates = hsbmi_take(arena, layout->group_count, sizeof *made.rates);
    made.shares = hsbmi_take(arena, k, sizeof *made.shares);
    made.volumes = hsbmi_take(arena, k, sizeof *made.volumes);
    if (arena->failed) {
        return made;
    }
    for (int32_t g = 0; g < layout->group_count; g++) {
        int32_t size = layout->groups[g].size;
        const hsbmi_order *order = hsbmi_params_find(params, size);
        made.rates[g] = !order ? (hsbmi_rates){params ? 0 : 1.0 / size, 1, .used = !params}
                        : kind == HSBMI_MODEL_URN
                            ? (hsbmi_rates){hsbm_params_weight(params, size), 1, .used = true}
                            : (hsbmi_rates){order->fidelity, order->purity, .used = true};
    }
    for (int32_t t = 0; t < k; t++) {
        made.shares[t] = params && params->k == k ? hsbm_params_share(params, t) : 1;
    }
    hsbmi_model_set_blocks(&made, made.shares, made.shares);
    return made;
}

hsbmi_model_kind hsbmi_model_kind_of(const hsbm_params *params, int32_t k)
{
    if (params->urn) {
        return HSBMI_MODEL_URN;
    }
    for (int32_t i = 0; i < params->order_count; i++) {
        if (params->orders[i].purity < 1) {
            return HSBMI_MODEL_MIXED;
        }
    }
    return params->degree_corrected || k > HSBMI_MOST_DENSE_BLOCKS ? HSBMI_MODEL_PURE
                                                                   : HSBMI_MODEL_PAPER;
}

double hsbmi_model_fidelity(const hsbmi_model *model, int32_t group)
{
    double fidelity = model->rates[group].fidelity;
    double lift = M_LN2 * model->layout->groups[group].octave * model->weight_power;
    return lift == 0 || fidelity == 0 ? fidelity : hsbmi_chance_of(hsbmi_log_odds(fidelity) + lift);
}

static void set_proportions(double *to, const double *from, int32_t k, double population)
{
    double total = 0;
    for (int32_t t = 0; t < k; t++) {
        total += from[t];
    }
    double least = total > 0 ? total * 0.01 / fmax(k, population) : 1;
    total = 0;
    for (int32_t t = 0; t < k; t++) {
        to[t] = fmax(from[t], least);
        total += to[t];
    }
    for (int32_t t = 0; t < k; t++) {
        to[t] /= total;
    }
}

void hsbmi_model_set_blocks(hsbmi_model *model, const double *counts, const double *volumes)
{
    double population = hsbmi_model_population(model);
    set_proportions(model->shares, counts, model->k, population);
    set_proportions(model->volumes, model->kind == HSBMI_MODEL_PAPER ? counts : volumes, model->k,
                    population);
}

double hsbmi_model_cost(const hsbmi_model *model)
{
    const hsbmi_layout *layout = model->layout;
    double cost = 0.5 * (model->k - 1) * log(layout->active_count + 1.0);
    double edges = 0;
    double untypical = 0;
    for (int32_t g = 0; g < layout->group_count; g++) {
        const hsbmi_group *group = &layout->groups[g];
        edges += model->rates[g].used ? (double)group->edge_count : 0;
        untypical += group->octave != 0 ? (double)group->edge_count : 0;
        if (g + 1 == layout->group_count || group[1].pool != group->pool) {
            cost += (hsbmi_has_free_purity(model, g) ? 1 : 0.5) * log(edges + 1);
            edges = 0;
        }
    }
    return cost + 0.5 * log(untypical + 1);
}

hsbm_status hsbmi_model_to_params(hsbm_context *context, const hsbmi_model *model,
                                  hsbm_params **params)
{
    const hsbmi_layout *layout = model->layout;
    hsbm_params *made = NULL;
    hsbm_status status = hsbm_params_new(context, model->k, &made);
    if (status == HSBM_OK) {
        made->degree_corrected = model->kind != HSBMI_MODEL_PAPER;
        made->urn = model->kind == HSBMI_MODEL_URN;
        made->weight_power = model->weight_power;
        made->fitted = true;
        status = hsbm_params_set_shares(context, made, model->shares, model->k);
    }
    for (int32_t g = 0; g < layout->group_count && status == HSBM_OK; g++) {
        hsbmi_rates rates = model->rates[g];
        int32_t size = layout->groups[g].size;
        made->fitted &= rates.used;
        if (made->urn && size > 2) {
            /* The other models' rates that make two members agree as often. */
            rates = (hsbmi_rates){1, sqrt(rates.fidelity), .used = rates.used};
        }
        if (rates.used && !hsbmi_params_find(made, size)) {
            status = hsbm_params_set_order_by_degree(
                context, made, size, hsbmi_layout_mean_degree(layout, size),
                rates.fidelity > 1.001 * HSBMI_LEAST_FIDELITY ? rates.fidelity : 0, rates.purity);
        }
    }
    if (status != HSBM_OK) {
        hsbm_params_free(made);
        return status;
    }
    *params = made;
    return HSBM_OK;
}

void hsbmi_model_homes(const hsbmi_model *model, int32_t size, double *homes)
{
    bool paper = model->kind == HSBMI_MODEL_PAPER;
    double normaliser = paper ? hsbmi_log_power_sum(model->volumes, model->k, size) : 0;
    for (int32_t t = 0; t < model->k; t++) {
        homes[t] = paper ? exp(size * log(model->volumes[t]) - normaliser) : model->volumes[t];
    }
}

double hsbmi_log_power_sum(const double *volumes, int32_t k, int32_t size)
{
    double largest = 0;
    double sum = 0;
    for (int32_t t = 0; t < k; t++) {
        largest = fmax(largest, volumes[t]);
    }
    for (int32_t t = 0; t < k; t++) {
        sum += pow(volumes[t] / largest, size);
    }
    return size * log(largest) + log(sum);
}

#include "infer/model.h"

#include <math.h>

#include "data/params.h"

/* A fidelity of exactly 0 could never rise again. */
static const double LEAST_FIDELITY = 1e-4;
static const double LEAST_PURITY = 0.01;
static const double LEAST_VOLUME = 1e-4;

/* The beliefs move with the rates, so a whole Newton step would overshoot. */
static const double NEWTON_SHARE = 0.8;

static double clamp(double value, double low, double high)
{
    return fmin(fmax(value, low), high);
}

hsbmi_model hsbmi_model_make(hsbmi_arena *arena, const hsbmi_layout *layout,
                             const hsbm_params *params, hsbmi_model_kind kind)
{
    hsbmi_model made = {layout, kind, .k = params->k};
    made.rates = hsbmi_take(arena, layout->group_count, sizeof *made.rates);
    made.shares = hsbmi_take(arena, made.k, sizeof *made.shares);
    made.volumes = hsbmi_take(arena, made.k, sizeof *made.volumes);
    if (arena->failed) {
        return made;
    }
    for (int32_t g = 0; g < layout->group_count; g++) {
        const hsbmi_order *order = hsbmi_params_find(params, layout->groups[g].size);
        made.rates[g] = order ? (hsbmi_rates){order->fidelity, order->purity, true}
                              : (hsbmi_rates){0, 1, false};
    }
    for (int32_t t = 0; t < made.k; t++) {
        made.shares[t] = hsbm_params_share(params, t);
    }
    hsbmi_model_set_blocks(&made, made.shares, made.shares);
    return made;
}

static void set_proportions(double *to, const double *from, int32_t k)
{
    double total = 0;
    for (int32_t t = 0; t < k; t++) {
        total += from[t];
    }
    double least = total > 0 ? total * fmin(LEAST_VOLUME, 0.01 / k) : 1;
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
    set_proportions(model->shares, counts, model->k);
    set_proportions(model->volumes, model->kind == HSBMI_MODEL_PAPER ? counts : volumes, model->k);
}

/* The used groups [first, end) of one pool, which share their rates. */
typedef struct {
    int32_t end;
    hsbmi_rates rates;
    hsbmi_group_tally tally;
    double members; /* of the hyperedges with a home */
    double edge_count;
} pool;

static pool gather_pool(const hsbmi_model *model, const hsbmi_group_tally *tallies, int32_t first)
{
    const hsbmi_layout *layout = model->layout;
    pool sum = {.end = first};
    for (; sum.end < layout->group_count &&
           layout->groups[sum.end].pool == layout->groups[first].pool;
         sum.end++) {
        if (!model->rates[sum.end].used) {
            continue;
        }
        sum.rates = model->rates[sum.end];
        sum.edge_count += (double)layout->groups[sum.end].edge_count;
        if (tallies) {
            const hsbmi_group_tally *one = &tallies[sum.end];
            sum.tally.weight += one->weight;
            sum.tally.planted += one->planted;
            sum.tally.planted_square += one->planted_square;
            sum.tally.strays += one->strays;
            sum.tally.purity_square += one->purity_square;
            sum.members += one->planted * layout->groups[sum.end].size;
        }
    }
    return sum;
}

/* In pairs only fidelity * purity^2 shows, so their purity stays 1. */
static bool has_free_purity(const hsbmi_model *model, int32_t group)
{
    return model->kind == HSBMI_MODEL_MIXED && model->layout->groups[group].size > 2;
}

/* A Newton step, where EM would crawl for an order that is nearly noise. Half a background
 * hyperedge keeps the fidelity off 1, and where purity is free half a planted one keeps it off 0.
 */
static double next_fidelity(const pool *sum)
{
    double rho = clamp(sum->rates.fidelity, LEAST_FIDELITY, 1 - 1e-6);
    hsbmi_group_tally tally = sum->tally;
    double weight = tally.weight + 0.5;
    if (sum->rates.purity < 1) {
        weight += 0.5;
        tally.planted += 0.5;
        tally.planted_square += 0.5;
    }
    double excess = tally.planted - rho * weight;
    double spread = tally.planted_square - 2 * rho * tally.planted + rho * rho * weight;
    double variance = rho * (1 - rho);
    double newton = NEWTON_SHARE * excess * variance / (fmax(spread, 0) + variance * variance);
    double em = excess / weight;
    double step = hsbmi_longer_step(em, newton);
    step = clamp(step, fmin(em, -0.6 * rho), fmax(em, fmin(0.2, 0.5 * (1 - rho))));
    return clamp(rho + step, LEAST_FIDELITY, 1 - 1e-4);
}

/* Purity times the likelihood's derivative by it. */
static double purity_slope(const pool *sum)
{
    return sum->members - sum->tally.strays / fmax(1 - sum->rates.purity, HSBMI_LEAST_STRAY);
}

static double next_purity(const pool *sum)
{
    double eta = sum->rates.purity;
    double em = 1 - (sum->tally.strays + 0.1) / (sum->members + 0.2) - eta;
    double newton = 0.5 * eta * purity_slope(sum) / (sum->tally.purity_square + 1);
    double step = hsbmi_longer_step(em, newton);
    step = clamp(step, fmin(em, -0.3 * eta), fmax(em, 0.5 * (1 - eta)));
    return clamp(eta + step, LEAST_PURITY, 1 - HSBMI_LEAST_STRAY);
}

void hsbmi_model_learn_rates(hsbmi_model *model, const hsbmi_group_tally *tallies)
{
    for (int32_t g = 0; g < model->layout->group_count;) {
        pool sum = gather_pool(model, tallies, g);
        hsbmi_rates next = {next_fidelity(&sum), has_free_purity(model, g) ? next_purity(&sum) : 1,
                            true};
        for (; g < sum.end; g++) {
            model->rates[g] = model->rates[g].used ? next : model->rates[g];
        }
    }
}

double hsbmi_model_impurity_gain(const hsbmi_model *model, const hsbmi_group_tally *tallies)
{
    double gain = 0;
    for (int32_t g = 0; g < model->layout->group_count;) {
        pool sum = gather_pool(model, tallies, g);
        double slope = model->layout->groups[g].size > 2 ? fmin(purity_slope(&sum), 0) : 0;
        gain += slope * slope / (2 * sum.tally.purity_square + 1);
        g = sum.end;
    }
    return gain;
}

double hsbmi_model_cost(const hsbmi_model *model)
{
    double cost = 0.5 * (model->k - 1) * log(model->layout->active_count + 1.0);
    for (int32_t g = 0; g < model->layout->group_count;) {
        pool sum = gather_pool(model, NULL, g);
        cost += (has_free_purity(model, g) ? 1 : 0.5) * log(sum.edge_count + 1);
        g = sum.end;
    }
    return cost;
}

hsbm_status hsbmi_params_set_group(hsbm_context *context, hsbm_params *params,
                                   const hsbmi_layout *layout, int32_t group, double fidelity,
                                   double purity)
{
    int32_t size = layout->groups[group].size;
    double pins = layout->full.group_weights[group] * size;
    double degree = fmin(pins / layout->vertex_count * layout->weight_unit, 1e300);
    return hsbm_params_set_order_by_degree(context, params, size, degree, fidelity, purity);
}

hsbm_status hsbmi_model_to_params(hsbm_context *context, const hsbmi_model *model,
                                  hsbm_params **params)
{
    hsbm_params *made = NULL;
    hsbm_status status = hsbm_params_new(context, model->k, &made);
    if (status == HSBM_OK) {
        made->degree_corrected = model->kind != HSBMI_MODEL_PAPER;
        made->urn = model->kind == HSBMI_MODEL_URN;
        status = hsbm_params_set_shares(context, made, model->shares, model->k);
    }
    for (int32_t g = 0; g < model->layout->group_count && status == HSBM_OK; g++) {
        hsbmi_rates rates = model->rates[g];
        if (rates.used) {
            status = hsbmi_params_set_group(context, made, model->layout, g,
                                            rates.fidelity > LEAST_FIDELITY ? rates.fidelity : 0,
                                            rates.purity);
        }
    }
    if (status != HSBM_OK) {
        hsbm_params_free(made);
        return status;
    }
    *params = made;
    return HSBM_OK;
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

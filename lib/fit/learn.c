#include "fit/learn.h"

#include "core/tuning.h"

static const double LEAST_PURITY = 0.01;

/* The beliefs move with the rates, so a whole Newton step would overshoot. */
static const double NEWTON_SHARE = 0.8;

static double clamp(double value, double low, double high)
{
    return fmin(fmax(value, low), high);
}

/* Each of the two steps crawls somewhere that the other does not. */
static double longer_step(double em, double newton)
{
    return fabs(em) > fabs(newton) ? em : newton;
}

/* The beliefs answer a step, most of all near the threshold. So one that turns back is halved. */
static double paced(hsbmi_pace *pace, double step)
{
    pace->halvings = step * pace->step < 0 ? pace->halvings + 1 : fmax(pace->halvings - 0.2, 0);
    return pace->step = step * exp2(-pace->halvings);
}

void hsbmi_tally_add(hsbmi_group_tally *sum, const hsbmi_group_tally *tally, double times)
{
    sum->likelihood += times * tally->likelihood;
    sum->slope += times * tally->slope;
    sum->curvature += times * tally->curvature;
    sum->planted += times * tally->planted;
    sum->planted_square += times * tally->planted_square;
    sum->strays += times * tally->strays;
    sum->purity_square += times * tally->purity_square;
}

/* The used groups [first, end) of one pool, which share their rates. */
typedef struct {
    int32_t end;
    hsbmi_rates rates;
    hsbmi_group_tally tally;
    double members; /* of the hyperedges with a home */
    double edge_count;
    double fidelity, octave; /* means: over the hyperedges, and by curvature */
} pool;

static pool gather_pool(const hsbmi_model *model, const hsbmi_group_tally *tallies, int32_t first)
{
    const hsbmi_layout *layout = model->layout;
    pool sum = {.end = first};
    double curvature = 1e-30;
    for (; sum.end < layout->group_count &&
           layout->groups[sum.end].pool == layout->groups[first].pool;
         sum.end++) {
        const hsbmi_group *group = &layout->groups[sum.end];
        if (model->rates[sum.end].used) {
            sum.rates = model->rates[sum.end];
            sum.edge_count += (double)group->edge_count;
            sum.fidelity += (double)group->edge_count * hsbmi_model_fidelity(model, sum.end);
            sum.members += tallies[sum.end].planted * group->size;
            sum.octave += fmax(tallies[sum.end].curvature, 0) * group->octave;
            curvature += fmax(tallies[sum.end].curvature, 0);
            hsbmi_tally_add(&sum.tally, &tallies[sum.end], 1);
        }
    }
    sum.fidelity /= fmax(sum.edge_count, 1);
    sum.octave /= curvature;
    return sum;
}

/* A Newton step, where EM would crawl for an order that is nearly noise. Half a background
 * hyperedge keeps the fidelity off 1, and where purity is free half a planted one keeps it off 0.
 */
static double next_fidelity(const pool *sum)
{
    double rho = clamp(sum->fidelity, HSBMI_LEAST_FIDELITY, 1 - 1e-6);
    hsbmi_group_tally tally = sum->tally;
    double count = sum->edge_count + 0.5;
    if (sum->rates.purity < 1) {
        count += 0.5;
        tally.planted += 0.5;
        tally.planted_square += 0.5;
    }
    double excess = tally.planted - rho * count;
    double spread = tally.planted_square - 2 * rho * tally.planted + rho * rho * count;
    double variance = rho * (1 - rho);
    double newton = NEWTON_SHARE * excess * variance / (fmax(spread, 0) + variance * variance);
    double em = excess / count;
    double step = longer_step(em, newton);
    step = clamp(step, fmin(em, -0.6 * rho), fmax(em, fmin(0.2, 0.5 * (1 - rho))));
    return clamp(rho + step, HSBMI_LEAST_FIDELITY, 1 - 1e-4);
}

/* In log-odds, and of at most 1. Half a fresh member keeps the concentration off 0. */
static double urn_step(const pool *sum)
{
    double slope = sum->tally.slope - sum->fidelity / 2;
    double curvature = sum->tally.curvature + sum->fidelity * (1 - sum->fidelity) / 2;
    return slope / fmax(fmax(curvature, fabs(slope)), 1e-30);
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
    double step = longer_step(em, newton);
    step = clamp(step, fmin(em, -0.3 * eta), fmax(em, 0.5 * (1 - eta)));
    return clamp(eta + step, LEAST_PURITY, 1 - HSBMI_LEAST_STRAY);
}

/* A Newton step along what the pools' own steps can't do, with a standard normal prior about 1. */
static double power_step(const hsbmi_model *model, const hsbmi_group_tally *tallies, double *gain)
{
    double slope = 1 - model->weight_power;
    double curvature = 1;
    for (int32_t g = 0; g < model->layout->group_count;) {
        for (pool sum = gather_pool(model, tallies, g); g < sum.end; g++) {
            double lift = M_LN2 * (model->layout->groups[g].octave - sum.octave);
            lift = model->rates[g].used ? lift : 0;
            slope += lift * tallies[g].slope;
            curvature += lift * lift * fmax(tallies[g].curvature, 0);
        }
    }
    double next = model->weight_power + clamp(slope / curvature, -1, 1);
    double step = clamp(next, 0, HSBMI_MOST_WEIGHT_POWER) - model->weight_power;
    *gain += step * slope / 2;
    return step;
}

double hsbmi_model_learn_rates(hsbmi_model *model, hsbmi_group_tally *tallies)
{
    bool urn = model->kind == HSBMI_MODEL_URN;
    for (int32_t g = 0; g < model->layout->group_count && !urn; g++) {
        double rho = hsbmi_model_fidelity(model, g);
        double count = (double)model->layout->groups[g].edge_count;
        tallies[g].slope = tallies[g].planted - rho * count;
        tallies[g].curvature =
            tallies[g].planted_square - rho * (tallies[g].planted + tallies[g].slope);
    }
    double gain = 0;
    double rise = power_step(model, tallies, &gain);
    for (int32_t g = 0; g < model->layout->group_count;) {
        pool sum = gather_pool(model, tallies, g);
        double step = urn ? urn_step(&sum)
                          : hsbmi_log_odds(next_fidelity(&sum)) - hsbmi_log_odds(sum.fidelity);
        hsbmi_rates next = sum.rates;
        step = paced(&next.fidelity_pace, step) - M_LN2 * sum.octave * rise;
        next.fidelity = hsbmi_chance_of(hsbmi_log_odds(next.fidelity) + step);
        next.purity = hsbmi_has_free_purity(model, g)
                          ? next.purity + paced(&next.purity_pace, next_purity(&sum) - next.purity)
                          : 1;
        gain += fabs(next.fidelity_pace.step * sum.tally.slope) / 2 +
                fabs((next.purity - sum.rates.purity) * purity_slope(&sum)) / (2 * next.purity);
        for (; g < sum.end; g++) {
            model->rates[g] = model->rates[g].used ? next : model->rates[g];
        }
    }
    model->weight_power += rise;
    return gain;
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

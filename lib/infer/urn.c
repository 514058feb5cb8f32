#include "infer/urn.h"

#include <math.h>

#include <hsbm/partition.h>

#include "core/context.h"
#include "infer/kernels.h"

enum {
    /* The terms that a sample of hyperedges may cost when mergers are compared. */
    MERGING_TERMS = 1 << 19,
    REPORT_EDGES = 1 << 12,
    TASK_EDGES = 1 << 9,
    MOST_TASKS = 64,
    ROUND_EDGES = MOST_TASKS * TASK_EDGES,
    FEW_FACTORS = 12
};

static const double LEAST_CONCENTRATION = 0.02;
static const double MOST_CONCENTRATION = 1e6;
/* A hyperedge that covers this share of the vertices also tells by those that it leaves out. */
static const double DENSE_COVERAGE = 0.125;

static double concentration_within_limits(double concentration)
{
    return fmin(fmax(concentration, LEAST_CONCENTRATION), MOST_CONCENTRATION);
}

static void count_members(hsbmi_urn *urn, const int32_t *labels)
{
    const hsbmi_layout *layout = urn->model->layout;
    const int32_t *pin = layout->pins;
    float *row = urn->members;
    for (const hsbmi_group *group = layout->groups; group < layout->groups + layout->group_count;
         group++) {
        for (int64_t e = 0; e < group->edge_count; e++, row += urn->span) {
            for (const int32_t *end = pin + group->size; pin < end; pin++) {
                if (labels[*pin] != HSBM_UNASSIGNED) {
                    row[labels[*pin]]++;
                }
            }
        }
    }
    for (int32_t v = 0; v < layout->vertex_count; v++) {
        if (labels[v] != HSBM_UNASSIGNED && urn->weighting->degrees[v] > 0) {
            urn->counts[labels[v]]++;
            urn->volumes[labels[v]] += urn->weighting->degrees[v];
        }
    }
}

hsbmi_urn hsbmi_urn_make(hsbmi_arena *arena, hsbmi_model *model, const hsbmi_weighting *weighting,
                         const int32_t *labels)
{
    const hsbmi_layout *layout = model->layout;
    hsbmi_urn made = {model, weighting, .span = hsbmi_whole_vectors(model->k)};
    made.members = hsbmi_take_zeroed(arena, layout->edge_count, made.span * sizeof(float));
    made.counts = hsbmi_take_zeroed(arena, model->k, sizeof(double));
    made.volumes = hsbmi_take_zeroed(arena, model->k, sizeof(double));
    made.fields = hsbmi_take_zeroed(arena, model->k, sizeof(double));
    made.concentrations = hsbmi_take(arena, layout->group_count, sizeof(double));
    made.scratch = hsbmi_take_zeroed(arena, 1 + MOST_TASKS, made.span * sizeof(float));
    if (arena->failed) {
        return made;
    }
    for (int32_t g = 0; g < layout->group_count; g++) {
        hsbmi_rates rates = model->rates[g];
        double weight = fmax(rates.fidelity * rates.purity * rates.purity, 1e-30);
        made.concentrations[g] = concentration_within_limits(1 / weight - 1);
    }
    count_members(&made, labels);
    hsbmi_model_set_blocks(model, model->shares, made.volumes);
    return made;
}

/* A Newton step in the logarithm or an EM step, whichever is longer. */
static double next_concentration(double concentration, hsbmi_fresh_tally tally)
{
    double em = log((tally.seen + 0.5) / (tally.expected + 0.5));
    double newton = fmin(fmax((tally.seen - tally.expected) / (tally.square + 1), -1), 1);
    return concentration_within_limits(concentration * exp(hsbmi_longer_step(em, newton)));
}

/* The other models' rates that make two members agree as often. */
static hsbmi_rates rates_of(double concentration, int32_t size)
{
    double weight = 1 / (concentration + 1);
    return size == 2 ? (hsbmi_rates){weight, 1, true} : (hsbmi_rates){1, sqrt(weight), true};
}

static hsbm_status report(hsbm_context *context, const hsbmi_layout *layout, int64_t edge)
{
    return hsbmi_progress(context, "weighing hyperedges",
                          (double)edge / (double)layout->edge_count);
}

/* Adds the group's hyperedges to the tally, and their copies to the fields. */
static hsbm_status tally_group(hsbm_context *context, hsbmi_urn *urn, int32_t g,
                               hsbmi_fresh_tally *sum)
{
    const hsbmi_layout *layout = urn->model->layout;
    int64_t end = layout->groups[g].first_edge + layout->groups[g].edge_count;
    hsbmi_fresh_tally tallies[MOST_TASKS];
    hsbmi_copies_job job = {urn,
                            urn->scratch,
                            urn->scratch + urn->span,
                            tallies,
                            (float)urn->concentrations[g],
                            layout->groups[g].first_edge};
    hsbm_status status = HSBM_OK;
    while (job.first < end && status == HSBM_OK) {
        int64_t count = end - job.first < ROUND_EDGES ? end - job.first : ROUND_EDGES;
        hsbmi_parallel(context, count, TASK_EDGES, HSBMI_KERNEL(hsbmi_tally_copies), &job);
        for (int64_t task = 0; task < hsbmi_task_count(count, TASK_EDGES); task++) {
            *sum = (hsbmi_fresh_tally){sum->seen + tallies[task].seen,
                                       sum->expected + tallies[task].expected,
                                       sum->square + tallies[task].square};
            for (int32_t t = 0; t < urn->model->k; t++) {
                urn->fields[t] += job.copies[task * urn->span + t];
            }
        }
        job.first += count;
        status = count == ROUND_EDGES ? report(context, layout, job.first) : HSBM_OK;
    }
    return status;
}

hsbm_status hsbmi_urn_refresh(hsbm_context *context, hsbmi_urn *urn, bool learning)
{
    hsbmi_model *model = urn->model;
    const hsbmi_layout *layout = model->layout;
    hsbmi_model_set_blocks(model, learning ? urn->counts : model->shares, urn->volumes);
    for (int32_t t = 0; t < model->k; t++) {
        urn->fields[t] = 0;
        urn->scratch[t] = (float)model->volumes[t];
    }
    hsbm_status status = HSBM_OK;
    for (int32_t first = 0, end = 0; first < layout->group_count; first = end) {
        hsbmi_fresh_tally tally = {0};
        double shared = 1;
        for (; end < layout->group_count && layout->groups[end].pool == layout->groups[first].pool;
             end++) {
            if (status == HSBM_OK && model->rates[end].used) {
                shared = urn->concentrations[end];
                status = tally_group(context, urn, end, &tally);
            }
        }
        for (int32_t g = first; g < end && learning; g++) {
            if (model->rates[g].used) {
                urn->concentrations[g] = next_concentration(shared, tally);
                model->rates[g] = rates_of(urn->concentrations[g], layout->groups[g].size);
            }
        }
    }
    for (int32_t t = 0; t < model->k; t++) {
        urn->fields[t] = urn->counts[t] > 0 ? urn->fields[t] / fmax(urn->volumes[t], 1e-30) : 0;
    }
    return status;
}

static double log_rising(double from, double steps)
{
    int sign = 0;
    return steps > 0 ? lgamma_r(from + steps, &sign) - lgamma_r(from, &sign) : 0;
}

/* The log of (from)_steps / from^steps. A few factors cost less than two gamma functions. */
static double log_rising_over_power(double from, double steps)
{
    if (steps > FEW_FACTORS) {
        return log_rising(from, steps) - steps * log(from);
    }
    double product = 1;
    for (int32_t i = 1; i < (int32_t)steps; i++) {
        product *= 1 + i / from;
    }
    return steps > 1 ? log(product) : 0;
}

/* What the hyperedges of a group have in common. */
typedef struct {
    double concentration;
    double population, coverage; /* the second is 0 unless they are dense */
    double discount;
} edge_law;

static edge_law law_of(const hsbmi_urn *urn, int32_t g)
{
    edge_law made = {urn->concentrations[g], hsbmi_model_population(urn->model), .discount = 1};
    double coverage = urn->model->layout->groups[g].size / (made.population + 0.5);
    if (coverage >= DENSE_COVERAGE) {
        /* What one hyperedge leaves out may be another, as in a table of categories. So that it
         * doesn't count twice, neither says more than its members could. */
        double present = coverage * log(coverage);
        made.coverage = coverage;
        made.discount = present / (present + (1 - coverage) * log1p(-coverage));
    }
    return made;
}

/* A block's part in a hyperedge's log-likelihood ratio. */
static double block_term(const edge_law *law, double volume, double members)
{
    if (law->coverage == 0) {
        return log_rising_over_power(law->concentration * volume, members);
    }
    /* The block's own coverage has a beta prior, with the hyperedge's as its mean. */
    double p = law->coverage;
    double absent = fmax(volume * law->population - members, 0);
    return law->discount *
           (log_rising(p, members) + log_rising(1 - p, absent) - log_rising(1, members + absent) -
            members * log(p) - absent * log1p(-p));
}

hsbm_status hsbmi_urn_likelihood(hsbm_context *context, const hsbmi_urn *urn, double *likelihood)
{
    const hsbmi_model *model = urn->model;
    const hsbmi_layout *layout = model->layout;
    hsbm_status status = HSBM_OK;
    *likelihood = 0;
    for (int32_t g = 0; g < layout->group_count; g++) {
        const hsbmi_group *group = &layout->groups[g];
        edge_law law = law_of(urn, g);
        double whole = law.coverage == 0 ? block_term(&law, 1, group->size) : 0;
        int64_t end = group->first_edge + (model->rates[g].used ? group->edge_count : 0);
        for (int64_t edge = group->first_edge; edge < end && status == HSBM_OK; edge++) {
            const float *row = urn->members + edge * urn->span;
            double sum = -whole;
            for (int32_t t = 0; t < model->k; t++) {
                bool silent = row[t] <= 1 && law.coverage == 0;
                sum += silent ? 0 : block_term(&law, model->volumes[t], row[t]);
            }
            *likelihood += hsbmi_capped_weight(layout, urn->weighting, edge) * sum;
            status = (edge + 1) % REPORT_EDGES ? HSBM_OK : report(context, layout, edge);
        }
    }
    return status;
}

double hsbmi_urn_log_prior(const hsbmi_urn *urn)
{
    double sum = 0;
    for (int32_t t = 0; t < urn->model->k; t++) {
        sum += urn->counts[t] * log(urn->model->shares[t]);
    }
    return sum;
}

static void add_merging_gains(const hsbmi_urn *urn, int32_t g, int64_t edge, double weight,
                              double *gains)
{
    const double *volumes = urn->model->volumes;
    const float *row = urn->members + edge * urn->span;
    int32_t k = urn->model->k;
    edge_law law = law_of(urn, g);
    for (int64_t s = 0; s < k; s++) {
        double apart = block_term(&law, volumes[s], row[s]);
        /* The pair's term comes with its fuller block, and is 0 if that has nothing to say. */
        for (int32_t t = 0; t < k && (row[s] > 0 || law.coverage > 0); t++) {
            bool fuller = row[s] > row[t] || (row[s] == row[t] && s > t);
            double together =
                fuller ? block_term(&law, volumes[s] + volumes[t], row[s] + row[t]) : 0;
            gains[s * k + t] += weight * (together - apart);
        }
    }
}

void hsbmi_urn_merging_gains(const hsbmi_urn *urn, double *gains)
{
    const hsbmi_model *model = urn->model;
    const hsbmi_layout *layout = model->layout;
    double terms =
        model->k * fmin((double)layout->pin_count, (double)layout->edge_count * model->k);
    int64_t step = (int64_t)(terms / MERGING_TERMS) + 1;
    for (int64_t edge = 0, g = 0; edge < layout->edge_count; edge += step) {
        while (edge >= layout->groups[g].first_edge + layout->groups[g].edge_count) {
            g++;
        }
        if (model->rates[g].used) {
            double weight = hsbmi_capped_weight(layout, urn->weighting, edge);
            add_merging_gains(urn, (int32_t)g, edge, weight * (double)step, gains);
        }
    }
}

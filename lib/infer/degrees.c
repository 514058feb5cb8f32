#include "infer/degrees.h"

#include <math.h>

#include "core/context.h"
#include "data/partition.h"
#include "infer/messages.h"

enum {
    SAMPLE = 4096,
    TABLED_DEGREES = 256
};

static const double EVEN_DISPERSION = 1.25;
static const double BLOCK_DISPERSION = 1.5;

typedef struct {
    double count, sum, square;
} moments;

static void add(moments *to, double value)
{
    to->count++;
    to->sum += value;
    to->square += value * value;
}

static double spread(moments of)
{
    return of.count > 0 ? of.square - of.sum * of.sum / of.count : 0;
}

/* Over a sample, without the one vertex in a thousand that may be a hub. */
static moments degree_moments(const hsbmi_layout *layout)
{
    int32_t sample[SAMPLE];
    int32_t count = hsbmi_sample_vertices(layout, SAMPLE, sample);
    const float *degrees = layout->distinct.degrees;
    for (int32_t hubs = count / 1000; hubs > 0; hubs--) {
        int32_t top = 0;
        for (int32_t i = 1; i < count; i++) {
            top = degrees[sample[i]] > degrees[sample[top]] ? i : top;
        }
        sample[top] = sample[--count];
    }
    moments all = {0};
    for (int32_t i = 0; i < count; i++) {
        add(&all, degrees[sample[i]]);
    }
    return all;
}

bool hsbmi_degrees_are_even(const hsbmi_layout *layout)
{
    moments all = degree_moments(layout);
    return spread(all) <= EVEN_DISPERSION * all.sum;
}

double hsbmi_excess_degree_ratio(const hsbmi_layout *layout)
{
    moments all = degree_moments(layout);
    if (all.sum == 0) {
        return 1;
    }
    double mean = layout->distinct.volume / layout->vertex_count;
    return fmax(all.square / all.sum - 1, 0.1) / mean;
}

hsbm_status hsbmi_degrees_follow_blocks(hsbm_context *context, const hsbmi_layout *layout,
                                        const hsbm_partition *partition, bool *follow)
{
    moments *blocks = hsbmi_alloc_zeroed(context, partition->k, sizeof *blocks);
    if (!blocks) {
        return hsbmi_fail_memory(context);
    }
    int32_t sample[SAMPLE];
    int32_t count = hsbmi_sample_vertices(layout, SAMPLE, sample);
    for (int32_t i = 0; i < count; i++) {
        add(&blocks[partition->labels[sample[i]]], layout->distinct.degrees[sample[i]]);
    }
    double surplus = 0;
    for (int32_t t = 0; t < partition->k; t++) {
        surplus += spread(blocks[t]) - BLOCK_DISPERSION * blocks[t].sum;
    }
    hsbmi_free(blocks);
    *follow = surplus <= 0;
    return HSBM_OK;
}

/* log of the blocks' mixture of Poisson laws over the single law, at one degree. */
static double mixture_ratio(const hsbmi_model *model, const double *means, double mean,
                            double degree)
{
    double top = -INFINITY;
    double sum = 0;
    for (int32_t t = 0; t < model->k; t++) {
        double term = log(model->shares[t]) + degree * log(means[t] / mean) - (means[t] - mean);
        sum = term > top ? sum * exp(top - term) + 1 : sum + exp(term - top);
        top = fmax(top, term);
    }
    return top + log(sum);
}

double hsbmi_degree_evidence(const hsbmi_model *model, double *scratch)
{
    const hsbmi_layout *layout = model->layout;
    double mean = layout->distinct.volume / layout->vertex_count;
    if (mean == 0) {
        return 0;
    }
    double *means = scratch;
    for (int32_t t = 0; t < model->k; t++) {
        means[t] = 1e-9 * mean;
    }
    for (int32_t g = 0; g < layout->group_count; g++) {
        int32_t size = layout->groups[g].size;
        double degree = layout->distinct.group_weights[g] * size / layout->vertex_count;
        double rho = model->rates[g].fidelity;
        double normaliser = hsbmi_log_power_sum(model->shares, model->k, size);
        for (int32_t t = 0; t < model->k; t++) {
            means[t] +=
                degree * (1 - rho + rho * exp((size - 1) * log(model->shares[t]) - normaliser));
        }
    }
    /* Weights make degrees fractional, so each vertex is shared between two whole ones. */
    double histogram[TABLED_DEGREES + 1] = {0};
    double total = 0;
    for (int32_t v = 0; v < layout->vertex_count; v++) {
        float degree = layout->distinct.degrees[v];
        if (degree < TABLED_DEGREES) {
            int32_t whole = (int32_t)degree;
            histogram[whole] += 1 - (degree - (float)whole);
            histogram[whole + 1] += degree - (float)whole;
        } else {
            total += mixture_ratio(model, means, mean, degree);
        }
    }
    for (int32_t d = 0; d <= TABLED_DEGREES; d++) {
        total += histogram[d] > 0 ? histogram[d] * mixture_ratio(model, means, mean, d) : 0;
    }
    return total;
}

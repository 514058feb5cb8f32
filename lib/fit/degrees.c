#include "fit/degrees.h"

#include <math.h>

#include "core/context.h"
#include "core/tuning.h"
#include "fit/messages.h"

enum {
    SAMPLE = 4096,
    TABLED_DEGREES = 256
};

typedef struct {
    double count, sum, square;
} moments;

static void add(moments *to, double value)
{
    to->count++;
    to->sum += value;
    to->square += value * value;
}

/* Over a sample, without the one vertex in a thousand that may be a hub. */
static moments degree_moments(const hsbmi_layout *layout)
{
    int32_t sample[SAMPLE];
    int32_t count = hsbmi_sample_vertices(layout, SAMPLE, sample);
    const float *degrees = layout->degrees;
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

double hsbmi_excess_degree_ratio(const hsbmi_layout *layout)
{
    moments all = degree_moments(layout);
    if (all.sum == 0) {
        return 1;
    }
    double mean = (double)layout->pin_count / layout->vertex_count;
    return fmax(all.square / all.sum - 1, 0.1) / mean;
}

/* The mean number of other hyperedges at a pin is the law's mean, whether or not the vertices of
 * degree 0 are listed. The degrees' own mean then follows, within an error of sqrt(2 / count).
 * Equal degrees are off by 1, so a sample too small to tell those apart must come closer. */
hsbm_status hsbmi_degrees_are_poisson(hsbm_context *context, const hsbmi_layout *layout,
                                      const int32_t *labels, int32_t k, bool *poisson)
{
    moments *blocks = hsbmi_alloc_zeroed(context, k, sizeof *blocks);
    if (!blocks) {
        return hsbmi_fail_memory(context);
    }
    for (int32_t v = 0; v < layout->vertex_count; v++) {
        if (layout->degrees[v] > 0) {
            add(&blocks[labels ? labels[v] : 0], layout->degrees[v]);
        }
    }
    double surplus = 0;
    for (const moments *block = blocks; block < blocks + k; block++) {
        double mean = fmax(block->square / fmax(block->sum, 1) - 1, 1e-9);
        surplus += block->count * mean / -expm1(-mean) - block->sum;
    }
    hsbmi_free(blocks);
    *poisson = fabs(surplus) <= fmin(HSBMI_POISSON_ERRORS * sqrt(2.0 * layout->active_count), layout->active_count / 3.0);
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
    double mean = (double)layout->pin_count / layout->vertex_count;
    if (mean == 0) {
        return 0;
    }
    double *means = scratch;
    for (int32_t t = 0; t < model->k; t++) {
        means[t] = 1e-9 * mean;
    }
    for (int32_t g = 0; g < layout->group_count; g++) {
        int32_t size = layout->groups[g].size;
        double degree = (double)layout->groups[g].edge_count * size / layout->vertex_count;
        double rho = hsbmi_model_fidelity(model, g);
        double normaliser = hsbmi_log_power_sum(model->shares, model->k, size);
        for (int32_t t = 0; t < model->k; t++) {
            means[t] +=
                degree * (1 - rho + rho * exp((size - 1) * log(model->shares[t]) - normaliser));
        }
    }
    double histogram[TABLED_DEGREES] = {0};
    double total = 0;
    for (int32_t v = 0; v < layout->vertex_count; v++) {
        float degree = layout->degrees[v];
        if (degree < TABLED_DEGREES) {
            histogram[(int32_t)degree]++;
        } else {
            total += mixture_ratio(model, means, mean, degree);
        }
    }
    for (int32_t d = 0; d < TABLED_DEGREES; d++) {
        total += histogram[d] > 0 ? histogram[d] * mixture_ratio(model, means, mean, d) : 0;
    }
    return total;
}

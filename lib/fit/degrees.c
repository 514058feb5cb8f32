#include "fit/degrees.h"

#include <math.h>

#include "core/context.h"
#include "data/partition.h"
#include "fit/messages.h"
#include "layout/poisson.h"

enum {
    SAMPLE = 4096,
    TABLED_DEGREES = 256
};

/* Over a sample, without the one vertex in a thousand that may be a hub. */
static hsbmi_moments degree_moments(const hsbmi_layout *layout)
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
    hsbmi_moments all = {0};
    for (int32_t i = 0; i < count; i++) {
        hsbmi_moments_add(&all, degrees[sample[i]]);
    }
    return all;
}

double hsbmi_excess_degree_ratio(const hsbmi_layout *layout)
{
    hsbmi_moments all = degree_moments(layout);
    if (all.sum == 0) {
        return 1;
    }
    double mean = (double)layout->pin_count / layout->vertex_count;
    return fmax(all.square / all.sum - 1, 0.1) / mean;
}

hsbm_status hsbmi_degrees_follow_blocks(hsbm_context *context, const hsbmi_layout *layout,
                                        const hsbm_partition *partition, bool *follow)
{
    hsbmi_moments *blocks = hsbmi_alloc_zeroed(context, partition->k, sizeof *blocks);
    if (!blocks) {
        return hsbmi_fail_memory(context);
    }
    for (int32_t v = 0; v < layout->vertex_count; v++) {
        hsbmi_moments_add(&blocks[partition->labels[v]], layout->degrees[v]);
    }
    double surplus = 0;
    for (int32_t t = 0; t < partition->k; t++) {
        surplus += hsbmi_poisson_surplus(blocks[t]);
    }
    hsbmi_free(blocks);
    /* Labels that heed the degrees leave them closer than the law does. */
    *follow = layout->light_tailed && hsbmi_is_poisson(fmax(surplus, 0), layout->active_count);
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

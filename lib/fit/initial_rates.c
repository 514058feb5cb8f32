#include "fit/initial_rates.h"

#include <math.h>

#include <hsbm/partition.h>

#include "core/context.h"
#include "core/tuning.h"
#include "fit/degrees.h"

enum {
    SAMPLE_PINS = 1 << 14
};

double hsbmi_weight_by_size(int32_t size)
{
    /* Each pin gets the same say, until a hyperedge is so wide that it would swamp the rest. */
    return size <= HSBMI_WIDE_SIZE ? 1 / sqrt(size - 1) : sqrt(HSBMI_WIDE_SIZE - 1) / (size - 1);
}

double hsbmi_scale_to_signal(const hsbmi_layout *layout, const double *weights, double signal)
{
    double sum = 0;
    for (int32_t g = 0; g < layout->group_count; g++) {
        double size = layout->groups[g].size;
        sum += (size - 1) * (double)layout->groups[g].edge_count * size * weights[g] * weights[g];
    }
    return sum > 0 ? sqrt(signal * layout->vertex_count / (sum * hsbmi_excess_degree_ratio(layout)))
                   : 0;
}

typedef struct {
    double pairs, agreeing;
} agreement;

static void add_agreement(const hsbmi_layout *layout, const hsbmi_group *group,
                          const int32_t *labels, int32_t *counts, agreement *total)
{
    int64_t step = group->edge_count * group->size / SAMPLE_PINS + 1;
    for (int64_t e = 0; e < group->edge_count; e += step) {
        const int32_t *pins = hsbmi_group_pins(layout, group, e);
        double assigned = 0;
        double agreeing = 0;
        for (int32_t j = 0; j < group->size; j++) {
            if (labels[pins[j]] != HSBM_UNASSIGNED) {
                assigned++;
                agreeing += counts[labels[pins[j]]]++;
            }
        }
        for (int32_t j = 0; j < group->size; j++) {
            if (labels[pins[j]] != HSBM_UNASSIGNED) {
                counts[labels[pins[j]]] = 0;
            }
        }
        total->pairs += (double)step * assigned * (assigned - 1) / 2;
        total->agreeing += (double)step * agreeing;
    }
}

/* How often two members agree beyond chance, by pool, drawn a little towards the model's weight. */
static void measure_weights(const hsbmi_model *model, const int32_t *labels, int32_t *counts,
                            double *weights)
{
    const hsbmi_layout *layout = model->layout;
    double chance = fmin(exp(hsbmi_log_power_sum(model->volumes, model->k, 2)), 0.99);
    for (int32_t first = 0, end = 0; first < layout->group_count; first = end) {
        agreement total = {0};
        for (; end < layout->group_count && layout->groups[end].pool == layout->groups[first].pool;
             end++) {
            add_agreement(layout, &layout->groups[end], labels, counts, &total);
        }
        double excess = (total.agreeing - chance * total.pairs) / (1 - chance);
        for (int32_t g = first; g < end; g++) {
            hsbmi_rates rates = model->rates[g];
            double before = rates.fidelity * rates.purity * rates.purity;
            weights[g] = rates.used ? fmax((excess + 4 * before) / (total.pairs + 4),
                                           1e-3 / layout->groups[g].size)
                                    : 0;
        }
    }
}

static void set_rates(hsbmi_model *model, const double *weights, double signal)
{
    const hsbmi_layout *layout = model->layout;
    double scale = fmax(hsbmi_scale_to_signal(layout, weights, signal), 1);
    for (int32_t g = 0; g < layout->group_count; g++) {
        double weight = fmin(scale * weights[g], fmax(fmin(weights[g], 0.95), 0.8));
        bool pure = model->kind != HSBMI_MODEL_MIXED || layout->groups[g].size == 2;
        double fidelity = pure ? weight : (1 + weight) / 2;
        if (model->rates[g].used) {
            model->rates[g] = (hsbmi_rates){fidelity, sqrt(weight / fidelity), .used = true};
        }
    }
}

hsbm_status hsbmi_model_guess(hsbm_context *context, hsbmi_model *model, const int32_t *labels,
                              bool learning, double signal)
{
    const hsbmi_layout *layout = model->layout;
    hsbmi_arena arena = {.context = context};
    double *counts = hsbmi_take(&arena, model->k, sizeof *counts);
    double *volumes = hsbmi_take(&arena, model->k, sizeof *volumes);
    int32_t *members = hsbmi_take_zeroed(&arena, model->k, sizeof *members);
    double *weights = hsbmi_take(&arena, layout->group_count, sizeof *weights);
    if (arena.failed) {
        hsbmi_arena_free(&arena);
        return hsbmi_fail_memory(context);
    }
    for (int32_t t = 0; t < model->k; t++) {
        counts[t] = 1;
        volumes[t] = (double)layout->pin_count / hsbmi_model_population(model);
    }
    for (int32_t v = 0; v < layout->vertex_count; v++) {
        if (labels[v] != HSBM_UNASSIGNED && layout->degrees[v] > 0) {
            counts[labels[v]]++;
            volumes[labels[v]] += layout->degrees[v];
        }
    }
    hsbmi_model_set_blocks(model, learning ? counts : model->shares, volumes);
    if (learning) {
        measure_weights(model, labels, members, weights);
        set_rates(model, weights, signal);
    }
    hsbmi_arena_free(&arena);
    return HSBM_OK;
}

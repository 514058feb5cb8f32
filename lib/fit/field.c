#include "fit/field.h"

#include <math.h>

#include "core/tuning.h"

/* Keeps eight factors g within a float's range. */
static const double LEAST_VOLUME = 0x1p-15;

hsbmi_field hsbmi_field_make(hsbmi_arena *arena, const hsbmi_messages *store, int32_t k)
{
    int64_t groups = store->layout->group_count;
    hsbmi_field made = {0};
    made.mixtures = hsbmi_take(arena, groups, sizeof *made.mixtures);
    made.homes = hsbmi_take_zeroed(arena, groups * store->span, sizeof(float));
    made.inverse_volumes = hsbmi_take_zeroed(arena, store->span, sizeof(float));
    made.bias = hsbmi_take(arena, store->span, sizeof(float));
    made.on_messages = hsbmi_take_zeroed(arena, store->span, sizeof(float));
    made.on_pins = hsbmi_take_zeroed(arena, k, sizeof(double));
    made.chances = hsbmi_take(arena, k, sizeof(double));
    made.prior = hsbmi_take(arena, k, sizeof(double));
    made.shift = hsbmi_take_zeroed(arena, k, sizeof(double));
    return made;
}

/* The lanes past k are ruled out even against a block that a known label rules out. */
static void set_bias(const hsbmi_field *field, const hsbmi_messages *store, int32_t k)
{
    for (int32_t t = 0; t < store->width; t++) {
        hsbmi_span_set(store, field->bias, t,
                       t < k ? HSBMI_UNITS_A_NAT * (field->prior[t] + field->shift[t])
                             : 4 * HSBMI_RULED_OUT);
    }
}

static void load_group(hsbmi_field *field, const hsbmi_messages *store, const hsbmi_model *model,
                       int32_t g)
{
    int32_t size = store->layout->groups[g].size;
    double rho = fmin(hsbmi_model_fidelity(model, g), 1 - 1e-6);
    double eta = model->rates[g].purity;
    double degree =
        (double)store->layout->groups[g].edge_count * size / hsbmi_model_population(model);
    bool damped = !store->fresh && size > HSBMI_WIDE_SIZE &&
                  size > HSBMI_SWAYING_SHARE * (double)store->layout->pin_count;
    field->mixtures[g] = (hsbmi_mixture){(float)(1 - rho), (float)fmax(1 - eta, HSBMI_LEAST_STRAY),
                                         damped ? 0.5F : 0};
    field->gain += degree * (size - 1) * rho * eta * eta;
    bool paper = model->kind == HSBMI_MODEL_PAPER;
    hsbmi_model_homes(model, size, field->chances);
    for (int32_t t = 0; t < model->k; t++) {
        double home = rho * field->chances[t];
        hsbmi_span_set(store, field->homes + (int64_t)g * store->span, t, home > 1e-12 ? home : 0);
        field->prior[t] -= paper && !store->fresh ? degree * home / model->volumes[t] : 0;
    }
}

void hsbmi_field_load(hsbmi_field *field, const hsbmi_messages *store, const hsbmi_model *model)
{
    double degree = (double)store->layout->pin_count / hsbmi_model_population(model);
    for (int32_t t = 0; t < model->k; t++) {
        /* Whole units, or rounding would bias every message alike. The prior takes the rest. */
        double units = round(field->on_pins[t] * HSBMI_UNITS_A_NAT);
        hsbmi_span_set(store, field->on_messages, t, units);
        hsbmi_span_set(store, field->inverse_volumes, t, 1 / fmax(model->volumes[t], LEAST_VOLUME));
        field->prior[t] =
            log(model->shares[t]) - degree * (field->on_pins[t] - units / HSBMI_UNITS_A_NAT);
    }
    field->gain = 0;
    for (int32_t g = 0; g < store->layout->group_count; g++) {
        load_group(field, store, model, g);
    }
    set_bias(field, store, model->k);
}

void hsbmi_field_refresh(hsbmi_field *field, const hsbmi_messages *store, const hsbmi_model *model,
                         hsbmi_beliefs *beliefs)
{
    int32_t k = model->k;
    double count = fmax(beliefs->sample_count, 1);
    hsbmi_beliefs_sample(beliefs, store, field->bias);
    for (int32_t t = 0; t < k; t++) {
        double drift = beliefs->sampled.counts[t] - beliefs->anchor[t];
        if (model->kind != HSBMI_MODEL_PAPER) {
            double volume = fmax(model->volumes[t] + drift / count, model->volumes[t] / 4);
            hsbmi_span_set(store, field->inverse_volumes, t, 1 / fmax(volume, LEAST_VOLUME));
            continue;
        }
        /* A Newton step, which allows for how the beliefs will give way, and so can't overshoot. */
        double spring = field->gain / (count * model->volumes[t] + 1);
        double give =
            (beliefs->sampled.counts[t] - beliefs->sampled.squares[t]) * k / fmax(k - 1, 1);
        double step = -(field->shift[t] + spring * drift) / (1 + spring * fmax(give, 0));
        field->shift[t] += fmin(fmax(step, -1), 1);
    }
    set_bias(field, store, k);
}

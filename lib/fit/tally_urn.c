/* The urn model's log-likelihood, as a mean over members that are drawn from their beliefs. Each
 * member meets those before it: with n of them in its block, its factor is 1 + n / (alpha v). */
#include "fit/tally.h"

static const double LARGEST_PRODUCT = 1e200;

typedef struct {
    double product, log, copies, curvature;
} factors;

/* Gives the chance that the member copied its block from another. */
static inline double add_factor(factors *sum, double excess, double chance)
{
    double fresh = 1 / (1 + excess);
    double copied = chance * excess * fresh;
    sum->copies += copied;
    sum->curvature += copied * fresh;
    if (chance != 1) {
        sum->log += chance * logf((float)(1 + excess));
    } else if ((sum->product *= 1 + excess) > LARGEST_PRODUCT) {
        sum->log += log(sum->product);
        sum->product = 1;
    }
    return copied;
}

static void add_labels(const hsbmi_tally_space *space, const int32_t *pins, int32_t size,
                       double odds, factors *sum)
{
    const int32_t *labels = space->beliefs->labels;
    factors own = *sum;
    for (int32_t j = 0; j < size; j++) {
        __builtin_prefetch(&labels[hsbmi_pin_ahead(space->model->layout, pins + j)]);
        int32_t t = labels[pins[j]];
        if (t != HSBM_UNASSIGNED) {
            double excess = odds * space->sums[t].first++ * space->inverse_volumes[t];
            space->copies[t] += add_factor(&own, excess, 1);
        }
    }
    for (int32_t j = 0; j < size; j++) {
        int32_t t = labels[pins[j]];
        space->sums[t != HSBM_UNASSIGNED ? t : 0].first = 0;
    }
    *sum = own;
}

/* The sums are the mean of n, and the chance that it is above 0. If it is, it is taken to be at its
 * mean, which is exact for pairs and for certain beliefs. */
static void add_beliefs(const hsbmi_tally_space *space, const int32_t *pins, int32_t size,
                        double odds, factors *sum)
{
    int32_t touched = 0;
    for (int32_t j = 0; j < size; j++) {
        hsbmi_fetch_chances(space->beliefs, hsbmi_pin_ahead(space->model->layout, pins + j));
        int32_t count = hsbmi_list_chances(space->beliefs, pins[j], space->chances);
        for (const hsbmi_chance *one = space->chances; one < space->chances + count; one++) {
            hsbmi_block_sums *met = &space->sums[one->block];
            if (met->first > 0) {
                double excess =
                    odds * space->inverse_volumes[one->block] * met->first / met->second;
                add_factor(sum, excess, one->chance * met->second);
            } else {
                space->touched[touched++] = one->block;
            }
            met->first += one->chance;
            met->second += one->chance * (1 - met->second);
        }
    }
    while (touched > 0) {
        space->sums[space->touched[--touched]] = (hsbmi_block_sums){0};
    }
}

void hsbmi_tally_urn(const hsbmi_tally_space *space, int32_t group, hsbmi_stride taken,
                     hsbmi_group_tally *tally)
{
    const hsbmi_layout *layout = space->model->layout;
    int32_t size = layout->groups[group].size;
    double odds = exp(hsbmi_log_odds(hsbmi_model_fidelity(space->model, group)));
    factors seen = {.product = 1};
    for (int64_t e = taken.first; e < taken.end; e += taken.step) {
        const int32_t *pins = hsbmi_group_pins(layout, &layout->groups[group], e);
        if (space->beliefs->probabilities) {
            add_beliefs(space, pins, size, odds, &seen);
        } else {
            add_labels(space, pins, size, odds, &seen);
        }
    }
    factors one_block = {.product = 1};
    for (int32_t j = 1; j < size; j++) {
        add_factor(&one_block, odds * j, 1);
    }
    double count = (double)hsbmi_task_count(taken.end - taken.first, taken.step);
    tally->likelihood =
        seen.log + log(seen.product) - count * (one_block.log + log(one_block.product));
    tally->slope = seen.copies - count * one_block.copies;
    tally->curvature = count * one_block.curvature - seen.curvature;
}

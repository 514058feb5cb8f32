/* The handle, and what it prepares so that assigning never has to look at all of it. */
#include "keep/model.h"

#include <string.h>

#include "core/batches.h"
#include "fit/posterior.h"

hsbm_status hsbmi_kept_alloc(hsbm_context *context, hsbm_partition *partition, int32_t order_count,
                             hsbm_model **model)
{
    hsbm_model *made = hsbmi_alloc(context, 1, sizeof *made);
    if (!made) {
        hsbm_partition_free(partition);
        return hsbmi_fail_memory(context);
    }
    *made = (hsbm_model){partition, .order_count = order_count};
    made->orders = hsbmi_alloc(context, order_count, sizeof *made->orders);
    made->blocks = hsbmi_alloc(context, partition->k, sizeof *made->blocks);
    made->roles = hsbmi_alloc(context, partition->vertex_count, sizeof *made->roles);
    if (!made->orders || !made->blocks || !made->roles) {
        hsbm_model_free(made);
        return hsbmi_fail_memory(context);
    }
    *model = made;
    return HSBM_OK;
}

void hsbm_model_free(hsbm_model *model)
{
    if (model) {
        hsbm_partition_free(model->partition);
        hsbm_partition_free(model->beliefs);
        hsbmi_free(model->orders);
        hsbmi_free(model->blocks);
        hsbmi_free(model->roles);
        hsbmi_free(model);
    }
}

const hsbm_partition *hsbm_model_partition(const hsbm_model *model)
{
    return model ? model->partition : NULL;
}

static void sum_up_blocks(hsbm_model *model, double *shares, hsbmi_chance *chances)
{
    int32_t k = model->partition->k;
    for (int32_t t = 0; t < k; t++) {
        shares[t] = model->blocks[t].share;
        model->total_share += shares[t];
        model->total_field += shares[t] * model->blocks[t].field;
    }
    model->prior_count = hsbmi_list_prior(shares, k, HSBMI_MOST_HEARD, chances);
    memcpy(model->prior, chances, (size_t)model->prior_count * sizeof *chances);
}

/* Bare labels become certain, and a long row keeps its likeliest blocks. */
static hsbm_status shorten_beliefs(hsbm_context *context, hsbm_model *model, hsbmi_chance *chances)
{
    const hsbm_partition *fit = model->partition;
    int32_t stored = fit->k < HSBMI_MOST_HEARD ? fit->k : HSBMI_MOST_HEARD;
    hsbm_status status = hsbmi_partition_alloc_posterior(context, fit->vertex_count, fit->k, stored,
                                                         &model->beliefs);
    for (int32_t v = 0; v < fit->vertex_count && status == HSBM_OK; v++) {
        int32_t label = fit->labels[v];
        int32_t count = hsbmi_list_chances(fit, v, chances);
        if (label == HSBM_UNASSIGNED) {
            count = model->prior_count;
            memcpy(chances, model->prior, sizeof model->prior);
        } else if (fit->probabilities && hsbmi_confidence_of(fit, v) <= 0x1p-14F) {
            chances[count++] = (hsbmi_chance){label, fmaxf(hsbmi_confidence_of(fit, v), 0x1p-40F)};
        }
        hsbmi_store_chances(model->beliefs, v, label, chances, count);
        status = hsbmi_progress_at(context, "preparing the model", v, fit->vertex_count);
    }
    return status;
}

static hsbm_status prepare(hsbm_context *context, hsbm_model *model)
{
    hsbm_partition *fit = model->partition;
    hsbmi_arena arena = {.context = context};
    double *shares = hsbmi_take(&arena, fit->k, sizeof *shares);
    hsbmi_chance *chances = hsbmi_take(&arena, (int64_t)fit->k + HSBMI_MOST_HEARD, sizeof *chances);
    hsbm_status status = arena.failed ? hsbmi_fail_memory(context) : HSBM_OK;
    if (status == HSBM_OK) {
        sum_up_blocks(model, shares, chances);
        if (fit->probabilities && fit->stored <= HSBMI_MOST_HEARD) {
            model->beliefs = hsbmi_retain(fit);
        } else {
            status = shorten_beliefs(context, model, chances);
        }
    }
    hsbmi_arena_free(&arena);
    return status;
}

hsbm_status hsbmi_kept_finish(hsbm_context *context, hsbm_status status, hsbm_model *made,
                              hsbm_model **model)
{
    status = status == HSBM_OK ? prepare(context, made) : status;
    if (status != HSBM_OK) {
        hsbm_model_free(made);
        return status;
    }
    *model = made;
    return HSBM_OK;
}

const hsbmi_kept_order *hsbmi_kept_order_near(const hsbm_model *model, int32_t size)
{
    int32_t low = 0;
    for (int32_t high = model->order_count - 1; low < high;) {
        int32_t middle = low + (high - low) / 2;
        const hsbmi_kept_order *pair = &model->orders[middle];
        if ((int64_t)size * size > (int64_t)pair[0].size * pair[1].size) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return model->order_count > 0 ? &model->orders[low] : NULL;
}

/* The handle, and what it prepares so that assigning never has to look at all of it. */
#include "keep/model.h"

#include <hsbm/params.h>

#include "core/batches.h"

hsbm_status hsbmi_kept_alloc(hsbm_context *context, hsbm_partition *partition, hsbm_model **model)
{
    hsbm_model *made = hsbmi_alloc(context, 1, sizeof *made);
    if (!made) {
        hsbm_partition_free(partition);
        return hsbmi_fail_memory(context);
    }
    *made = (hsbm_model){.partition = partition};
    made->blocks = hsbmi_alloc(context, partition->k, sizeof *made->blocks);
    made->roles = hsbmi_alloc(context, partition->vertex_count, sizeof *made->roles);
    if (!made->blocks || !made->roles) {
        hsbm_model_free(made);
        return hsbmi_fail_memory(context);
    }
    *model = made;
    return HSBM_OK;
}

hsbm_status hsbmi_kept_alloc_regions(hsbm_context *context, int32_t count, hsbm_model *model)
{
    model->regions = hsbmi_alloc_zeroed(context, count, sizeof *model->regions);
    model->region_count = model->regions ? count : 0;
    return model->regions ? HSBM_OK : hsbmi_fail_memory(context);
}

void hsbm_model_free(hsbm_model *model)
{
    if (model) {
        hsbm_partition_free(model->partition);
        hsbm_partition_free(model->beliefs);
        for (int32_t r = 0; r < model->region_count; r++) {
            hsbmi_free(model->regions[r].orders);
        }
        hsbmi_free(model->regions);
        hsbmi_free(model->blocks);
        hsbmi_free(model->roles);
        hsbmi_free(model);
    }
}

const hsbm_partition *hsbm_model_partition(const hsbm_model *model)
{
    return model ? model->partition : NULL;
}

static void offer_block(hsbmi_prior *prior, int32_t block, double share)
{
    hsbmi_chance next = {block, (float)share};
    for (int32_t place = 0; place < prior->count; place++) {
        if (next.chance > prior->chances[place].chance) {
            hsbmi_chance passed = prior->chances[place];
            prior->chances[place] = next;
            next = passed;
        }
    }
    if (prior->count < HSBMI_MOST_HEARD) {
        prior->chances[prior->count++] = next;
    }
}

static void sum_up_blocks(hsbm_model *model)
{
    for (int32_t t = 0; t < model->partition->k; t++) {
        const hsbmi_kept_block *block = &model->blocks[t];
        hsbmi_region *region = &model->regions[block->region];
        region->total_share += block->share;
        region->total_field += block->share * block->field;
        offer_block(&region->prior, t, block->share);
        offer_block(&model->prior, t,
                    fmax(hsbm_params_share(model->partition->params, t), 0x1p-60));
    }
}

void hsbmi_store_prior(hsbm_partition *partition, int32_t vertex, hsbmi_prior prior, float scale)
{
    for (int32_t i = 0; i < prior.count; i++) {
        prior.chances[i].chance *= scale;
    }
    hsbmi_store_chances(partition, vertex, HSBM_UNASSIGNED, prior.chances, prior.count);
}

/* Bare labels become certain, and a long row keeps its label and its likeliest blocks. */
static hsbm_status shorten_beliefs(hsbm_context *context, hsbm_model *model)
{
    const hsbm_partition *fit = model->partition;
    int32_t stored = fit->k < HSBMI_MOST_HEARD ? fit->k : HSBMI_MOST_HEARD;
    hsbmi_chance *chances = hsbmi_alloc(context, fit->stored + 1LL, sizeof *chances);
    hsbm_status status = chances ? hsbmi_partition_alloc_posterior(context, fit->vertex_count,
                                                                   fit->k, stored, &model->beliefs)
                                 : hsbmi_fail_memory(context);
    for (int32_t v = 0; v < fit->vertex_count && status == HSBM_OK; v++) {
        int32_t label = fit->labels[v];
        int32_t count = hsbmi_list_chances(fit, v, chances);
        if (fit->probabilities && hsbmi_confidence_of(fit, v) <= HSBMI_LEAST_HEARD) {
            chances[count++] = (hsbmi_chance){label, fmaxf(hsbmi_confidence_of(fit, v), 0x1p-40F)};
        }
        if (label == HSBM_UNASSIGNED) {
            hsbmi_store_prior(model->beliefs, v, model->prior, 1);
        } else {
            hsbmi_store_chances(model->beliefs, v, label, chances, count);
        }
        status = hsbmi_progress_at(context, HSBMI_PREPARING, v, fit->vertex_count);
    }
    hsbmi_free(chances);
    return status;
}

static hsbm_status prepare(hsbm_context *context, hsbm_model *model)
{
    sum_up_blocks(model);
    if (!model->partition->probabilities || model->partition->stored > HSBMI_MOST_HEARD) {
        return shorten_beliefs(context, model);
    }
    model->beliefs = hsbmi_retain(model->partition);
    return HSBM_OK;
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

const hsbmi_kept_order *hsbmi_order_near(const hsbmi_region *region, int32_t size)
{
    int32_t low = 0;
    for (int32_t high = region->order_count - 1; low < high;) {
        int32_t middle = low + (high - low) / 2;
        const hsbmi_kept_order *pair = &region->orders[middle];
        if ((int64_t)size * size > (int64_t)pair[0].size * pair[1].size) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return region->order_count > 0 ? &region->orders[low] : NULL;
}

/* A model to bytes. decode.c reads the same fields in the same order. */
#include "core/context.h"
#include "data/params.h"
#include "keep/format.h"

/* Orders are listed by layer and size, and a hypergraph has only this layer. */
enum {
    LAYER = 0
};

static void encode_params(hsbmi_pen *pen, const hsbm_params *params)
{
    hsbmi_pen_real(pen, params->weight_power);
    for (int32_t t = 0; t < params->k; t++) {
        hsbmi_pen_real(pen, hsbm_params_share(params, t));
    }
    hsbmi_pen_int(pen, params->order_count);
    for (int32_t i = 0; i < params->order_count; i++) {
        const hsbmi_order *order = &params->orders[i];
        const double rates[] = {order->a, order->b, order->degree, order->fidelity, order->purity};
        hsbmi_pen_int(pen, LAYER);
        hsbmi_pen_int(pen, order->order);
        hsbmi_pen_int(pen, order->set_by_degree);
        hsbmi_pen_array(pen, rates, sizeof rates / sizeof *rates, sizeof *rates);
    }
}

static int32_t flags_of(const hsbm_partition *level)
{
    return level->structure_found * HSBMI_SAVED_STRUCTURE |
           level->converged * HSBMI_SAVED_CONVERGED | level->complete * HSBMI_SAVED_COMPLETE |
           level->propagated * HSBMI_SAVED_PROPAGATED |
           level->params->degree_corrected * HSBMI_SAVED_DEGREE_CORRECTED |
           level->params->urn * HSBMI_SAVED_URN |
           (level->stabilities ? HSBMI_SAVED_STABILITIES : 0);
}

static void encode_level(hsbmi_pen *pen, const hsbm_partition *level)
{
    int32_t stored = level->probabilities ? level->stored : 0;
    int64_t places = (int64_t)level->vertex_count * stored;
    hsbmi_pen_int(pen, level->k);
    hsbmi_pen_int(pen, stored);
    hsbmi_pen_int(pen, flags_of(level));
    hsbmi_pen_real(pen, level->score);
    hsbmi_pen_real(pen, level->rank);
    hsbmi_pen_real(pen, level->expected_accuracy);
    encode_params(pen, level->params);
    hsbmi_pen_array(pen, level->stabilities, level->stabilities ? level->k + 1LL : 0,
                    sizeof(double));
    hsbmi_pen_array(pen, level->labels, level->vertex_count, sizeof(int32_t));
    hsbmi_pen_array(pen, level->probabilities, places, sizeof(float));
    hsbmi_pen_array(pen, level->blocks, level->blocks ? places : 0, sizeof(int32_t));
}

static void encode_region(hsbmi_pen *pen, const hsbmi_region *region)
{
    hsbmi_pen_int(pen, region->kind);
    hsbmi_pen_real(pen, region->typical_weight);
    hsbmi_pen_real(pen, region->weight_power);
    hsbmi_pen_int(pen, region->order_count);
    for (int32_t i = 0; i < region->order_count; i++) {
        hsbmi_pen_int(pen, LAYER);
        hsbmi_pen_int(pen, region->orders[i].size);
        hsbmi_pen_real(pen, region->orders[i].fidelity);
        hsbmi_pen_real(pen, region->orders[i].purity);
        hsbmi_pen_real(pen, region->orders[i].log_mass);
    }
}

static void encode_laws(hsbmi_pen *pen, const hsbm_model *model)
{
    hsbmi_pen_int(pen, model->region_count);
    for (int32_t r = 0; r < model->region_count; r++) {
        encode_region(pen, &model->regions[r]);
    }
    for (int32_t t = 0; t < model->partition->k; t++) {
        hsbmi_pen_int(pen, model->blocks[t].region);
        hsbmi_pen_real(pen, model->blocks[t].share);
        hsbmi_pen_real(pen, model->blocks[t].volume);
        hsbmi_pen_real(pen, model->blocks[t].field);
    }
    hsbmi_pen_array(pen, model->roles, model->partition->vertex_count, 1);
    hsbmi_pen_pad(pen);
}

void hsbmi_encode_fit(hsbmi_pen *pen, const hsbm_model *model)
{
    const hsbm_partition *fit = model->partition;
    int32_t count = hsbm_partition_level_count(fit);
    hsbmi_pen_int(pen, fit->vertex_count);
    hsbmi_pen_int(pen, count);
    hsbmi_pen_int(pen, fit->level);
    for (int32_t level = 0; level < count; level++) {
        encode_level(pen, level == fit->level ? fit : fit->levels->partitions[level]);
    }
    encode_laws(pen, model);
}

static int64_t encode(const hsbm_model *model, char *bytes)
{
    hsbmi_pen pen = {bytes, 0};
    hsbmi_frame_open(&pen);
    hsbmi_encode_fit(&pen, model);
    hsbmi_frame_close(&pen);
    return pen.size;
}

int64_t hsbm_model_byte_count(const hsbm_model *model)
{
    return model ? encode(model, NULL) : 0;
}

hsbm_status hsbm_model_copy_bytes(hsbm_context *context, const hsbm_model *model, char *bytes,
                                  int64_t byte_count)
{
    if (!context || !model) {
        return hsbmi_fail_null(context, "model");
    }
    hsbm_status status =
        hsbmi_check_array(context, "bytes", bytes, byte_count, encode(model, NULL));
    if (status == HSBM_OK) {
        encode(model, bytes);
    }
    return status;
}

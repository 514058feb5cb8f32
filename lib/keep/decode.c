/* Bytes to a model. A checksum can be forged, so every number that indexes or divides is checked.
 */
#include <float.h>
#include <string.h>

#include "core/context.h"
#include "data/params.h"
#include "data/partition.h"
#include "keep/format.h"

enum {
    PARAMS_ORDER_SIZE = 3 * 4 + 5 * 8,
    LAW_SIZE = 2 * 4 + 3 * 8
};

/* Wider than any fit's, and narrow enough that assigning stays within a float. */
static const double LEAST_VOLUME = 1e-15;
static const double MOST_NATS = 1e15;
static const double MOST_POWER = 8;

/* Rounding can leave a probability a little above 1. */
static const float MOST_CHANCE = 1.001F;

static int32_t decode_size(hsbmi_scanner *scanner, int32_t previous)
{
    if (hsbmi_scan_int(scanner, 0, INT32_MAX, "a layer") > 0) {
        scanner->status = hsbmi_fail(scanner->context, HSBM_ERROR_FORMAT,
                                     "%s: the model has several layers, and needs a newer libhsbm",
                                     scanner->name);
    }
    int32_t size = hsbmi_scan_int(scanner, 2, INT32_MAX, "an order");
    hsbmi_scan_require(scanner, size > previous, "the orders don't rise");
    return size;
}

static void decode_shares(hsbmi_scanner *scanner, hsbm_params *params)
{
    params->shares = hsbmi_scan_room(scanner, params->k, sizeof *params->shares);
    bool equal = true;
    for (int32_t t = 0; params->shares && t < params->k; t++) {
        params->shares[t] = hsbmi_scan_real(scanner, DBL_MIN, 1, "a share");
        equal &= params->shares[t] == 1.0 / params->k;
    }
    if (equal) {
        hsbmi_free(params->shares);
        params->shares = NULL;
    }
}

static void decode_orders(hsbmi_scanner *scanner, hsbm_params *params)
{
    int32_t count = hsbmi_scan_int(scanner, 0, INT32_MAX, "the count of orders");
    hsbmi_scan_has(scanner, count, PARAMS_ORDER_SIZE);
    hsbmi_order *orders = hsbmi_scan_room(scanner, count, sizeof *orders);
    if (!orders) {
        return;
    }
    hsbmi_free(params->orders);
    params->orders = orders;
    params->order_capacity = params->order_count = count;
    for (int32_t i = 0; i < count; i++) {
        orders[i].order = decode_size(scanner, i > 0 ? orders[i - 1].order : 0);
        orders[i].set_by_degree = hsbmi_scan_int(scanner, 0, 1, "an order's flag");
        orders[i].a = hsbmi_scan_real(scanner, 0, INFINITY, "a");
        orders[i].b = hsbmi_scan_real(scanner, 0, DBL_MAX, "b");
        orders[i].degree = hsbmi_scan_real(scanner, 0, INFINITY, "a mean degree");
        orders[i].fidelity = hsbmi_scan_real(scanner, 0, 1, "a fidelity");
        orders[i].purity = hsbmi_scan_real(scanner, 0, 1, "a purity");
    }
}

static void decode_params(hsbmi_scanner *scanner, int32_t flags, hsbm_partition *level)
{
    if (hsbmi_scan_has(scanner, level->k, sizeof(double)) &&
        hsbmi_scan_step(scanner, hsbm_params_new(scanner->context, level->k, &level->params))) {
        level->params->degree_corrected = flags & HSBMI_SAVED_DEGREE_CORRECTED;
        level->params->fitted = level->stored > 0;
        level->params->urn = flags & HSBMI_SAVED_URN;
        level->params->weight_power =
            hsbmi_scan_real(scanner, -MOST_POWER, MOST_POWER, "the weights' power");
        decode_shares(scanner, level->params);
        decode_orders(scanner, level->params);
    }
}

static bool are_within(const int32_t *numbers, int64_t count, int32_t least, int32_t end)
{
    uint32_t outside = 0;
    for (int64_t i = 0; i < count; i++) {
        outside |= (numbers[i] < least) | (numbers[i] >= end);
    }
    return !outside;
}

static bool are_chances(const float *chances, int64_t count)
{
    uint32_t inside = 1;
    for (int64_t i = 0; i < count; i++) {
        inside &= (chances[i] >= 0) & (chances[i] <= MOST_CHANCE);
    }
    return inside;
}

/* The label comes first, and an unused place has no chance. */
static bool are_rows_sound(const hsbm_partition *level)
{
    uint32_t sound = 1;
    for (int64_t v = 0, at = 0; v < level->vertex_count; v++) {
        sound &= level->blocks[at] == level->labels[v];
        for (int64_t end = at + level->stored; at < end; at++) {
            sound &= (level->blocks[at] != HSBM_UNASSIGNED) | (level->probabilities[at] == 0);
        }
    }
    return sound;
}

static void decode_beliefs(hsbmi_scanner *scanner, hsbm_partition *level)
{
    int64_t places = (int64_t)level->vertex_count * level->stored;
    int32_t least = level->probabilities ? 0 : HSBM_UNASSIGNED;
    hsbmi_scan_array(scanner, level->labels, level->vertex_count, sizeof(int32_t));
    if (scanner->status == HSBM_OK) {
        hsbmi_scan_require(scanner, are_within(level->labels, level->vertex_count, least, level->k),
                           "a label is out of range");
    }
    hsbmi_scan_array(scanner, level->probabilities, places, sizeof(float));
    if (scanner->status == HSBM_OK) {
        hsbmi_scan_require(scanner, are_chances(level->probabilities, places),
                           "a probability is out of range");
    }
    hsbmi_scan_array(scanner, level->blocks, level->blocks ? places : 0, sizeof(int32_t));
    if (scanner->status == HSBM_OK && level->blocks) {
        hsbmi_scan_require(scanner,
                           are_within(level->blocks, places, HSBM_UNASSIGNED, level->k) &&
                               are_rows_sound(level),
                           "a vertex's blocks don't fit its label or its probabilities");
    }
}

/* Free the level also after a failure. */
static void decode_level(hsbmi_scanner *scanner, int32_t n, hsbm_partition **level)
{
    int32_t k = hsbmi_scan_int(scanner, 1, INT32_MAX, "k");
    int32_t stored = hsbmi_scan_int(scanner, 0, k, "the count of probabilities");
    int32_t flags = hsbmi_scan_int(scanner, 0, HSBMI_SAVED_ALL, "a level's flag");
    if (!hsbmi_scan_has(scanner, n, (stored + 1LL) * (int64_t)sizeof(float))) {
        return;
    }
    scanner->status = stored > 0
                          ? hsbmi_partition_alloc_posterior(scanner->context, n, k, stored, level)
                          : hsbmi_partition_alloc(scanner->context, n, k, level);
    if (scanner->status != HSBM_OK) {
        return;
    }
    hsbm_partition *made = *level;
    made->structure_found = flags & HSBMI_SAVED_STRUCTURE;
    made->converged = flags & HSBMI_SAVED_CONVERGED;
    made->complete = flags & HSBMI_SAVED_COMPLETE;
    made->propagated = flags & HSBMI_SAVED_PROPAGATED;
    hsbmi_scan_array(scanner, &made->score, 1, sizeof(double));
    hsbmi_scan_array(scanner, &made->rank, 1, sizeof(double));
    hsbmi_scan_array(scanner, &made->expected_accuracy, 1, sizeof(double));
    decode_params(scanner, flags, made);
    if (flags & HSBMI_SAVED_STABILITIES) {
        made->stabilities = hsbmi_scan_room(scanner, k + 1LL, sizeof(double));
        hsbmi_scan_array(scanner, made->stabilities, k + 1LL, sizeof(double));
    }
    decode_beliefs(scanner, made);
}

/* NULL after a failure. */
static hsbm_partition *decode_partition(hsbmi_scanner *scanner)
{
    hsbmi_levels levels = {0};
    int32_t n = hsbmi_scan_int(scanner, 1, INT32_MAX, "the count of vertices");
    levels.count = hsbmi_scan_int(scanner, 1, HSBMI_MOST_LEVELS, "the count of levels");
    levels.chosen = hsbmi_scan_int(scanner, 0, levels.count - 1, "the level");
    for (int32_t level = 0; level < levels.count && scanner->status == HSBM_OK; level++) {
        decode_level(scanner, n, &levels.partitions[level]);
        if (scanner->status == HSBM_OK) {
            scanner->status =
                hsbmi_progress(scanner->context, "reading", (level + 1.0) / levels.count);
        }
    }
    hsbm_partition *made = NULL;
    if (scanner->status == HSBM_OK) {
        scanner->status = hsbmi_levels_open(scanner->context, &levels, &made);
    }
    hsbmi_levels_clear(&levels);
    return made;
}

static void decode_region(hsbmi_scanner *scanner, hsbmi_region *region)
{
    region->kind = hsbmi_scan_int(scanner, HSBMI_MODEL_PAPER, HSBMI_MODEL_URN, "the kind of model");
    region->typical_weight = hsbmi_scan_real(scanner, DBL_TRUE_MIN, DBL_MAX, "the typical weight");
    region->weight_power = hsbmi_scan_real(scanner, -MOST_POWER, MOST_POWER, "the weights' power");
    region->order_count = hsbmi_scan_int(scanner, 0, INT32_MAX, "the count of orders");
    hsbmi_scan_has(scanner, region->order_count, LAW_SIZE);
    region->orders = hsbmi_scan_room(scanner, region->order_count, sizeof *region->orders);
    for (int32_t i = 0; region->orders && i < region->order_count; i++) {
        hsbmi_kept_order *order = &region->orders[i];
        order->size = decode_size(scanner, i > 0 ? order[-1].size : 0);
        order->fidelity = hsbmi_scan_real(scanner, 0, 1, "a fidelity");
        order->purity = hsbmi_scan_real(scanner, 0, 1, "a purity");
        order->log_mass = hsbmi_scan_real(scanner, -MOST_NATS, MOST_NATS, "a mass");
    }
}

static void decode_blocks(hsbmi_scanner *scanner, hsbm_model *model)
{
    bool *has_share = hsbmi_scan_room(scanner, model->region_count, sizeof *has_share);
    if (!has_share) {
        return;
    }
    memset(has_share, 0, model->region_count * sizeof *has_share);
    for (int32_t t = 0; t < model->partition->k; t++) {
        hsbmi_kept_block *block = &model->blocks[t];
        block->region = hsbmi_scan_int(scanner, 0, model->region_count - 1, "a block's region");
        block->share = hsbmi_scan_real(scanner, 0, 1, "a share");
        block->volume = hsbmi_scan_real(scanner, LEAST_VOLUME, 1, "a volume");
        block->field = hsbmi_scan_real(scanner, -MOST_NATS, MOST_NATS, "a field");
        has_share[block->region] |= block->share >= LEAST_VOLUME;
    }
    hsbmi_scan_require(scanner, !memchr(has_share, 0, model->region_count * sizeof *has_share),
                       "a region has no block with a share");
    hsbmi_free(has_share);
}

static void decode_laws(hsbmi_scanner *scanner, hsbm_model *model)
{
    int32_t count = hsbmi_scan_int(scanner, 1, model->partition->k, "the count of regions");
    if (scanner->status == HSBM_OK) {
        scanner->status = hsbmi_kept_alloc_regions(scanner->context, count, model);
    }
    for (int32_t r = 0; r < model->region_count; r++) {
        decode_region(scanner, &model->regions[r]);
    }
    decode_blocks(scanner, model);
    int32_t n = model->partition->vertex_count;
    hsbmi_scan_array(scanner, model->roles, n, 1);
    bool known = true;
    for (int32_t v = 0; v < n && scanner->status == HSBM_OK; v++) {
        known &= model->roles[v] < HSBMI_ROLE_COUNT;
    }
    hsbmi_scan_require(scanner, known, "a vertex's role is out of range");
    hsbmi_scan_pad(scanner);
}

hsbm_status hsbmi_decode_fit(hsbmi_scanner *scanner, hsbm_model **model)
{
    hsbm_partition *fit = decode_partition(scanner);
    hsbm_model *made = NULL;
    if (fit && hsbmi_scan_step(scanner, hsbmi_kept_alloc(scanner->context, fit, &made))) {
        decode_laws(scanner, made);
    }
    return scanner->status = hsbmi_kept_finish(scanner->context, scanner->status, made, model);
}

hsbm_status hsbm_model_from_bytes(hsbm_context *context, const char *bytes, int64_t byte_count,
                                  hsbm_model **model)
{
    if (!context || !model) {
        return hsbmi_fail_null(context, "model");
    }
    if (byte_count < 0 || (!bytes && byte_count > 0)) {
        return hsbmi_fail(context, HSBM_ERROR_ARGUMENT, "bytes is NULL, or its length is negative");
    }
    hsbmi_scanner scanner = hsbmi_frame_enter(context, "the input", bytes, byte_count);
    return hsbmi_decode_fit(&scanner, model);
}

#include "data/partition.h"

#include <math.h>
#include <string.h>

#include <hsbm/stability.h>

#include "core/context.h"
#include "data/params.h"

hsbm_status hsbmi_partition_alloc(hsbm_context *context, int32_t vertex_count, int32_t k,
                                  hsbm_partition **partition)
{
    hsbm_partition *made = hsbmi_alloc(context, 1, sizeof *made);
    int32_t *labels = made ? hsbmi_alloc(context, vertex_count, sizeof *labels) : NULL;
    if (!labels) {
        hsbmi_free(made);
        return hsbmi_fail_memory(context);
    }
    *made = (hsbm_partition){.vertex_count = vertex_count,
                             .k = k,
                             .labels = labels,
                             .expected_accuracy = NAN,
                             .score = NAN,
                             .structure_found = true,
                             .converged = true};
    *partition = made;
    return HSBM_OK;
}

static hsbm_status check_labels(hsbm_context *context, int32_t k, const int32_t *labels,
                                int64_t count)
{
    if (count < 0 || count > INT32_MAX) {
        return hsbmi_fail(context, HSBM_ERROR_ARGUMENT,
                          "label_count is %lld, but must be from 0 to %d", (long long)count,
                          INT32_MAX);
    }
    for (int32_t vertex = 0; vertex < count; vertex++) {
        if (labels[vertex] < HSBM_UNASSIGNED || labels[vertex] >= k) {
            return hsbmi_fail(context, HSBM_ERROR_ARGUMENT,
                              "vertex %d has label %d, which is outside [0, %d) and not "
                              "HSBM_UNASSIGNED",
                              vertex, labels[vertex], k);
        }
    }
    return HSBM_OK;
}

hsbm_status hsbm_partition_new(hsbm_context *context, int32_t k, const int32_t *labels,
                               int64_t label_count, hsbm_partition **partition)
{
    if (!context || !partition || (!labels && label_count != 0)) {
        return hsbmi_fail_null(context, "labels and partition");
    }
    hsbm_status status = hsbmi_check_k(context, k);
    if (status == HSBM_OK) {
        status = check_labels(context, k, labels, label_count);
    }
    if (status == HSBM_OK) {
        status = hsbmi_partition_alloc(context, (int32_t)label_count, k, partition);
    }
    if (status == HSBM_OK && labels) {
        memcpy((*partition)->labels, labels, (size_t)label_count * sizeof *labels);
    }
    return status;
}

void hsbm_partition_free(hsbm_partition *partition)
{
    if (!hsbmi_drop(partition)) {
        return;
    }
    if (hsbmi_drop(partition->levels)) {
        hsbmi_levels_clear(partition->levels);
        hsbmi_free(partition->levels);
    }
    hsbm_params_free(partition->params);
    hsbmi_release_array(partition->labels);
    hsbmi_release_array(partition->probabilities);
    hsbmi_release_array(partition->blocks);
    hsbmi_release_array(partition->stabilities);
    hsbmi_free(partition);
}

int32_t hsbm_partition_vertex_count(const hsbm_partition *partition)
{
    return partition ? partition->vertex_count : 0;
}

int32_t hsbm_partition_k(const hsbm_partition *partition)
{
    return partition ? partition->k : 0;
}

hsbm_status hsbm_partition_copy_labels(hsbm_context *context, const hsbm_partition *partition,
                                       int32_t *labels, int64_t label_count)
{
    if (!context || !partition) {
        return hsbmi_fail_null(context, "partition");
    }
    hsbm_status status =
        hsbmi_check_array(context, "labels", labels, label_count, partition->vertex_count);
    if (status == HSBM_OK && labels) {
        memcpy(labels, partition->labels, (size_t)label_count * sizeof *labels);
    }
    return status;
}

int32_t hsbm_partition_has_posterior(const hsbm_partition *partition)
{
    return partition && partition->probabilities;
}

static hsbm_status check_posterior(hsbm_context *context, const hsbm_partition *partition)
{
    if (!partition->probabilities) {
        return hsbmi_fail(context, HSBM_ERROR_ARGUMENT,
                          "the partition has no posterior: only the recipe auto's correction "
                          "gives one");
    }
    return HSBM_OK;
}

hsbm_status hsbm_partition_copy_confidences(hsbm_context *context, const hsbm_partition *partition,
                                            double *confidences, int64_t confidence_count)
{
    if (!context || !partition) {
        return hsbmi_fail_null(context, "partition");
    }
    hsbm_status status = check_posterior(context, partition);
    if (status == HSBM_OK) {
        status = hsbmi_check_array(context, "confidences", confidences, confidence_count,
                                   partition->vertex_count);
    }
    for (int32_t vertex = 0; status == HSBM_OK && vertex < confidence_count; vertex++) {
        confidences[vertex] = hsbmi_confidence_of(partition, vertex);
    }
    return status;
}

static void expand_row(const hsbm_partition *partition, int32_t vertex, double *row)
{
    const float *stored = partition->probabilities + (int64_t)vertex * partition->stored;
    if (!partition->blocks) {
        for (int32_t block = 0; block < partition->k; block++) {
            row[block] = stored[block];
        }
        return;
    }
    const int32_t *blocks = partition->blocks + (int64_t)vertex * partition->stored;
    double remainder = 1;
    int32_t others = partition->k;
    for (int32_t place = 0; place < partition->stored; place++) {
        if (blocks[place] != HSBM_UNASSIGNED) {
            remainder -= stored[place];
            others--;
        }
    }
    double each = others > 0 && remainder > 0 ? remainder / others : 0;
    for (int32_t block = 0; block < partition->k; block++) {
        row[block] = each;
    }
    for (int32_t place = 0; place < partition->stored; place++) {
        if (blocks[place] != HSBM_UNASSIGNED) {
            row[blocks[place]] = stored[place];
        }
    }
}

hsbm_status hsbm_partition_copy_probabilities(hsbm_context *context,
                                              const hsbm_partition *partition, int32_t first_vertex,
                                              int32_t vertex_count, double *probabilities,
                                              int64_t probability_count)
{
    if (!context || !partition) {
        return hsbmi_fail_null(context, "partition");
    }
    if (first_vertex < 0 || vertex_count < 0 ||
        vertex_count > partition->vertex_count - first_vertex) {
        return hsbmi_fail(context, HSBM_ERROR_ARGUMENT,
                          "%d vertices from vertex %d on are not all inside [0, %d)", vertex_count,
                          first_vertex, partition->vertex_count);
    }
    hsbm_status status = check_posterior(context, partition);
    if (status == HSBM_OK) {
        status = hsbmi_check_array(context, "probabilities", probabilities, probability_count,
                                   (int64_t)vertex_count * partition->k);
    }
    for (int32_t i = 0; status == HSBM_OK && probabilities && i < vertex_count; i++) {
        expand_row(partition, first_vertex + i, probabilities + (int64_t)i * partition->k);
    }
    return status;
}

double hsbm_partition_expected_accuracy(const hsbm_partition *partition)
{
    return partition ? partition->expected_accuracy : NAN;
}

double hsbm_partition_score(const hsbm_partition *partition)
{
    return partition ? partition->score : NAN;
}

int32_t hsbm_partition_structure_found(const hsbm_partition *partition)
{
    return partition && partition->structure_found;
}

int32_t hsbm_partition_converged(const hsbm_partition *partition)
{
    return partition && partition->converged;
}

hsbm_status hsbm_partition_copy_params(hsbm_context *context, const hsbm_partition *partition,
                                       hsbm_params **params)
{
    if (!context || !partition || !params) {
        return hsbmi_fail_null(context, "partition and params");
    }
    if (!partition->params) {
        return hsbmi_fail(context, HSBM_ERROR_ARGUMENT,
                          "the partition has no parameters: only the results of hsbm_correct, "
                          "hsbm_merge, hsbm_refine and hsbm_cluster do");
    }
    return hsbmi_params_copy(context, partition->params, params);
}

double hsbm_partition_block_stability(const hsbm_partition *partition, int32_t block)
{
    bool listed = partition && partition->stabilities && block >= 0 && block < partition->k;
    return listed ? partition->stabilities[block] : NAN;
}

double hsbm_partition_stability(const hsbm_partition *partition)
{
    return partition && partition->stabilities ? partition->stabilities[partition->k] : NAN;
}

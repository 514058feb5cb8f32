#include "data/hypergraph.h"

#include <math.h>
#include <string.h>

#include "core/batches.h"
#include "core/context.h"
#include "data/sort_edges.h"

enum {
    EDGES_BETWEEN_REPORTS = 1 << 12,
    TASK_BYTES = 1 << 20
};

typedef struct {
    char *to;
    const char *from;
} copy_job;

static bool all_ones(const double *weights, int64_t count)
{
    for (int64_t i = 0; i < count; i++) {
        if (weights[i] != 1) {
            return false;
        }
    }
    return true;
}

static void free_arrays(int64_t *offsets, int32_t *pins, double *weights)
{
    hsbmi_free(offsets);
    hsbmi_free(pins);
    hsbmi_free(weights);
}

hsbm_status hsbmi_hypergraph_adopt(hsbm_context *context, int32_t vertex_count, int64_t edge_count,
                                   int64_t *offsets, int32_t *pins, double *weights,
                                   hsbm_hypergraph **graph)
{
    if (weights && all_ones(weights, edge_count)) {
        hsbmi_free(weights);
        weights = NULL;
    }
    hsbm_hypergraph *made = offsets && pins ? hsbmi_alloc(context, 1, sizeof *made) : NULL;
    if (!made) {
        free_arrays(offsets, pins, weights);
        return hsbmi_fail_memory(context);
    }
    *made = (hsbm_hypergraph){vertex_count, edge_count, offsets, pins, weights, NULL};
    hsbm_status status = hsbmi_sort_edges(context, made);
    if (status != HSBM_OK) {
        hsbm_hypergraph_free(made);
        return status;
    }
    *graph = made;
    return HSBM_OK;
}

int64_t hsbmi_first_edge_from(const hsbm_hypergraph *graph, int64_t pin)
{
    int64_t low = 0;
    int64_t high = graph->edge_count;
    while (low < high) {
        int64_t middle = low + (high - low) / 2;
        if (graph->offsets[middle] < pin) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

hsbm_status hsbmi_check_vertex_count(hsbm_context *context, int32_t vertex_count)
{
    if (vertex_count < 0) {
        return hsbmi_fail(context, HSBM_ERROR_ARGUMENT,
                          "vertex_count is %d, but must not be negative", vertex_count);
    }
    return HSBM_OK;
}

hsbm_status hsbmi_check_edge(hsbm_context *context, int32_t vertex_count, int64_t edge,
                             const int32_t *pins, int64_t pin_count, double weight)
{
    for (int64_t i = 0; i < pin_count; i++) {
        if ((uint32_t)pins[i] >= (uint32_t)vertex_count) {
            return hsbmi_fail(context, HSBM_ERROR_ARGUMENT,
                              "hyperedge %lld holds vertex %d, which is outside [0, %d)",
                              (long long)edge, pins[i], vertex_count);
        }
    }
    if (!isfinite(weight)) {
        return hsbmi_fail(context, HSBM_ERROR_ARGUMENT,
                          "hyperedge %lld has weight %g, but a weight must be finite",
                          (long long)edge, weight);
    }
    return HSBM_OK;
}

static hsbm_status check_offsets(hsbm_context *context, const int64_t *offsets, int64_t count,
                                 int64_t pin_count)
{
    if (count < 1) {
        return hsbmi_fail(context, HSBM_ERROR_ARGUMENT,
                          "offsets has %lld elements, but needs one more than there are hyperedges",
                          (long long)count);
    }
    if (offsets[0] != 0) {
        return hsbmi_fail(context, HSBM_ERROR_ARGUMENT, "offsets[0] is %lld, but must be 0",
                          (long long)offsets[0]);
    }
    for (int64_t i = 1; i < count; i++) {
        if (offsets[i] < offsets[i - 1]) {
            return hsbmi_fail(context, HSBM_ERROR_ARGUMENT, "offsets[%lld] falls from %lld to %lld",
                              (long long)i, (long long)offsets[i - 1], (long long)offsets[i]);
        }
    }
    if (offsets[count - 1] != pin_count) {
        return hsbmi_fail(context, HSBM_ERROR_ARGUMENT,
                          "the last offset is %lld, but pins has %lld elements",
                          (long long)offsets[count - 1], (long long)pin_count);
    }
    return HSBM_OK;
}

static hsbm_status check_edges(hsbm_context *context, int32_t vertex_count, int64_t edge_count,
                               const int64_t *offsets, const int32_t *pins, const double *weights)
{
    hsbm_status status = HSBM_OK;
    for (int64_t edge = 0; status == HSBM_OK && edge < edge_count; edge++) {
        status = hsbmi_check_edge(context, vertex_count, edge, pins ? pins + offsets[edge] : NULL,
                                  pins ? offsets[edge + 1] - offsets[edge] : 0,
                                  weights ? weights[edge] : 1);
        if (status == HSBM_OK && (edge + 1) % EDGES_BETWEEN_REPORTS == 0) {
            status = hsbmi_progress(context, "checking", (double)edge / (double)edge_count);
        }
    }
    return status;
}

static void copy_task(void *argument, hsbmi_task task)
{
    const copy_job *job = argument;
    memcpy(job->to + task.begin, job->from + task.begin, (size_t)(task.end - task.begin));
}

/* In batches, since a gigabyte takes too long to go without a report. The caller frees `*copy`,
 * also on failure. */
static hsbm_status copy_array(hsbm_context *context, const void *array, int64_t count, size_t size,
                              void **copy)
{
    *copy = hsbmi_alloc(context, count, size);
    if (!*copy) {
        return hsbmi_fail_memory(context);
    }
    return hsbmi_parallel_batches(context, "copying", count * (int64_t)size, TASK_BYTES, copy_task,
                                  &(copy_job){*copy, array});
}

hsbm_status hsbm_hypergraph_new(hsbm_context *context, int32_t vertex_count, const int64_t *offsets,
                                int64_t offset_count, const int32_t *pins, int64_t pin_count,
                                const double *weights, int64_t weight_count,
                                hsbm_hypergraph **graph)
{
    if (!context || !offsets || !graph || (!pins && pin_count != 0)) {
        return hsbmi_fail_null(context, "offsets, pins and graph");
    }
    hsbm_status status = hsbmi_check_vertex_count(context, vertex_count);
    if (status == HSBM_OK) {
        status = check_offsets(context, offsets, offset_count, pin_count);
    }
    if (status == HSBM_OK && (weights || weight_count != 0)) {
        status = hsbmi_check_array(context, "weights", weights, weight_count, offset_count - 1);
    }
    if (status == HSBM_OK) {
        status = check_edges(context, vertex_count, offset_count - 1, offsets, pins, weights);
    }
    void *own[3] = {NULL};
    if (status == HSBM_OK) {
        status = copy_array(context, offsets, offset_count, sizeof *offsets, &own[0]);
    }
    if (status == HSBM_OK) {
        status = copy_array(context, pins, pin_count, sizeof *pins, &own[1]);
    }
    if (status == HSBM_OK && weights && !all_ones(weights, weight_count)) {
        status = copy_array(context, weights, weight_count, sizeof *weights, &own[2]);
    }
    if (status != HSBM_OK) {
        free_arrays(own[0], own[1], own[2]);
        return status;
    }
    return hsbmi_hypergraph_adopt(context, vertex_count, offset_count - 1, own[0], own[1], own[2],
                                  graph);
}

void hsbm_hypergraph_free(hsbm_hypergraph *graph)
{
    if (hsbmi_drop(graph)) {
        hsbmi_keepsake *layout = graph->layout;
        if (layout) {
            layout->release(layout);
        }
        free_arrays(graph->offsets, graph->pins, graph->weights);
        hsbmi_free(graph);
    }
}

int32_t hsbm_hypergraph_vertex_count(const hsbm_hypergraph *graph)
{
    return graph ? graph->vertex_count : 0;
}

int64_t hsbm_hypergraph_edge_count(const hsbm_hypergraph *graph)
{
    return graph ? graph->edge_count : 0;
}

int64_t hsbm_hypergraph_pin_count(const hsbm_hypergraph *graph)
{
    return graph ? graph->offsets[graph->edge_count] : 0;
}

hsbm_status hsbm_hypergraph_copy_csr(hsbm_context *context, const hsbm_hypergraph *graph,
                                     int64_t *offsets, int64_t offset_count, int32_t *pins,
                                     int64_t pin_count)
{
    if (!context || !graph || !offsets) {
        return hsbmi_fail_null(context, "graph and offsets");
    }
    hsbm_status status =
        hsbmi_check_array(context, "offsets", offsets, offset_count, graph->edge_count + 1);
    if (status == HSBM_OK) {
        status =
            hsbmi_check_array(context, "pins", pins, pin_count, hsbm_hypergraph_pin_count(graph));
    }
    if (status != HSBM_OK) {
        return status;
    }
    memcpy(offsets, graph->offsets, (size_t)offset_count * sizeof *offsets);
    if (pins) {
        memcpy(pins, graph->pins, (size_t)pin_count * sizeof *pins);
    }
    return HSBM_OK;
}

hsbm_status hsbm_hypergraph_copy_weights(hsbm_context *context, const hsbm_hypergraph *graph,
                                         double *weights, int64_t weight_count)
{
    if (!context || !graph) {
        return hsbmi_fail_null(context, "graph");
    }
    hsbm_status status =
        hsbmi_check_array(context, "weights", weights, weight_count, graph->edge_count);
    for (int64_t edge = 0; status == HSBM_OK && edge < weight_count; edge++) {
        weights[edge] = hsbmi_edge_weight(graph, edge);
    }
    return status;
}

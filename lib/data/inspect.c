#include <math.h>
#include <string.h>

#include <hsbm/inspect.h>

#include "core/context.h"
#include "core/parallel.h"
#include "data/hypergraph.h"

enum {
    MOST_LANES = 4,
    ROUND_PINS = 1 << 24,
    GRAIN = 1 << 16
};

static bool has_edge(const hsbm_hypergraph *graph, int64_t edge)
{
    return graph && edge >= 0 && edge < graph->edge_count;
}

int32_t hsbm_hypergraph_edge_size(const hsbm_hypergraph *graph, int64_t edge)
{
    return has_edge(graph, edge) ? hsbmi_edge_size(graph, edge) : 0;
}

double hsbm_hypergraph_edge_weight(const hsbm_hypergraph *graph, int64_t edge)
{
    return has_edge(graph, edge) ? hsbmi_edge_weight(graph, edge) : NAN;
}

hsbm_status hsbm_hypergraph_copy_edge(hsbm_context *context, const hsbm_hypergraph *graph,
                                      int64_t edge, int32_t *pins, int64_t pin_count)
{
    if (!context || !graph) {
        return hsbmi_fail_null(context, "context and graph");
    }
    if (!has_edge(graph, edge)) {
        return hsbmi_fail(context, HSBM_ERROR_ARGUMENT, "there is no hyperedge %lld among %lld",
                          (long long)edge, (long long)graph->edge_count);
    }
    hsbm_status status =
        hsbmi_check_array(context, "pins", pins, pin_count, hsbmi_edge_size(graph, edge));
    if (status == HSBM_OK && pin_count > 0) {
        memcpy(pins, graph->pins + graph->offsets[edge], (size_t)pin_count * sizeof *pins);
    }
    return status;
}

/* Each lane counts in a byte a vertex, which mostly stays in the cache, and lists the vertices
 * whose byte overflows. */
typedef struct {
    const hsbm_hypergraph *graph;
    int64_t lanes, first_pin, carry_room;
    uint8_t *counts;
    int32_t *carries;
    int64_t carry_counts[MOST_LANES];
    int64_t *degrees;
} census;

static void count_pins(void *argument, hsbmi_task task)
{
    census *job = argument;
    const int32_t *pins = job->graph->pins + job->first_pin;
    uint8_t *counts = job->counts + task.index * job->graph->vertex_count;
    int32_t *carries = job->carries + task.index * job->carry_room;
    for (int64_t pin = task.begin; pin < task.end; pin++) {
        if (++counts[pins[pin]] == 0) {
            carries[job->carry_counts[task.index]++] = pins[pin];
        }
    }
}

static void add_lanes(void *argument, hsbmi_task task)
{
    const census job = *(const census *)argument;
    int64_t stride = job.graph->vertex_count;
    for (int64_t vertex = task.begin; vertex < task.end; vertex++) {
        int64_t degree = 0;
        for (int64_t lane = 0; lane < job.lanes; lane++) {
            degree += job.counts[lane * stride + vertex];
        }
        job.degrees[vertex] = degree;
    }
}

static hsbm_status count_degrees(hsbm_context *context, census *job, int64_t pin_count)
{
    for (; job->first_pin < pin_count; job->first_pin += ROUND_PINS) {
        int64_t left = pin_count - job->first_pin;
        int64_t count = left < ROUND_PINS ? left : ROUND_PINS;
        hsbmi_parallel(context, count, hsbmi_task_count(count, job->lanes), count_pins, job);
        hsbm_status status =
            hsbmi_progress(context, "degrees", (double)job->first_pin / (double)pin_count);
        if (status != HSBM_OK) {
            return status;
        }
    }
    hsbmi_parallel(context, job->graph->vertex_count, GRAIN, add_lanes, job);
    for (int64_t lane = 0; lane < job->lanes; lane++) {
        for (int64_t i = 0; i < job->carry_counts[lane]; i++) {
            job->degrees[job->carries[lane * job->carry_room + i]] += UINT8_MAX + 1;
        }
    }
    return HSBM_OK;
}

hsbm_status hsbm_hypergraph_copy_degrees(hsbm_context *context, const hsbm_hypergraph *graph,
                                         int64_t *degrees, int64_t degree_count)
{
    if (!context || !graph) {
        return hsbmi_fail_null(context, "context and graph");
    }
    hsbm_status status =
        hsbmi_check_array(context, "degrees", degrees, degree_count, graph->vertex_count);
    if (status != HSBM_OK) {
        return status;
    }
    int64_t pin_count = hsbm_hypergraph_pin_count(graph);
    census job = {.graph = graph, .carry_room = pin_count / (UINT8_MAX + 1) + 1, .lanes = 1};
    job.degrees = degrees;
    if (pin_count > GRAIN) {
        job.lanes = context->threads < MOST_LANES ? context->threads : MOST_LANES;
    }
    hsbmi_arena arena = {.context = context};
    job.counts = hsbmi_take_zeroed(&arena, job.lanes * graph->vertex_count, sizeof *job.counts);
    job.carries = hsbmi_take(&arena, job.lanes * job.carry_room, sizeof *job.carries);
    hsbmi_enter(context);
    status = arena.failed ? hsbmi_fail_memory(context) : count_degrees(context, &job, pin_count);
    hsbmi_leave(context);
    hsbmi_arena_free(&arena);
    return status;
}

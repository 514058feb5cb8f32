/* Placing each pin at once would miss the cache twice. So the pins first go to the bucket of their
 * vertex, in a few hundred streams, and each bucket is then put in order inside the cache. */
#include <hsbm/hypergraph.h>

#include "core/batches.h"
#include "data/hypergraph.h"

enum {
    BUCKET_BITS = 14,
    BUCKET_VERTICES = 1 << BUCKET_BITS,
    /* A slice of the hyperedges has this many pins, or enough to outweigh its row of `places`. */
    SLICE_PINS = 1 << 17,
    SLICE_PINS_A_BUCKET = 64
};

static const char STAGE[] = "transposing";

typedef struct {
    const hsbm_hypergraph *graph;
    int64_t bucket_count;
    int64_t *places;        /* a row a slice: where its next pin of each bucket goes */
    int64_t *bucket_starts; /* one more than there are buckets */
    int32_t *edges;         /* by bucket, each pin's hyperedge, */
    uint16_t *low_bits;     /* and its vertex within the bucket */
    int64_t *offsets;       /* the dual's */
    int32_t *pins;
} turning;

static void count_slice(void *argument, hsbmi_task task)
{
    const turning self = *(turning *)argument;
    const hsbm_hypergraph *graph = self.graph;
    int64_t *counts = self.places + task.index * self.bucket_count;
    int64_t end = graph->offsets[hsbmi_first_edge_from(graph, task.end)];
    for (int64_t pin = graph->offsets[hsbmi_first_edge_from(graph, task.begin)]; pin < end; pin++) {
        counts[graph->pins[pin] >> BUCKET_BITS]++;
    }
}

static void counts_to_places(const turning *self, int64_t slice_count)
{
    int64_t next = 0;
    for (int64_t bucket = 0; bucket < self->bucket_count; bucket++) {
        for (int64_t slice = 0; slice < slice_count; slice++) {
            int64_t *place = &self->places[slice * self->bucket_count + bucket];
            next += *place;
            *place = next - *place;
        }
        self->bucket_starts[bucket + 1] = next;
    }
}

static void deal_slice(void *argument, hsbmi_task task)
{
    const turning self = *(turning *)argument;
    const hsbm_hypergraph *graph = self.graph;
    int64_t *places = self.places + task.index * self.bucket_count;
    int64_t last = hsbmi_first_edge_from(graph, task.end);
    for (int64_t edge = hsbmi_first_edge_from(graph, task.begin); edge < last; edge++) {
        int64_t end = graph->offsets[edge + 1];
        for (int64_t pin = graph->offsets[edge]; pin < end; pin++) {
            int32_t vertex = graph->pins[pin];
            int64_t place = places[vertex >> BUCKET_BITS]++;
            self.edges[place] = (int32_t)edge;
            self.low_bits[place] = (uint16_t)(vertex & (BUCKET_VERTICES - 1));
        }
    }
}

/* Each of `ends` is first a count, then a start, and grows to the end as its pins arrive. */
static void order_bucket(void *argument, hsbmi_task vertices)
{
    const turning self = *(turning *)argument;
    int64_t begin = self.bucket_starts[vertices.index];
    int64_t end = self.bucket_starts[vertices.index + 1];
    int64_t *ends = self.offsets + 1 + vertices.begin;
    int64_t count = vertices.end - vertices.begin;
    for (int64_t i = 0; i < count; i++) {
        ends[i] = 0;
    }
    for (int64_t pin = begin; pin < end; pin++) {
        ends[self.low_bits[pin]]++;
    }
    for (int64_t i = 0, next = begin; i < count; i++) {
        next += ends[i];
        ends[i] = next - ends[i];
    }
    for (int64_t pin = begin; pin < end; pin++) {
        self.pins[ends[self.low_bits[pin]]++] = self.edges[pin];
    }
}

static hsbm_status turn(hsbm_context *context, turning self)
{
    int64_t pin_count = hsbm_hypergraph_pin_count(self.graph);
    self.bucket_count = hsbmi_task_count(self.graph->vertex_count, BUCKET_VERTICES);
    int64_t slice_pins = SLICE_PINS + SLICE_PINS_A_BUCKET * self.bucket_count;
    int64_t slice_count = hsbmi_task_count(pin_count, slice_pins);
    hsbmi_arena arena = {.context = context};
    self.places = hsbmi_take_zeroed(&arena, slice_count * self.bucket_count, sizeof *self.places);
    self.bucket_starts = hsbmi_take_zeroed(&arena, self.bucket_count + 1, sizeof(int64_t));
    self.edges = hsbmi_take(&arena, pin_count, sizeof *self.edges);
    self.low_bits = hsbmi_take(&arena, pin_count, sizeof *self.low_bits);
    hsbm_status status = arena.failed ? hsbmi_fail_memory(context)
                                      : hsbmi_parallel_batches(context, STAGE, pin_count,
                                                               slice_pins, count_slice, &self);
    if (status == HSBM_OK) {
        counts_to_places(&self, slice_count);
        status = hsbmi_parallel_batches(context, STAGE, pin_count, slice_pins, deal_slice, &self);
    }
    if (status == HSBM_OK) {
        self.offsets[0] = 0;
        status = hsbmi_parallel_batches(context, STAGE, self.graph->vertex_count, BUCKET_VERTICES,
                                        order_bucket, &self);
    }
    hsbmi_arena_free(&arena);
    return status;
}

static hsbm_status check_weights(hsbm_context *context, const double *weights, int64_t count,
                                 int64_t wanted)
{
    hsbm_status status = hsbmi_check_array(context, "weights", weights, count, wanted);
    for (int64_t edge = 0; status == HSBM_OK && edge < count; edge++) {
        status = hsbmi_check_edge(context, 0, edge, NULL, 0, weights[edge]);
    }
    return status;
}

hsbm_status hsbm_hypergraph_dual(hsbm_context *context, const hsbm_hypergraph *graph,
                                 const double *weights, int64_t weight_count,
                                 hsbm_hypergraph **dual)
{
    if (!context || !graph || !dual) {
        return hsbmi_fail_null(context, "graph and dual");
    }
    if (graph->edge_count > INT32_MAX) {
        return hsbmi_fail(context, HSBM_ERROR_LIMIT, "the dual would have over %d vertices",
                          INT32_MAX);
    }
    int64_t edge_count = graph->vertex_count;
    hsbm_status status = weights || weight_count != 0
                             ? check_weights(context, weights, weight_count, edge_count)
                             : HSBM_OK;
    if (status != HSBM_OK) {
        return status;
    }
    int64_t *offsets = hsbmi_alloc(context, edge_count + 1, sizeof *offsets);
    int32_t *pins = hsbmi_alloc(context, hsbm_hypergraph_pin_count(graph), sizeof *pins);
    double *own = weights ? hsbmi_duplicate(context, weights, edge_count, sizeof *own) : NULL;
    hsbmi_enter(context);
    status = !offsets || !pins || (weights && !own)
                 ? hsbmi_fail_memory(context)
                 : turn(context, (turning){.graph = graph, .offsets = offsets, .pins = pins});
    if (status == HSBM_OK) {
        status = hsbmi_hypergraph_adopt(context, (int32_t)graph->edge_count, edge_count, offsets,
                                        pins, own, dual);
    } else {
        hsbmi_free(offsets);
        hsbmi_free(pins);
        hsbmi_free(own);
    }
    hsbmi_leave(context);
    return status;
}

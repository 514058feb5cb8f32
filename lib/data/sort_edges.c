#include "data/sort_edges.h"

#include "core/context.h"
#include "core/parallel.h"
#include "data/hypergraph.h"

enum {
    TASK_PINS = 1 << 16,
    ROUND_PINS = 1 << 21,
    EDGES_BETWEEN_REPORTS = 1 << 12,
    NETWORK_SIZE = 24,
    LANES = 16
};

typedef struct {
    hsbm_hypergraph *graph;
    int64_t first_pin;
    atomic_bool repeats;
} sort_job;

/* Insertion by minimum and maximum: no branch depends on the ids. */
static void network_sort(int32_t *pins, int64_t size)
{
    for (int64_t i = 1; i < size; i++) {
        int32_t carried = pins[i];
        for (int64_t j = i; j > 0; j--) {
            int32_t other = pins[j - 1];
            pins[j] = other > carried ? other : carried;
            carried = other > carried ? carried : other;
        }
        pins[0] = carried;
    }
}

static void sift_down(int32_t *heap, int64_t size, int64_t hole, int32_t value)
{
    for (int64_t child = 2 * hole + 1; child < size; child = 2 * hole + 1) {
        child += child + 1 < size && heap[child + 1] > heap[child];
        if (heap[child] <= value) {
            break;
        }
        heap[hole] = heap[child];
        hole = child;
    }
    heap[hole] = value;
}

/* Unlike qsort it allocates nothing, so a worker may run it. */
static void heap_sort(int32_t *pins, int64_t size)
{
    for (int64_t i = size / 2 - 1; i >= 0; i--) {
        sift_down(pins, size, i, pins[i]);
    }
    for (int64_t last = size - 1; last > 0; last--) {
        int32_t value = pins[last];
        pins[last] = pins[0];
        sift_down(pins, last, 0, value);
    }
}

/* How many of the pins after `begin` and before `end` fail to exceed the one before them. */
static int64_t count_falls(const int32_t *pins, int64_t begin, int64_t end)
{
    int64_t falls = 0;
    int64_t pin = begin + 1;
    /* Compilers vectorise a loop of fixed length even at -O2. */
    for (; pin + LANES <= end; pin += LANES) {
        int32_t found = 0;
        for (int lane = 0; lane < LANES; lane++) {
            found += pins[pin + lane] <= pins[pin + lane - 1];
        }
        falls += found;
    }
    for (; pin < end; pin++) {
        falls += pins[pin] <= pins[pin - 1];
    }
    return falls;
}

/* Hyperedges rise strictly if every fall is at the start of one. Counting both ways needs no loop
 * over a single hyperedge, whose length would be mispredicted. */
static bool edges_rise(const hsbm_hypergraph *graph, int64_t first, int64_t last)
{
    const int64_t *offsets = graph->offsets;
    int64_t falls = count_falls(graph->pins, offsets[first], offsets[last]);
    for (int64_t edge = first + 1; edge < last; edge++) {
        int64_t pin = offsets[edge];
        if (pin > offsets[first] && pin < offsets[edge + 1]) {
            falls -= graph->pins[pin] <= graph->pins[pin - 1];
        }
    }
    return falls == 0;
}

static void sort_task(void *argument, hsbmi_task task)
{
    sort_job *job = argument;
    hsbm_hypergraph *graph = job->graph;
    int64_t first = hsbmi_first_edge_from(graph, job->first_pin + task.begin);
    int64_t last = hsbmi_first_edge_from(graph, job->first_pin + task.end);
    if (edges_rise(graph, first, last)) {
        return;
    }
    for (int64_t edge = first; edge < last; edge++) {
        int32_t *pins = graph->pins + graph->offsets[edge];
        int64_t size = graph->offsets[edge + 1] - graph->offsets[edge];
        if (size <= NETWORK_SIZE) {
            network_sort(pins, size);
        } else if (count_falls(pins, 0, size) > 0) {
            heap_sort(pins, size);
        }
    }
    if (!edges_rise(graph, first, last)) {
        atomic_store(&job->repeats, true);
    }
}

static hsbm_status drop_repeats(hsbm_context *context, hsbm_hypergraph *graph)
{
    hsbm_status status = HSBM_OK;
    int64_t kept = 0;
    int64_t pin = 0;
    for (int64_t edge = 0; status == HSBM_OK && edge < graph->edge_count; edge++) {
        int32_t previous = -1;
        for (; pin < graph->offsets[edge + 1]; pin++) {
            int32_t vertex = graph->pins[pin];
            graph->pins[kept] = vertex;
            kept += vertex != previous;
            previous = vertex;
        }
        graph->offsets[edge + 1] = kept;
        if (edge % EDGES_BETWEEN_REPORTS == 0) {
            status = hsbmi_progress(context, "dropping repeats",
                                    (double)edge / (double)graph->edge_count);
        }
    }
    return status;
}

hsbm_status hsbmi_sort_edges(hsbm_context *context, hsbm_hypergraph *graph)
{
    int64_t pin_count = graph->offsets[graph->edge_count];
    sort_job job = {.graph = graph};
    hsbm_status status = HSBM_OK;
    hsbmi_enter(context);
    while (status == HSBM_OK && job.first_pin < pin_count) {
        int64_t left = pin_count - job.first_pin;
        hsbmi_parallel(context, left < ROUND_PINS ? left : ROUND_PINS, TASK_PINS, sort_task, &job);
        job.first_pin += ROUND_PINS;
        status = hsbmi_progress(context, "sorting", (double)job.first_pin / (double)pin_count);
    }
    hsbmi_leave(context);
    if (status == HSBM_OK && atomic_load(&job.repeats)) {
        status = drop_repeats(context, graph);
    }
    return status;
}

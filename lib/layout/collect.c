/* Collects the distinct hyperedges in a canonical order: deals them into buckets by size and first
 * pin, small enough for the cache, and sorts each bucket. */
#include <math.h>
#include <string.h>

#include "core/batches.h"
#include "core/context.h"
#include "data/hypergraph.h"
#include "layout/layout.h"
#include "layout/sort_rows.h"

enum {
    BUCKET_PINS = 1 << 15,
    MOST_BUCKETS = 512,
    SLICE_EDGES = 1 << 17
};

/* A weight this far below the largest would make subnormal products, and tells nothing. */
static const double LEAST_WEIGHT = 0x1p-40;

/* The hyperedges of a size go to bucket first + (first pin * rate >> 32). */
typedef struct {
    int64_t edge_count, first;
    uint64_t rate;
} route;

typedef struct {
    int64_t first_edge, first_pin, edge_count;
    int32_t group;
} bucket;

typedef struct {
    const hsbm_hypergraph *graph;
    const uint8_t *keep;
    hsbmi_layout *layout;
    route *routes; /* by size */
    int64_t route_capacity;
    bucket *buckets;
    int64_t bucket_count, slice_count;
    int64_t *cursors; /* by slice and bucket: a count, and then the next place in the bucket */
    hsbmi_sort_space *spaces;
} collector;

/* The size, or 0 for a hyperedge that is left out. */
static inline int32_t kept_size(const collector *job, int64_t edge)
{
    int32_t size = hsbmi_edge_size(job->graph, edge);
    bool kept = (!job->keep || job->keep[edge]) && hsbmi_edge_weight(job->graph, edge) > 0;
    return kept && size > 1 ? size : 0;
}

static inline int64_t bucket_of(const collector *job, int64_t edge, int32_t size)
{
    uint64_t first_pin = (uint64_t)job->graph->pins[job->graph->offsets[edge]];
    return job->routes[size].first + (int64_t)(first_pin * job->routes[size].rate >> 32);
}

static bool count_size(hsbm_context *context, collector *job, int32_t size, int64_t count)
{
    int64_t known = job->route_capacity;
    if (size >= known) {
        route *grown =
            hsbmi_grow(context, job->routes, &job->route_capacity, size + 1LL, sizeof *grown);
        if (!grown) {
            return false;
        }
        memset(grown + known, 0, (size_t)(job->route_capacity - known) * sizeof *grown);
        job->routes = grown;
    }
    job->layout->group_count += size > 0 && job->routes[size].edge_count == 0;
    job->routes[size].edge_count += count;
    return true;
}

static bool count_sizes(hsbm_context *context, collector *job)
{
    const hsbm_hypergraph *graph = job->graph;
    for (int64_t edge = 0, end = 0; edge < graph->edge_count; edge = end) {
        int32_t size = kept_size(job, edge);
        do {
            end++;
        } while (end < graph->edge_count && kept_size(job, end) == size);
        if (!count_size(context, job, size, end - edge)) {
            return false;
        }
    }
    double heaviest = graph->weights ? 0 : 1;
    for (int64_t edge = 0; graph->weights && edge < graph->edge_count; edge++) {
        heaviest = graph->weights[edge] > heaviest && kept_size(job, edge) ? graph->weights[edge]
                                                                           : heaviest;
    }
    /* A power of two keeps whole weights exact, and so equal to repeats. */
    job->layout->weight_unit = heaviest > 0 ? ldexp(1, ilogb(heaviest)) : 1;
    return true;
}

static void plan_buckets(collector *job)
{
    hsbmi_layout *layout = job->layout;
    for (int32_t size = 2, g = 0; size < job->route_capacity; size++) {
        route *way = &job->routes[size];
        if (way->edge_count == 0) {
            continue;
        }
        int64_t wanted = hsbmi_task_count(way->edge_count * size, BUCKET_PINS);
        wanted = wanted < MOST_BUCKETS ? wanted : MOST_BUCKETS;
        way->first = job->bucket_count;
        way->rate = ((uint64_t)wanted << 32) / (uint64_t)layout->vertex_count;
        job->bucket_count += wanted;
        layout->groups[g++] = (hsbmi_group){.size = size};
        layout->largest_size = size;
        layout->edge_count += way->edge_count;
        layout->pin_count += way->edge_count * size;
    }
}

/* Slices share no cache line of cursors. */
static int64_t *cursors_of(const collector *job, int64_t slice)
{
    return job->cursors + slice * (job->bucket_count + 8);
}

static void count_task(void *argument, hsbmi_task task)
{
    const collector job = *(collector *)argument;
    int64_t *counts = cursors_of(&job, task.index);
    for (int64_t edge = task.begin; edge < task.end; edge++) {
        int32_t size = kept_size(&job, edge);
        if (size) {
            counts[bucket_of(&job, edge, size)]++;
        }
    }
}

static void place_buckets(collector *job)
{
    const hsbmi_layout *layout = job->layout;
    bucket next = {0};
    for (int64_t b = 0; b < job->bucket_count; b++) {
        next.group += next.group + 1 < layout->group_count &&
                      job->routes[layout->groups[next.group + 1].size].first == b;
        next.edge_count = 0;
        for (int64_t slice = 0; slice < job->slice_count; slice++) {
            int64_t count = cursors_of(job, slice)[b];
            cursors_of(job, slice)[b] = next.edge_count;
            next.edge_count += count;
        }
        job->buckets[b] = next;
        next.first_edge += next.edge_count;
        next.first_pin += next.edge_count * layout->groups[next.group].size;
    }
}

static void deal_task(void *argument, hsbmi_task task)
{
    const collector job = *(collector *)argument;
    const hsbm_hypergraph *graph = job.graph;
    int64_t *cursors = cursors_of(&job, task.index);
    for (int64_t edge = task.begin; edge < task.end; edge++) {
        int32_t size = kept_size(&job, edge);
        if (!size) {
            continue;
        }
        int64_t b = bucket_of(&job, edge, size);
        int64_t place = cursors[b]++;
        int32_t *to = job.layout->pins + job.buckets[b].first_pin + place * size;
        __builtin_prefetch(to + 32, 1);
        hsbmi_copy_row(to, graph->pins + graph->offsets[edge], size);
        if (graph->weights) {
            job.layout->weights[job.buckets[b].first_edge + place] =
                (float)fmax(graph->weights[edge] / job.layout->weight_unit, LEAST_WEIGHT);
        }
    }
}

static void sort_task(void *argument, hsbmi_task task)
{
    const collector *job = argument;
    const hsbmi_layout *layout = job->layout;
    for (bucket *one = job->buckets + task.begin; one < job->buckets + task.end; one++) {
        one->edge_count =
            hsbmi_sort_rows(layout->pins + one->first_pin, layout->weights + one->first_edge,
                            one->edge_count, layout->groups[one->group].size,
                            job->graph->weights != NULL, &job->spaces[task.worker]);
    }
}

static hsbm_status sort_buckets(hsbmi_arena *arena, collector *job)
{
    hsbm_context *context = arena->context;
    int64_t edges = 0;
    int64_t pins = 0;
    for (int64_t b = 0; b < job->bucket_count; b++) {
        int64_t count = job->buckets[b].edge_count;
        int64_t length = count * job->layout->groups[job->buckets[b].group].size;
        edges = count > edges ? count : edges;
        pins = length > pins ? length : pins;
    }
    if (edges > INT32_MAX) {
        return hsbmi_fail(context, HSBM_ERROR_LIMIT,
                          "more than 2^31 hyperedges of one size start at nearly the same vertex");
    }
    int32_t workers = job->layout->pin_count > BUCKET_PINS ? context->threads : 1;
    job->spaces = hsbmi_take(arena, workers, sizeof *job->spaces);
    for (int32_t w = 0; w < workers && !arena->failed; w++) {
        job->spaces[w].keys = hsbmi_take(arena, edges, sizeof(uint64_t));
        job->spaces[w].spare = hsbmi_take(arena, edges, sizeof(uint64_t));
        job->spaces[w].counts = hsbmi_take(arena, 2 * edges + 1, sizeof(uint32_t));
        job->spaces[w].pins = hsbmi_take(arena, pins, sizeof(int32_t));
        job->spaces[w].weights = hsbmi_take(arena, edges, sizeof(float));
    }
    if (arena->failed) {
        return hsbmi_fail_memory(context);
    }
    return hsbmi_parallel_batches(context, "arranging", job->bucket_count,
                                  workers > 1 ? 1 : job->bucket_count + 1, sort_task, job);
}

static double mean_weight(const collector *job)
{
    const hsbmi_layout *layout = job->layout;
    double total = job->graph->weights ? 0 : (double)layout->edge_count;
    int64_t edges = 0;
    for (const bucket *one = job->buckets; one < job->buckets + job->bucket_count; one++) {
        for (int64_t e = 0; job->graph->weights && e < one->edge_count; e++) {
            total += layout->weights[one->first_edge + e];
        }
        edges += one->edge_count;
    }
    return edges > 0 ? total / (double)edges : 1;
}

/* Closes the gaps that merged repeats left, and scales the weights. */
static hsbm_status close_gaps(hsbm_context *context, const collector *job)
{
    hsbmi_layout *layout = job->layout;
    double unit = mean_weight(job);
    double scale = 1 / unit;
    layout->weight_unit *= unit;
    hsbm_status status = HSBM_OK;
    layout->edge_count = layout->pin_count = 0;
    for (int64_t b = 0; b < job->bucket_count && status == HSBM_OK; b++) {
        const bucket *one = &job->buckets[b];
        status = hsbmi_progress(context, "arranging", (double)b / (double)job->bucket_count);
        hsbmi_group *group = &layout->groups[one->group];
        if (group->edge_count == 0) {
            group->first_edge = layout->edge_count;
            group->first_pin = layout->pin_count;
        }
        if (one->first_pin != layout->pin_count) {
            memmove(layout->pins + layout->pin_count, layout->pins + one->first_pin,
                    (size_t)(one->edge_count * group->size) * sizeof *layout->pins);
        }
        const float *from = layout->weights + one->first_edge;
        float *to = layout->weights + layout->edge_count;
        for (int64_t e = 0; e < one->edge_count; e++) {
            to[e] = (float)(from[e] * scale);
        }
        group->edge_count += one->edge_count;
        layout->edge_count += one->edge_count;
        layout->pin_count += one->edge_count * group->size;
    }
    return status;
}

static hsbm_status deal_and_sort(hsbmi_arena *arena, collector *job)
{
    hsbm_context *context = arena->context;
    hsbmi_layout *layout = job->layout;
    int64_t edge_count = job->graph->edge_count;
    job->slice_count = hsbmi_task_count(edge_count, SLICE_EDGES);
    job->buckets = hsbmi_take(arena, job->bucket_count, sizeof *job->buckets);
    job->cursors =
        hsbmi_take_zeroed(arena, job->slice_count * (job->bucket_count + 8), sizeof *job->cursors);
    layout->pins = hsbmi_alloc(context, layout->pin_count, sizeof *layout->pins);
    layout->weights = hsbmi_alloc(context, layout->edge_count, sizeof *layout->weights);
    if (arena->failed || !layout->pins || !layout->weights) {
        return hsbmi_fail_memory(context);
    }
    hsbmi_parallel(context, edge_count, SLICE_EDGES, count_task, job);
    place_buckets(job);
    hsbm_status status =
        hsbmi_parallel_batches(context, "arranging", edge_count, SLICE_EDGES, deal_task, job);
    if (status == HSBM_OK) {
        status = sort_buckets(arena, job);
    }
    return status == HSBM_OK ? close_gaps(context, job) : status;
}

hsbm_status hsbmi_layout_collect(hsbm_context *context, const hsbm_hypergraph *graph,
                                 const uint8_t *keep, hsbmi_layout *layout)
{
    collector job = {.graph = graph, .keep = keep, .layout = layout};
    hsbmi_arena arena = {.context = context};
    layout->vertex_count = graph->vertex_count;
    if (count_sizes(context, &job)) {
        layout->groups = hsbmi_alloc(context, layout->group_count, sizeof *layout->groups);
    }
    if (layout->groups) {
        plan_buckets(&job);
    }
    hsbm_status status = layout->groups ? deal_and_sort(&arena, &job) : hsbmi_fail_memory(context);
    hsbmi_free(job.routes);
    hsbmi_arena_free(&arena);
    return status;
}

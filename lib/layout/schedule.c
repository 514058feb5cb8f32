/* Deals the hyperedges into batches. A greedy colouring makes disjoint ones; what it leaves over,
 * and all of a small hypergraph, goes round a few serial ones. */
#include <string.h>

#include "core/batches.h"
#include "core/context.h"
#include "layout/layout.h"
#include "layout/sort_rows.h"

enum {
    ROUND_COLOURS = 32,
    MOST_ROUNDS = 6,
    FIRST_SERIAL = ROUND_COLOURS * MOST_ROUNDS,
    LEAST_SERIAL = 8,
    MOST_SERIAL = 64,
    COLOURS = FIRST_SERIAL + MOST_SERIAL,
    /* With fewer, threads lose more by sharing cache lines than they gain. */
    LEAST_PARALLEL_VERTICES = 1 << 14,
    LEAST_PARALLEL_PINS = 1 << 18,
    CHUNK_PINS = 1 << 17,
    RUN_PINS = 1 << 12,
    LOOK_AHEAD = 48
};

/* Consecutive hyperedges of a group, which are reordered by colour among themselves. */
typedef struct {
    hsbmi_run edges;
    int32_t counts[COLOURS];
} chunk;

typedef struct {
    hsbmi_layout *layout;
    chunk *chunks;
    int64_t chunk_count, room;
    uint8_t *colours;
    uint32_t *taken; /* by vertex: the colours of this round that it has */
    int32_t round;
    int64_t first_chunk, last_chunk, coloured_pins;
    int32_t *spare_pins;
    float *spare_weights;
} scheduler;

static int64_t edges_within(int64_t pins, int32_t size)
{
    /* A multiple of four fills the vectors that serve several hyperedges. */
    return pins / size < 4 ? 1 : pins / size / 4 * 4;
}

/* Counts the chunks, and lists them if there is room. */
static void cut_chunks(scheduler *job)
{
    job->chunk_count = 0;
    for (int32_t g = 0; g < job->layout->group_count; g++) {
        const hsbmi_group *group = &job->layout->groups[g];
        int64_t step = edges_within(CHUNK_PINS, group->size);
        for (int64_t e = 0; e < group->edge_count; e += step, job->chunk_count++) {
            int64_t count = group->edge_count - e < step ? group->edge_count - e : step;
            job->room = count * group->size > job->room ? count * group->size : job->room;
            if (job->chunks) {
                job->chunks[job->chunk_count].edges = (hsbmi_run){
                    group->first_edge + e, group->first_pin + e * group->size, (int32_t)count, g};
            }
        }
    }
}

static void colour_edges(scheduler *job, hsbmi_run edges)
{
    const hsbmi_layout *layout = job->layout;
    int32_t size = layout->groups[edges.group].size;
    const int32_t *pins = layout->pins + edges.first_pin;
    const int32_t *end = layout->pins + layout->pin_count;
    uint32_t *taken = job->taken;
    uint8_t *colours = job->colours + edges.first_edge;
    int32_t first_colour = job->round * ROUND_COLOURS;
    int64_t coloured = 0;
    for (int32_t e = 0; e < edges.edge_count; e++, pins += size) {
        if (colours[e] < FIRST_SERIAL) {
            continue;
        }
        const int32_t *ahead = end - pins > LOOK_AHEAD + size ? pins + LOOK_AHEAD : pins;
        uint32_t used = 0;
        for (int32_t j = 0; j < size; j++) {
            __builtin_prefetch(&taken[ahead[j]], 1);
            used |= taken[pins[j]];
        }
        if (used != UINT32_MAX) {
            int free_colour = __builtin_ctz(~used);
            for (int32_t j = 0; j < size; j++) {
                taken[pins[j]] |= 1U << free_colour;
            }
            colours[e] = (uint8_t)(first_colour + free_colour);
            coloured += size;
        }
    }
    job->coloured_pins += coloured;
}

static void add_degrees(const hsbmi_layout *layout, hsbmi_run edges)
{
    const int32_t *pins = layout->pins + edges.first_pin;
    float *degrees = layout->degrees;
    for (int64_t i = 0; i < (int64_t)edges.edge_count * layout->groups[edges.group].size; i++) {
        degrees[pins[i]]++;
    }
}

/* Colouring is sequential, so the degrees are added up beside it. */
static void survey_task(void *argument, hsbmi_task task)
{
    scheduler *job = argument;
    const hsbmi_layout *layout = job->layout;
    for (int64_t c = job->first_chunk; c < job->last_chunk; c++) {
        hsbmi_run edges = job->chunks[c].edges;
        if (task.begin == 0 && job->taken) {
            colour_edges(job, edges);
        }
        if (task.end == 2) {
            add_degrees(layout, edges);
        }
    }
}

static hsbm_status survey(hsbm_context *context, scheduler *job)
{
    enum {
        CHUNKS_A_REPORT = 64
    };
    hsbm_status status = HSBM_OK;
    for (int64_t c = 0; c < job->chunk_count && status == HSBM_OK; c += CHUNKS_A_REPORT) {
        job->first_chunk = c;
        job->last_chunk =
            c + CHUNKS_A_REPORT < job->chunk_count ? c + CHUNKS_A_REPORT : job->chunk_count;
        hsbmi_parallel(context, job->round == 0 ? 2 : 1, job->taken ? 1 : 2, survey_task, job);
        status = hsbmi_progress(context, "arranging", (double)c / (double)job->chunk_count);
    }
    return status;
}

/* A drift that all vertices share grows within a batch, by the square root of the branching over
 * the number of batches, and is only corrected between batches. Gives a power of two. */
static int32_t count_serial_batches(const hsbmi_layout *layout)
{
    double branching = 0;
    for (const hsbmi_group *group = layout->groups; group < layout->groups + layout->group_count;
         group++) {
        branching +=
            (double)group->edge_count * group->size * (group->size - 1) / layout->vertex_count;
    }
    int32_t count = LEAST_SERIAL;
    while (count < MOST_SERIAL && count * count < 8 * branching &&
           32LL * count <= layout->edge_count && 1000LL * count <= layout->pin_count) {
        count *= 2;
    }
    return count;
}

static hsbm_status colour(hsbm_context *context, scheduler *job)
{
    const hsbmi_layout *layout = job->layout;
    uint8_t *colours = job->colours;
    int64_t mask = count_serial_batches(layout) - 1;
    for (int64_t e = 0, count = layout->edge_count; e < count; e++) {
        /* In turn, sorted hyperedges would give each batch its own ids, and sweeps would ring. */
        uint64_t scrambled = ((uint64_t)e * 0x9E3779B97F4A7C15U >> 40) * 0x9E3779B9U >> 20;
        colours[e] = (uint8_t)(FIRST_SERIAL + (scrambled & (uint64_t)mask));
    }
    hsbm_status status = HSBM_OK;
    for (int64_t left = layout->pin_count; status == HSBM_OK && job->round < MOST_ROUNDS;
         job->round++) {
        if (job->taken) {
            memset(job->taken, 0, (size_t)layout->vertex_count * sizeof *job->taken);
        }
        job->coloured_pins = 0;
        status = survey(context, job);
        left -= job->coloured_pins;
        /* What a round hardly dents belongs to hubs, which no colouring spreads out. */
        if (left < layout->pin_count / 32 || job->coloured_pins <= left / 4 ||
            job->coloured_pins < 4LL * layout->vertex_count) {
            break;
        }
    }
    return status;
}

static void reorder_chunk(const scheduler *job, chunk *one, int32_t worker)
{
    const hsbmi_layout *layout = job->layout;
    int32_t size = layout->groups[one->edges.group].size;
    int32_t count = one->edges.edge_count;
    const uint8_t *colours = job->colours + one->edges.first_edge;
    int32_t *pins = layout->pins + one->edges.first_pin;
    float *weights = layout->weights + one->edges.first_edge;
    const int32_t *old_pins =
        memcpy(job->spare_pins + worker * job->room, pins, (size_t)count * size * sizeof *pins);
    const float *old_weights =
        memcpy(job->spare_weights + worker * job->room, weights, (size_t)count * sizeof *weights);
    for (int32_t e = 0; e < count; e++) {
        one->counts[colours[e]]++;
    }
    int32_t next[COLOURS];
    for (int32_t c = 0, start = 0; c < COLOURS; start += one->counts[c++]) {
        next[c] = start;
    }
    for (int32_t e = 0; e < count; e++) {
        int64_t place = next[colours[e]]++;
        hsbmi_copy_row(pins + place * size, old_pins + (int64_t)e * size, size);
        weights[place] = old_weights[e];
    }
}

static void reorder_task(void *argument, hsbmi_task task)
{
    const scheduler *job = argument;
    for (int64_t c = task.begin; c < task.end; c++) {
        reorder_chunk(job, &job->chunks[c], task.worker);
    }
}

/* Takes the hyperedges of one colour off the front of each chunk. */
static void list_batch(scheduler *job, int32_t colour_number)
{
    hsbmi_layout *layout = job->layout;
    hsbmi_batch batch = {.first_run = layout->run_count, .disjoint = colour_number < FIRST_SERIAL};
    for (chunk *one = job->chunks; one < job->chunks + job->chunk_count; one++) {
        int32_t size = layout->groups[one->edges.group].size;
        int32_t step = (int32_t)edges_within(RUN_PINS, size);
        for (int32_t left = one->counts[colour_number]; left > 0; left -= step) {
            one->edges.edge_count = left < step ? left : step;
            layout->runs[layout->run_count++] = one->edges;
            int64_t pins = (int64_t)one->edges.edge_count * size;
            one->edges.first_edge += one->edges.edge_count;
            one->edges.first_pin += pins;
            batch.pin_count += pins;
        }
    }
    batch.run_count = layout->run_count - batch.first_run;
    if (batch.run_count > 0) {
        layout->batches[layout->batch_count++] = batch;
    }
    if (batch.run_count > layout->longest_batch) {
        layout->longest_batch = batch.run_count;
    }
}

static hsbm_status list_batches(hsbm_context *context, scheduler *job)
{
    hsbmi_layout *layout = job->layout;
    int64_t runs = 0;
    for (const chunk *one = job->chunks; one < job->chunks + job->chunk_count; one++) {
        int64_t step = edges_within(RUN_PINS, layout->groups[one->edges.group].size);
        for (int32_t c = 0; c < COLOURS; c++) {
            runs += one->counts[c] ? hsbmi_task_count(one->counts[c], step) : 0;
        }
    }
    layout->runs = hsbmi_alloc(context, runs, sizeof *layout->runs);
    layout->batches = hsbmi_alloc(context, COLOURS, sizeof *layout->batches);
    if (!layout->runs || !layout->batches) {
        return hsbmi_fail_memory(context);
    }
    for (int32_t c = 0; c < COLOURS; c++) {
        list_batch(job, c);
    }
    return HSBM_OK;
}

hsbm_status hsbmi_layout_schedule(hsbm_context *context, hsbmi_layout *layout)
{
    scheduler job = {.layout = layout};
    cut_chunks(&job);
    int32_t workers = layout->pin_count > CHUNK_PINS ? context->threads : 1;
    hsbmi_arena arena = {.context = context};
    job.chunks = hsbmi_take_zeroed(&arena, job.chunk_count, sizeof *job.chunks);
    job.colours = hsbmi_take(&arena, layout->edge_count, sizeof *job.colours);
    job.spare_pins = hsbmi_take(&arena, workers * job.room, sizeof *job.spare_pins);
    job.spare_weights = hsbmi_take(&arena, workers * job.room, sizeof *job.spare_weights);
    if (layout->vertex_count >= LEAST_PARALLEL_VERTICES &&
        layout->pin_count >= LEAST_PARALLEL_PINS) {
        job.taken = hsbmi_take(&arena, layout->vertex_count, sizeof *job.taken);
    }
    layout->degrees = hsbmi_alloc_zeroed(context, layout->vertex_count, sizeof *layout->degrees);
    hsbm_status status = arena.failed || !layout->degrees ? hsbmi_fail_memory(context) : HSBM_OK;
    if (status == HSBM_OK) {
        cut_chunks(&job);
        status = colour(context, &job);
    }
    if (status == HSBM_OK) {
        status = hsbmi_parallel_batches(context, "arranging", job.chunk_count,
                                        workers > 1 ? 1 : job.chunk_count + 1, reorder_task, &job);
    }
    if (status == HSBM_OK) {
        status = list_batches(context, &job);
    }
    hsbmi_arena_free(&arena);
    return status;
}

#include "data/split.h"

#include <string.h>

#include "core/context.h"
#include "core/parallel.h"
#include "core/random.h"
#include "data/hypergraph.h"
#include "data/options.h"

/* Each task has its own sequence of draws, so TASK_ITEMS is part of what a seed means. */
enum {
    TASK_ITEMS = 1 << 16,
    DRAWS_A_WORD = 16
};

typedef struct {
    uint8_t *items;
    uint64_t seed;
    hsbmi_stream stream;
    uint8_t outcomes[4]; /* equally likely */
} draw_job;

static void draw_task(void *argument, hsbmi_task task)
{
    const draw_job job = *(const draw_job *)argument;
    hsbmi_random random = hsbmi_random_start(job.seed, job.stream, (uint64_t)task.index);
    /* The last word may run over, into the spare bytes. */
    for (int64_t first = task.begin; first < task.end; first += DRAWS_A_WORD) {
        uint32_t bits = hsbmi_random_word(&random);
        for (int i = 0; i < DRAWS_A_WORD; i++) {
            job.items[first + i] = job.outcomes[bits >> 2 * i & 3];
        }
    }
}

static hsbm_status allocate_split(hsbm_context *context, const hsbm_hypergraph *graph,
                                  hsbm_split **split)
{
    hsbm_split *made = hsbmi_alloc(context, 1, sizeof *made);
    if (!made) {
        return hsbmi_fail_memory(context);
    }
    made->graph = hsbmi_retain(graph);
    made->colours = hsbmi_alloc(context, graph->edge_count + DRAWS_A_WORD, 1);
    made->sides = hsbmi_alloc(context, (int64_t)graph->vertex_count + DRAWS_A_WORD, 1);
    if (!made->colours || !made->sides) {
        hsbm_split_free(made);
        return hsbmi_fail_memory(context);
    }
    *split = made;
    return HSBM_OK;
}

hsbm_status hsbm_split_draw(hsbm_context *context, const hsbm_hypergraph *graph,
                            const hsbm_options *options, hsbm_split **split)
{
    if (!context || !graph || !split) {
        return hsbmi_fail_null(context, "graph and split");
    }
    hsbm_status status = allocate_split(context, graph, split);
    if (status != HSBM_OK) {
        return status;
    }
    uint64_t seed = hsbmi_options_or_defaults(options)->seed;
    draw_job colours = {
        (*split)->colours, seed, HSBMI_STREAM_COLOURS, {HSBM_RED, HSBM_RED, HSBM_BLUE, HSBM_BLUE}};
    draw_job sides = {(*split)->sides,
                      seed,
                      HSBMI_STREAM_SIDES,
                      {HSBM_SIDE_Z, HSBM_SIDE_Z, HSBM_SIDE_Y1, HSBM_SIDE_Y2}};
    hsbmi_enter(context);
    hsbmi_parallel(context, graph->edge_count, TASK_ITEMS, draw_task, &colours);
    hsbmi_parallel(context, graph->vertex_count, TASK_ITEMS, draw_task, &sides);
    hsbmi_leave(context);
    return HSBM_OK;
}

static hsbm_status check_lengths(hsbm_context *context, const hsbm_hypergraph *graph,
                                 const uint8_t *colours, int64_t colour_count, const uint8_t *sides,
                                 int64_t side_count)
{
    hsbm_status status =
        hsbmi_check_array(context, "colours", colours, colour_count, graph->edge_count);
    return status == HSBM_OK
               ? hsbmi_check_array(context, "sides", sides, side_count, graph->vertex_count)
               : status;
}

static hsbm_status check_values(hsbm_context *context, const char *name, const uint8_t *values,
                                int64_t count, uint8_t largest)
{
    for (int64_t i = 0; i < count; i++) {
        if (values[i] > largest) {
            return hsbmi_fail(context, HSBM_ERROR_ARGUMENT,
                              "%s[%lld] is %d, but must be from 0 to %d", name, (long long)i,
                              values[i], largest);
        }
    }
    return HSBM_OK;
}

static void copy_bytes(uint8_t *to, const uint8_t *from, int64_t count)
{
    if (count > 0) {
        memcpy(to, from, (size_t)count);
    }
}

hsbm_status hsbm_split_new(hsbm_context *context, const hsbm_hypergraph *graph,
                           const uint8_t *colours, int64_t colour_count, const uint8_t *sides,
                           int64_t side_count, hsbm_split **split)
{
    if (!context || !graph || !split) {
        return hsbmi_fail_null(context, "graph and split");
    }
    hsbm_status status = check_lengths(context, graph, colours, colour_count, sides, side_count);
    if (status == HSBM_OK) {
        status = check_values(context, "colours", colours, colour_count, HSBM_BLUE);
    }
    if (status == HSBM_OK) {
        status = check_values(context, "sides", sides, side_count, HSBM_SIDE_Y2);
    }
    if (status == HSBM_OK) {
        status = allocate_split(context, graph, split);
    }
    if (status == HSBM_OK) {
        copy_bytes((*split)->colours, colours, colour_count);
        copy_bytes((*split)->sides, sides, side_count);
    }
    return status;
}

void hsbm_split_free(hsbm_split *split)
{
    if (split) {
        hsbm_hypergraph_free(split->graph);
        hsbmi_free(split->colours);
        hsbmi_free(split->sides);
        hsbmi_free(split);
    }
}

hsbm_status hsbm_split_copy_arrays(hsbm_context *context, const hsbm_split *split, uint8_t *colours,
                                   int64_t colour_count, uint8_t *sides, int64_t side_count)
{
    if (!context || !split) {
        return hsbmi_fail_null(context, "split");
    }
    hsbm_status status =
        check_lengths(context, split->graph, colours, colour_count, sides, side_count);
    if (status == HSBM_OK) {
        copy_bytes(colours, split->colours, colour_count);
        copy_bytes(sides, split->sides, side_count);
    }
    return status;
}

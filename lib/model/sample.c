/* hsbm_sample: checks the model, reserves room for each order, and fills it in parallel. */
#include <hsbm/sample.h>

#include <string.h>

#include "core/batches.h"
#include "core/context.h"
#include "data/hypergraph.h"
#include "data/options.h"
#include "data/partition.h"
#include "model/sampler.h"

enum {
    WORK_A_TASK = 1 << 15
};

static const double most_pins = 0x1p34;

/* One task's hyperedges. */
typedef struct {
    int64_t first_pin, edges;
} allotment;

typedef struct {
    hsbmi_arena arena;
    const hsbm_params *params;
    const double *activities;
    uint64_t seed;
    hsbmi_blocks blocks;
    hsbmi_exact exact;
    hsbmi_uneven uneven;

    const hsbmi_order *order; /* the one being drawn */
    allotment *allotments;    /* its own */
    atomic_bool stuck;

    int64_t reserved_pins, reserved_edges, largest_lot;
    uint64_t *marks;
    int32_t *picks;
    hsbmi_seen_edge *seen;

    int64_t edge_count;
    int64_t *offsets;
    int32_t *pins;
} sampler;

static bool is_exact(const double *activities, const hsbmi_order *order)
{
    return !activities && order->purity == 1;
}

/* The logarithm of a - b, also where a is infinite. */
static double log_difference(const hsbm_params *params, const hsbmi_order *order)
{
    if (!order->set_by_degree) {
        return log(order->a - order->b);
    }
    double largest = 0;
    for (int32_t t = 0; t < params->k; t++) {
        largest = fmax(largest, hsbm_params_share(params, t));
    }
    double sum = 0;
    for (int32_t t = 0; t < params->k; t++) {
        sum += pow(hsbm_params_share(params, t) / largest, order->order);
    }
    return log(order->degree * order->fidelity) - log(sum) - order->order * log(largest);
}

static hsbmi_chances chances_of(const hsbm_params *params, const hsbmi_order *order, int32_t n)
{
    return hsbmi_order_chances(order, log_difference(params, order), n);
}

static hsbm_status check_activities(hsbm_context *context, const double *activities, int32_t n)
{
    double total = 0;
    for (int32_t v = 0; activities && v < n; v++) {
        total += activities[v];
        if (!(activities[v] > 0) || isinf(total)) {
            return hsbmi_fail(context, HSBM_ERROR_ARGUMENT,
                              "activities[%d] is %g, but they must be positive with a finite sum",
                              v, activities[v]);
        }
    }
    return HSBM_OK;
}

static hsbm_status check_model(hsbm_context *context, const hsbm_params *params, int32_t n,
                               const double *activities)
{
    hsbm_status status = check_activities(context, activities, n);
    double pins = 0;
    for (int32_t i = 0; i < params->order_count && status == HSBM_OK; i++) {
        const hsbmi_order *order = &params->orders[i];
        pins += order->degree * n;
        status = hsbmi_check_order_fits(context, order, n);
        if (status == HSBM_OK && is_exact(activities, order)) {
            status = hsbmi_check_chances(context, order, chances_of(params, order, n), n);
        }
    }
    if (status == HSBM_OK && pins > most_pins) {
        return hsbmi_fail(context, HSBM_ERROR_LIMIT,
                          "the sample would have about %.3g pins, but the limit is %.3g", pins,
                          most_pins);
    }
    return status;
}

static int64_t vertices_a_task(const hsbmi_order *order)
{
    return 1 + (int64_t)(WORK_A_TASK / (1 + order->degree));
}

static int64_t tasks_of(const sampler *self, const hsbmi_order *order)
{
    return hsbmi_task_count(self->blocks.vertex_count, vertices_a_task(order));
}

static int32_t largest_order(const sampler *self)
{
    int32_t count = self->params->order_count;
    return count > 0 ? self->params->orders[count - 1].order : 0;
}

/* Whole cache lines, so that workers share none. */
static int64_t mark_words(const sampler *self)
{
    return (int64_t)(self->blocks.vertex_count / 512 + 1) * 8;
}

static int64_t pick_room(const sampler *self)
{
    return (int64_t)largest_order(self) + 16;
}

static int64_t seen_room(const sampler *self)
{
    return 4 * self->largest_lot + 4;
}

static hsbmi_lot lot_of(const sampler *self, hsbmi_task task)
{
    uint64_t index = (uint64_t)self->order->order << 32 | (uint64_t)task.index;
    return (hsbmi_lot){
        .order = self->order->order,
        .first_vertex = (int32_t)task.begin,
        .end_vertex = (int32_t)task.end,
        .arrivals = {.random = hsbmi_random_start(self->seed, HSBMI_STREAM_SAMPLE_COUNTS, index)},
        .random = hsbmi_random_start(self->seed, HSBMI_STREAM_SAMPLE_EDGES, index)};
}

static void reserve_task(void *job, hsbmi_task task)
{
    const sampler *self = job;
    hsbmi_lot lot = lot_of(self, task);
    allotment *mine = &self->allotments[task.index];
    if (is_exact(self->activities, self->order)) {
        mine->edges = hsbmi_exact_reserve(&self->exact, &lot);
    } else {
        double mean = (double)(task.end - task.begin) * self->order->degree / lot.order;
        mine->edges = hsbmi_arrivals_within(&lot.arrivals, mean);
    }
}

static void fill_task(void *job, hsbmi_task task)
{
    sampler *self = job;
    hsbmi_lot lot = lot_of(self, task);
    lot.marks = self->marks + task.worker * mark_words(self);
    lot.picks = self->picks + task.worker * pick_room(self);
    lot.seen = self->seen + task.worker * seen_room(self);
    allotment *mine = &self->allotments[task.index];
    int32_t *pins = self->pins + mine->first_pin;
    if (is_exact(self->activities, self->order)) {
        mine->edges = hsbmi_exact_fill(&self->exact, &lot, pins);
    } else if (!hsbmi_uneven_fill(&self->uneven, self->order, &lot, mine->edges, pins)) {
        atomic_store(&self->stuck, true);
    }
}

static hsbm_status reserve_order(sampler *self)
{
    hsbm_status status = hsbmi_parallel_batches(self->arena.context, "counting hyperedges",
                                                self->blocks.vertex_count,
                                                vertices_a_task(self->order), reserve_task, self);
    for (int64_t task = 0; task < tasks_of(self, self->order); task++) {
        allotment *next = &self->allotments[task];
        next->first_pin = self->reserved_pins;
        self->reserved_pins += next->edges * self->order->order;
        self->reserved_edges += next->edges;
        self->largest_lot = next->edges > self->largest_lot ? next->edges : self->largest_lot;
    }
    return status;
}

/* Appends a task's hyperedges to those before, closing the gap that dropped repeats left. */
static void append_allotment(sampler *self, allotment drawn)
{
    int64_t *offsets = self->offsets + self->edge_count;
    int32_t order = self->order->order;
    memmove(self->pins + offsets[0], self->pins + drawn.first_pin,
            (size_t)(drawn.edges * order) * sizeof *self->pins);
    for (int64_t edge = 1, first = offsets[0]; edge <= drawn.edges; edge++) {
        offsets[edge] = first + edge * order;
    }
    self->edge_count += drawn.edges;
}

static hsbm_status fill_order(sampler *self)
{
    hsbm_context *context = self->arena.context;
    hsbm_status status =
        hsbmi_parallel_batches(context, "drawing hyperedges", self->blocks.vertex_count,
                               vertices_a_task(self->order), fill_task, self);
    if (status == HSBM_OK && atomic_load(&self->stuck)) {
        return hsbmi_fail(context, HSBM_ERROR_ARGUMENT,
                          "order %d: a hyperedge can't get that many distinct members; a block is "
                          "too small for it, or a few vertices hold nearly all the activity",
                          self->order->order);
    }
    int64_t tasks = tasks_of(self, self->order);
    for (int64_t task = 0; task < tasks && status == HSBM_OK; task++) {
        append_allotment(self, self->allotments[task]);
        status = hsbmi_progress(context, "packing hyperedges", (double)task / (double)tasks);
    }
    return status;
}

static hsbm_status for_each_order(sampler *self, allotment *allotments,
                                  hsbm_status (*pass)(sampler *self))
{
    hsbm_status status = HSBM_OK;
    self->allotments = allotments;
    for (int32_t i = 0; i < self->params->order_count && status == HSBM_OK; i++) {
        self->order = &self->params->orders[i];
        if (is_exact(self->activities, self->order)) {
            hsbmi_exact_prepare(&self->exact, self->order->order,
                                chances_of(self->params, self->order, self->blocks.vertex_count));
        }
        status = pass(self);
        self->allotments += tasks_of(self, self->order);
    }
    return status;
}

static hsbm_status prepare(sampler *self, allotment **allotments)
{
    int64_t tasks = 0;
    int32_t exact_orders = 0;
    for (int32_t i = 0; i < self->params->order_count; i++) {
        tasks += tasks_of(self, &self->params->orders[i]);
        exact_orders += is_exact(self->activities, &self->params->orders[i]);
    }
    const hsbmi_blocks *blocks = self->exact.blocks = &self->blocks;
    if (exact_orders > 0) {
        self->exact.anywhere.means = hsbmi_take(&self->arena, blocks->vertex_count, sizeof(double));
        self->exact.inside.means = hsbmi_take(&self->arena, blocks->largest, sizeof(double));
    }
    *allotments = hsbmi_take_zeroed(&self->arena, tasks, sizeof **allotments);
    if (self->arena.failed) {
        return hsbmi_fail_memory(self->arena.context);
    }
    return exact_orders < self->params->order_count
               ? hsbmi_uneven_prepare(&self->arena, blocks, self->activities, &self->uneven)
               : HSBM_OK;
}

static hsbm_status make_room(sampler *self)
{
    hsbm_context *context = self->arena.context;
    int64_t workers = context->threads;
    self->marks = hsbmi_take_zeroed(&self->arena, workers * mark_words(self), sizeof *self->marks);
    self->picks = hsbmi_take(&self->arena, workers * pick_room(self), sizeof *self->picks);
    self->seen = hsbmi_take(&self->arena, workers * seen_room(self), sizeof *self->seen);
    self->offsets = hsbmi_alloc(context, self->reserved_edges + 1, sizeof *self->offsets);
    self->pins = hsbmi_alloc(context, self->reserved_pins, sizeof *self->pins);
    if (self->arena.failed || !self->offsets || !self->pins) {
        return hsbmi_fail_memory(context);
    }
    self->offsets[0] = 0;
    return HSBM_OK;
}

static hsbm_status draw(sampler *self, hsbm_partition *truth, hsbm_hypergraph **graph)
{
    allotment *allotments = NULL;
    hsbm_status status = hsbmi_blocks_plant(&self->arena, self->params, self->seed,
                                            truth->vertex_count, truth->labels, &self->blocks);
    if (status == HSBM_OK) {
        status = prepare(self, &allotments);
    }
    if (status == HSBM_OK) {
        status = for_each_order(self, allotments, reserve_order);
    }
    if (status == HSBM_OK) {
        status = make_room(self);
    }
    if (status == HSBM_OK) {
        status = for_each_order(self, allotments, fill_order);
    }
    hsbmi_arena_free(&self->arena);
    if (status != HSBM_OK) {
        hsbmi_free(self->offsets);
        hsbmi_free(self->pins);
        return status;
    }
    return hsbmi_hypergraph_adopt(self->arena.context, truth->vertex_count, self->edge_count,
                                  self->offsets, self->pins, NULL, graph);
}

hsbm_status hsbm_sample(hsbm_context *context, const hsbm_params *params, int32_t vertex_count,
                        const double *activities, int64_t activity_count,
                        const hsbm_options *options, hsbm_hypergraph **graph,
                        hsbm_partition **truth)
{
    if (!context || !params || !graph || !truth) {
        return hsbmi_fail_null(context, "context, params, graph and truth");
    }
    hsbm_status status = hsbmi_check_blocks_fit(context, params, vertex_count);
    if (status == HSBM_OK && (activities || activity_count != 0)) {
        status = hsbmi_check_array(context, "activities", activities, activity_count, vertex_count);
    }
    if (status == HSBM_OK) {
        status = check_model(context, params, vertex_count, activities);
    }
    hsbm_partition *planted = NULL;
    if (status == HSBM_OK) {
        status = hsbmi_partition_alloc(context, vertex_count, params->k, &planted);
    }
    if (status != HSBM_OK) {
        return status;
    }
    sampler self = {.arena = {.context = context},
                    .params = params,
                    .activities = activities,
                    .seed = hsbmi_options_or_defaults(options)->seed};
    hsbmi_enter(context);
    status = draw(&self, planted, graph);
    hsbmi_leave(context);
    if (status != HSBM_OK) {
        hsbm_partition_free(planted);
        return status;
    }
    *truth = planted;
    return HSBM_OK;
}

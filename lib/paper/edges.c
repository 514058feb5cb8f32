#include "paper/edges.h"

#include "core/batches.h"
#include "core/context.h"
#include "data/params.h"

enum {
    EDGES_A_TASK = 1 << 15,
    LISTED_ORDERS = 64
};

static const char *const stage_name = "choosing hyperedges";

typedef struct {
    int64_t edges, pins;
} extent;

typedef struct {
    const hsbmi_stage *stage;
    hsbmi_edge_rule rule;
    bool is_selected[LISTED_ORDERS];
    uint8_t *taken;
    extent *extents; /* of each task, and then of all tasks before it */
    hsbm_hypergraph *part;
} filter;

static bool has_few_strays(const filter *self, int64_t edge)
{
    if (self->rule.sides == HSBMI_ANYWHERE) {
        return true;
    }
    const hsbm_hypergraph *graph = self->stage->graph;
    const uint8_t *sides = self->stage->split->sides;
    int32_t strays = 0;
    for (int64_t pin = graph->offsets[edge]; pin < graph->offsets[edge + 1]; pin++) {
        strays += ~self->rule.sides >> sides[graph->pins[pin]] & 1;
    }
    return strays <= self->rule.strays;
}

static void mark_task(void *job, hsbmi_task task)
{
    const filter *self = job;
    const hsbm_hypergraph *graph = self->stage->graph;
    const uint8_t *colours = self->stage->split->colours;
    extent sum = {0, 0};
    for (int64_t edge = task.begin; edge < task.end; edge++) {
        int32_t size = hsbmi_edge_size(graph, edge);
        bool taken = size < LISTED_ORDERS ? self->is_selected[size]
                                          : hsbmi_params_find(self->stage->selected, size) != NULL;
        /* Colours and sides are coin flips, so a branch on them would cost more than it saves. */
        taken &= colours[edge] == self->rule.colour;
        taken &= hsbmi_edge_weight(graph, edge) > 0;
        taken &= has_few_strays(self, edge);
        self->taken[edge] = taken;
        sum.edges += taken;
        sum.pins += (int64_t)taken * size;
    }
    self->extents[task.index] = sum;
}

static hsbm_status mark(hsbmi_arena *arena, filter *self)
{
    int64_t edge_count = self->stage->graph->edge_count;
    for (int32_t order = 0; order < LISTED_ORDERS; order++) {
        self->is_selected[order] = hsbmi_params_find(self->stage->selected, order) != NULL;
    }
    self->taken = hsbmi_take(arena, edge_count, 1);
    self->extents = hsbmi_take(arena, hsbmi_task_count(edge_count, EDGES_A_TASK), sizeof(extent));
    if (arena->failed) {
        return hsbmi_fail_memory(arena->context);
    }
    return hsbmi_parallel_batches(arena->context, stage_name, edge_count, EDGES_A_TASK, mark_task,
                                  self);
}

hsbm_status hsbmi_paper_mark_edges(const hsbmi_stage *stage, hsbmi_arena *arena,
                                   hsbmi_edge_rule rule, uint8_t **taken)
{
    filter self = {.stage = stage, .rule = rule};
    hsbm_status status = mark(arena, &self);
    *taken = self.taken;
    return status;
}

static void copy_task(void *job, hsbmi_task task)
{
    const filter *self = job;
    const hsbm_hypergraph *graph = self->stage->graph;
    extent next = self->extents[task.index];
    for (int64_t edge = task.begin; edge < task.end; edge++) {
        if (!self->taken[edge]) {
            continue;
        }
        for (int64_t pin = graph->offsets[edge]; pin < graph->offsets[edge + 1]; pin++) {
            self->part->pins[next.pins++] = graph->pins[pin];
        }
        if (graph->weights) {
            self->part->weights[next.edges] = graph->weights[edge];
        }
        self->part->offsets[++next.edges] = next.pins;
    }
}

hsbm_status hsbmi_paper_copy_edges(const hsbmi_stage *stage, hsbmi_arena *arena,
                                   hsbmi_edge_rule rule, hsbm_hypergraph *part)
{
    const hsbm_hypergraph *graph = stage->graph;
    filter self = {.stage = stage, .rule = rule, .part = part};
    hsbm_status status = mark(arena, &self);
    if (status != HSBM_OK) {
        return status;
    }
    extent total = {0, 0};
    for (int64_t task = 0; task < hsbmi_task_count(graph->edge_count, EDGES_A_TASK); task++) {
        extent own = self.extents[task];
        self.extents[task] = total;
        total = (extent){total.edges + own.edges, total.pins + own.pins};
    }
    *part = (hsbm_hypergraph){.vertex_count = graph->vertex_count, .edge_count = total.edges};
    part->offsets = hsbmi_take(arena, total.edges + 1, sizeof *part->offsets);
    part->pins = hsbmi_take(arena, total.pins, sizeof *part->pins);
    part->weights = graph->weights ? hsbmi_take(arena, total.edges, sizeof *part->weights) : NULL;
    if (arena->failed) {
        return hsbmi_fail_memory(arena->context);
    }
    part->offsets[0] = 0;
    return hsbmi_parallel_batches(arena->context, stage_name, graph->edge_count, EDGES_A_TASK,
                                  copy_task, &self);
}

#include "layout/parts.h"

#include <hsbm/partition.h>

#include "core/batches.h"

/* A count of a part's hyperedges and pins, and later the places of the next. */
typedef struct {
    int64_t edges, pins;
} cursor;

typedef struct {
    const hsbmi_layout *layout;
    hsbmi_part *parts;
    int32_t count;
    const int32_t *labels;
    int32_t *numbers;  /* of each vertex in its part */
    int32_t *vertices; /* of all parts */
    cursor *cursors;   /* by slice and part */
    int32_t *members;  /* by part, also at HSBM_UNASSIGNED: those of the hyperedge in hand */
    int32_t *held;     /* their labels */
    int64_t scratch;   /* what a worker has of those two */
    bool filling;      /* or else only counting */
} cutter;

static inline void cut_edge(const cutter *self, const int32_t *pins, int32_t size, float weight)
{
    for (int32_t j = 0; j < size; j++) {
        int32_t ahead = hsbmi_pin_ahead(self->layout, pins + j);
        __builtin_prefetch(&self->labels[ahead]);
        __builtin_prefetch(self->filling ? &self->numbers[ahead] : self->labels);
        self->held[j] = self->labels[pins[j]];
        self->members[self->held[j]]++;
    }
    self->members[HSBM_UNASSIGNED] = 0;
    for (int32_t j = 0; self->filling && j < size; j++) {
        int32_t t = self->held[j];
        if (self->members[t] > 1) {
            self->parts[t].graph.pins[self->cursors[t].pins++] = self->numbers[pins[j]];
        }
    }
    for (int32_t j = 0; j < size; j++) {
        int32_t t = self->held[j];
        if (self->members[t] > 1) {
            cursor *next = &self->cursors[t];
            if (self->filling) {
                self->parts[t].graph.weights[next->edges] = weight;
                self->parts[t].graph.offsets[next->edges + 1] = next->pins;
            } else {
                next->pins += self->members[t];
            }
            next->edges++;
        }
        self->members[t] = 0;
    }
}

static void cut_task(void *argument, hsbmi_task task)
{
    cutter self = *(cutter *)argument;
    const hsbmi_layout *layout = self.layout;
    self.cursors += task.index * self.count;
    self.members += task.worker * self.scratch + 1;
    self.held = self.members + self.count;
    for (const hsbmi_run *run = layout->runs + task.begin; run < layout->runs + task.end; run++) {
        int32_t size = layout->groups[run->group].size;
        for (int64_t e = 0; e < run->edge_count; e++) {
            cut_edge(&self, layout->pins + run->first_pin + e * size, size,
                     layout->weights[run->first_edge + e]);
        }
    }
}

/* Gives each part its stretch of the arrays, and each slice its places there. */
static void share_out(hsbmi_arena *arena, const cutter *self, int64_t slices)
{
    cursor total = {self->count, 0};
    for (int64_t i = 0; i < slices * self->count; i++) {
        hsbmi_part *part = &self->parts[i % self->count];
        cursor counted = self->cursors[i];
        self->cursors[i] = (cursor){part->graph.edge_count, part->pin_count};
        part->graph.edge_count += counted.edges;
        part->pin_count += counted.pins;
        total = (cursor){total.edges + counted.edges, total.pins + counted.pins};
    }
    int32_t *vertices = self->vertices;
    int64_t *offsets = hsbmi_take(arena, total.edges, sizeof *offsets);
    double *weights = hsbmi_take(arena, total.edges, sizeof *weights);
    int32_t *pins = hsbmi_take(arena, total.pins, sizeof *pins);
    for (hsbmi_part *part = self->parts; part < self->parts + self->count && !arena->failed;
         part++) {
        hsbm_hypergraph *graph = &part->graph;
        graph->offsets = offsets;
        graph->weights = weights;
        graph->pins = pins;
        part->vertices = vertices;
        offsets[0] = 0;
        vertices += graph->vertex_count;
        offsets += graph->edge_count + 1;
        weights += graph->edge_count;
        pins += part->pin_count;
    }
}

static hsbm_status cut(hsbmi_arena *arena, cutter *self, int64_t grain)
{
    const hsbmi_layout *layout = self->layout;
    const int32_t *labels = self->labels;
    for (int32_t v = 0; v < layout->vertex_count; v++) {
        if (labels[v] != HSBM_UNASSIGNED) {
            self->numbers[v] = self->parts[labels[v]].graph.vertex_count++;
        }
    }
    hsbm_context *context = arena->context;
    hsbm_status status =
        hsbmi_parallel_batches(context, "arranging", layout->run_count, grain, cut_task, self);
    if (status != HSBM_OK) {
        return status;
    }
    share_out(arena, self, hsbmi_task_count(layout->run_count, grain));
    if (arena->failed) {
        return hsbmi_fail_memory(context);
    }
    for (int32_t v = 0; v < layout->vertex_count; v++) {
        if (labels[v] != HSBM_UNASSIGNED) {
            self->parts[labels[v]].vertices[self->numbers[v]] = v;
        }
    }
    self->filling = true;
    return hsbmi_parallel_batches(context, "arranging", layout->run_count, grain, cut_task, self);
}

hsbm_status hsbmi_parts_make(hsbmi_arena *arena, hsbmi_arena *edges, const hsbmi_layout *layout,
                             const int32_t *labels, int32_t count, const hsbmi_part **parts)
{
    int64_t grain = hsbmi_runs_a_slice(layout, count);
    int64_t slices = hsbmi_task_count(layout->run_count, grain);
    int64_t workers = slices > 1 ? arena->context->threads : 1;
    cutter self = {layout, hsbmi_take_zeroed(arena, count, sizeof *self.parts), count,
                   .labels = labels, .scratch = (int64_t)count + layout->largest_size + 32};
    self.vertices = hsbmi_take(arena, layout->vertex_count, sizeof *self.vertices);
    hsbmi_arena work = {.context = arena->context, .failed = arena->failed};
    self.numbers = hsbmi_take(&work, layout->vertex_count, sizeof *self.numbers);
    self.cursors = hsbmi_take_zeroed(&work, slices * count, sizeof *self.cursors);
    self.members = hsbmi_take_zeroed(&work, workers * self.scratch, sizeof *self.members);
    hsbm_status status = work.failed ? hsbmi_fail_memory(work.context) : cut(edges, &self, grain);
    hsbmi_arena_free(&work);
    *parts = self.parts;
    return status;
}

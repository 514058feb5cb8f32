#include "search/block_graph.h"

#include <hsbm/partition.h>

#include "core/batches.h"
#include "core/union_find.h"

enum {
    /* A sample of the hyperedges will do that gives the smallest block this many pins. */
    AMPLE_PINS = 1 << 12
};

/* What a slice has of a block. Its count of links later becomes the place of the next. */
typedef struct {
    int64_t links;
    double volume, inside;
} block_share;

typedef struct {
    const hsbmi_model *model;
    const int32_t *labels;
    int64_t spare_links;
    int64_t step;        /* between the hyperedges of the sample */
    block_share *shares; /* by slice and block */
    hsbmi_link *links;   /* NULL while they are only counted */
    float *tables;       /* k by k for each slice, if few blocks make that smaller than its links */
} linker;

static inline void add_link(const linker *self, int32_t s, int32_t t, float weight)
{
    if (s == HSBM_UNASSIGNED || t == HSBM_UNASSIGNED) {
        return;
    }
    block_share *from = &self->shares[s];
    block_share *to = &self->shares[t];
    if (!self->links) {
        from->links += s != t;
        to->links += s != t;
        from->volume += weight;
        to->volume += weight;
        from->inside += (float)(2 * (s == t)) * weight;
    } else if (s != t) {
        self->links[from->links++] = (hsbmi_link){t, weight};
        self->links[to->links++] = (hsbmi_link){s, weight};
    }
}

static inline void add_to_table(const linker *self, int32_t s, int32_t t, float weight)
{
    if (s != HSBM_UNASSIGNED && t != HSBM_UNASSIGNED) {
        self->tables[s * self->model->k + t] += weight;
    }
}

static inline void link_run(const linker *self, const hsbmi_run *run, bool tabled)
{
    const hsbmi_layout *layout = self->model->layout;
    const hsbmi_group *group = &layout->groups[run->group];
    int64_t size = group->size;
    int64_t others = size - 1;
    int64_t rounds = self->spare_links * self->step / layout->pin_count + 1;
    rounds = rounds < others ? rounds : others;
    int64_t stride = others / rounds;
    int64_t step = group->edge_count * size > AMPLE_PINS ? self->step : 1;
    int64_t taken = hsbmi_task_count(group->edge_count, step);
    double fidelity = hsbmi_model_fidelity(self->model, run->group) + 1e-9;
    double copying = (double)others * fidelity / (1 + (double)(others - 1) * fidelity);
    float weight = (float)(copying / 2 * (double)group->edge_count / (double)(taken * rounds));
    /* The golden ratio spreads the partners evenly, since near ids are often akin. */
    uint32_t turn = (uint32_t)run->first_pin * 0x9E3779B9U;
    int64_t skipped = (step - (run->first_edge - group->first_edge) % step) % step;
    for (int64_t e = skipped; e < run->edge_count; e += step) {
        const int32_t *pins = layout->pins + run->first_pin + e * size;
        for (int64_t j = 0; j < size; j++) {
            __builtin_prefetch(&self->labels[hsbmi_pin_ahead(layout, pins + j)]);
            int64_t shift = (int64_t)((uint64_t)(turn += 0x9E3779B9U) * (uint64_t)others >> 32);
            for (int64_t round = 0; round < rounds; round++) {
                int64_t other = j + 1 + shift;
                other -= other >= size ? size : 0;
                (tabled ? add_to_table : add_link)(self, self->labels[pins[j]],
                                                   self->labels[pins[other]], weight);
                shift += stride;
                shift -= shift >= others ? others : 0;
            }
        }
    }
}

static void table_task(void *argument, hsbmi_task task)
{
    linker self = *(linker *)argument;
    self.tables += task.index * self.model->k * self.model->k;
    for (int64_t run = task.begin; run < task.end; run++) {
        link_run(&self, &self.model->layout->runs[run], true);
    }
}

static void link_task(void *argument, hsbmi_task task)
{
    linker self = *(linker *)argument;
    int32_t k = self.model->k;
    self.shares += task.index * k;
    for (int32_t cell = 0; self.tables && cell < k * k; cell++) {
        float weight = self.tables[task.index * k * k + cell];
        if (weight > 0) {
            add_link(&self, cell / k, cell % k, weight);
        }
    }
    for (int64_t run = task.begin; !self.tables && run < task.end; run++) {
        link_run(&self, &self.model->layout->runs[run], false);
    }
}

static hsbm_status link_all(hsbm_context *context, hsbmi_task_fn task, linker *self)
{
    const hsbmi_layout *layout = self->model->layout;
    return hsbmi_parallel_batches(context, "merging blocks", layout->run_count,
                                  hsbmi_runs_a_slice(layout, self->model->k), task, self);
}

/* Gives the pins of the smallest block. */
static double count_vertices(hsbmi_block_graph *graph, const hsbmi_layout *layout,
                             const int32_t *labels)
{
    for (int32_t v = 0; v < layout->vertex_count; v++) {
        if (labels[v] != HSBM_UNASSIGNED) {
            graph->nodes[labels[v]].count += layout->degrees[v] > 0;
            graph->nodes[labels[v]].volume += layout->degrees[v];
        }
    }
    double least = (double)layout->pin_count;
    for (hsbmi_block_node *node = graph->nodes; node < graph->nodes + graph->k; node++) {
        least = node->count > 0 ? fmin(least, node->volume) : least;
    }
    return least;
}

/* Gives the number of links. */
static int64_t add_up_shares(hsbmi_block_graph *graph, block_share *shares, int64_t slices)
{
    int64_t total = 0;
    for (int32_t t = 0; t < graph->k; t++) {
        hsbmi_block_node node = {graph->nodes[t].count, .first = total, .next = -1, .last = t};
        for (int64_t slice = 0; slice < slices; slice++) {
            block_share *share = &shares[slice * graph->k + t];
            node.volume += share->volume;
            node.inside += share->inside;
            total += share->links;
            share->links = total - share->links;
        }
        node.length = node.room = total - node.first;
        graph->nodes[t] = node;
        graph->parents[t] = -1;
    }
    return total;
}

hsbm_status hsbmi_block_graph_make(hsbmi_arena *arena, const hsbmi_model *model,
                                   const int32_t *labels, int64_t spare_links,
                                   hsbmi_block_graph *graph)
{
    hsbm_context *context = arena->context;
    const hsbmi_layout *layout = model->layout;
    int64_t slices = hsbmi_task_count(layout->run_count, hsbmi_runs_a_slice(layout, model->k));
    *graph = (hsbmi_block_graph){model->k, .sums = hsbmi_accumulator_make(arena, model->k)};
    graph->nodes = hsbmi_take_zeroed(arena, model->k, sizeof *graph->nodes);
    graph->parents = hsbmi_take(arena, model->k, sizeof *graph->parents);
    linker self = {model, labels, spare_links,
                   .shares = hsbmi_take_zeroed(arena, slices * model->k, sizeof *self.shares)};
    int64_t cells = (int64_t)model->k * model->k;
    if (cells < (layout->pin_count + spare_links) / (2 * slices + 1) && cells < INT32_MAX) {
        self.tables = hsbmi_take_zeroed(arena, slices * cells, sizeof *self.tables);
    }
    if (arena->failed) {
        return hsbmi_fail_memory(context);
    }
    self.step = (int64_t)(count_vertices(graph, layout, labels) / AMPLE_PINS) + 1;
    hsbm_status status = self.tables ? link_all(context, table_task, &self) : HSBM_OK;
    status = status == HSBM_OK ? link_all(context, link_task, &self) : status;
    if (status != HSBM_OK) {
        return status;
    }
    graph->links = self.links =
        hsbmi_take(arena, add_up_shares(graph, self.shares, slices), sizeof *self.links);
    return self.links ? link_all(context, link_task, &self) : hsbmi_fail_memory(context);
}

void hsbmi_block_graph_gather(hsbmi_block_graph *graph, int32_t block)
{
    hsbmi_accumulator *sums = &graph->sums;
    for (int32_t t = block; t >= 0; t = graph->nodes[t].next) {
        const hsbmi_link *links = graph->links + graph->nodes[t].first;
        for (int64_t i = 0; i < graph->nodes[t].length; i++) {
            int32_t other = hsbmi_find_root(graph->parents, links[i].node);
            if (other != block) {
                hsbmi_accumulate(sums, other, links[i].weight);
            }
        }
    }
    int32_t written = 0;
    for (int32_t t = block; t >= 0; t = graph->nodes[t].next) {
        hsbmi_block_node *node = &graph->nodes[t];
        for (node->length = 0; node->length < node->room && written < sums->count; written++) {
            int32_t other = sums->touched[written];
            graph->links[node->first + node->length++] = (hsbmi_link){other, sums->weights[other]};
        }
        node->next = written < sums->count ? node->next : -1;
        graph->nodes[block].last = t;
    }
}

void hsbmi_block_graph_merge(hsbmi_block_graph *graph, int32_t kept, int32_t lost, double links)
{
    hsbmi_block_node *to = &graph->nodes[kept];
    const hsbmi_block_node *from = &graph->nodes[lost];
    hsbmi_attach_root(graph->parents, kept, lost);
    to->count += from->count;
    to->volume += from->volume;
    to->inside += from->inside + 2 * links;
    graph->nodes[to->last].next = lost;
    to->last = from->last;
}

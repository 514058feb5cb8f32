/* The nodes of a batch choose at once, each as if the others had stayed. They are a small share of
 * all, and their numbers are shuffled, so few are neighbours. */
#include "start/local_moves.h"

#include <string.h>

#include "core/context.h"
#include "core/tuning.h"
#include "start/link_sums.h"

enum {
    LEAST_BATCHES = 64,
    LONGEST_BATCH = 1 << 13,
    TASK_LINKS = 1 << 11
};

typedef struct {
    hsbmi_link_graph graph;
    double scale; /* the resolution over the volume */
    const int32_t *within;
    int32_t *clusters;
    hsbmi_flow *totals; /* by cluster */
    hsbmi_link_sums *sums;
    int32_t first;
    int32_t *choices; /* of the batch's nodes */
} mover;

/* Orders as the gain does, and is branch-free to compare. */
static inline int64_t rank_of(float gain, int32_t cluster)
{
    int32_t bits = 0;
    memcpy(&bits, &gain, sizeof bits);
    return (int64_t)(bits < 0 ? INT32_MIN - bits : bits) * ((int64_t)1 << 32) + cluster;
}

static inline int32_t choose(const mover *self, hsbmi_link_sums sums, int32_t node)
{
    const int32_t *clusters = self->clusters;
    const hsbmi_link *link = self->graph.links + self->graph.offsets[node];
    const hsbmi_link *end = self->graph.links + self->graph.offsets[node + 1];
    sums.mask = hsbmi_link_sums_mask(end - link, self->graph.node_count);
    /* The node's own cluster comes first, and keeps it unless a move gains more than rounding. */
    hsbmi_link_sums_add(&sums, clusters[node], 0x1p-40F);
    for (; link < end; link++) {
        __builtin_prefetch(&clusters[link[HSBMI_LINKS_AHEAD].node]);
        __builtin_prefetch(&self->totals[clusters[link[HSBMI_LINKS_AHEAD / 2].node]]);
        if (!self->within || self->within[link->node] == self->within[node]) {
            hsbmi_link_sums_add(&sums, clusters[link->node], link->weight);
        }
    }
    hsbmi_flow flow = self->graph.flows[node];
    hsbmi_flow pull = {self->scale * flow.sent, self->scale * flow.received};
    int64_t best = INT64_MIN;
    while (sums.count > 1) {
        hsbmi_link sum = hsbmi_link_sums_pop(&sums);
        int64_t rank = rank_of(
            (float)(sum.weight - hsbmi_chance_link(pull, self->totals[sum.node])), sum.node);
        best = rank > best ? rank : best;
    }
    hsbmi_link own = hsbmi_link_sums_pop(&sums);
    hsbmi_flow others = self->totals[own.node];
    hsbmi_shift_flow(&others, flow, -1);
    double stay = own.weight * (1 + 1e-5) - hsbmi_chance_link(pull, others);
    return best > rank_of((float)stay, INT32_MAX) ? (int32_t)(best & INT32_MAX) : own.node;
}

static void choose_task(void *argument, hsbmi_task task)
{
    const mover self = *(mover *)argument;
    for (int64_t i = task.begin; i < task.end; i++) {
        self.choices[i] = choose(&self, self.sums[task.worker], self.first + (int32_t)i);
    }
}

/* A cluster that has just been emptied takes no node, or two nodes would swap for ever. */
static int32_t make_moves(const mover *self, int32_t count)
{
    int32_t moved = 0;
    for (int32_t i = 0; i < count; i++) {
        int32_t *cluster = &self->clusters[self->first + i];
        hsbmi_flow flow = self->graph.flows[self->first + i];
        int32_t chosen =
            hsbmi_traffic(self->totals[self->choices[i]]) > 1e-6 ? self->choices[i] : *cluster;
        hsbmi_shift_flow(&self->totals[*cluster], flow, -1);
        hsbmi_shift_flow(&self->totals[chosen], flow, 1);
        moved += chosen != *cluster;
        *cluster = chosen;
    }
    return moved;
}

hsbm_status hsbmi_move_nodes(hsbm_context *context, const hsbmi_link_graph *graph,
                             double resolution, const int32_t *within, int32_t *clusters)
{
    int32_t n = graph->node_count;
    int64_t links = graph->offsets[n] + 1;
    int32_t batch = n / LEAST_BATCHES < LONGEST_BATCH ? n / LEAST_BATCHES + 1 : LONGEST_BATCH;
    int64_t grain = TASK_LINKS * (int64_t)n / links + 1;
    hsbmi_arena arena = {.context = context};
    mover self = {*graph, resolution / fmax(graph->volume, 1e-30), within, .clusters = clusters};
    self.totals = hsbmi_take_zeroed(&arena, n, sizeof *self.totals);
    self.choices = hsbmi_take(&arena, batch, sizeof *self.choices);
    self.sums =
        hsbmi_link_sums_make(&arena, grain < batch ? context->threads : 1, graph->most_links, n);
    hsbm_status status = arena.failed ? hsbmi_fail_memory(context) : HSBM_OK;
    for (int32_t node = 0; node < n && status == HSBM_OK; node++) {
        hsbmi_shift_flow(&self.totals[clusters[node]], graph->flows[node], 1);
    }
    for (int64_t sweep = 0, moved = n;
         sweep < HSBMI_LOUVAIN_SWEEPS && moved > (int64_t)(HSBMI_LOUVAIN_MOVED * n); sweep++) {
        moved = 0;
        for (self.first = 0; self.first < n && status == HSBM_OK;) {
            int32_t count = n - self.first < batch ? n - self.first : batch;
            hsbmi_parallel(context, count, grain, choose_task, &self);
            moved += make_moves(&self, count);
            self.first += count;
            status = hsbmi_progress(context, "coarsening", (double)self.first / n);
        }
    }
    hsbmi_arena_free(&arena);
    return status;
}

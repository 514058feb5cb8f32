#include "start/link_graph.h"

#include <string.h>

#include "core/batches.h"
#include "core/tuning.h"
#include "layout/incidence.h"
#include "start/link_sums.h"

enum {
    EDGES_AHEAD = 16,
    TASK_LINKS = 1 << 14,
    TASKS_A_WAVE = 16
};

/* The members of a narrow hyperedge stand in a ring, and each links to those at the same distances
 * on both sides: every `stride`th from a first one. A wide one has a stride of 0. */
typedef struct {
    int32_t size, count, stride;
    float weight;
    int64_t first_node; /* of the group's wide hyperedges */
} ring;

typedef struct {
    const hsbmi_layout *layout;
    hsbmi_incidence incidence;
    const int32_t *nodes;
    uint64_t seed;
    ring *rings; /* by group */
    hsbmi_link_graph *graph;
} linker;

/* Gives the number of nodes. */
static int64_t plan_rings(const hsbmi_layout *layout, int32_t partners, ring *rings)
{
    int64_t nodes = layout->vertex_count;
    for (int32_t g = 0; g < layout->group_count; g++) {
        const hsbmi_group *group = &layout->groups[g];
        int32_t others = group->size - 1;
        int32_t count = others < partners ? others : partners;
        double trust = hsbmi_group_trust(group);
        bool wide = group->size > HSBMI_RING_SIZE && count < others;
        rings[g] = wide ? (ring){group->size, 1, 0, (float)trust, nodes}
                        : (ring){group->size, count, others / count, (float)(2 * trust / count), 0};
        nodes += wide ? group->edge_count : 0;
    }
    return nodes;
}

static void count_task(void *argument, hsbmi_task task)
{
    const linker self = *(linker *)argument;
    for (int64_t v = task.begin; v < task.end; v++) {
        int64_t count = 0;
        hsbmi_flow flow = {0};
        for (int64_t at = self.incidence.offsets[v]; at < self.incidence.offsets[v + 1]; at++) {
            ring one = self.rings[self.incidence.edges[at].group];
            double weight = (double)one.weight * one.count;
            count += one.count;
            flow.received += one.stride > 0 ? weight / 2 : 0;
            flow.sent += one.stride > 0 ? weight / 2 : weight;
        }
        self.graph->offsets[self.nodes[v] + 1] = count;
        self.graph->flows[self.nodes[v]] = flow;
    }
}

static void count_wide_edges(const linker *self)
{
    for (int32_t g = 0; g < self->layout->group_count; g++) {
        ring one = self->rings[g];
        for (int64_t e = 0; one.stride == 0 && e < self->layout->groups[g].edge_count; e++) {
            self->graph->offsets[one.first_node + e + 1] = one.size;
            self->graph->flows[one.first_node + e].received = (double)one.weight * one.size;
        }
    }
}

static void link_wide_task(void *argument, hsbmi_task task)
{
    const linker self = *(linker *)argument;
    const hsbmi_layout *layout = self.layout;
    for (const hsbmi_run *run = layout->runs + task.begin; run < layout->runs + task.end; run++) {
        ring one = self.rings[run->group];
        if (one.stride == 0) {
            int64_t node = one.first_node + run->first_edge - layout->groups[run->group].first_edge;
            hsbmi_link *to = self.graph->links + self.graph->offsets[node];
            for (int64_t i = 0; i < (int64_t)run->edge_count * one.size; i++) {
                to[i] = (hsbmi_link){self.nodes[layout->pins[run->first_pin + i]], one.weight};
            }
        }
    }
}

static int64_t place_of(int64_t v, const int32_t *pins, int64_t size)
{
    int64_t place = 0;
    for (; size > 1; size -= size / 2) {
        place += pins[place + size / 2] <= v ? size / 2 : 0;
    }
    return place;
}

static void link_task(void *argument, hsbmi_task task)
{
    const linker self = *(linker *)argument;
    const hsbmi_edge_ref *edges = self.incidence.edges;
    int64_t last = self.incidence.offsets[task.end] - 1;
    for (int64_t v = task.begin; v < task.end; v++) {
        hsbmi_link *to = self.graph->links + self.graph->offsets[self.nodes[v]];
        for (int64_t at = self.incidence.offsets[v]; at < self.incidence.offsets[v + 1]; at++) {
            __builtin_prefetch(self.layout->pins +
                               edges[last - at > EDGES_AHEAD ? at + EDGES_AHEAD : last].first_pin);
            const int32_t *pins = self.layout->pins + edges[at].first_pin;
            ring one = self.rings[edges[at].group];
            if (one.stride == 0) {
                int64_t before = self.layout->groups[edges[at].group].first_edge;
                int64_t node = one.first_node + hsbmi_edge_number(self.layout, edges[at]) - before;
                *to++ = (hsbmi_link){(int32_t)node, one.weight};
                continue;
            }
            int64_t own = place_of(v, pins, one.size);
            /* The golden ratio spreads the distances evenly, since near ids are often akin. */
            uint64_t turn = (edges[at].first_pin + self.seed) * 0x9E3779B97F4A7C15U >> 32;
            int64_t first = 1 + (int64_t)(turn * (uint64_t)one.stride >> 32);
            for (int64_t i = 0; i < one.count; i++) {
                int64_t distance = first + i / 2 * one.stride;
                int64_t other = own + (i % 2 ? one.size - distance : distance);
                other -= other >= one.size ? one.size : 0;
                *to++ = (hsbmi_link){self.nodes[pins[other]], one.weight};
            }
        }
    }
}

/* Turns each node's count of links, which stands one place late, into offsets. */
static void take_links(hsbmi_arena *arena, hsbmi_link_graph *graph)
{
    for (int32_t node = 0; node < graph->node_count; node++) {
        int64_t count = graph->offsets[node + 1];
        graph->most_links = count > graph->most_links ? count : graph->most_links;
        graph->offsets[node + 1] += graph->offsets[node];
        graph->volume += graph->flows[node].sent;
    }
    int64_t total = graph->offsets[graph->node_count];
    graph->links = hsbmi_take(arena, total + HSBMI_LINKS_AHEAD, sizeof *graph->links);
    if (graph->links) {
        memset(graph->links + total, 0, HSBMI_LINKS_AHEAD * sizeof *graph->links);
    }
}

static hsbmi_link_graph take_nodes(hsbmi_arena *arena, int32_t count)
{
    hsbmi_link_graph made = {.node_count = count};
    made.offsets = hsbmi_take_zeroed(arena, count + 1LL, sizeof *made.offsets);
    made.flows = hsbmi_take_zeroed(arena, count, sizeof *made.flows);
    return made;
}

hsbm_status hsbmi_link_graph_make(hsbmi_arena *arena, const hsbmi_layout *layout,
                                  const int32_t *nodes, int32_t partners, uint64_t seed,
                                  hsbmi_link_graph *graph)
{
    hsbm_context *context = arena->context;
    int32_t n = layout->vertex_count;
    hsbmi_arena work = {.context = context, .failed = arena->failed};
    linker self = {layout, .nodes = nodes, .seed = seed, .graph = graph};
    self.rings = hsbmi_take(&work, layout->group_count, sizeof *self.rings);
    int64_t count = self.rings ? plan_rings(layout, partners, self.rings) : 0;
    arena->failed = work.failed || count > INT32_MAX;
    *graph = take_nodes(arena, (int32_t)count);
    work.failed = arena->failed;
    int64_t grain = n / (layout->pin_count / TASK_LINKS + 1) + 1;
    hsbm_status status = hsbmi_incidence_make(&work, layout, &self.incidence);
    if (status == HSBM_OK) {
        count_wide_edges(&self);
        status = hsbmi_parallel_batches(context, "coarsening", n, grain, count_task, &self);
    }
    if (status == HSBM_OK) {
        take_links(arena, graph);
        status = arena->failed
                     ? hsbmi_fail_memory(context)
                     : hsbmi_parallel_batches(context, "coarsening", n, grain, link_task, &self);
    }
    if (status == HSBM_OK && count > n) {
        status = hsbmi_parallel_batches(context, "coarsening", layout->run_count,
                                        hsbmi_runs_a_slice(layout, 0), link_wide_task, &self);
    }
    hsbmi_arena_free(&work);
    return status;
}

typedef struct {
    const hsbmi_link_graph *graph;
    const int32_t *clusters;
    hsbmi_link_graph made;   /* its offsets leave room for the most links that a cluster can have */
    int32_t *ends, *members; /* the nodes by cluster */
    int32_t *counts;         /* of each cluster's links */
    hsbmi_link_sums *sums;
    int64_t first, saved; /* the wave's first cluster, and the room that those before left unused */
} contraction;

static void list_members(contraction *self)
{
    const hsbmi_link_graph *graph = self->graph;
    int64_t *rooms = self->made.offsets + 1;
    for (int32_t node = 0; node < graph->node_count; node++) {
        int32_t c = self->clusters[node];
        if (c >= 0) {
            self->ends[c + 2LL]++;
            rooms[c] += graph->offsets[node + 1] - graph->offsets[node];
            hsbmi_shift_flow(&self->made.flows[c], graph->flows[node], 1);
        }
    }
    for (int64_t c = 0; c < self->made.node_count; c++) {
        self->ends[c + 2] += self->ends[c + 1];
        rooms[c] = rooms[c] < self->made.node_count ? rooms[c] : self->made.node_count;
    }
    for (int32_t node = 0; node < graph->node_count; node++) {
        if (self->clusters[node] >= 0) {
            self->members[self->ends[self->clusters[node] + 1]++] = node;
        }
    }
}

static void contract_task(void *argument, hsbmi_task task)
{
    const contraction self = *(contraction *)argument;
    const int64_t *offsets = self.graph->offsets;
    const hsbmi_link *links = self.graph->links;
    hsbmi_link_sums sums = self.sums[task.worker];
    int32_t last = self.ends[self.first + task.end] - 1;
    for (int64_t c = self.first + task.begin; c < self.first + task.end; c++) {
        int64_t room = self.made.offsets[c + 1] - self.made.offsets[c];
        sums.mask = hsbmi_link_sums_mask(room, self.made.node_count);
        for (int32_t i = self.ends[c]; i < self.ends[c + 1]; i++) {
            __builtin_prefetch(&offsets[self.members[last - i > 8 ? i + 8 : last]]);
            const hsbmi_link *ahead = links + offsets[self.members[last - i > 4 ? i + 4 : last]];
            __builtin_prefetch(ahead);
            __builtin_prefetch(ahead + 8);
            for (int64_t at = offsets[self.members[i]]; at < offsets[self.members[i] + 1]; at++) {
                hsbmi_link_sums_add(&sums, self.clusters[links[at].node], links[at].weight);
            }
        }
        hsbmi_link *to = self.made.links + (self.made.offsets[c] - self.saved);
        int32_t count = 0;
        while (sums.count > 0) {
            to[count] = hsbmi_link_sums_pop(&sums);
            count += to[count].node != c;
        }
        self.counts[c] = count;
    }
}

/* Closes the gaps after each wave of clusters, so that most of the room is never touched. */
static hsbm_status contract_in_waves(hsbm_context *context, contraction *self, int64_t grain)
{
    hsbmi_link_graph *made = &self->made;
    int64_t total = 0;
    hsbm_status status = HSBM_OK;
    for (int64_t c = 0; c < made->node_count && status == HSBM_OK;) {
        int64_t count = grain * TASKS_A_WAVE * context->threads;
        count = count < made->node_count - c ? count : made->node_count - c;
        self->first = c;
        self->saved = made->offsets[c] - total;
        hsbmi_parallel(context, count, grain, contract_task, self);
        for (; c < self->first + count; total += self->counts[c++]) {
            memmove(made->links + total, made->links + (made->offsets[c] - self->saved),
                    (size_t)self->counts[c] * sizeof *made->links);
            made->offsets[c] = total;
        }
        status = hsbmi_progress(context, "coarsening", (double)c / made->node_count);
    }
    made->offsets[made->node_count] = total;
    memset(made->links + total, 0, HSBMI_LINKS_AHEAD * sizeof *made->links);
    return status;
}

hsbm_status hsbmi_link_graph_contract(hsbmi_arena *arena, const hsbmi_link_graph *graph,
                                      const int32_t *clusters, int32_t count,
                                      hsbmi_link_graph *contracted)
{
    hsbm_context *context = arena->context;
    contraction self = {graph, clusters, .made = take_nodes(arena, count)};
    hsbmi_arena work = {.context = context, .failed = arena->failed};
    self.ends = hsbmi_take_zeroed(&work, count + 2LL, sizeof *self.ends);
    self.members = hsbmi_take(&work, graph->node_count, sizeof *self.members);
    self.counts = hsbmi_take(&work, count, sizeof *self.counts);
    int64_t grain = count / (graph->offsets[graph->node_count] / TASK_LINKS + 1) + 1;
    if (!work.failed) {
        list_members(&self);
        take_links(arena, &self.made);
        self.sums = hsbmi_link_sums_make(&work, grain < count ? context->threads : 1,
                                         self.made.most_links, count);
    }
    hsbm_status status = work.failed || arena->failed ? hsbmi_fail_memory(context)
                                                      : contract_in_waves(context, &self, grain);
    *contracted = self.made;
    hsbmi_arena_free(&work);
    return status;
}

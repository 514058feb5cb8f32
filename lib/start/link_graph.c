#include "start/link_graph.h"

#include <string.h>

#include "core/batches.h"
#include "start/link_sums.h"

enum {
    PINS_AHEAD = 16,
    TASK_LINKS = 1 << 14
};

/* A vertex's node, and the place of its next link. */
typedef struct {
    int64_t next;
    int32_t node;
} cursor;

static int32_t links_a_pin(const hsbmi_group *group, int32_t partners)
{
    return group->size - 1 < partners ? group->size - 1 : partners;
}

/* The members stand in a ring, and each links to those at the same distances on both sides. */
static void link_group(const hsbmi_layout *layout, const hsbmi_group *group, int32_t partners,
                       cursor *cursors, hsbmi_link *links)
{
    int64_t size = group->size;
    int32_t count = links_a_pin(group, partners);
    int64_t distances = count == size - 1 ? size / 2 : (size - 1) / 2;
    int64_t stride = distances / ((count + 1) / 2);
    float weight = (float)(hsbmi_group_trust(group) / count);
    const int32_t *last = layout->pins + layout->pin_count - 1;
    for (int64_t e = 0; e < group->edge_count; e++) {
        const int32_t *pins = hsbmi_group_pins(layout, group, e);
        /* The golden ratio spreads the distances evenly, since near ids are often akin. */
        int64_t first = 1 + (int64_t)((uint64_t)((uint32_t)e * 0x9E3779B9U) * stride >> 32);
        for (int64_t j = 0; j < size; j++) {
            const int32_t *ahead = last - (pins + j) > 2L * PINS_AHEAD ? pins + j : NULL;
            if (ahead) {
                __builtin_prefetch(&cursors[ahead[2L * PINS_AHEAD]], 1);
                __builtin_prefetch(&links[cursors[ahead[PINS_AHEAD]].next], 1);
            }
            hsbmi_link *to = links + cursors[pins[j]].next;
            cursors[pins[j]].next += count;
            for (int32_t i = 0; i < count; i++) {
                int64_t distance = first + i / 2 * stride;
                int64_t other = j + (i % 2 ? size - distance : distance);
                other -= other >= size ? size : 0;
                to[i] = (hsbmi_link){cursors[pins[other]].node, weight};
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
        graph->volume += graph->volumes[node];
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
    made.volumes = hsbmi_take_zeroed(arena, count, sizeof *made.volumes);
    return made;
}

hsbm_status hsbmi_link_graph_make(hsbmi_arena *arena, const hsbmi_layout *layout,
                                  const int32_t *nodes, int32_t partners, hsbmi_link_graph *graph)
{
    hsbm_context *context = arena->context;
    int32_t n = layout->vertex_count;
    *graph = take_nodes(arena, n);
    cursor *cursors = arena->failed ? NULL : hsbmi_alloc(context, n, sizeof *cursors);
    for (int32_t g = 0; g < layout->group_count && cursors; g++) {
        const hsbmi_group *group = &layout->groups[g];
        const int32_t *pins = hsbmi_group_pins(layout, group, 0);
        int32_t count = links_a_pin(group, partners);
        double weight = hsbmi_group_trust(group);
        for (int64_t pin = 0; pin < group->edge_count * group->size; pin++) {
            graph->offsets[nodes[pins[pin]] + 1] += count;
            graph->volumes[nodes[pins[pin]]] += weight;
        }
    }
    if (cursors) {
        take_links(arena, graph);
    }
    hsbm_status status = cursors && !arena->failed ? HSBM_OK : hsbmi_fail_memory(context);
    for (int32_t v = 0; v < n && status == HSBM_OK; v++) {
        cursors[v] = (cursor){graph->offsets[nodes[v]], nodes[v]};
    }
    for (int32_t g = 0; g < layout->group_count && status == HSBM_OK; g++) {
        link_group(layout, &layout->groups[g], partners, cursors, graph->links);
        status = hsbmi_progress(context, "coarsening", 0);
    }
    hsbmi_free(cursors);
    return status;
}

typedef struct {
    const hsbmi_link_graph *graph;
    const int32_t *clusters;
    hsbmi_link_graph made;   /* its offsets leave room for the most links that a cluster can have */
    int32_t *ends, *members; /* the nodes by cluster */
    int32_t *counts;         /* of each cluster's links */
    hsbmi_link_sums *sums;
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
            self->made.volumes[c] += graph->volumes[node];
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
    int32_t last = self.ends[task.end] - 1;
    for (int64_t c = task.begin; c < task.end; c++) {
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
        hsbmi_link *to = self.made.links + self.made.offsets[c];
        int32_t count = 0;
        while (sums.count > 0) {
            to[count] = hsbmi_link_sums_pop(&sums);
            count += to[count].node != c;
        }
        self.counts[c] = count;
    }
}

static void close_gaps(hsbmi_link_graph *graph, const int32_t *counts)
{
    int64_t total = 0;
    for (int32_t c = 0; c < graph->node_count; total += counts[c++]) {
        memmove(graph->links + total, graph->links + graph->offsets[c],
                (size_t)counts[c] * sizeof *graph->links);
        graph->offsets[c] = total;
    }
    graph->offsets[graph->node_count] = total;
    memset(graph->links + total, 0, HSBMI_LINKS_AHEAD * sizeof *graph->links);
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
    hsbm_status status =
        work.failed || arena->failed
            ? hsbmi_fail_memory(context)
            : hsbmi_parallel_batches(context, "coarsening", count, grain, contract_task, &self);
    if (status == HSBM_OK) {
        close_gaps(&self.made, self.counts);
    }
    *contracted = self.made;
    hsbmi_arena_free(&work);
    return status;
}

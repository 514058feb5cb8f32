/* The coarsening start: local moves and aggregation by modularity. */
#include <math.h>
#include <string.h>

#include <hsbm/cluster.h>

#include "core/batches.h"
#include "core/context.h"
#include "core/random.h"
#include "core/tuning.h"
#include "start/clustering.h"
#include "start/start.h"

enum {
    MOST_REFINEMENTS = 12,
    SHUFFLE_SPAN = 1 << 12
};

typedef struct {
    const hsbmi_link_graph *graph;
    double scale;          /* the resolution over the volume */
    const int32_t *within; /* if not NULL, a node heeds only those that it shares this with */
    int32_t *clusters, *queue;
    uint8_t *queued;
    hsbmi_flow *totals;
    hsbmi_accumulator sums;
} mover;

static void shift_flow(hsbmi_flow *total, hsbmi_flow flow, double sign)
{
    total->sent += sign * flow.sent;
    total->received += sign * flow.received;
}

/* Orders as the gain does, and is branch-free to compare. */
static inline int64_t rank_of(float gain, int32_t cluster)
{
    int32_t bits = 0;
    memcpy(&bits, &gain, sizeof bits);
    return (int64_t)(bits < 0 ? INT32_MIN - bits : bits) * ((int64_t)1 << 32) + cluster;
}

static bool move_node(mover *self, int32_t node)
{
    const hsbmi_link_graph *graph = self->graph;
    const int32_t *clusters = self->clusters;
    const int32_t *within = self->within;
    hsbmi_flow *totals = self->totals;
    hsbmi_accumulator sums = self->sums;
    const hsbmi_link *end = graph->links + graph->offsets[node + 1];
    for (const hsbmi_link *link = graph->links + graph->offsets[node]; link < end; link++) {
        __builtin_prefetch(&totals[clusters[link->node]]);
        if (!within || within[link->node] == within[node]) {
            hsbmi_accumulate(&sums, clusters[link->node], link->weight);
        }
    }
    hsbmi_flow flow = graph->flows[node];
    int32_t old = clusters[node];
    shift_flow(&totals[old], flow, -1);
    hsbmi_flow pull = {self->scale * flow.received, self->scale * flow.sent};
    /* A node stays unless a move gains more than rounding. */
    sums.touched[sums.count] = old;
    sums.count += sums.weights[old] == 0;
    sums.weights[old] *= 1 + 1e-5F;
    int64_t best = INT64_MIN;
    for (int32_t i = 0; i < sums.count; i++) {
        int32_t c = sums.touched[i];
        double gain =
            sums.weights[c] - pull.sent * totals[c].sent - pull.received * totals[c].received;
        int64_t rank = rank_of((float)gain, c);
        best = rank > best ? rank : best;
        sums.weights[c] = 0;
    }
    int32_t chosen = (int32_t)(best & INT32_MAX);
    shift_flow(&totals[chosen], flow, 1);
    self->clusters[node] = chosen;
    return chosen != old;
}

/* Visits each node, and again whenever a neighbour has moved elsewhere. */
static hsbm_status move_nodes(hsbm_context *context, mover *self, hsbmi_random *random)
{
    const hsbmi_link_graph *graph = self->graph;
    int32_t n = graph->node_count;
    memset(self->totals, 0, (size_t)n * sizeof *self->totals);
    for (int32_t node = 0; node < n; node++) {
        /* Shuffled within spans, which keeps the links' reads close together. */
        int32_t other = node - (int32_t)hsbmi_random_below(random, node % SHUFFLE_SPAN + 1);
        self->queue[node] = other < node ? self->queue[other] : node;
        self->queue[other] = node;
        self->queued[node] = 1;
        shift_flow(&self->totals[self->clusters[node]], graph->flows[node], 1);
    }
    hsbm_status status = HSBM_OK;
    int64_t limit = (int64_t)HSBMI_LOUVAIN_VISITS * n + 10000;
    int32_t head = 0;
    int32_t tail = n;
    self->queue[n] = 0;
    for (int64_t visit = 0, waiting = n; waiting > 0 && visit < limit && status == HSBM_OK;
         visit++, waiting--) {
        int32_t node = self->queue[head];
        head = head < n ? head + 1 : 0;
        self->queued[node] = 0;
        __builtin_prefetch(graph->links + graph->offsets[self->queue[head]]);
        __builtin_prefetch(graph->flows + self->queue[head]);
        int64_t end = move_node(self, node) ? graph->offsets[node + 1] : 0;
        for (int64_t at = graph->offsets[node]; at < end; at++) {
            /* The queue has a place to spare, so the write is harmless when it doesn't count. */
            int32_t other = graph->links[at].node;
            bool wanted = !self->queued[other] & (self->clusters[other] != self->clusters[node]);
            self->queued[other] |= wanted;
            self->queue[tail] = other;
            tail = tail + wanted <= n ? tail + wanted : 0;
            waiting += wanted;
        }
        status = hsbmi_progress_at(context, "coarsening", 8 * visit, 8 * limit);
    }
    return status;
}

/* Gives each contracted node the cluster of its parts, by the number of one such node. */
static void hand_down(const int32_t *parts, int32_t count, const int32_t *clusters, int32_t *names,
                      int32_t *inherited)
{
    for (int32_t node = 0; node < count; node++) {
        if (parts[node] != HSBM_UNASSIGNED) {
            names[clusters[node]] = parts[node];
        }
    }
    for (int32_t node = 0; node < count; node++) {
        if (parts[node] != HSBM_UNASSIGNED) {
            inherited[parts[node]] = names[clusters[node]];
        }
    }
}

/* Clusters the nodes, and contracts them. If they have `inherited` clusters, it improves those, and
 * contracts only parts of them, so that the next level can move a part to another cluster. */
static hsbm_status add_level(hsbmi_clustering *self, const hsbmi_link_graph *graph,
                             double resolution, hsbmi_random *random, int32_t *inherited)
{
    hsbmi_arena arena = {.context = self->arena.context};
    int32_t n = graph->node_count;
    mover level = {graph, resolution / fmax(graph->volume, 1e-30),
                   .sums = hsbmi_accumulator_make(&arena, n)};
    int32_t *parts = hsbmi_take(&arena, n, sizeof *parts);
    int32_t *wholes = hsbmi_take(&arena, inherited ? n : 0, sizeof *wholes);
    level.queue = hsbmi_take(&arena, n + 1LL, sizeof *level.queue);
    level.queued = hsbmi_take(&arena, n, sizeof *level.queued);
    level.totals = hsbmi_take(&arena, n, sizeof *level.totals);
    hsbm_status status = arena.failed ? hsbmi_fail_memory(arena.context) : HSBM_OK;
    if (status == HSBM_OK && inherited) {
        level.clusters = memcpy(wholes, inherited, (size_t)n * sizeof *wholes);
        status = move_nodes(arena.context, &level, random);
        level.within = wholes;
    }
    if (status == HSBM_OK) {
        for (int32_t node = 0; node < n; node++) {
            parts[node] = node;
        }
        level.clusters = parts;
        status = move_nodes(arena.context, &level, random);
    }
    if (status == HSBM_OK) {
        status = hsbmi_clustering_contract(self, graph, parts, level.queue);
    }
    if (status == HSBM_OK && inherited) {
        hand_down(parts, n, wholes, level.queue, inherited);
    }
    hsbmi_arena_free(&arena);
    return status;
}

static hsbm_status add_upper_levels(hsbmi_clustering *self, double resolution, hsbmi_random *random,
                                    int32_t *inherited)
{
    hsbm_status status = HSBM_OK;
    for (int32_t before = INT32_MAX; status == HSBM_OK && self->graph.node_count < before;) {
        before = self->graph.node_count;
        hsbmi_link_graph graph = self->graph;
        status = add_level(self, &graph, resolution, random, inherited);
    }
    return status;
}

/* Starts afresh, or if `inherited` gives room for them, from the clusters as they are. */
static hsbm_status add_levels(hsbmi_clustering *self, const hsbmi_link_graph *base,
                              double resolution, hsbmi_random *random, int32_t *inherited)
{
    for (int32_t node = 0; node < self->vertex_count; node++) {
        if (inherited) {
            inherited[node] = self->labels[node] != HSBM_UNASSIGNED ? self->labels[node] : 0;
        }
        self->labels[node] = node;
    }
    double first = inherited ? resolution : HSBMI_LOUVAIN_CAUTION * resolution;
    hsbm_status status = add_level(self, base, first, random, inherited);
    if (status == HSBM_OK && !inherited) {
        status = add_upper_levels(self, first, random, NULL);
    }
    return status == HSBM_OK ? add_upper_levels(self, resolution, random, inherited) : status;
}

/* Makes clusters until modularity gains no more, at a finer resolution if that leaves fewer than
 * `least`. Free the result on failure too. */
static hsbm_status make_clusters(hsbm_context *context, const hsbmi_layout *layout, int32_t least,
                                 uint64_t seed, hsbmi_clustering *clustering)
{
    *clustering = (hsbmi_clustering){{.context = context}, .vertex_count = layout->vertex_count};
    hsbmi_arena arena = {.context = context};
    hsbmi_link_graph base = hsbmi_link_graph_make(&arena, layout);
    clustering->labels = hsbmi_alloc(context, layout->vertex_count, sizeof(int32_t));
    /* A second pass is worth its time on a small graph, unless that has hyperedges as nodes. */
    bool polished = !arena.failed && base.node_count == layout->vertex_count &&
                    base.offsets[base.node_count] <= HSBMI_CHEAP_LINKS;
    int32_t *inherited = hsbmi_take(&arena, polished ? base.node_count : 0, sizeof *inherited);
    hsbm_status status = arena.failed || !clustering->labels ? hsbmi_fail_memory(context) : HSBM_OK;
    hsbmi_random random = hsbmi_random_start(seed, HSBMI_STREAM_COARSEN, 0);
    least = least < layout->active_count ? least : layout->active_count;
    double resolution = 1;
    double too_coarse = 0;
    double too_fine = 0;
    for (int32_t round = 0, halvings = 0; round < MOST_REFINEMENTS && status == HSBM_OK; round++) {
        status = add_levels(clustering, &base, resolution, &random, NULL);
        if (status == HSBM_OK && polished) {
            status = add_levels(clustering, &base, resolution, &random, inherited);
        }
        int32_t count = clustering->graph.node_count;
        if (count >= least && (round == 0 || count <= 2 * least || halvings >= 4)) {
            break;
        }
        *(count < least ? &too_coarse : &too_fine) = resolution;
        double shortfall = (double)least / fmax(count, 1);
        resolution = too_fine == 0    ? resolution * 1.1 * shortfall
                     : ++halvings > 4 ? too_fine
                                      : sqrt(too_coarse * too_fine);
    }
    hsbmi_arena_free(&arena);
    return status;
}

hsbm_status hsbmi_start_from_coarsening(const hsbmi_problem *problem, int32_t k,
                                        hsbm_partition **start)
{
    hsbmi_clustering clustering;
    hsbm_status status =
        make_clusters(problem->context, problem->layout, k, problem->seed, &clustering);
    if (status == HSBM_OK) {
        int32_t found = clustering.graph.node_count > 0 ? clustering.graph.node_count : 1;
        status = hsbmi_clustering_start(&clustering, k == HSBM_FIND_K ? found : k, start);
    }
    hsbmi_clustering_free(&clustering);
    return status;
}

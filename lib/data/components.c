/* Most hypergraphs have one giant component. A few passes flood it on a bit a vertex, which stays
 * in the cache, and union-find, which doesn't, takes only the hyperedges that they leave open. */
#include <string.h>

#include "core/context.h"
#include "core/parallel.h"
#include "core/union_find.h"
#include "data/hypergraph.h"

enum {
    GROUP_EDGES = 32,
    FLAT_PINS = 512,
    ROUND_GROUPS = 1 << 10,
    MAX_ROUNDS = 64,
    MAX_LANES = 4,
    MAX_FLOODS = 3
};

typedef struct {
    const hsbm_hypergraph *graph;
    /* Each lane floods its own copy, since shared cache lines cost all that threads gain. */
    uint32_t *flooded;
    int64_t lanes, lane_words;
    int64_t group_count, first_group;
    bool *closed;     /* for each group of hyperedges: it has nothing left to connect */
    int32_t *parents; /* a root holds minus its component's size */
} search;

static bool connects(const hsbm_hypergraph *graph, int64_t edge)
{
    return hsbmi_edge_size(graph, edge) > 1 && hsbmi_edge_weight(graph, edge) != 0;
}

static inline int32_t is_flooded(const uint32_t *flooded, int32_t vertex)
{
    return (int32_t)(flooded[vertex >> 5] >> (vertex & 31) & 1);
}

static int32_t count_flooded(const uint32_t *flooded, const int32_t *pins, int64_t size)
{
    int32_t count = 0;
    for (int64_t i = 0; i < size; i++) {
        count += is_flooded(flooded, pins[i]);
    }
    return count;
}

static void flood_edge(const hsbm_hypergraph *graph, int64_t edge, uint32_t *flooded)
{
    for (int64_t pin = graph->offsets[edge]; pin < graph->offsets[edge + 1]; pin++) {
        flooded[graph->pins[pin] >> 5] |= 1U << (graph->pins[pin] & 31);
    }
}

static int64_t group_end(const hsbm_hypergraph *graph, int64_t group)
{
    int64_t end = (group + 1) * GROUP_EDGES;
    return end < graph->edge_count ? end : graph->edge_count;
}

/* Floods the hyperedges that have a flooded member. True if none is left to connect. */
static bool flood_group(const hsbm_hypergraph *graph, int64_t first, int64_t last,
                        uint32_t *flooded)
{
    const int64_t *offsets = graph->offsets;
    const int32_t *pins = graph->pins + offsets[first];
    int64_t size = offsets[last] - offsets[first];
    /* A loop for each short hyperedge costs more than its pins, so one flat loop counts for all. */
    bool flat = size < FLAT_PINS;
    int32_t wet_before[FLAT_PINS];
    if (flat) {
        int32_t wet = wet_before[0] = 0;
        for (int64_t i = 0; i < size; i++) {
            wet_before[i + 1] = wet += is_flooded(flooded, pins[i]);
        }
        if (wet == 0 || wet == size) {
            return wet == size;
        }
    }
    int64_t touched[GROUP_EDGES];
    int count = 0;
    bool closed = true;
    for (int64_t edge = first; edge < last; edge++) {
        int64_t begin = offsets[edge] - offsets[first];
        int64_t end = offsets[edge + 1] - offsets[first];
        int32_t wet = flat ? wet_before[end] - wet_before[begin]
                           : count_flooded(flooded, pins + begin, end - begin);
        touched[count] = edge;
        count += (wet > 0) & (wet < end - begin);
        closed &= (wet > 0) | (end - begin < 2);
    }
    for (int i = 0; i < count; i++) {
        if (connects(graph, touched[i])) {
            flood_edge(graph, touched[i], flooded);
        }
    }
    return closed;
}

static void flood_task(void *argument, hsbmi_task task)
{
    const search *self = argument;
    uint32_t *flooded = self->flooded + task.index * self->lane_words;
    for (int64_t i = task.begin; i < task.end; i++) {
        int64_t group = self->first_group + i;
        if (!self->closed[group]) {
            self->closed[group] = flood_group(self->graph, group * GROUP_EDGES,
                                              group_end(self->graph, group), flooded);
        }
    }
}

static void share_floods(const search *self)
{
    for (int64_t lane = 1; lane < self->lanes; lane++) {
        const uint32_t *other = self->flooded + lane * self->lane_words;
        for (int64_t word = 0; word < self->lane_words; word++) {
            self->flooded[word] |= other[word];
        }
    }
    for (int64_t lane = 1; lane < self->lanes; lane++) {
        memcpy(self->flooded + lane * self->lane_words, self->flooded,
               (size_t)self->lane_words * sizeof *self->flooded);
    }
}

static void join_edge(const hsbm_hypergraph *graph, int64_t edge, int32_t *parents)
{
    int64_t pin = graph->offsets[edge];
    int32_t root = hsbmi_find_root(parents, graph->pins[pin]);
    for (pin++; pin < graph->offsets[edge + 1]; pin++) {
        int32_t other = hsbmi_find_root(parents, graph->pins[pin]);
        if (other != root) {
            int32_t smaller = parents[other] < parents[root] ? root : other;
            root = root ^ other ^ smaller;
            hsbmi_attach_root(parents, root, smaller);
        }
    }
}

static hsbm_status flood(hsbm_context *context, search *self)
{
    const hsbm_hypergraph *graph = self->graph;
    int64_t seed = 0;
    while (seed < graph->edge_count && !connects(graph, seed)) {
        seed++;
    }
    if (seed == graph->edge_count) {
        return HSBM_OK;
    }
    flood_edge(graph, seed, self->flooded);
    int64_t step = self->group_count / MAX_ROUNDS + ROUND_GROUPS;
    int64_t rounds = hsbmi_task_count(self->group_count, step);
    hsbm_status status = HSBM_OK;
    hsbmi_enter(context);
    for (int64_t round = 0; status == HSBM_OK && round < MAX_FLOODS * rounds; round++) {
        self->first_group = round % rounds * step;
        int64_t left = self->group_count - self->first_group;
        hsbmi_parallel(context, left < step ? left : step, hsbmi_task_count(step, self->lanes),
                       flood_task, self);
        share_floods(self);
        status =
            hsbmi_progress(context, "components", (double)round / (double)(MAX_FLOODS * rounds));
    }
    hsbmi_leave(context);
    return status;
}

static hsbm_status join_the_rest(hsbm_context *context, const search *self)
{
    const hsbm_hypergraph *graph = self->graph;
    int32_t root = -1;
    int32_t size = 0;
    for (int32_t vertex = 0; vertex < graph->vertex_count; vertex++) {
        bool wet = is_flooded(self->flooded, vertex);
        root = root < 0 && wet ? vertex : root;
        self->parents[vertex] = wet ? root : -1;
        size += wet;
    }
    if (root >= 0) {
        self->parents[root] = -size;
    }
    hsbm_status status = HSBM_OK;
    for (int64_t group = 0; status == HSBM_OK && group < self->group_count; group++) {
        int64_t end = self->closed[group] ? 0 : group_end(graph, group);
        for (int64_t edge = group * GROUP_EDGES; edge < end; edge++) {
            if (connects(graph, edge)) {
                join_edge(graph, edge, self->parents);
            }
        }
        if (group % ROUND_GROUPS == 0) {
            status = hsbmi_progress(context, "joining components",
                                    (double)group / (double)self->group_count);
        }
    }
    return status;
}

hsbm_status hsbmi_join_components(hsbm_context *context, const hsbm_hypergraph *graph,
                                  int32_t *parents)
{
    hsbmi_arena arena = {.context = context};
    search self = {.graph = graph, .group_count = hsbmi_task_count(graph->edge_count, GROUP_EDGES)};
    self.lanes = context->threads < MAX_LANES ? context->threads : MAX_LANES;
    self.lane_words = graph->vertex_count / 32 + 1;
    self.flooded = hsbmi_take_zeroed(&arena, self.lanes * self.lane_words, sizeof *self.flooded);
    self.closed = hsbmi_take_zeroed(&arena, self.group_count, sizeof *self.closed);
    self.parents = parents;
    hsbm_status status = arena.failed ? hsbmi_fail_memory(context) : flood(context, &self);
    if (status == HSBM_OK) {
        status = join_the_rest(context, &self);
    }
    hsbmi_arena_free(&arena);
    return status;
}

hsbm_status hsbm_hypergraph_count_components(hsbm_context *context, const hsbm_hypergraph *graph,
                                             int32_t *components, int32_t *isolated)
{
    if (!context || !graph || !components || !isolated) {
        return hsbmi_fail_null(context, "graph, components and isolated");
    }
    int32_t *parents = hsbmi_alloc(context, graph->vertex_count, sizeof *parents);
    hsbm_status status =
        parents ? hsbmi_join_components(context, graph, parents) : hsbmi_fail_memory(context);
    if (status == HSBM_OK) {
        int32_t roots = 0;
        int32_t alone = 0;
        for (int32_t vertex = 0; vertex < graph->vertex_count; vertex++) {
            roots += parents[vertex] < 0;
            alone += parents[vertex] == -1;
        }
        *components = roots - alone;
        *isolated = alone;
    }
    hsbmi_free(parents);
    return status;
}

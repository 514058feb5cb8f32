#include "start/link_graph.h"

#include "core/tuning.h"

/* Pairs guide the moves better than a shared node does, so they are used as far as is cheap. */
static int32_t largest_clique(const hsbmi_layout *layout)
{
    int32_t largest = HSBMI_CLIQUE_SIZE;
    double extra = 0;
    for (const hsbmi_group *group = layout->groups; group < layout->groups + layout->group_count;
         group++) {
        extra += group->size > HSBMI_CLIQUE_SIZE
                     ? (double)group->edge_count * group->size * (group->size - 3)
                     : 0;
        largest =
            group->size > HSBMI_CLIQUE_SIZE && extra <= HSBMI_CHEAP_LINKS ? group->size : largest;
    }
    return largest;
}

/* While the graph has no links array, this only counts. */
static inline void add_link(hsbmi_link_graph *graph, int32_t from, int32_t to, float weight)
{
    if (graph->links) {
        graph->links[graph->offsets[from + 1LL]++] = (hsbmi_link){to, weight};
    } else {
        graph->offsets[from + 2LL]++;
    }
}

static void add_clique(hsbmi_link_graph *graph, const int32_t *pins, int32_t size, float weight)
{
    float pair = 2 * weight / (float)(size - 1);
    for (int32_t i = 0; i < size; i++) {
        if (!graph->links) {
            graph->offsets[pins[i] + 2LL] += size - 1;
            graph->flows[pins[i]].sent += weight;
            graph->flows[pins[i]].received += weight;
            continue;
        }
        for (int32_t j = 0; j < size - 1; j++) {
            add_link(graph, pins[i], pins[j + (j >= i)], pair);
        }
    }
}

static void add_edges(hsbmi_link_graph *graph, const hsbmi_layout *layout)
{
    int32_t node = layout->vertex_count;
    for (int32_t g = 0; g < layout->group_count; g++) {
        const hsbmi_group *group = &layout->groups[g];
        bool clique = group->size <= largest_clique(layout);
        for (int64_t e = 0; e < group->edge_count; e++) {
            const int32_t *pins = hsbmi_group_pins(layout, group, e);
            float weight = (float)hsbmi_group_trust(group);
            if (clique) {
                add_clique(graph, pins, group->size, weight);
                continue;
            }
            for (int32_t j = 0; j < group->size; j++) {
                add_link(graph, node, pins[j], weight);
                add_link(graph, pins[j], node, weight);
                graph->flows[pins[j]].sent += graph->links ? 0 : weight;
            }
            graph->flows[node++].received = (double)weight * group->size;
        }
    }
}

hsbmi_link_graph hsbmi_link_graph_make(hsbmi_arena *arena, const hsbmi_layout *layout)
{
    int64_t nodes = layout->vertex_count;
    int32_t largest = largest_clique(layout);
    for (int32_t g = 0; g < layout->group_count; g++) {
        nodes += layout->groups[g].size > largest ? layout->groups[g].edge_count : 0;
    }
    arena->failed = arena->failed || nodes > INT32_MAX;
    hsbmi_link_graph made = {.node_count = (int32_t)nodes};
    made.offsets = hsbmi_take_zeroed(arena, nodes + 2, sizeof *made.offsets);
    made.flows = hsbmi_take_zeroed(arena, nodes, sizeof *made.flows);
    if (arena->failed) {
        return made;
    }
    add_edges(&made, layout);
    for (int64_t node = 0; node < nodes; node++) {
        made.offsets[node + 2] += made.offsets[node + 1];
        made.volume += made.flows[node].sent;
    }
    made.links = hsbmi_take(arena, made.offsets[nodes + 1], sizeof *made.links);
    if (made.links) {
        add_edges(&made, layout);
    }
    return made;
}

hsbmi_link_graph hsbmi_link_graph_contract(hsbmi_arena *arena, const hsbmi_link_graph *graph,
                                           const int32_t *clusters, int32_t count)
{
    hsbmi_link_graph made = {count, .volume = graph->volume};
    int64_t most = graph->offsets[graph->node_count];
    made.offsets = hsbmi_take_zeroed(arena, count + 1LL, sizeof *made.offsets);
    made.flows = hsbmi_take_zeroed(arena, count, sizeof *made.flows);
    made.links = hsbmi_take(arena, (int64_t)count * count < most ? (int64_t)count * count : most,
                            sizeof *made.links);
    hsbmi_arena work = {.context = arena->context, .failed = arena->failed};
    hsbmi_accumulator sums = hsbmi_accumulator_make(&work, count);
    int32_t *first = hsbmi_take_zeroed(&work, count, sizeof *first);
    int32_t *next = hsbmi_take(&work, graph->node_count, sizeof *next);
    arena->failed = work.failed;
    /* Each cluster's nodes are chained by their number plus 1. */
    for (int32_t node = graph->node_count - 1; node >= 0 && !work.failed; node--) {
        if (clusters[node] >= 0) {
            next[node] = first[clusters[node]];
            first[clusters[node]] = node + 1;
        }
    }
    for (int32_t c = 0; c < count && !work.failed; c++) {
        for (int32_t node = first[c] - 1; node >= 0; node = next[node] - 1) {
            made.flows[c].sent += graph->flows[node].sent;
            made.flows[c].received += graph->flows[node].received;
            for (int64_t at = graph->offsets[node]; at < graph->offsets[node + 1]; at++) {
                hsbmi_accumulate(&sums, clusters[graph->links[at].node], graph->links[at].weight);
            }
        }
        made.offsets[c + 1] = made.offsets[c];
        while (sums.count > 0) {
            int32_t other = sums.touched[--sums.count];
            if (other != c) {
                made.links[made.offsets[c + 1]++] = (hsbmi_link){other, sums.weights[other]};
            }
            sums.weights[other] = 0;
        }
    }
    hsbmi_arena_free(&work);
    return made;
}

#include "search/block_graph.h"

#include <string.h>

#include <hsbm/partition.h>

#include "core/union_find.h"

enum {
    /* A pin has one link, or more while they are this few in all. */
    SPARE_LINKS = 1 << 14,
    /* A sample of the hyperedges will do that gives the smallest block this many pins. */
    AMPLE_PINS = 1 << 12
};

/* While the graph has no links array, this only counts. */
static inline void add_link(hsbmi_block_graph *graph, int32_t s, int32_t t, float weight)
{
    if (s == HSBM_UNASSIGNED || t == HSBM_UNASSIGNED) {
        return;
    }
    hsbmi_block_node *from = &graph->nodes[s];
    hsbmi_block_node *to = &graph->nodes[t];
    if (!graph->links) {
        from->room += s != t;
        to->room += s != t;
        from->volume += weight;
        to->volume += weight;
        from->inside += s == t ? 2 * weight : 0;
    } else if (s != t) {
        graph->links[from->first + from->length++] = (hsbmi_link){t, weight};
        graph->links[to->first + to->length++] = (hsbmi_link){s, weight};
    }
}

static void add_group(hsbmi_block_graph *graph, const hsbmi_model *model, int32_t g,
                      const int32_t *labels, int64_t step)
{
    const hsbmi_layout *layout = model->layout;
    const hsbmi_group *group = &layout->groups[g];
    int64_t others = group->size - 1;
    int64_t rounds = SPARE_LINKS * step / layout->pin_count + 1;
    rounds = rounds < others ? rounds : others;
    step = group->edge_count * group->size > AMPLE_PINS ? step : 1;
    int64_t taken = hsbmi_task_count(group->edge_count, step);
    double fidelity = hsbmi_model_fidelity(model, g) + 1e-9;
    double copying = (double)others * fidelity / (1 + (double)(others - 1) * fidelity);
    float weight = (float)(copying / 2 * (double)group->edge_count / (double)(taken * rounds));
    uint32_t turn = 0;
    for (int64_t e = 0; e < group->edge_count; e += step) {
        const int32_t *pins = hsbmi_group_pins(layout, group, e);
        for (int64_t j = 0; j < group->size; j++) {
            /* The golden ratio spreads the partners evenly, since near ids are often akin. */
            int64_t shift = (int64_t)((uint64_t)(turn += 0x9E3779B9U) * (uint64_t)others >> 32);
            for (int64_t round = 0; round < rounds; round++) {
                int64_t other = j + 1 + shift;
                other -= other >= group->size ? group->size : 0;
                add_link(graph, labels[pins[j]], labels[pins[other]], weight);
                shift += others / rounds;
                shift -= shift >= others ? others : 0;
            }
        }
    }
}

hsbmi_block_graph hsbmi_block_graph_make(hsbmi_arena *arena, const hsbmi_model *model,
                                         const int32_t *labels)
{
    const hsbmi_layout *layout = model->layout;
    hsbmi_block_graph made = {model->k, .sums = hsbmi_accumulator_make(arena, model->k)};
    made.nodes = hsbmi_take_zeroed(arena, made.k, sizeof *made.nodes);
    made.parents = hsbmi_take(arena, made.k, sizeof *made.parents);
    if (arena->failed) {
        return made;
    }
    memset(made.parents, 0xFF, (size_t)made.k * sizeof *made.parents);
    for (int32_t v = 0; v < layout->vertex_count; v++) {
        if (labels[v] != HSBM_UNASSIGNED) {
            made.nodes[labels[v]].count += layout->degrees[v] > 0;
            made.nodes[labels[v]].volume += layout->degrees[v];
        }
    }
    double least = (double)layout->pin_count;
    for (hsbmi_block_node *node = made.nodes; node < made.nodes + made.k; node++) {
        least = node->count > 0 ? fmin(least, node->volume) : least;
        node->volume = 0;
    }
    int64_t step = (int64_t)(least / AMPLE_PINS) + 1;
    for (int32_t g = 0; g < layout->group_count; g++) {
        add_group(&made, model, g, labels, step);
    }
    int64_t total = 0;
    for (int32_t t = 0; t < made.k; t++) {
        made.nodes[t].first = total;
        made.nodes[t].next = -1;
        made.nodes[t].last = t;
        total += made.nodes[t].room;
    }
    made.links = hsbmi_take(arena, total, sizeof *made.links);
    for (int32_t g = 0; g < layout->group_count && made.links; g++) {
        add_group(&made, model, g, labels, step);
    }
    return made;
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

#include "support/edge_list.h"

#include <stdbool.h>
#include <stdlib.h>

static void *moved(void *old, int64_t used, int64_t room, size_t size)
{
    void *array = fixture_array(room, size);
    if (old) {
        memcpy(array, old, (size_t)used * size);
    }
    free(old);
    return array;
}

static edge_list with_room(int32_t vertex_count, int64_t edges, int64_t pins)
{
    edge_list list = {vertex_count, 0, edges, .pin_room = pins};
    list.offsets = fixture_array(edges + 1, sizeof *list.offsets);
    list.pins = fixture_array(pins, sizeof *list.pins);
    list.weights = fixture_array(edges, sizeof *list.weights);
    return list;
}

edge_list edge_list_new(int32_t vertex_count)
{
    return with_room(vertex_count, 0, 0);
}

edge_list edge_list_of(hsbm_context *context, const hsbm_hypergraph *graph)
{
    edge_list list = with_room(hsbm_hypergraph_vertex_count(graph),
                               hsbm_hypergraph_edge_count(graph), hsbm_hypergraph_pin_count(graph));
    list.count = list.edge_room;
    assert_ok(context, hsbm_hypergraph_copy_csr(context, graph, list.offsets, list.count + 1,
                                                list.pins, list.pin_room));
    assert_ok(context, hsbm_hypergraph_copy_weights(context, graph, list.weights, list.count));
    return list;
}

void edge_list_free(edge_list *list)
{
    free(list->offsets);
    free(list->pins);
    free(list->weights);
}

listed_edge edge_list_at(const edge_list *list, int64_t index)
{
    return (listed_edge){list->pins + list->offsets[index],
                         (int32_t)(list->offsets[index + 1] - list->offsets[index]),
                         list->weights[index]};
}

void edge_list_add(edge_list *list, listed_edge edge)
{
    int64_t used = list->offsets[list->count];
    if (list->count == list->edge_room) {
        list->edge_room = 2 * list->count + 1;
        list->offsets = moved(list->offsets, list->count + 1, list->edge_room + 1, sizeof(int64_t));
        list->weights = moved(list->weights, list->count, list->edge_room, sizeof(double));
    }
    int32_t *outgrown = NULL;
    if (used + edge.size > list->pin_room) {
        outgrown = list->pins;
        list->pin_room = 2 * (used + edge.size);
        list->pins = fixture_array(list->pin_room, sizeof *list->pins);
        memcpy(list->pins, outgrown, (size_t)used * sizeof *list->pins);
    }
    memcpy(list->pins + used, edge.pins, (size_t)edge.size * sizeof *list->pins);
    free(outgrown);
    list->weights[list->count++] = edge.weight;
    list->offsets[list->count] = used + edge.size;
}

void edge_list_add_random(edge_list *list, uint64_t *state, int64_t count, int32_t size,
                          int32_t heaviest)
{
    ck_assert_int_le(size, list->vertex_count);
    int32_t *pins = fixture_array(size, sizeof *pins);
    bool *drawn = fixture_array(list->vertex_count, sizeof *drawn);
    for (int64_t e = 0; e < count; e++) {
        for (int32_t j = 0; j < size; j++) {
            do {
                pins[j] = fixture_random(state, list->vertex_count);
            } while (drawn[pins[j]]);
            drawn[pins[j]] = true;
        }
        for (int32_t j = 0; j < size; j++) {
            drawn[pins[j]] = false;
        }
        edge_list_add(list, (listed_edge){pins, size, 1 + fixture_random(state, heaviest)});
    }
    free(pins);
    free(drawn);
}

hsbm_hypergraph *edge_list_graph(hsbm_context *context, const edge_list *list)
{
    bool weighted = false;
    for (int64_t e = 0; e < list->count; e++) {
        weighted |= list->weights[e] != 1;
    }
    hsbm_hypergraph *graph = NULL;
    assert_ok(context, hsbm_hypergraph_new(context, list->vertex_count, list->offsets,
                                           list->count + 1, list->pins, list->offsets[list->count],
                                           weighted ? list->weights : NULL,
                                           weighted ? list->count : 0, &graph));
    return graph;
}

double fixture_uniform(uint64_t *state)
{
    return (fixture_random(state, 1 << 30) + 0.5) / (1 << 29) - 1;
}

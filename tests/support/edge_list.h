/* A hypergraph as plain arrays, for tests that build one or compute their own answer from it. */
#ifndef TESTS_SUPPORT_EDGE_LIST_H
#define TESTS_SUPPORT_EDGE_LIST_H

#include "support/fixtures.h"

typedef struct {
    const int32_t *pins;
    int32_t size;
    double weight;
} listed_edge;

typedef struct {
    int32_t vertex_count;
    int64_t count, edge_room, pin_room;
    int64_t *offsets;
    int32_t *pins;
    double *weights;
} edge_list;

edge_list edge_list_new(int32_t vertex_count);
edge_list edge_list_of(hsbm_context *context, const hsbm_hypergraph *graph);
void edge_list_free(edge_list *list);

listed_edge edge_list_at(const edge_list *list, int64_t index);

/* The pins may be the list's own. */
void edge_list_add(edge_list *list, listed_edge edge);

/* Adds `count` hyperedges of `size` distinct vertices, with whole weights from 1 to `heaviest`. */
void edge_list_add_random(edge_list *list, uint64_t *state, int64_t count, int32_t size,
                          int32_t heaviest);

hsbm_hypergraph *edge_list_graph(hsbm_context *context, const edge_list *list);

/* Uniform in (-1, 1). */
double fixture_uniform(uint64_t *state);

#endif

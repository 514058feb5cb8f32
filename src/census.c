#include "census.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    RUN_EDGES = 8,
    CENSUS_PINS = 300000,
    SMALL_SIZES = 64
};

edge_walk start_walk(const invocation *call, const hsbm_hypergraph *graph, int64_t pin_limit)
{
    int64_t by_pins = hsbm_hypergraph_pin_count(graph) / pin_limit;
    int64_t by_edges = hsbm_hypergraph_edge_count(graph) / (pin_limit / 16);
    int64_t step = by_pins < by_edges ? by_pins : by_edges;
    return (edge_walk){.call = call, .graph = graph, .step = step > 1 ? step : 1};
}

/* Runs of neighbours spare the cache. Each is shifted by the golden ratio, against any period. */
static void start_run(edge_walk *walk)
{
    uint64_t shift = ((uint64_t)walk->run * 0x9E3779B9 & UINT32_MAX) * (uint64_t)walk->step >> 32;
    walk->next = (walk->run++ * walk->step + (int64_t)shift) * RUN_EDGES;
    walk->run_end = walk->next + RUN_EDGES;
}

bool walk_on(edge_walk *walk)
{
    for (int64_t count = hsbm_hypergraph_edge_count(walk->graph); walk->next < count;) {
        if (walk->next == walk->run_end) {
            start_run(walk);
        }
        int64_t edge = walk->next++;
        walk->size = hsbm_hypergraph_edge_size(walk->graph, edge);
        if (walk->size < 2) {
            continue;
        }
        if (walk->size > walk->capacity) {
            free(walk->pins);
            walk->capacity = walk->size;
            walk->pins = allocate(walk->capacity, sizeof *walk->pins);
        }
        walk->weight = hsbm_hypergraph_edge_weight(walk->graph, edge);
        require(hsbm_hypergraph_copy_edge(walk->call->context, walk->graph, edge, walk->pins,
                                          walk->size));
        return true;
    }
    free(walk->pins);
    walk->pins = NULL;
    return false;
}

int64_t *copy_degrees(const invocation *call, const hsbm_hypergraph *graph)
{
    int32_t count = hsbm_hypergraph_vertex_count(graph);
    int64_t *degrees = allocate(count, sizeof *degrees);
    require(hsbm_hypergraph_copy_degrees(call->context, graph, degrees, count));
    return degrees;
}

int32_t *rank_blocks(const result *found)
{
    int32_t *ranked = allocate(found->k, sizeof *ranked);
    /* Only known blocks can be out of order. */
    for (int32_t block = 0; block < found->k; block++) {
        int32_t place = block;
        for (; place > 0 && found->sizes[ranked[place - 1]] < found->sizes[block]; place--) {
            ranked[place] = ranked[place - 1];
        }
        ranked[place] = block;
    }
    return ranked;
}

static void offer_member(block_facts *facts, int32_t vertex, const int64_t *degrees)
{
    int32_t *members = facts->members;
    for (int place = SHOWN_MEMBERS - 1;
         place >= 0 && (members[place] < 0 || degrees[members[place]] < degrees[vertex]); place--) {
        if (place + 1 < SHOWN_MEMBERS) {
            members[place + 1] = members[place];
        }
        members[place] = vertex;
    }
}

/* Gives each vertex the place of its block among those shown, or SHOWN_BLOCKS, and gives those
 * blocks their members and their shares of the pins. */
static uint8_t *survey_vertices(const invocation *call, const result *found, census *facts,
                                double *shares)
{
    const hsbm_hypergraph *graph = hsbm_dataset_hypergraph(found->dataset);
    int32_t vertex_count = hsbm_hypergraph_vertex_count(graph);
    uint8_t *block_places = allocate((int64_t)found->k + 1, 1);
    memset(block_places, SHOWN_BLOCKS, (size_t)found->k + 1);
    for (int32_t place = 0; place < facts->count; place++) {
        block_places[facts->blocks[place].block + 1] = (uint8_t)place;
    }
    uint8_t *places = allocate(vertex_count, 1);
    int64_t *degrees = copy_degrees(call, graph);
    int64_t volumes[SHOWN_BLOCKS + 1] = {0};
    int64_t to_beat[SHOWN_BLOCKS + 1] = {[SHOWN_BLOCKS] = INT64_MAX};
    for (int32_t vertex = 0; vertex < vertex_count; vertex++) {
        uint8_t place = places[vertex] = block_places[found->labels[vertex] + 1];
        volumes[place] += degrees[vertex];
        if (degrees[vertex] > to_beat[place]) {
            offer_member(&facts->blocks[place], vertex, degrees);
            int32_t last = facts->blocks[place].members[SHOWN_MEMBERS - 1];
            to_beat[place] = last < 0 ? 0 : degrees[last];
        }
    }
    for (int32_t place = 0; place < facts->count; place++) {
        shares[place] = (double)volumes[place] / fmax(1, (double)hsbm_hypergraph_pin_count(graph));
    }
    free(degrees);
    free(block_places);
    return places;
}

/* By chance, each member lies in a block with that block's share of the pins. */
static void add_chance(census *facts, const double *shares, int32_t size, int64_t edges)
{
    for (int32_t place = 0; edges > 0 && place < facts->count; place++) {
        facts->blocks[place].by_chance += (double)(edges * facts->step) * pow(shares[place], size);
    }
}

static void survey_edges(edge_walk walk, const uint8_t *places, const double *shares, census *facts)
{
    int64_t of_size[SMALL_SIZES] = {0};
    int64_t inside[SHOWN_BLOCKS + 1] = {0};
    facts->step = walk.step;
    while (walk_on(&walk)) {
        uint8_t place = places[walk.pins[0]];
        bool same = true;
        for (int32_t i = 1; i < walk.size; i++) {
            same &= places[walk.pins[i]] == place;
        }
        inside[place] += same;
        if (walk.size < SMALL_SIZES) {
            of_size[walk.size]++;
        } else {
            add_chance(facts, shares, walk.size, 1);
        }
    }
    for (int32_t size = 2; size < SMALL_SIZES; size++) {
        add_chance(facts, shares, size, of_size[size]);
    }
    for (int32_t place = 0; place < facts->count; place++) {
        facts->blocks[place].inside = (double)(inside[place] * facts->step);
    }
}

census take_census(const invocation *call, const result *found)
{
    census facts = {.count = found->k < SHOWN_BLOCKS ? found->k : SHOWN_BLOCKS};
    int32_t *ranked = rank_blocks(found);
    for (int32_t place = 0; place < facts.count; place++) {
        facts.blocks[place] = (block_facts){.block = ranked[place], .members = {-1, -1, -1}};
    }
    free(ranked);
    double shares[SHOWN_BLOCKS] = {0};
    uint8_t *places = survey_vertices(call, found, &facts, shares);
    survey_edges(start_walk(call, hsbm_dataset_hypergraph(found->dataset), CENSUS_PINS), places,
                 shares, &facts);
    free(places);
    return facts;
}

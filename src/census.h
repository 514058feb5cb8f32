/* What the summary and the plot say of the blocks, beyond the fit. */
#ifndef CENSUS_H
#define CENSUS_H

#include <pthread.h>

#include "result.h"

enum {
    SHOWN_BLOCKS = 12,
    SHOWN_MEMBERS = 3
};

/* Walks over all the hyperedges of two or more vertices or, if they have more than about
 * `pin_limit` pins, over an even sample of them. */
typedef struct {
    const invocation *call;
    const hsbm_hypergraph *graph;
    int64_t step, run, next, run_end;
    int32_t *pins;
    int32_t size, capacity;
    double weight;
} edge_walk;

edge_walk start_walk(const invocation *call, const hsbm_hypergraph *graph, int64_t pin_limit);

/* Loads the next hyperedge's pins, size and weight. At the end it frees what the walk holds. */
bool walk_on(edge_walk *walk);

typedef struct {
    int32_t block;
    int32_t members[SHOWN_MEMBERS]; /* by falling degree, then -1 */
    double inside, by_chance;       /* hyperedges that lie wholly in it */
} block_facts;

typedef struct {
    int32_t count;
    block_facts blocks[SHOWN_BLOCKS]; /* the largest, by falling size */
    int64_t step;                     /* 1 unless the hyperedges were sampled */
} census;

/* The caller frees it. */
int64_t *copy_degrees(const invocation *call, const hsbm_hypergraph *graph);

/* All k blocks, by falling size. The caller frees it. */
int32_t *rank_blocks(const result *found);

census take_census(const invocation *call, const result *found);

/* components.c: counts them while the labels are written, which takes only one thread. */

typedef struct {
    result *found;
    hsbm_context *context; /* NULL unless it was started */
    pthread_t thread;
    bool on_thread;
    hsbm_status status;
} side_count;

void start_counting_components(const invocation *call, side_count *job);
void finish_counting_components(side_count *job);

/* summary.c */
void say_summary(const invocation *call, const result *found, const census *facts);

/* plot.c */
void write_plot(const invocation *call, const result *found, hsbm_output *output);

#endif

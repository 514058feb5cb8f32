/* What the benchmarks share. Each tests/bench/bench_<name>.c is a program that prints Markdown
 * tables. Any failure ends it with a message. */
#ifndef TESTS_BENCH_BENCH_H
#define TESTS_BENCH_BENCH_H

#include <stdio.h>

#include <hsbm/hsbm.h>

#define bench_ok(context, call) bench_require(context, call, #call)
void bench_require(const hsbm_context *context, hsbm_status status, const char *call);

/* Zeroed memory, for free(). */
void *bench_alloc(int64_t count, size_t size);

hsbm_context *bench_context(int32_t threads);

/* Seconds on a steady clock. */
double bench_now(void);

/* The least time in seconds of several runs: as many as fit in a third of a second, and at least
 * one. */
double bench_best(void (*run)(void *job), void *job);

/* Prints a heading and a table's header. `columns` is like "vertices | seconds". */
void bench_table(const char *title, const char *columns);

/* Orders 2, 3 and 4 with mean degrees 4, 3 and 2 times `density` and fidelities 0.55, 0.5 and 0.4.
 * At density 1 that is 9 pins a vertex, signal 3.67 and SNR 3.61. */
hsbm_params *bench_params(hsbm_context *context, int32_t k, double density);

typedef struct {
    hsbm_params *params;
    hsbm_hypergraph *graph;
    hsbm_partition *truth;
} bench_model;

/* A sample of bench_params, with the hyperedges of each order shuffled so that their sequence
 * helps no cache. */
bench_model bench_planted(hsbm_context *context, int32_t vertex_count, int32_t k, double density);

void bench_model_free(bench_model model);

double bench_accuracy(hsbm_context *context, const hsbm_partition *truth,
                      const hsbm_partition *found);

/* A hypergraph's arrays, with room to add to them. */
typedef struct {
    int32_t vertex_count;
    int64_t edge_count;
    int64_t *offsets;
    int32_t *pins;
} bench_arrays;

bench_arrays bench_unpack(hsbm_context *context, const hsbm_hypergraph *graph, int64_t more_edges,
                          int64_t more_pins);

/* Frees the arrays. */
hsbm_hypergraph *bench_pack(hsbm_context *context, bench_arrays arrays);

#endif

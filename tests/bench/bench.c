#include "bench/bench.h"

#include <math.h>
#include <stdlib.h>
#include <time.h>

#include "core/random.h"

void bench_require(const hsbm_context *context, hsbm_status status, const char *call)
{
    if (status != HSBM_OK) {
        fprintf(stderr, "%s: %s: %s\n", call, hsbm_status_text(status),
                hsbm_context_message(context));
        exit(EXIT_FAILURE);
    }
}

void *bench_alloc(int64_t count, size_t size)
{
    void *block = calloc((size_t)count + 1, size);
    bench_require(NULL, block ? HSBM_OK : HSBM_ERROR_MEMORY, "calloc");
    return block;
}

hsbm_context *bench_context(int32_t threads)
{
    hsbm_context *context = NULL;
    bench_ok(NULL, hsbm_context_new(&context));
    bench_ok(context, hsbm_context_set_threads(context, threads));
    return context;
}

double bench_now(void)
{
    struct timespec clock;
    clock_gettime(CLOCK_MONOTONIC, &clock);
    return (double)clock.tv_sec + 1e-9 * (double)clock.tv_nsec;
}

double bench_best(void (*run)(void *job), void *job)
{
    double best = INFINITY;
    double deadline = bench_now() + 1.0 / 3;
    do {
        double start = bench_now();
        run(job);
        best = fmin(best, bench_now() - start);
    } while (bench_now() < deadline);
    return best;
}

void bench_table(const char *title, const char *columns)
{
    printf("\n### %s\n\n| %s |\n| --- |", title, columns);
    for (const char *next = columns; *next; next++) {
        fputs(*next == '|' ? " --- |" : "", stdout);
    }
    putchar('\n');
    fflush(stdout);
}

hsbm_params *bench_params(hsbm_context *context, int32_t k, double density)
{
    hsbm_params *params = NULL;
    bench_ok(context, hsbm_params_new(context, k, &params));
    bench_ok(context, hsbm_params_set_order_by_degree(context, params, 2, 4 * density, 0.55, 1));
    bench_ok(context, hsbm_params_set_order_by_degree(context, params, 3, 3 * density, 0.5, 1));
    bench_ok(context, hsbm_params_set_order_by_degree(context, params, 4, 2 * density, 0.4, 1));
    return params;
}

bench_arrays bench_unpack(hsbm_context *context, const hsbm_hypergraph *graph, int64_t more_edges,
                          int64_t more_pins)
{
    int64_t edges = hsbm_hypergraph_edge_count(graph);
    int64_t pins = hsbm_hypergraph_pin_count(graph);
    bench_arrays arrays = {hsbm_hypergraph_vertex_count(graph), edges,
                           bench_alloc(edges + more_edges + 1, sizeof(int64_t)),
                           bench_alloc(pins + more_pins, sizeof(int32_t))};
    bench_ok(context, hsbm_hypergraph_copy_csr(context, graph, arrays.offsets, edges + 1,
                                               arrays.pins, pins));
    return arrays;
}

hsbm_hypergraph *bench_pack(hsbm_context *context, bench_arrays arrays)
{
    hsbm_hypergraph *graph = NULL;
    bench_ok(context, hsbm_hypergraph_new(context, arrays.vertex_count, arrays.offsets,
                                          arrays.edge_count + 1, arrays.pins,
                                          arrays.offsets[arrays.edge_count], NULL, 0, &graph));
    free(arrays.offsets);
    free(arrays.pins);
    return graph;
}

static void shuffle_each_order(bench_arrays arrays)
{
    hsbmi_random random = hsbmi_random_start(0, HSBMI_STREAM_SAMPLE_EDGES, 0);
    int64_t first = 0;
    for (int64_t edge = 0; edge < arrays.edge_count; edge++) {
        int64_t size = arrays.offsets[edge + 1] - arrays.offsets[edge];
        first = size == arrays.offsets[first + 1] - arrays.offsets[first] ? first : edge;
        int64_t other = first + hsbmi_random_below(&random, (uint32_t)(edge - first + 1));
        for (int64_t i = 0; i < size; i++) {
            int32_t pin = arrays.pins[arrays.offsets[edge] + i];
            arrays.pins[arrays.offsets[edge] + i] = arrays.pins[arrays.offsets[other] + i];
            arrays.pins[arrays.offsets[other] + i] = pin;
        }
    }
}

bench_model bench_planted(hsbm_context *context, int32_t vertex_count, int32_t k, double density)
{
    bench_model model = {.params = bench_params(context, k, density)};
    hsbm_hypergraph *sorted = NULL;
    bench_ok(context, hsbm_sample(context, model.params, vertex_count, NULL, 0, NULL, &sorted,
                                  &model.truth));
    bench_arrays arrays = bench_unpack(context, sorted, 0, 0);
    hsbm_hypergraph_free(sorted);
    shuffle_each_order(arrays);
    model.graph = bench_pack(context, arrays);
    return model;
}

void bench_model_free(bench_model model)
{
    hsbm_params_free(model.params);
    hsbm_hypergraph_free(model.graph);
    hsbm_partition_free(model.truth);
}

double bench_accuracy(hsbm_context *context, const hsbm_partition *truth,
                      const hsbm_partition *found)
{
    double accuracy = 0;
    bench_ok(context, hsbm_compare(context, truth, found, HSBM_MEASURE_ACCURACY, &accuracy));
    return accuracy;
}

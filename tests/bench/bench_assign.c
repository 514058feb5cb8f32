/* Labelling one new vertex from models of growing size and k, and the cost of keeping them. */
#include <stdlib.h>
#include <time.h>

#include "bench/bench.h"

enum {
    EDGES = 10,
    PINS = 30,
    VERTICES = PINS - EDGES + 1,
    CALLS = 20000
};

static double processor_seconds(void)
{
    return (double)clock() / CLOCKS_PER_SEC;
}

static int32_t draw(uint64_t *state, int32_t bound)
{
    *state = *state * 6364136223846793005U + 1442695040888963407U;
    return (int32_t)((*state >> 33) % (uint64_t)bound);
}

/* All that a host does: make the hypergraph, assign, read the label, and free. Neighbours are drawn
 * afresh from all vertices, so they are in no cache, and name as many blocks as they can. */
static double seconds_a_call(hsbm_context *context, const hsbm_model *model)
{
    const int64_t offsets[EDGES + 1] = {0, 2, 4, 6, 9, 12, 15, 18, 22, 26, PINS};
    int32_t pins[PINS] = {0};
    for (int32_t e = 0, next = 1; e < EDGES; e++) {
        for (int64_t at = offsets[e] + 1; at < offsets[e + 1]; at++) {
            pins[at] = next++;
        }
    }
    uint64_t state = 1;
    double start = processor_seconds();
    for (int call = 0; call < CALLS; call++) {
        int32_t vertices[VERTICES] = {HSBM_NEW_VERTEX};
        int32_t labels[VERTICES];
        for (int32_t v = 1; v < VERTICES; v++) {
            vertices[v] = draw(&state, hsbm_partition_vertex_count(hsbm_model_partition(model)));
        }
        hsbm_hypergraph *graph = NULL;
        hsbm_partition *found = NULL;
        if (hsbm_hypergraph_new(context, VERTICES, offsets, EDGES + 1, pins, PINS, NULL, 0,
                                &graph) ||
            hsbm_model_assign(context, model, graph, vertices, VERTICES, &found) ||
            hsbm_partition_copy_labels(context, found, labels, VERTICES)) {
            bench_require(context, HSBM_ERROR_ARGUMENT, "assigning");
        }
        hsbm_partition_free(found);
        hsbm_hypergraph_free(graph);
    }
    return (processor_seconds() - start) / CALLS;
}

static void measure(hsbm_context *context, int32_t vertex_count, int32_t k)
{
    bench_model planted = bench_planted(context, vertex_count, k, 1);
    hsbm_partition *fit = NULL;
    hsbm_model *model = NULL;
    hsbm_model *loaded = NULL;
    bench_ok(context,
             hsbm_correct(context, planted.graph, planted.params, NULL, planted.truth, NULL, &fit));
    double start = processor_seconds();
    bench_ok(context, hsbm_model_new(context, planted.graph, fit, &model));
    double making = processor_seconds() - start;
    int64_t size = hsbm_model_byte_count(model);
    char *bytes = bench_alloc(size, 1);
    bench_ok(context, hsbm_model_copy_bytes(context, model, bytes, size));
    start = processor_seconds();
    bench_ok(context, hsbm_model_from_bytes(context, bytes, size, &loaded));
    double loading = processor_seconds() - start;
    printf("| %d | %d | %.1f | %.1f | %.0f | %.1f |\n", vertex_count, k,
           1e6 * seconds_a_call(context, loaded), 1e-6 * (double)size, 1e3 * making, 1e3 * loading);
    free(bytes);
    hsbm_model_free(loaded);
    hsbm_model_free(model);
    hsbm_partition_free(fit);
    bench_model_free(planted);
}

int main(void)
{
    hsbm_context *context = bench_context(1);
    bench_table("One new vertex with ten hyperedges, in processor time",
                "vertices | k | microseconds to assign | MB | ms to make | ms to load");
    measure(context, 20000, 4);
    measure(context, 20000, 32);
    measure(context, 2000000, 4);
    measure(context, 2000000, 5000);
    hsbm_context_free(context);
    return 0;
}

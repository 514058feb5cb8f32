/* hsbm_cluster with default options: sizes, finding k, small calls, and awkward additions. */
#include "bench/bench.h"

typedef struct {
    hsbm_context *context;
    const hsbm_hypergraph *graph;
    int32_t k;
    hsbm_partition *found;
} call;

typedef struct {
    double seconds, accuracy;
    int32_t k;
} outcome;

static void run_call(void *job)
{
    call *self = job;
    hsbm_partition_free(self->found);
    bench_ok(self->context,
             hsbm_cluster(self->context, self->graph, self->k, NULL, NULL, &self->found));
}

static outcome cluster(hsbm_context *context, int32_t threads, const bench_model *model, int32_t k)
{
    bench_ok(context, hsbm_context_set_threads(context, threads));
    call job = {context, model->graph, k, NULL};
    outcome result = {.seconds = bench_best(run_call, &job)};
    result.accuracy = bench_accuracy(context, model->truth, job.found);
    result.k = hsbm_partition_k(job.found);
    hsbm_partition_free(job.found);
    return result;
}

static void print_size(hsbm_context *context, int32_t vertex_count, int32_t k, double density)
{
    bench_model model = bench_planted(context, vertex_count, k, density);
    double pins = (double)hsbm_hypergraph_pin_count(model.graph);
    outcome alone = cluster(context, 1, &model, k);
    outcome given = cluster(context, 2, &model, k);
    outcome found = cluster(context, 2, &model, HSBM_FIND_K);
    printf("| %d | %.0f | %d | %.1f | %.1f | %.0f | %.3f | %.1f | %d | %.3f |\n", vertex_count,
           pins, k, 1e3 * alone.seconds, 1e3 * given.seconds, 1e9 * given.seconds / pins,
           given.accuracy, 1e3 * found.seconds, found.k, found.accuracy);
    fflush(stdout);
    bench_model_free(model);
}

/* Adds vertex 0 to each tenth hyperedge, moving the pins up from the end. */
static hsbm_hypergraph *with_hub(hsbm_context *context, const hsbm_hypergraph *graph)
{
    bench_arrays arrays =
        bench_unpack(context, graph, 0, hsbm_hypergraph_edge_count(graph) / 10 + 1);
    for (int64_t edge = arrays.edge_count - 1; edge >= 0; edge--) {
        int64_t added = edge / 10 + 1;
        int64_t end = arrays.offsets[edge + 1];
        arrays.offsets[edge + 1] = end + added;
        if (edge % 10 == 0) {
            arrays.pins[end + --added] = 0;
        }
        for (int64_t pin = end - 1; pin >= arrays.offsets[edge]; pin--) {
            arrays.pins[pin + added] = arrays.pins[pin];
        }
    }
    return bench_pack(context, arrays);
}

static hsbm_hypergraph *with_huge_edge(hsbm_context *context, const hsbm_hypergraph *graph,
                                       int32_t size)
{
    bench_arrays arrays = bench_unpack(context, graph, 1, size);
    int64_t first = arrays.offsets[arrays.edge_count];
    for (int32_t v = 0; v < size; v++) {
        arrays.pins[first + v] = v;
    }
    arrays.offsets[++arrays.edge_count] = first + size;
    return bench_pack(context, arrays);
}

static void print_additions(hsbm_context *context)
{
    bench_table("Awkward additions to 200,000 vertices in 4 blocks, on 2 threads",
                "input | ms | accuracy");
    bench_model model = bench_planted(context, 200000, 4, 1);
    const char *names[] = {"as planted", "a hub added to a tenth of the hyperedges",
                           "one more hyperedge, of 100,000 vertices"};
    hsbm_hypergraph *graphs[] = {model.graph, with_hub(context, model.graph),
                                 with_huge_edge(context, model.graph, 100000)};
    for (int i = 0; i < 3; i++) {
        model.graph = graphs[i];
        outcome result = cluster(context, 2, &model, 4);
        printf("| %s | %.1f | %.4f |\n", names[i], 1e3 * result.seconds, result.accuracy);
    }
    hsbm_hypergraph_free(graphs[0]);
    hsbm_hypergraph_free(graphs[1]);
    bench_model_free(model);
}

int main(void)
{
    hsbm_context *context = bench_context(2);
    bench_table(
        "hsbm_cluster with default options",
        "vertices | pins | k | ms, 1 thread | ms, 2 threads | ns a pin, 2 threads | accuracy | "
        "ms finding k, 2 threads | k found | its accuracy");
    print_size(context, 300, 3, 1.125);
    for (int32_t n = 10000; n <= 1000000; n *= 10) {
        print_size(context, n, 4, 1);
    }
    const int32_t block_counts[] = {2, 3, 5, 10, 40};
    for (int i = 0; i < 5; i++) {
        print_size(context, 100000, block_counts[i], 1.25);
    }
    print_additions(context);
    hsbm_context_free(context);
    return 0;
}

#include <math.h>
#include <stdlib.h>

#include "tool.h"

enum {
    EXACT_BELOW = 8,
    BINS = 70
};

/* A bin for each small value, and then for each power of two. */
typedef struct {
    int64_t count, sum, least, most;
    int64_t bins[BINS];
} spread;

static void add_value(spread *values, int64_t value)
{
    int bin =
        value < EXACT_BELOW ? (int)value : EXACT_BELOW + 60 - __builtin_clzll((uint64_t)value);
    values->bins[bin]++;
    values->least = values->count == 0 || value < values->least ? value : values->least;
    values->most = value > values->most ? value : values->most;
    values->count++;
    values->sum += value;
}

static void print_spread(const spread *values, const char *name, const char *things)
{
    if (values->count == 0) {
        return;
    }
    printf("\n%s: from %lld to %lld, mean %.2f\n%16s %12s\n", name, (long long)values->least,
           (long long)values->most, (double)values->sum / (double)values->count, name, things);
    for (int bin = 0; bin < BINS; bin++) {
        if (values->bins[bin] == 0) {
            continue;
        }
        long long first = bin < EXACT_BELOW ? bin : (long long)EXACT_BELOW << (bin - EXACT_BELOW);
        char range[48];
        int length = snprintf(range, sizeof range, "%lld", first);
        if (bin >= EXACT_BELOW) {
            (void)snprintf(range + length, sizeof range - (size_t)length, "-%lld", 2 * first - 1);
        }
        printf("%16s %12lld\n", range, (long long)values->bins[bin]);
    }
}

static void print_weights(const hsbm_hypergraph *graph)
{
    double least = INFINITY;
    double most = -INFINITY;
    for (int64_t edge = 0, count = hsbm_hypergraph_edge_count(graph); edge < count; edge++) {
        double weight = hsbm_hypergraph_edge_weight(graph, edge);
        least = weight < least ? weight : least;
        most = weight > most ? weight : most;
    }
    if (least < 1 || most > 1) {
        printf("weights: from %g to %g\n", least, most);
    }
}

static int run_info(const invocation *call)
{
    hsbm_dataset *dataset = read_dataset(call, call->operands[0]);
    const hsbm_hypergraph *graph = hsbm_dataset_hypergraph(dataset);
    int32_t components = 0;
    int32_t isolated = 0;
    require(hsbm_hypergraph_count_components(call->context, graph, &components, &isolated));
    spread sizes = {0};
    for (int64_t edge = 0, count = hsbm_hypergraph_edge_count(graph); edge < count; edge++) {
        add_value(&sizes, hsbm_hypergraph_edge_size(graph, edge));
    }
    spread degrees = {0};
    int64_t *each = allocate(hsbm_hypergraph_vertex_count(graph), sizeof *each);
    require(hsbm_hypergraph_copy_degrees(call->context, graph, each,
                                         hsbm_hypergraph_vertex_count(graph)));
    for (int32_t vertex = 0, count = hsbm_hypergraph_vertex_count(graph); vertex < count;
         vertex++) {
        add_value(&degrees, each[vertex]);
    }
    free(each);
    erase_bar();
    if (!call->values[FLAG_QUIET]) {
        say_notices(call->operands[0], hsbm_dataset_notices(dataset));
    }
    printf("format: %s\nvertices: %lld\nhyperedges: %lld\npins: %lld\n",
           hsbm_dataset_description(dataset), (long long)degrees.count, (long long)sizes.count,
           (long long)sizes.sum);
    printf("components: %d\nisolated vertices: %d\n", components, isolated);
    print_weights(graph);
    print_spread(&sizes, "size", "hyperedges");
    print_spread(&degrees, "degree", "vertices");
    hsbm_dataset_free(dataset);
    return EXIT_SUCCESS;
}

const command INFO = {
    .name = "info",
    .operands = "FILE",
    .purpose = "Show a hypergraph's sizes, degrees and components",
    .details = "A component has two or more vertices. An isolated vertex shares no hyperedge.\n\n"
               "Examples:\n"
               "  hsbm info edges.txt\n"
               "  hsbm info matrix.mtx.gz --transpose\n",
    .operand_count = 1,
    .flags = READING_FLAGS | FLAG_BIT(THREADS) | FLAG_BIT(QUIET),
    .run = run_info};

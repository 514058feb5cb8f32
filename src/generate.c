#include <math.h>
#include <stdlib.h>

#include "tool.h"

static void set_shares(const invocation *call, hsbm_params *params)
{
    const char *text = call->values[FLAG_SHARES];
    int32_t k = hsbm_params_k(params);
    double *shares = allocate(k, sizeof *shares);
    if (!parse_numbers(text, shares, k)) {
        fail(EXIT_USAGE, "--shares is '%s', but must be %d numbers with colons between them",
             short_path(text).text, k);
    }
    require_usage(hsbm_params_set_shares(call->context, params, shares, k));
    free(shares);
}

static void set_purity(const invocation *call, hsbm_params *params)
{
    double purity = real_flag(call, FLAG_PURITY, 0, 1, 1);
    for (int32_t i = 0; i < hsbm_params_order_count(params); i++) {
        int32_t order = hsbm_params_order_at(params, i);
        require(hsbm_params_set_order_by_degree(call->context, params, order,
                                                hsbm_params_degree(params, order),
                                                hsbm_params_fidelity(params, order), purity));
    }
}

/* Pareto quantiles. They need no shuffling, since the blocks are shuffled. */
static double *make_activities(const invocation *call, int32_t vertex_count)
{
    double tail = real_flag(call, FLAG_DEGREE_TAIL, 1, 100, 0);
    double *activities = allocate(vertex_count, sizeof *activities);
    for (int32_t vertex = 0; vertex < vertex_count; vertex++) {
        activities[vertex] = pow((vertex + 0.5) / vertex_count, -1 / tail);
    }
    return activities;
}

static void draw(const invocation *call, hsbm_hypergraph **graph, hsbm_partition **truth)
{
    int32_t vertex_count = integer_flag(call, FLAG_N, 1, INT32_MAX, 0);
    hsbm_params *params = params_from_flags(call);
    hsbm_options *options = options_from_flags(call);
    if (call->values[FLAG_SHARES]) {
        set_shares(call, params);
    }
    if (call->values[FLAG_PURITY]) {
        set_purity(call, params);
    }
    double *activities =
        call->values[FLAG_DEGREE_TAIL] ? make_activities(call, vertex_count) : NULL;
    require(hsbm_sample(call->context, params, vertex_count, activities,
                        activities ? vertex_count : 0, options, graph, truth));
    free(activities);
    hsbm_options_free(options);
    hsbm_params_free(params);
}

static int run_generate(const invocation *call)
{
    const char *path = call->values[FLAG_OUTPUT] ? call->values[FLAG_OUTPUT] : "-";
    hsbm_io_options *options = writing_options(call);
    hsbm_output *output = open_output(call, path);
    hsbm_output *labels = open_output(call, call->values[FLAG_LABELS]);
    hsbm_hypergraph *graph = NULL;
    hsbm_partition *truth = NULL;
    draw(call, &graph, &truth);
    hsbm_dataset *dataset = NULL;
    require(hsbm_dataset_new(call->context, graph, NULL, &dataset));
    if (!call->values[FLAG_QUIET]) {
        say("Drew %s.\n", describe_size(graph).text);
    }
    if (labels) {
        begin_writing();
        require(hsbm_labels_write(call->context, dataset, truth, NULL, NULL, labels));
    }
    write_dataset(call, dataset, options, output, path);
    hsbm_dataset_free(dataset);
    hsbm_partition_free(truth);
    hsbm_hypergraph_free(graph);
    hsbm_io_options_free(options);
    return EXIT_SUCCESS;
}

const command GENERATE = {
    .name = "generate",
    .operands = "-n N -k K --order M:A:B...",
    .purpose = "Draw a hypergraph with planted blocks",
    .details =
        "Each set of M vertices is a hyperedge with probability A / C(N, M - 1) inside a\n"
        "block, and B / C(N, M - 1) elsewhere. Ids count from 1; the blocks are shuffled.\n\n"
        "Examples:\n"
        "  hsbm generate -n 3000 -k 3 --order 2:14:1 --order 3:30:1 -o edges.txt \\\n"
        "      --labels truth.tsv\n"
        "  hsbm generate -n 5000 -k 3 --order 4:40:1 --shares 1:2:7 --degree-tail 2.5 \\\n"
        "      --purity 0.9 -o rough.hif\n",
    .flags = FLAG_BIT(N) | FLAG_BIT(K) | FLAG_BIT(ORDER) | FLAG_BIT(SHARES) |
             FLAG_BIT(DEGREE_TAIL) | FLAG_BIT(PURITY) | FLAG_BIT(SEED) | FLAG_BIT(OUTPUT) |
             FLAG_BIT(TO) | FLAG_BIT(LABELS) | FLAG_BIT(THREADS) | FLAG_BIT(QUIET),
    .required = FLAG_BIT(N) | FLAG_BIT(K) | FLAG_BIT(ORDER),
    .run = run_generate};

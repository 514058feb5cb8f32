#include <stdlib.h>
#include <string.h>

#include "result.h"

enum {
    STABILITY_RUNS = 8
};

static const choice METHODS[] = {
    {"auto", HSBM_RECIPE_AUTO}, {"paper", HSBM_RECIPE_PAPER}, {NULL, 0}};

static hsbm_options *choose_method(const invocation *call, result *found)
{
    hsbm_options *options = options_from_flags(call);
    hsbm_recipe recipe = choice_flag(call, FLAG_METHOD, METHODS, HSBM_RECIPE_AUTO);
    require(hsbm_options_set_recipe(call->context, options, recipe));
    found->by_paper = recipe == HSBM_RECIPE_PAPER;
    found->k = integer_flag(call, FLAG_K, 1, INT32_MAX, HSBM_FIND_K);
    (void)integer_flag(call, FLAG_LEVEL, 0, INT32_MAX,
                       0); /* refused before the work if it is bad */
    if (found->by_paper && (call->values[FLAG_KNOWN] || call->values[FLAG_PROBABILITIES])) {
        fail(EXIT_USAGE, "--known and --probabilities need --method auto");
    }
    if (call->values[FLAG_START] && (found->by_paper || call->order_count > 0)) {
        fail(EXIT_USAGE,
             "--start needs --method auto, and learns the rates that --order would fix");
    }
    if (call->order_count > 0) {
        if (found->k == HSBM_FIND_K) {
            fail(EXIT_USAGE, "--order needs -k, since the rates mean nothing without it");
        }
        found->given = params_from_flags(call);
        require(hsbm_options_set_learning(call->context, options, 0));
    }
    return options;
}

static void choose_level(const invocation *call, result *found)
{
    int32_t level =
        integer_flag(call, FLAG_LEVEL, 0, INT32_MAX, hsbm_partition_level(found->partition));
    hsbm_partition *chosen = NULL;
    require_usage(hsbm_partition_at_level(call->context, found->partition, level, &chosen));
    hsbm_partition_free(found->partition);
    found->partition = chosen;
}

hsbm_partition *open_level(const invocation *call, const result *found, int32_t level)
{
    hsbm_partition *opened = NULL;
    require(hsbm_partition_at_level(call->context, found->partition, level, &opened));
    return opened;
}

static void measure_stability(const invocation *call, const hsbm_options *options, result *found)
{
    hsbm_partition *measured = NULL;
    require(hsbm_measure_stability(call->context, hsbm_dataset_hypergraph(found->dataset), found->k,
                                   found->given, options, found->partition, STABILITY_RUNS,
                                   &measured));
    hsbm_partition_free(found->partition);
    found->partition = measured;
}

static void find_blocks(const invocation *call, const hsbm_options *options, result *found)
{
    const hsbm_hypergraph *graph = hsbm_dataset_hypergraph(found->dataset);
    double start = seconds_now();
    hsbm_status status =
        hsbm_cluster(call->context, graph, found->k, found->given, options, &found->partition);
    found->clustering_seconds = seconds_now() - start;
    if (status == HSBM_ERROR_NO_PARTITION) {
        say("hsbm: %s\n", hsbm_context_message(call->context));
        return;
    }
    if (status == HSBM_ERROR_ARGUMENT) {
        char cause[1024];
        (void)snprintf(cause, sizeof cause, "%s", hsbm_context_message(call->context));
        refuse_negative_weights(call->operands[0], found->dataset);
        fail(EXIT_BAD_INPUT, "%s: %s", short_path(call->operands[0]).text, cause);
    }
    require(status);
    choose_level(call, found);
    if (call->values[FLAG_STABILITY]) {
        measure_stability(call, options, found);
        found->clustering_seconds = seconds_now() - start;
    }
    found->k = hsbm_partition_k(found->partition);
    require(hsbm_partition_copy_params(call->context, found->partition, &found->params));
}

static void write_model(const invocation *call, const result *found, hsbm_output *output)
{
    hsbm_model *model = NULL;
    require(hsbm_model_new(call->context, hsbm_dataset_hypergraph(found->dataset), found->partition,
                           &model));
    begin_writing();
    require(hsbm_model_write(call->context, model, hsbm_dataset_vertices(found->dataset),
                             found->blocks, output));
    hsbm_model_free(model);
}

static int run_cluster(const invocation *call)
{
    result found = {.started = seconds_now()};
    hsbm_options *options = choose_method(call, &found);
    outputs *files = open_outputs(call);
    hsbm_output *model = open_output(call, call->values[FLAG_MODEL]);
    protect_input(call->values[FLAG_KNOWN]);
    protect_input(call->values[FLAG_START]);
    found.dataset = read_dataset(call, call->operands[0]);
    if (hsbm_hypergraph_vertex_count(hsbm_dataset_hypergraph(found.dataset)) == 0) {
        fail(EXIT_BAD_INPUT, "%s has no vertices to cluster", short_path(call->operands[0]).text);
    }
    if (!call->values[FLAG_QUIET]) {
        say_what_was_read(call->operands[0], found.dataset);
    }
    hsbm_names *known = call->values[FLAG_KNOWN] ? set_known_labels(call, options, &found) : NULL;
    if (call->values[FLAG_START]) {
        set_start(call, options, &found);
    }
    found.reading_seconds = seconds_now() - found.started;
    find_blocks(call, options, &found);
    if (found.past) {
        trace_blocks(call, &found);
    }
    found.named = known || found.past;
    found.blocks = found.partition ? name_blocks(call, known, found.past, found.k) : NULL;
    if (model && found.partition) {
        write_model(call, &found, model);
    } else {
        drop_output(model);
    }
    present(call, files, &found);
    if (found.past && !call->values[FLAG_QUIET]) {
        say_changes(call, &found);
    }
    int exit_code = found.partition ? EXIT_SUCCESS : EXIT_NO_PARTITION;
    free(found.labels);
    free(found.sizes);
    free_history(found.past);
    hsbm_names_free(known);
    hsbm_names_free(found.blocks);
    hsbm_params_free(found.params);
    hsbm_params_free(found.given);
    hsbm_partition_free(found.partition);
    hsbm_dataset_free(found.dataset);
    hsbm_options_free(options);
    return exit_code;
}

const command CLUSTER = {
    .name = "cluster",
    .operands = "FILE",
    .purpose = "Find the blocks of a hypergraph",
    .details =
        "Without -k it finds the number of blocks, and without --order it learns the rates.\n"
        "FILE may be gzipped, or - for standard input. The labels are a table with the\n"
        "columns vertex, block and confidence: tab-separated, or as -o FILE.csv says.\n"
        "-o FILE.hif or FILE.json writes the hypergraph with the labels as node attributes.\n\n"
        "Examples:\n"
        "  hsbm cluster edges.txt -o found.tsv\n"
        "  hsbm cluster edges.txt --levels -o nested.tsv\n"
        "  hsbm cluster papers.hif -k 7 -o labelled.hif --plot blocks.svg\n"
        "  hsbm cluster orders.csv --vertex-column product --edge-column order_id\n"
        "  hsbm cluster edges.txt --known some.tsv --probabilities -o all.csv\n"
        "  hsbm cluster today.txt --start yesterday.tsv -o today.tsv --model today.hsbm\n"
        "  hsbm cluster edges.txt --method paper -k 2 --order 2:12:2 --order 3:20:4\n",
    .operand_count = 1,
    .flags = READING_FLAGS | FLAG_BIT(K) | FLAG_BIT(METHOD) | FLAG_BIT(ORDER) | FLAG_BIT(KNOWN) |
             FLAG_BIT(EFFORT) | FLAG_BIT(LEVEL) | FLAG_BIT(LEVELS) | FLAG_BIT(SEED) |
             FLAG_BIT(OUTPUT) | FLAG_BIT(TO) | FLAG_BIT(PROBABILITIES) | FLAG_BIT(REPORT) |
             FLAG_BIT(PLOT) | FLAG_BIT(BLOCKS) | FLAG_BIT(HYPEREDGES) | FLAG_BIT(MEMBERSHIPS) |
             FLAG_BIT(STABILITY) | FLAG_BIT(START) | FLAG_BIT(MODEL) | FLAG_BIT(THREADS) |
             FLAG_BIT(QUIET),
    .run = run_cluster};

#include <stdlib.h>
#include <string.h>

#include "census.h"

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
    if (call->order_count > 0) {
        if (found->k == HSBM_FIND_K) {
            fail(EXIT_USAGE, "--order needs -k, since the rates mean nothing without it");
        }
        found->given = params_from_flags(call);
        require(hsbm_options_set_learning(call->context, options, 0));
    }
    return options;
}

/* The library knows a hyperedge only by its index. Here it has a name. */
static void refuse_negative_weights(const invocation *call, const hsbm_dataset *dataset)
{
    const hsbm_hypergraph *graph = hsbm_dataset_hypergraph(dataset);
    for (int32_t edge = 0; edge < hsbm_hypergraph_edge_count(graph); edge++) {
        double weight = hsbm_hypergraph_edge_weight(graph, edge);
        if (weight < 0) {
            fail(EXIT_BAD_INPUT,
                 "%s: hyperedge '%.200s' has the negative weight %g; clustering needs "
                 "weights of 0 or more",
                 short_path(call->operands[0]).text,
                 short_name(hsbm_dataset_edges(dataset), edge, 28).text, weight);
        }
    }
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
        refuse_negative_weights(call, found->dataset);
        fail(EXIT_BAD_INPUT, "%s: %s", short_path(call->operands[0]).text, cause);
    }
    require(status);
    choose_level(call, found);
    found->k = hsbm_partition_k(found->partition);
    require(hsbm_partition_copy_params(call->context, found->partition, &found->params));
}

static void count_blocks(const invocation *call, result *found)
{
    found->labels = copy_labels(call, found->partition);
    found->sizes = allocate(found->k, sizeof *found->sizes);
    int32_t vertex_count = hsbm_partition_vertex_count(found->partition);
    for (int32_t vertex = 0; vertex < vertex_count; vertex++) {
        if (found->labels[vertex] >= 0) {
            found->sizes[found->labels[vertex]]++;
        }
    }
}

typedef struct {
    const char *labels_path;
    hsbm_io_options *labels_options;
    hsbm_output *labels, *report, *plot;
} outputs;

/* Before the work, so that a bad path fails at once. */
static outputs open_outputs(const invocation *call)
{
    outputs files = {call->values[FLAG_OUTPUT] ? call->values[FLAG_OUTPUT] : "-",
                     writing_options(call), NULL, NULL, NULL};
    files.labels = open_output(call, files.labels_path);
    files.report = open_output(call, call->values[FLAG_REPORT]);
    files.plot = open_output(call, call->values[FLAG_PLOT]);
    return files;
}

static void write_labels_and_plot(const invocation *call, const result *found, const outputs *files)
{
    begin_writing();
    if (found->partition) {
        require(hsbm_labels_write(call->context, found->dataset, found->partition,
                                  found->known_count ? found->blocks : NULL, files->labels_options,
                                  files->labels));
        if (!call->values[FLAG_QUIET]) {
            say_notices(files->labels_path, hsbm_output_notices(files->labels));
        }
        if (files->plot) {
            write_plot(call, found, files->plot);
        }
    } else {
        drop_output(files->labels);
        drop_output(files->plot);
    }
}

static void present(const invocation *call, const hsbm_names *known, const outputs *files,
                    result *found)
{
    bool speaks = found->partition && !call->values[FLAG_QUIET];
    if (found->partition) {
        count_blocks(call, found);
        found->blocks = name_blocks(call, known, found->k);
    }
    side_count components = {.found = found};
    if (speaks || files->report) {
        start_counting_components(call, &components);
    }
    census facts = speaks && found->k > 1 ? take_census(call, found) : (census){0};
    write_labels_and_plot(call, found, files);
    finish_counting_components(&components);
    if (files->report) {
        write_report(call, found, files->report);
    }
    commit_outputs();
    if (speaks) {
        say_summary(call, found, &facts);
    }
}

static int run_cluster(const invocation *call)
{
    result found = {.started = seconds_now()};
    hsbm_options *options = choose_method(call, &found);
    outputs files = open_outputs(call);
    protect_input(call->values[FLAG_KNOWN]);
    found.dataset = read_dataset(call, call->operands[0]);
    if (hsbm_hypergraph_vertex_count(hsbm_dataset_hypergraph(found.dataset)) == 0) {
        fail(EXIT_BAD_INPUT, "%s has no vertices to cluster", short_path(call->operands[0]).text);
    }
    if (!call->values[FLAG_QUIET]) {
        say_what_was_read(call->operands[0], found.dataset);
    }
    hsbm_names *known = call->values[FLAG_KNOWN] ? set_known_labels(call, options, &found) : NULL;
    found.reading_seconds = seconds_now() - found.started;
    find_blocks(call, options, &found);
    present(call, known, &files, &found);
    int exit_code = found.partition ? EXIT_SUCCESS : EXIT_NO_PARTITION;
    free(found.labels);
    free(found.sizes);
    hsbm_names_free(known);
    hsbm_names_free(found.blocks);
    hsbm_params_free(found.params);
    hsbm_params_free(found.given);
    hsbm_partition_free(found.partition);
    hsbm_dataset_free(found.dataset);
    hsbm_io_options_free(files.labels_options);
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
        "  hsbm cluster edges.txt --method paper -k 2 --order 2:12:2 --order 3:20:4\n",
    .operand_count = 1,
    .flags = READING_FLAGS | FLAG_BIT(K) | FLAG_BIT(METHOD) | FLAG_BIT(ORDER) | FLAG_BIT(KNOWN) |
             FLAG_BIT(EFFORT) | FLAG_BIT(LEVEL) | FLAG_BIT(LEVELS) | FLAG_BIT(SEED) |
             FLAG_BIT(OUTPUT) | FLAG_BIT(TO) | FLAG_BIT(PROBABILITIES) | FLAG_BIT(REPORT) |
             FLAG_BIT(PLOT) | FLAG_BIT(THREADS) | FLAG_BIT(QUIET),
    .run = run_cluster};

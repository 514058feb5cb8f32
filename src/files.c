/* From flags and paths to the library's readers and writers. */
#include <stdlib.h>

#include "tool.h"

/* --to takes these beside the formats: a list, or a table of labels, with that separator. */
enum {
    TO_TSV = -1,
    TO_CSV = -2
};

static const choice FORMATS[] = {{"tsv", TO_TSV},
                                 {"csv", TO_CSV},
                                 {"list", HSBM_FORMAT_LIST},
                                 {"incidence", HSBM_FORMAT_INCIDENCE},
                                 {"hif", HSBM_FORMAT_HIF},
                                 {"json", HSBM_FORMAT_HIF},
                                 {"hgr", HSBM_FORMAT_HMETIS},
                                 {"hmetis", HSBM_FORMAT_HMETIS},
                                 {"mtx", HSBM_FORMAT_MATRIX_MARKET},
                                 {"gmt", HSBM_FORMAT_GMT},
                                 {"matrix", HSBM_FORMAT_MATRIX},
                                 {"categories", HSBM_FORMAT_CATEGORIES},
                                 {NULL, 0}};

static const choice SEPARATORS[] = {
    {"comma", ','},     {",", ','},     {"tab", '\t'},  {"\t", '\t'}, {"\\t", '\t'},
    {"semicolon", ';'}, {";", ';'},     {"space", ' '}, {" ", ' '},   {"bar", '|'},
    {"|", '|'},         {"colon", ':'}, {":", ':'},     {NULL, 0}};

static const choice ANSWERS[] = {
    {"yes", HSBM_HEADER_PRESENT}, {"no", HSBM_HEADER_ABSENT}, {NULL, 0}};

static hsbm_io_options *options_for_format(const invocation *call, flag which)
{
    int format = choice_flag(call, which, FORMATS, HSBM_FORMAT_AUTO);
    hsbm_io_options *options = NULL;
    require(hsbm_io_options_new(call->context, &options));
    if (format >= 0) {
        require(hsbm_io_options_set_format(call->context, options, format));
    } else {
        require(
            hsbm_io_options_set_separator(call->context, options, format == TO_CSV ? ',' : '\t'));
    }
    if (format < 0 && which == FLAG_TO) {
        require(hsbm_io_options_set_format(call->context, options, HSBM_FORMAT_LIST));
    }
    return options;
}

static hsbm_io_options *reading_options(const invocation *call)
{
    hsbm_context *context = call->context;
    hsbm_io_options *options = options_for_format(call, FLAG_FORMAT);
    if (call->values[FLAG_SEPARATOR]) {
        require(hsbm_io_options_set_separator(context, options,
                                              choice_flag(call, FLAG_SEPARATOR, SEPARATORS, 0)));
    }
    require(hsbm_io_options_set_header(context, options,
                                       choice_flag(call, FLAG_HEADER, ANSWERS, HSBM_HEADER_AUTO)));
    require_usage(hsbm_io_options_set_columns(context, options, call->values[FLAG_VERTEX_COLUMN],
                                              call->values[FLAG_EDGE_COLUMN]));
    for (int i = 0; i < call->member_count; i++) {
        require_usage(hsbm_io_options_add_member_column(context, options, call->member_columns[i]));
    }
    require_usage(
        hsbm_io_options_set_weight_column(context, options, call->values[FLAG_WEIGHT_COLUMN]));
    require_usage(hsbm_io_options_set_split(context, options, call->values[FLAG_SPLIT]));
    require(hsbm_io_options_set_transposed(context, options, call->values[FLAG_TRANSPOSE] != NULL));
    return options;
}

hsbm_io_options *writing_options(const invocation *call)
{
    hsbm_io_options *options = options_for_format(call, FLAG_TO);
    require(hsbm_io_options_set_probabilities(call->context, options,
                                              call->values[FLAG_PROBABILITIES] != NULL));
    require(hsbm_io_options_set_levels(call->context, options, call->values[FLAG_LEVELS] != NULL));
    return options;
}

hsbm_dataset *read_dataset(const invocation *call, const char *path)
{
    hsbm_io_options *options = reading_options(call);
    hsbm_dataset *dataset = NULL;
    protect_input(path);
    require_usage(hsbm_dataset_read(call->context, path, options, &dataset));
    hsbm_io_options_free(options);
    protect_input(hsbm_dataset_names_path(dataset));
    return dataset;
}

hsbm_labels *read_labels(const invocation *call, const char *path, bool uses_flags)
{
    hsbm_io_options *options = uses_flags ? reading_options(call) : NULL;
    hsbm_labels *labels = NULL;
    require(hsbm_labels_read(call->context, path, options, &labels));
    hsbm_io_options_free(options);
    return labels;
}

void align_labels(const invocation *call, const char *path, const hsbm_names *vertices,
                  hsbm_labels **labels)
{
    hsbm_labels *given = *labels;
    if (hsbm_labels_align(call->context, given, vertices, labels) != HSBM_OK) {
        fail(EXIT_BAD_INPUT, "%s: %s", short_path(path).text, hsbm_context_message(call->context));
    }
    hsbm_labels_free(given);
    if (!call->values[FLAG_QUIET]) {
        say_notices(path, hsbm_labels_notices(*labels));
    }
}

/* The library knows a hyperedge only by its index. Here it has a name. */
void refuse_negative_weights(const char *path, const hsbm_dataset *dataset)
{
    const hsbm_hypergraph *graph = hsbm_dataset_hypergraph(dataset);
    for (int32_t edge = 0; edge < hsbm_hypergraph_edge_count(graph); edge++) {
        double weight = hsbm_hypergraph_edge_weight(graph, edge);
        if (weight < 0) {
            fail(EXIT_BAD_INPUT,
                 "%s: hyperedge '%.200s' has the negative weight %g; clustering needs "
                 "weights of 0 or more",
                 short_path(path).text, short_name(hsbm_dataset_edges(dataset), edge, 28).text,
                 weight);
        }
    }
}

int32_t *copy_labels(const invocation *call, const hsbm_partition *partition)
{
    int32_t count = hsbm_partition_vertex_count(partition);
    int32_t *labels = allocate(count, sizeof *labels);
    require(hsbm_partition_copy_labels(call->context, partition, labels, count));
    return labels;
}

int32_t *match_labels(const invocation *call, const hsbm_labels *labels, const hsbm_names *vertices,
                      int32_t *shared)
{
    int32_t count = hsbm_names_count(vertices);
    int32_t *matched = allocate(count, sizeof *matched);
    require(
        hsbm_names_match(call->context, vertices, hsbm_labels_vertices(labels), matched, count));
    int32_t *given = copy_labels(call, hsbm_labels_partition(labels));
    *shared = 0;
    for (int32_t vertex = 0; vertex < count; vertex++) {
        *shared += matched[vertex] >= 0;
        matched[vertex] = matched[vertex] >= 0 ? given[matched[vertex]] : NOT_LISTED;
    }
    free(given);
    return matched;
}

void write_dataset(const invocation *call, const hsbm_dataset *dataset,
                   const hsbm_io_options *options, hsbm_output *output, const char *path)
{
    begin_writing();
    require_usage(hsbm_dataset_write(call->context, dataset, options, output));
    if (*hsbm_output_names_path(output)) {
        claim_output(hsbm_output_names_path(output));
    }
    char notices[2048];
    (void)snprintf(notices, sizeof notices, "%s", hsbm_output_notices(output));
    commit_outputs();
    if (!call->values[FLAG_QUIET]) {
        say_notices(path, notices);
    }
}

phrase describe_size(const hsbm_hypergraph *graph)
{
    phrase size;
    (void)snprintf(size.text, sizeof size.text, "%.30s, %.40s, %.40s",
                   counted(hsbm_hypergraph_vertex_count(graph), "vertex", "vertices").text,
                   counted(hsbm_hypergraph_edge_count(graph), "hyperedge", "hyperedges").text,
                   counted(hsbm_hypergraph_pin_count(graph), "pin", "pins").text);
    return size;
}

void say_what_was_read(const char *path, const hsbm_dataset *dataset)
{
    say("Read %s (%s): %s.\n", short_path(path).text, hsbm_dataset_description(dataset),
        describe_size(hsbm_dataset_hypergraph(dataset)).text);
    say_notices(path, hsbm_dataset_notices(dataset));
}

/* The reader that the variable READER names. The last byte chooses the options. Whatever is read
 * must be writable in every format, and come back the same from HIF. */
#include <string.h>

#include <hsbm/hsbm.h>

#include "fuzz/model.h"
#include "fuzz/require.h"

/* A short header may claim many vertices, and writing them all is slow. */
enum {
    MAX_WRITTEN_VERTICES = 2000
};

/* By format, and then tables of members and saved models. Labels take the place of
 * HSBM_FORMAT_AUTO. */
static const char *const READERS[] = {"labels",     "list",          "incidence", "hif",
                                      "hmetis",     "matrix_market", "gmt",       "matrix",
                                      "categories", "members",       "model"};
enum {
    MEMBERS = HSBM_FORMAT_CATEGORIES + 1,
    MODEL
};

static hsbm_io_options *options_for(hsbm_context *context, hsbm_format format, uint8_t choice)
{
    const char separators[8] = {0, 0, 0, ',', ';', '\t', ' ', '|'};
    hsbm_io_options *options = NULL;
    int failed = hsbm_io_options_new(context, &options) ||
                 hsbm_io_options_set_format(context, options, format) ||
                 hsbm_io_options_set_separator(context, options, separators[choice >> 5]) ||
                 hsbm_io_options_set_header(context, options, (choice & 3) % 3) ||
                 hsbm_io_options_set_transposed(context, options, choice >> 2 & 1) ||
                 (format == HSBM_FORMAT_INCIDENCE && choice & 8 &&
                  hsbm_io_options_set_columns(context, options, "a", "b"));
    require(!failed, hsbm_context_message(context));
    return options;
}

static void pick_members(hsbm_context *context, hsbm_io_options *options, uint8_t choice)
{
    static const struct {
        const char *members, *weight, *split;
    } picks[8] = {{NULL, NULL, NULL},  {"a", NULL, ";"},  {"2-", "1", NULL}, {NULL, "last", NULL},
                  {"a", "b", " and "}, {NULL, NULL, "|"}, {"1", "3", " "},   {NULL, "b", NULL}};
    int way = choice >> 2 & 7;
    int failed = (picks[way].members &&
                  hsbm_io_options_add_member_column(context, options, picks[way].members)) ||
                 hsbm_io_options_set_weight_column(context, options, picks[way].weight) ||
                 hsbm_io_options_set_split(context, options, picks[way].split);
    require(!failed, hsbm_context_message(context));
}

static int succeeded(const hsbm_context *context, hsbm_status status)
{
    /* Only the file tells whether a heading and a number give the same column. */
    int same_column =
        status == HSBM_ERROR_ARGUMENT && strstr(hsbm_context_message(context), "different columns");
    require(status == HSBM_OK || status == HSBM_ERROR_FORMAT || status == HSBM_ERROR_LIMIT ||
                same_column,
            hsbm_context_message(context));
    require(status == HSBM_OK || *hsbm_context_message(context), "a refusal has no message");
    return status == HSBM_OK;
}

static void compare(hsbm_context *context, const hsbm_dataset *first, const hsbm_dataset *second)
{
    const hsbm_hypergraph *a = hsbm_dataset_hypergraph(first);
    const hsbm_hypergraph *b = hsbm_dataset_hypergraph(second);
    int32_t count = hsbm_hypergraph_vertex_count(a);
    require(count == hsbm_hypergraph_vertex_count(b) &&
                hsbm_hypergraph_edge_count(a) == hsbm_hypergraph_edge_count(b) &&
                hsbm_hypergraph_pin_count(a) == hsbm_hypergraph_pin_count(b),
            "the counts changed on the way through HIF");
    int32_t places[MAX_WRITTEN_VERTICES];
    require(!hsbm_names_match(context, hsbm_dataset_vertices(first), hsbm_dataset_vertices(second),
                              places, count),
            hsbm_context_message(context));
    for (int32_t vertex = 0; vertex < count; vertex++) {
        require(places[vertex] == vertex, "a name changed on the way through HIF");
    }
}

static void write_back(hsbm_context *context, const hsbm_dataset *dataset, hsbm_format format)
{
    hsbm_io_options *options = options_for(context, format, 0);
    hsbm_output *output = NULL;
    hsbm_dataset *again = NULL;
    int failed = hsbm_output_new(context, 0, &output) ||
                 hsbm_dataset_write(context, dataset, options, output) ||
                 hsbm_output_commit(context, output) ||
                 (format == HSBM_FORMAT_HIF &&
                  hsbm_dataset_parse(context, hsbm_output_bytes(output),
                                     hsbm_output_byte_count(output), options, &again));
    require(!failed || format != HSBM_FORMAT_HIF, hsbm_context_message(context));
    if (again) {
        compare(context, dataset, again);
    }
    hsbm_dataset_free(again);
    hsbm_output_free(output);
    hsbm_io_options_free(options);
}

static void read_dataset(hsbm_context *context, const char *text, int64_t size,
                         const hsbm_io_options *options)
{
    hsbm_dataset *dataset = NULL;
    if (succeeded(context, hsbm_dataset_parse(context, text, size, options, &dataset))) {
        const hsbm_hypergraph *graph = hsbm_dataset_hypergraph(dataset);
        int32_t count = hsbm_hypergraph_vertex_count(graph);
        require(hsbm_names_count(hsbm_dataset_vertices(dataset)) == count, "a vertex has no name");
        for (hsbm_format format = HSBM_FORMAT_LIST; format <= HSBM_FORMAT_GMT; format++) {
            if (count + hsbm_hypergraph_edge_count(graph) <= MAX_WRITTEN_VERTICES) {
                write_back(context, dataset, format);
            }
        }
    }
    hsbm_dataset_free(dataset);
}

static void read_labels(hsbm_context *context, const char *text, int64_t size,
                        const hsbm_io_options *options)
{
    hsbm_labels *labels = NULL;
    if (succeeded(context, hsbm_labels_parse(context, text, size, options, &labels))) {
        require(hsbm_names_count(hsbm_labels_vertices(labels)) ==
                    hsbm_partition_vertex_count(hsbm_labels_partition(labels)),
                "a vertex has no name");
    }
    hsbm_labels_free(labels);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const char *reader = getenv("READER");
    hsbm_format format = MODEL;
    while (!reader || strcmp(reader, READERS[format]) != 0) {
        require(--format >= 0, "READER must name a reader");
    }
    if (size == 0) {
        return 0;
    }
    hsbm_context *context = NULL;
    require(!hsbm_context_new(&context), "no context");
    /* A seed's final newline must choose the defaults. */
    uint8_t choice = data[size - 1] ^ '\n';
    if (format == MODEL) {
        read_model(context, data, size);
    } else if (format == HSBM_FORMAT_AUTO) {
        hsbm_io_options *options =
            options_for(context, data[0] == '{' ? HSBM_FORMAT_HIF : format, choice);
        read_labels(context, (const char *)data, (int64_t)size - 1, options);
        hsbm_io_options_free(options);
    } else {
        int guesses = format == MEMBERS || (format == HSBM_FORMAT_LIST && choice & 16);
        hsbm_io_options *options =
            options_for(context, guesses ? HSBM_FORMAT_AUTO : format, choice);
        if (format == MEMBERS) {
            pick_members(context, options, choice);
        }
        read_dataset(context, (const char *)data, (int64_t)size - 1, options);
        hsbm_io_options_free(options);
    }
    hsbm_context_free(context);
    return 0;
}

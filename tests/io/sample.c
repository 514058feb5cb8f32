#include "io/sample.h"

#include <stdio.h>
#include <stdlib.h>

hsbm_io_options *make_options(hsbm_context *context, settings with)
{
    hsbm_io_options *options = NULL;
    assert_ok(context, hsbm_io_options_new(context, &options));
    assert_ok(context, hsbm_io_options_set_format(context, options, with.format));
    assert_ok(context, hsbm_io_options_set_separator(context, options, with.separator));
    assert_ok(context, hsbm_io_options_set_header(context, options, with.header));
    assert_ok(context,
              hsbm_io_options_set_columns(context, options, with.vertex_column, with.edge_column));
    for (int i = 0; i < COUNT_OF(with.member_columns) && with.member_columns[i]; i++) {
        assert_ok(context,
                  hsbm_io_options_add_member_column(context, options, with.member_columns[i]));
    }
    assert_ok(context, hsbm_io_options_set_weight_column(context, options, with.weight_column));
    assert_ok(context, hsbm_io_options_set_split(context, options, with.split));
    assert_ok(context, hsbm_io_options_set_transposed(context, options, with.transposed));
    assert_ok(context, hsbm_io_options_set_probabilities(context, options, with.probabilities));
    return options;
}

hsbm_dataset *parse_text(hsbm_context *context, const char *text, settings with)
{
    hsbm_io_options *options = make_options(context, with);
    hsbm_dataset *dataset = NULL;
    assert_ok(context, hsbm_dataset_parse(context, text, (int64_t)strlen(text), options, &dataset));
    hsbm_io_options_free(options);
    return dataset;
}

static void print_name(FILE *stream, const char *before, const hsbm_names *names, int32_t index)
{
    char name[256];
    hsbm_names_text(names, index, name, sizeof name);
    (void)fprintf(stream, "%s%s", before, name);
}

char *show_dataset(hsbm_context *context, const hsbm_dataset *dataset)
{
    const hsbm_hypergraph *graph = hsbm_dataset_hypergraph(dataset);
    const hsbm_names *names = hsbm_dataset_vertices(dataset);
    int64_t edge_count = hsbm_hypergraph_edge_count(graph);
    int64_t pin_count = hsbm_hypergraph_pin_count(graph);
    int64_t *offsets = fixture_array(edge_count + 1, sizeof *offsets);
    int32_t *pins = fixture_array(pin_count, sizeof *pins);
    double *weights = fixture_array(edge_count, sizeof *weights);
    assert_ok(context,
              hsbm_hypergraph_copy_csr(context, graph, offsets, edge_count + 1, pins, pin_count));
    assert_ok(context, hsbm_hypergraph_copy_weights(context, graph, weights, edge_count));
    char *text = NULL;
    size_t size = 0;
    FILE *stream = open_memstream(&text, &size);
    for (int32_t vertex = 0; vertex < hsbm_hypergraph_vertex_count(graph); vertex++) {
        print_name(stream, vertex > 0 ? " " : "", names, vertex);
    }
    (void)fputs(":", stream);
    for (int64_t edge = 0; edge < edge_count; edge++) {
        (void)fputs(offsets[edge] == offsets[edge + 1] ? " -" : " ", stream);
        for (int64_t pin = offsets[edge]; pin < offsets[edge + 1]; pin++) {
            print_name(stream, pin > offsets[edge] ? "+" : "", names, pins[pin]);
        }
        if (weights[edge] != 1) {
            (void)fprintf(stream, "*%.17g", weights[edge]);
        }
    }
    (void)fclose(stream);
    free(offsets);
    free(pins);
    free(weights);
    return text;
}

char *show_labels(hsbm_context *context, const hsbm_labels *labels)
{
    int32_t *blocks = fixture_labels(context, hsbm_labels_partition(labels));
    char *text = NULL;
    size_t size = 0;
    FILE *stream = open_memstream(&text, &size);
    for (int32_t vertex = 0; vertex < hsbm_names_count(hsbm_labels_vertices(labels)); vertex++) {
        print_name(stream, vertex > 0 ? " " : "", hsbm_labels_vertices(labels), vertex);
        print_name(stream, blocks[vertex] < 0 ? "=?" : "=", hsbm_labels_blocks(labels),
                   blocks[vertex]);
    }
    (void)fclose(stream);
    free(blocks);
    return text;
}

void check_outcome(const reading *sample, hsbm_context *context, hsbm_status status, char *shown,
                   const char *notices)
{
    const char *message = hsbm_context_message(context);
    if (sample->result[0] == '!') {
        ck_assert_msg(status == (sample->status ? sample->status : HSBM_ERROR_FORMAT) &&
                          strstr(message, sample->result + 1),
                      "%s\ngave \"%s\", not \"%s\"", sample->text, shown ? shown : message,
                      sample->result);
    } else {
        ck_assert_msg(shown && strcmp(shown, sample->result) == 0, "%s\ngave \"%s\", not \"%s\"",
                      sample->text, shown ? shown : message, sample->result);
    }
    if (sample->notice) {
        ck_assert_msg(*sample->notice ? strstr(notices, sample->notice) != NULL : !*notices,
                      "%s\ngave the notices \"%s\"", sample->text, notices);
    }
    free(shown);
}

void check_datasets(const reading *cases, int count, hsbm_format format)
{
    hsbm_context *context = fixture_context(1);
    for (const reading *sample = cases; sample < cases + count; sample++) {
        settings with = sample->with;
        with.format = with.format ? with.format : format;
        hsbm_io_options *options = make_options(context, with);
        hsbm_dataset *dataset = NULL;
        hsbm_status status = hsbm_dataset_parse(context, sample->text,
                                                (int64_t)strlen(sample->text), options, &dataset);
        check_outcome(sample, context, status, dataset ? show_dataset(context, dataset) : NULL,
                      hsbm_dataset_notices(dataset));
        hsbm_dataset_free(dataset);
        hsbm_io_options_free(options);
    }
    hsbm_context_free(context);
}

void check_labels(const reading *cases, int count)
{
    hsbm_context *context = fixture_context(1);
    for (const reading *sample = cases; sample < cases + count; sample++) {
        hsbm_io_options *options = make_options(context, sample->with);
        hsbm_labels *labels = NULL;
        hsbm_status status = hsbm_labels_parse(context, sample->text, (int64_t)strlen(sample->text),
                                               options, &labels);
        check_outcome(sample, context, status, labels ? show_labels(context, labels) : NULL,
                      hsbm_labels_notices(labels));
        hsbm_labels_free(labels);
        hsbm_io_options_free(options);
    }
    hsbm_context_free(context);
}

hsbm_output *write_to_memory(hsbm_context *context, const hsbm_dataset *dataset, settings with,
                             int32_t gzip)
{
    hsbm_io_options *options = make_options(context, with);
    hsbm_output *output = NULL;
    assert_ok(context, hsbm_output_new(context, gzip, &output));
    assert_ok(context, hsbm_dataset_write(context, dataset, options, output));
    assert_ok(context, hsbm_output_commit(context, output));
    hsbm_io_options_free(options);
    return output;
}

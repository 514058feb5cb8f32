/* Writes what hsbm cluster found. */
#include <stdlib.h>

#include "census.h"

struct outputs {
    const char *labels_path;
    hsbm_io_options *labels_options;
    hsbm_output *labels, *report, *plot;
};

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

outputs *open_outputs(const invocation *call)
{
    outputs files = {call->values[FLAG_OUTPUT] ? call->values[FLAG_OUTPUT] : "-",
                     writing_options(call), NULL, NULL, NULL};
    files.labels = open_output(call, files.labels_path);
    files.report = open_output(call, call->values[FLAG_REPORT]);
    files.plot = open_output(call, call->values[FLAG_PLOT]);
    outputs *opened = allocate(1, sizeof *opened);
    *opened = files;
    return opened;
}

static void write_labels_and_plot(const invocation *call, const result *found, const outputs *files)
{
    begin_writing();
    if (found->partition) {
        require(hsbm_labels_write(call->context, found->dataset, found->partition,
                                  found->named ? found->blocks : NULL, files->labels_options,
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

void present(const invocation *call, outputs *files, result *found)
{
    bool speaks = found->partition && !call->values[FLAG_QUIET];
    if (found->partition) {
        count_blocks(call, found);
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
    hsbm_io_options_free(files->labels_options);
    free(files);
}

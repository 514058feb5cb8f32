/* Writes what hsbm cluster found. */
#include <stdlib.h>
#include <string.h>

#include "summary.h"

static const struct {
    flag path;
    hsbm_status (*write)(hsbm_context *, const hsbm_dataset *, const hsbm_partition *,
                         const hsbm_names *, const hsbm_io_options *, hsbm_output *);
} TABLES[] = {{FLAG_BLOCKS, hsbm_blocks_write},
              {FLAG_HYPEREDGES, hsbm_hyperedges_write},
              {FLAG_MEMBERSHIPS, hsbm_memberships_write}};

enum {
    TABLE_COUNT = sizeof TABLES / sizeof *TABLES
};

struct outputs {
    const char *labels_path;
    hsbm_io_options *labels_options;
    hsbm_output *labels, *report, *plot, *tables[TABLE_COUNT];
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
    outputs files = {.labels_path = call->values[FLAG_OUTPUT] ? call->values[FLAG_OUTPUT] : "-",
                     .labels_options = writing_options(call)};
    files.labels = open_output(call, files.labels_path);
    files.report = open_output(call, call->values[FLAG_REPORT]);
    files.plot = open_output(call, call->values[FLAG_PLOT]);
    for (int i = 0; i < TABLE_COUNT; i++) {
        files.tables[i] = open_output(call, call->values[TABLES[i].path]);
    }
    outputs *opened = allocate(1, sizeof *opened);
    *opened = files;
    return opened;
}

/* The input's name without its folders, or NULL for standard input. */
static const char *name_input(const invocation *call)
{
    const char *path = call->operands[0];
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : strcmp(path, "-") == 0 ? NULL : path;
}

static void write_answers(const invocation *call, const result *found, const outputs *files)
{
    const hsbm_names *blocks = found->named ? found->blocks : NULL;
    require(hsbm_labels_write(call->context, found->dataset, found->partition, blocks,
                              files->labels_options, files->labels));
    if (!call->values[FLAG_QUIET]) {
        say_notices(files->labels_path, hsbm_output_notices(files->labels));
    }
    if (files->plot) {
        require(hsbm_plot_write(call->context, found->dataset, found->partition, blocks,
                                name_input(call), files->plot));
    }
    for (int i = 0; i < TABLE_COUNT; i++) {
        if (files->tables[i]) {
            require(TABLES[i].write(call->context, found->dataset, found->partition, blocks, NULL,
                                    files->tables[i]));
        }
    }
}

static void drop_answers(const outputs *files)
{
    drop_output(files->labels);
    drop_output(files->plot);
    for (int i = 0; i < TABLE_COUNT; i++) {
        drop_output(files->tables[i]);
    }
}

void present(const invocation *call, outputs *files, result *found)
{
    bool speaks = found->partition && !call->values[FLAG_QUIET];
    summary words;
    if (speaks) {
        start_summary(call, found, &words);
    }
    if (speaks || files->report) {
        require(hsbm_hypergraph_count_components(call->context,
                                                 hsbm_dataset_hypergraph(found->dataset),
                                                 &found->components, &found->isolated));
    }
    begin_writing();
    if (found->partition) {
        write_answers(call, found, files);
    } else {
        drop_answers(files);
    }
    if (speaks) {
        finish_summary(&words);
    }
    if (files->report) {
        if (found->partition) {
            count_blocks(call, found);
        }
        write_report(call, found, files->report);
    }
    commit_outputs();
    if (speaks) {
        say_summary(call, &words);
    }
    hsbm_io_options_free(files->labels_options);
    free(files);
}

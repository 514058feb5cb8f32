#include "io/dataset.h"

#include "core/parallel.h"
#include "io/hif.h"
#include "io/numbered.h"

enum {
    GRAIN = 1 << 18
};

/* An option that the format has no use for would be ignored, and the file so misread. */
static hsbm_status check_options(const hsbmi_source *source, hsbm_format format)
{
    const hsbm_io_options *options = source->options;
    bool members = options->member_count > 0 || *options->split;
    bool incidence =
        format == HSBM_FORMAT_INCIDENCE || *options->vertex_column || *options->edge_column;
    if (members && incidence) {
        return hsbmi_fail(source->context, HSBM_ERROR_ARGUMENT,
                          "--member-column and --split are for a hyperedge a row, and not for an "
                          "incidence table");
    }
    if (((members || *options->weight_column) && format > HSBM_FORMAT_INCIDENCE) ||
        (incidence && format >= HSBM_FORMAT_GMT)) {
        return hsbmi_fail(source->context, HSBM_ERROR_ARGUMENT,
                          "this format has no columns to choose or split; to choose a table's, "
                          "use --format list or --format incidence");
    }
    return HSBM_OK;
}

static hsbm_status read_format(hsbmi_source *source, hsbm_dataset *dataset)
{
    hsbm_format format = hsbmi_choose_format(source->options, source->path);
    hsbm_status status = check_options(source, format);
    if (status != HSBM_OK) {
        return status;
    }
    switch (format) {
    case HSBM_FORMAT_HIF:
        return hsbmi_read_hif(source, dataset);
    case HSBM_FORMAT_HMETIS:
        return hsbmi_read_hmetis(source, dataset);
    case HSBM_FORMAT_MATRIX_MARKET:
        return hsbmi_read_matrix_market(source, dataset);
    default:
        return hsbmi_read_separated(source, dataset);
    }
}

static hsbm_status check_claims(const hsbmi_source *source)
{
    switch (hsbmi_choose_format(source->options, source->path)) {
    case HSBM_FORMAT_HMETIS:
        return hsbmi_check_hmetis_header(source);
    case HSBM_FORMAT_MATRIX_MARKET:
        return hsbmi_check_matrix_market_header(source);
    default:
        return HSBM_OK;
    }
}

typedef struct {
    const hsbm_hypergraph *graph;
    atomic_llong count;
} small_edges;

static void count_small_edges(void *argument, hsbmi_task task)
{
    small_edges *job = argument;
    long long count = 0;
    for (int64_t edge = task.begin; edge < task.end; edge++) {
        count += hsbmi_edge_size(job->graph, edge) < 2;
    }
    atomic_fetch_add(&job->count, count);
}

static void notice_small_edges(hsbm_context *context, hsbm_dataset *dataset)
{
    small_edges job = {.graph = dataset->graph};
    hsbmi_parallel(context, dataset->graph->edge_count, GRAIN, count_small_edges, &job);
    hsbmi_notice_count(&dataset->notices, atomic_load(&job.count), "hyperedge has",
                       "hyperedges have", " under two vertices, and so no say in the blocks");
}

/* Numbers whatever has no names, and hands the data set over or frees it. */
static hsbm_status complete(hsbm_context *context, hsbm_status status, hsbm_dataset *made,
                            hsbm_dataset **dataset)
{
    if (status == HSBM_OK && !made->vertices) {
        status = hsbmi_names_range(context, 1, made->graph->vertex_count, &made->vertices);
    }
    if (status == HSBM_OK && !made->edges) {
        status = hsbmi_names_range(context, 1, made->graph->edge_count, &made->edges);
    }
    if (status == HSBM_OK) {
        *dataset = made;
    } else {
        hsbm_dataset_free(made);
    }
    return status;
}

static hsbm_status read_dataset(hsbm_context *context, hsbmi_origin origin,
                                const hsbm_io_options *options, hsbm_dataset **dataset)
{
    hsbm_dataset *made = hsbmi_alloc_zeroed(context, 1, sizeof *made);
    if (!made) {
        return hsbmi_fail_memory(context);
    }
    hsbmi_enter(context);
    hsbmi_source source;
    origin.preview = check_claims;
    hsbm_status status = hsbmi_source_open(context, origin, options, &made->notices, &source);
    status = status == HSBM_OK ? read_format(&source, made) : status;
    hsbmi_source_close(&source);
    if (status == HSBM_OK) {
        notice_small_edges(context, made);
    }
    hsbmi_leave(context);
    return complete(context, status, made, dataset);
}

hsbm_status hsbm_dataset_read(hsbm_context *context, const char *path,
                              const hsbm_io_options *options, hsbm_dataset **dataset)
{
    if (!context || !path || !dataset) {
        return hsbmi_fail_null(context, "context, path and dataset");
    }
    return read_dataset(context, (hsbmi_origin){.path = path}, options, dataset);
}

hsbm_status hsbm_dataset_parse(hsbm_context *context, const char *bytes, int64_t byte_count,
                               const hsbm_io_options *options, hsbm_dataset **dataset)
{
    if (!context || !dataset) {
        return hsbmi_fail_null(context, "context and dataset");
    }
    return read_dataset(context, (hsbmi_origin){.bytes = bytes, .byte_count = byte_count}, options,
                        dataset);
}

hsbm_status hsbm_dataset_new(hsbm_context *context, const hsbm_hypergraph *graph,
                             const hsbm_names *vertices, hsbm_dataset **dataset)
{
    if (!context || !graph || !dataset) {
        return hsbmi_fail_null(context, "context, graph and dataset");
    }
    if (vertices && vertices->count != graph->vertex_count) {
        return hsbmi_fail(context, HSBM_ERROR_ARGUMENT, "there are %d names for %d vertices",
                          vertices->count, graph->vertex_count);
    }
    hsbm_dataset *made = hsbmi_alloc_zeroed(context, 1, sizeof *made);
    if (!made) {
        return hsbmi_fail_memory(context);
    }
    made->graph = hsbmi_retain(graph);
    made->vertices = hsbmi_retain(vertices);
    return complete(context, HSBM_OK, made, dataset);
}

void hsbm_dataset_free(hsbm_dataset *dataset)
{
    if (dataset) {
        hsbm_hypergraph_free(dataset->graph);
        hsbm_names_free(dataset->vertices);
        hsbm_names_free(dataset->edges);
        hsbmi_hif_free(dataset->hif);
        hsbmi_free(dataset);
    }
}

const hsbm_hypergraph *hsbm_dataset_hypergraph(const hsbm_dataset *dataset)
{
    return dataset ? dataset->graph : NULL;
}

const hsbm_names *hsbm_dataset_vertices(const hsbm_dataset *dataset)
{
    return dataset ? dataset->vertices : NULL;
}

const hsbm_names *hsbm_dataset_edges(const hsbm_dataset *dataset)
{
    return dataset ? dataset->edges : NULL;
}

const char *hsbm_dataset_description(const hsbm_dataset *dataset)
{
    return dataset ? dataset->description : "";
}

const char *hsbm_dataset_notices(const hsbm_dataset *dataset)
{
    return dataset ? dataset->notices.text : "";
}

const char *hsbm_dataset_names_path(const hsbm_dataset *dataset)
{
    return dataset ? dataset->names_path : "";
}

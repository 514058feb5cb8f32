/* Choosing a writer, and what the writers share. */
#include "io/hif.h"
#include "io/numbered.h"

bool *hsbmi_mark_members(hsbm_context *context, const hsbm_hypergraph *graph)
{
    bool *members = hsbmi_alloc_zeroed(context, graph->vertex_count, sizeof *members);
    int64_t pin_count = members ? hsbm_hypergraph_pin_count(graph) : 0;
    for (int64_t pin = 0; pin < pin_count; pin++) {
        members[graph->pins[pin]] = true;
    }
    return members;
}

void hsbmi_notice_lost_weights(const hsbm_dataset *dataset, const char *format, hsbm_output *output)
{
    const hsbm_hypergraph *graph = dataset->graph;
    for (int64_t edge = 0; graph->weights && edge < graph->edge_count; edge++) {
        if (graph->weights[edge] != 1) {
            hsbmi_notice(&output->notices,
                         "the weights were left out, since %s has no place for them; HIF, hMETIS "
                         "and incidence tables have",
                         format);
            return;
        }
    }
}

int64_t hsbmi_notice_lost_empties(const hsbm_hypergraph *graph, hsbm_output *output)
{
    int64_t empty = 0;
    for (int64_t edge = 0; edge < graph->edge_count; edge++) {
        empty += hsbmi_edge_size(graph, edge) == 0;
    }
    hsbmi_notice_count(&output->notices, empty, "empty hyperedge was", "empty hyperedges were",
                       " left out");
    return empty;
}

void hsbmi_notice_lost_details(const hsbm_dataset *dataset, bool keeps_edge_names,
                               hsbm_output *output)
{
    if (!keeps_edge_names && !hsbmi_names_count_from(dataset->edges, 1)) {
        hsbmi_notice(&output->notices, "the hyperedges' names were left out");
    }
    if (dataset->hif) {
        hsbmi_notice(&output->notices, "any attributes and metadata were left out");
    }
}

static hsbm_status write_format(const hsbm_dataset *dataset, const hsbm_io_options *options,
                                hsbm_output *output)
{
    switch (hsbmi_choose_format(options, output->destination.path)) {
    case HSBM_FORMAT_INCIDENCE:
        return hsbmi_write_incidence(dataset, options, output);
    case HSBM_FORMAT_HIF:
        return hsbmi_write_hif(dataset, NULL, output);
    case HSBM_FORMAT_HMETIS:
        return hsbmi_write_hmetis(dataset, output);
    case HSBM_FORMAT_MATRIX_MARKET:
        return hsbmi_write_matrix_market(dataset, options, output);
    case HSBM_FORMAT_GMT:
        return hsbmi_write_gmt(dataset, output);
    case HSBM_FORMAT_MATRIX:
    case HSBM_FORMAT_CATEGORIES:
        return hsbmi_fail(output->context, HSBM_ERROR_ARGUMENT,
                          "tables of 0 and 1 or of categories are only read; write Matrix Market "
                          "or an incidence table");
    default:
        return hsbmi_write_list(dataset, options, output);
    }
}

hsbm_status hsbm_dataset_write(hsbm_context *context, const hsbm_dataset *dataset,
                               const hsbm_io_options *options, hsbm_output *output)
{
    if (!context || !dataset || !output) {
        return hsbmi_fail_null(context, "context, dataset and output");
    }
    hsbm_status status = hsbmi_output_begin(context, output);
    if (status != HSBM_OK) {
        return status;
    }
    return hsbmi_output_end(output,
                            write_format(dataset, hsbmi_io_options_or_defaults(options), output));
}

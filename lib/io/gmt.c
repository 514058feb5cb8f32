/* GMT, the format of gene sets: a name, a description and then the members, with tabs between. */
#include "io/dataset.h"
#include "io/text/write_cells.h"

enum {
    FIRST_MEMBER = 2
};

/* The hyperedges keep the file's order, so their names must be one a row. */
static hsbm_status name_edges(const hsbmi_source *source, const hsbmi_rows *rows,
                              hsbm_names **edges)
{
    hsbmi_dictionary seen = {0};
    hsbm_status status = HSBM_OK;
    for (int64_t row = 0; status == HSBM_OK && row == seen.strings.count && row < rows->count;
         row++) {
        char digits[HSBMI_NUMBER_SIZE];
        hsbmi_text name = hsbmi_decode(&rows->ids[1], rows->codes[rows->offsets[row]], digits);
        uint32_t hash = hsbmi_hash(&seen, name);
        if (hsbmi_dictionary_find(&seen, name, hash) < 0) {
            status = hsbmi_dictionary_add(source->context, &seen, name, hash);
        }
    }
    status = status == HSBM_OK ? hsbmi_names_range(source->context, 1, rows->count, edges) : status;
    if (status == HSBM_OK && seen.strings.count == rows->count) {
        (*edges)->strings = seen.strings;
        seen.strings = (hsbmi_strings){0};
    } else {
        hsbmi_notice(source->notices, "two sets have the same name, so all were numbered");
    }
    hsbmi_dictionary_free(&seen);
    return status;
}

hsbm_status hsbmi_read_gmt(hsbmi_source *source, const hsbmi_head *head, hsbm_dataset *dataset)
{
    hsbmi_describe(dataset, "GMT", head);
    const hsbmi_pick pick = {.rest = FIRST_MEMBER, .lead = 0, .split = ""};
    int32_t titles = source->options->header == HSBM_HEADER_PRESENT;
    while (titles < head->count && head->rows[titles].width == 1) {
        titles++;
    }
    hsbmi_notice_titles(source, head, titles);
    hsbmi_rows rows;
    hsbmi_rows_start(source, hsbmi_head_skip(head, titles), 0, &rows);
    rows.pick = &pick;
    rows.field_limit = INT64_MAX;
    hsbm_status status = hsbmi_rows_read(source, &rows);
    if (status == HSBM_OK && rows.code_count == rows.count) {
        status = hsbmi_fail_at(
            source, NULL,
            "no row has a name, a description and members with tabs between them, as GMT does");
    }
    status = status == HSBM_OK ? name_edges(source, &rows, &dataset->edges) : status;
    status = status == HSBM_OK ? hsbmi_take_leads(source, &rows, 1, NULL) : status;
    if (status == HSBM_OK) {
        status = hsbmi_ids_finish(source->context, &rows.ids[0], hsbmi_rows_column(&rows, 0),
                                  &dataset->vertices);
    }
    if (status == HSBM_OK) {
        hsbmi_notice_comments(source, &rows);
        status = hsbmi_adopt_rows(source, &rows, NULL, dataset);
    }
    hsbmi_rows_free(&rows);
    return status;
}

static void put_set(const hsbm_names *names, int32_t name, const hsbm_names *vertices,
                    const int32_t *members, int32_t count, const hsbmi_cell_style *style,
                    hsbm_output *output)
{
    hsbmi_put_cell(output, style, names, name);
    hsbmi_put_text(output, "\tna");
    for (int32_t i = 0; i < count; i++) {
        hsbmi_put_byte(output, '\t');
        hsbmi_put_cell(output, style, vertices, members[i]);
    }
    hsbmi_put_byte(output, '\n');
}

hsbm_status hsbmi_write_gmt(const hsbm_dataset *dataset, hsbm_output *output)
{
    const hsbm_hypergraph *graph = dataset->graph;
    if (graph->vertex_count == 0) {
        return hsbmi_fail(output->context, HSBM_ERROR_ARGUMENT,
                          "GMT can't hold a hypergraph with no vertices");
    }
    bool *members = hsbmi_mark_members(output->context, graph);
    if (!members) {
        return hsbmi_fail_memory(output->context);
    }
    const hsbm_io_options tabs = {.separator = '\t'};
    hsbmi_cell_style style = hsbmi_choose_cell_style(&tabs, output, '\t', true);
    for (int32_t edge = 0; hsbmi_keep_writing(output, edge, graph->edge_count); edge++) {
        put_set(dataset->edges, edge, dataset->vertices, graph->pins + graph->offsets[edge],
                hsbmi_edge_size(graph, edge), &style, output);
    }
    int64_t alone = 0;
    for (int32_t vertex = 0; vertex < graph->vertex_count; vertex++) {
        if (!members[vertex]) {
            put_set(dataset->vertices, vertex, dataset->vertices, &vertex, 1, &style, output);
            alone++;
        }
    }
    hsbmi_free(members);
    hsbmi_notice_count(&output->notices, alone, "vertex in no hyperedge has a set of its own",
                       "vertices in no hyperedge have sets of their own", "");
    hsbmi_notice_lost_weights(dataset, "GMT", output);
    hsbmi_notice_lost_details(dataset, true, output);
    return HSBM_OK;
}

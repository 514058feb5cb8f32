/* Hyperedge lists: one hyperedge a line. */
#include "io/dataset.h"
#include "io/doubts.h"
#include "io/text/write_cells.h"

static hsbm_status read_below(const hsbmi_source *source, const hsbmi_head *head, int32_t titles,
                              hsbmi_rows *rows, hsbm_names **vertices)
{
    hsbmi_rows_free(rows);
    hsbm_names_free(*vertices);
    *vertices = NULL;
    hsbmi_rows_start(source, hsbmi_head_skip(head, titles), 0, rows);
    rows->ids[0].whole = true;
    hsbm_status status = hsbmi_rows_read(source, rows);
    if (status != HSBM_OK) {
        return status;
    }
    return hsbmi_ids_finish(source->context, &rows->ids[0], hsbmi_rows_column(rows, 0), vertices);
}

static hsbm_status read_below_titles(const hsbmi_source *source, const hsbmi_head *head,
                                     hsbmi_rows *rows, hsbm_names **vertices)
{
    hsbm_header header = source->options->header;
    int32_t least = header == HSBM_HEADER_PRESENT;
    int32_t titles = header == HSBM_HEADER_ABSENT ? 0 : hsbmi_count_titles(head);
    titles = titles > least ? titles : least;
    hsbm_status status = read_below(source, head, titles, rows, vertices);
    if (status == HSBM_OK && titles > least && !hsbmi_names_are_integers(*vertices)) {
        /* More names came later, so the first rows were no title. */
        titles = least;
        status = read_below(source, head, titles, rows, vertices);
    }
    hsbmi_notice_titles(source, head, titles);
    return status == HSBM_OK ? hsbmi_doubt_list(source, head, titles, rows, *vertices) : status;
}

hsbm_status hsbmi_read_list(hsbmi_source *source, const hsbmi_head *head, hsbm_dataset *dataset)
{
    hsbmi_describe(dataset, "hyperedge list", head);
    bool declared = hsbmi_is_declared_list(source);
    hsbmi_rows rows = {0};
    hsbm_status status = declared ? HSBM_OK : hsbmi_doubt_opening(source, head);
    if (status == HSBM_OK) {
        status = declared ? read_below(source, head, 0, &rows, &dataset->vertices)
                          : read_below_titles(source, head, &rows, &dataset->vertices);
    }
    if (status == HSBM_OK) {
        rows.comments -= declared;
        hsbmi_notice_comments(source, &rows);
        status = hsbmi_adopt_rows(source, &rows, NULL, dataset);
    }
    hsbmi_rows_free(&rows);
    return status;
}

/* Whether a reader would doubt the rows of numbers that are about to be written. */
static hsbm_status would_be_doubted(hsbm_context *context, const hsbm_dataset *dataset,
                                    const bool *members, bool *doubted)
{
    const hsbm_hypergraph *graph = dataset->graph;
    int64_t pin_count = hsbm_hypergraph_pin_count(graph);
    hsbmi_arena arena = {.context = context};
    hsbmi_rows rows = {
        .offsets = hsbmi_take(&arena, graph->edge_count + graph->vertex_count + 1, sizeof(int64_t)),
        .codes = hsbmi_take(&arena, pin_count + graph->vertex_count, sizeof(int32_t)),
        .code_count = pin_count};
    hsbm_status status = arena.failed ? hsbmi_fail_memory(context) : HSBM_OK;
    if (status == HSBM_OK) {
        memcpy(rows.codes, graph->pins, (size_t)pin_count * sizeof *rows.codes);
        rows.offsets[0] = 0;
        for (int64_t edge = 0; edge < graph->edge_count; edge++) {
            if (hsbmi_edge_size(graph, edge) > 0) {
                rows.offsets[++rows.count] = graph->offsets[edge + 1];
            }
        }
        for (int32_t vertex = 0; vertex < graph->vertex_count; vertex++) {
            if (!members[vertex]) {
                rows.codes[rows.code_count++] = vertex;
                rows.offsets[++rows.count] = rows.code_count;
            }
        }
        hsbmi_survey survey;
        status = hsbmi_survey_columns(context, &rows, 0, dataset->vertices, false, &survey);
        *doubted = survey.odd_count > 0 || hsbmi_first_row_counts(&rows, dataset->vertices, true);
    }
    hsbmi_arena_free(&arena);
    return status;
}

static void put_edges(const hsbm_dataset *dataset, const hsbmi_cell_style *style,
                      hsbm_output *output)
{
    const hsbm_hypergraph *graph = dataset->graph;
    int64_t pin_count = hsbm_hypergraph_pin_count(graph);

    for (int64_t edge = 0; hsbmi_keep_writing(output, edge, graph->edge_count); edge++) {
        int64_t end = graph->offsets[edge + 1];

        for (int64_t pin = graph->offsets[edge]; pin < end; pin++) {
            hsbmi_prefetch_names(dataset->vertices, graph->pins + pin, pin_count - pin);
            hsbmi_put_cell(output, style, dataset->vertices, graph->pins[pin]);
            hsbmi_put_byte(output, (char)(pin + 1 < end ? style->separator : '\n'));
        }
    }
    hsbmi_notice_lost_empties(graph, output);
}

hsbm_status hsbmi_write_list(const hsbm_dataset *dataset, const hsbm_io_options *options,
                             hsbm_output *output)
{
    bool *members = hsbmi_mark_members(output->context, dataset->graph);
    if (!members) {
        return hsbmi_fail_memory(output->context);
    }
    bool numbers = hsbmi_names_are_integers(dataset->vertices);
    hsbmi_cell_style style = hsbmi_choose_cell_style(options, output, numbers ? ',' : '\t', false);
    bool declares = !numbers || dataset->vertices->count == 0;
    /* Rising numbers with commas between them are always taken for a list. */
    if (!declares && style.separator != ',') {
        hsbmi_output_end(output, would_be_doubted(output->context, dataset, members, &declares));
    }
    hsbmi_put_text(output, declares ? HSBMI_LIST_DECLARATION "\n" : "");
    put_edges(dataset, &style, output);
    int64_t alone = 0;
    for (int32_t vertex = 0; vertex < dataset->vertices->count; vertex++) {
        if (!members[vertex]) {
            hsbmi_put_cell(output, &style, dataset->vertices, vertex);
            hsbmi_put_byte(output, '\n');
            alone++;
        }
    }
    hsbmi_free(members);
    hsbmi_notice_count(&output->notices, alone, "vertex in no hyperedge has a line of its own",
                       "vertices in no hyperedge have lines of their own", "");
    hsbmi_notice_lost_weights(dataset, "a list", output);
    hsbmi_notice_lost_details(dataset, false, output);
    return HSBM_OK;
}

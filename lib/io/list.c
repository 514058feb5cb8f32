/* Hyperedge lists: one hyperedge a line. */
#include <stdio.h>

#include "io/dataset.h"
#include "io/list_doubts.h"
#include "io/text/write_cells.h"

/* Heads a list of names, whose first row could otherwise be taken for a header. */
static const char DECLARATION[] = "# hyperedge list\n";

static bool is_declared_list(const hsbmi_source *source)
{
    return strncmp(source->begin, DECLARATION, strlen(DECLARATION) - 1) == 0;
}

static hsbm_status read_members(const hsbmi_source *source, hsbmi_cursor start, hsbmi_rows *rows,
                                hsbm_names **vertices)
{
    hsbmi_rows_start(source, start, 0, rows);
    rows->ids[0].whole = true;
    hsbm_status status = hsbmi_rows_read(source, rows);
    if (status != HSBM_OK) {
        return status;
    }
    return hsbmi_ids_finish(source->context, &rows->ids[0], hsbmi_rows_column(rows, 0), vertices);
}

static hsbm_status read_below_titles(const hsbmi_source *source, const hsbmi_head *head,
                                     hsbm_header header, hsbmi_rows *rows, hsbm_names **vertices)
{
    int32_t least = header == HSBM_HEADER_PRESENT;
    int32_t titles = header == HSBM_HEADER_ABSENT ? 0 : hsbmi_count_titles(head);
    titles = titles > least ? titles : least;
    hsbm_status status = read_members(source, hsbmi_head_skip(head, titles), rows, vertices);
    if (status == HSBM_OK && titles > least && !hsbmi_names_are_integers(*vertices)) {
        /* More names came later, so the first rows were no title. */
        hsbmi_rows_free(rows);
        hsbm_names_free(*vertices);
        *vertices = NULL;
        titles = least;
        status = read_members(source, hsbmi_head_skip(head, titles), rows, vertices);
    }
    hsbmi_notice_titles(source, head, titles);
    if (status == HSBM_OK && !is_declared_list(source)) {
        status = hsbmi_doubt_names(source, rows, *vertices);
        hsbmi_doubt_shape(source, rows);
    }
    if (status == HSBM_OK && header == HSBM_HEADER_AUTO) {
        status = hsbmi_doubt_header(source, head, titles, rows, *vertices);
    }
    return status;
}

static hsbm_status read_list(hsbmi_source *source, const hsbmi_head *head, hsbm_dataset *dataset)
{
    (void)snprintf(dataset->description, sizeof dataset->description,
                   "hyperedge list, separated by %s",
                   hsbmi_separator_name(head->start.dialect.separator));
    bool declared = is_declared_list(source);
    hsbm_header header = declared ? HSBM_HEADER_ABSENT : source->options->header;
    hsbmi_rows rows = {0};
    hsbm_status status = hsbmi_doubt_format(source);
    if (status == HSBM_OK) {
        status = read_below_titles(source, head, header, &rows, &dataset->vertices);
    }

    if (status == HSBM_OK) {
        rows.comments -= declared;
        hsbmi_notice_comments(source, &rows);
        status = hsbmi_adopt_rows(source, &rows, NULL, dataset);
    }
    hsbmi_rows_free(&rows);
    return status;
}

hsbm_status hsbmi_read_separated(hsbmi_source *source, hsbm_dataset *dataset)
{
    hsbmi_head head;
    hsbmi_read_head(source, hsbmi_detect_dialect(source), &head);
    return !is_declared_list(source) && hsbmi_is_incidence(source, &head)
               ? hsbmi_read_incidence(source, &head, dataset)
               : read_list(source, &head, dataset);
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
    hsbmi_put_text(output, numbers ? "" : DECLARATION);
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

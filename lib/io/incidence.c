/* Incidence tables: a vertex and a hyperedge a row, and perhaps a weight. */
#include <math.h>

#include "io/dataset.h"
#include "io/doubts.h"
#include "io/text/write_cells.h"

enum {
    VERTEX,
    EDGE,
    WEIGHT
};

static int32_t find_header(const hsbmi_source *source, const hsbmi_head *head, int64_t columns[2])
{
    const hsbm_io_options *options = source->options;
    const hsbmi_heading wanted[] = {{options->vertex_column, "vertex node vertice"},
                                    {options->edge_column, "hyperedge edge"}};
    return options->header == HSBM_HEADER_ABSENT ? -1 : hsbmi_find_header(head, wanted, columns);
}

bool hsbmi_has_incidence_header(const hsbmi_source *source, const hsbmi_head *head)
{
    int64_t columns[2];
    return find_header(source, head, columns) >= 0;
}

static hsbm_status fail_columns(const hsbmi_source *source, const hsbmi_head *head)
{
    const hsbm_io_options *options = source->options;
    const char *vertex = *options->vertex_column ? options->vertex_column : "vertex";
    const char *edge = *options->edge_column ? options->edge_column : "hyperedge";
    const char *at = source->begin;
    for (int32_t i = head->count - 1; i >= 0; i--) {
        at = head->rows[i].filled > 1 ? head->rows[i].inside.row : at;
    }
    return hsbmi_fail_at(source, at, "the header '%s' needs both the columns '%s' and '%s'",
                         hsbmi_show_line(source, at).text,
                         hsbmi_show(vertex, (int64_t)strlen(vertex)).text,
                         hsbmi_show(edge, (int64_t)strlen(edge)).text);
}

static hsbm_status plan_by_header(const hsbmi_source *source, const hsbmi_head *head,
                                  int32_t header, const int64_t columns[2], hsbmi_rows *rows)
{
    const char *given = source->options->weight_column;
    int64_t weight = hsbmi_find_column(head, header, given, "weight");
    bool weighted = weight >= 0 && weight != columns[VERTEX] && weight != columns[EDGE];
    hsbmi_start_table(source, head, header, weighted ? 3 : 2, rows);
    memcpy(rows->fields, columns, 2 * sizeof *columns);
    rows->fields[WEIGHT] = weight;
    hsbmi_notice_count(source->notices, head->rows[header].filled - rows->width, "other column was",
                       "other columns were", " ignored");
    return *given && !weighted ? hsbmi_fail_column(source, head, given) : HSBM_OK;
}

/* The columns are given by number, or else are the first three. */
static hsbm_status plan_by_place(const hsbmi_source *source, const hsbmi_head *head,
                                 hsbmi_rows *rows)
{
    const hsbm_io_options *options = source->options;
    int32_t titles =
        options->header == HSBM_HEADER_ABSENT ? 0 : hsbmi_count_words_above_numbers(head);
    titles = titles == 0 && options->header == HSBM_HEADER_PRESENT ? 1 : titles;
    hsbmi_cursor start =
        titles > 0 && titles <= head->count ? hsbmi_below_header(head, titles - 1) : head->start;
    hsbmi_rows_start(source, start, 3, rows);
    rows->fields[VERTEX] = options->transposed;
    rows->fields[EDGE] = !options->transposed;
    hsbmi_notice_titles(source, head, titles);
    if (titles == 0 && options->header == HSBM_HEADER_AUTO && head->count > 0 &&
        head->rows[0].integers == 0) {
        hsbmi_notice_kept_row(source, head->rows[0].inside.row);
    }
    const char *const given[] = {options->vertex_column, options->edge_column,
                                 options->weight_column};
    if (*given[VERTEX] || *given[WEIGHT]) {
        rows->fields[WEIGHT] = HSBMI_NO_FIELD;
        rows->field_limit = INT64_MAX;
    }
    int64_t widest = 0;
    for (int32_t i = 0; i < head->count; i++) {
        widest = head->rows[i].width > widest ? head->rows[i].width : widest;
    }
    for (int column = VERTEX; column <= WEIGHT; column++) {
        if (*given[column]) {
            rows->fields[column] =
                hsbmi_find_column(head, titles <= head->count ? titles - 1 : -1, given[column], "");
            if (rows->fields[column] < 0 || rows->fields[column] >= widest) {
                return hsbmi_fail_column(source, head, given[column]);
            }
        }
    }
    /* A field is scanned once. */
    bool distinct = rows->fields[VERTEX] != rows->fields[EDGE] &&
                    rows->fields[WEIGHT] != rows->fields[VERTEX] &&
                    rows->fields[WEIGHT] != rows->fields[EDGE];
    return distinct ? HSBM_OK
                    : hsbmi_fail(source->context, HSBM_ERROR_ARGUMENT,
                                 "the vertices, hyperedges and weights need different columns");
}

static hsbm_status plan_columns(const hsbmi_source *source, const hsbmi_head *head,
                                hsbmi_rows *rows)
{
    const hsbm_io_options *options = source->options;
    if (hsbmi_column_number(options->vertex_column) >= 0 &&
        hsbmi_column_number(options->edge_column) >= 0) {
        return plan_by_place(source, head, rows);
    }
    int64_t columns[2] = {0, 0};
    int32_t header = find_header(source, head, columns);
    if (header >= 0) {
        return plan_by_header(source, head, header, columns, rows);
    }
    return *options->vertex_column || *options->edge_column ? fail_columns(source, head)
                                                            : plan_by_place(source, head, rows);
}

/* A weight is the hyperedge's if all its rows that give one agree. `weights` starts as NaN. */
static hsbm_status collect_weights(const hsbmi_source *source, const hsbmi_rows *rows,
                                   double *weights, bool *agree)
{
    int32_t known = HSBMI_NO_ID;
    double weight = 1;
    for (int64_t row = 0; row < rows->count; row++) {
        const int32_t *codes = rows->codes + 3 * row;
        if (codes[WEIGHT] == HSBMI_NO_ID || codes[EDGE] < 0) {
            continue;
        }
        if (codes[WEIGHT] != known &&
            !hsbmi_decode_real(&rows->ids[WEIGHT], codes[WEIGHT], &weight)) {
            return hsbmi_fail_weight(source, rows, row, WEIGHT, codes[WEIGHT]);
        }
        known = codes[WEIGHT];
        *agree &= isnan(weights[codes[EDGE]]) || weights[codes[EDGE]] == weight;
        weights[codes[EDGE]] = weight;
    }
    return HSBM_OK;
}

static hsbm_status find_weights(const hsbmi_source *source, const hsbmi_rows *rows,
                                int32_t edge_count, double **found)
{
    double *weights = hsbmi_new_weights(source->context, edge_count);
    if (!weights) {
        return hsbmi_fail_memory(source->context);
    }
    bool agree = true;
    hsbm_status status = collect_weights(source, rows, weights, &agree);
    if (status == HSBM_OK && !agree && *source->options->weight_column) {
        status = hsbmi_fail_at(source, NULL,
                               "the weights differ inside a hyperedge, and only a whole "
                               "hyperedge can have one; leave out --weight-column");
    } else if (!agree) {
        hsbmi_notice(source->notices, "the weights differ inside a hyperedge, and were ignored");
    }
    if (status == HSBM_OK && agree && hsbmi_fill_weights(weights, edge_count)) {
        *found = weights;
    } else {
        hsbmi_free(weights);
    }
    return status;
}

static void notice_gaps(const hsbmi_source *source, const hsbmi_rows *rows)
{
    int64_t gaps = 0;
    for (const int32_t *codes = rows->codes; codes < rows->codes + rows->code_count;
         codes += rows->width) {
        gaps += codes[VERTEX] < 0 || codes[EDGE] < 0;
    }
    hsbmi_notice_count(source->notices, gaps, "row lacks", "rows lack",
                       " a vertex or a hyperedge; the other was kept");
}

hsbm_status hsbmi_read_incidence(hsbmi_source *source, const hsbmi_head *head,
                                 hsbm_dataset *dataset)
{
    hsbm_context *context = source->context;
    hsbmi_describe(dataset, "incidence table", head);
    hsbmi_rows rows = {0};
    hsbm_status status = plan_columns(source, head, &rows);
    status = status == HSBM_OK ? hsbmi_rows_read(source, &rows) : status;
    status = status == HSBM_OK ? hsbmi_doubt_total(source, &rows) : status;
    for (int32_t column = VERTEX; status == HSBM_OK && column <= EDGE; column++) {
        rows.ids[column].whole = true;
        status = hsbmi_ids_finish(context, &rows.ids[column], hsbmi_rows_column(&rows, column),
                                  column == VERTEX ? &dataset->vertices : &dataset->edges);
    }
    double *weights = NULL;
    if (status == HSBM_OK && rows.width > WEIGHT) {
        status = find_weights(source, &rows, dataset->edges->count, &weights);
    }
    if (status == HSBM_OK) {
        hsbmi_notice_comments(source, &rows);
        notice_gaps(source, &rows);
        hsbmi_source_close(source);
        status = hsbmi_adopt_pairs(context, hsbmi_rows_column(&rows, VERTEX),
                                   hsbmi_rows_column(&rows, EDGE), weights, dataset);
    }
    hsbmi_rows_free(&rows);
    return status;
}

/* An empty cell stands for -1. */
static void put_row(const hsbm_dataset *dataset, const hsbmi_cell_style *style, int32_t vertex,
                    int32_t edge, hsbmi_text ending, hsbm_output *output)
{
    if (vertex >= 0) {
        hsbmi_put_cell(output, style, dataset->vertices, vertex);
    } else if (style->separator == ' ') {
        hsbmi_put_text(output, "\"\"");
    }
    hsbmi_put_byte(output, style->separator);
    if (edge >= 0) {
        hsbmi_put_cell(output, style, dataset->edges, edge);
    }
    hsbmi_put_bytes(output, ending.text, ending.length);
}

static void put_edge(const hsbm_dataset *dataset, const hsbmi_cell_style *style, int32_t edge,
                     hsbm_output *output)
{
    const hsbm_hypergraph *graph = dataset->graph;
    char ending[HSBMI_NUMBER_SIZE + 2] = {style->separator};
    char *last = graph->weights ? hsbmi_print_real(ending + 1, graph->weights[edge]) : ending;
    *last = '\n';
    hsbmi_text end = {ending, last + 1 - ending};
    if (hsbmi_edge_size(graph, edge) == 0) {
        put_row(dataset, style, -1, edge, end, output);
    }
    int64_t pin_count = graph->offsets[graph->edge_count];
    for (int64_t pin = graph->offsets[edge]; pin < graph->offsets[edge + 1]; pin++) {
        hsbmi_prefetch_names(dataset->vertices, graph->pins + pin, pin_count - pin);
        put_row(dataset, style, graph->pins[pin], edge, end, output);
    }
}

hsbm_status hsbmi_write_incidence(const hsbm_dataset *dataset, const hsbm_io_options *options,
                                  hsbm_output *output)
{
    bool *members = hsbmi_mark_members(output->context, dataset->graph);
    if (!members) {
        return hsbmi_fail_memory(output->context);
    }
    hsbmi_cell_style style = hsbmi_choose_cell_style(options, output, '\t', true);
    hsbmi_put_text(output, "vertex");
    hsbmi_put_byte(output, style.separator);
    hsbmi_put_text(output, "hyperedge");
    if (dataset->graph->weights) {
        hsbmi_put_byte(output, style.separator);
        hsbmi_put_text(output, "weight");
    }
    hsbmi_put_byte(output, '\n');
    for (int32_t edge = 0; hsbmi_keep_writing(output, edge, dataset->edges->count); edge++) {
        put_edge(dataset, &style, edge, output);
    }
    for (int32_t vertex = 0; vertex < dataset->vertices->count; vertex++) {
        if (!members[vertex]) {
            put_row(dataset, &style, vertex, -1, (hsbmi_text){"\n", 1}, output);
        }
    }
    hsbmi_free(members);
    hsbmi_notice_lost_details(dataset, true, output);
    return HSBM_OK;
}

/* hMETIS: a header "hyperedges vertices [fmt]", then a hyperedge a line. If fmt ends in 1, each
 * starts with its weight. If its tens are 1, a weight for each vertex follows them. */
#include <math.h>
#include <stdio.h>

#include "io/numbered.h"

typedef struct {
    const char *at;
    int64_t edge_count, vertex_count;
    bool weighs_edges, weighs_vertices;
} header;

static hsbm_status read_header(const hsbmi_source *source, hsbmi_cursor *cursor, header *found)
{
    int64_t counts[3] = {0};
    hsbm_status status =
        hsbmi_read_counts(source, cursor, 2, 3,
                          "the numbers of hyperedges and of vertices, and perhaps a fmt", counts);
    if (status != HSBM_OK) {
        return status;
    }
    int64_t code = counts[2];
    *found = (header){cursor->row, counts[0], counts[1], code % 10 == 1, code / 10 == 1};
    if (code % 10 > 1 || code / 10 > 1) {
        return hsbmi_fail_at(source, found->at, "fmt is %lld, but must be 0, 1, 10 or 11",
                             (long long)code);
    }
    /* Each hyperedge needs a row, so only the vertices cost more than the text shows. */
    if (found->edge_count >= INT32_MAX) {
        return hsbmi_fail_limit(source, found->at,
                                "the header claims %lld hyperedges; the limit is %d",
                                (long long)found->edge_count, INT32_MAX - 1);
    }
    return hsbmi_check_claim(source, found->at, found->vertex_count, "vertices");
}

hsbm_status hsbmi_check_hmetis_header(const hsbmi_source *source)
{
    hsbmi_cursor cursor = hsbmi_cursor_over(source, (hsbmi_dialect){.separator = ' '});
    header claim;
    return read_header(source, &cursor, &claim);
}

static hsbm_status check_row_count(const hsbmi_source *source, const header *claim,
                                   const hsbmi_rows *rows)
{
    int64_t wanted = claim->edge_count + (claim->weighs_vertices ? claim->vertex_count : 0);
    if (rows->count != wanted) {
        return hsbmi_fail_at(
            source, rows->count < wanted ? claim->at : hsbmi_find_row(rows, wanted),
            "the header promises %lld rows, for %lld hyperedges%s, but there are %lld",
            (long long)wanted, (long long)claim->edge_count,
            claim->weighs_vertices ? " and the vertices' weights" : "", (long long)rows->count);
    }
    for (int64_t row = claim->edge_count; row < wanted; row++) {
        double weight = 0;
        if (rows->offsets[row + 1] - rows->offsets[row] != 1 ||
            !hsbmi_decode_real(&rows->ids[0], rows->codes[rows->offsets[row]], &weight)) {
            return hsbmi_fail_at(source, hsbmi_find_row(rows, row),
                                 "by the header, this row must be one number: a vertex's weight");
        }
    }
    if (claim->weighs_vertices) {
        hsbmi_notice(source->notices, "the vertices' weights were ignored");
    }
    return HSBM_OK;
}

static hsbm_status count_from_zero(const hsbmi_source *source, hsbmi_rows *rows,
                                   int64_t vertex_count)
{
    int32_t *codes = rows->codes;
    int64_t count = rows->code_count;
    int64_t pin = 0;
    for (; pin < count; pin++) {
        int32_t code = hsbmi_decode_number(&rows->ids[0], codes[pin], vertex_count);
        if (code == 0) {
            break;
        }
        codes[pin] = code - 1;
    }
    if (pin == count) {
        return HSBM_OK;
    }
    int64_t row = 0;
    while (rows->offsets[row + 1] <= pin) {
        row++;
    }
    return hsbmi_fail_number(source, rows, row, "vertex", hsbmi_show_id(&rows->ids[0], codes[pin]),
                             vertex_count);
}

static hsbm_status make_graph(hsbmi_source *source, const header *claim, hsbmi_rows *rows,
                              hsbm_dataset *dataset)
{
    rows->count = claim->edge_count;
    rows->code_count = rows->offsets[rows->count];
    double *weights = NULL;
    hsbm_status status = HSBM_OK;
    if (claim->weighs_edges) {
        weights = hsbmi_alloc(source->context, rows->count, sizeof *weights);
        status = weights ? hsbmi_take_leads(source, rows, 0, weights)
                         : hsbmi_fail_memory(source->context);
    }
    status = status == HSBM_OK ? count_from_zero(source, rows, claim->vertex_count) : status;
    if (status == HSBM_OK) {
        status =
            hsbmi_name_numbered(source, claim->vertex_count, hsbmi_rows_column(rows, 0), dataset);
    }
    if (status != HSBM_OK) {
        hsbmi_free(weights);
        return status;
    }
    return hsbmi_adopt_rows(source, rows, weights, dataset);
}

hsbm_status hsbmi_read_hmetis(hsbmi_source *source, hsbm_dataset *dataset)
{
    (void)snprintf(dataset->description, sizeof dataset->description, "hMETIS");
    hsbmi_cursor cursor = hsbmi_cursor_over(source, (hsbmi_dialect){.separator = ' '});
    header claim;
    hsbm_status status = read_header(source, &cursor, &claim);
    if (status != HSBM_OK) {
        return status;
    }
    hsbmi_rows rows;
    hsbmi_start_numbered_rows(source, cursor, 0, &rows);
    status = hsbmi_rows_read(source, &rows);
    status = status == HSBM_OK ? check_row_count(source, &claim, &rows) : status;
    status = status == HSBM_OK ? make_graph(source, &claim, &rows, dataset) : status;
    hsbmi_rows_free(&rows);
    return status;
}

static void put_edge(const hsbm_hypergraph *graph, int64_t edge, hsbm_output *output)
{
    int64_t end = graph->offsets[edge + 1];
    if (graph->weights && graph->offsets[edge] < end) {
        hsbmi_put_real(output, graph->weights[edge]);
        hsbmi_put_byte(output, ' ');
    }
    for (int64_t pin = graph->offsets[edge]; pin < end; pin++) {
        hsbmi_put_integer(output, (int64_t)graph->pins[pin] + 1);
        hsbmi_put_byte(output, pin + 1 < end ? ' ' : '\n');
    }
}

hsbm_status hsbmi_write_hmetis(const hsbm_dataset *dataset, hsbm_output *output)
{
    const hsbm_hypergraph *graph = dataset->graph;
    int64_t unusual = 0;
    for (int64_t edge = 0; graph->weights && edge < graph->edge_count; edge++) {
        unusual += graph->weights[edge] < 1 || graph->weights[edge] != floor(graph->weights[edge]);
    }
    hsbmi_notice_count(&output->notices, unusual, "weight is not a positive integer",
                       "weights are not positive integers", ", which other programs may refuse");
    hsbmi_put_integer(output, graph->edge_count - hsbmi_notice_lost_empties(graph, output));
    hsbmi_put_byte(output, ' ');
    hsbmi_put_integer(output, graph->vertex_count);
    hsbmi_put_text(output, graph->weights ? " 1\n" : "\n");
    for (int64_t edge = 0; hsbmi_keep_writing(output, edge, graph->edge_count); edge++) {
        put_edge(graph, edge, output);
    }
    hsbmi_notice_lost_details(dataset, false, output);
    return output->status == HSBM_OK ? hsbmi_write_names_beside(dataset, output) : output->status;
}

/* Matrix Market: an incidence matrix, in which each entry that is not 0 is a pin. */
#include <stdio.h>

#include "io/numbered.h"

enum {
    ROW,
    COLUMN,
    VALUE
};

typedef struct {
    bool dense, pattern, mirrored, skew;
    const char *sizes_at;
    int64_t sizes[3]; /* rows, columns, entries */
} header;

static bool word_is(const hsbmi_head_row *banner, int64_t place, const char *choices)
{
    hsbmi_field word = hsbmi_head_field(banner, place);
    for (; *choices; choices += strlen(choices) + 1) {
        if (hsbmi_is_word(word.text, word.length, choices)) {
            return true;
        }
    }
    return false;
}

static hsbm_status read_banner(const hsbmi_source *source, header *found)
{
    hsbmi_head_row banner = {.inside =
                                 hsbmi_cursor_over(source, (hsbmi_dialect){.separator = ' '})};
    const char *at = source->begin + strspn(source->begin, " \t\r\n");
    at = at < source->end ? at : source->begin;
    banner.inside.at = banner.inside.row = at;
    banner.inside.in_row = true;
    *found = (header){.dense = word_is(&banner, 2, "array\0"),
                      .pattern = word_is(&banner, 3, "pattern\0"),
                      .mirrored = word_is(&banner, 4, "symmetric\0skew-symmetric\0hermitian\0"),
                      .skew = word_is(&banner, 4, "skew-symmetric\0")};
    if (!word_is(&banner, 0, "%%MatrixMarket\0%MatrixMarket\0") ||
        !word_is(&banner, 1, "matrix\0") || !word_is(&banner, 2, "coordinate\0array\0") ||
        !word_is(&banner, 3, "pattern\0integer\0unsigned-integer\0real\0double\0") ||
        !(found->mirrored || word_is(&banner, 4, "general\0")) ||
        (found->dense && found->pattern)) {
        return hsbmi_fail_at(
            source, at,
            "the banner is '%s', but must be like '%%%%MatrixMarket matrix coordinate "
            "pattern general'; complex matrices are not read",
            hsbmi_show_line(source, at).text);
    }
    return HSBM_OK;
}

static hsbm_status read_header(const hsbmi_source *source, hsbmi_cursor *cursor, header *found)
{
    hsbm_status status = read_banner(source, found);
    int64_t *sizes = found->sizes;
    if (status == HSBM_OK) {
        int count = found->dense ? 2 : 3;
        status = hsbmi_read_counts(source, cursor, count, count,
                                   found->dense ? "the numbers of rows and columns"
                                                : "the numbers of rows, columns and entries",
                                   sizes);
    }
    const char *at = found->sizes_at = cursor->row;
    status = status == HSBM_OK ? hsbmi_check_claim(source, at, sizes[ROW], "rows") : status;
    status = status == HSBM_OK ? hsbmi_check_claim(source, at, sizes[COLUMN], "columns") : status;
    if (status == HSBM_OK && found->mirrored && sizes[ROW] != sizes[COLUMN]) {
        return hsbmi_fail_at(source, at, "a symmetric matrix must be square");
    }
    if (status == HSBM_OK && found->dense) {
        /* A mirrored array lists what is below the diagonal, and unless it is skew, on it. */
        sizes[VALUE] = found->mirrored ? sizes[ROW] * (sizes[ROW] + (found->skew ? -1 : 1)) / 2
                                       : sizes[ROW] * sizes[COLUMN];
    }
    return status;
}

hsbm_status hsbmi_check_matrix_market_header(const hsbmi_source *source)
{
    hsbmi_cursor cursor = hsbmi_cursor_over(source, (hsbmi_dialect){.separator = ' '});
    header claim;
    return read_header(source, &cursor, &claim);
}

/* `place` comes as that of the entry before. */
static hsbm_status find_place(const hsbmi_source *source, const header *claim,
                              const hsbmi_rows *rows, int64_t entry, int32_t place[2])
{
    if (claim->dense) {
        if (entry == 0 || ++place[ROW] == claim->sizes[ROW]) {
            place[COLUMN] += entry > 0;
            place[ROW] = claim->mirrored ? place[COLUMN] + claim->skew : 0;
        }
        return HSBM_OK;
    }
    for (int axis = ROW; axis <= COLUMN; axis++) {
        int32_t code = rows->codes[entry * rows->width + axis];
        place[axis] = hsbmi_decode_number(&rows->ids[axis], code, claim->sizes[axis]) - 1;
        if (place[axis] < 0) {
            return hsbmi_fail_number(source, rows, entry, axis == ROW ? "row" : "column",
                                     hsbmi_show_id(&rows->ids[axis], code), claim->sizes[axis]);
        }
    }
    return HSBM_OK;
}

/* Lists the row and column of each pin. `pairs` may be the rows' own codes if it never overtakes.
 */
static hsbm_status list_pins(const hsbmi_source *source, const header *claim,
                             const hsbmi_rows *rows, int32_t *pairs, int64_t *count)
{
    int32_t last = rows->width - 1;
    int32_t known = 1;
    double value = 1;
    int64_t zeros = 0;
    int32_t place[2] = {0, 0};
    bool valued = false;
    hsbm_status status = HSBM_OK;
    for (int64_t entry = 0; status == HSBM_OK && entry < rows->count; entry++) {
        int32_t code = claim->pattern ? 1 : rows->codes[entry * rows->width + last];
        status = find_place(source, claim, rows, entry, place);
        if (status == HSBM_OK && code != known &&
            !hsbmi_decode_real(&rows->ids[last], code, &value)) {
            status = hsbmi_fail_weight(source, rows, entry, last, code);
        }
        known = code;
        zeros += value == 0 && !claim->dense;
        valued |= value != 0 && value != 1;
        int copies = value == 0 ? 0 : 1 + (claim->mirrored && place[ROW] != place[COLUMN]);
        for (int copy = 0; copy < copies; copy++, ++*count) {
            pairs[2 * *count] = place[copy];
            pairs[2 * *count + 1] = place[1 - copy];
        }
        if (status == HSBM_OK && entry % (1 << 16) == 0) {
            status =
                hsbmi_progress(source->context, "checking", (double)entry / (double)rows->count);
        }
    }
    hsbmi_notice_count(source->notices, zeros, "entry of 0 was", "entries of 0 were", " skipped");
    if (valued) {
        hsbmi_notice(source->notices, "the entries' values were ignored");
    }
    return status;
}

static hsbm_status make_graph(hsbmi_source *source, const header *claim, const hsbmi_rows *rows,
                              hsbm_dataset *dataset)
{
    hsbm_context *context = source->context;
    bool in_place = !claim->dense && !claim->mirrored;
    int32_t *pairs = in_place ? rows->codes : hsbmi_alloc(context, 4 * rows->count, sizeof *pairs);
    if (!pairs) {
        return hsbmi_fail_memory(context);
    }
    int64_t count = 0;
    hsbm_status status = list_pins(source, claim, rows, pairs, &count);
    int axis = source->options->transposed ? COLUMN : ROW;
    hsbmi_column vertices = {pairs + axis, count, 2};
    hsbmi_column edges = {pairs + 1 - axis, count, 2};
    if (status == HSBM_OK) {
        status = hsbmi_name_numbered(source, claim->sizes[axis], vertices, dataset);
    }
    hsbmi_source_close(source);
    if (status == HSBM_OK) {
        status = hsbmi_names_range(context, 1, claim->sizes[1 - axis], &dataset->edges);
    }
    status =
        status == HSBM_OK ? hsbmi_adopt_pairs(context, vertices, edges, NULL, dataset) : status;
    hsbmi_free(in_place ? NULL : pairs);
    return status;
}

static const char *orientation(const hsbm_io_options *options)
{
    return options->transposed ? "rows are hyperedges, columns are vertices"
                               : "rows are vertices, columns are hyperedges";
}

hsbm_status hsbmi_read_matrix_market(hsbmi_source *source, hsbm_dataset *dataset)
{
    (void)snprintf(dataset->description, sizeof dataset->description, "Matrix Market; %s",
                   orientation(source->options));
    hsbmi_cursor cursor = hsbmi_cursor_over(source, (hsbmi_dialect){.separator = ' '});
    header claim;
    hsbm_status status = read_header(source, &cursor, &claim);
    if (status != HSBM_OK) {
        return status;
    }
    hsbmi_rows rows;
    hsbmi_start_numbered_rows(source, cursor, claim.dense ? 1 : 3 - claim.pattern, &rows);
    status = hsbmi_rows_read(source, &rows);
    int64_t wanted = claim.sizes[VALUE];
    if (status == HSBM_OK && rows.count != wanted) {
        status = hsbmi_fail_at(source,
                               rows.count < wanted ? claim.sizes_at : hsbmi_find_row(&rows, wanted),
                               "the header promises %lld entries, but there are %lld",
                               (long long)wanted, (long long)rows.count);
    }
    status = status == HSBM_OK ? make_graph(source, &claim, &rows, dataset) : status;
    hsbmi_rows_free(&rows);
    return status;
}

static void put_pair(hsbm_output *output, bool transposed, int64_t vertex, int64_t edge,
                     char ending)
{
    hsbmi_put_integer(output, transposed ? edge : vertex);
    hsbmi_put_byte(output, ' ');
    hsbmi_put_integer(output, transposed ? vertex : edge);
    hsbmi_put_byte(output, ending);
}

hsbm_status hsbmi_write_matrix_market(const hsbm_dataset *dataset, const hsbm_io_options *options,
                                      hsbm_output *output)
{
    const hsbm_hypergraph *graph = dataset->graph;
    hsbmi_put_text(output, "%%MatrixMarket matrix coordinate pattern general\n% ");
    hsbmi_put_text(output, orientation(options));
    hsbmi_put_byte(output, '\n');
    put_pair(output, options->transposed, graph->vertex_count, graph->edge_count, ' ');
    hsbmi_put_integer(output, hsbm_hypergraph_pin_count(graph));
    hsbmi_put_byte(output, '\n');
    for (int64_t edge = 0; hsbmi_keep_writing(output, edge, graph->edge_count); edge++) {
        for (int64_t pin = graph->offsets[edge]; pin < graph->offsets[edge + 1]; pin++) {
            put_pair(output, options->transposed, (int64_t)graph->pins[pin] + 1, edge + 1, '\n');
        }
    }
    hsbmi_notice_lost_weights(dataset, "Matrix Market", output);
    hsbmi_notice_lost_details(dataset, false, output);
    return output->status == HSBM_OK ? hsbmi_write_names_beside(dataset, output) : output->status;
}

/* Tables with a vertex a row: of 0 and 1, where a column is a hyperedge, and of categories, where
 * each value of a column is one. */
#include "io/dataset.h"

enum {
    ROW,
    COLUMN,
    PROGRESS_MASK = 0xFF
};

typedef struct {
    const hsbmi_source *source;
    bool of_categories, names_rows;
    hsbmi_cursor cursor;
    hsbmi_ids ids[2], heading_ids;
    int32_t *headings; /* the code of each column after the names */
    int64_t width, row_count;
    int32_t *pairs; /* the codes of a row and of a hyperedge's column or value */
    int64_t pair_count, pair_capacity;
    char *room; /* for a name */
} grid;

/* 0, 1, or -1 for a cell that is neither. */
static int read_bit(hsbmi_field cell)
{
    if (cell.length == 1 && (cell.text[0] | 1) == '1') {
        return cell.text[0] - '0';
    }
    if (cell.length == 0 || hsbmi_is_word(cell.text, cell.length, "false")) {
        return 0;
    }
    if (hsbmi_is_word(cell.text, cell.length, "true")) {
        return 1;
    }
    double real = 0;
    return hsbmi_parse_real(cell.text, cell.length, &real) && (real == 0 || real == 1) ? (int)real
                                                                                       : -1;
}

static bool holds_only_bits(const hsbmi_head_row *row)
{
    hsbmi_cursor cursor = row->inside;
    hsbmi_field cell;
    for (int64_t number = 0; hsbmi_next_field(&cursor, &cell); number++) {
        if (number > 0 ? read_bit(cell) < 0 : cell.length == 0) {
            return false;
        }
    }
    return true;
}

/* Names are distinct, so three rows that start with 0 or 1 have none. */
static bool starts_with_bits(const hsbmi_head *head, int32_t first)
{
    for (int32_t i = first; i < head->count; i++) {
        if (read_bit(hsbmi_head_field(&head->rows[i], 0)) < 0) {
            return false;
        }
    }
    return head->count - first > 2;
}

static hsbm_status add_pair(grid *job, int32_t row, int32_t column)
{
    if (job->pair_count == job->pair_capacity) {
        int32_t *pairs = hsbmi_grow(job->source->context, job->pairs, &job->pair_capacity,
                                    job->pair_count + 1, 2 * sizeof *pairs);
        if (!pairs) {
            return hsbmi_fail_memory(job->source->context);
        }
        job->pairs = pairs;
    }
    job->pairs[2 * job->pair_count + ROW] = row;
    job->pairs[2 * job->pair_count++ + COLUMN] = column;
    return HSBM_OK;
}

/* A row or column is called `cell`, or with none, `number`. Two of one name would be merged, so all
 * names go through the dictionary, which tells a new one. */
static hsbm_status name_line(grid *job, hsbmi_ids *ids, const hsbmi_field *cell, int64_t number,
                             int32_t *code)
{
    char digits[HSBMI_NUMBER_SIZE] = "";
    const char *kind = ids == &job->ids[ROW] ? "row" : "column";
    const char *at = job->cursor.row;
    if (cell && !hsbmi_is_filled(*cell)) {
        return hsbmi_fail_at(job->source, at, "a %s has no name", kind);
    }
    int32_t before = ids->dictionary.strings.count;
    hsbm_status status =
        cell ? hsbmi_encode_field(job->source, ids, *cell, job->room, code)
             : hsbmi_encode(job->source, at, ids,
                            (hsbmi_text){digits, hsbmi_print_integer(digits, number) - digits},
                            code);
    if (status == HSBM_OK && ids->dictionary.strings.count == before) {
        return hsbmi_fail_at(
            job->source, at, "a second %s is named '%s'; the first %s must hold distinct names",
            kind, hsbmi_show_id(ids, *code).text, ids == &job->ids[ROW] ? "column" : "row");
    }
    return status;
}

static hsbm_status read_headings(grid *job, const hsbmi_head *head)
{
    hsbm_header given = job->source->options->header;
    int32_t first = hsbmi_first_table_row(head);
    const hsbmi_head_row *row = &head->rows[first];
    bool has_header = given == HSBM_HEADER_AUTO ? job->of_categories || !holds_only_bits(row)
                                                : given == HSBM_HEADER_PRESENT;
    job->names_rows = job->of_categories || !starts_with_bits(head, first + has_header);
    bool has_corner = job->names_rows && !(has_header && first + 1 < head->count &&
                                           head->rows[first + 1].width == row->width + 1);
    job->width = row->width - has_corner;
    if (job->width < 1) {
        return hsbmi_fail_at(job->source, row->inside.row,
                             "the table has one column, with %s between the fields",
                             hsbmi_separator_name(head->start.dialect.separator));
    }
    job->headings = hsbmi_alloc(job->source->context, job->width, sizeof *job->headings);
    hsbm_status status = job->headings ? HSBM_OK : hsbmi_fail_memory(job->source->context);
    hsbmi_ids *ids = job->of_categories ? &job->heading_ids : &job->ids[COLUMN];
    job->cursor = row->inside;
    hsbmi_field cell = {"", 0, false};
    for (int64_t i = -has_corner;
         status == HSBM_OK && i < job->width && hsbmi_next_field(&job->cursor, &cell); i++) {
        if (i >= 0) {
            status = name_line(job, ids, has_header ? &cell : NULL, i + 1, &job->headings[i]);
            status = status == HSBM_OK && !job->of_categories
                         ? add_pair(job, HSBMI_NO_ID, job->headings[i])
                         : status;
        }
    }
    hsbmi_notice_titles(job->source, head, first);
    job->cursor = hsbmi_head_skip(head, first + has_header);
    job->cursor.dialect.columns = job->width + job->names_rows;
    return status;
}

/* The hyperedge is called heading=value. */
static hsbm_status read_category(grid *job, int32_t row, int64_t column, hsbmi_field cell)
{
    if (cell.length == 0 || (!hsbmi_is_quoted(cell) && hsbmi_marks_a_gap(cell.text, cell.length))) {
        return HSBM_OK;
    }
    hsbmi_text heading =
        hsbmi_string_at(&job->heading_ids.dictionary.strings, ~job->headings[column]);
    int64_t length = heading.length + 1 + cell.length;
    if (length > HSBMI_LONGEST_NAME) {
        job->cursor.fault = HSBMI_FAULT_LONG_NAME;
        return hsbmi_fail_fault(job->source, &job->cursor);
    }
    memcpy(job->room, heading.text, (size_t)heading.length);
    job->room[heading.length] = '=';
    length = heading.length + 1 + hsbmi_copy_field(cell, job->room + heading.length + 1).length;
    int32_t edge = 0;
    hsbm_status status = hsbmi_encode(job->source, cell.text, &job->ids[COLUMN],
                                      (hsbmi_text){job->room, length}, &edge);
    return status == HSBM_OK ? add_pair(job, row, edge) : status;
}

static hsbm_status read_cell(grid *job, int32_t row, int64_t column, hsbmi_field cell)
{
    if (column >= job->width) {
        job->cursor.fault = hsbmi_is_filled(cell) ? HSBMI_FAULT_EXTRA_FIELD : job->cursor.fault;
        return HSBM_OK;
    }
    if (job->of_categories) {
        return read_category(job, row, column, cell);
    }
    int bit = read_bit(cell);
    if (bit < 0) {
        return hsbmi_fail_at(job->source, cell.text, "'%s' in column %lld is neither 0 nor 1",
                             hsbmi_show(cell.text, cell.length).text,
                             (long long)column + 1 + job->names_rows);
    }
    return bit ? add_pair(job, row, job->headings[column]) : HSBM_OK;
}

static hsbm_status read_row(grid *job)
{
    hsbmi_field cell;
    if (job->names_rows && !hsbmi_next_field(&job->cursor, &cell)) {
        return HSBM_OK;
    }
    int32_t row = 0;
    hsbm_status status =
        name_line(job, &job->ids[ROW], job->names_rows ? &cell : NULL, ++job->row_count, &row);
    status = status == HSBM_OK ? add_pair(job, row, HSBMI_NO_ID) : status;
    for (int64_t column = 0; status == HSBM_OK && hsbmi_next_field(&job->cursor, &cell); column++) {
        status = read_cell(job, row, column, cell);
    }
    return status == HSBM_OK && (job->row_count & PROGRESS_MASK) == 0
               ? hsbmi_source_progress(job->source, job->cursor.at)
               : status;
}

static hsbm_status make_graph(grid *job, hsbmi_source *source, hsbm_dataset *dataset)
{
    if (job->cursor.fault) {
        return hsbmi_fail_fault(source, &job->cursor);
    }
    if (job->row_count == 0) {
        return hsbmi_fail_at(source, NULL, "the table has no rows below its header");
    }
    hsbmi_notice_comments(source, &(hsbmi_rows){.comments = job->cursor.comments});
    int axis = source->options->transposed && !job->of_categories ? COLUMN : ROW;
    hsbmi_column vertices = {job->pairs + axis, job->pair_count, 2};
    hsbmi_column edges = {job->pairs + 1 - axis, job->pair_count, 2};
    hsbmi_source_close(source);
    hsbm_status status =
        hsbmi_ids_finish(source->context, &job->ids[axis], vertices, &dataset->vertices);
    if (status == HSBM_OK) {
        status = hsbmi_ids_finish(source->context, &job->ids[1 - axis], edges, &dataset->edges);
    }
    return status == HSBM_OK ? hsbmi_adopt_pairs(source->context, vertices, edges, NULL, dataset)
                             : status;
}

static hsbm_status read_grid(hsbmi_source *source, const hsbmi_head *head, bool of_categories,
                             hsbm_dataset *dataset)
{
    if (head->count == 0) {
        return hsbmi_fail_at(source, NULL, "the table has no rows");
    }
    grid job = {.source = source,
                .of_categories = of_categories,
                .room = hsbmi_alloc(source->context, HSBMI_LONGEST_NAME, 1)};
    hsbm_status status = job.room ? read_headings(&job, head) : hsbmi_fail_memory(source->context);
    while (status == HSBM_OK && hsbmi_next_row(&job.cursor)) {
        status = read_row(&job);
    }
    status = status == HSBM_OK ? make_graph(&job, source, dataset) : status;
    hsbmi_ids_free(&job.ids[ROW]);
    hsbmi_ids_free(&job.ids[COLUMN]);
    hsbmi_ids_free(&job.heading_ids);
    hsbmi_free(job.headings);
    hsbmi_free(job.pairs);
    hsbmi_free(job.room);
    return status;
}

hsbm_status hsbmi_read_matrix(hsbmi_source *source, const hsbmi_head *head, hsbm_dataset *dataset)
{
    hsbmi_describe(dataset,
                   source->options->transposed ? "table of 0 and 1 with a hyperedge a row"
                                               : "table of 0 and 1 with a vertex a row",
                   head);
    return read_grid(source, head, false, dataset);
}

hsbm_status hsbmi_read_categories(hsbmi_source *source, const hsbmi_head *head,
                                  hsbm_dataset *dataset)
{
    hsbmi_describe(dataset, "table of categories", head);
    return read_grid(source, head, true, dataset);
}

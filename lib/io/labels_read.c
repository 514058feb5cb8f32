/* Label files: a table of vertices and blocks, or one label a line. */
#include "io/hif.h"

enum {
    BLOCK,
    VERTEX
};

static const char BLOCK_HEADINGS[] = "block label cluster community class group";

/* True for a table with no header, whose rows are a vertex's number and a label. */
static bool has_numbered_rows(const hsbmi_head *head, int32_t first)
{
    for (int32_t i = first; i < head->count; i++) {
        hsbmi_field field = hsbmi_head_field(&head->rows[i], 0);
        int64_t value = 0;
        if (head->rows[i].width != 2 || !hsbmi_parse_whole(field.text, field.length, &value)) {
            return false;
        }
    }
    return first < head->count;
}

static bool has_one_column(const hsbmi_head *head, int32_t first)
{
    for (int32_t i = first; i < head->count; i++) {
        if (head->rows[i].width > 1) {
            return false;
        }
    }
    return true;
}

static bool has_two_columns(const hsbmi_head *head, int32_t first)
{
    char separator = head->start.dialect.separator;
    return separator == '\t' ||
           (separator != ' ' && head->count > first && head->rows[first].width == 2);
}

/* A row of over two fields. Where spaces separate, words may be one label, but numbers are not. */
static const hsbmi_head_row *find_wide_row(const hsbmi_head *head, int32_t first)
{
    for (const hsbmi_head_row *row = head->rows + first; row < head->rows + head->count; row++) {
        if (row->width > 2 && (head->start.dialect.separator == ' ' ? row->integers > 1
                                                                    : row == head->rows + first)) {
            return row;
        }
    }
    return NULL;
}

static hsbm_status plan_columns(const hsbmi_source *source, hsbmi_rows *rows)
{
    static const hsbmi_heading wanted[] = {{"", BLOCK_HEADINGS}, {"", "vertex node id name"}};
    hsbm_header header = source->options->header;
    hsbmi_head head;
    hsbmi_read_head(source, hsbmi_detect_dialect(source), &head);
    int64_t columns[2] = {1, 0};
    int32_t found = header == HSBM_HEADER_ABSENT ? -1 : hsbmi_find_header(&head, wanted, columns);
    if (found >= 0) {
        hsbmi_start_table(source, &head, found, 2, rows);
        memcpy(rows->fields, columns, sizeof columns);
        return HSBM_OK;
    }
    int32_t titles = header == HSBM_HEADER_ABSENT ? 0 : hsbmi_count_titles(&head);
    if (titles == 0 && header != HSBM_HEADER_ABSENT && head.count > 0) {
        titles = header == HSBM_HEADER_PRESENT ||
                 (head.rows[0].filled <= 2 &&
                  (head.start.dialect.separator != ' ' || head.rows[0].filled == 1) &&
                  hsbmi_find_heading(&head.rows[0], "", BLOCK_HEADINGS) == head.rows[0].width - 1);
    }
    hsbmi_notice_titles(source, &head, titles);
    hsbmi_cursor start = hsbmi_head_skip(&head, titles);
    bool one_column = has_one_column(&head, titles);
    const hsbmi_head_row *wide = find_wide_row(&head, titles);
    if (wide) {
        return hsbmi_fail_at(
            source, wide->inside.row,
            "a table of labels needs a header with the columns vertex and block; a block's "
            "members on one line are not read");
    }
    if (!one_column && (has_numbered_rows(&head, titles) || has_two_columns(&head, titles))) {
        hsbmi_rows_start(source, start, 2, rows);
        rows->fields[BLOCK] = 1;
        rows->fields[VERTEX] = 0;
        hsbmi_notice(source->notices, "each row was read as a vertex and then its label");
        return HSBM_OK;
    }
    if (!one_column || start.dialect.separator == ' ') {
        start.dialect.separator = '\n';
    }
    hsbmi_rows_start(source, start, 1, rows);
    return HSBM_OK;
}

/* A blank line may stand for a vertex or for nothing, and the later labels shift with the guess. */
static hsbm_status check_no_gaps(const hsbmi_source *source, const hsbmi_rows *rows)
{
    hsbmi_cursor cursor = rows->start;
    const char *gap = NULL;
    for (int64_t row = 0; row < rows->count;) {
        const char *line = cursor.at;
        int64_t comments = cursor.comments;
        if (!hsbmi_start_row(&cursor)) {
            gap = !gap && row > 0 && comments == cursor.comments ? line : gap;
        } else if (gap) {
            return hsbmi_fail_at(source, gap,
                                 "a blank line among labels that go by line number; remove it, or "
                                 "write -1 for a vertex with no label");
        } else {
            hsbmi_end_row(&cursor);
            row++;
        }
    }
    return HSBM_OK;
}

/* -1 means no label, except beside 1 alone: two blocks are often called so. */
static void clear_minus_one(hsbmi_ids *ids, hsbmi_column column, hsbmi_notices *notices)
{
    hsbmi_text text = {"-1", 2};
    int32_t index =
        hsbmi_dictionary_find(&ids->dictionary, text, hsbmi_hash(&ids->dictionary, text));
    bool signs = true;
    for (int64_t i = 0; index >= 0 && signs && i < column.count; i++) {
        int32_t code = column.codes[i * column.stride];
        signs = code == 1 || code == ~index || code == HSBMI_NO_ID;
    }
    int64_t cleared = 0;
    for (int64_t i = 0; !signs && i < column.count; i++) {
        if (column.codes[i * column.stride] == ~index) {
            column.codes[i * column.stride] = HSBMI_NO_ID;
            cleared++;
        }
    }
    hsbmi_notice_count(notices, cleared, "label of -1 was", "labels of -1 were", " read as none");
}

/* Codes the labels afresh, so that the names hold none that is out of use. */
static hsbm_status name_blocks(const hsbmi_source *source, hsbmi_ids *ids, hsbmi_column column,
                               hsbm_names **blocks)
{
    clear_minus_one(ids, column, source->notices);
    hsbmi_ids used = hsbmi_ids_start(source);
    used.largest = ids->largest;
    used.whole = !ids->verbatim;
    int64_t gaps = 0;
    hsbm_status status = HSBM_OK;
    for (int64_t i = 0; status == HSBM_OK && i < column.count; i++) {
        int32_t *code = &column.codes[i * column.stride];
        if (*code < 0 && *code != HSBMI_NO_ID) {
            hsbmi_text text = hsbmi_string_at(&ids->dictionary.strings, ~*code);
            bool is_gap = hsbmi_marks_a_gap(text.text, text.length);
            gaps += is_gap;
            *code = HSBMI_NO_ID;
            status = is_gap ? HSBM_OK : hsbmi_encode(source, NULL, &used, text, code);
        }
    }
    hsbmi_notice_count(source->notices, gaps, "label such as NA was", "labels such as NA were",
                       " read as none");
    status = status == HSBM_OK ? hsbmi_ids_finish(source->context, &used, column, blocks) : status;
    hsbmi_ids_free(&used);
    return status;
}

static hsbm_status fill_partition(const hsbmi_source *source, const hsbmi_rows *rows,
                                  hsbm_labels *labels)
{
    int32_t *found = labels->partition->labels;
    for (int32_t vertex = 0; vertex < labels->vertices->count; vertex++) {
        found[vertex] = HSBM_UNASSIGNED;
    }
    for (int64_t row = 0; row < rows->count; row++) {
        const int32_t *codes = rows->codes + row * rows->width;
        int32_t vertex = rows->width > VERTEX ? codes[VERTEX] : (int32_t)row;
        if (codes[BLOCK] < 0) {
            continue;
        }
        const char *at = NULL;
        if (vertex < 0 || (found[vertex] >= 0 && found[vertex] != codes[BLOCK])) {
            at = rows->start.at ? hsbmi_find_row(rows, row) : NULL;
            return vertex < 0
                       ? hsbmi_fail_at(source, at, "a label has no vertex")
                       : hsbmi_fail_at(source, at, "vertex '%s' has a second, different label",
                                       hsbmi_show_name(labels->vertices, vertex).text);
        }
        found[vertex] = codes[BLOCK];
    }
    return HSBM_OK;
}

static hsbm_status read_table(const hsbmi_source *source, hsbmi_rows *rows)
{
    hsbm_status status = plan_columns(source, rows);
    status = status == HSBM_OK ? hsbmi_rows_read(source, rows) : status;
    rows->ids[VERTEX].whole = true;
    hsbmi_notice_comments(source, rows);
    return status == HSBM_OK && rows->width == 1 ? check_no_gaps(source, rows) : status;
}

static hsbm_status make_labels(const hsbmi_source *source, hsbmi_rows *rows, hsbm_labels *labels)
{
    hsbm_context *context = source->context;
    labels->by_line = rows->width == 1;
    hsbm_status status = labels->by_line
                             ? hsbmi_names_range(context, 1, rows->count, &labels->vertices)
                             : hsbmi_ids_finish(context, &rows->ids[VERTEX],
                                                hsbmi_rows_column(rows, VERTEX), &labels->vertices);
    if (status == HSBM_OK) {
        status =
            name_blocks(source, &rows->ids[BLOCK], hsbmi_rows_column(rows, BLOCK), &labels->blocks);
    }
    if (status != HSBM_OK) {
        return status;
    }
    if (labels->blocks->count == 0) {
        return hsbmi_fail_at(source, NULL, "there are no labels");
    }
    status = hsbmi_partition_alloc(context, labels->vertices->count, labels->blocks->count,
                                   &labels->partition);
    return status == HSBM_OK ? fill_partition(source, rows, labels) : status;
}

static hsbm_status read_labels(hsbm_context *context, hsbmi_origin origin,
                               const hsbm_io_options *options, hsbm_labels **labels)
{
    hsbm_labels *made = hsbmi_alloc_zeroed(context, 1, sizeof *made);
    if (!made) {
        return hsbmi_fail_memory(context);
    }
    hsbmi_enter(context);
    hsbmi_source source;
    hsbmi_rows rows = {0};
    hsbm_status status = hsbmi_source_open(context, origin, options, &made->notices, &source);
    if (status == HSBM_OK) {
        bool hif = hsbmi_choose_format(source.options, source.path) == HSBM_FORMAT_HIF;
        status = hif ? hsbmi_read_hif_labels(&source, &rows) : read_table(&source, &rows);
    }
    status = status == HSBM_OK ? make_labels(&source, &rows, made) : status;
    hsbmi_rows_free(&rows);
    hsbmi_source_close(&source);
    hsbmi_leave(context);
    if (status != HSBM_OK) {
        hsbm_labels_free(made);
        return status;
    }
    *labels = made;
    return HSBM_OK;
}

hsbm_status hsbm_labels_read(hsbm_context *context, const char *path,
                             const hsbm_io_options *options, hsbm_labels **labels)
{
    if (!context || !path || !labels) {
        return hsbmi_fail_null(context, "context, path and labels");
    }
    return read_labels(context, (hsbmi_origin){.path = path}, options, labels);
}

hsbm_status hsbm_labels_parse(hsbm_context *context, const char *bytes, int64_t byte_count,
                              const hsbm_io_options *options, hsbm_labels **labels)
{
    if (!context || !labels) {
        return hsbmi_fail_null(context, "context and labels");
    }
    return read_labels(context, (hsbmi_origin){.bytes = bytes, .byte_count = byte_count}, options,
                       labels);
}

void hsbm_labels_free(hsbm_labels *labels)
{
    if (labels) {
        hsbm_partition_free(labels->partition);
        hsbm_names_free(labels->vertices);
        hsbm_names_free(labels->blocks);
        hsbmi_free(labels);
    }
}

const hsbm_partition *hsbm_labels_partition(const hsbm_labels *labels)
{
    return labels ? labels->partition : NULL;
}

const hsbm_names *hsbm_labels_vertices(const hsbm_labels *labels)
{
    return labels ? labels->vertices : NULL;
}

const hsbm_names *hsbm_labels_blocks(const hsbm_labels *labels)
{
    return labels ? labels->blocks : NULL;
}

const char *hsbm_labels_notices(const hsbm_labels *labels)
{
    return labels ? labels->notices.text : "";
}

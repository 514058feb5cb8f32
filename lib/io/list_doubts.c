#include "io/list_doubts.h"

hsbm_status hsbmi_doubt_format(const hsbmi_source *source)
{
    static const char BANNER[] = "%%MatrixMarket";
    static const char BLANKS[] = " \t\r\n";
    const char *first = source->begin + strspn(source->begin, BLANKS);
    if (hsbmi_is_word(first, sizeof BANNER - 1, BANNER)) {
        return hsbmi_fail_at(source, first, "this is a Matrix Market file; use --format mtx");
    }
    if (first[0] == '{' && first[1 + strspn(first + 1, BLANKS)] == '"') {
        return hsbmi_fail_at(source, first, "this is JSON; for HIF, use --format hif");
    }
    return HSBM_OK;
}

static int64_t row_size(const hsbmi_rows *rows, int64_t row)
{
    return rows->offsets[row + 1] - rows->offsets[row];
}

/* A table may have a few empty cells, but no row wider than its header. */
static bool is_table(const hsbmi_rows *rows, int64_t width)
{
    int64_t narrower = 0;
    for (int64_t row = 0; row < rows->count; row++) {
        if (row_size(rows, row) > width) {
            return false;
        }
        narrower += row_size(rows, row) < width;
    }
    return width >= 2 && (width == 2 ? 2 : 10) * narrower <= rows->count;
}

/* What is left of a heading such as member_2 or nodeB without its counter. */
static hsbmi_text stem(hsbmi_field field)
{
    int64_t length = field.length - (field.length > 0);
    while (length > 0 && hsbmi_is_digit(field.text[length]) &&
           hsbmi_is_digit(field.text[length - 1])) {
        length--;
    }
    return (hsbmi_text){field.text, length};
}

static bool share_stem(hsbmi_field one, hsbmi_field other)
{
    return stem(one).length == stem(other).length &&
           memcmp(one.text, other.text, (size_t)stem(one).length) == 0;
}

/* True for headings that only count the members, such as v1,v2,v3 or source,target. */
static bool counts_members(const hsbmi_head_row *row)
{
    if (row->filled == 2 && hsbmi_find_column(row, "", "source from src") >= 0 &&
        hsbmi_find_column(row, "", "target to dst") >= 0) {
        return true;
    }
    hsbmi_field first = hsbmi_head_field(row, 0);
    hsbmi_cursor cursor = row->inside;
    hsbmi_field field;
    while (hsbmi_next_field(&cursor, &field)) {
        if (field.length > 0 && !share_stem(first, field)) {
            return false;
        }
    }
    return true;
}

typedef struct {
    bool first_recurs;  /* a name of the first row is in some other, different row */
    bool others_recur;  /* some other name is in two rows */
    bool columns_share; /* some name is in both of the first two columns */
} recurrence;

static hsbm_status find_recurrence(hsbm_context *context, const hsbmi_rows *rows,
                                   int32_t vertex_count, recurrence *found)
{
    enum {
        IN_FIRST_ROW = 8
    };
    uint8_t *places = hsbmi_alloc_zeroed(context, vertex_count, 1);
    if (!places) {
        return hsbmi_fail_memory(context);
    }
    for (int64_t row = 0; row < rows->count && !found->first_recurs; row++) {
        const int32_t *members = rows->codes + rows->offsets[row];
        int64_t size = row_size(rows, row);
        bool as_first = size == row_size(rows, 0) &&
                        memcmp(members, rows->codes, (size_t)size * sizeof *members) == 0;
        for (int64_t i = 0; i < size; i++) {
            uint8_t *seen = &places[members[i]];
            found->first_recurs |= !as_first && (*seen & IN_FIRST_ROW);
            found->others_recur |= !as_first && *seen;
            *seen |= as_first ? IN_FIRST_ROW : 1 << (i < 2 ? i : 2);
            found->columns_share |= (*seen & 3) == 3;
        }
    }
    hsbmi_free(places);
    return HSBM_OK;
}

static hsbm_status may_be_header(const hsbmi_source *source, const hsbmi_head *head,
                                 const hsbmi_rows *rows, const hsbm_names *vertices, bool *doubt)
{
    const hsbmi_head_row *first = &head->rows[0];
    if (head->count < 2 || first->integers > 0 || first->filled < 2) {
        return HSBM_OK;
    }
    recurrence found = {0};
    hsbm_status status = find_recurrence(source->context, rows, vertices->count, &found);
    if (first->filled == 2 && is_table(rows, 2)) {
        bool over_numbers = head->count > 2;
        for (int32_t i = 1; i < head->count; i++) {
            over_numbers &= head->rows[i].integers > 0;
        }
        *doubt = !found.first_recurs || over_numbers;
    } else if (!found.first_recurs) {
        bool widest = true;
        for (int64_t row = 0; widest && row < rows->count; row++) {
            widest = row_size(rows, row) <= first->width;
        }
        hsbmi_field start = hsbmi_head_field(first, 0);
        bool own_series = counts_members(first) && stem(start).length > 0 &&
                          !share_stem(start, hsbmi_head_field(&head->rows[1], 0));
        bool typed_columns = found.others_recur && !found.columns_share &&
                             (is_table(rows, first->filled) || rows->count > HSBMI_HEAD_ROWS);
        *doubt = widest && (own_series || typed_columns);
    }
    return status;
}

/* Among names, a first row of one phrase may be a title or a lone vertex. */
static bool starts_with_phrase(const hsbmi_head *head)
{
    if (head->count < 2 || head->rows[0].filled != 1) {
        return false;
    }
    hsbmi_field title = hsbmi_head_field(&head->rows[0], 0);
    return memchr(title.text, ' ', (size_t)title.length);
}

/* A table under such a title still must not pass for a list. */
static bool is_titled_table(const hsbmi_head *head, const hsbmi_rows *rows, int32_t *header)
{
    while (*header < head->count && head->rows[*header].filled == 1) {
        ++*header;
    }
    if (*header + 2 >= head->count || head->rows[*header].integers > 0) {
        return false;
    }
    return rows->code_count == *header + (rows->count - *header) * head->rows[*header].filled &&
           is_table(rows, head->rows[*header].filled);
}

hsbm_status hsbmi_doubt_header(const hsbmi_source *source, const hsbmi_head *head, int32_t titles,
                               const hsbmi_rows *rows, const hsbm_names *vertices)
{
    bool doubt = false;
    int32_t header = titles > 0 ? titles - 1 : 0;
    hsbm_status status = HSBM_OK;
    if (titles > 0) {
        doubt = is_table(rows, head->rows[header].filled) && !counts_members(&head->rows[header]);
    } else if (starts_with_phrase(head)) {
        doubt = is_titled_table(head, rows, &header);
        hsbmi_notice_kept_row(source, head->rows[0].inside.row);
    } else {
        status = may_be_header(source, head, rows, vertices, &doubt);
    }
    if (status != HSBM_OK || !doubt) {
        return status;
    }
    const char *at = head->rows[header].inside.row;
    if (source->options->format == HSBM_FORMAT_LIST) {
        if (titles == 0) {
            hsbmi_notice_kept_row(source, at);
        }
        return HSBM_OK;
    }
    return hsbmi_fail_at(source, at,
                         "'%s' may be a header. For a table with a vertex and a hyperedge a row, "
                         "name those columns with --vertex-column and --edge-column. For a "
                         "hyperedge a row, use --header yes to skip this row, or --header no to "
                         "keep it",
                         hsbmi_show_line(source, at).text);
}

static bool is_run_of_numbers(hsbmi_field field)
{
    int64_t digits = 0;
    for (int64_t i = 0; i < field.length; i++) {
        if (!strchr("0123456789 \t\r,;[](){}", field.text[i])) {
            return false;
        }
        digits += hsbmi_is_digit(field.text[i]);
    }
    return digits > 0 && digits < field.length;
}

static hsbmi_field first_name(hsbmi_cursor *cursor)
{
    hsbmi_field field = {"", 0, false};
    int64_t value = 0;
    while (hsbmi_next_row(cursor)) {
        while (hsbmi_next_field(cursor, &field)) {
            if (field.length > 0 && !hsbmi_parse_whole(field.text, field.length, &value)) {
                return field;
            }
        }
    }
    return field;
}

hsbm_status hsbmi_doubt_names(const hsbmi_source *source, const hsbmi_rows *rows,
                              const hsbm_names *vertices)
{
    if (hsbmi_names_are_integers(vertices)) {
        return HSBM_OK;
    }
    int64_t words = 0;
    for (int32_t i = 0; i < vertices->count; i++) {
        hsbmi_text text = hsbmi_string_at(&vertices->strings, i);
        int64_t value = 0;
        words += !hsbmi_parse_whole(text.text, text.length, &value);
        if (text.length <= 4 && hsbmi_marks_a_gap(text.text, text.length)) {
            hsbmi_notice(source->notices, "'%.*s' was read as a vertex's name, not as a gap",
                         (int)text.length, text.text);
        }
    }
    hsbmi_cursor cursor = rows->start;
    hsbmi_field name = first_name(&cursor);
    bool rare = 2 * words <= vertices->count;
    bool quoted = name.text[name.length] == '"';
    if (is_run_of_numbers(name) && !quoted && (rare || strchr("[({", name.text[0]))) {
        return hsbmi_fail_at(source, cursor.row,
                             "'%s' is not a number, and the fields are separated by %s; use one "
                             "separator and no brackets, or quote it if it is a name",
                             hsbmi_show(name.text, name.length).text,
                             hsbmi_separator_name(cursor.dialect.separator));
    }
    if (rare && !quoted && hsbmi_marks_a_gap(name.text, name.length)) {
        return hsbmi_fail_at(
            source, cursor.row,
            "'%s' stands among numbers; leave a gap empty, or quote it if it is a name",
            hsbmi_show(name.text, name.length).text);
    }
    if (rare) {
        hsbmi_notice(source->notices,
                     "all ids were read as names, since %lld of the %d %s, such "
                     "as '%s' on line %lld",
                     (long long)words, vertices->count,
                     words == 1 ? "is not a plain integer" : "are not plain integers",
                     hsbmi_show(name.text, name.length).text,
                     hsbmi_line_number(source, cursor.row));
    }
    return HSBM_OK;
}

void hsbmi_doubt_shape(const hsbmi_source *source, const hsbmi_rows *rows)
{
    if (rows->count > 0 && rows->code_count == rows->count) {
        hsbmi_notice(source->notices, "no row has two fields; --separator sets what divides them");
    }
    if (rows->count > 1 && rows->code_count == 2 * rows->count && is_table(rows, 2) &&
        source->options->format == HSBM_FORMAT_AUTO) {
        hsbmi_notice(source->notices, "every row was read as a pair of vertices; if it is a vertex "
                                      "and a hyperedge, use --format incidence");
    }
}

/* Words among numbers: a second separator, a gap, a total or a slip. */
#include "io/doubts.h"

enum {
    FEW_ROWS = 3,
    RARE = 50
};

static bool is_number(hsbmi_field field)
{
    double value = 0;
    return hsbmi_parse_real(field.text, field.length, &value);
}

/* Moves `end` back to the start of the row before it, and gives that row's first field. */
static hsbmi_field last_row_before(const hsbmi_rows *rows, const char **end)
{
    while (*end > rows->start.at) {
        hsbmi_cursor cursor = rows->start;
        cursor.end = *end;
        for (--*end; *end > rows->start.at && (*end)[-1] != '\n'; --*end) {
        }
        cursor.at = *end;
        hsbmi_field field;
        if (hsbmi_start_row(&cursor) && hsbmi_next_field(&cursor, &field)) {
            return field;
        }
    }
    return (hsbmi_field){"", 0, false};
}

/* An incidence table lists an isolated vertex so too, but gives it no weight. */
static bool ends_with_lone_name(const hsbmi_rows *rows)
{
    if (rows->pick) {
        return hsbmi_row_size(rows, rows->count - 1) - (rows->pick->lead != HSBMI_NO_FIELD) < 2;
    }
    const int32_t *last = rows->codes + rows->code_count - rows->width;
    return rows->width == 3 && (last[0] == HSBMI_NO_ID || last[1] == HSBMI_NO_ID) &&
           last[2] != HSBMI_NO_ID;
}

hsbm_status hsbmi_doubt_total(const hsbmi_source *source, const hsbmi_rows *rows)
{
    const char *last = rows->start.end;
    hsbmi_field word = last_row_before(rows, &last);
    const char *above = last;
    if (rows->count > 0 && !rows->start.dialect.verbatim &&
        hsbmi_marks_a_total(word.text, word.length) && !hsbmi_is_quoted(word) &&
        (ends_with_lone_name(rows) || is_number(last_row_before(rows, &above)))) {
        return hsbmi_fail_at(
            source, last,
            "'%s' looks like a total; remove the row, or quote the word if it is a name",
            hsbmi_show_line(source, last).text);
    }
    return HSBM_OK;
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

static hsbmi_field first_name(const hsbmi_rows *rows, hsbmi_cursor *cursor)
{
    hsbmi_field field = {"", 0, false};
    int64_t value = 0;
    while (hsbmi_next_row(cursor)) {
        for (int64_t number = 0; hsbmi_next_field(cursor, &field); number++) {
            if (field.length > 0 && !hsbmi_parse_whole(field.text, field.length, &value) &&
                (!rows->pick || hsbmi_is_picked(rows->pick, number))) {
                return field;
            }
        }
    }
    return field;
}

/* Codes such as 85123A are spread over the file, and a footer or a slip is not. */
static bool are_stray(const hsbmi_rows *rows, const hsbm_names *vertices)
{
    int64_t wordy = 0;
    for (int64_t row = 0; row < rows->count && wordy <= FEW_ROWS + rows->count / RARE; row++) {
        bool has_word = false;
        for (int64_t pin = rows->offsets[row]; pin < rows->offsets[row + 1]; pin++) {
            hsbmi_text name = hsbmi_string_at(&vertices->strings, rows->codes[pin]);
            int64_t value = 0;
            has_word |= !hsbmi_parse_integer(name.text, name.length, &value) &&
                        !is_number((hsbmi_field){name.text, name.length, false});
        }
        wordy += has_word;
    }
    return wordy <= FEW_ROWS + rows->count / RARE && 2 * wordy <= rows->count;
}

static int64_t count_words(const hsbmi_source *source, const hsbm_names *vertices)
{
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
    return words;
}

hsbm_status hsbmi_doubt_words(const hsbmi_source *source, const hsbmi_rows *rows,
                              const hsbm_names *vertices, bool allows_strays)
{
    int64_t words = hsbmi_names_are_integers(vertices) ? 0 : count_words(source, vertices);
    if (words == 0 || (rows->pick && *rows->pick->split)) {
        return HSBM_OK;
    }
    hsbmi_cursor cursor = rows->start;
    hsbmi_field name = first_name(rows, &cursor);
    hsbmi_excerpt shown = hsbmi_show(name.text, name.length);
    bool rare = 2 * words <= vertices->count;
    bool bare = !hsbmi_is_quoted(name);
    if (bare && is_run_of_numbers(name) && (rare || strchr("[({", name.text[0]))) {
        return hsbmi_fail_at(source, cursor.row,
                             "'%s' is not a number, and the fields are separated by %s; use one "
                             "separator and no brackets, or quote it if it is a name",
                             shown.text, hsbmi_separator_name(cursor.dialect.separator));
    }
    if (rare && bare && hsbmi_marks_a_gap(name.text, name.length)) {
        return hsbmi_fail_at(
            source, cursor.row,
            "'%s' stands among numbers; leave a gap empty, or quote it if it is a name",
            shown.text);
    }
    if (rare && !is_number(name) && !allows_strays && are_stray(rows, vertices) &&
        !(cursor.row == hsbmi_find_row(rows, 0) && source->options->header == HSBM_HEADER_ABSENT)) {
        return hsbmi_fail_at(
            source, cursor.row,
            "'%s' stands among numbers, as a title, a total or a slip would; remove it, "
            "or use --format list if it is a name",
            shown.text);
    }
    if (rare) {
        hsbmi_notice(
            source->notices,
            "all ids were read as names, since %lld of the %d %s, such as '%s' on line %lld",
            (long long)words, vertices->count,
            words == 1 ? "is not a plain integer" : "are not plain integers", shown.text,
            hsbmi_line_number(source, cursor.row));
    }
    return HSBM_OK;
}

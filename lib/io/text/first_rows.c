#include "io/text/first_rows.h"

#include <stdio.h>

#include "io/text/number.h"

enum {
    MOST_TITLES = 12,
    LONG_HEAD = 1 << 20
};

bool hsbmi_marks_a_gap(const char *text, int64_t length)
{
    return hsbmi_is_word(text, length, "NA") || hsbmi_is_word(text, length, "NaN") ||
           hsbmi_is_word(text, length, "N/A") || hsbmi_is_word(text, length, "#N/A") ||
           hsbmi_is_word(text, length, "NULL");
}

static void measure_row(hsbmi_cursor *cursor, hsbmi_head_row *row)
{
    *row = (hsbmi_head_row){.inside = *cursor};
    hsbmi_field field;
    for (int64_t number = 0; hsbmi_next_field(cursor, &field); number++) {
        int64_t value = 0;
        row->width = field.length > 0 ? number + 1 : row->width;
        row->filled += field.length > 0;
        bool integer = hsbmi_parse_whole(field.text, field.length, &value) ||
                       hsbmi_marks_a_gap(field.text, field.length);
        row->integers += integer;
        row->starts_with_integer |= integer && number == 0;
    }
    row->after = *cursor;
}

void hsbmi_read_head(const hsbmi_source *source, hsbmi_dialect dialect, hsbmi_head *head)
{
    hsbmi_cursor cursor = hsbmi_cursor_over(source, dialect);
    head->start = cursor;
    head->count = 0;
    while (head->count < HSBMI_HEAD_ROWS &&
           (head->count < 2 || cursor.at - head->rows[0].inside.at < LONG_HEAD) &&
           hsbmi_next_row(&cursor)) {
        measure_row(&cursor, &head->rows[head->count++]);
    }
}

hsbmi_cursor hsbmi_head_skip(const hsbmi_head *head, int32_t count)
{
    return count > 0 && count <= head->count ? head->rows[count - 1].after : head->start;
}

hsbmi_field hsbmi_head_field(const hsbmi_head_row *row, int64_t number)
{
    hsbmi_cursor cursor = row->inside;
    hsbmi_field field;
    while (hsbmi_next_field(&cursor, &field)) {
        if (number-- == 0) {
            return field;
        }
    }
    return (hsbmi_field){"", 0, false};
}

/* Where spaces separate, "2024 sales" is a title. Elsewhere "17,x" is a row with a slip. */
static bool may_be_title(const hsbmi_head_row *row)
{
    return 2 * row->integers <= row->filled &&
           (!row->starts_with_integer || row->inside.dialect.separator == ' ');
}

int32_t hsbmi_count_titles(const hsbmi_head *head)
{
    int32_t titles = 0;
    while (titles < head->count && may_be_title(&head->rows[titles])) {
        titles++;
    }
    for (int32_t i = titles; i < head->count; i++) {
        if (head->rows[i].integers < head->rows[i].filled) {
            return 0;
        }
    }
    int32_t numeric = head->count - titles;
    return numeric > 0 && titles <= MOST_TITLES && titles <= numeric + 2 ? titles : 0;
}

void hsbmi_notice_titles(const hsbmi_source *source, const hsbmi_head *head, int32_t count)
{
    if (count < 1 || count > head->count) {
        return;
    }
    hsbmi_excerpt first = hsbmi_show_line(source, head->rows[0].inside.row);
    if (count == 1) {
        hsbmi_notice(source->notices, "the title or header '%s' was skipped", first.text);
    } else {
        hsbmi_notice(source->notices, "%d rows of title or header were skipped, from '%s' on",
                     count, first.text);
    }
}

void hsbmi_notice_kept_row(const hsbmi_source *source, const char *at)
{
    hsbmi_notice(source->notices, "'%s' was read as data; --header yes skips a header",
                 hsbmi_show_line(source, at).text);
}

static bool is_usual_heading(hsbmi_field field, const char *usual)
{
    static const char endings[][4] = {"", "s", "id", "_id", " id", "-id"};
    while (*usual) {
        int length = (int)strcspn(usual, " ");
        for (size_t i = 0; i < sizeof endings / sizeof *endings; i++) {
            char heading[32];
            if (field.length == length + (int64_t)strlen(endings[i]) &&
                snprintf(heading, sizeof heading, "%.*s%s", length, usual, endings[i]) > 0 &&
                hsbmi_is_word(field.text, field.length, heading)) {
                return true;
            }
        }
        usual += length + (usual[length] == ' ');
    }
    return false;
}

int64_t hsbmi_find_column(const hsbmi_head_row *row, const char *given, const char *usual)
{
    hsbmi_cursor cursor = row->inside;
    hsbmi_field field;
    for (int64_t number = 0; hsbmi_next_field(&cursor, &field); number++) {
        if (*given ? hsbmi_is_word(field.text, field.length, given)
                   : is_usual_heading(field, usual)) {
            return number;
        }
    }
    return -1;
}

int32_t hsbmi_find_header(const hsbmi_head *head, const hsbmi_heading wanted[2], int64_t columns[2])
{
    int64_t widest_above = 0;
    bool spaced = head->start.dialect.separator == ' ';
    for (int32_t i = 0; i < head->count && i <= MOST_TITLES; i++) {
        const hsbmi_head_row *row = &head->rows[i];
        if (row->integers == row->filled) {
            break;
        }
        columns[0] = hsbmi_find_column(row, wanted[0].given, wanted[0].usual);
        columns[1] = hsbmi_find_column(row, wanted[1].given, wanted[1].usual);
        /* In a list of words, a later row may hold both by chance. */
        bool stands_out = widest_above < row->filled || row->filled <= 3 || *wanted[0].given ||
                          (spaced && i == 1);
        if (columns[0] >= 0 && columns[1] >= 0 && columns[0] != columns[1] && stands_out) {
            return i;
        }
        widest_above = row->filled > widest_above ? row->filled : widest_above;
    }
    return -1;
}

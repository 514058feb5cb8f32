#include "io/text/headings.h"

#include <stdio.h>

enum {
    LONGEST_NUMBER = 6,
    ROWS_OF_AN_INDEX = 8
};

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

int64_t hsbmi_find_heading(const hsbmi_head_row *row, const char *given, const char *usual)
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

int64_t hsbmi_column_number(const char *given)
{
    size_t digits = strspn(given, "0123456789");
    int64_t number = 0;
    bool is_number = digits <= LONGEST_NUMBER && !given[digits + (given[digits] == '-')] &&
                     hsbmi_parse_integer(given, (int64_t)digits, &number);
    return is_number ? number - 1 : -1;
}

/* A column with no heading could also be a last one, so the first must show that it is an index: by
 * counting the rows, or by being quoted as the header is. */
int64_t hsbmi_count_unheaded(const hsbmi_head *head, int32_t header)
{
    if (header < 0 || header + 1 >= head->count) {
        return 0;
    }
    bool quoted = hsbmi_is_quoted(hsbmi_head_field(&head->rows[header], 0));
    bool counts = head->count - header > ROWS_OF_AN_INDEX;
    for (int32_t i = header + 1; i < head->count && (quoted || counts); i++) {
        hsbmi_field index = hsbmi_head_field(&head->rows[i], 0);
        int64_t value = 0;
        if (head->rows[i].width != head->rows[header].width + 1) {
            return 0;
        }
        quoted &= hsbmi_is_quoted(index);
        counts &= hsbmi_parse_integer(index.text, index.length, &value) && value == i - header;
    }
    return quoted || counts;
}

int64_t hsbmi_find_column(const hsbmi_head *head, int32_t header, const char *given,
                          const char *usual)
{
    int64_t number = hsbmi_column_number(given);
    if (header < 0) {
        return number;
    }
    int64_t unheaded = hsbmi_count_unheaded(head, header);
    if (number >= 0 && number < head->rows[header].width + unheaded) {
        return number;
    }
    int64_t place = hsbmi_find_heading(&head->rows[header], given, usual);
    return place < 0 ? -1 : place + unheaded;
}

int32_t hsbmi_find_header(const hsbmi_head *head, const hsbmi_heading wanted[2], int64_t columns[2])
{
    int64_t widest_above = 0;
    bool spaced = head->start.dialect.separator == ' ';
    for (int32_t i = 0; i < head->count && i <= HSBMI_MOST_TITLES; i++) {
        const hsbmi_head_row *row = &head->rows[i];
        if (row->integers == row->filled) {
            break;
        }
        columns[0] = hsbmi_find_column(head, i, wanted[0].given, wanted[0].usual);
        columns[1] = hsbmi_find_column(head, i, wanted[1].given, wanted[1].usual);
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

int32_t hsbmi_find_header_with(const hsbmi_head *head, const char *given)
{
    for (int32_t i = 0; i < head->count && i <= HSBMI_MOST_TITLES; i++) {
        if (hsbmi_find_heading(&head->rows[i], given, "") >= 0) {
            return i;
        }
    }
    return -1;
}

int32_t hsbmi_first_table_row(const hsbmi_head *head)
{
    int64_t usual = head->count > 0 ? head->rows[head->count - 1].width : 0;
    int32_t row = 0;
    /* A header may lack the index's heading. */
    while (row + 1 < head->count && row < HSBMI_MOST_TITLES &&
           (head->rows[row].width < usual - 1 || (head->rows[row].width == 1 && usual > 1))) {
        row++;
    }
    return row;
}

hsbmi_cursor hsbmi_below_header(const hsbmi_head *head, int32_t header)
{
    hsbmi_cursor cursor = hsbmi_head_skip(head, header + 1);
    cursor.dialect.columns = head->rows[header].width + hsbmi_count_unheaded(head, header);
    return cursor;
}

void hsbmi_start_table(const hsbmi_source *source, const hsbmi_head *head, int32_t header,
                       int32_t width, hsbmi_rows *rows)
{
    hsbmi_rows_start(source, hsbmi_below_header(head, header), width, rows);
    rows->field_limit = rows->start.dialect.columns;
    hsbmi_notice_titles(source, head, header);
}

/* The length of a heading such as member_2 or nodeB without its counter. */
static int64_t stem_length(hsbmi_field field)
{
    int64_t length = field.length - 1;
    while (length > 0 && hsbmi_is_digit(field.text[length]) &&
           hsbmi_is_digit(field.text[length - 1])) {
        length--;
    }
    return length;
}

bool hsbmi_counts_members(const hsbmi_head_row *row)
{
    hsbmi_cursor cursor = row->inside;
    hsbmi_field first = {NULL, 0, false};
    hsbmi_field field;
    for (int64_t number = 0; hsbmi_next_field(&cursor, &field); number++) {
        if (field.length == 0 || hsbmi_is_word(field.text, field.length, "Unnamed: 0")) {
            continue;
        }
        first = first.text ? first : field;
        int64_t value = 0;
        if (stem_length(field) != stem_length(first) ||
            memcmp(field.text, first.text, (size_t)stem_length(first)) != 0 ||
            (hsbmi_parse_integer(field.text, field.length, &value) &&
             (value < number - 1 || value > number + 1))) {
            return false;
        }
    }
    return true;
}

hsbm_status hsbmi_fail_column(const hsbmi_source *source, const hsbmi_head *head, const char *given)
{
    const char *at =
        head->count > 0 ? head->rows[hsbmi_first_table_row(head)].inside.row : source->begin;
    return hsbmi_fail_at(source, at, "'%s' has no column '%s', with %s between the fields",
                         hsbmi_show_line(source, at).text,
                         hsbmi_show(given, (int64_t)strlen(given)).text,
                         hsbmi_separator_name(head->start.dialect.separator));
}

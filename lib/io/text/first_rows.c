#include "io/text/first_rows.h"

#include "io/text/number.h"

enum {
    LONG_HEAD = 1 << 20
};

bool hsbmi_marks_a_gap(const char *text, int64_t length)
{
    return hsbmi_is_word(text, length, "NA") || hsbmi_is_word(text, length, "NaN") ||
           hsbmi_is_word(text, length, "N/A") || hsbmi_is_word(text, length, "#N/A") ||
           hsbmi_is_word(text, length, "NULL");
}

bool hsbmi_marks_a_total(const char *text, int64_t length)
{
    length -= length > 0 && text[length - 1] == ':';
    return hsbmi_is_word(text, length, "Total") || hsbmi_is_word(text, length, "Totals") ||
           hsbmi_is_word(text, length, "Grand Total") || hsbmi_is_word(text, length, "Sum");
}

static void measure_row(hsbmi_cursor *cursor, hsbmi_head_row *row)
{
    *row = (hsbmi_head_row){.inside = *cursor};
    hsbmi_field field;
    for (int64_t number = 0; hsbmi_next_field(cursor, &field); number++) {
        int64_t value = 0;
        row->cells++;
        row->width = hsbmi_is_filled(field) ? number + 1 : row->width;
        row->filled += hsbmi_is_filled(field);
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
    return numeric > 0 && titles <= HSBMI_MOST_TITLES && titles <= numeric + 2 ? titles : 0;
}

static bool holds_number(const hsbmi_head_row *row, int64_t column)
{
    hsbmi_field field = hsbmi_head_field(row, column);
    double value = 0;
    return hsbmi_parse_real(field.text, field.length, &value);
}

int32_t hsbmi_count_words_above_numbers(const hsbmi_head *head)
{
    int32_t titles = 0;
    while (titles < head->count && head->rows[titles].integers == 0 &&
           !holds_number(&head->rows[titles], head->rows[titles].width - 1)) {
        titles++;
    }
    for (int64_t column = 0; titles <= head->count - titles && column < HSBMI_MOST_TITLES;
         column++) {
        int32_t row = titles;
        while (row < head->count && holds_number(&head->rows[row], column)) {
            row++;
        }
        /* Above a column of weights, rows may just lack theirs. */
        if (row == head->count && titles > 0 &&
            (column < 2 || head->rows[titles - 1].width > column)) {
            return titles;
        }
    }
    return hsbmi_count_titles(head);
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

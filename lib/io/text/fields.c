#include "io/text/fields.h"

#include "io/text/dictionary.h"
#include "io/text/number.h"

static bool is_plain_blank(char byte, char separator)
{
    return byte == ' ' || byte == '\r' || (byte == '\t' && separator != '\t');
}

/* The length of the blank outside ASCII at `at`, or 0. No-break and other spaces come with pasted
 * text, and byte-order marks with files joined end to end. Writers quote only for the first two. */
static int wide_blank_length(const char *at, bool verbatim)
{
    static const char blanks[][4] = {"\u00A0", "\uFEFF", "\u2002", "\u2003", "\u2007",
                                     "\u2009", "\u200B", "\u202F", "\u3000"};
    for (size_t i = 0; i < (verbatim ? 2 : sizeof blanks / sizeof *blanks); i++) {
        if (at[0] == blanks[i][0] && at[1] == blanks[i][1] && (i == 0 || at[2] == blanks[i][2])) {
            return i == 0 ? 2 : 3;
        }
    }
    return 0;
}

static inline const char *skip_blanks(const char *at, const hsbmi_dialect *dialect)
{
    while ((int8_t)*at <= ' ') {
        int length = (int8_t)*at < 0 ? wide_blank_length(at, dialect->verbatim)
                                     : is_plain_blank(*at, dialect->separator);
        if (length == 0) {
            break;
        }
        at += length;
    }
    return at;
}

static const char *trim_blanks(const char *begin, const char *end, const hsbmi_dialect *dialect)
{
    while (end > begin && (int8_t)end[-1] <= ' ') {
        if (is_plain_blank(end[-1], dialect->separator)) {
            end--;
        } else if (end - begin >= 2 && wide_blank_length(end - 2, true) == 2) {
            end -= 2;
        } else if (end - begin >= 3 && !dialect->verbatim &&
                   wide_blank_length(end - 3, false) == 3) {
            end -= 3;
        } else {
            break;
        }
    }
    return end;
}

/* A part of a cell may be followed by more blanks. */
static hsbmi_field trimmed(hsbmi_field field)
{
    const hsbmi_dialect plain = {0};
    const char *end = trim_blanks(field.text, field.text + field.length, &plain);
    const char *begin = end > field.text ? skip_blanks(field.text, &plain) : end;
    return (hsbmi_field){begin, end - begin, field.escaped && end > begin};
}

bool hsbmi_next_part(hsbmi_field *cell, const char *between, hsbmi_field *part)
{
    if (cell->length <= 0) {
        return false;
    }
    int64_t gap = (int64_t)strlen(between);
    int64_t length = 0;
    while (length + gap <= cell->length &&
           (cell->text[length] != *between ||
            memcmp(cell->text + length, between, (size_t)gap) != 0)) {
        length++;
    }
    length = length + gap <= cell->length ? length : cell->length;
    *part = trimmed((hsbmi_field){cell->text, length, cell->escaped});
    cell->length -= length + gap;
    cell->text += cell->length > 0 ? length + gap : 0;
    return true;
}

bool hsbmi_is_declared_list(const hsbmi_source *source)
{
    return strncmp(source->begin, HSBMI_LIST_DECLARATION, strlen(HSBMI_LIST_DECLARATION)) == 0;
}

static const char *line_end(const hsbmi_cursor *cursor, const char *at)
{
    return memchr(at, '\n', (size_t)(cursor->end - at));
}

hsbmi_cursor hsbmi_cursor_over(const hsbmi_source *source, hsbmi_dialect dialect)
{
    hsbmi_cursor cursor = {.at = source->begin, .end = source->end, .dialect = dialect};
    if (memcmp(cursor.at, "sep=", 4) == 0 && strcspn(cursor.at, "\r\n") == strlen("sep=;")) {
        cursor.at = line_end(&cursor, cursor.at) + 1;
    }
    return cursor;
}

static bool holds_nothing(const char *at, const hsbmi_dialect *dialect)
{
    while (*at != '\n' &&
           (*at == dialect->separator ||
            (at[0] == '"' && at[1] == '"' && at[2] != '"' && !dialect->has_empty_name))) {
        at = skip_blanks(at + (*at == '"' ? 2 : 1), dialect);
    }
    return *at == '\n';
}

static bool fills_columns(hsbmi_cursor cursor)
{
    cursor.row = cursor.at;
    cursor.in_row = true;
    int64_t count = 0;
    int64_t width = 0;
    for (hsbmi_field field; hsbmi_next_field(&cursor, &field);) {
        count++;
        width = hsbmi_is_filled(field) ? count : width;
    }
    return !cursor.fault && count >= cursor.dialect.columns && width <= cursor.dialect.columns;
}

static bool is_spreadsheet_error(const char *at)
{
    static const char errors[][8] = {"#N/A",   "#DIV/0!", "#VALUE!", "#REF!",
                                     "#NAME?", "#NUM!",   "#NULL!"};
    for (size_t i = 0; i < sizeof errors / sizeof *errors; i++) {
        if (strncmp(at, errors[i], strlen(errors[i])) == 0) {
            return true;
        }
    }
    return false;
}

static bool is_comment(const hsbmi_cursor *cursor, const char *at)
{
    const hsbmi_dialect *dialect = &cursor->dialect;
    if (*at != '#' && *at != '%') {
        return memcmp(at, "// ", 3) == 0 || memcmp(at, "```", 3) == 0;
    }
    bool alone = (uint8_t)at[1] <= ' ';
    /* Any two words would fill two columns that spaces separate. */
    bool is_prose = alone && (dialect->separator == ' ' || dialect->columns == 1);
    if (dialect->columns > 0 && !is_prose && fills_columns(*cursor)) {
        return false;
    }
    return *at == '%' || alone || !(dialect->hash_names || is_spreadsheet_error(at));
}

bool hsbmi_start_row(hsbmi_cursor *cursor)
{
    const char *at = skip_blanks(cursor->at, &cursor->dialect);
    bool is_plain = hsbmi_is_digit(*at);
    bool comment = !is_plain && is_comment(cursor, at);
    if (comment || (!is_plain && holds_nothing(at, &cursor->dialect))) {
        cursor->comments += comment;
        cursor->at = line_end(cursor, at) + 1;
        return false;
    }
    cursor->row = cursor->at;
    cursor->in_row = true;
    return true;
}

void hsbmi_end_row(hsbmi_cursor *cursor)
{
    hsbmi_field field;
    while (hsbmi_next_field(cursor, &field)) {
    }
}

bool hsbmi_next_row(hsbmi_cursor *cursor)
{
    hsbmi_end_row(cursor);
    while (!cursor->fault && cursor->at < cursor->end) {
        if (hsbmi_start_row(cursor)) {
            return true;
        }
    }
    return false;
}

/* Inside a row, a # may be part of a name, as in "Room # 5". It starts a comment only after a blank
 * and nothing but numbers, or as a word of its own among words. */
static bool starts_comment(const hsbmi_cursor *cursor, const char *hash)
{
    if (hash == cursor->row || (hash[-1] != ' ' && hash[-1] != '\t')) {
        return false;
    }
    bool alone = (uint8_t)hash[1] <= ' ';
    if (alone && cursor->dialect.separator == ' ') {
        return true;
    }
    const char *at = hash;
    while (at > cursor->row && (hsbmi_is_digit(at[-1]) || (at[-1] && strchr(" \t,;", at[-1])))) {
        at--;
    }
    bool own_field = hash[-1] == '\t' && cursor->dialect.separator == '\t';
    return at == cursor->row && (alone || !(cursor->dialect.hash_names || own_field));
}

/* Marks the first byte of `word` that equals `byte`, and perhaps later ones. */
static uint64_t mark_byte(uint64_t word, char byte)
{
    uint64_t differences = word ^ HSBMI_EVERY_BYTE(byte);
    return (differences - HSBMI_EVERY_BYTE(1)) & ~differences & HSBMI_EVERY_BYTE(0x80);
}

static const char *find_field_end(const hsbmi_cursor *cursor, const char *at)
{
    char separator = cursor->dialect.separator;
    for (;;) {
        uint64_t word = hsbmi_load_word(at);
        uint64_t marks = mark_byte(word, separator) | mark_byte(word, '\n') | mark_byte(word, '#') |
                         (separator == ' ' ? mark_byte(word, '\t') : 0);
        if (!marks) {
            at += 8;
            continue;
        }
        at += __builtin_ctzll(marks) >> 3;
        if (*at != '#' || starts_comment(cursor, at)) {
            return at;
        }
        at++;
    }
}

bool hsbmi_looks_like_formula(const char *text, int64_t length)
{
    int64_t first = 0;
    while (first < length && text[first] == '\'') {
        first++;
    }
    return first < length && text[first] && strchr("=+-@\t\r", text[first]);
}

/* Gives the separator or newline after the field, or NULL after a fault. */
static const char *take_quoted(hsbmi_cursor *cursor, const char *open, hsbmi_field *field)
{
    char separator = cursor->dialect.separator;
    *field = (hsbmi_field){.text = open + 1};
    const char *close = open + 1;
    while ((close = memchr(close, '"', (size_t)(cursor->end - close))) && close[1] == '"') {
        field->escaped = true;
        close += 2;
    }
    if (!close) {
        cursor->fault = HSBMI_FAULT_OPEN_QUOTE;
        return NULL;
    }
    field->text += open[1] == '\'' && hsbmi_looks_like_formula(open + 1, close - open - 1);
    field->length = close - field->text;
    if (cursor->dialect.verbatim) {
        field->escaped |= field->length == 0 && cursor->dialect.has_empty_name;
    } else {
        *field = trimmed(*field);
    }
    const char *after = skip_blanks(close + 1, &cursor->dialect);
    if (*after == separator || *after == '\n') {
        return after;
    }
    if (separator == ' ' && after > close + 1) {
        return after - 1;
    }
    cursor->fault = HSBMI_FAULT_AFTER_QUOTE;
    return NULL;
}

bool hsbmi_next_field(hsbmi_cursor *cursor, hsbmi_field *field)
{
    if (!cursor->in_row) {
        return false;
    }
    const char *begin = skip_blanks(cursor->at, &cursor->dialect);
    const char *stop = NULL;
    if (*begin == '"') {
        stop = take_quoted(cursor, begin, field);
    } else {
        stop = find_field_end(cursor, begin);
        *field = (hsbmi_field){begin, trim_blanks(begin, stop, &cursor->dialect) - begin, false};
        stop = *stop == '#' ? line_end(cursor, stop) : stop;
    }
    cursor->in_row = stop && *stop != '\n';
    cursor->at = stop ? stop + 1 : cursor->at;
    return stop != NULL;
}

hsbm_status hsbmi_fail_fault(const hsbmi_source *source, const hsbmi_cursor *cursor)
{
    switch (cursor->fault) {
    case HSBMI_FAULT_OPEN_QUOTE:
        return hsbmi_fail_at(source, cursor->row, "a quote is opened and never closed");
    case HSBMI_FAULT_AFTER_QUOTE:
        return hsbmi_fail_at(source, cursor->row,
                             "text follows a closing quote, but the fields are separated by %s; "
                             "inside a quoted name, write a quote twice",
                             hsbmi_separator_name(cursor->dialect.separator));
    case HSBMI_FAULT_LONG_NAME:
        return hsbmi_fail_limit(source, cursor->row, "a name is over the limit of %d bytes",
                                HSBMI_LONGEST_NAME);
    default:
        return hsbmi_fail_at(source, cursor->row,
                             "'%s' has too many fields; quote a name that holds %s",
                             hsbmi_show_line(source, cursor->row).text,
                             hsbmi_separator_name(cursor->dialect.separator));
    }
}

const char *hsbmi_separator_name(char separator)
{
    static const char separators[] = ",;\t|: ";
    static const char names[][12] = {"commas", "semicolons", "tabs", "bars", "colons", "spaces"};
    const char *found = strchr(separators, separator);
    return found ? names[found - separators] : "lines";
}

#include "io/text/fields.h"

#include "io/text/dictionary.h"
#include "io/text/number.h"

static bool is_plain_blank(char byte, char separator)
{
    return byte == ' ' || byte == '\r' || (byte == '\t' && separator != '\t');
}

/* No-break spaces come with pasted text, and byte-order marks with files joined end to end. */
static inline const char *skip_blanks(const char *at, char separator)
{
    for (;;) {
        if (*at > ' ' && (uint8_t)*at < 0x80) {
            return at;
        }
        if (is_plain_blank(*at, separator)) {
            at++;
        } else if (memcmp(at, "\xC2\xA0", 2) == 0) {
            at += 2;
        } else if (memcmp(at, "\xEF\xBB\xBF", 3) == 0) {
            at += 3;
        } else {
            return at;
        }
    }
}

static const char *trim_blanks(const char *begin, const char *end, char separator)
{
    for (;;) {
        if (end > begin && is_plain_blank(end[-1], separator)) {
            end--;
        } else if (end - begin >= 2 && memcmp(end - 2, "\xC2\xA0", 2) == 0) {
            end -= 2;
        } else {
            return end;
        }
    }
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

static bool holds_nothing(const char *at, char separator)
{
    while (*at != '\n' && (*at == separator || (at[0] == '"' && at[1] == '"'))) {
        at = skip_blanks(at + (*at == '"' ? 2 : 1), separator);
    }
    return *at == '\n';
}

bool hsbmi_start_row(hsbmi_cursor *cursor)
{
    const char *at = skip_blanks(cursor->at, cursor->dialect.separator);
    bool comment = *at == '%' || memcmp(at, "// ", 3) == 0 || memcmp(at, "```", 3) == 0 ||
                   (*at == '#' && (!cursor->dialect.hash_names || (uint8_t)at[1] <= ' '));
    if (comment || holds_nothing(at, cursor->dialect.separator)) {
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
    const char *after = skip_blanks(close + 1, separator);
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
    char separator = cursor->dialect.separator;
    const char *begin = skip_blanks(cursor->at, separator);
    const char *stop = NULL;
    if (*begin == '"') {
        stop = take_quoted(cursor, begin, field);
    } else {
        stop = find_field_end(cursor, begin);
        *field = (hsbmi_field){begin, trim_blanks(begin, stop, separator) - begin, false};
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

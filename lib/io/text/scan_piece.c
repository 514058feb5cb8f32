#include "io/text/scan_piece.h"

enum {
    AHEAD = 8
};

/* Gives the length of the small id at `at`, or 0. A longer run of digits gives its first eight. */
static inline int take_small(const char *at, int32_t small_limit, int32_t *code)
{
    int length = hsbmi_count_digits(at);
    if (length == 0) {
        return 0;
    }
    *code = hsbmi_digits_value(at, length);
    return *code < small_limit && (*at != '0' || length == 1) ? length : 0;
}

/* A bit for each of the next 64 bytes that is not a digit and comes before `end`. */
static inline uint64_t find_stops(const char *at, const char *end)
{
    uint64_t stops = 0;
#pragma GCC unroll 8
    for (int word = 0; word < 8; word++) {
        /* The product gathers the bytes' top bits into the highest byte. */
        stops |= (hsbmi_mark_non_digits(at + 8 * word) * UINT64_C(0x0002040810204081) >> 56)
                 << 8 * word;
    }
    return end - at < 64 ? stops & ((UINT64_C(1) << (end - at)) - 1) : stops;
}

/* True for one blank beside a separator, or at the end of a line. */
static bool is_padding(const char *stop, const char *start, const char *row, char separator)
{
    bool follows = stop == start && stop > row && stop[-1] == separator;
    return (*stop == ' ' || *stop == '\r') && (follows || stop[1] == separator || stop[1] == '\n');
}

/* The main path: takes rows of small ids for as long as there is nothing else in them. With the
 * ends of several numbers known at once, their conversions overlap. */
__attribute__((noinline)) static void scan_number_rows(const hsbmi_rows *rows, hsbmi_piece *piece)
{
    const char separator = piece->cursor.dialect.separator;
    const int32_t small_limit = rows->ids[0].small_limit;
    const char *row = piece->cursor.at;
    const char *start = row;
    const char *window = NULL;
    int32_t *codes = piece->codes;
    uint32_t *row_end = piece->row_ends + piece->row_count;
    uint32_t count = piece->code_count;
    uint32_t kept = count;
    int32_t largest = piece->largest;
    for (uint64_t stops = 0; stops || (stops = find_stops(window = start, piece->cursor.end));
         stops &= stops - 1) {
        const char *stop = window + __builtin_ctzll(stops);
        int length = (int)(stop - start);
        if (*stop != separator && *stop != '\n' && !is_padding(stop, start, row, separator)) {
            break;
        }
        if (length > 0) {
            int32_t code = length <= 8 ? hsbmi_digits_value(start, length) : small_limit;
            if (code >= small_limit || (*start == '0' && length > 1)) {
                break;
            }
            codes[count++] = code;
            largest = code > largest ? code : largest;
        }
        start = stop + 1;
        if (*stop == '\n') {
            *row_end = count;
            row_end += count > kept;
            kept = count;
            row = start;
        }
    }
    piece->cursor.at = row;
    piece->row_count = (uint32_t)(row_end - piece->row_ends);
    piece->code_count = kept;
    piece->largest = largest;
}

static inline void take_field(const hsbmi_rows *rows, hsbmi_piece *piece, hsbmi_field field,
                              int32_t column, uint32_t place)
{
    const hsbmi_ids *ids = &rows->ids[column];
    hsbmi_text text = {field.text, field.length};
    int32_t *code = &piece->codes[place];
    if ((field.length > 0 && field.length <= 8 &&
         take_small(field.text, ids->small_limit, code) == field.length) ||
        (field.length > 8 && hsbmi_is_small(ids, text, code))) {
        piece->largest = *code > piece->largest ? *code : piece->largest;
    } else if (field.length > HSBMI_LONGEST_NAME) {
        piece->cursor.fault = HSBMI_FAULT_LONG_NAME;
    } else {
        piece->pending[piece->pending_count++] =
            (hsbmi_pending){.start = (uint32_t)(field.text - piece->begin),
                            .place = place,
                            .hash = hsbmi_hash(&ids->dictionary, text),
                            .length = (uint16_t)field.length,
                            .column = (uint8_t)column,
                            .escaped = field.escaped};
    }
}

/* Spares a short number the search for blanks, quotes and comments. */
static inline bool next_field(hsbmi_cursor *cursor, hsbmi_field *field)
{
    if (!cursor->in_row) {
        return false;
    }
    const char *at = cursor->at;
    int length = hsbmi_count_digits(at);
    if (length == 0 || (at[length] != cursor->dialect.separator && at[length] != '\n')) {
        return hsbmi_next_field(cursor, field);
    }
    *field = (hsbmi_field){at, length, false};
    cursor->in_row = at[length] != '\n';
    cursor->at = at + length + 1;
    return true;
}

static uint32_t scan_list_row(const hsbmi_rows *rows, hsbmi_piece *piece)
{
    uint32_t count = piece->code_count;
    hsbmi_field field;
    while (next_field(&piece->cursor, &field)) {
        if (hsbmi_is_filled(field)) {
            take_field(rows, piece, field, 0, count++);
        }
    }
    return count;
}

static uint32_t take_members(const hsbmi_rows *rows, hsbmi_piece *piece, hsbmi_field cell,
                             uint32_t count)
{
    if (!*rows->pick->split) {
        take_field(rows, piece, cell, 0, count);
        return count + 1;
    }
    for (hsbmi_field part; hsbmi_next_part(&cell, rows->pick->split, &part);) {
        if (part.length > 0) {
            take_field(rows, piece, part, 0, count++);
        }
    }
    return count;
}

static int64_t find_last_field(hsbmi_cursor cursor)
{
    int64_t last = HSBMI_NO_FIELD;
    hsbmi_field field;
    for (int64_t number = 0; next_field(&cursor, &field); number++) {
        last = hsbmi_is_filled(field) ? number : last;
    }
    return last;
}

static uint32_t scan_picked_row(const hsbmi_rows *rows, hsbmi_piece *piece)
{
    const hsbmi_pick *pick = rows->pick;
    int64_t lead = pick->lead == HSBMI_LAST_FIELD ? find_last_field(piece->cursor) : pick->lead;
    uint32_t count = piece->code_count;
    if (pick->lead != HSBMI_NO_FIELD) {
        piece->codes[count++] = HSBMI_NO_ID;
    }
    hsbmi_field field;
    for (int64_t number = 0; next_field(&piece->cursor, &field); number++) {
        if (!hsbmi_is_filled(field) ||
            (pick->has_gaps && field.length == 2 && memcmp(field.text, "NA", 2) == 0 &&
             !hsbmi_is_quoted(field))) {
            continue;
        }
        if (number >= rows->field_limit) {
            piece->cursor.fault = HSBMI_FAULT_EXTRA_FIELD;
        } else if (number == lead) {
            take_field(rows, piece, field, 1, piece->code_count);
        } else if (hsbmi_is_picked(pick, number)) {
            count = take_members(rows, piece, field, count);
        }
    }
    return count;
}

static uint32_t scan_table_row(const hsbmi_rows *rows, hsbmi_piece *piece)
{
    for (int32_t column = 0; column < rows->width; column++) {
        piece->codes[piece->code_count + column] = HSBMI_NO_ID;
    }
    hsbmi_field field;
    for (int64_t number = 0; next_field(&piece->cursor, &field); number++) {
        if (hsbmi_is_filled(field) && number >= rows->field_limit) {
            piece->cursor.fault = HSBMI_FAULT_EXTRA_FIELD;
        }
        for (int32_t column = 0; hsbmi_is_filled(field) && column < rows->width; column++) {
            if (rows->fields[column] == number) {
                take_field(rows, piece, field, column, piece->code_count + column);
            }
        }
    }
    return piece->code_count + rows->width;
}

static void scan_row(const hsbmi_rows *rows, hsbmi_piece *piece)
{
    uint32_t pending_count = piece->pending_count;
    uint32_t count = rows->width  ? scan_table_row(rows, piece)
                     : rows->pick ? scan_picked_row(rows, piece)
                                  : scan_list_row(rows, piece);
    if (piece->cursor.fault) {
        piece->pending_count = pending_count;
    } else {
        piece->code_count = count;
        piece->row_ends[piece->row_count++] = count;
    }
}

static void find_known_names(const hsbmi_rows *rows, hsbmi_piece *piece)
{
    hsbmi_pending *pending = piece->pending;
    uint32_t count = piece->pending_count;
    uint32_t left = 0;
    for (uint32_t i = 0; i < count; i++) {
        if (i + 2 * AHEAD < count) {
            const hsbmi_pending *far = &pending[i + 2 * AHEAD];
            const hsbmi_pending *near = &pending[i + AHEAD];
            hsbmi_prefetch_slot(&rows->ids[far->column].dictionary, far->hash);
            hsbmi_prefetch_string(&rows->ids[near->column].dictionary, near->hash);
        }
        hsbmi_pending name = pending[i];
        hsbmi_text text = {piece->begin + name.start, name.length};
        int32_t index = hsbmi_dictionary_find(&rows->ids[name.column].dictionary, text, name.hash);
        if (index >= 0 && !name.escaped) {
            piece->codes[name.place] = ~index;
        } else {
            pending[left++] = name;
        }
    }
    piece->pending_count = left;
}

void hsbmi_scan_piece(const hsbmi_rows *rows, hsbmi_piece *piece)
{
    hsbmi_cursor *cursor = &piece->cursor;
    bool plain = rows->width == 0 && !rows->pick && cursor->dialect.separator != '\n';
    while (!cursor->fault && cursor->at < cursor->end) {
        if (plain && hsbmi_is_digit(*cursor->at)) {
            scan_number_rows(rows, piece);
        }
        if (cursor->at < cursor->end && hsbmi_start_row(cursor)) {
            scan_row(rows, piece);
        }
    }
    find_known_names(rows, piece);
}

/* A header is unlike the rows below it: it counts them, or its names are never used again. */
#include <math.h>

#include "io/survey.h"

enum {
    MOST_COUNTS = 6,
    ROWS_OF_A_HABIT = 8
};

static double largest_below(const hsbmi_rows *rows, const hsbm_names *names)
{
    double largest = -INFINITY;
    int32_t last = -1;
    for (int64_t pin = rows->offsets[1]; pin < rows->code_count; pin++) {
        /* Only integers are in the order of their values. */
        if (rows->codes[pin] > last || !hsbmi_names_are_integers(names)) {
            last = rows->codes[pin];
            largest = fmax(largest, hsbmi_name_as_number(names, last));
        }
    }
    return largest;
}

static bool are_pairs(const hsbmi_rows *rows)
{
    int64_t row = 0;
    while (row < rows->count && hsbmi_row_size(rows, row) == 2) {
        row++;
    }
    return row == rows->count;
}

bool hsbmi_first_row_counts(const hsbmi_rows *rows, const hsbm_names *names, bool spaced)
{
    int64_t size = rows->count > 2 ? hsbmi_row_size(rows, 0) : 0;
    if (size == 0 || size > MOST_COUNTS) {
        return false;
    }
    double counts[MOST_COUNTS] = {0};
    for (int64_t i = 0; i < size; i++) {
        counts[i] = hsbmi_name_as_number(names, rows->codes[i]);
        if (isnan(counts[i])) {
            return false;
        }
    }
    double below = (double)(rows->count - 1);
    double pins = (double)(rows->code_count - size);
    for (int64_t i = 0; i < size; i++) {
        /* METIS lists an edge from both ends, and hMETIS may end with the vertices' weights. */
        if (counts[i] != below && counts[i] != pins && 2 * counts[i] != pins &&
            !(i == 0 && size == 3 && counts[0] + counts[1] == below)) {
            continue;
        }
        /* A vertex may have that number, but hardly beyond all others, or beside the last. */
        double largest = largest_below(rows, names);
        if (counts[i] > largest + 1 || (spaced && i < 2 && size > 1 && size < 4 &&
                                        counts[1 - i] >= largest && !are_pairs(rows))) {
            return true;
        }
    }
    return false;
}

/* Counts the fields of each name up to 2, but for copies of the row, which joined files have. */
static bool count_uses(const hsbmi_rows *rows, int64_t row, uint8_t *uses)
{
    const int32_t *own = rows->codes + rows->offsets[row];
    int64_t size = hsbmi_row_size(rows, row);
    for (int64_t i = 0; i < size; i++) {
        uses[own[i]] = UINT8_MAX;
    }
    for (int64_t other = row + 1; other < rows->count; other++) {
        const int32_t *codes = rows->codes + rows->offsets[other];
        if (size == hsbmi_row_size(rows, other) &&
            memcmp(codes, own, (size_t)size * sizeof *own) == 0) {
            continue;
        }
        for (int64_t i = 0; i < hsbmi_row_size(rows, other); i++) {
            if (uses[codes[i]] == UINT8_MAX) {
                return false;
            }
            uses[codes[i]] += uses[codes[i]] < 2;
        }
    }
    return true;
}

/* A hyperedge too may share no vertex. That is unlikely of the widest, or of the only one so
 * narrow. */
static bool is_unusual(const hsbmi_rows *rows, int64_t row, const uint8_t *uses)
{
    int64_t size = hsbmi_row_size(rows, row);
    bool widest = true;
    bool some_recur = false;
    bool only = size == 1 || rows->count > ROWS_OF_A_HABIT;
    for (int64_t other = row + 1; other < rows->count; other++) {
        bool recurs = false;
        for (int64_t pin = rows->offsets[other]; pin < rows->offsets[other + 1]; pin++) {
            recurs |= uses[rows->codes[pin]] > 1;
        }
        some_recur |= recurs;
        widest &= hsbmi_row_size(rows, other) <= size;
        only &= recurs || hsbmi_row_size(rows, other) > size;
    }
    /* The cells of a table's header need not be split as those below are. */
    return some_recur ? widest || only || rows->pick : widest && size == 2;
}

hsbm_status hsbmi_row_stands_apart(hsbm_context *context, const hsbmi_rows *rows, int64_t row,
                                   const hsbm_names *names, bool *apart)
{
    uint8_t *uses = hsbmi_alloc_zeroed(context, names->count, 1);
    if (!uses) {
        return hsbmi_fail_memory(context);
    }
    *apart = row + 1 < rows->count && count_uses(rows, row, uses) && is_unusual(rows, row, uses);
    hsbmi_free(uses);
    return HSBM_OK;
}

#include "io/survey_sample.h"

#include <math.h>

enum {
    LEAST_FIELDS = 4096,
    /* Two fields of such a sample hold the same name some hundred times. */
    FIELDS_A_ROOT = 16
};

double hsbmi_name_as_number(const hsbm_names *names, int32_t index)
{
    if (hsbmi_names_are_integers(names)) {
        return (double)hsbmi_name_value(names, index);
    }
    hsbmi_text text = hsbmi_string_at(&names->strings, index);
    double number = 0;
    return hsbmi_parse_real(text.text, text.length, &number) ? number : NAN;
}

/* Takes a row from each `stride`, at an uneven place so as not to beat with a pattern. */
static void choose_rows(const hsbmi_rows *rows, int64_t first, int64_t stride, hsbmi_sample *sample)
{
    bool falls = true;
    bool climbs = sample->rises = true;
    for (int64_t start = first; start < rows->count; start += stride) {
        int64_t row =
            start + (int64_t)((uint64_t)start * UINT64_C(0x9E3779B97F4A7C15) >> 33) % stride;
        int64_t size = row < rows->count ? hsbmi_row_size(rows, row) : 0;
        if (size < 2 || sample->field_count + size > INT32_MAX / 4) {
            continue;
        }
        const int32_t *codes = rows->codes + rows->offsets[row];
        for (int64_t i = 1; i < size; i++) {
            sample->rises &= codes[i - 1] < codes[i];
            climbs &= codes[i - 1] <= codes[i];
            falls &= codes[i - 1] >= codes[i];
        }
        sample->rows[sample->row_count++] = row;
        sample->field_count += size;
        sample->full_rows = size > sample->width ? 1 : sample->full_rows + (size == sample->width);
        sample->width = size > sample->width ? size : sample->width;
    }
    sample->is_sorted = climbs || falls;
}

hsbmi_sample hsbmi_sample_rows(hsbmi_arena *arena, const hsbmi_rows *rows, int64_t first,
                               const hsbm_names *names)
{
    int64_t stride =
        rows->code_count / (int64_t)fmax(LEAST_FIELDS, FIELDS_A_ROOT * sqrt(names->count));
    int64_t longest = rows->count / HSBMI_LEAST_SAMPLED_ROWS;
    stride = stride < longest ? stride : longest;
    stride = stride > 1 ? stride : 1;
    hsbmi_sample sample = {.list = rows,
                           .names = names,
                           .rows = hsbmi_take(arena, rows->count / stride + 1, sizeof(int64_t))};
    if (!arena->failed) {
        choose_rows(rows, first, stride, &sample);
    }
    return sample;
}

bool hsbmi_sample_values(hsbmi_arena *arena, hsbmi_sample *sample)
{
    const hsbmi_rows *rows = sample->list;
    const hsbm_names *names = sample->names;
    int64_t most = sample->field_count < names->count ? sample->field_count : names->count;
    int bits = 65 - __builtin_clzll((uint64_t)most);
    int32_t *slots = hsbmi_take_zeroed(arena, INT64_C(1) << bits, sizeof *slots);
    sample->values = hsbmi_take(arena, most, sizeof *sample->values);
    sample->fields = hsbmi_take(arena, sample->field_count, sizeof *sample->fields);
    sample->starts = hsbmi_take_zeroed(arena, sample->row_count + 1, sizeof *sample->starts);
    for (int32_t row = 0, at = 0; !arena->failed && row < sample->row_count; row++) {
        int64_t repeats = sample->repeat_count;
        for (int64_t pin = rows->offsets[sample->rows[row]];
             pin < rows->offsets[sample->rows[row] + 1]; pin++) {
            int32_t name = rows->codes[pin];
            uint32_t slot = (uint32_t)name * 0x9E3779B1U >> (32 - bits);
            while (slots[slot] && sample->values[slots[slot] - 1].name != name) {
                slot = (slot + 1) & ((1U << bits) - 1);
            }
            if (!slots[slot]) {
                sample->values[sample->value_count] =
                    (hsbmi_sampled_value){name, 0, 0, -1, hsbmi_name_as_number(names, name)};
                slots[slot] = ++sample->value_count;
            }
            hsbmi_sampled_value *seen = &sample->values[sample->fields[at++] = slots[slot] - 1];
            seen->total++;
            sample->repeat_count += seen->last_row == row;
            sample->word_count += isnan(seen->number) != 0;
            seen->last_row = row;
        }
        sample->starts[row + 1] = at;
        sample->repeating_rows += sample->repeat_count > repeats;
    }
    return !arena->failed;
}

int64_t hsbmi_count_within_end(const hsbmi_sample *sample, bool last)
{
    const hsbmi_rows *rows = sample->list;
    const int64_t *end = sample->rows + sample->row_count;
    int32_t least = INT32_MAX;
    int32_t most = -1;
    for (const int64_t *row = sample->rows; row < end; row++) {
        int32_t code = rows->codes[rows->offsets[*row + last] - last];
        least = code < least ? code : least;
        most = code > most ? code : most;
    }
    int64_t within = 0;
    for (const int64_t *row = sample->rows; row < end && within < sample->row_count; row++) {
        for (int64_t pin = rows->offsets[*row] + !last; pin < rows->offsets[*row + 1] - last;
             pin++) {
            within += rows->codes[pin] >= least && rows->codes[pin] <= most;
        }
    }
    return within;
}

/* If a row's members were shuffled, each column would share values with the others, and no value
 * would be twice in a row. A column holds no members if it is of another kind than the rest, shares
 * far fewer values than shuffling would give, or alone runs into the members of its own row. */
#include <math.h>

#include "io/survey.h"

enum {
    LEAST_FIELDS = 4096,
    LEAST_ROWS = 64,
    /* Two fields of such a sample hold the same name some hundred times. */
    FIELDS_A_ROOT = 16,
    /* So many clashes are expected, and never missed by chance. */
    SURE_CLASHES = 8,
    ROWS_OF_A_TREND = 8
};

/* A list passes for a table by chance less than once in e^12. */
static const double SURE_NATS = 12;

typedef struct {
    int32_t name;
    int32_t total, here; /* its fields in the sample, and in the column at hand */
    int32_t last_row;
    double number;
} value;

typedef struct {
    int64_t row_count, field_count, repeat_count, repeating_rows, word_count;
    int64_t *rows, *starts;
    int32_t *fields; /* indices into `values` */
    value *values;
    int32_t value_count;
    int64_t width, full_rows;
    bool rises, is_sorted;
} sample;

typedef struct {
    int64_t count, words, fractions, distinct;
    int64_t shared,
        clashes; /* its values that other columns have; its fields that their row repeats */
    double expected_shared, variance, expected_clashes;
    double least, most, others_least, others_most;
    bool is_first, ascends, counts_rows, others_rise;
} column;

double hsbmi_name_as_number(const hsbm_names *names, int32_t index)
{
    if (hsbmi_names_are_integers(names)) {
        return (double)hsbmi_name_value(names, index);
    }
    hsbmi_text text = hsbmi_string_at(&names->strings, index);
    double number = 0;
    return hsbmi_parse_real(text.text, text.length, &number) ? number : NAN;
}

/* Takes a row from each stretch of `stride`, at an uneven place so as not to beat with a pattern.
 */
static void choose_rows(const hsbmi_rows *rows, int64_t first, int64_t stride, sample *found)
{
    bool falls = true;
    bool climbs = found->rises = true;
    for (int64_t start = first; start < rows->count; start += stride) {
        int64_t row =
            start + (int64_t)((uint64_t)start * UINT64_C(0x9E3779B97F4A7C15) >> 33) % stride;
        int64_t size = row < rows->count ? hsbmi_row_size(rows, row) : 0;
        if (size < 2 || found->field_count + size > INT32_MAX / 4) {
            continue;
        }
        const int32_t *codes = rows->codes + rows->offsets[row];
        for (int64_t i = 1; i < size; i++) {
            found->rises &= codes[i - 1] < codes[i];
            climbs &= codes[i - 1] <= codes[i];
            falls &= codes[i - 1] >= codes[i];
        }
        found->rows[found->row_count++] = row;
        found->field_count += size;
        found->full_rows = size > found->width ? 1 : found->full_rows + (size == found->width);
        found->width = size > found->width ? size : found->width;
    }
    found->is_sorted = climbs || falls;
}

static bool collect_values(hsbmi_arena *arena, const hsbmi_rows *rows, const hsbm_names *names,
                           sample *found)
{
    int64_t most = found->field_count < names->count ? found->field_count : names->count;
    int bits = 65 - __builtin_clzll((uint64_t)most);
    int32_t *slots = hsbmi_take_zeroed(arena, INT64_C(1) << bits, sizeof *slots);
    found->values = hsbmi_take(arena, most, sizeof *found->values);
    found->fields = hsbmi_take(arena, found->field_count, sizeof *found->fields);
    found->starts = hsbmi_take_zeroed(arena, found->row_count + 1, sizeof *found->starts);
    for (int32_t row = 0, at = 0; !arena->failed && row < found->row_count; row++) {
        int64_t repeats = found->repeat_count;
        for (int64_t pin = rows->offsets[found->rows[row]];
             pin < rows->offsets[found->rows[row] + 1]; pin++) {
            int32_t name = rows->codes[pin];
            uint32_t slot = (uint32_t)name * 0x9E3779B1U >> (32 - bits);
            while (slots[slot] && found->values[slots[slot] - 1].name != name) {
                slot = (slot + 1) & ((1U << bits) - 1);
            }
            if (!slots[slot]) {
                found->values[found->value_count] =
                    (value){name, 0, 0, -1, hsbmi_name_as_number(names, name)};
                slots[slot] = ++found->value_count;
            }
            value *seen = &found->values[found->fields[at++] = slots[slot] - 1];
            seen->total++;
            found->repeat_count += seen->last_row == row;
            found->word_count += isnan(seen->number) != 0;
            seen->last_row = row;
        }
        found->starts[row + 1] = at;
        found->repeating_rows += found->repeat_count > repeats;
    }
    return !arena->failed;
}

static void count_field(sample *from, int64_t row, int64_t at, column *found)
{
    value *own = &from->values[from->fields[at]];
    found->count++;
    found->distinct += own->here++ == 0;
    found->words += isnan(own->number) != 0;
    found->fractions += fabs(own->number) < 0x1p53 && own->number != (double)(int64_t)own->number;
    found->ascends &= own->number >= found->most;
    found->counts_rows &=
        own->number - (double)from->rows[row] == found->least - (double)from->rows[0] || row == 0;
    found->least = own->number < found->least ? own->number : found->least;
    found->most = own->number > found->most ? own->number : found->most;
    bool clashes = false;
    int32_t before = -1;
    for (int64_t other = from->starts[row]; other < from->starts[row + 1]; other++) {
        if (other != at) {
            clashes |= from->fields[other] == from->fields[at];
            found->others_rise &= from->values[from->fields[other]].name >= before;
            before = from->values[from->fields[other]].name;
        }
    }
    found->clashes += clashes;
}

/* The chance that shuffling would put a value both in the column and outside it. */
static double chance_of_sharing(const sample *from, const column *of, const value *one)
{
    double inside = (double)of->count / (double)from->field_count;
    if (one->total <= 2) {
        return (one->total - 1) * 2 * inside * (1 - inside);
    }
    return 1 - pow(inside, one->total) - pow(1 - inside, one->total);
}

static bool is_shared(const value *one)
{
    return one->here > 0 && one->here < one->total;
}

static column measure_column(sample *from, int64_t place)
{
    column found = {.is_first = place == 0,
                    .least = INFINITY,
                    .most = -INFINITY,
                    .others_least = INFINITY,
                    .others_most = -INFINITY,
                    .ascends = true,
                    .counts_rows = true,
                    .others_rise = true};
    for (int64_t row = 0; row < from->row_count; row++) {
        int64_t at = place < 0 ? from->starts[row + 1] - 1 : from->starts[row] + place;
        if (at < from->starts[row + 1]) {
            count_field(from, row, at, &found);
        }
    }
    for (value *one = from->values; one < from->values + from->value_count; one++) {
        if (one->here < one->total) {
            found.others_least =
                one->number < found.others_least ? one->number : found.others_least;
            found.others_most = one->number > found.others_most ? one->number : found.others_most;
        }
        if (one->total > 1) {
            double chance = chance_of_sharing(from, &found, one);
            found.shared += is_shared(one);
            found.expected_shared += chance;
            found.variance += chance * (1 - chance);
            found.expected_clashes +=
                (double)one->here * (one->total - one->here) / (double)from->row_count;
        }
    }
    return found;
}

/* The log of the odds that the column's values are shared an eighth as often as by shuffling. */
static double nats_apart(const sample *from, const column *of)
{
    double nats = 0;
    for (const value *one = from->values; one < from->values + from->value_count; one++) {
        double chance = fmin(chance_of_sharing(from, of, one), 1 - 0x1p-50);
        nats += is_shared(one) ? -log(8) : log((1 - chance / 8) / (1 - chance));
    }
    return nats;
}

static bool shares_less(const column *of)
{
    return of->expected_shared - (double)of->shared > 3 * sqrt(of->variance) + 1;
}

static bool keeps_apart(const sample *from, const column *of)
{
    /* Order alone sets columns apart, and puts a hub of every row in the same one. */
    if (from->is_sorted || from->width == 2) {
        bool is_hub = of->distinct == 1 && of->words == 0 && of->most < of->others_most;
        return of->shared == 0 && !is_hub && nats_apart(from, of) > SURE_NATS;
    }
    bool avoids_its_row = SURE_CLASHES * (double)(of->clashes + 1) <= of->expected_clashes;
    /* A leader may stand before sorted members, but what follows them is something else. */
    bool breaks_order =
        of->others_rise && !of->is_first && of->count >= LEAST_ROWS && shares_less(of);
    /* In an order that we can't see, the ends of a wide row share less. */
    double width = fmax(4, (double)from->field_count / (double)from->row_count);
    bool shares_few = (double)of->shared <= of->expected_shared / (of->clashes > 1 ? 2 : width);
    return !avoids_its_row && (breaks_order || (shares_few && nats_apart(from, of) > SURE_NATS));
}

/* A list that was drawn with replacement clashes too, but its columns are alike. */
static bool clashes_alone(const sample *from, const column *of)
{
    bool often = SURE_CLASHES * of->clashes >= of->count &&
                 10 * from->full_rows >= 9 * from->row_count && of->count < LEAST_ROWS;
    bool unlike = shares_less(of) || of->others_rise || of->ascends;
    return !from->is_sorted && of->words == 0 && of->count > 2 &&
           4 * of->clashes >= 3 * from->repeating_rows &&
           3 * (double)of->clashes >= of->expected_clashes &&
           (often || (unlike && of->clashes > 1));
}

/* Each vertex with its neighbours also counts the rows, but then the others have the same range. */
static bool numbers_rows(const sample *from, const column *of)
{
    double slack = (of->most - of->least) / 10 + (double)from->width;
    bool same_range =
        fabs(of->others_most - of->most) <= slack && fabs(of->others_least - of->least) <= slack;
    return of->counts_rows && of->count >= ROWS_OF_A_TREND && !same_range;
}

static bool is_of_another_kind(const sample *from, const column *of)
{
    int64_t others = from->field_count - of->count;
    int64_t other_words = from->word_count - of->words;
    if (of->words > 0) {
        return of->words == of->count && of->count < others && 2 * other_words < others &&
               of->shared == 0;
    }
    if (of->fractions > 0) {
        return of->shared == 0 || of->least < 0;
    }
    return of->shared == 0 && 2 * other_words >= others + (from->width > 3);
}

static hsbmi_look look_of(const column *of)
{
    if (of->distinct == 1) {
        return HSBMI_CONSTANT;
    }
    if (of->words > 0) {
        return HSBMI_OWN_IDS;
    }
    if (of->counts_rows) {
        return HSBMI_ROW_NUMBERS;
    }
    bool late = of->least > 1000 && (of->shared == 0 || of->least > 1e8);
    return of->ascends || late ? HSBMI_TIMES : HSBMI_WEIGHTS;
}

static void judge_columns(sample *from, hsbmi_survey *survey)
{
    column found[HSBMI_SURVEYED + 1] = {{0}};
    bool odd[HSBMI_SURVEYED + 1] = {false};
    bool some_are_whole = false;
    for (int i = 0; i <= HSBMI_SURVEYED; i++) {
        bool is_last = i == HSBMI_SURVEYED;
        if (is_last ? survey->is_table && from->width <= HSBMI_SURVEYED : i >= from->width) {
            continue;
        }
        column *one = &found[i];
        *one = measure_column(from, is_last ? -1 : i);
        if (10 * one->count >= 9 * from->row_count) {
            odd[i] =
                is_of_another_kind(from, one) || keeps_apart(from, one) || numbers_rows(from, one);
            some_are_whole |= one->words + one->fractions == 0;
            survey->has_lone_column |= one->shared == 0;
        } else {
            one->count = 0;
        }
        for (value *used = from->values; used < from->values + from->value_count; used++) {
            used->here = 0;
        }
    }
    for (int i = 0; i <= HSBMI_SURVEYED; i++) {
        odd[i] |= some_are_whole && found[i].count > 0 && found[i].words == 0 &&
                  8 * found[i].fractions >= found[i].count;
        survey->odd_count += odd[i];
    }
    for (int i = HSBMI_SURVEYED; i >= 0; i--) {
        if (survey->odd_count == 0 && clashes_alone(from, &found[i])) {
            odd[i] = ++survey->odd_count;
        }
        survey->looks[i] = odd[i] ? look_of(&found[i]) : HSBMI_MEMBERS;
    }
}

static void find_repeats(const sample *from, hsbmi_survey *survey)
{
    survey->repeats = survey->is_table && from->width > 2 && from->row_count > 2 &&
                      4 * from->repeat_count >= from->field_count;
    int32_t common = 0;
    for (const value *one = from->values; one < from->values + from->value_count; one++) {
        common += one->total > 1;
    }
    survey->binary = common <= 2;
    survey->odd_count += survey->repeats && survey->odd_count == 0;
}

hsbm_status hsbmi_survey_columns(hsbm_context *context, const hsbmi_rows *rows, int64_t first,
                                 const hsbm_names *names, bool trusts_order, hsbmi_survey *survey)
{
    int64_t stride =
        rows->code_count / (int64_t)fmax(LEAST_FIELDS, FIELDS_A_ROOT * sqrt(names->count));
    stride = stride < rows->count / LEAST_ROWS ? stride : rows->count / LEAST_ROWS;
    stride = stride > 1 ? stride : 1;
    hsbmi_arena arena = {.context = context};
    sample found = {.rows = hsbmi_take(&arena, rows->count / stride + 1, sizeof *found.rows)};
    if (!arena.failed) {
        choose_rows(rows, first, stride, &found);
    }
    *survey = (hsbmi_survey){.width = found.width,
                             .rises = found.rises,
                             .is_table = 10 * found.full_rows >= 9 * found.row_count};
    /* Two columns of integers could be anything, and are most often pairs. */
    bool trusted =
        hsbmi_names_are_integers(names) && (found.width == 2 || (trusts_order && found.rises));
    if (found.row_count > 1 && !trusted && collect_values(&arena, rows, names, &found)) {
        judge_columns(&found, survey);
        find_repeats(&found, survey);
    }
    hsbm_status status = arena.failed ? hsbmi_fail_memory(context) : HSBM_OK;
    hsbmi_arena_free(&arena);
    return status;
}

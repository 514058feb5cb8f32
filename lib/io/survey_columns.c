/* If a row's members were shuffled, each column would share values with the others, and no value
 * would be twice in a row. A column holds no members if it is of another kind than the rest, shares
 * far fewer values than shuffling would give, or alone runs into the members of its own row. */
#include <math.h>

#include "io/survey_sample.h"

enum {
    LEAST_ROWS = HSBMI_LEAST_SAMPLED_ROWS,
    /* So many clashes are expected, and never missed by chance. */
    SURE_CLASHES = 8,
    ROWS_OF_A_TREND = 8
};

/* A list passes for a table by chance less than once in e^12. */
static const double SURE_NATS = 12;

typedef hsbmi_sample sample;
typedef hsbmi_sampled_value value;

typedef struct {
    int64_t count, words, fractions, distinct;
    int64_t shared;  /* its values that other columns have */
    int64_t clashes; /* its fields that their row repeats */
    double expected_shared, variance, expected_clashes;
    double least, most, others_least, others_most;
    bool is_first, ascends, counts_rows, others_rise;
} column;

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

/* A numbering of its own would run into the others' where their ranges overlap. Ids from one stock
 * may fill each other's gaps, as along a loose path. This is the log of the odds for that. */
static double nats_interleaved(const sample *from, const column *of)
{
    int64_t inside = 0;
    for (const value *one = from->values; one < from->values + from->value_count; one++) {
        inside += one->here > 0 && one->number > of->others_least && one->number < of->others_most;
    }
    if (inside == 0 || of->shared > 0 || of->fractions > 0) {
        return 0;
    }
    double taken = (double)(from->value_count - of->distinct);
    return -(double)inside * log1p(-fmin(taken / (of->others_most - of->others_least + 1), 0.5));
}

/* The log of the odds that the column's values are shared an eighth as often as by shuffling. */
static double nats_apart(const sample *from, const column *of)
{
    double nats = -nats_interleaved(from, of);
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

static bool avoids_its_row(const column *of)
{
    return SURE_CLASHES * (double)(of->clashes + 1) <= of->expected_clashes;
}

static bool keeps_apart(const sample *from, const column *of)
{
    /* Order alone makes columns share less. */
    if (from->is_sorted || from->width == 2) {
        return (of->shared == 0 || of->distinct == 1) && nats_apart(from, of) > SURE_NATS;
    }
    /* In an order that we can't see, the ends of a wide row share less. */
    double width = fmax(4, (double)from->field_count / (double)from->row_count);
    bool shares_few = (double)of->shared <= of->expected_shared / (of->clashes > 1 ? 2 : width);
    return !avoids_its_row(of) && shares_few && nats_apart(from, of) > SURE_NATS;
}

/* A leader may stand before sorted members, but what follows them is something else. */
static bool breaks_order(const sample *from, const column *of)
{
    return !from->is_sorted && from->width > 2 && of->others_rise && !of->is_first &&
           of->count >= LEAST_ROWS && shares_less(of) && !avoids_its_row(of);
}

/* Small weights and late times keep a row sorted by lying beyond its members. Among sorted members,
 * the chance that no other field reaches into an end's range falls by about a nat a row. */
static bool lies_beyond(const sample *from, bool last)
{
    return from->is_sorted &&
           (double)(from->row_count - 8 * hsbmi_count_within_end(from, last)) > SURE_NATS;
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

/* Rows in the order of a member ascend too, but then the others have the same range. */
static bool orders_rows(const sample *from, const column *of)
{
    double slack = (of->most - of->least) / 10 + (double)from->width;
    bool same_range =
        fabs(of->others_most - of->most) <= slack && fabs(of->others_least - of->least) <= slack;
    bool trends = of->counts_rows || (of->ascends && !from->is_sorted && !avoids_its_row(of));
    return trends && of->distinct >= ROWS_OF_A_TREND && !same_range;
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

/* A constant that is no id would run into the ids, or lie off their range. One that just completes
 * an unbroken count is a vertex in every hyperedge, unless it is a 0 before them all. */
static bool is_hub(const sample *from, const column *of)
{
    const hsbm_names *names = from->names;
    if (of->distinct > 1 || !hsbmi_names_count_from(names, names->first) || of->least < 1) {
        return false;
    }
    double code = of->least - (double)names->first;
    int64_t uses = 0;
    for (int64_t pin = 0; pin < from->list->code_count; pin++) {
        uses += from->list->codes[pin] == code;
    }
    return uses <= from->list->count;
}

static bool holds_no_members(const sample *from, const column *of, const bool beyond[2],
                             bool is_last)
{
    return ((of->is_first && beyond[0]) || (is_last && beyond[1]) || is_of_another_kind(from, of) ||
            keeps_apart(from, of) || orders_rows(from, of)) &&
           !is_hub(from, of);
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

static bool most_rows_reach(const sample *from, int place)
{
    int64_t short_rows = 0;
    for (int64_t row = 0; row < from->row_count && 10 * short_rows <= from->row_count; row++) {
        short_rows += from->starts[row + 1] - from->starts[row] <= place;
    }
    return 10 * short_rows <= from->row_count;
}

static void judge_columns(sample *from, const bool beyond[2], hsbmi_survey *survey)
{
    column found[HSBMI_SURVEYED + 1] = {{0}};
    bool odd[HSBMI_SURVEYED + 1] = {false};
    /* Ragged rows, or pairs, of nothing but fractions may hold codes such as 250.1. */
    bool fractions_measure = survey->is_table && from->width > 2;
    for (int i = 0; i <= HSBMI_SURVEYED; i++) {
        bool is_last = i == HSBMI_SURVEYED;
        if (is_last ? survey->is_table && from->width <= HSBMI_SURVEYED
                    : !most_rows_reach(from, i)) {
            continue;
        }
        column *one = &found[i];
        *one = measure_column(from, is_last ? -1 : i);
        odd[i] = holds_no_members(from, one, beyond, is_last || i == from->width - 1);
        fractions_measure |= one->words + one->fractions == 0;
        survey->has_lone_column |= one->shared == 0;
        for (value *used = from->values; used < from->values + from->value_count; used++) {
            used->here = 0;
        }
    }
    for (int i = 0; i <= HSBMI_SURVEYED; i++) {
        odd[i] |= fractions_measure && found[i].count > 0 && found[i].words == 0 &&
                  8 * found[i].fractions >= found[i].count;
        survey->odd_count += odd[i];
    }
    /* An odd column would make the others look so by these two. */
    for (int i = HSBMI_SURVEYED; i >= 0; i--) {
        if (survey->odd_count == 0 &&
            (clashes_alone(from, &found[i]) || breaks_order(from, &found[i]))) {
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

static bool all_rise(const hsbmi_rows *rows)
{
    for (int64_t row = 0; row < rows->count; row++) {
        for (int64_t pin = rows->offsets[row] + 1; pin < rows->offsets[row + 1]; pin++) {
            if (rows->codes[pin - 1] >= rows->codes[pin]) {
                return false;
            }
        }
    }
    return true;
}

hsbm_status hsbmi_survey_columns(hsbm_context *context, const hsbmi_rows *rows, int64_t first,
                                 const hsbm_names *names, bool trusts_order, hsbmi_survey *survey)
{
    hsbmi_arena arena = {.context = context};
    sample found = hsbmi_sample_rows(&arena, rows, first, names);
    bool beyond[2] = {lies_beyond(&found, false), lies_beyond(&found, true)};
    bool integers = hsbmi_names_are_integers(names);
    /* The sample may have missed the few rows in which a weight passes a member. */
    *survey = (hsbmi_survey){.width = found.width,
                             .is_table = 10 * found.full_rows >= 9 * found.row_count,
                             .is_trusted = trusts_order && integers && found.rises &&
                                           (!(beyond[0] || beyond[1]) || all_rise(rows))};
    /* Two columns of integers could be anything, and are most often pairs. */
    if (found.row_count > 1 && !survey->is_trusted && !(integers && found.width == 2) &&
        hsbmi_sample_values(&arena, &found)) {
        judge_columns(&found, beyond, survey);
        find_repeats(&found, survey);
    }
    hsbm_status status = arena.failed ? hsbmi_fail_memory(context) : HSBM_OK;
    hsbmi_arena_free(&arena);
    return status;
}

/* Tables with a hyperedge a row: some columns hold its members, and one perhaps its weight. */
#include "io/dataset.h"
#include "io/doubts.h"

typedef struct {
    int32_t header;  /* the row of headings, or -1 */
    int32_t titles;  /* the rows above the data, if there are no headings */
    int64_t pair[2]; /* the columns source and target, or -1 */
    bool has_index;
    hsbmi_pick pick;
} plan;

/* A list of words may hold "from" and "to" too, but then its rows differ in length. */
static int32_t find_pair_header(const hsbmi_head *head, int64_t columns[2])
{
    static const hsbmi_heading wanted[] = {{"", "source from src"}, {"", "target to dst"}};
    int32_t header = hsbmi_find_header(head, wanted, columns);
    int32_t short_rows = 0;
    for (int32_t i = header + 1; header >= 0 && i < head->count; i++) {
        short_rows += head->rows[i].width <= columns[0] || head->rows[i].width <= columns[1];
    }
    bool titled = header <= 1 || head->rows[header - 1].filled < head->rows[header].filled;
    return titled && 2 * short_rows < head->count - header ? header : -1;
}

/* pandas and R leave the heading of their index empty, or out. An index that names the rows may be
 * the vertices, so it counts only where the other headings say that they hold members. */
static int32_t find_index_header(const hsbmi_head *head)
{
    int32_t header = 0;
    while (header + 1 < head->count && head->rows[header].width == 1) {
        header++;
    }
    const hsbmi_head_row *row = &head->rows[header];
    hsbmi_field corner = hsbmi_head_field(row, 0);
    bool blank = (corner.length == 0 && row->filled == row->width - 1) ||
                 hsbmi_is_word(corner.text, corner.length, "Unnamed: 0");
    if (header + 1 >= head->count || !(blank || hsbmi_count_unheaded(head, header))) {
        return -1;
    }
    bool numbered = true;
    int32_t gaps = 0;
    for (int32_t i = header + 1; i < head->count; i++) {
        if (blank && head->rows[i].width > row->width) {
            return -1;
        }
        bool is_gap = hsbmi_head_field(&head->rows[i], 0).length == 0;
        gaps += is_gap;
        numbered &= is_gap || head->rows[i].starts_with_integer;
    }
    if (2 * gaps >= head->count - header - 1) {
        return -1;
    }
    hsbmi_field last = hsbmi_head_field(row, row->width - 1);
    bool series =
        hsbmi_counts_members(row) && last.length > 0 && hsbmi_is_digit(last.text[last.length - 1]);
    return series || (numbered && row->integers == 0) ? header : -1;
}

static plan find_known_header(const hsbmi_source *source, const hsbmi_head *head)
{
    plan found = {.header = -1};
    if (source->options->header != HSBM_HEADER_ABSENT && head->count > 0) {
        found.header = find_pair_header(head, found.pair);
        if (found.header >= 0) {
            return found;
        }
        found.header = find_index_header(head);
        found.has_index = found.header >= 0;
    }
    found.pair[0] = found.pair[1] = -1;
    return found;
}

bool hsbmi_has_members_header(const hsbmi_source *source, const hsbmi_head *head)
{
    return find_known_header(source, head).header >= 0;
}

/* The first column that the options give by its heading, or NULL. */
static const char *first_heading(const hsbm_io_options *options)
{
    for (int64_t i = 0; i < options->member_count; i++) {
        if (hsbmi_column_number(options->member_columns[i].text) < 0) {
            return options->member_columns[i].text;
        }
    }
    const char *weight = options->weight_column;
    return *weight && hsbmi_column_number(weight) < 0 && strcmp(weight, "last") != 0 ? weight
                                                                                     : NULL;
}

static hsbm_status plan_header(const hsbmi_source *source, const hsbmi_head *head, plan *found)
{
    const hsbm_io_options *options = source->options;
    const char *heading = first_heading(options);
    *found = find_known_header(source, head);
    if (heading) {
        int32_t header =
            options->header == HSBM_HEADER_ABSENT ? -1 : hsbmi_find_header_with(head, heading);
        *found = header == found->header ? *found : (plan){.header = header, .pair = {-1, -1}};
        return header < 0 ? hsbmi_fail_column(source, head, heading) : HSBM_OK;
    }
    if (found->header < 0 && options->header != HSBM_HEADER_ABSENT) {
        found->titles = hsbmi_count_words_above_numbers(head);
        found->titles +=
            found->titles == 0 && options->header == HSBM_HEADER_PRESENT && head->count > 0;
        /* A title is narrower than the rows below it. */
        if (found->titles > 0 && found->titles < head->count &&
            head->rows[found->titles - 1].width == head->rows[found->titles].width) {
            found->header = found->titles - 1;
        }
    }
    return HSBM_OK;
}

static hsbm_status mark_column(hsbm_context *context, hsbmi_pick *pick, int64_t column)
{
    int64_t before = pick->mark_count;
    bool *marks = hsbmi_grow(context, pick->marks, &pick->mark_count, column + 1, sizeof *marks);
    if (!marks) {
        return hsbmi_fail_memory(context);
    }
    memset(marks + before, 0, (size_t)(pick->mark_count - before));
    marks[column] = true;
    pick->marks = marks;
    return HSBM_OK;
}

static bool has_column(const hsbmi_head *head, int64_t column)
{
    hsbmi_cursor cursor = head->start;
    while (column >= 0 && hsbmi_next_row(&cursor)) {
        hsbmi_field field;
        for (int64_t number = 0; hsbmi_next_field(&cursor, &field); number++) {
            if (number >= column && hsbmi_is_filled(field)) {
                return true;
            }
        }
    }
    return cursor.fault;
}

static hsbm_status plan_members(const hsbmi_source *source, const hsbmi_head *head, plan *found)
{
    const hsbm_io_options *options = source->options;
    hsbmi_pick *pick = &found->pick;
    hsbm_status status = HSBM_OK;
    for (int64_t i = 0; status == HSBM_OK && i < options->member_count; i++) {
        const char *given = options->member_columns[i].text;
        int64_t column = hsbmi_find_column(head, found->header, given, "");
        if (!has_column(head, column)) {
            return hsbmi_fail_column(source, head, given);
        }
        if (column == pick->lead) {
            return hsbmi_fail(source->context, HSBM_ERROR_ARGUMENT,
                              "the members and the weights need different columns");
        }
        bool is_range = hsbmi_column_number(given) == column && given[strlen(given) - 1] == '-';
        pick->rest = is_range && column < pick->rest ? column : pick->rest;
        status = mark_column(source->context, pick, column);
    }
    for (int i = 0; status == HSBM_OK && options->member_count == 0 && found->pair[0] >= 0 && i < 2;
         i++) {
        status = mark_column(source->context, pick, found->pair[i]);
    }
    if (status == HSBM_OK && !pick->marks) {
        pick->rest = found->has_index;
        if (*pick->split && has_column(head, pick->rest + 1 + (pick->lead != HSBMI_NO_FIELD))) {
            return hsbmi_fail_at(source, NULL,
                                 "it has several columns; say which to split with --member-column");
        }
    }
    return status;
}

static hsbm_status plan_columns(const hsbmi_source *source, const hsbmi_head *head, plan *found)
{
    const hsbm_io_options *options = source->options;
    const char *weight = options->weight_column;
    bool by_header = options->member_count == 0 && found->header >= 0;
    found->pick = (hsbmi_pick){
        .rest = INT64_MAX,
        .lead = *weight || by_header ? hsbmi_find_column(head, found->header, weight, "weight")
                                     : HSBMI_NO_FIELD,
        .split = options->split,
        .has_gaps = found->header >= 0 &&
                    hsbmi_is_quoted(hsbmi_head_field(&head->rows[found->header],
                                                     head->rows[found->header].width - 1))};
    if (found->pick.lead < 0 && strcmp(weight, "last") == 0) {
        found->pick.lead = HSBMI_LAST_FIELD;
    } else if (*weight && !has_column(head, found->pick.lead)) {
        return hsbmi_fail_column(source, head, weight);
    }
    return plan_members(source, head, found);
}

static void start_rows(const hsbmi_source *source, const hsbmi_head *head, const plan *found,
                       hsbmi_rows *rows)
{
    if (found->header >= 0) {
        hsbmi_start_table(source, head, found->header, 0, rows);
        int64_t others = 0;
        for (int64_t column = found->has_index; column < rows->field_limit; column++) {
            others += !hsbmi_is_picked(&found->pick, column) && column != found->pick.lead;
        }
        others -= others > 0 && found->pick.lead == HSBMI_LAST_FIELD;
        hsbmi_notice_count(source->notices, others, "other column was", "other columns were",
                           " ignored");
    } else {
        hsbmi_rows_start(source, hsbmi_head_skip(head, found->titles), 0, rows);
        rows->field_limit = INT64_MAX;
        hsbmi_notice_titles(source, head, found->titles);
    }
    rows->pick = &found->pick;
    rows->ids[0].whole = true;
}

static hsbm_status read_rows(const hsbmi_source *source, hsbmi_rows *rows, double **weights,
                             hsbm_names **vertices)
{
    hsbm_status status = hsbmi_rows_read(source, rows);
    status = status == HSBM_OK ? hsbmi_doubt_total(source, rows) : status;
    if (status == HSBM_OK && rows->pick->lead != HSBMI_NO_FIELD) {
        *weights = hsbmi_alloc(source->context, rows->count, sizeof **weights);
        status = *weights ? hsbmi_take_leads(source, rows, 1, *weights)
                          : hsbmi_fail_memory(source->context);
    }
    if (status != HSBM_OK) {
        return status;
    }
    if (rows->code_count == 0) {
        return hsbmi_fail_at(source, NULL, "the table has no members");
    }
    return hsbmi_ids_finish(source->context, &rows->ids[0], hsbmi_rows_column(rows, 0), vertices);
}

hsbm_status hsbmi_read_members(hsbmi_source *source, const hsbmi_head *head, hsbm_dataset *dataset)
{
    hsbmi_describe(dataset, "table with a hyperedge a row", head);
    plan found;
    hsbmi_rows rows = {0};
    double *weights = NULL;
    hsbm_status status = plan_header(source, head, &found);
    status = status == HSBM_OK ? plan_columns(source, head, &found) : status;
    if (status == HSBM_OK) {
        start_rows(source, head, &found, &rows);
        status = read_rows(source, &rows, &weights, &dataset->vertices);
    }
    if (status == HSBM_OK) {
        status = hsbmi_doubt_list(source, head, found.header >= 0 ? found.header + 1 : found.titles,
                                  &rows, dataset->vertices);
    }
    if (status == HSBM_OK) {
        hsbmi_notice_comments(source, &rows);
        status = hsbmi_adopt_rows(source, &rows, weights, dataset);
    } else {
        hsbmi_free(weights);
    }
    hsbmi_free(found.pick.marks);
    hsbmi_rows_free(&rows);
    return status;
}

/* hsbm_compare: the table of overlaps, and the adjusted Rand index. */
#include "data/compare.h"

#include "core/batches.h"
#include "data/partition.h"

/* Lists the found labels one true block after another. `places` ends as the rows' ends. */
static hsbm_status group_by_row(hsbm_context *context, const hsbm_partition *truth,
                                const hsbm_partition *found, hsbmi_overlaps *table, int32_t *places,
                                int32_t *grouped)
{
    for (int32_t v = 0; v < truth->vertex_count; v++) {
        if (truth->labels[v] != HSBM_UNASSIGNED) {
            table->row_sizes[truth->labels[v]]++;
        }
    }
    for (int32_t row = 0; row < table->rows; row++) {
        places[row] = table->total;
        table->total += table->row_sizes[row];
    }
    hsbm_status status = HSBM_OK;
    for (int32_t v = 0; v < truth->vertex_count && status == HSBM_OK; v++) {
        if (truth->labels[v] != HSBM_UNASSIGNED) {
            grouped[places[truth->labels[v]]++] = found->labels[v];
        }
        status = hsbmi_progress_at(context, "comparing", v, truth->vertex_count);
    }
    return status;
}

/* `ends` holds, for each column, one more than the index of its latest cell. */
static hsbm_status count_cells(hsbm_context *context, const int32_t *grouped, int32_t *ends,
                               hsbmi_overlaps *table)
{
    hsbm_status status = HSBM_OK;
    int32_t cell_count = 0;
    int32_t next = 0;
    for (int32_t row = 0; row < table->rows && status == HSBM_OK; row++) {
        int32_t first = table->starts[row] = cell_count;
        for (int32_t end = next + table->row_sizes[row]; next < end && status == HSBM_OK; next++) {
            int32_t column = grouped[next];
            status = hsbmi_progress_at(context, "comparing", next, table->total);
            if (column == HSBM_UNASSIGNED) {
                table->unassigned++;
                continue;
            }
            if (ends[column] <= first) {
                table->cells[cell_count] = (hsbmi_cell){column, 0};
                ends[column] = ++cell_count;
            }
            table->cells[ends[column] - 1].count++;
            table->column_sizes[column]++;
        }
    }
    table->starts[table->rows] = cell_count;
    return status;
}

hsbm_status hsbmi_tabulate(hsbmi_arena *arena, const hsbm_partition *truth,
                           const hsbm_partition *found, hsbmi_overlaps *table)
{
    int64_t pairs = (int64_t)truth->k * found->k;
    int32_t n = truth->vertex_count;
    *table = (hsbmi_overlaps){.rows = truth->k, .columns = found->k};
    table->row_sizes = hsbmi_take_zeroed(arena, truth->k, sizeof(int32_t));
    table->column_sizes = hsbmi_take_zeroed(arena, found->k, sizeof(int32_t));
    table->starts = hsbmi_take(arena, (int64_t)truth->k + 1, sizeof(int32_t));
    table->cells = hsbmi_take(arena, pairs < n ? pairs : n, sizeof(hsbmi_cell));
    int32_t *grouped = hsbmi_take(arena, n, sizeof(int32_t));
    int32_t *ends = hsbmi_take_zeroed(arena, found->k, sizeof(int32_t));
    if (arena->failed) {
        return hsbmi_fail_memory(arena->context);
    }
    hsbm_status status = group_by_row(arena->context, truth, found, table, table->starts, grouped);
    return status == HSBM_OK ? count_cells(arena->context, grouped, ends, table) : status;
}

static int64_t pairs_among(int64_t count)
{
    return count * (count - 1) / 2;
}

static int64_t pairs_within(const int32_t *sizes, int32_t count)
{
    int64_t pairs = 0;
    for (int32_t i = 0; i < count; i++) {
        pairs += pairs_among(sizes[i]);
    }
    return pairs;
}

static double adjusted_rand_index(const hsbmi_overlaps *table)
{
    int64_t both = 0;
    for (int32_t i = 0; i < table->starts[table->rows]; i++) {
        both += pairs_among(table->cells[i].count);
    }
    int64_t in_truth = pairs_within(table->row_sizes, table->rows);
    int64_t in_found = pairs_within(table->column_sizes, table->columns);
    if (both == in_truth && both == in_found) {
        return 1;
    }
    double chance = (double)in_truth * (double)in_found / (double)pairs_among(table->total);
    return ((double)both - chance) / ((double)(in_truth + in_found) / 2 - chance);
}

static hsbm_status measure_table(hsbmi_arena *arena, const hsbmi_overlaps *table,
                                 hsbm_measure measure, double *value)
{
    if (table->total == 0) {
        return hsbmi_fail(arena->context, HSBM_ERROR_ARGUMENT,
                          "no vertex has a true block, so there is nothing to compare");
    }
    if (measure == HSBM_MEASURE_ARI) {
        *value = adjusted_rand_index(table);
        return HSBM_OK;
    }
    return measure == HSBM_MEASURE_AMI ? hsbmi_adjusted_information(arena, table, value)
                                       : hsbmi_best_renaming(arena, table, measure, value, NULL);
}

hsbm_status hsbmi_match_blocks(hsbm_context *context, const hsbm_partition *truth,
                               const hsbm_partition *found, int32_t *names)
{
    hsbmi_arena arena = {.context = context};
    hsbmi_overlaps table;
    hsbm_status status = hsbmi_tabulate(&arena, truth, found, &table);
    if (status == HSBM_OK) {
        status = hsbmi_best_renaming(&arena, &table, HSBM_MEASURE_ACCURACY, &(double){0}, names);
    }
    hsbmi_arena_free(&arena);
    return status;
}

hsbm_status hsbm_compare(hsbm_context *context, const hsbm_partition *truth,
                         const hsbm_partition *found, hsbm_measure measure, double *value)
{
    if (!context || !truth || !found || !value) {
        return hsbmi_fail_null(context, "context, truth, found and value");
    }
    if (measure < HSBM_MEASURE_ACCURACY || measure > HSBM_MEASURE_AMI) {
        return hsbmi_fail(context, HSBM_ERROR_ARGUMENT, "there is no measure %d", measure);
    }
    if (truth->vertex_count != found->vertex_count) {
        return hsbmi_fail(context, HSBM_ERROR_ARGUMENT,
                          "the true partition has %d vertices, but the found one has %d",
                          truth->vertex_count, found->vertex_count);
    }
    hsbmi_arena arena = {.context = context};
    hsbmi_overlaps table;
    hsbmi_enter(context);
    hsbm_status status = hsbmi_tabulate(&arena, truth, found, &table);
    if (status == HSBM_OK) {
        status = measure_table(&arena, &table, measure, value);
    }
    hsbmi_leave(context);
    hsbmi_arena_free(&arena);
    return status;
}

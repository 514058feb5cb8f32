/* Adjusted mutual information (Vinh, Epps and Bailey).
 *
 * With f(x) = x log x, n times the mutual information is the sum of f over the cells, plus terms
 * that depend on the block sizes alone and cancel in the adjustment. By chance a cell is
 * hypergeometric, and its expected f depends only on the two sizes. */
#include <math.h>

#include "core/batches.h"
#include "core/context.h"
#include "data/compare.h"

/* The terms fall faster than geometrically, so the rest adds less than rounding does. */
static const double negligible_chance = 1e-18;

typedef struct {
    int32_t size, blocks;
} size_class;

typedef struct {
    double total;
    size_class *rows, *columns;
    int32_t column_count;
    double *sums; /* one for each class of rows */
} expectation;

static double x_log_x(double x)
{
    return x > 1 ? x * log(x) : 0;
}

static double sum_x_log_x(const int32_t *sizes, int32_t count)
{
    double sum = 0;
    for (int32_t i = 0; i < count; i++) {
        sum += x_log_x(sizes[i]);
    }
    return sum;
}

/* Walks out from the mode by the ratios of neighbouring chances, so it needs no factorials. */
static double expected_cell(double row, double column, double total)
{
    double outside = total - row - column;
    double mode = floor((row + 1) * (column + 1) / (total + 2));
    double mass = 1;
    double sum = x_log_x(mode);
    for (int32_t step = -1; step <= 1; step += 2) {
        double x = mode;
        double chance = 1;
        while (chance > negligible_chance) {
            chance *= step > 0 ? (row - x) * (column - x) / ((x + 1) * (outside + x + 1))
                               : x * (outside + x) / ((row - x + 1) * (column - x + 1));
            x += step;
            mass += chance;
            sum += chance * x_log_x(x);
        }
    }
    return sum / mass;
}

static void expect_rows(void *job, hsbmi_task task)
{
    const expectation *self = job;
    size_class row = self->rows[task.begin];
    double sum = 0;
    for (int32_t i = 0; i < self->column_count; i++) {
        size_class column = self->columns[i];
        sum += column.blocks * expected_cell(row.size, column.size, self->total);
    }
    self->sums[task.begin] = row.blocks * sum;
}

/* Lists the distinct sizes above 1, since a block of one adds nothing. `tally` is zero before and
 * after. */
static int32_t classify_sizes(const int32_t *sizes, int32_t count, int32_t *tally,
                              size_class *classes)
{
    for (int32_t i = 0; i < count; i++) {
        tally[sizes[i]] += sizes[i] > 1;
    }
    int32_t class_count = 0;
    for (int32_t i = 0; i < count; i++) {
        if (tally[sizes[i]] > 0) {
            classes[class_count++] = (size_class){sizes[i], tally[sizes[i]]};
            tally[sizes[i]] = 0;
        }
    }
    return class_count;
}

static hsbm_status expect_cells(hsbmi_arena *arena, const hsbmi_overlaps *table, double *expected)
{
    expectation job = {.total = table->total};
    job.rows = hsbmi_take(arena, table->rows, sizeof(size_class));
    job.columns = hsbmi_take(arena, table->columns, sizeof(size_class));
    job.sums = hsbmi_take_zeroed(arena, table->rows, sizeof(double));
    int32_t *tally = hsbmi_take_zeroed(arena, (int64_t)table->total + 1, sizeof(int32_t));
    if (arena->failed) {
        return hsbmi_fail_memory(arena->context);
    }
    int32_t row_count = classify_sizes(table->row_sizes, table->rows, tally, job.rows);
    job.column_count = classify_sizes(table->column_sizes, table->columns, tally, job.columns);
    hsbm_status status =
        hsbmi_parallel_batches(arena->context, "comparing", row_count, 1, expect_rows, &job);
    for (int32_t i = 0; i < row_count; i++) {
        *expected += job.sums[i];
    }
    return status;
}

/* True if each cell of two or more vertices fills its row and its column, and no other block has
 * two. The adjustment can then be 0 / 0. */
static bool are_identical(const hsbmi_overlaps *table)
{
    int64_t unmatched = 0;
    for (int32_t column = 0; column < table->columns; column++) {
        unmatched += table->column_sizes[column] > 1;
    }
    for (int32_t row = 0; row < table->rows; row++) {
        int32_t size = table->row_sizes[row];
        if (size > 1 && table->starts[row + 1] > table->starts[row]) {
            hsbmi_cell cell = table->cells[table->starts[row]];
            unmatched += cell.count == size && table->column_sizes[cell.column] == size ? -1 : 1;
        } else {
            unmatched += size > 1;
        }
    }
    return unmatched == 0;
}

hsbm_status hsbmi_adjusted_information(hsbmi_arena *arena, const hsbmi_overlaps *table,
                                       double *value)
{
    double expected = 0;
    hsbm_status status = expect_cells(arena, table, &expected);
    if (status != HSBM_OK) {
        return status;
    }
    double observed = 0;
    for (int32_t i = 0; i < table->starts[table->rows]; i++) {
        observed += x_log_x(table->cells[i].count);
    }
    double ideal = (sum_x_log_x(table->row_sizes, table->rows) +
                    sum_x_log_x(table->column_sizes, table->columns)) /
                   2;
    *value = are_identical(table) ? 1 : (observed - expected) / (ideal - expected);
    return HSBM_OK;
}

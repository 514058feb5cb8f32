/* The best one-to-one renaming, by shortest augmenting paths over the non-zero overlaps.
 *
 * Accuracy is an assignment problem: a cell costs minus its count, a path's length is the sum of
 * its reduced costs, and each column has a price. Gamma is the bottleneck form of the same: a cell
 * costs minus its share of the row, and a path is as long as its dearest cell. A row may also go
 * without a column, at cost 0. */
#include <math.h>

#include "core/context.h"
#include "core/heap.h"
#include "data/compare.h"

enum {
    NONE = -1
};

typedef struct {
    double price, distance;
    int32_t row, cell;           /* its match, or NONE */
    int32_t from_row, from_cell; /* how the current search reached it */
    int32_t search;              /* the last search that reached it, from 1 */
    bool settled;
} column_state;

typedef struct {
    const hsbmi_overlaps *table;
    bool bottleneck;
    double worst_cost; /* of the matching so far, for gamma */
    column_state *columns;
    int32_t *column_of_row;
    hsbmi_heap heap;
    int32_t *settled;
    int32_t settled_count, search;
    /* The shortest path so far ends with `end_row` taking `end_cell`, or going without. */
    double shortest;
    int32_t end_row, end_cell;
} matching;

/* The length of a path that reaches `row` at `distance` and goes on through `cell`. */
static double extend(const matching *self, int32_t row, double distance, hsbmi_cell cell)
{
    return self->bottleneck ? fmax(distance, -(double)cell.count / self->table->row_sizes[row])
                            : distance - cell.count - self->columns[cell.column].price;
}

static void offer_end(matching *self, double length, int32_t row, int32_t cell)
{
    if (length < self->shortest) {
        self->shortest = length;
        self->end_row = row;
        self->end_cell = cell;
    }
}

static void scan_row(matching *self, int32_t row, double distance)
{
    const hsbmi_overlaps *table = self->table;
    offer_end(self, self->bottleneck ? 0 : distance, row, NONE);
    for (int32_t cell = table->starts[row]; cell < table->starts[row + 1]; cell++) {
        double length = extend(self, row, distance, table->cells[cell]);
        if (length >= self->shortest) {
            continue;
        }
        column_state *column = &self->columns[table->cells[cell].column];
        if (column->row == NONE) {
            offer_end(self, length, row, cell);
        } else if (column->search != self->search || length < column->distance) {
            *column = (column_state){column->price, length, column->row,  column->cell,
                                     row,           cell,   self->search, false};
            hsbmi_heap_push(&self->heap, (hsbmi_heap_entry){length, table->cells[cell].column});
        }
    }
}

/* Dijkstra's search from an unmatched row. */
static void find_path(matching *self, int32_t row)
{
    self->search++;
    self->heap.size = self->settled_count = 0;
    self->shortest = INFINITY;
    scan_row(self, row, self->bottleneck ? self->worst_cost : 0);
    while (self->heap.size > 0 && self->heap.entries[0].key < self->shortest) {
        int32_t nearest = hsbmi_heap_pop(&self->heap).item;
        column_state *column = &self->columns[nearest];
        if (!column->settled) {
            column->settled = true;
            self->settled[self->settled_count++] = nearest;
            double refund = self->table->cells[column->cell].count + column->price;
            scan_row(self, column->row, column->distance + (self->bottleneck ? 0 : refund));
        }
    }
}

static void augment(matching *self)
{
    for (int32_t i = 0; i < self->settled_count; i++) {
        column_state *column = &self->columns[self->settled[i]];
        column->price += column->distance - self->shortest;
    }
    self->worst_cost = self->shortest;
    int32_t row = self->end_row;
    int32_t cell = self->end_cell;
    while (true) {
        int32_t left = self->column_of_row[row];
        int32_t taken = self->column_of_row[row] =
            cell == NONE ? NONE : self->table->cells[cell].column;
        if (taken != NONE) {
            self->columns[taken].row = row;
            self->columns[taken].cell = cell;
        }
        if (left == NONE) {
            return;
        }
        row = self->columns[left].from_row;
        cell = self->columns[left].from_cell;
    }
}

static double matched_share(const matching *self)
{
    int64_t right = 0;
    for (int32_t i = 0; i < self->table->columns; i++) {
        right += self->columns[i].row == NONE ? 0 : self->table->cells[self->columns[i].cell].count;
    }
    return (double)right / self->table->total;
}

hsbm_status hsbmi_best_renaming(hsbmi_arena *arena, const hsbmi_overlaps *table,
                                hsbm_measure measure, double *value, int32_t *rows)
{
    matching self = {.table = table, .bottleneck = measure == HSBM_MEASURE_GAMMA, .worst_cost = -1};
    self.columns = hsbmi_take(arena, table->columns, sizeof *self.columns);
    self.column_of_row = hsbmi_take(arena, table->rows, sizeof *self.column_of_row);
    self.heap.entries = hsbmi_take(arena, table->starts[table->rows], sizeof *self.heap.entries);
    self.settled = hsbmi_take(arena, table->columns, sizeof *self.settled);
    if (arena->failed) {
        return hsbmi_fail_memory(arena->context);
    }
    for (int32_t i = 0; i < table->columns; i++) {
        self.columns[i] = (column_state){.row = NONE, .cell = NONE};
    }
    for (int32_t row = 0; row < table->rows; row++) {
        self.column_of_row[row] = NONE;
        if (table->row_sizes[row] > 0) {
            find_path(&self, row);
            augment(&self);
        }
        hsbm_status status = hsbmi_progress(arena->context, "renaming", (double)row / table->rows);
        if (status != HSBM_OK) {
            return status;
        }
    }
    for (int32_t i = 0; rows && i < table->columns; i++) {
        rows[i] = self.columns[i].row;
    }
    *value = self.bottleneck ? fabs(self.worst_cost) : matched_share(&self);
    return HSBM_OK;
}

/* A matrix's entries, a row at a time. */
#include <stdlib.h>
#include <string.h>

#include "core/context.h"
#include "layout/incidence.h"
#include "linalg/matrix.h"

enum {
    PROBE_WIDTH = 32
};

typedef struct {
    const hsbm_matrix *matrix;
    hsbmi_incidence incidence;
    hsbmi_multiplier multiplier;
    float *units, *probed;
    /* The row in hand. */
    double *dense;
    uint8_t *listed;
    int32_t *columns;
    int32_t length;
} row_reader;

/* Room for `capacity` entries, or NULL arrays to count alone. */
typedef struct {
    int64_t *offsets;
    int32_t *columns;
    double *values;
    int64_t capacity, count;
} entries;

static void add_entry(row_reader *reader, int32_t column, double value)
{
    if (!reader->listed[column]) {
        reader->listed[column] = 1;
        reader->dense[column] = 0;
        reader->columns[reader->length++] = column;
    }
    reader->dense[column] += value;
}

static int compare_columns(const void *a, const void *b)
{
    return *(const int32_t *)a - *(const int32_t *)b;
}

static void read_own_row(row_reader *reader, int32_t row)
{
    const hsbm_matrix *matrix = reader->matrix;
    const hsbmi_layout *layout = matrix->layout;
    add_entry(reader, row, matrix->identity);
    for (int64_t at = reader->incidence.offsets[row]; at < reader->incidence.offsets[row + 1];
         at++) {
        hsbmi_edge_ref edge = reader->incidence.edges[at];
        const hsbmi_group *group = &layout->groups[edge.group];
        const int32_t *pins = layout->pins + edge.first_pin;
        hsbmi_term term = matrix->terms[edge.group];
        for (int32_t j = 0; j < group->size; j++) {
            float value = layout->weights[hsbmi_edge_number(layout, edge)] *
                          (pins[j] == row ? term.self : term.pair);
            add_entry(reader, pins[j],
                      matrix->left ? value * matrix->left[row] * matrix->right[pins[j]] : value);
        }
    }
    qsort(reader->columns, (size_t)reader->length, sizeof *reader->columns, compare_columns);
}

/* The transpose times a block of unit vectors gives a block of rows. */
static hsbm_status read_callers_row(row_reader *reader, int32_t row)
{
    const hsbm_matrix *matrix = reader->matrix;
    hsbm_status status = HSBM_OK;
    if (row % PROBE_WIDTH == 0) {
        memset(reader->units, 0, (size_t)matrix->rows * PROBE_WIDTH * sizeof *reader->units);
        for (int64_t j = 0; j < PROBE_WIDTH && row + j < matrix->rows; j++) {
            reader->units[(row + j) * PROBE_WIDTH + j] = 1;
        }
        status = hsbmi_multiply(&reader->multiplier, true, reader->units, reader->probed);
    }
    for (int32_t column = 0; column < matrix->columns && status == HSBM_OK; column++) {
        add_entry(reader, column,
                  reader->probed[(int64_t)column * PROBE_WIDTH + row % PROBE_WIDTH]);
    }
    return status;
}

static void flush_row(row_reader *reader, entries *out)
{
    for (int32_t i = 0; i < reader->length; i++) {
        int32_t column = reader->columns[i];
        reader->listed[column] = 0;
        if (reader->dense[column] != 0 && out->count++ < out->capacity) {
            out->columns[out->count - 1] = column;
            out->values[out->count - 1] = reader->dense[column];
        }
    }
    reader->length = 0;
}

static hsbm_status read_rows(hsbmi_arena *arena, const hsbm_matrix *matrix, entries *out)
{
    row_reader reader = {.matrix = matrix};
    reader.dense = hsbmi_take(arena, matrix->columns, sizeof *reader.dense);
    reader.listed = hsbmi_take_zeroed(arena, matrix->columns, sizeof *reader.listed);
    reader.columns = hsbmi_take(arena, matrix->columns, sizeof *reader.columns);
    const bool own = !matrix->multiply;
    if (!own) {
        reader.multiplier = hsbmi_multiplier_make(arena, matrix, PROBE_WIDTH);
        reader.units = hsbmi_take(arena, matrix->rows, PROBE_WIDTH * sizeof(float));
        reader.probed = hsbmi_take(arena, matrix->columns, PROBE_WIDTH * sizeof(float));
    }
    if (arena->failed) {
        return hsbmi_fail_memory(arena->context);
    }
    hsbm_status status =
        own ? hsbmi_incidence_make(arena, matrix->layout, &reader.incidence) : HSBM_OK;
    for (int32_t row = 0; row < matrix->rows && status == HSBM_OK; row++) {
        reader.multiplier.fraction = (double)row / matrix->rows;
        status = hsbmi_progress(arena->context, "exporting", reader.multiplier.fraction);
        if (own) {
            read_own_row(&reader, row);
        } else if (status == HSBM_OK) {
            status = read_callers_row(&reader, row);
        }
        flush_row(&reader, out);
        if (out->offsets) {
            out->offsets[row + 1] = out->count;
        }
    }
    return status;
}

hsbm_status hsbm_matrix_count_entries(hsbm_context *context, const hsbm_matrix *matrix,
                                      int64_t *entry_count)
{
    if (!context || !matrix || !entry_count) {
        return hsbmi_fail_null(context, "matrix and entry_count");
    }
    hsbmi_arena arena = {.context = context};
    entries found = {0};
    hsbm_status status = read_rows(&arena, matrix, &found);
    hsbmi_arena_free(&arena);
    if (status == HSBM_OK) {
        *entry_count = found.count;
    }
    return status;
}

hsbm_status hsbm_matrix_copy_csr(hsbm_context *context, const hsbm_matrix *matrix, int64_t *offsets,
                                 int64_t offset_count, int32_t *columns, double *values,
                                 int64_t entry_count)
{
    if (!context || !matrix || (entry_count != 0 && (!columns || !values))) {
        return hsbmi_fail_null(context, "matrix, columns and values");
    }
    hsbm_status status =
        hsbmi_check_array(context, "offsets", offsets, offset_count, matrix->rows + 1LL);
    if (status != HSBM_OK) {
        return status;
    }
    /* Filled apart, so that a failure leaves the caller's arrays untouched. */
    hsbmi_arena arena = {.context = context};
    entries found = {.capacity = entry_count > 0 ? entry_count : 0};
    found.offsets = hsbmi_take_zeroed(&arena, offset_count, sizeof *offsets);
    found.columns = hsbmi_take(&arena, found.capacity, sizeof *columns);
    found.values = hsbmi_take(&arena, found.capacity, sizeof *values);
    status = read_rows(&arena, matrix, &found);
    if (status == HSBM_OK) {
        status = hsbmi_check_array(context, "values", found.values, entry_count, found.count);
    }
    if (status == HSBM_OK) {
        memcpy(offsets, found.offsets, (size_t)offset_count * sizeof *offsets);
    }
    if (status == HSBM_OK && entry_count > 0) {
        memcpy(columns, found.columns, (size_t)entry_count * sizeof *columns);
        memcpy(values, found.values, (size_t)entry_count * sizeof *values);
    }
    hsbmi_arena_free(&arena);
    return status;
}

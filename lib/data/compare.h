/* The insides of comparing partitions. */
#ifndef HSBMI_DATA_COMPARE_H
#define HSBMI_DATA_COMPARE_H

#include <hsbm/compare.h>

#include "core/memory.h"

typedef struct {
    int32_t column, count;
} hsbmi_cell;

/* How many vertices each true block (a row) shares with each found block (a column). Row r has the
 * non-zero cells from cells[starts[r]] to cells[starts[r + 1] - 1]. */
typedef struct {
    int32_t rows, columns;
    int32_t total;      /* the vertices that have a true block */
    int32_t unassigned; /* those of them in no column */
    int32_t *row_sizes, *column_sizes, *starts;
    hsbmi_cell *cells;
} hsbmi_overlaps;

/* The arrays belong to `arena`, whose earlier failure this reports too. */
hsbm_status hsbmi_tabulate(hsbmi_arena *arena, const hsbm_partition *truth,
                           const hsbm_partition *found, hsbmi_overlaps *table);

/* HSBM_MEASURE_ACCURACY or HSBM_MEASURE_GAMMA. `rows`, unless NULL, gets each column's match. */
hsbm_status hsbmi_best_renaming(hsbmi_arena *arena, const hsbmi_overlaps *table,
                                hsbm_measure measure, double *value, int32_t *rows);

/* Gives each block of `found` its block of `truth` under the most accurate renaming, or -1. */
hsbm_status hsbmi_match_blocks(hsbm_context *context, const hsbm_partition *truth,
                               const hsbm_partition *found, int32_t *names);

hsbm_status hsbmi_adjusted_information(hsbmi_arena *arena, const hsbmi_overlaps *table,
                                       double *value);

#endif

/* Which blocks of two partitions are the same, and what became of the others. */
#include "core/context.h"
#include "data/compare.h"
#include "data/partition.h"

/* One block, and the block of the other partition that shares most with it. */
typedef struct {
    int32_t size, largest, partner, match;
} lineage;

typedef struct {
    lineage *before, *after;
} lineages;

static lineage *count_sizes(hsbmi_arena *arena, const hsbm_partition *partition)
{
    lineage *blocks = hsbmi_take(arena, partition->k, sizeof *blocks);
    for (int32_t t = 0; blocks && t < partition->k; t++) {
        blocks[t] = (lineage){.partner = HSBM_UNASSIGNED, .match = HSBM_UNASSIGNED};
    }
    for (int32_t v = 0; blocks && v < partition->vertex_count; v++) {
        if (partition->labels[v] != HSBM_UNASSIGNED) {
            blocks[partition->labels[v]].size++;
        }
    }
    return blocks;
}

static void offer_partner(lineage *block, int32_t partner, int32_t count)
{
    if (count > block->largest) {
        block->largest = count;
        block->partner = partner;
    }
}

/* Without this, a stray vertex would pass the number of a block that is gone to an unrelated one.
 */
static void keep_kindred_cells(hsbmi_overlaps *table, lineages both)
{
    for (int32_t row = 0; row < table->rows; row++) {
        for (int32_t at = table->starts[row]; at < table->starts[row + 1]; at++) {
            hsbmi_cell cell = table->cells[at];
            offer_partner(&both.before[row], cell.column, cell.count);
            offer_partner(&both.after[cell.column], row, cell.count);
        }
    }
    int32_t kept = 0;
    for (int32_t row = 0, at = 0; row < table->rows; row++) {
        for (table->starts[row] = kept; at < table->starts[row + 1]; at++) {
            hsbmi_cell cell = table->cells[kept] = table->cells[at];
            const lineage *later = &both.after[cell.column];
            int32_t newcomers = later->size - table->column_sizes[cell.column];
            kept += cell.count == both.before[row].largest ||
                    (cell.count == later->largest && cell.count >= newcomers);
        }
    }
    table->starts[table->rows] = kept;
}

static hsbm_status trace(hsbmi_arena *arena, const hsbm_partition *before,
                         const hsbm_partition *after, lineages *both)
{
    if (before->vertex_count != after->vertex_count) {
        return hsbmi_fail(arena->context, HSBM_ERROR_ARGUMENT,
                          "the earlier partition has %d vertices, but the later one has %d",
                          before->vertex_count, after->vertex_count);
    }
    *both = (lineages){count_sizes(arena, before), count_sizes(arena, after)};
    int32_t *rows = hsbmi_take(arena, after->k, sizeof *rows);
    hsbmi_overlaps table;
    hsbm_status status = !both->before || !both->after
                             ? hsbmi_fail_memory(arena->context)
                             : hsbmi_tabulate(arena, before, after, &table);
    if (status == HSBM_OK) {
        keep_kindred_cells(&table, *both);
        status = hsbmi_best_renaming(arena, &table, HSBM_MEASURE_ACCURACY, &(double){0}, rows);
    }
    for (int32_t t = 0; t < after->k && status == HSBM_OK; t++) {
        both->after[t].match = rows[t];
        if (rows[t] != HSBM_UNASSIGNED) {
            both->before[rows[t]].match = t;
        }
    }
    return status;
}

/* Origins and fates mirror each other. */
static hsbm_status tell_changes(hsbm_context *context, const hsbm_partition *before,
                                const hsbm_partition *after, bool of_after, hsbm_change *changes,
                                int64_t change_count, int32_t *partners, int64_t partner_count)
{
    int32_t k = (of_after ? after : before)->k;
    hsbm_status status = hsbmi_check_array(context, "changes", changes, change_count, k);
    if (status == HSBM_OK) {
        status =
            hsbmi_check_array(context, of_after ? "sources" : "heirs", partners, partner_count, k);
    }
    hsbmi_arena arena = {.context = context};
    lineages both = {0};
    status = status == HSBM_OK ? trace(&arena, before, after, &both) : status;
    for (int32_t t = 0; t < k && status == HSBM_OK; t++) {
        lineage block = (of_after ? both.after : both.before)[t];
        partners[t] = block.match;
        if (block.size == 0 || block.match != HSBM_UNASSIGNED) {
            changes[t] = block.size == 0 ? HSBM_CHANGE_EMPTY : HSBM_CHANGE_KEPT;
        } else if (block.largest > block.size / 2) {
            changes[t] = of_after ? HSBM_CHANGE_SPLIT : HSBM_CHANGE_MERGED;
            partners[t] = block.partner;
        } else {
            changes[t] = of_after ? HSBM_CHANGE_BORN : HSBM_CHANGE_ENDED;
        }
    }
    hsbmi_arena_free(&arena);
    return status;
}

hsbm_status hsbm_block_origins(hsbm_context *context, const hsbm_partition *before,
                               const hsbm_partition *after, hsbm_change *changes,
                               int64_t change_count, int32_t *sources, int64_t source_count)
{
    if (!context || !before || !after) {
        return hsbmi_fail_null(context, "before and after");
    }
    return tell_changes(context, before, after, true, changes, change_count, sources, source_count);
}

hsbm_status hsbm_block_fates(hsbm_context *context, const hsbm_partition *before,
                             const hsbm_partition *after, hsbm_change *changes,
                             int64_t change_count, int32_t *heirs, int64_t heir_count)
{
    if (!context || !before || !after) {
        return hsbmi_fail_null(context, "before and after");
    }
    return tell_changes(context, before, after, false, changes, change_count, heirs, heir_count);
}

/* The levels that a result carries. Their handles share the arrays. */
#include "core/context.h"
#include "data/params.h"
#include "data/partition.h"

void hsbmi_levels_clear(hsbmi_levels *levels)
{
    for (int32_t level = 0; level < levels->count; level++) {
        hsbm_partition_free(levels->partitions[level]);
    }
    *levels = (hsbmi_levels){0};
}

hsbm_status hsbmi_partition_share(hsbm_context *context, const hsbm_partition *partition,
                                  hsbm_partition **shared)
{
    hsbm_partition *made = hsbmi_duplicate(context, partition, 1, sizeof *made);
    if (!made) {
        return hsbmi_fail_memory(context);
    }
    hsbmi_retain(made->labels);
    hsbmi_retain(made->probabilities);
    hsbmi_retain(made->blocks);
    hsbmi_retain(made->stabilities);
    made->params = NULL;
    made->levels = NULL;
    made->level = 0;
    hsbm_status status =
        partition->params ? hsbmi_params_copy(context, partition->params, &made->params) : HSBM_OK;
    if (status != HSBM_OK) {
        hsbm_partition_free(made);
        return status;
    }
    *shared = made;
    return HSBM_OK;
}

static hsbm_status open_level(hsbm_context *context, const hsbmi_levels *levels, int32_t level,
                              hsbm_partition **partition)
{
    hsbm_status status = hsbmi_partition_share(context, levels->partitions[level], partition);
    if (status == HSBM_OK) {
        (*partition)->levels = hsbmi_retain(levels);
        (*partition)->level = level;
    }
    return status;
}

hsbm_status hsbmi_levels_open(hsbm_context *context, hsbmi_levels *levels,
                              hsbm_partition **partition)
{
    hsbmi_levels *kept = hsbmi_duplicate(context, levels, 1, sizeof *kept);
    hsbm_status status =
        kept ? open_level(context, kept, kept->chosen, partition) : hsbmi_fail_memory(context);
    if (status == HSBM_OK) {
        hsbmi_drop(kept);
        *levels = (hsbmi_levels){0};
    } else {
        hsbmi_free(kept);
    }
    return status;
}

hsbm_status hsbmi_levels_deliver(hsbm_context *context, hsbmi_levels *levels,
                                 hsbm_partition **partition)
{
    hsbm_status status = HSBM_OK;
    for (int32_t level = 0; level < levels->count && status == HSBM_OK; level++) {
        status = hsbmi_partition_number_by_size(context, levels->partitions[level], 0);
    }
    status = status == HSBM_OK ? hsbmi_levels_open(context, levels, partition) : status;
    hsbmi_levels_clear(levels);
    return status;
}

int32_t hsbm_partition_level_count(const hsbm_partition *partition)
{
    return !partition ? 0 : partition->levels ? partition->levels->count : 1;
}

int32_t hsbm_partition_level(const hsbm_partition *partition)
{
    return partition ? partition->level : 0;
}

hsbm_status hsbm_partition_at_level(hsbm_context *context, const hsbm_partition *partition,
                                    int32_t level, hsbm_partition **found)
{
    if (!context || !partition || !found) {
        return hsbmi_fail_null(context, "partition and found");
    }
    int32_t count = hsbm_partition_level_count(partition);
    if (level < 0 || level >= count) {
        return hsbmi_fail(context, HSBM_ERROR_ARGUMENT,
                          "the level is %d, but the result has levels 0 to %d", level, count - 1);
    }
    return partition->levels ? open_level(context, partition->levels, level, found)
                             : hsbmi_partition_share(context, partition, found);
}

/* Levels whose blocks are numbered already. */
#ifndef HSBMI_DATA_OPEN_LEVELS_H
#define HSBMI_DATA_OPEN_LEVELS_H

#include "core/context.h"
#include "data/partition.h"

/* As hsbmi_levels_deliver, but the blocks keep their numbers. Takes the partitions only on success.
 */
static inline hsbm_status hsbmi_levels_open(hsbm_context *context, hsbmi_levels *levels,
                                            hsbm_partition **partition)
{
    hsbm_partition carrier = {.levels = hsbmi_duplicate(context, levels, 1, sizeof *levels)};
    hsbm_status status = carrier.levels
                             ? hsbm_partition_at_level(context, &carrier, levels->chosen, partition)
                             : hsbmi_fail_memory(context);
    if (status == HSBM_OK) {
        *levels = (hsbmi_levels){0};
    }
    if (hsbmi_drop(carrier.levels)) {
        hsbmi_free(carrier.levels);
    }
    return status;
}

#endif

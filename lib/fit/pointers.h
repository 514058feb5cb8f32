/* Each hyperedge points a member to the block that has most of its other members. */
#ifndef HSBMI_FIT_POINTERS_H
#define HSBMI_FIT_POINTERS_H

#include "core/accumulator.h"
#include "data/partition.h"
#include "layout/layout.h"

/* Those of the vertex i << shift run from starts[i] to starts[i + 1]. */
typedef struct {
    int32_t shift, count;
    int64_t *starts;
    int32_t *blocks;
} hsbmi_pointers;

/* Lists them for one vertex in 2^shift. All vertices need labels. The arrays belong to `arena`. */
hsbm_status hsbmi_pointers_make(hsbmi_arena *arena, const hsbmi_layout *layout,
                                const hsbm_partition *partition, int32_t shift,
                                hsbmi_pointers *pointers);

/* Adds the ith vertex's to `sums`, and gives how many it has. */
static inline double hsbmi_count_pointers(const hsbmi_pointers *pointers, int64_t i,
                                          hsbmi_accumulator *sums)
{
    for (int64_t at = pointers->starts[i]; at < pointers->starts[i + 1]; at++) {
        hsbmi_accumulate(sums, pointers->blocks[at], 1);
    }
    return (double)(pointers->starts[i + 1] - pointers->starts[i]);
}

#endif

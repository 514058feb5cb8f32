/* Comparing partitions. */
#ifndef HSBM_COMPARE_H
#define HSBM_COMPARE_H

#include <hsbm/base.h>

HSBM_BEGIN_DECLS

/* Each is 1 for partitions that differ only in the names of their blocks. */
typedef int32_t hsbm_measure;
enum {
    /* The share of the vertices that are right under the best one-to-one renaming. */
    HSBM_MEASURE_ACCURACY = 0,
    /* The paper's Definition 1.3: the largest gamma for which some one-to-one renaming recovers at
     * least that share of every true block. */
    HSBM_MEASURE_GAMMA = 1,
    /* The adjusted Rand index. */
    HSBM_MEASURE_ARI = 2,
    /* Adjusted mutual information, normalised by the arithmetic mean of the two entropies. */
    HSBM_MEASURE_AMI = 3
};

/* Measures how well `found` agrees with `truth`. They must have the same vertices, and may differ
 * in k. A vertex that `found` leaves unassigned counts as wrong: for ARI and AMI it is a block of
 * its own. One that `truth` leaves unassigned is left out, and at least one must remain.
 *
 * Memory is O(vertices + blocks), and so is the time of ARI. Accuracy and gamma add a matching on
 * the pairs of blocks that meet, and AMI a short sum for each pair of distinct block sizes. */
HSBM_API hsbm_status hsbm_compare(hsbm_context *context, const hsbm_partition *truth,
                                  const hsbm_partition *found, hsbm_measure measure, double *value);

/* Following blocks from one partition to another. All that is below is since 1.1.
 *
 * `before` and `after` must have the same vertices, and may differ in k. A vertex that has come is
 * unassigned in `before`, and one that has gone is unassigned in `after` or left out of both.
 *
 * Two blocks can match if the later is the largest heir of the earlier, or the earlier the largest
 * source of the later, where the newcomers count as a source. Of those pairs, the one-to-one choice
 * is taken that keeps the most vertices. Each call costs as much as HSBM_MEASURE_ACCURACY. */

typedef int32_t hsbm_change;
enum {
    HSBM_CHANGE_EMPTY = 0,  /* the block has no vertex */
    HSBM_CHANGE_KEPT = 1,   /* it has a match */
    HSBM_CHANGE_SPLIT = 2,  /* it is new, and over half of it comes from one block */
    HSBM_CHANGE_BORN = 3,   /* it is new otherwise */
    HSBM_CHANGE_MERGED = 4, /* it is gone, and over half of it went to one block */
    HSBM_CHANGE_ENDED = 5   /* it is gone otherwise */
};

/* Makes a copy of `after` in which each block has the number of its match in `before`. The others
 * are numbered from the k of `before` on, and a block that is gone stays empty, so no number ever
 * changes its meaning. The posterior and parameters follow. Other levels keep their numbers. */
HSBM_API hsbm_status hsbm_partition_renumber(hsbm_context *context, const hsbm_partition *before,
                                             const hsbm_partition *after,
                                             hsbm_partition **renumbered);

/* Says of each block of `after` whether it was kept, split off or born. Its source is the block of
 * `before` that it matches or was split from, or else HSBM_UNASSIGNED. */
HSBM_API hsbm_status hsbm_block_origins(hsbm_context *context, const hsbm_partition *before,
                                        const hsbm_partition *after, hsbm_change *changes,
                                        int64_t change_count, int32_t *sources,
                                        int64_t source_count);

/* Says of each block of `before` whether it was kept, merged or ended. Its heir is the block of
 * `after` that it matches or was merged into, or else HSBM_UNASSIGNED. */
HSBM_API hsbm_status hsbm_block_fates(hsbm_context *context, const hsbm_partition *before,
                                      const hsbm_partition *after, hsbm_change *changes,
                                      int64_t change_count, int32_t *heirs, int64_t heir_count);

HSBM_END_DECLS

#endif

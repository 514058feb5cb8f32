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

HSBM_END_DECLS

#endif

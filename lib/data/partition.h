/* The partition's insides. */
#ifndef HSBMI_DATA_PARTITION_H
#define HSBMI_DATA_PARTITION_H

#include <stdbool.h>

#include <hsbm/partition.h>

/* Shared with hsbmi_retain. Owns its arrays and its params. */
struct hsbm_partition {
    int32_t vertex_count, k;
    int32_t *labels;
    /* The posterior has `stored` probabilities a vertex, or is NULL. Without `blocks` they are
     * those of all k blocks. With it they belong to the blocks listed there (HSBM_UNASSIGNED for an
     * unused place, the label always among them), and the other blocks share what is left evenly.
     */
    float *probabilities;
    int32_t *blocks;
    int32_t stored;
    double expected_accuracy, score;
    bool structure_found, converged;
    hsbm_params *params;
};

/* Labels unset, no posterior or params, NaN figures, and both flags true. */
hsbm_status hsbmi_partition_alloc(hsbm_context *context, int32_t vertex_count, int32_t k,
                                  hsbm_partition **partition);

/* Changes a result's k, and its params' k and shares, which go in proportion to `sizes`. The labels
 * and the posterior are the caller's to change. */
hsbm_status hsbmi_partition_set_blocks(hsbm_context *context, hsbm_partition *partition,
                                       const double *sizes, int32_t k);

/* Numbers the blocks from `first_free` on by falling size, ties by their lowest vertex, in the
 * labels, the posterior and the params' shares. Blocks below `first_free` keep their numbers. */
hsbm_status hsbmi_partition_number_by_size(hsbm_context *context, hsbm_partition *partition,
                                           int32_t first_free);

#endif

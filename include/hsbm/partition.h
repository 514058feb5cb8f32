/* Partitions: an immutable label for each vertex and, after inference, the posterior.
 *
 * The library numbers the blocks that it finds by falling size, except that known labels keep their
 * numbers. Probabilities and confidences are the posterior if the fitted model holds. */
#ifndef HSBM_PARTITION_H
#define HSBM_PARTITION_H

#include <hsbm/base.h>

HSBM_BEGIN_DECLS

/* The label of a vertex that has no block. */
enum {
    HSBM_UNASSIGNED = -1
};

/* Makes a partition into k >= 1 blocks from one label a vertex, each in [0, k) or HSBM_UNASSIGNED.
 * The labels are kept as given, and a block may be empty. */
HSBM_API hsbm_status hsbm_partition_new(hsbm_context *context, int32_t k, const int32_t *labels,
                                        int64_t label_count, hsbm_partition **partition);

HSBM_API void hsbm_partition_free(hsbm_partition *partition);

HSBM_API int32_t hsbm_partition_vertex_count(const hsbm_partition *partition);
HSBM_API int32_t hsbm_partition_k(const hsbm_partition *partition);

/* Copies out one label a vertex. */
HSBM_API hsbm_status hsbm_partition_copy_labels(hsbm_context *context,
                                                const hsbm_partition *partition, int32_t *labels,
                                                int64_t label_count);

/* 1 if the partition carries probabilities, as those from the recipe auto's correction do. */
HSBM_API int32_t hsbm_partition_has_posterior(const hsbm_partition *partition);

/* Copies out each vertex's probability of its own label. Needs a posterior. */
HSBM_API hsbm_status hsbm_partition_copy_confidences(hsbm_context *context,
                                                     const hsbm_partition *partition,
                                                     double *confidences, int64_t confidence_count);

/* Copies out k probabilities for each of `vertex_count` vertices from `first_vertex` on, a vertex a
 * row. Needs a posterior. From sampling only each vertex's likeliest few are stored, and
 * the others share the remainder evenly. */
HSBM_API hsbm_status hsbm_partition_copy_probabilities(hsbm_context *context,
                                                       const hsbm_partition *partition,
                                                       int32_t first_vertex, int32_t vertex_count,
                                                       double *probabilities,
                                                       int64_t probability_count);

/* The mean confidence, or NaN without a posterior. */
HSBM_API double hsbm_partition_expected_accuracy(const hsbm_partition *partition);

/* The fit's objective in nats, or NaN without a posterior. hsbm_score gives less where the
 * confidences hold doubt from beyond that fit: from other searches, or repeated hyperedges. */
HSBM_API double hsbm_partition_score(const hsbm_partition *partition);

/* 0 if inference found that the blocks explain the hypergraph no better than chance, and
 * they keep no components apart, else 1. On a small hypergraph it can be 1 with a score below 0. */
HSBM_API int32_t hsbm_partition_structure_found(const hsbm_partition *partition);

/* 0 if an iteration limit ended the stage that made the partition, else 1. */
HSBM_API int32_t hsbm_partition_converged(const hsbm_partition *partition);

/* Makes a copy of the parameters behind a result of hsbm_correct, hsbm_merge, hsbm_refine or
 * hsbm_cluster: those fitted by the recipe auto, or those selected by the recipe paper. Other
 * partitions have none. */
HSBM_API hsbm_status hsbm_partition_copy_params(hsbm_context *context,
                                                const hsbm_partition *partition,
                                                hsbm_params **params);

/* A result of hsbm_refine or hsbm_cluster is one of up to 8 nested levels, numbered from the
 * coarsest. Each block of a level lies inside one block of the level before. Any other partition is
 * its own only level. These three are since 1.1. */
HSBM_API int32_t hsbm_partition_level_count(const hsbm_partition *partition);
HSBM_API int32_t hsbm_partition_level(const hsbm_partition *partition);

/* Gives a level as a partition of its own, with its posterior, parameters and score, and the same
 * levels. O(k). */
HSBM_API hsbm_status hsbm_partition_at_level(hsbm_context *context, const hsbm_partition *partition,
                                             int32_t level, hsbm_partition **found);

HSBM_END_DECLS

#endif

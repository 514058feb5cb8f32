/* The partition's insides. */
#ifndef HSBMI_DATA_PARTITION_H
#define HSBMI_DATA_PARTITION_H

#include <stdbool.h>

#include <hsbm/partition.h>

#include "core/memory.h"

enum {
    HSBMI_MOST_LEVELS = 8
};

/* Nested partitions, coarsest first, which have no levels of their own. */
typedef struct {
    int32_t count, chosen;
    hsbm_partition *partitions[HSBMI_MOST_LEVELS];
} hsbmi_levels;

/* Shared with hsbmi_retain, as its arrays and its levels are. Owns its params. */
struct hsbm_partition {
    int32_t vertex_count, k;
    int32_t *labels;
    /* The posterior has `stored` probabilities a vertex, or is NULL. Without `blocks` they are
     * those of all k blocks. With it they belong to the blocks listed there (HSBM_UNASSIGNED for an
     * unused place, the label first), and the other blocks share what is left evenly.
     */
    float *probabilities;
    int32_t *blocks;
    int32_t stored;
    double expected_accuracy, score;
    bool structure_found, converged;
    bool complete;       /* the pure model holds, on a tree-like hypergraph */
    bool propagated;     /* the posterior is a fixed point of messages */
    double rank;         /* the score before the confidences of a blank fit were made even */
    double blank;        /* without structure: the score of beliefs that tell nothing */
    double *stabilities; /* by block, and then the level's; NULL unless they were measured */
    hsbm_params *params;
    hsbmi_levels *levels; /* NULL if it stands alone */
    int32_t level;
};

static inline void hsbmi_release_array(void *array)
{
    if (hsbmi_drop(array)) {
        hsbmi_free(array);
    }
}

/* A level without a handle of its own. The partition shares its arrays with one of them. */
static inline hsbm_partition *hsbmi_level_of(const hsbm_partition *partition, int32_t level)
{
    return partition->levels ? partition->levels->partitions[level] : (hsbm_partition *)partition;
}

static inline bool hsbmi_has_finer_level(const hsbm_partition *partition)
{
    return partition->levels && partition->level + 1 < partition->levels->count;
}

/* Labels unset, no posterior or params, NaN figures, and both flags true. */
hsbm_status hsbmi_partition_alloc(hsbm_context *context, int32_t vertex_count, int32_t k,
                                  hsbm_partition **partition);

/* The same with a posterior, unset, that keeps `stored` blocks a vertex. It is dense if that is k.
 */
hsbm_status hsbmi_partition_alloc_posterior(hsbm_context *context, int32_t vertex_count, int32_t k,
                                            int32_t stored, hsbm_partition **partition);

/* The probability of a vertex's label. */
static inline float hsbmi_confidence_of(const hsbm_partition *partition, int64_t vertex)
{
    int32_t place = partition->blocks ? 0 : partition->labels[vertex];
    return partition->probabilities[vertex * partition->stored + place];
}

typedef struct {
    int32_t block;
    float chance;
} hsbmi_chance;

/* Lists the blocks that a vertex may well be in, and gives how many: at most `stored`, or 1 for a
 * bare label. What they leave of 1 belongs to the others. */
static inline int32_t hsbmi_list_chances(const hsbm_partition *partition, int64_t vertex,
                                         hsbmi_chance *chances)
{
    if (!partition->probabilities) {
        chances[0] = (hsbmi_chance){partition->labels[vertex], 1};
        return chances[0].block != HSBM_UNASSIGNED;
    }
    int32_t count = 0;
    for (int32_t place = 0; place < partition->stored; place++) {
        int64_t at = vertex * partition->stored + place;
        chances[count] = (hsbmi_chance){partition->blocks ? partition->blocks[at] : place,
                                        partition->probabilities[at]};
        count += chances[count].chance > 0x1p-14F;
    }
    return count;
}

/* GCC would drop a call that does nothing but prefetch. */
static inline __attribute__((always_inline)) void
hsbmi_fetch_chances(const hsbm_partition *partition, int64_t vertex)
{
    int64_t first = vertex * partition->stored;
    __builtin_prefetch(partition->probabilities ? (void *)(partition->probabilities + first)
                                                : partition->labels + vertex);
    __builtin_prefetch(partition->blocks ? partition->blocks + first : partition->labels);
}

/* Sets a vertex's label and probabilities from a list of distinct blocks, which it reorders. With
 * HSBM_UNASSIGNED the label is the likeliest of them. */
void hsbmi_store_chances(hsbm_partition *partition, int64_t vertex, int32_t label,
                         hsbmi_chance *chances, int32_t count);

/* Adds up a posterior's blocks by their `names`, which are below k, or HSBM_UNASSIGNED for a block
 * that is no vertex's label. With `vertices` it takes only those `vertex_count`. The result has no
 * params. Bare labels stay bare. */
hsbm_status hsbmi_partition_rename(hsbm_context *context, const hsbm_partition *partition,
                                   const int32_t *vertices, int32_t vertex_count,
                                   const int32_t *names, int32_t k, hsbm_partition **renamed);

/* Numbers from 0 the blocks that are some vertex's label, and gives how many there are. A vertex of
 * degree 0 doesn't count. */
int32_t hsbmi_name_used_blocks(const hsbm_partition *partition, const float *degrees,
                               int32_t *names);

/* Makes the chosen level a result that carries them all. Takes the partitions on success. */
hsbm_status hsbmi_levels_open(hsbm_context *context, hsbmi_levels *levels,
                              hsbm_partition **partition);

/* The same after numbering each level's blocks by size. Takes them on failure too. */
hsbm_status hsbmi_levels_deliver(hsbm_context *context, hsbmi_levels *levels,
                                 hsbm_partition **partition);

void hsbmi_levels_clear(hsbmi_levels *levels);

/* A handle of its own on the same labels and posterior, without the levels. */
hsbm_status hsbmi_partition_share(hsbm_context *context, const hsbm_partition *partition,
                                  hsbm_partition **shared);

/* Numbers the blocks from `first_free` on by falling size, ties by their lowest vertex, in the
 * labels, the posterior and the params' shares. Blocks below `first_free` keep their numbers. */
hsbm_status hsbmi_partition_number_by_size(hsbm_context *context, hsbm_partition *partition,
                                           int32_t first_free);

#endif

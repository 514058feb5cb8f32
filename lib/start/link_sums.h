/* Adds up a node's links by cluster. Unlike an array by cluster, the table stays in the cache, and
 * its memory doesn't grow as threads times nodes. */
#ifndef HSBMI_START_LINK_SUMS_H
#define HSBMI_START_LINK_SUMS_H

#include "start/link_graph.h"

/* A slot of weight 0 is free, as all are between uses. */
typedef struct {
    hsbmi_link *slots;
    uint32_t *used;
    uint32_t mask;
    int32_t count;
} hsbmi_link_sums;

/* Roomy enough that clusters seldom collide, or with so few of them that none can. */
static inline uint32_t hsbmi_link_sums_mask(int64_t links, int32_t clusters)
{
    int64_t room = 4 * links + 1024 < clusters ? 4 * links + 1024 : clusters;
    return UINT32_MAX >> __builtin_clz((uint32_t)room | 1);
}

/* A table for each of `workers`. Takes its arrays from `arena`, which the caller checks. */
static inline hsbmi_link_sums *hsbmi_link_sums_make(hsbmi_arena *arena, int32_t workers,
                                                    int64_t most_links, int32_t clusters)
{
    hsbmi_link_sums *made = hsbmi_take_zeroed(arena, workers, sizeof *made);
    for (int32_t w = 0; w < workers && !arena->failed; w++) {
        int64_t room = hsbmi_link_sums_mask(most_links, clusters) + 1LL;
        made[w].slots = hsbmi_take_zeroed(arena, room, sizeof *made->slots);
        made[w].used = hsbmi_take(arena, room + 1, sizeof *made->used);
    }
    return made;
}

static inline void hsbmi_link_sums_add(hsbmi_link_sums *sums, int32_t cluster, float weight)
{
    uint32_t at = (uint32_t)cluster & sums->mask;
    while ((sums->slots[at].node != cluster) & (sums->slots[at].weight > 0)) {
        at = (at * 5 + 1) & sums->mask;
    }
    sums->used[sums->count] = at;
    sums->count += sums->slots[at].weight <= 0;
    sums->slots[at].node = cluster;
    sums->slots[at].weight += weight;
}

/* Removes one of the `count` sums. */
static inline hsbmi_link hsbmi_link_sums_pop(hsbmi_link_sums *sums)
{
    hsbmi_link *slot = &sums->slots[sums->used[--sums->count]];
    hsbmi_link sum = *slot;
    slot->weight = 0;
    return sum;
}

#endif

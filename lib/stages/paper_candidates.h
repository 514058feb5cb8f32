/* The candidate sets of Algorithm 2: the top coordinates, within Z, of many projected columns.
 *
 * There are 2k ln^2 n of them, so they are handled in groups of 32, with one word for each group
 * and vertex of Z. Those vertices go by their place in Z. */
#ifndef HSBMI_STAGES_PAPER_CANDIDATES_H
#define HSBMI_STAGES_PAPER_CANDIDATES_H

#include "core/memory.h"
#include "data/hypergraph.h"
#include "stages/stage.h"

enum {
    HSBMI_GROUP = 32
};

typedef struct {
    int32_t k, z_count, set_size, count;
    const int32_t *z; /* the vertex at each place */
    /* k coordinates in the basis for each candidate, in whole groups. */
    const float *directions;
    /* The basis on Z, by tiles of 32 places: a row that breaks ties, then one for each vector. */
    float *tiles;
    /* Bit c of a group's word for a place: whether its candidate c holds that vertex. */
    uint32_t *members;
} hsbmi_candidates;

static inline int32_t hsbmi_group_count(const hsbmi_candidates *sets)
{
    return (sets->count + HSBMI_GROUP - 1) / HSBMI_GROUP;
}

/* A group has words for whole tiles of places. */
static inline int64_t hsbmi_group_words(const hsbmi_candidates *sets)
{
    return ((int64_t)sets->z_count + HSBMI_GROUP - 1) / HSBMI_GROUP * HSBMI_GROUP;
}

static inline bool hsbmi_candidate_holds(const hsbmi_candidates *sets, int32_t candidate,
                                         int32_t place)
{
    int64_t word = candidate / HSBMI_GROUP * hsbmi_group_words(sets) + place;
    return sets->members[word] >> candidate % HSBMI_GROUP & 1;
}

/* A vertex's coordinate in a candidate's projected column. */
float hsbmi_candidate_value(const hsbmi_candidates *sets, int32_t candidate, int32_t place);

/* Makes `tiles` and `members`: exactly `set_size` vertices for each candidate. O(count * k *
 * z_count). */
hsbm_status hsbmi_candidates_fill(hsbmi_arena *arena, hsbmi_basis basis, hsbmi_candidates *sets);

/* For each candidate, in whole groups, the weight of the `edges` that lie inside it, each times
 * m (m - 1). Their pins are places. O(count * pins / 32). */
hsbm_status hsbmi_candidates_weigh(hsbm_context *context, const hsbmi_candidates *sets,
                                   const hsbm_hypergraph *edges, double *densities);

/* For each candidate, in whole groups, how many of the `set_size` places it holds. */
hsbm_status hsbmi_candidates_overlap(hsbm_context *context, const hsbmi_candidates *sets,
                                     const int32_t *places, double *overlaps);

#endif

/* The candidate sets of Algorithm 2: the top coordinates, within Z, of many projected columns.
 *
 * There are 2k ln^2 n of them, so they are handled in groups of 32, with one word for each group
 * and vertex of Z. Those vertices go by their place in Z. */
#ifndef HSBMI_PAPER_CANDIDATES_H
#define HSBMI_PAPER_CANDIDATES_H

#include "core/memory.h"
#include "core/variant.h"
#include "data/hypergraph.h"
#include "data/stage.h"
#include "paper/rank.h"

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

static inline float *hsbmi_tile_of(const hsbmi_candidates *sets, uint32_t place)
{
    return sets->tiles + (int64_t)(place / HSBMI_GROUP) * HSBMI_GROUP * (sets->k + 1);
}

/* A vertex's coordinate in a candidate's projected column. */
static inline float hsbmi_candidate_value(const hsbmi_candidates *sets, int32_t candidate,
                                          uint32_t place)
{
    const float *column = hsbmi_tile_of(sets, place) + place % HSBMI_GROUP;
    const float *direction = sets->directions + (int64_t)candidate * sets->k;
    float value = column[0];
    for (int64_t j = 0; j < sets->k; j++) {
        value += column[(j + 1) * HSBMI_GROUP] * direction[j];
    }
    return value;
}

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

/* What those three give their kernels. Task i works on group first_group + i. */
typedef struct {
    const hsbmi_candidates *sets;
    int32_t first_group;

    int32_t *sample; /* of places; a cut should lie between its values of these two ranks */
    int32_t sample_size, high_rank, low_rank;
    int64_t bracket_room; /* keys for one candidate */
    int64_t keys_a_worker;
    hsbmi_rank_key *keys;

    const hsbm_hypergraph *edges;
    const int32_t *places;
    double *sums;
} hsbmi_group_job;

HSBMI_DECLARE_KERNEL(hsbmi_fill_group);
HSBMI_DECLARE_KERNEL(hsbmi_weigh_group);
HSBMI_DECLARE_KERNEL(hsbmi_overlap_group);

#endif

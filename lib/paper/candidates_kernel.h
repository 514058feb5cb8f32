/* The work on one group of candidates.
 *
 * A sample of Z brackets each candidate's cut. One vector pass then settles every vertex outside
 * the bracket, and only the few inside it are ranked. Where the bracket misses, all are. */
#include <math.h>

#include "core/vector.h"
#include "paper/candidates.h"
#include "paper/edges.h"

enum {
    TILE = HSBMI_GROUP,
    VECTORS = TILE / HSBMI_LANES
};

typedef float tile_floats __attribute__((vector_size(32), may_alias));
typedef uint32_t words __attribute__((vector_size(32), may_alias));
typedef double doubles __attribute__((vector_size(32)));
typedef uint64_t longs __attribute__((vector_size(32)));

/* One group's cuts, and what the vector pass finds. */
typedef struct {
    float high[HSBMI_GROUP], low[HSBMI_GROUP];
    words above[HSBMI_GROUP]; /* to be added up across the lanes */
    int64_t inside[HSBMI_GROUP];
} brackets;

TARGET static void bracket_cut(const hsbmi_group_job *job, int32_t candidate, hsbmi_rank_key *keys,
                               brackets *cuts)
{
    int32_t count = job->sample_size;
    for (int32_t i = 0; i < count; i++) {
        keys[i] = hsbmi_key_of(hsbmi_candidate_value(job->sets, candidate, job->sample[i]), i);
    }
    int32_t c = candidate % HSBMI_GROUP;
    cuts->low[c] = -INFINITY;
    cuts->high[c] = INFINITY;
    if (job->low_rank < count) {
        hsbmi_select_rank(keys, count, job->low_rank);
        cuts->low[c] = hsbmi_key_value(keys[job->low_rank]);
        count = job->low_rank;
    }
    if (job->high_rank >= 0) {
        hsbmi_select_rank(keys, count, job->high_rank);
        cuts->high[c] = hsbmi_key_value(keys[job->high_rank]);
    }
}

/* Gives each place of a tile a bit for each candidate: above its bracket, or inside. */
INLINE void compare_tile(const tile_floats *tile, int64_t k, const float *directions,
                         brackets *cuts, words *above, words *inside)
{
    words over_high[VECTORS] = {0};
    words over_low[VECTORS] = {0};
    for (int64_t c = HSBMI_GROUP - 1; c >= 0; c--) {
        floats values[VECTORS] = {tile[0], tile[1], tile[2], tile[3]};
        for (int64_t j = 0; j < k; j++) {
#pragma GCC unroll 4
            for (int32_t i = 0; i < VECTORS; i++) {
                values[i] += tile[(j + 1) * VECTORS + i] * directions[c * k + j];
            }
        }
        words count = cuts->above[c];
#pragma GCC unroll 4
        for (int32_t i = 0; i < VECTORS; i++) {
            words is_above = (words)(values[i] > cuts->high[c]);
            count -= is_above;
            over_high[i] += over_high[i] - is_above;
            over_low[i] += over_low[i] - (words)(values[i] > cuts->low[c]);
        }
        cuts->above[c] = count;
    }
#pragma GCC unroll 4
    for (int32_t i = 0; i < VECTORS; i++) {
        above[i] = over_high[i];
        inside[i] = over_low[i] & ~over_high[i];
    }
}

/* Lists a key for each bit of `inside`. A queue of the words not yet empty spares the branches. */
INLINE void list_inside(const hsbmi_group_job *job, int32_t group, uint32_t first_place,
                        uint32_t *inside, hsbmi_rank_key *keys, brackets *cuts)
{
    uint32_t queue[2 * TILE];
    uint32_t tail = 0;
    for (uint32_t i = 0; i < TILE; i++) {
        queue[tail] = i;
        tail += inside[i] != 0;
    }
    for (uint32_t head = 0; head < tail; head++) {
        uint32_t i = queue[tail % (2 * TILE)] = queue[head % (2 * TILE)];
        int32_t c = __builtin_ctz(inside[i]);
        inside[i] &= inside[i] - 1;
        tail += inside[i] != 0;
        if (cuts->inside[c]++ < job->bracket_room) {
            float value =
                hsbmi_candidate_value(job->sets, group * HSBMI_GROUP + c, first_place + i);
            keys[c * job->bracket_room + cuts->inside[c] - 1] =
                hsbmi_key_of(value, (int32_t)(first_place + i));
        }
    }
}

TARGET static void compare_group(const hsbmi_group_job *job, int32_t group, hsbmi_rank_key *keys,
                                 brackets *cuts)
{
    const hsbmi_candidates *sets = job->sets;
    const float *directions = sets->directions + (int64_t)group * HSBMI_GROUP * sets->k;
    uint32_t *members = sets->members + group * hsbmi_group_words(sets);
    for (uint32_t place = 0; place < (uint32_t)sets->z_count; place += TILE) {
        _Alignas(words) uint32_t inside[TILE];
        compare_tile((const tile_floats *)hsbmi_tile_of(sets, place), sets->k, directions, cuts,
                     (words *)(members + place), (words *)inside);
        list_inside(job, group, place, inside, keys, cuts);
    }
}

TARGET static void admit_top(uint32_t *members, int32_t c, hsbmi_rank_key *keys, int32_t count,
                             int32_t wanted)
{
    hsbmi_select_rank(keys, count, wanted);
    for (int32_t i = 0; i < wanted; i++) {
        members[hsbmi_key_index(keys[i])] |= 1U << c;
    }
}

/* Fills a set up from inside its bracket. False if the cut isn't there. */
TARGET static bool admit_inside(const hsbmi_group_job *job, const brackets *cuts, int32_t c,
                                hsbmi_rank_key *keys, uint32_t *members)
{
    int64_t wanted = job->sets->set_size;
    for (int32_t lane = 0; lane < HSBMI_LANES; lane++) {
        wanted -= cuts->above[c][lane];
    }
    if (wanted < 0 || wanted > cuts->inside[c] || cuts->inside[c] > job->bracket_room) {
        return false;
    }
    admit_top(members, c, keys + c * job->bracket_room, (int32_t)cuts->inside[c], (int32_t)wanted);
    return true;
}

TARGET static void rank_all(const hsbmi_candidates *sets, int32_t candidate, hsbmi_rank_key *keys,
                            uint32_t *members)
{
    int32_t c = candidate % HSBMI_GROUP;
    for (int32_t place = 0; place < sets->z_count; place++) {
        keys[place] = hsbmi_key_of(hsbmi_candidate_value(sets, candidate, place), place);
        members[place] &= ~(1U << c);
    }
    admit_top(members, c, keys, sets->z_count, sets->set_size);
}

DEFINE_KERNEL(hsbmi_fill_group)
{
    const hsbmi_group_job *job = argument;
    int32_t group = job->first_group + (int32_t)task.index;
    hsbmi_rank_key *keys = job->keys + task.worker * job->keys_a_worker;
    uint32_t *members = job->sets->members + group * hsbmi_group_words(job->sets);
    brackets cuts = {0};
    for (int32_t c = 0; c < HSBMI_GROUP; c++) {
        bracket_cut(job, group * HSBMI_GROUP + c, keys, &cuts);
    }
    compare_group(job, group, keys, &cuts);
    bool filled[HSBMI_GROUP];
    for (int32_t c = 0; c < HSBMI_GROUP; c++) {
        filled[c] = admit_inside(job, &cuts, c, keys, members);
    }
    for (int32_t c = 0; c < HSBMI_GROUP; c++) {
        if (!filled[c]) {
            rank_all(job->sets, group * HSBMI_GROUP + c, keys, members);
        }
    }
}

/* Adds `amount` to the sum of each candidate whose bit is set. */
INLINE void add_by_bits(doubles *sums, uint32_t bits, double amount)
{
    const longs first_bits = {1, 2, 4, 8};
    longs spread = {bits, bits, bits, bits};
    doubles amounts = {amount, amount, amount, amount};
#pragma GCC unroll 8
    for (int32_t i = 0; i < HSBMI_GROUP / 4; i++) {
        sums[i] +=
            (doubles)((longs)amounts & (longs)((spread >> 4 * i & first_bits) == first_bits));
    }
}

DEFINE_KERNEL(hsbmi_weigh_group)
{
    const hsbmi_group_job *job = argument;
    int32_t group = job->first_group + (int32_t)task.index;
    const uint32_t *members = job->sets->members + group * hsbmi_group_words(job->sets);
    const hsbm_hypergraph *edges = job->edges;
    doubles sums[HSBMI_GROUP / 4] = {0};
    for (int64_t edge = 0; edge < edges->edge_count; edge++) {
        uint32_t holders = UINT32_MAX;
        for (int64_t pin = edges->offsets[edge]; pin < edges->offsets[edge + 1]; pin++) {
            holders &= members[edges->pins[pin]];
        }
        add_by_bits(sums, holders, hsbmi_edge_size(edges, edge) * hsbmi_count_of(edges, edge));
    }
    memcpy(job->sums + (int64_t)group * HSBMI_GROUP, sums, sizeof sums);
}

DEFINE_KERNEL(hsbmi_overlap_group)
{
    const hsbmi_group_job *job = argument;
    int32_t group = job->first_group + (int32_t)task.index;
    const uint32_t *members = job->sets->members + group * hsbmi_group_words(job->sets);
    doubles sums[HSBMI_GROUP / 4] = {0};
    for (int32_t i = 0; i < job->sets->set_size; i++) {
        add_by_bits(sums, members[job->places[i]], 1);
    }
    memcpy(job->sums + (int64_t)group * HSBMI_GROUP, sums, sizeof sums);
}

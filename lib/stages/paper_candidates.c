/* A sample of Z brackets each candidate's cut. One vector pass then settles every vertex outside
 * the bracket, and only the few inside it are ranked. Where the bracket misses, all are. */
#include "stages/paper_candidates.h"

#include <math.h>

#include "core/context.h"
#include "core/parallel.h"
#include "stages/paper_edges.h"
#include "stages/paper_rank.h"

#if defined(__x86_64__) && !defined(__SANITIZE_THREAD__) && !defined(__clang__)
#define HSBMI_CLONES __attribute__((target_clones("avx2", "default")))
#else
#define HSBMI_CLONES
#endif
#define HSBMI_INLINE static inline __attribute__((always_inline))

enum {
    TILE = HSBMI_GROUP,
    LANES = 8,
    VECTORS = TILE / LANES
};

typedef float floats __attribute__((vector_size(32), may_alias));
typedef uint32_t words __attribute__((vector_size(32), may_alias));
typedef double doubles __attribute__((vector_size(32)));
typedef uint64_t longs __attribute__((vector_size(32)));

/* A bracket of so many standard deviations each way misses about one cut in 400. */
static const double bracket_width = 3;

/* Vertices with no red hyperedge all have the value 0. A falling trace of their place parts them,
 * so that a bracket can cut among them, and is too faint to change any other value. */
static const float trace_of_place = -0x1p-100F;

typedef struct group_job {
    const hsbmi_candidates *sets;
    void (*run)(const struct group_job *job, int32_t group, int32_t worker);
    int32_t first_group;

    int32_t *sample;
    int32_t sample_size, high_rank, low_rank;
    int64_t bracket_room; /* keys for one candidate */
    hsbmi_rank_key *keys; /* of each worker */

    const hsbm_hypergraph *edges;
    const int32_t *places;
    double *sums;
} group_job;

/* One group's cuts, and what the vector pass finds. */
typedef struct {
    float high[HSBMI_GROUP], low[HSBMI_GROUP];
    words above[HSBMI_GROUP]; /* to be added up across the lanes */
    int64_t inside[HSBMI_GROUP];
} brackets;

static void group_task(void *argument, hsbmi_task task)
{
    const group_job *job = argument;
    job->run(job, job->first_group + (int32_t)task.index, task.worker);
}

/* A group can take tens of milliseconds, so each thread gets one between reports. */
static hsbm_status for_each_group(hsbm_context *context, const char *stage, group_job *job)
{
    int32_t groups = hsbmi_group_count(job->sets);
    hsbm_status status = HSBM_OK;
    for (job->first_group = 0; job->first_group < groups && status == HSBM_OK;
         job->first_group += context->threads) {
        int32_t left = groups - job->first_group;
        hsbmi_parallel(context, left < context->threads ? left : context->threads, 1, group_task,
                       job);
        status = hsbmi_progress(context, stage, (double)job->first_group / groups);
    }
    return status;
}

static float *tile_of(const hsbmi_candidates *sets, uint32_t place)
{
    return sets->tiles + (int64_t)(place / TILE) * TILE * (sets->k + 1);
}

HSBMI_INLINE float value_at(const hsbmi_candidates *sets, int32_t candidate, uint32_t place)
{
    const float *column = tile_of(sets, place) + place % TILE;
    const float *direction = sets->directions + (int64_t)candidate * sets->k;
    float value = column[0];
    for (int64_t j = 0; j < sets->k; j++) {
        value += column[(j + 1) * TILE] * direction[j];
    }
    return value;
}

float hsbmi_candidate_value(const hsbmi_candidates *sets, int32_t candidate, int32_t place)
{
    return value_at(sets, candidate, (uint32_t)place);
}

static void bracket_cut(const group_job *job, int32_t candidate, hsbmi_rank_key *keys,
                        brackets *cuts)
{
    int32_t count = job->sample_size;
    for (int32_t i = 0; i < count; i++) {
        keys[i] = hsbmi_key_of(value_at(job->sets, candidate, (uint32_t)job->sample[i]), i);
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
HSBMI_INLINE void compare_tile(const floats *tile, int64_t k, const float *directions,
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
HSBMI_INLINE void list_inside(const group_job *job, int32_t group, uint32_t first_place,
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
            float value = value_at(job->sets, group * HSBMI_GROUP + c, first_place + i);
            keys[c * job->bracket_room + cuts->inside[c] - 1] =
                hsbmi_key_of(value, (int32_t)(first_place + i));
        }
    }
}

HSBMI_CLONES static void compare_group(const group_job *job, int32_t group, hsbmi_rank_key *keys,
                                       brackets *cuts)
{
    const hsbmi_candidates *sets = job->sets;
    const float *directions = sets->directions + (int64_t)group * HSBMI_GROUP * sets->k;
    uint32_t *members = sets->members + group * hsbmi_group_words(sets);
    for (uint32_t place = 0; place < (uint32_t)sets->z_count; place += TILE) {
        _Alignas(words) uint32_t inside[TILE];
        compare_tile((const floats *)tile_of(sets, place), sets->k, directions, cuts,
                     (words *)(members + place), (words *)inside);
        list_inside(job, group, place, inside, keys, cuts);
    }
}

static void admit_top(uint32_t *members, int32_t c, hsbmi_rank_key *keys, int32_t count,
                      int32_t wanted)
{
    hsbmi_select_rank(keys, count, wanted);
    for (int32_t i = 0; i < wanted; i++) {
        members[hsbmi_key_index(keys[i])] |= 1U << c;
    }
}

/* Fills a set up from inside its bracket. False if the cut isn't there. */
static bool admit_inside(const group_job *job, const brackets *cuts, int32_t c,
                         hsbmi_rank_key *keys, uint32_t *members)
{
    int64_t wanted = job->sets->set_size;
    for (int32_t lane = 0; lane < LANES; lane++) {
        wanted -= cuts->above[c][lane];
    }
    if (wanted < 0 || wanted > cuts->inside[c] || cuts->inside[c] > job->bracket_room) {
        return false;
    }
    admit_top(members, c, keys + c * job->bracket_room, (int32_t)cuts->inside[c], (int32_t)wanted);
    return true;
}

static void rank_all(const hsbmi_candidates *sets, int32_t candidate, hsbmi_rank_key *keys,
                     uint32_t *members)
{
    int32_t c = candidate % HSBMI_GROUP;
    for (int32_t place = 0; place < sets->z_count; place++) {
        keys[place] = hsbmi_key_of(value_at(sets, candidate, (uint32_t)place), place);
        members[place] &= ~(1U << c);
    }
    admit_top(members, c, keys, sets->z_count, sets->set_size);
}

static int64_t keys_a_worker(const group_job *job)
{
    int64_t bracketed = HSBMI_GROUP * job->bracket_room;
    return bracketed > job->sets->z_count ? bracketed : job->sets->z_count;
}

static void fill_group(const group_job *job, int32_t group, int32_t worker)
{
    hsbmi_rank_key *keys = job->keys + worker * keys_a_worker(job);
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

/* The sample's size balances ranking it against ranking what its bracket leaves. */
static void plan_brackets(group_job *job)
{
    double z_count = job->sets->z_count;
    double share = job->sets->set_size / z_count;
    double spread = bracket_width * sqrt(share * (1 - share));
    double size = fmin(z_count, ceil(pow(1.5 * (spread * z_count + 1), 2.0 / 3)));
    double margin = spread * sqrt(size) + 1;
    job->sample_size = (int32_t)size;
    job->high_rank = (int32_t)floor(share * size - margin);
    job->low_rank = (int32_t)fmin(size, ceil(share * size + margin));
    job->bracket_room = (int64_t)fmin(z_count, 3 * (margin + 1) * z_count / size);
}

static void lay_tiles(const hsbmi_candidates *sets, hsbmi_basis basis)
{
    for (int64_t place = 0; place < hsbmi_group_words(sets); place++) {
        bool is_padding = place >= sets->z_count;
        float *column = tile_of(sets, (uint32_t)place) + place % TILE;
        column[0] = is_padding ? -INFINITY : (float)place * trace_of_place;
        for (int64_t j = 0; j < sets->k; j++) {
            column[(j + 1) * TILE] =
                is_padding ? 0 : basis.vectors[(int64_t)sets->z[place] * basis.stride + j];
        }
    }
}

hsbm_status hsbmi_candidates_fill(hsbmi_arena *arena, hsbmi_basis basis, hsbmi_candidates *sets)
{
    group_job job = {.sets = sets, .run = fill_group};
    plan_brackets(&job);
    int64_t places = hsbmi_group_words(sets);
    sets->tiles = hsbmi_take(arena, places * ((int64_t)sets->k + 1), sizeof *sets->tiles);
    sets->members = hsbmi_take(arena, places * hsbmi_group_count(sets), sizeof *sets->members);
    job.keys = hsbmi_take(arena, arena->context->threads * keys_a_worker(&job), sizeof *job.keys);
    job.sample = hsbmi_take(arena, job.sample_size, sizeof *job.sample);
    if (arena->failed) {
        return hsbmi_fail_memory(arena->context);
    }
    /* Runs of neighbours, which share cache lines, spread evenly over Z. */
    for (int64_t i = 0; i < job.sample_size; i++) {
        job.sample[i] = (int32_t)(i / LANES * LANES * sets->z_count / job.sample_size + i % LANES);
    }
    lay_tiles(sets, basis);
    return for_each_group(arena->context, "ranking candidates", &job);
}

/* Adds `amount` to the sum of each candidate whose bit is set. */
HSBMI_INLINE void add_by_bits(doubles *sums, uint32_t bits, double amount)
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

HSBMI_CLONES static void weigh_group(const group_job *job, int32_t group, int32_t worker)
{
    (void)worker;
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

hsbm_status hsbmi_candidates_weigh(hsbm_context *context, const hsbmi_candidates *sets,
                                   const hsbm_hypergraph *edges, double *densities)
{
    group_job job = {.sets = sets, .run = weigh_group, .edges = edges};
    job.sums = densities;
    return for_each_group(context, "weighing candidates", &job);
}

HSBMI_CLONES static void overlap_group(const group_job *job, int32_t group, int32_t worker)
{
    (void)worker;
    const uint32_t *members = job->sets->members + group * hsbmi_group_words(job->sets);
    doubles sums[HSBMI_GROUP / 4] = {0};
    for (int32_t i = 0; i < job->sets->set_size; i++) {
        add_by_bits(sums, members[job->places[i]], 1);
    }
    memcpy(job->sums + (int64_t)group * HSBMI_GROUP, sums, sizeof sums);
}

hsbm_status hsbmi_candidates_overlap(hsbm_context *context, const hsbmi_candidates *sets,
                                     const int32_t *places, double *overlaps)
{
    group_job job = {.sets = sets, .run = overlap_group, .places = places};
    job.sums = overlaps;
    return for_each_group(context, "scanning candidates", &job);
}

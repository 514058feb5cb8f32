/* The sampler's insides.
 *
 * Each order is drawn twice over the same ranges of vertices: once to reserve room, which needs
 * only the numbers of hyperedges, and once to fill it. */
#ifndef HSBMI_MODEL_SAMPLER_H
#define HSBMI_MODEL_SAMPLER_H

#include <math.h>

#include "core/memory.h"
#include "core/random.h"
#include "model/probability.h"

/* The planted blocks. Block t is members[starts[t]] to members[starts[t + 1] - 1], rising. */
typedef struct {
    int32_t vertex_count, k, largest;
    int32_t *labels, *starts, *members;
    int32_t *places; /* each vertex's index in `members` */
} hsbmi_blocks;

/* Sizes the blocks by their shares and shuffles them among the vertices, into the caller's
 * `labels`. The other arrays come from `arena`. */
hsbm_status hsbmi_blocks_plant(hsbmi_arena *arena, const hsbm_params *params, uint64_t seed,
                               int32_t vertex_count, int32_t *labels, hsbmi_blocks *blocks);

enum {
    HSBMI_ARRIVALS_AHEAD = 128,
    HSBMI_ARRIVALS_AT_ONCE = 4
};

/* A Poisson process of rate 1, walked in steps. Its times are drawn in batches, which lets the
 * processor overlap the logarithms. All zero but for `random` is a fresh one. */
typedef struct {
    hsbmi_random random;
    double now;
    int32_t next, end;
    double times[HSBMI_ARRIVALS_AHEAD + HSBMI_ARRIVALS_AT_ONCE];
} hsbmi_arrivals;

/* A Poisson number with the given mean, in O(1 + that number). */
int64_t hsbmi_arrivals_within(hsbmi_arrivals *arrivals, double mean);

typedef struct {
    uint64_t hash;
    const int32_t *pins;
} hsbmi_seen_edge;

/* One task's share of an order, and its worker's scratch space. */
typedef struct {
    int32_t order, first_vertex, end_vertex;
    hsbmi_arrivals arrivals;
    hsbmi_random random;
    uint64_t *marks;       /* a bit a vertex, all clear between hyperedges */
    int32_t *picks;        /* room for one hyperedge */
    hsbmi_seen_edge *seen; /* room for four times the reserved hyperedges */
} hsbmi_lot;

static inline bool hsbmi_is_marked(const uint64_t *marks, int32_t index)
{
    return marks[index >> 6] >> (index & 63) & 1;
}

static inline void hsbmi_mark(uint64_t *marks, int32_t index)
{
    marks[index >> 6] |= UINT64_C(1) << (index & 63);
}

/* Clears all marks, given every index that was marked. */
static inline void hsbmi_unmark(uint64_t *marks, const int32_t *indices, int32_t count)
{
    for (int32_t i = 0; i < count; i++) {
        marks[indices[i] >> 6] = 0;
    }
}

/* One of the two ways for a set to become a hyperedge: at all, or by lying inside a block. */
typedef struct {
    double probability;
    double *means; /* by the number of vertices that can join the lowest one */
} hsbmi_source;

/* One order of Definition 1.2. The caller gives `means` room for vertex_count entries. */
typedef struct {
    const hsbmi_blocks *blocks;
    hsbmi_source anywhere, inside;
} hsbmi_exact;

void hsbmi_exact_prepare(hsbmi_exact *exact, int32_t order, hsbmi_chances chances);

/* At most how many hyperedges the lot has. */
int64_t hsbmi_exact_reserve(const hsbmi_exact *exact, hsbmi_lot *lot);

/* Writes the lot's hyperedges and gives their number. */
int64_t hsbmi_exact_fill(const hsbmi_exact *exact, hsbmi_lot *lot, int32_t *pins);

/* A cell of Walker's alias table: it gives `own` if a random word is below `keep`. */
typedef struct {
    uint32_t keep;
    int32_t own, alias;
} hsbmi_alias;

/* The degree-corrected model's ways to draw a block by volume, and a member by activity. */
typedef struct {
    const hsbmi_blocks *blocks;
    hsbmi_alias *homes, *members;
} hsbmi_uneven;

/* `activities` may be NULL for equal ones. */
hsbm_status hsbmi_uneven_prepare(hsbmi_arena *arena, const hsbmi_blocks *blocks,
                                 const double *activities, hsbmi_uneven *uneven);

/* Writes `count` hyperedges. False if one could not be given distinct members. */
bool hsbmi_uneven_fill(const hsbmi_uneven *uneven, const hsbmi_order *order, hsbmi_lot *lot,
                       int64_t count, int32_t *pins);

#endif

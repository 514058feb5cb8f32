/* The vector kernels of this folder, and what they are given. Rows called spans have the store's
 * span: a row of blocks, repeated for each place of a pack. */
#ifndef HSBMI_FIT_KERNELS_H
#define HSBMI_FIT_KERNELS_H

#include "data/partition.h"
#include "fit/messages.h"
#include "layout/incidence.h"

/* Belief propagation's messages and sums are base-2 logarithms times this. */
#define HSBMI_LOG_UNITS 1024.0F

/* A sum that rules a block out. */
#define HSBMI_RULED_OUT (-1e30F)

typedef struct {
    float background, stray; /* 1 - rho and 1 - eta */
    float inertia;           /* the share of each old message that stays */
} hsbmi_mixture;

/* The spans of a run's tally, each added over its hyperedges. */
enum {
    HSBMI_TALLY_HOMES,  /* by block: the chance that it is the home */
    HSBMI_TALLY_STRAYS, /* by block: members drawn from anywhere while it is the home */
    /* These hold one number a place, in each of the place's lanes of the first vector. */
    HSBMI_TALLY_EVIDENCE,       /* log2 of the likelihood ratio */
    HSBMI_TALLY_PLANTED_SQUARE, /* the square of the chance of having a home */
    HSBMI_TALLY_PURITY_SQUARE,  /* the square of eta times the derivative by eta */
    HSBMI_TALLY_ROWS
};

/* Replaces the messages of the runs in a task. */
typedef struct {
    const hsbmi_messages *store;
    const hsbmi_mixture *mixtures; /* by group */
    const float *homes;            /* a span a group: rho times each block's chance of being home */
    const float *inverse_volumes, *bias;
    const float *field; /* taken off each message, so a vertex feels it by its degree */
} hsbmi_propagate_job;
HSBMI_DECLARE_KERNEL(hsbmi_propagate_runs);

/* The spans that a task of hsbmi_believe adds up, over the vertices that lie in a hyperedge. */
enum {
    HSBMI_BELIEF_COUNT,
    HSBMI_BELIEF_VOLUME,
    HSBMI_BELIEF_SQUARE,
    HSBMI_BELIEF_NORMALISER, /* log2, in the first lane of each place */
    HSBMI_BELIEF_ROWS
};

/* Turns sums into beliefs. Item i is vertices[i], or vertex i if that is NULL. */
typedef struct {
    const hsbmi_messages *store;
    const int32_t *vertices;
    const float *bias;
    float *beliefs; /* `k` an item, or NULL */
    int32_t k;
    float *totals;      /* HSBMI_BELIEF_ROWS spans a task */
    float extra_degree; /* above 0, it makes isolated vertices count too */
} hsbmi_believe_job;
HSBMI_DECLARE_KERNEL(hsbmi_believe);

enum {
    HSBMI_DRAW_TASK = 1 << 6,
    HSBMI_DRAW_BUFFER = 1 << 8,
    HSBMI_DRAW_ROWS = 4
};

typedef struct {
    int32_t vertex, from, to;
} hsbmi_move;

/* How many members a hyperedge has in a block. */
typedef struct {
    int32_t block, count;
} hsbmi_block_count;

typedef struct {
    float count, volume;
    float field; /* what a pin pays for the volume that it adds, in base 2 */
} hsbmi_block_state;

typedef struct {
    /* Under the urn model, 1 / alpha. With home blocks, eta / (1 - eta). */
    float lift;
    float homeless; /* log2 of 1 + the odds of the background against a home that gave no member */
    int32_t size;
} hsbmi_group_law;

/* The sweeps in which a vertex was last drawn, and is to be next. */
typedef struct {
    int32_t last, next;
} hsbmi_visits;

/* What the sampler's kernels share. */
typedef struct {
    const hsbmi_layout *layout;
    hsbmi_incidence incidence;
    /* In the places of each hyperedge's pins: the blocks that it touches, and then counts of 0. */
    hsbmi_block_count *members;
    hsbmi_block_state *blocks;
    double count, field; /* over all blocks: the vertices, and the sum of their fields */
    float volume;
    hsbmi_group_law *laws;
    int32_t largest; /* the likeliest block of a vertex that hears nothing, so always a candidate */
    bool urn;
    const int32_t *labels;
    hsbm_partition *means; /* its sparse posterior */
    hsbmi_visits *visits;
    uint64_t seed;
    int32_t sweep;
    bool greedy, counts_own; /* it takes the likeliest label; the counts include the vertex */
    hsbmi_move *batch;
    int32_t batch_count, shares;
    /* Each worker has HSBMI_DRAW_ROWS rows of each. The first row of numbers and the last of
     * indices are 0 between uses. */
    float *numbers;
    int32_t *indices;
    int64_t row_size;
} hsbmi_draw_job;

/* Draws where the batch's vertices go, and updates their means and visits. */
HSBMI_DECLARE_KERNEL(hsbmi_draw);

/* Makes the batch's moves in the members of one of the `shares` of the hyperedges. */
HSBMI_DECLARE_KERNEL(hsbmi_shift);

#endif

/* The vector kernels of this folder, and what they are given. Rows called spans have the store's
 * span: a row of blocks, repeated for each place of a pack. */
#ifndef HSBMI_INFER_KERNELS_H
#define HSBMI_INFER_KERNELS_H

#include "infer/messages.h"
#include "infer/urn.h"
#include "layout/incidence.h"

/* Belief propagation's messages and sums are base-2 logarithms times this. */
#define HSBMI_LOG_UNITS 1024.0F

/* A sum that rules a block out. */
#define HSBMI_RULED_OUT (-1e30F)

typedef struct {
    float background, stray; /* 1 - rho and 1 - eta */
    float inertia;           /* the share of each old message that stays */
} hsbmi_mixture;

/* The spans of a run's tally, each weighted and added over its hyperedges. */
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

/* The linearised rule: a member gets gain * weight times the sum of the others' centred cavities.
 * A cavity beyond `limits` counts as zero. The tally is the sum of products of two members'. */
typedef struct {
    const hsbmi_messages *store;
    const float *weights; /* a span a group */
    const float *gains, *centres, *limits;
} hsbmi_amplify_job;
HSBMI_DECLARE_KERNEL(hsbmi_amplify_runs);

/* Adds up the cavities within `limits` of every `step`th pack of a task's runs, into three spans:
 * their number, their sum and their squares. */
typedef struct {
    const hsbmi_messages *store;
    const float *limits;
    int64_t step;
    float *moments;
} hsbmi_survey_job;
HSBMI_DECLARE_KERNEL(hsbmi_survey_runs);

/* Multiplies each message by a span-by-span matrix, and adds the result to the sums. */
typedef struct {
    const hsbmi_messages *store;
    const float *by;
} hsbmi_remix_job;
HSBMI_DECLARE_KERNEL(hsbmi_remix_runs);

enum {
    HSBMI_DRAW_TILE = HSBMI_LANES,
    HSBMI_DRAW_SPARE_ROWS = 5,
    HSBMI_DRAW_TASK = 1 << 7
};

typedef struct {
    int32_t vertex, label;
} hsbmi_move;

/* What a task of at most HSBMI_DRAW_TASK vertices drew. */
typedef struct {
    double log_chance; /* base 2 */
    double motion;     /* the probability that its means moved */
    int32_t move_count;
    hsbmi_move moves[HSBMI_DRAW_TASK];
} hsbmi_drawn;

/* Draws a label for vertex `first` + i under the urn model. Its rows have the urn's span. */
typedef struct {
    const hsbmi_urn *urn;
    hsbmi_incidence incidence;
    const int32_t *labels, *known; /* `known` may be NULL */
    float *counts, *volumes;       /* the urn's, as rows */
    float *fields;                 /* the same, in base 2 */
    float *gains;                  /* by group: 1 over the concentration */
    uint64_t seed;
    int32_t k, sweep, first;
    bool greedy;        /* it takes the likeliest label instead */
    float novelty;      /* the share of each mean that this sweep replaces */
    float *means;       /* a row a vertex: its probabilities over the sweeps */
    hsbmi_drawn *drawn; /* by task */
    float *scratch;
    int64_t scratch_size; /* a worker's: a tile of rows, and the spare ones */
} hsbmi_draw_job;
HSBMI_DECLARE_KERNEL(hsbmi_draw);

/* What hyperedges say of their concentration. */
typedef struct {
    double seen, expected; /* members that were drawn afresh, after the first */
    double square;         /* of each hyperedge's difference between the two */
} hsbmi_fresh_tally;

/* Tallies hyperedge `first` + i, by its weight. */
typedef struct {
    const hsbmi_urn *urn;
    const float *volumes;       /* the model's, as a row */
    float *copies;              /* a row a task: the members that copied another's block */
    hsbmi_fresh_tally *tallies; /* by task */
    float concentration;
    int64_t first;
} hsbmi_copies_job;
HSBMI_DECLARE_KERNEL(hsbmi_tally_copies);

/* Gives vertices[i] the label with the most worth under its probabilities. */
typedef struct {
    const float *probabilities; /* k a vertex */
    int32_t k;
    const float *worths; /* for each block, whole vectors of what each label is worth to it */
    const int32_t *vertices;
    int32_t *chosen;
} hsbmi_choose_job;
HSBMI_DECLARE_KERNEL(hsbmi_choose);

#endif

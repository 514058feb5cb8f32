/* What each hyperedge says of a member's block, from its other members alone. */
#ifndef HSBMI_DESCRIBE_EVIDENCE_H
#define HSBMI_DESCRIBE_EVIDENCE_H

#include "describe/homes.h"
#include "layout/incidence.h"

enum {
    /* A vertex with more hyperedges is judged by an even sample of them. */
    HSBMI_MOST_CLUES = 1 << 11
};

/* A hyperedge's likeliest homes, given all its members. */
typedef struct {
    hsbmi_chance homes[HSBMI_MOST_ROLES];
    float members[HSBMI_MOST_ROLES]; /* that act for each */
    float aimless;                   /* the chance of no home, or of one that isn't listed */
    float unmet;                     /* as in hsbmi_weighing */
} hsbmi_edge_homes;

/* The likelihood of a hyperedge if the vertex acts for a block in it, against acting for any:
 * `base`, and for the listed blocks their chance more. */
typedef struct {
    hsbmi_chance lifts[HSBMI_MOST_ROLES];
    float base, weight;
    bool echo; /* it repeats an earlier hyperedge's company, and so is no further proof */
} hsbmi_clue;

typedef struct {
    hsbmi_home_model model;
    hsbmi_incidence incidence;
    hsbmi_edge_homes *edges;
    /* By class of sizes: how many side topics a hyperedge has, on average. */
    float side_topics[HSBMI_SIZE_CLASSES];
    bool *echoes; /* by place in the incidence */
} hsbmi_evidence;

/* Fills `edges` and `side_topics` from the model's roles. */
hsbm_status hsbmi_weigh_edges(hsbm_context *context, hsbmi_evidence *evidence);

/* Fills `echoes`, which start false. */
hsbm_status hsbmi_mark_echoes(hsbm_context *context, const int32_t *labels,
                              hsbmi_evidence *evidence);

static inline int32_t hsbmi_clue_count(const hsbmi_evidence *evidence, int32_t vertex)
{
    int64_t degree = evidence->incidence.offsets[vertex + 1] - evidence->incidence.offsets[vertex];
    return degree < HSBMI_MOST_CLUES ? (int32_t)degree : HSBMI_MOST_CLUES;
}

void hsbmi_gather_clues(const hsbmi_evidence *evidence, int32_t vertex, hsbmi_clue *clues);

static inline float hsbmi_likelihood_for(const hsbmi_clue *clue, int32_t block)
{
    float likelihood = clue->base;
    for (int i = 0; i < HSBMI_MOST_ROLES; i++) {
        likelihood += clue->lifts[i].block == block ? clue->lifts[i].chance : 0;
    }
    return likelihood;
}

#endif

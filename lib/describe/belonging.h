/* Whether a vertex belongs to more blocks than its own: a comparison of models, a block at a time.
 */
#ifndef HSBMI_DESCRIBE_BELONGING_H
#define HSBMI_DESCRIBE_BELONGING_H

#include "core/accumulator.h"
#include "describe/evidence.h"

/* How an ordinary member of a block acts. Related blocks mix, so being seen with one of them makes
 * no vertex special. The three parts sum to 1. */
typedef struct {
    int32_t block;
    float loyal;   /* the share of its hyperedges in which it acts for its block */
    float aimless; /* for any block, by volume */
    float *leaks;  /* by block: for that one */
} hsbmi_norm;

typedef struct {
    hsbmi_norm norm;
    const double *sizes;     /* each block's share of the vertices */
    hsbmi_accumulator *sums; /* room, by block */
} hsbmi_jury;

/* The likelihood of a clue for an ordinary member. */
static inline float hsbmi_ordinary(const hsbmi_norm *norm, const hsbmi_clue *clue)
{
    float likelihood = norm->aimless + (1 - norm->aimless) * clue->base;
    for (int i = 0; i < HSBMI_MOST_ROLES; i++) {
        int32_t block = clue->lifts[i].block;
        likelihood +=
            clue->lifts[i].chance * (block == norm->block ? norm->loyal : norm->leaks[block]);
    }
    return likelihood;
}

/* The same for a member of another block, which is taken to act alike with the two swapped. */
static inline float hsbmi_ordinary_of(const hsbmi_norm *norm, const hsbmi_clue *clue,
                                      float ordinary, int32_t block)
{
    float swapped =
        ordinary + (norm->loyal - norm->leaks[block]) * (hsbmi_likelihood_for(clue, block) -
                                                         hsbmi_likelihood_for(clue, norm->block));
    return swapped > norm->aimless ? swapped : norm->aimless; /* against rounding */
}

/* Sets the roles of a member of the norm's block, which has more blocks than one with the
 * probability `prior`. Gives the Bayes factor of two blocks against one. */
float hsbmi_judge_vertex(const hsbmi_jury *jury, const hsbmi_clue *clues, int32_t count,
                         double prior, hsbmi_roles *roles);

#endif

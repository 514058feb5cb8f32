/* The count that Algorithms 3, 4 and 6 share: for a vertex and a set, the hyperedges that hold the
 * vertex and have all their other members in the set, each weighed by m - 1. */
#ifndef HSBMI_PAPER_VOTE_H
#define HSBMI_PAPER_VOTE_H

#include <hsbm/theory.h>

#include "core/random.h"
#include "data/partition.h"
#include "paper/edges.h"

/* One vertex's counts. */
typedef struct {
    int32_t vertex;
    int32_t earlier; /* its label so far */
    int32_t winner;  /* the set with the largest count; ties keep `earlier`, then go by the seed */
    const double *counts;
    /* The count that the paper asks for under the threshold rule, and else 0. */
    double threshold;
} hsbmi_tally;

typedef struct {
    hsbmi_edge_rule edges;
    hsbm_quantity threshold;
    hsbmi_stream ties;
    /* Gives the vertex's new label. */
    int32_t (*decide)(const hsbmi_stage *stage, const hsbmi_tally *tally);
} hsbmi_election;

/* The sets are the blocks of `before`, less the vertices that are not on the rule's sides.
 * O(vertices + pins), whatever k is. */
hsbm_status hsbmi_paper_vote(const hsbmi_stage *stage, const hsbmi_election *election,
                             const hsbm_partition *before, hsbm_partition **after);

/* The winner if it reaches the threshold, and else no label. */
static inline int32_t hsbmi_winner_if_passed(const hsbmi_tally *tally)
{
    return tally->counts[tally->winner] >= tally->threshold ? tally->winner : HSBM_UNASSIGNED;
}

#endif

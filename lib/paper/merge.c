/* Algorithm 4: each vertex of Y joins the set in Z that its blue hyperedges favour. */
#include "data/options.h"
#include "data/params.h"
#include "paper/paper.h"
#include "paper/vote.h"

/* The box reads only Y. The default vote also labels what the caller left out of Z, so that every
 * vertex ends with a label. */
static int32_t decide_if_unassigned(const hsbmi_stage *stage, const hsbmi_tally *tally)
{
    bool stands = stage->options->vote == HSBM_VOTE_THRESHOLD &&
                  stage->split->sides[tally->vertex] == HSBM_SIDE_Z;
    return stands || tally->earlier != HSBM_UNASSIGNED ? tally->earlier
                                                       : hsbmi_winner_if_passed(tally);
}

hsbm_status hsbmi_paper_merge(const hsbmi_stage *stage, const hsbm_partition *partial,
                              hsbm_partition **partition)
{
    if (stage->selected->k == 2) {
        return hsbm_partition_new(stage->context, 2, partial->labels, partial->vertex_count,
                                  partition);
    }
    const hsbmi_election merging = {.edges = {HSBM_BLUE, HSBMI_IN_Z, 1},
                                    .threshold = HSBM_QUANTITY_MU_MERGE,
                                    .ties = HSBMI_STREAM_MERGE_TIES,
                                    .decide = decide_if_unassigned};
    return hsbmi_paper_vote(stage, &merging, partial, partition);
}

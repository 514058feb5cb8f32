/* Algorithms 3 and 6: one vote that corrects the spectral partition. */
#include "data/options.h"
#include "data/params.h"
#include "paper/paper.h"
#include "paper/vote.h"

/* Algorithm 3: a vertex of Z joins the set that its red hyperedges favour. */
static int32_t decide_in_z(const hsbmi_stage *stage, const hsbmi_tally *tally)
{
    return stage->split->sides[tally->vertex] == HSBM_SIDE_Z ? hsbmi_winner_if_passed(tally)
                                                             : HSBM_UNASSIGNED;
}

/* Algorithm 6: a vertex changes sides if its blue hyperedges make it "bad". */
static int32_t decide_between_two(const hsbmi_stage *stage, const hsbmi_tally *tally)
{
    if (stage->options->vote == HSBM_VOTE_LARGEST || tally->earlier == HSBM_UNASSIGNED) {
        return hsbmi_winner_if_passed(tally);
    }
    int32_t other = 1 - tally->earlier;
    return tally->counts[other] >= tally->threshold ? other : tally->earlier;
}

hsbm_status hsbmi_paper_correct(const hsbmi_stage *stage, const hsbm_partition *start,
                                hsbm_partition **partition)
{
    const hsbmi_election general = {.edges = {HSBM_RED, HSBMI_IN_Z, 0},
                                    .threshold = HSBM_QUANTITY_MU_CORRECT,
                                    .ties = HSBMI_STREAM_CORRECT_TIES,
                                    .decide = decide_in_z};
    const hsbmi_election binary = {.edges = {HSBM_BLUE, HSBMI_ANYWHERE, 0},
                                   .threshold = HSBM_QUANTITY_MU_BINARY,
                                   .ties = HSBMI_STREAM_CORRECT_TIES,
                                   .decide = decide_between_two};
    return hsbmi_paper_vote(stage, stage->selected->k == 2 ? &binary : &general, start, partition);
}

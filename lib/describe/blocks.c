/* The facts of each block, from its members' ties. */
#include <math.h>
#include <string.h>

#include <hsbm/stability.h>

#include "describe/ties.h"

static void compare_with_chance(double total, double *facts)
{
    double weight = facts[HSBM_FACT_WEIGHT];
    double lesser = fmin(weight, total - weight);
    double leaving = fmax(weight - facts[HSBM_FACT_INSIDE], 0);
    facts[HSBM_FACT_BY_CHANCE] = weight > 0 ? weight / total * weight : 0;
    facts[HSBM_FACT_CONDUCTANCE] = lesser > 0 ? fmin(leaving / lesser, 1) : NAN;
}

/* The excess of weight inside over chance, squared with its sign, over the member's weight: so a
 * hub that is everywhere doesn't lead, and nor does a vertex that was seen once. */
static double typicality(hsbmi_member member, double share)
{
    double excess = member.inside - share * member.weight;
    return member.weight > 0 ? excess / member.weight * fabs(excess) : -INFINITY;
}

/* Keeps `typical` and their `scores` in order. Ties go to the heavier member, then the earlier. */
static void offer_member(const hsbmi_member *members, int32_t vertex, double score,
                         int32_t *typical, double *scores)
{
    for (int place = HSBMI_MOST_TYPICAL - 1; place >= 0; place--) {
        if (typical[place] >= 0 &&
            (scores[place] > score || (scores[place] == score &&
                                       members[typical[place]].weight >= members[vertex].weight))) {
            return;
        }
        if (place + 1 < HSBMI_MOST_TYPICAL) {
            typical[place + 1] = typical[place];
            scores[place + 1] = scores[place];
        }
        typical[place] = vertex;
        scores[place] = score;
    }
}

static void add_members(const hsbm_partition *partition, const hsbmi_member *members, double total,
                        double *scores, hsbm_description *made)
{
    const int32_t *coarser =
        partition->level > 0 ? hsbmi_level_of(partition, partition->level - 1)->labels : NULL;
    for (int32_t vertex = 0; vertex < partition->vertex_count; vertex++) {
        hsbmi_member member = members[vertex];
        if (member.label == HSBM_UNASSIGNED) {
            continue;
        }
        double *facts = made->blocks[member.label].facts;
        if (member.piece < 0) {
            facts[HSBM_FACT_PARENT] = coarser ? coarser[vertex] : HSBM_UNASSIGNED;
            facts[HSBM_FACT_SIZE] -= member.piece;
            facts[HSBM_FACT_PIECES]++;
            facts[HSBM_FACT_LARGEST_PIECE] = fmax(facts[HSBM_FACT_LARGEST_PIECE], -member.piece);
        }
        offer_member(members, vertex, typicality(member, facts[HSBM_FACT_WEIGHT] / total),
                     made->blocks[member.label].typical,
                     scores + (int64_t)member.label * HSBMI_MOST_TYPICAL);
    }
}

static void state_facts(const hsbm_partition *partition, const hsbmi_ties *ties, double *scores,
                        hsbm_description *made)
{
    double total = 0;
    for (int32_t block = HSBM_UNASSIGNED; block < partition->k; block++) {
        total += ties->blocks[block].weight;
    }
    made->k = partition->k;
    for (int32_t block = 0; block < made->k; block++) {
        made->blocks[block] = (hsbmi_block_facts){
            .facts = {[HSBM_FACT_PARENT] = HSBM_UNASSIGNED,
                      [HSBM_FACT_WEIGHT] = ties->blocks[block].weight,
                      [HSBM_FACT_INSIDE] = ties->blocks[block].inside,
                      [HSBM_FACT_ENCLOSED] = ties->blocks[block].enclosed,
                      [HSBM_FACT_STABILITY] = hsbm_partition_block_stability(partition, block)}};
        memset(made->blocks[block].typical, 0xFF, sizeof made->blocks[block].typical);
        compare_with_chance(total, made->blocks[block].facts);
    }
    add_members(partition, ties->members, total, scores, made);
}

hsbm_status hsbm_describe_blocks(hsbm_context *context, const hsbm_hypergraph *graph,
                                 const hsbm_partition *partition, hsbm_description **description)
{
    if (!context || !graph || !partition || !description) {
        return hsbmi_fail_null(context, "context, graph, partition and description");
    }
    hsbm_status status = hsbmi_check_described(context, graph, partition);
    if (status != HSBM_OK) {
        return status;
    }
    hsbmi_arena arena = {.context = context};
    hsbmi_ties ties;
    double *scores = hsbmi_take(&arena, partition->k, HSBMI_MOST_TYPICAL * sizeof *scores);
    /* The spare element holds the count. */
    hsbm_description *made = hsbmi_alloc(context, partition->k + 1LL, sizeof *made->blocks);
    status =
        made ? hsbmi_measure_ties(&arena, graph, partition, &ties) : hsbmi_fail_memory(context);
    if (status == HSBM_OK) {
        state_facts(partition, &ties, scores, made);
        *description = made;
    } else {
        hsbmi_free(made);
    }
    hsbmi_arena_free(&arena);
    return status;
}

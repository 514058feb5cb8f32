/* The pass waits for memory, not for arithmetic. So it is one loop on one thread, which fetches
 * ahead and has no branch on a label. */
#include "describe/ties.h"

#include <float.h>

#include "core/batches.h"

enum {
    AHEAD = 48,
    WAITING = 64
};

typedef struct {
    hsbmi_ties made;
    double scale;
    /* Pairs of one block that may lie in two pieces. They wait, to be fetched together. */
    int32_t apart[WAITING][2];
} survey;

/* A piece's head stays where it is. */
static inline int32_t step_up(const hsbmi_member *members, int32_t vertex)
{
    int32_t above = members[vertex].piece;
    return above ^ ((above ^ vertex) & -(int32_t)(above < 0));
}

static inline int32_t find_head(hsbmi_member *members, int32_t vertex)
{
    while (members[vertex].piece >= 0) {
        vertex = members[vertex].piece = step_up(members, members[vertex].piece);
    }
    return vertex;
}

static void join_pieces(const survey *self, int count)
{
    hsbmi_member *members = self->made.members;
    for (int i = 0; i < count; i++) {
        __builtin_prefetch(members + self->apart[i][0]);
        __builtin_prefetch(members + self->apart[i][1]);
    }
    for (int i = 0; i < count; i++) {
        int32_t one = find_head(members, self->apart[i][0]);
        int32_t other = find_head(members, self->apart[i][1]);
        if (one != other) {
            int32_t larger = members[other].piece < members[one].piece ? other : one;
            members[larger].piece += members[one ^ other ^ larger].piece;
            members[one ^ other ^ larger].piece = larger;
        }
    }
}

/* Counts each block's members in a hyperedge. Gives how many pairs are waiting now. */
static inline int meet_members(survey *self, int64_t edge, const int32_t *pins, int32_t size,
                               int64_t ahead, int waiting)
{
    hsbmi_member *members = self->made.members;
    for (int32_t i = 0; i < size; i++) {
        __builtin_prefetch(members + pins[i + ahead]);
        hsbmi_block_ties *block = &self->made.blocks[members[pins[i]].label];
        int32_t above = step_up(members, pins[i]);
        int32_t again = block->edge == edge + 1;
        self->apart[waiting][0] = above;
        self->apart[waiting][1] = block->last;
        waiting += again & (above != block->last);
        block->present = block->present * again + 1;
        block->edge = edge + 1;
        block->last = above;
        if (waiting == WAITING) {
            join_pieces(self, waiting);
            waiting = 0;
        }
    }
    return waiting;
}

static inline void spread_weight(const survey *self, const int32_t *pins, int32_t size,
                                 double weight)
{
    double each = weight / (size - 1);
    double scale = self->scale;
    for (int32_t i = 0; i < size; i++) {
        hsbmi_member *member = &self->made.members[pins[i]];
        hsbmi_block_ties *block = &self->made.blocks[member->label];
        double inside = (block->present - 1) * each;
        block->weight += weight;
        block->inside += inside;
        member->weight += (float)(scale * weight);
        member->inside += (float)(scale * inside);
    }
    hsbmi_block_ties *first = &self->made.blocks[self->made.members[pins[0]].label];
    first->enclosed += weight * (first->present == size);
}

hsbm_status hsbmi_measure_ties(hsbmi_arena *arena, const hsbm_hypergraph *graph,
                               const hsbm_partition *partition, hsbmi_ties *ties)
{
    hsbmi_member *members = hsbmi_take(arena, graph->vertex_count, sizeof *members);
    hsbmi_block_ties *blocks = hsbmi_take_zeroed(arena, partition->k + 1LL, sizeof *blocks);
    if (arena->failed) {
        return hsbmi_fail_memory(arena->context);
    }
    for (int32_t vertex = 0; vertex < graph->vertex_count; vertex++) {
        members[vertex] = (hsbmi_member){.label = partition->labels[vertex], .piece = -1};
    }
    double heaviest = graph->weights ? DBL_MIN : 1;
    for (int64_t edge = 0; graph->weights && edge < graph->edge_count; edge++) {
        heaviest = graph->weights[edge] > heaviest ? graph->weights[edge] : heaviest;
    }
    survey self = {.made = {members, blocks - HSBM_UNASSIGNED}, .scale = 1 / heaviest};
    const int64_t *offsets = graph->offsets;
    hsbm_status status = HSBM_OK;
    int waiting = 0;
    for (int64_t edge = 0; edge < graph->edge_count && status == HSBM_OK; edge++) {
        int32_t size = hsbmi_edge_size(graph, edge);
        double weight = hsbmi_edge_weight(graph, edge);
        if (size > 1 && weight != 0) {
            int64_t ahead = offsets[graph->edge_count] - offsets[edge + 1] > AHEAD ? AHEAD : 0;
            waiting = meet_members(&self, edge, graph->pins + offsets[edge], size, ahead, waiting);
            spread_weight(&self, graph->pins + offsets[edge], size, weight);
        }
        status = hsbmi_progress_at(arena->context, "describing blocks", edge, graph->edge_count);
    }
    join_pieces(&self, waiting);
    *ties = self.made;
    return status;
}

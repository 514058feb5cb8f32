/* The facts of each block, from one pass over the pins. Each thread reads them all and measures its
 * own blocks, so every sum is in the order of the hyperedges. */
#include <math.h>
#include <string.h>

#include <hsbm/stability.h>

#include "core/batches.h"
#include "core/union_find.h"
#include "describe/description.h"

enum {
    PINS_A_LANE = 1 << 16,
    MOST_LANES = 4, /* more would mostly read the pins again */
    ROUND_PINS = 1 << 21,
    AHEAD = 24
};

/* In units of the heaviest hyperedge. They only rank a block's members, so floats serve. */
typedef struct {
    float weight, inside;
} member_sums;

typedef struct {
    _Alignas(64) double weight;
    double inside, enclosed;
    int32_t lane;
    int32_t present, root; /* in the hyperedge at hand: its members, and the piece of those seen */
} block_sums;

typedef struct {
    const hsbm_hypergraph *graph;
    const int32_t *labels;
    block_sums *blocks; /* from HSBM_UNASSIGNED on */
    member_sums *members;
    int32_t *pieces;
    double unit;
    int64_t first_edge, end_edge;
} survey;

static inline int32_t join_piece(int32_t *pieces, int32_t root, int32_t vertex)
{
    int32_t other = hsbmi_find_root(pieces, vertex);
    if (root < 0 || root == other) {
        return other;
    }
    int32_t kept = pieces[other] < pieces[root] ? other : root;
    hsbmi_attach_root(pieces, kept, root ^ other ^ kept);
    return kept;
}

static inline void measure_edge(const survey *self, int64_t edge, int64_t lane)
{
    const hsbm_hypergraph *graph = self->graph;
    const int32_t *pins = graph->pins + graph->offsets[edge];
    int32_t size = hsbmi_edge_size(graph, edge);
    double weight = hsbmi_edge_weight(graph, edge);
    if (size < 2 || weight == 0) {
        return;
    }
    int64_t ahead =
        graph->offsets[graph->edge_count] - graph->offsets[edge + 1] > AHEAD ? AHEAD : 0;
    for (int32_t i = 0; i < size; i++) {
        __builtin_prefetch(self->labels + pins[i + ahead]);
        __builtin_prefetch(self->pieces + pins[i + ahead]);
        __builtin_prefetch(self->members + pins[i + ahead]);
        block_sums *block = &self->blocks[self->labels[pins[i]]];
        if (block->lane == lane) {
            block->present++;
            block->root = join_piece(self->pieces, block->root, pins[i]);
        }
    }
    double scaled = weight / self->unit;
    double each = 1.0 / (size - 1);
    for (int32_t i = 0; i < size; i++) {
        block_sums *block = &self->blocks[self->labels[pins[i]]];
        if (block->lane == lane) {
            double within = (block->present - 1) * each;
            block->weight += weight;
            block->inside += weight * within;
            self->members[pins[i]].weight += (float)scaled;
            self->members[pins[i]].inside += (float)(scaled * within);
        }
    }
    for (int32_t i = 0; i < size; i++) {
        block_sums *block = &self->blocks[self->labels[pins[i]]];
        if (block->lane == lane) {
            block->enclosed += weight * (block->present == size);
            block->present = 0;
            block->root = -1;
        }
    }
}

static void measure_lane(void *argument, hsbmi_task task)
{
    const survey self = *(const survey *)argument;
    for (int64_t edge = self.first_edge; edge < self.end_edge; edge++) {
        measure_edge(&self, edge, task.index);
    }
}

static hsbm_status measure_edges(hsbm_context *context, survey *self, int32_t k)
{
    const hsbm_hypergraph *graph = self->graph;
    int64_t pin_count = graph->offsets[graph->edge_count];
    int32_t lanes = (int32_t)fmin(fmin(context->threads, MOST_LANES),
                                  fmin(k, 1 + (double)pin_count / PINS_A_LANE));
    for (int32_t block = HSBM_UNASSIGNED; block < k; block++) {
        self->blocks[block] = (block_sums){.lane = (block + lanes) % lanes, .root = -1};
    }
    memset(self->pieces, 0xFF, (size_t)graph->vertex_count * sizeof *self->pieces);
    self->unit = graph->weights ? 0 : 1;
    for (int64_t edge = 0; graph->weights && edge < graph->edge_count; edge++) {
        self->unit = fmax(self->unit, graph->weights[edge]);
    }
    hsbm_status status = HSBM_OK;
    hsbmi_enter(context);
    for (int64_t pin = 0; pin < pin_count && status == HSBM_OK; pin += ROUND_PINS) {
        self->first_edge = self->end_edge;
        self->end_edge = hsbmi_first_edge_from(graph, pin + ROUND_PINS);
        hsbmi_parallel(context, lanes, 1, measure_lane, self);
        status = hsbmi_progress(context, "describing blocks", (double)pin / (double)pin_count);
    }
    hsbmi_leave(context);
    return status;
}

/* Gives the weight of all vertices. */
static double state_weights(const survey *self, const hsbm_partition *partition,
                            hsbm_description *made)
{
    double total = 0;
    for (int32_t block = HSBM_UNASSIGNED; block < made->k; block++) {
        total += self->blocks[block].weight;
    }
    for (int32_t block = 0; block < made->k; block++) {
        const block_sums *sums = &self->blocks[block];
        double lesser = fmin(sums->weight, total - sums->weight);
        made->blocks[block] = (hsbmi_block_facts){
            .facts = {[HSBM_FACT_PARENT] = HSBM_UNASSIGNED,
                      [HSBM_FACT_WEIGHT] = sums->weight,
                      [HSBM_FACT_INSIDE] = sums->inside,
                      [HSBM_FACT_BY_CHANCE] = total > 0 ? sums->weight / total * sums->weight : 0,
                      [HSBM_FACT_CONDUCTANCE] =
                          lesser > 0 ? fmin((sums->weight - sums->inside) / lesser, 1) : NAN,
                      [HSBM_FACT_ENCLOSED] = sums->enclosed,
                      [HSBM_FACT_STABILITY] = hsbm_partition_block_stability(partition, block)}};
        memset(made->blocks[block].typical, 0xFF, sizeof made->blocks[block].typical);
    }
    return total;
}

/* The excess of weight inside over chance, squared with its sign, over the member's weight: so a
 * hub that is everywhere doesn't lead, and nor does a vertex that was seen once. */
static float typicality(member_sums member, float share)
{
    float excess = member.inside - share * member.weight;
    return member.weight > 0 ? excess / member.weight * fabsf(excess) : -INFINITY;
}

/* Keeps `typical` and their `scores` in order. Ties go to the heavier member, then the earlier. */
static void offer_member(const member_sums *members, int32_t vertex, float score, int32_t *typical,
                         float *scores)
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

static void state_members(const survey *self, const hsbm_partition *partition, double total,
                          float *scores, hsbm_description *made)
{
    const int32_t *coarser =
        partition->level > 0 ? hsbmi_level_of(partition, partition->level - 1)->labels : NULL;
    for (int32_t vertex = 0; vertex < partition->vertex_count; vertex++) {
        int32_t label = self->labels[vertex];
        if (label == HSBM_UNASSIGNED) {
            continue;
        }
        double *facts = made->blocks[label].facts;
        facts[HSBM_FACT_SIZE]++;
        if (coarser) {
            facts[HSBM_FACT_PARENT] = coarser[vertex];
        }
        if (self->pieces[vertex] < 0) {
            facts[HSBM_FACT_PIECES]++;
            facts[HSBM_FACT_LARGEST_PIECE] =
                fmax(facts[HSBM_FACT_LARGEST_PIECE], -self->pieces[vertex]);
        }
        float score = typicality(self->members[vertex], (float)(facts[HSBM_FACT_WEIGHT] / total));
        offer_member(self->members, vertex, score, made->blocks[label].typical,
                     scores + (int64_t)label * HSBMI_MOST_TYPICAL);
    }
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
    int32_t k = partition->k;
    hsbmi_arena arena = {.context = context};
    survey self = {.graph = graph, .labels = partition->labels};
    block_sums *blocks = hsbmi_take(&arena, k + 1LL, sizeof *blocks);
    self.members = hsbmi_take_zeroed(&arena, graph->vertex_count, sizeof *self.members);
    self.pieces = hsbmi_take(&arena, graph->vertex_count, sizeof *self.pieces);
    float *scores = hsbmi_take(&arena, k, HSBMI_MOST_TYPICAL * sizeof *scores);
    hsbm_description *made = hsbmi_alloc(context, k + 1LL, sizeof *made->blocks);
    if (arena.failed || !made) {
        status = hsbmi_fail_memory(context);
    } else {
        self.blocks = blocks - HSBM_UNASSIGNED;
        status = measure_edges(context, &self, k);
    }
    if (status == HSBM_OK) {
        made->k = k;
        state_members(&self, partition, state_weights(&self, partition, made), scores, made);
        *description = made;
    } else {
        hsbmi_free(made);
    }
    hsbmi_arena_free(&arena);
    return status;
}

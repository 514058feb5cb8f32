/* Each hyperedge casts a ballot for those members whose companions all lie in one set. The ballots
 * are sorted by vertex, so that nothing needs k counts a vertex. */
#include "paper/vote.h"

#include "core/batches.h"
#include "data/options.h"
#include "model/theory.h"

enum {
    ITEMS_A_TASK = 1 << 13,
    LOOK_AHEAD = 32
};

static const char *const stage_name = "voting";

typedef struct {
    double count;
    int32_t set;
} ballot;

typedef struct {
    const hsbmi_stage *stage;
    const hsbmi_election *election;
    const int32_t *before;
    int32_t *after;
    double threshold;
    hsbm_hypergraph edges;
    int32_t *sets;  /* of each vertex, or HSBM_UNASSIGNED */
    int32_t *cast;  /* for each pin, the set that its companions share, or HSBM_UNASSIGNED */
    int64_t *boxes; /* vertex v has the ballots from boxes[v] to boxes[v + 1] - 1 */
    ballot *ballots;
    double *counts; /* of each worker: zero between vertices */
} poll;

/* Spare room keeps workers off each other's cache lines. */
static int64_t counts_a_worker(const poll *self)
{
    return (int64_t)self->stage->selected->k + 16;
}

static void cast_edge(const int32_t *sets, const int32_t *pins, int32_t size, int32_t *cast)
{
    int32_t first = sets[pins[0]];
    int32_t second = sets[pins[1]];
    int32_t with_first = 0;
    int32_t with_second = 0;
    for (int32_t i = 0; i < size; i++) {
        cast[i] = sets[pins[i]];
        with_first += cast[i] == first;
        with_second += cast[i] == second;
    }
    /* A member's companions include the first pin, or for that one the second. */
    cast[0] = with_second - (first == second) == size - 1 ? second : HSBM_UNASSIGNED;
    for (int32_t i = 1; i < size; i++) {
        cast[i] = with_first - (cast[i] == first) == size - 1 ? first : HSBM_UNASSIGNED;
    }
}

static void cast_task(void *job, hsbmi_task task)
{
    const poll *self = job;
    for (int64_t edge = task.begin; edge < task.end; edge++) {
        int64_t first = self->edges.offsets[edge];
        cast_edge(self->sets, self->edges.pins + first, hsbmi_edge_size(&self->edges, edge),
                  self->cast + first);
    }
}

/* Leaves boxes[v + 1] at the start of vertex v's ballots. */
static hsbm_status size_boxes(poll *self, int64_t *ballot_count)
{
    int64_t pin_count = self->edges.offsets[self->edges.edge_count];
    hsbm_status status = HSBM_OK;
    for (int64_t pin = 0; pin < pin_count && status == HSBM_OK; pin++) {
        self->boxes[self->edges.pins[pin] + 1] += self->cast[pin] != HSBM_UNASSIGNED;
        status = hsbmi_progress_at(self->stage->context, stage_name, pin, pin_count);
    }
    for (int32_t v = 0; v < self->edges.vertex_count; v++) {
        int64_t size = self->boxes[v + 1];
        self->boxes[v + 1] = *ballot_count;
        *ballot_count += size;
    }
    return status;
}

static hsbm_status fill_boxes(poll *self)
{
    const hsbm_hypergraph *edges = &self->edges;
    int64_t pin_count = edges->offsets[edges->edge_count];
    hsbm_status status = HSBM_OK;
    for (int64_t edge = 0; edge < edges->edge_count && status == HSBM_OK; edge++) {
        double count = hsbmi_count_of(edges, edge);
        for (int64_t pin = edges->offsets[edge]; pin < edges->offsets[edge + 1]; pin++) {
            __builtin_prefetch(
                &self->boxes[edges->pins[pin + LOOK_AHEAD < pin_count ? pin + LOOK_AHEAD : pin]]);
            if (self->cast[pin] != HSBM_UNASSIGNED) {
                self->ballots[self->boxes[edges->pins[pin] + 1]++] =
                    (ballot){count, self->cast[pin]};
            }
        }
        status = hsbmi_progress_at(self->stage->context, stage_name, edge, edges->edge_count);
    }
    return status;
}

static uint32_t lot_of(const poll *self, int32_t vertex, int32_t set)
{
    hsbmi_random random = hsbmi_random_start(self->stage->options->seed, self->election->ties,
                                             (uint64_t)vertex << 32 | (uint32_t)set);
    return hsbmi_random_word(&random);
}

static bool beats(const poll *self, const hsbmi_tally *tally, int32_t set, int32_t rival)
{
    if (tally->counts[set] != tally->counts[rival]) {
        return tally->counts[set] > tally->counts[rival];
    }
    return set != rival && rival != tally->earlier &&
           lot_of(self, tally->vertex, set) > lot_of(self, tally->vertex, rival);
}

static int32_t find_winner(const poll *self, const hsbmi_tally *tally, const ballot *first,
                           const ballot *end)
{
    int32_t winner = tally->earlier;
    if (winner == HSBM_UNASSIGNED) {
        uint64_t k = (uint64_t)self->stage->selected->k;
        winner = first < end ? first->set : (int32_t)(lot_of(self, tally->vertex, 0) * k >> 32);
    }
    for (const ballot *next = first; next < end; next++) {
        winner = beats(self, tally, next->set, winner) ? next->set : winner;
    }
    return winner;
}

static void decide_task(void *job, hsbmi_task task)
{
    const poll *self = job;
    double *counts = self->counts + task.worker * counts_a_worker(self);
    for (int32_t v = (int32_t)task.begin; v < task.end; v++) {
        const ballot *first = self->ballots + self->boxes[v];
        const ballot *end = self->ballots + self->boxes[v + 1];
        for (const ballot *next = first; next < end; next++) {
            counts[next->set] += next->count;
        }
        hsbmi_tally tally = {v, self->before[v], HSBM_UNASSIGNED, counts, self->threshold};
        tally.winner = find_winner(self, &tally, first, end);
        self->after[v] = self->election->decide(self->stage, &tally);
        for (const ballot *next = first; next < end; next++) {
            counts[next->set] = 0;
        }
    }
}

static hsbm_status cast_ballots(hsbmi_arena *arena, poll *self)
{
    int32_t n = self->edges.vertex_count;
    self->sets = hsbmi_take(arena, n, sizeof *self->sets);
    self->cast = hsbmi_take(arena, self->edges.offsets[self->edges.edge_count], sizeof *self->cast);
    self->boxes = hsbmi_take_zeroed(arena, (int64_t)n + 1, sizeof *self->boxes);
    if (arena->failed) {
        return hsbmi_fail_memory(arena->context);
    }
    for (int32_t v = 0; v < n; v++) {
        bool counts = self->election->edges.sides >> self->stage->split->sides[v] & 1;
        self->sets[v] = counts ? self->before[v] : HSBM_UNASSIGNED;
    }
    return hsbmi_parallel_batches(arena->context, stage_name, self->edges.edge_count, ITEMS_A_TASK,
                                  cast_task, self);
}

static hsbm_status count_ballots(hsbmi_arena *arena, poll *self)
{
    hsbm_context *context = arena->context;
    int64_t ballot_count = 0;
    hsbm_status status = size_boxes(self, &ballot_count);
    if (status != HSBM_OK) {
        return status;
    }
    self->ballots = hsbmi_take(arena, ballot_count, sizeof *self->ballots);
    self->counts =
        hsbmi_take_zeroed(arena, context->threads * counts_a_worker(self), sizeof(double));
    status = arena->failed ? hsbmi_fail_memory(context) : fill_boxes(self);
    return status == HSBM_OK ? hsbmi_parallel_batches(context, stage_name, self->edges.vertex_count,
                                                      ITEMS_A_TASK, decide_task, self)
                             : status;
}

static hsbm_status find_threshold(poll *self)
{
    const hsbmi_stage *stage = self->stage;
    return stage->options->vote == HSBM_VOTE_THRESHOLD
               ? hsbm_theory(stage->context, stage->selected, stage->graph->vertex_count,
                             stage->options, self->election->threshold, &self->threshold)
               : HSBM_OK;
}

hsbm_status hsbmi_paper_vote(const hsbmi_stage *stage, const hsbmi_election *election,
                             const hsbm_partition *before, hsbm_partition **after)
{
    hsbmi_arena arena = {.context = stage->context};
    poll self = {.stage = stage, .election = election, .before = before->labels};
    hsbm_partition *result = NULL;
    hsbm_status status = find_threshold(&self);
    if (status == HSBM_OK) {
        status = hsbmi_paper_copy_edges(stage, &arena, election->edges, &self.edges);
    }
    if (status == HSBM_OK) {
        status = cast_ballots(&arena, &self);
    }
    if (status == HSBM_OK) {
        status = hsbmi_partition_alloc(stage->context, before->vertex_count, stage->selected->k,
                                       &result);
    }
    if (status == HSBM_OK) {
        self.after = result->labels;
        status = count_ballots(&arena, &self);
    }
    hsbmi_arena_free(&arena);
    if (status != HSBM_OK) {
        hsbm_partition_free(result);
        return status;
    }
    *after = result;
    return HSBM_OK;
}

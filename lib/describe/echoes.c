/* A team that works three times puts its outsider in three hyperedges, but took that outsider in
 * once. So a hyperedge is no further proof if it meets a vertex again by habit, not by chance. */
#include <string.h>

#include "core/batches.h"
#include "describe/evidence.h"

enum {
    WIDEST = 32, /* wider hyperedges meet by chance, and would cost their size for each pin */
    GRAIN = 1 << 8,
    SAMPLE_VERTICES = 1 << 12
};

/* One worker's memory of the vertex at hand, which `witness` names, plus one. */
typedef struct {
    int32_t witness;
    int32_t meetings;
} acquaintance;

typedef struct {
    hsbmi_evidence *evidence;
    const int32_t *labels;
    double habit;            /* the share of meetings that repeat one, beyond chance */
    acquaintance *by_block;  /* k for each worker */
    int32_t *last_witnesses; /* one a vertex for each worker */
} listening;

typedef struct {
    double excess, possible;
} repeats;

/* Marks the vertex's echoes, and counts its repeated meetings. */
static void listen_to(const listening *self, int32_t vertex, int32_t worker, repeats *seen)
{
    const hsbmi_evidence *evidence = self->evidence;
    const hsbmi_layout *layout = evidence->model.layout;
    acquaintance *blocks = self->by_block + (int64_t)worker * evidence->model.k;
    int32_t *witnesses = self->last_witnesses + (int64_t)worker * layout->vertex_count;
    const int64_t *offsets = evidence->incidence.offsets;
    for (int64_t place = offsets[vertex]; place < offsets[vertex + 1]; place++) {
        hsbmi_edge_ref edge = evidence->incidence.edges[place];
        int32_t size = layout->groups[edge.group].size;
        for (int32_t i = 0; size <= WIDEST && i < size; i++) {
            int32_t other = layout->pins[edge.first_pin + i];
            int32_t label = self->labels[other];
            if (other == vertex || label == HSBM_UNASSIGNED) {
                continue;
            }
            if (blocks[label].witness != vertex + 1) {
                blocks[label] = (acquaintance){vertex + 1, 0};
            }
            double expected = blocks[label].meetings++ * (double)layout->degrees[other] /
                              (evidence->model.volumes[label] * (double)layout->pin_count);
            double by_chance = expected / (1 + expected);
            bool again = witnesses[other] == vertex + 1;
            witnesses[other] = vertex + 1;
            seen->excess += again - by_chance;
            seen->possible += 1 - by_chance;
            evidence->echoes[place] |= again && self->habit * (1 - by_chance) > by_chance;
        }
    }
}

static void mark_vertices(void *argument, hsbmi_task task)
{
    repeats unused = {0};
    for (int64_t vertex = task.begin; vertex < task.end; vertex++) {
        listen_to(argument, (int32_t)vertex, task.worker, &unused);
    }
}

hsbm_status hsbmi_mark_echoes(hsbm_context *context, const int32_t *labels,
                              hsbmi_evidence *evidence)
{
    int64_t n = evidence->model.layout->vertex_count;
    int64_t k = evidence->model.k;
    hsbmi_arena arena = {.context = context};
    listening self = {.evidence = evidence, .labels = labels};
    self.by_block = hsbmi_take_zeroed(&arena, context->threads * k, sizeof *self.by_block);
    self.last_witnesses = hsbmi_take_zeroed(&arena, context->threads * n, sizeof(int32_t));
    hsbm_status status = arena.failed ? hsbmi_fail_memory(context) : HSBM_OK;
    if (status == HSBM_OK) {
        repeats seen = {0, 1};
        for (int64_t vertex = 0; vertex < n; vertex += n / SAMPLE_VERTICES + 1) {
            listen_to(&self, (int32_t)vertex, 0, &seen);
        }
        self.habit = seen.excess / seen.possible;
        memset(self.by_block, 0, (size_t)k * sizeof *self.by_block);
        memset(self.last_witnesses, 0, (size_t)n * sizeof *self.last_witnesses);
        status = hsbmi_parallel_batches(context, "finding repeats", n, GRAIN, mark_vertices, &self);
    }
    hsbmi_arena_free(&arena);
    return status;
}

#include "describe/hyperedges.h"

#include "core/batches.h"
#include "describe/homes.h"

enum {
    GRAIN = 1 << 11
};

typedef struct {
    const hsbm_hypergraph *graph;
    const int32_t *labels;
    hsbmi_home_model model;
    hsbmi_edge_facts *facts;
} placing;

static void find_home(const hsbmi_home_model *model, const hsbmi_weighing *weighing,
                      hsbmi_edge_facts *facts)
{
    double best = -1;
    for (const hsbmi_home *home = weighing->homes; home < weighing->homes + weighing->count;
         home++) {
        if (home->chance > best) {
            best = home->chance;
            facts->home = home->block;
            /* A background hyperedge is each block's by its volume, so all chances sum to 1. */
            facts->probability = fmin(best + weighing->background * model->volumes[home->block], 1);
        }
    }
}

/* `members` is by block, and 0 between uses. */
static void measure_mixing(const int32_t *labels, const int32_t *pins, int32_t size,
                           int32_t *members, hsbmi_edge_facts *facts)
{
    int64_t labelled = 0;
    int64_t alike = 0;
    int32_t most = 0;
    for (int32_t i = 0; i < size; i++) {
        int32_t label = labels[pins[i]];
        if (label != HSBM_UNASSIGNED) {
            labelled++;
            alike += members[label]++;
            if (label != facts->home && members[label] > most) {
                most = members[label];
                facts->other = label;
            }
        }
    }
    for (int32_t i = 0; i < size; i++) {
        members[labels[pins[i]] == HSBM_UNASSIGNED ? 0 : labels[pins[i]]] = 0;
    }
    facts->mixing = labelled > 1 ? 1 - 2 * (double)alike / (double)(labelled * (labelled - 1)) : 0;
}

static void place_edges(void *argument, hsbmi_task task)
{
    const placing *self = argument;
    hsbmi_weighing *weighing = &self->model.weighings[task.worker];
    for (int64_t edge = task.begin; edge < task.end; edge++) {
        const int32_t *pins = self->graph->pins + self->graph->offsets[edge];
        int32_t size = hsbmi_edge_size(self->graph, edge);
        hsbmi_edge_facts *facts = &self->facts[edge];
        *facts = (hsbmi_edge_facts){HSBM_UNASSIGNED, HSBM_UNASSIGNED, NAN, 0};
        hsbmi_weigh_homes(&self->model, pins, size, weighing);
        find_home(&self->model, weighing, facts);
        measure_mixing(self->labels, pins, size, weighing->places, facts);
    }
}

hsbm_status hsbmi_describe_hyperedges(hsbm_context *context, const hsbm_hypergraph *graph,
                                      const hsbm_partition *partition, hsbmi_edge_facts **facts)
{
    hsbmi_arena arena = {.context = context};
    placing self = {.graph = graph, .labels = partition->labels};
    hsbmi_enter(context);
    hsbm_status status = hsbmi_home_model_make(&arena, graph, partition, true, &self.model);
    if (status == HSBM_OK) {
        self.facts = hsbmi_alloc(context, graph->edge_count, sizeof *self.facts);
        status = self.facts ? hsbmi_parallel_batches(context, "placing hyperedges",
                                                     graph->edge_count, GRAIN, place_edges, &self)
                            : hsbmi_fail_memory(context);
    }
    hsbmi_leave(context);
    hsbmi_layout_free(self.model.layout);
    hsbmi_arena_free(&arena);
    if (status == HSBM_OK) {
        *facts = self.facts;
    } else {
        hsbmi_free(self.facts);
    }
    return status;
}

hsbm_status hsbm_describe_hyperedges(hsbm_context *context, const hsbm_hypergraph *graph,
                                     const hsbm_partition *partition, int32_t *homes,
                                     int64_t home_count, double *probabilities,
                                     int64_t probability_count, double *mixing,
                                     int64_t mixing_count, int32_t *others, int64_t other_count)
{
    if (!context || !graph || !partition) {
        return hsbmi_fail_null(context, "context, graph and partition");
    }
    int64_t count = graph->edge_count;
    if (hsbmi_check_array(context, "homes", homes, home_count, count) ||
        hsbmi_check_array(context, "probabilities", probabilities, probability_count, count) ||
        hsbmi_check_array(context, "mixing", mixing, mixing_count, count) ||
        hsbmi_check_array(context, "others", others, other_count, count)) {
        return HSBM_ERROR_ARGUMENT;
    }
    hsbmi_edge_facts *facts = NULL;
    hsbm_status status = hsbmi_describe_hyperedges(context, graph, partition, &facts);
    for (int64_t edge = 0; status == HSBM_OK && edge < count; edge++) {
        homes[edge] = facts[edge].home;
        probabilities[edge] = facts[edge].probability;
        mixing[edge] = facts[edge].mixing;
        others[edge] = facts[edge].other;
    }
    hsbmi_free(facts);
    return status;
}

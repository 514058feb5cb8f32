/* Stability by resampling, after Hennig, "Cluster-wise assessment of cluster stability" (2007). */
#include <string.h>

#include <hsbm/cluster.h>
#include <hsbm/stability.h>

#include "core/context.h"
#include "core/random.h"
#include "data/compare.h"
#include "data/hypergraph.h"
#include "data/options.h"
#include "data/partition.h"
#include "stages/check.h"

enum {
    MOST_RUNS = 1000
};

typedef struct {
    hsbm_context *context;
    const hsbm_hypergraph *graph;
    hsbmi_levels levels; /* of the result; their stabilities hold sums until the end */
    double *weights;     /* of the resample's hyperedges */
    bool *present;       /* by vertex: in a hyperedge of the resample */
    int32_t *labels;     /* of those vertices, at one level */
    double *likest;      /* by block */
} trial;

static hsbm_status resample(const trial *self, hsbmi_random *random, hsbm_hypergraph **sample)
{
    const hsbm_hypergraph *graph = self->graph;
    memset(self->present, 0, (size_t)graph->vertex_count * sizeof *self->present);
    for (int64_t e = 0; e < graph->edge_count; e++) {
        bool kept = hsbmi_random_uniform(random) < HSBMI_RESAMPLED_SHARE;
        self->weights[e] = kept ? hsbmi_edge_weight(graph, e) : 0;
        for (int64_t pin = graph->offsets[e]; pin < graph->offsets[e + 1]; pin++) {
            self->present[graph->pins[pin]] |=
                self->weights[e] > 0 && hsbmi_edge_size(graph, e) > 1;
        }
    }
    return hsbm_hypergraph_new(
        self->context, graph->vertex_count, graph->offsets, graph->edge_count + 1, graph->pins,
        graph->offsets[graph->edge_count], self->weights, graph->edge_count, sample);
}

/* Raises `likest` to each block's Jaccard indices with the blocks of `found`. */
static hsbm_status compare_blocks(const trial *self, const hsbm_partition *own,
                                  const hsbm_partition *found)
{
    hsbmi_arena arena = {.context = self->context};
    hsbmi_overlaps table;
    hsbm_status status = hsbmi_tabulate(&arena, own, found, &table);
    for (int32_t t = 0; t < own->k && status == HSBM_OK; t++) {
        for (int32_t i = table.starts[t]; i < table.starts[t + 1]; i++) {
            hsbmi_cell cell = table.cells[i];
            double either = table.row_sizes[t] - cell.count + table.column_sizes[cell.column];
            self->likest[t] = fmax(self->likest[t], cell.count / either);
        }
    }
    hsbmi_arena_free(&arena);
    return status;
}

/* A label that is no likelier than any other was put there only to have one, and so can't return.
 */
static bool is_guess(const hsbm_partition *partition, int32_t v)
{
    return partition->probabilities && partition->k > 1 &&
           hsbmi_confidence_of(partition, v) * (float)partition->k < 1.01F;
}

static hsbm_status add_run(const trial *self, const hsbm_partition *run, hsbm_partition *level)
{
    hsbm_partition own = {level->vertex_count, level->k, .labels = self->labels};
    for (int32_t v = 0; v < own.vertex_count; v++) {
        own.labels[v] =
            self->present[v] && !is_guess(level, v) ? level->labels[v] : HSBM_UNASSIGNED;
    }
    memset(self->likest, 0, (size_t)level->k * sizeof *self->likest);
    hsbm_status status = HSBM_OK;
    for (int32_t l = 0; l < hsbm_partition_level_count(run) && status == HSBM_OK; l++) {
        status = compare_blocks(self, &own, hsbmi_level_of(run, l));
    }
    for (int32_t t = 0; t < level->k; t++) {
        level->stabilities[t] += self->likest[t];
    }
    return status;
}

static void take_means(hsbm_partition *level, int32_t run_count)
{
    for (int32_t t = 0; t < level->k; t++) {
        level->stabilities[t] /= run_count;
    }
    double sum = 0;
    double count = 0;
    for (int32_t v = 0; v < level->vertex_count; v++) {
        if (level->labels[v] != HSBM_UNASSIGNED) {
            sum += level->stabilities[level->labels[v]];
            count++;
        }
    }
    level->stabilities[level->k] = sum / fmax(count, 1);
}

/* Gives the trial handles of its own on the levels, with stabilities of 0. */
static hsbm_status share_levels(trial *self, const hsbm_partition *partition)
{
    hsbm_status status = HSBM_OK;
    self->levels.chosen = partition->level;
    for (int32_t l = 0; l < hsbm_partition_level_count(partition) && status == HSBM_OK; l++) {
        hsbm_partition **level = &self->levels.partitions[self->levels.count++];
        status = hsbmi_partition_share(self->context, hsbmi_level_of(partition, l), level);
        if (status == HSBM_OK) {
            hsbmi_release_array((*level)->stabilities);
            (*level)->stabilities =
                hsbmi_alloc_zeroed(self->context, (*level)->k + 1LL, sizeof(double));
            status = (*level)->stabilities ? HSBM_OK : hsbmi_fail_memory(self->context);
        }
    }
    return status;
}

static hsbm_status run_trials(trial *self, int32_t k, const hsbm_params *params,
                              hsbm_options options, int32_t run_count)
{
    uint64_t seed = options.seed;
    options.start = NULL;
    hsbm_status status = HSBM_OK;
    for (int32_t index = 0; index < run_count && status == HSBM_OK; index++) {
        hsbmi_random random = hsbmi_random_start(seed, HSBMI_STREAM_RESAMPLES, index);
        options.seed = hsbmi_random_word(&random);
        hsbm_hypergraph *sample = NULL;
        hsbm_partition *run = NULL;
        status = resample(self, &random, &sample);
        if (status == HSBM_OK) {
            status = hsbm_cluster(self->context, sample, k, params, &options, &run);
        }
        /* A run that finds no partition is one in which no block returns. */
        status = status == HSBM_ERROR_NO_PARTITION ? HSBM_OK : status;
        for (int32_t l = 0; l < self->levels.count && status == HSBM_OK; l++) {
            status = add_run(self, run, self->levels.partitions[l]);
        }
        hsbm_partition_free(run);
        hsbm_hypergraph_free(sample);
    }
    for (int32_t l = 0; l < self->levels.count && status == HSBM_OK; l++) {
        take_means(self->levels.partitions[l], run_count);
    }
    return status;
}

hsbm_status hsbm_measure_stability(hsbm_context *context, const hsbm_hypergraph *graph, int32_t k,
                                   const hsbm_params *params, const hsbm_options *options,
                                   const hsbm_partition *partition, int32_t run_count,
                                   hsbm_partition **measured)
{
    if (!context || !graph || !partition || !measured) {
        return hsbmi_fail_null(context, "graph, partition and measured");
    }
    if (run_count < 1 || run_count > MOST_RUNS) {
        return hsbmi_fail(context, HSBM_ERROR_ARGUMENT, "run_count is %d, but must be from 1 to %d",
                          run_count, MOST_RUNS);
    }
    options = hsbmi_options_or_defaults(options);
    hsbm_status status = hsbmi_check_task(context, graph, k, true, options);
    if (status == HSBM_OK) {
        status = hsbmi_check_partition(context, graph, HSBM_FIND_K, "the partition", partition);
    }
    if (status != HSBM_OK) {
        return status;
    }
    hsbmi_arena arena = {.context = context};
    trial self = {context, graph, .weights = hsbmi_take(&arena, graph->edge_count, sizeof(double))};
    self.present = hsbmi_take(&arena, graph->vertex_count, sizeof *self.present);
    self.labels = hsbmi_take(&arena, graph->vertex_count, sizeof *self.labels);
    int32_t most = 0;
    for (int32_t l = 0; l < hsbm_partition_level_count(partition); l++) {
        most = hsbmi_level_of(partition, l)->k > most ? hsbmi_level_of(partition, l)->k : most;
    }
    self.likest = hsbmi_take(&arena, most, sizeof *self.likest);
    status = arena.failed ? hsbmi_fail_memory(context) : share_levels(&self, partition);
    status = status == HSBM_OK ? run_trials(&self, k, params, *options, run_count) : status;
    status = status == HSBM_OK ? hsbmi_levels_open(context, &self.levels, measured) : status;
    hsbmi_levels_clear(&self.levels);
    hsbmi_arena_free(&arena);
    return status;
}

/* A hypergraph arranged for sweeps: its distinct informative hyperedges, grouped by size and dealt
 * into batches. It doesn't depend on the order in which they were given, nor on whether a weight
 * came as repeats. */
#ifndef HSBMI_LAYOUT_LAYOUT_H
#define HSBMI_LAYOUT_LAYOUT_H

#include <stdbool.h>

#include "core/parallel.h"

/* The hyperedges of one size. Groups with the same `pool` are too rare to be fitted apart. */
typedef struct {
    int32_t size, pool;
    int64_t edge_count, first_edge, first_pin;
} hsbmi_group;

/* Consecutive hyperedges of one group and one batch: the unit of work. */
typedef struct {
    int64_t first_edge, first_pin;
    int32_t edge_count, group;
} hsbmi_run;

/* In a disjoint batch no two hyperedges share a vertex, so its runs can update vertices in place
 * from any number of threads with the same result. The other batches are swept by one thread. */
typedef struct {
    int64_t first_run, run_count, pin_count;
    bool disjoint;
} hsbmi_batch;

/* The sums that follow from counting each hyperedge as min(weight, cap). */
typedef struct {
    float cap;
    float *degrees;
    double *group_weights;
    double volume;
} hsbmi_weighting;

enum {
    HSBMI_MOST_HUBS = 20,
    HSBMI_HUB_NEIGHBOURS = 256
};

/* A vertex that is left out, and a sample of those that it meets. */
typedef struct {
    int32_t vertex, neighbour_count;
    int32_t neighbours[HSBMI_HUB_NEIGHBOURS];
} hsbmi_hub;

/* Shared with hsbmi_retain. */
typedef struct {
    int32_t vertex_count, active_count, group_count, pool_count, largest_size, batch_count;
    int64_t edge_count, pin_count, run_count, longest_batch;
    hsbmi_group *groups;
    int32_t *pins;
    float *weights; /* with mean 1, or more if a few are very heavy */
    double weight_unit;
    hsbmi_run *runs;
    hsbmi_batch *batches;
    /* `distinct` is capped at 1, so that repeats don't pass for evidence. It is `full` itself where
     * the difference is negligible. */
    hsbmi_weighting full, distinct;
    hsbmi_hub *hubs;
    int32_t hub_count;
} hsbmi_layout;

/* Arranges the hyperedges that `keep` marks, or all if it is NULL. */
hsbm_status hsbmi_layout_new(hsbm_context *context, const hsbm_hypergraph *graph,
                             const uint8_t *keep, hsbmi_layout **layout);

/* The layout of what each hyperedge has among the vertices that `keep` marks with 1. */
hsbm_status hsbmi_layout_restrict(hsbm_context *context, const hsbmi_layout *layout,
                                  const hsbmi_weighting *weighting, const uint8_t *keep,
                                  hsbmi_layout **restricted);

/* Arranges all hyperedges, less any vertex that is in so many that it says nothing. */
hsbm_status hsbmi_layout_without_hubs(hsbm_context *context, const hsbm_hypergraph *graph,
                                      hsbmi_layout **layout);

void hsbmi_layout_free(void *layout);

/* The layout without hubs, valid until the outermost hsbmi_leave. */
hsbm_status hsbmi_layout_of(hsbm_context *context, const hsbm_hypergraph *graph,
                            const hsbmi_layout **layout);

/* Gives each vertex the lowest vertex of its component. */
void hsbmi_layout_components(const hsbmi_layout *layout, int32_t *roots);

/* The same, and adds each component's size to `sizes` at that vertex. */
void hsbmi_layout_size_components(const hsbmi_layout *layout, int32_t *roots, int32_t *sizes);

/* Runs `run` on each of a batch's runs; a task's `begin` counts from the batch's first run. */
static inline void hsbmi_sweep_batch(hsbm_context *context, const hsbmi_batch *batch,
                                     hsbmi_task_fn run, void *job)
{
    hsbmi_parallel(context, batch->run_count, batch->disjoint ? 1 : batch->run_count, run, job);
}

static inline const int32_t *hsbmi_group_pins(const hsbmi_layout *layout, const hsbmi_group *group,
                                              int64_t index)
{
    return layout->pins + group->first_pin + index * group->size;
}

static inline float hsbmi_cap(const hsbmi_weighting *weighting, float weight)
{
    return weight < weighting->cap ? weight : weighting->cap;
}

static inline float hsbmi_capped_weight(const hsbmi_layout *layout,
                                        const hsbmi_weighting *weighting, int64_t edge)
{
    return hsbmi_cap(weighting, layout->weights[edge]);
}

/* The steps of hsbmi_layout_new. The first fills the groups, the pins in lexicographic order and
 * the weights in units of `weight_unit`. The second makes the degrees, the runs and the batches. */
hsbm_status hsbmi_layout_collect(hsbm_context *context, const hsbm_hypergraph *graph,
                                 const uint8_t *keep, hsbmi_layout *layout);
hsbm_status hsbmi_layout_schedule(hsbm_context *context, hsbmi_layout *layout);

#endif

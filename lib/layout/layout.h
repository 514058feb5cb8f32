/* A hypergraph arranged for sweeps: its distinct informative hyperedges, grouped by size and dealt
 * into batches. It doesn't depend on the order in which they were given, nor on whether a weight
 * came as repeats. */
#ifndef HSBMI_LAYOUT_LAYOUT_H
#define HSBMI_LAYOUT_LAYOUT_H

#include <math.h>
#include <stdbool.h>

#include "core/parallel.h"
#include "data/hypergraph.h"

/* The hyperedges of one size and about one weight, which is 2^octave times the typical one. The
 * sizes rise. Groups with the same `pool` are fitted together. */
typedef struct {
    int32_t size, octave, pool;
    int64_t edge_count, first_edge, first_pin;
    double weight; /* of them all */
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

/* Shared with hsbmi_retain. */
typedef struct {
    hsbmi_keepsake keepsake;
    int32_t vertex_count, active_count, group_count, pool_count, largest_size, batch_count;
    int64_t edge_count, pin_count, run_count, longest_batch;
    hsbmi_group *groups;
    int32_t *pins;
    float *weights; /* with mean 1 */
    double weight_unit;
    float *degrees; /* whatever the weights */
    float largest_degree;
    /* The degrees could be a sample of one Poisson law; of a few, as the paper's model has them. */
    bool poisson, light_tailed;
    /* Looked into only for fitting, and where the degrees are not Poisson. */
    bool tree_like;
    double looped_share; /* about the most of the pins that can lie on short loops */
    hsbmi_run *runs;
    hsbmi_batch *batches;
} hsbmi_layout;

/* Arranges the hyperedges that `keep` marks, or all if it is NULL. */
hsbm_status hsbmi_layout_new(hsbm_context *context, const hsbm_hypergraph *graph,
                             const uint8_t *keep, hsbmi_layout **layout);

/* Arranges all hyperedges, less the vertices that are in many and tell nothing of them. */
hsbm_status hsbmi_layout_for_fitting(hsbm_context *context, const hsbm_hypergraph *graph,
                                     hsbmi_layout **layout);

void hsbmi_layout_free(void *layout);

/* The layout for fitting, valid until the outermost hsbmi_leave. */
hsbm_status hsbmi_layout_of(hsbm_context *context, const hsbm_hypergraph *graph,
                            const hsbmi_layout **layout);

/* Ends a step that a caller may follow with others. On success the hypergraph keeps the layout,
 * unless it has another allocator, which the context's need not outlive. */
void hsbmi_leave_step(hsbm_context *context, const hsbm_hypergraph *graph, hsbm_status status);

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

/* The grain of a loop over all runs, each of whose tasks keeps something for each of `blocks`. */
static inline int64_t hsbmi_runs_a_slice(const hsbmi_layout *layout, int64_t blocks)
{
    return layout->run_count / (layout->pin_count / ((1 << 15) + 16 * blocks) + 1) + 1;
}

/* The vertex of a pin some way after this one, so that a loop can fetch what it will need. */
static inline int32_t hsbmi_pin_ahead(const hsbmi_layout *layout, const int32_t *pin)
{
    enum {
        AHEAD = 32
    };
    return pin[layout->pins + layout->pin_count - pin > AHEAD ? AHEAD : 0];
}

/* On a tree, the evidence of every model is exactly that of no blocks. */
static inline bool hsbmi_has_loops(const hsbmi_layout *layout)
{
    return layout->pin_count - layout->edge_count >= layout->active_count;
}

/* Whether the spectrum and messages are likelier to succeed than coarsening and sampling. */
static inline bool hsbmi_suits_messages(const hsbmi_layout *layout)
{
    return layout->light_tailed || layout->tree_like;
}

/* How far a start heeds a group before anything is learned of the weights: 1 at the typical weight,
 * and never over 2, so that a few heavy hyperedges can't drown the rest. */
static inline double hsbmi_group_trust(const hsbmi_group *group)
{
    return 2 / (1 + ldexp(1, -group->octave));
}

/* The mean degree of the hyperedges of this size, by their weights as given. */
double hsbmi_layout_mean_degree(const hsbmi_layout *layout, int32_t size);

/* Adds the weight of each of the group's hyperedges, times `factor`, to its members' degrees. */
void hsbmi_add_weighted_degrees(const hsbmi_layout *layout, const hsbmi_group *group, float factor,
                                float *degrees);

/* The steps of hsbmi_layout_new. The first fills a group for each size, the pins in lexicographic
 * order and the weights in units of `weight_unit`. The second divides the groups by weight. The
 * third makes the degrees, the runs and the batches. */
hsbm_status hsbmi_layout_collect(hsbm_context *context, const hsbm_hypergraph *graph,
                                 const uint8_t *keep, hsbmi_layout *layout);
hsbm_status hsbmi_layout_group_by_weight(hsbm_context *context, hsbmi_layout *layout);
hsbm_status hsbmi_layout_schedule(hsbm_context *context, hsbmi_layout *layout);

#endif

/* Mergers of two blocks at a time, from a partition's blocks all the way down. They are judged by
 * the urn model's likelihood of the links between blocks, so none looks at the hypergraph. */
#ifndef HSBMI_SEARCH_MERGERS_H
#define HSBMI_SEARCH_MERGERS_H

#include "fit/problem.h"

/* A block that has no links is dropped instead, and `kept` is HSBM_UNASSIGNED. */
typedef struct {
    int32_t kept, lost;
    double links, by_chance; /* between the two */
} hsbmi_merger;

typedef struct {
    int32_t k, count; /* the blocks that are in use, and the mergers */
    hsbmi_merger *mergers;
    int32_t gainful;   /* after so many, the labels' score is likely to be at its highest */
    double likelihood; /* of the links, before any merger */
} hsbmi_dendrogram;

typedef enum {
    HSBMI_LEAST_LOSS,      /* of likelihood, for when the number of blocks is fixed */
    HSBMI_LEAST_LOSS_A_NAT /* of the labels' entropy saved, for when it is free */
} hsbmi_merging_order;

/* The partition needs parameters. `gainful` is found from the likelihood of its bare labels, unless
 * that is NaN. The mergers belong to `arena`. */
hsbm_status hsbmi_dendrogram_make(hsbmi_arena *arena, const hsbmi_problem *problem,
                                  const hsbm_partition *partition, hsbmi_merging_order order,
                                  double likelihood, hsbmi_dendrogram *dendrogram);

/* The partition after the first `count` mergers, without its empty blocks or parameters. */
hsbm_status hsbmi_dendrogram_cut(const hsbmi_problem *problem, const hsbmi_dendrogram *dendrogram,
                                 const hsbm_partition *partition, int32_t count,
                                 hsbm_partition **merged);

#endif

/* What the steps of the recipe auto share. */
#ifndef HSBMI_FIT_PROBLEM_H
#define HSBMI_FIT_PROBLEM_H

#include <hsbm/params.h>

#include "core/memory.h"
#include "core/tuning.h"
#include "data/partition.h"
#include "layout/layout.h"

typedef struct {
    hsbm_context *context;
    const hsbmi_layout *layout;
    const hsbm_params *selected; /* the orders to use, or NULL for all; its k may be any */
    const hsbm_partition *known; /* or NULL */
    bool learning;
    bool free_k;         /* a fit drops the blocks that it empties */
    bool rough;          /* a sampled fit is only a step towards another */
    bool consensus;      /* blocks that are in doubt are searched for several times */
    bool clear;          /* another search has found the blocks clear enough for coarsening */
    bool warm;           /* the start is an earlier answer, and so near the end */
    int32_t sweep_limit; /* 0 for the default */
    uint64_t seed;
    int64_t whole_pins; /* of the hypergraph that this is a part of */
} hsbmi_problem;

/* This part's share of the links that cost little in all. */
static inline int64_t hsbmi_spare_links(const hsbmi_problem *problem)
{
    return HSBMI_CHEAP_LINKS * problem->layout->pin_count / (problem->whole_pins + 1);
}

static inline bool hsbmi_is_known(const hsbmi_problem *problem, int64_t vertex)
{
    return problem->known && problem->known->labels[vertex] != HSBM_UNASSIGNED;
}

#endif

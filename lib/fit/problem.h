/* What the steps of the recipe auto share. */
#ifndef HSBMI_FIT_PROBLEM_H
#define HSBMI_FIT_PROBLEM_H

#include <hsbm/params.h>

#include "core/memory.h"
#include "data/partition.h"
#include "layout/layout.h"

#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#define TRACE(f, ...) do { if (getenv("TR") && problem->depth < atoi(getenv("TR")) && problem->layout->vertex_count > 20) { struct timespec t_; clock_gettime(CLOCK_MONOTONIC,&t_); fprintf(stderr, "%7.3f %*s[n %d] " f "\n", t_.tv_sec%100+1e-9*t_.tv_nsec, 4*problem->depth, "", problem->layout->vertex_count, __VA_ARGS__);} } while (0)
#define KNOB(name, usual) (getenv(name) ? atof(getenv(name)) : (usual))
typedef struct {
    hsbm_context *context;
    const hsbmi_layout *layout;
    const hsbm_params *selected; /* the orders to use, or NULL for all; its k may be any */
    const hsbm_partition *known; /* or NULL */
    bool learning;
    bool free_k;         /* a fit drops the blocks that it empties */
    bool rough;          /* a sampled fit is only a step towards another */
    int32_t sweep_limit; /* 0 for the default */
    uint64_t seed;
    int depth;
} hsbmi_problem;

static inline bool hsbmi_is_known(const hsbmi_problem *problem, int64_t vertex)
{
    return problem->known && problem->known->labels[vertex] != HSBM_UNASSIGNED;
}

#endif

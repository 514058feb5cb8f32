/* One result from those of the components. A vertex in no component with blocks gets the prior. */
#ifndef HSBMI_SEARCH_ASSEMBLE_H
#define HSBMI_SEARCH_ASSEMBLE_H

#include "fit/problem.h"
#include "layout/parts.h"

typedef struct {
    bool has_blocks;
    hsbmi_levels levels; /* none for a single block */
} hsbmi_found_part;

/* All levels, finished. The chosen one has k blocks, unless that is HSBM_FIND_K. Each has the score
 * and the kind of model of the largest part. */
hsbm_status hsbmi_assemble_levels(const hsbmi_problem *problem, const hsbmi_part *parts,
                                  const hsbmi_found_part *found, int32_t count, int32_t k,
                                  hsbmi_levels *levels);

#endif

/* What the public stage functions hand to a recipe, once they have checked it. */
#ifndef HSBMI_DATA_STAGE_H
#define HSBMI_DATA_STAGE_H

#include <hsbm/base.h>

/* No field is NULL but `split` under the recipe auto. The handles match each other, k is from 1 to
 * the vertex count (from 2 under the recipe paper), and no weight is negative. */
typedef struct {
    hsbm_context *context;
    const hsbm_hypergraph *graph;
    const hsbm_params *selected;
    const hsbm_split *split;
    const hsbm_options *options;
} hsbmi_stage;

/* k orthonormal vectors: entry i of vector j is vectors[i * stride + j]. */
typedef struct {
    const float *vectors;
    int32_t stride;
} hsbmi_basis;

#endif

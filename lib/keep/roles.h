/* What a fit's vertices and blocks are to new hyperedges. */
#ifndef HSBMI_KEEP_ROLES_H
#define HSBMI_KEEP_ROLES_H

#include "keep/model.h"

/* Sets the model's roles, and each block's region. Gives the number of regions, at least 1. */
hsbm_status hsbmi_give_roles(hsbm_context *context, const hsbm_hypergraph *graph,
                             const hsbmi_layout *layout, hsbm_model *model, int32_t *region_count);

#endif

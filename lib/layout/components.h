/* The components that can have blocks of their own. */
#ifndef HSBMI_LAYOUT_COMPONENTS_H
#define HSBMI_LAYOUT_COMPONENTS_H

#include "layout/layout.h"

/* Dust is the small trees that chance would leave beside a large sparse component. */
typedef struct {
    int32_t count;
    /* HSBM_UNASSIGNED for dust and isolated vertices. NULL if all but the isolated are connected.
     */
    int32_t *labels;
} hsbmi_components;

/* `layout` is that of `graph`. Free the labels on failure too. */
hsbm_status hsbmi_find_components(hsbm_context *context, const hsbm_hypergraph *graph,
                                  const hsbmi_layout *layout, hsbmi_components *components);

#endif

/* Short loops, which mislead messages and are all that coarsening has to go by. */
#ifndef HSBMI_LAYOUT_LOOPS_H
#define HSBMI_LAYOUT_LOOPS_H

#include "layout/layout.h"

/* Whether few vertices of a sample have two neighbours that meet elsewhere. O(pins). */
hsbm_status hsbmi_is_tree_like(hsbm_context *context, const hsbmi_layout *layout, bool *tree_like);

#endif

/* Short loops, which mislead messages and are all that coarsening has to go by. */
#ifndef HSBMI_LAYOUT_LOOPS_H
#define HSBMI_LAYOUT_LOOPS_H

#include "layout/layout.h"

/* Sets `looped_share` and `tree_like`, from how many vertices of a sample by degree have two
 * neighbours that meet elsewhere. `layout` is that of `graph`. O(pins). */
hsbm_status hsbmi_survey_loops(hsbm_context *context, const hsbm_hypergraph *graph,
                               hsbmi_layout *layout);

#endif

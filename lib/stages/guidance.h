/* Whether known labels are a better guide than the score. */
#ifndef HSBMI_STAGES_GUIDANCE_H
#define HSBMI_STAGES_GUIDANCE_H

#include "stages/other_graph.h"

/* Holds out some of the known labels in turn. They guide if `guided` predicts those from the rest
 * clearly better than the blocks of `unguided` do, or if those do no better than chance. */
hsbm_status hsbmi_known_labels_guide(const hsbmi_problem *problem, hsbmi_stage stage,
                                     const hsbm_params *params, hsbmi_search_fn guided,
                                     const hsbm_partition *unguided, bool *guide);

#endif

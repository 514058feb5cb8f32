/* Whether known labels are a better guide than the score. */
#ifndef HSBMI_STAGES_GUIDANCE_H
#define HSBMI_STAGES_GUIDANCE_H

#include "stages/check.h"

/* Holds out some of the known labels in turn. They guide if a fit from the rest predicts them
 * clearly better than the blocks of `unguided` do, or if those do no better than chance. */
hsbm_status hsbmi_known_labels_guide(const hsbmi_problem *problem, hsbmi_stage stage,

                                     const hsbm_partition *unguided, bool *guide);

#endif

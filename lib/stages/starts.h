/* Fits of k blocks from each kind of start. */
#ifndef HSBMI_STAGES_STARTS_H
#define HSBMI_STAGES_STARTS_H

#include "stages/check.h"

typedef enum {
    HSBMI_FROM_KNOWN_LABELS,
    HSBMI_FROM_SPECTRUM,         /* with the orders weighed by their size */
    HSBMI_FROM_LEARNED_SPECTRUM, /* or by their signal */
    HSBMI_FROM_COARSENING,
    HSBMI_START_COUNT
} hsbmi_start_kind;

/* The five stages, with this start in place of the second and third. */
hsbm_status hsbmi_run_stages(hsbmi_stage stage, hsbmi_start_kind kind, int32_t k,
                             const hsbm_params *params, hsbm_partition **partition);

/* A later result wins a tie, as refinement's must where it only tells components apart. Results
 * without structure all have one score, and go by what they had before. */
void hsbmi_keep_best(hsbm_partition **best, hsbm_partition *other);

/* Keeps the best fit from each start that applies. `*done` says that it needs no refinement. Where
 * the paper's model doesn't hold, known labels that name every block are a better guide than
 * the score. */
hsbm_status hsbmi_try_starts(const hsbmi_stage *stage, int32_t k, const hsbm_params *params,
                             hsbm_partition **best, bool *done);

#endif

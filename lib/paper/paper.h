/* The recipe paper. Partitions come back fresh, with their blocks in any order: the public stage
 * numbers them by size and attaches the parameters. */
#ifndef HSBMI_PAPER_PAPER_H
#define HSBMI_PAPER_PAPER_H

#include "data/stage.h"

/* Algorithm 1. */
hsbm_status hsbmi_paper_select(hsbm_context *context, const hsbm_params *params,
                               hsbm_params **selected);

/* Step 1 of Algorithm 5, or steps 2 and 3 of Algorithm 2. */
hsbm_status hsbmi_paper_regularize(const hsbmi_stage *stage, hsbm_matrix **matrix);

/* Steps 3 to 5 of Algorithm 5, or steps 5 to 7 of Algorithm 2. */
hsbm_status hsbmi_paper_round(const hsbmi_stage *stage, hsbmi_basis basis,
                              hsbm_partition **partition);

/* Algorithm 6 or 3. */
hsbm_status hsbmi_paper_correct(const hsbmi_stage *stage, const hsbm_partition *start,
                                hsbm_partition **partition);

/* Algorithm 4. */
hsbm_status hsbmi_paper_merge(const hsbmi_stage *stage, const hsbm_partition *partial,
                              hsbm_partition **partition);

#endif

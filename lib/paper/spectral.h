/* The two roundings of a subspace. Each writes one label a vertex. */
#ifndef HSBMI_PAPER_SPECTRAL_H
#define HSBMI_PAPER_SPECTRAL_H

#include "core/memory.h"
#include "data/stage.h"

/* Steps 3 to 5 of Algorithm 5. */
hsbm_status hsbmi_paper_round_binary(const hsbmi_stage *stage, hsbmi_arena *arena,
                                     hsbmi_basis basis, int32_t *labels);

/* Steps 5 to 7 of Algorithm 2. */
hsbm_status hsbmi_paper_round_general(const hsbmi_stage *stage, hsbmi_arena *arena,
                                      hsbmi_basis basis, int32_t *labels);

#endif

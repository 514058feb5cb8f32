/* Belief propagation among the open vertices, while the settled ones stand still. */
#ifndef HSBMI_KEEP_INFER_H
#define HSBMI_KEEP_INFER_H

#include "keep/news.h"

/* Replaces the belief of each open vertex that a settled one can reach, and sets `converged`. */
hsbm_status hsbmi_infer(hsbmi_arena *arena, hsbmi_news *news, hsbm_partition *beliefs);

#endif

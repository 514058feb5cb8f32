/* The recipe auto. Its functions run between hsbmi_enter and hsbmi_leave. */
#ifndef HSBMI_STAGES_AUTO_H
#define HSBMI_STAGES_AUTO_H

#include "data/stage.h"
#include "infer/problem.h"
#include "linalg/kmeans.h"

hsbm_status hsbmi_auto_problem(const hsbmi_stage *stage, hsbmi_problem *problem);

hsbm_status hsbmi_auto_regularize(const hsbmi_stage *stage, hsbm_matrix **matrix);

hsbm_status hsbmi_auto_round(const hsbmi_stage *stage, int32_t k, hsbmi_points points,
                             hsbm_partition **partition);

/* Rounds a Bethe Hessian's rough directions to k blocks. With HSBM_FIND_K it counts them. */
hsbm_status hsbmi_auto_amplify(const hsbmi_stage *stage, const hsbm_matrix *bethe, int32_t k,
                               hsbm_partition **partition);

/* Fits from `start`, whose blocks are first renamed to agree with the known labels. */
hsbm_status hsbmi_auto_fit(const hsbmi_problem *problem, const hsbm_partition *start,
                           hsbm_partition **fit);

hsbm_status hsbmi_auto_merge(const hsbmi_stage *stage, const hsbm_partition *partial,
                             hsbm_partition **partition);

/* More than one start, for the k of the stage's parameters. They are the caller's if `given`. */
hsbm_status hsbmi_auto_search(const hsbmi_stage *stage, bool given, hsbm_partition **partition);

/* The same for an unknown k. */
hsbm_status hsbmi_auto_find_k(const hsbmi_stage *stage, hsbm_partition **partition);

#endif

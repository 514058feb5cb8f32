/* Power iteration on the weighted non-backtracking operator, a block of vectors at a time. From a
 * random start, the directions that carry blocks outgrow the noise and persist from one sweep to
 * the next, while noise has no memory. Those directions are null vectors of Bethe Hessians, and
 * in-place sweeps reach them in a third of the products that an eigensolver needs. */
#ifndef HSBMI_START_NONBACKTRACKING_H
#define HSBMI_START_NONBACKTRACKING_H

#include "fit/messages.h"
#include "linalg/block.h"

typedef struct {
    hsbmi_messages store;
    uint64_t seed;
    bool shared;    /* all lanes have the same weights, so they may be mixed */
    float *weights; /* a span a group, for the caller to fill */
    float *gains, *centres, *limits, *moments;
    double *variances, *noise_gains; /* by lane */
    double *pair_products;           /* by group and lane: of the last sweep, over the variance */
    /* The rows of a sample of vertices, before and after the last sweep. */
    int32_t *sample, sample_count;
    float *before, *after;
    hsbmi_blocks blocks;
    int32_t sweeps;
} hsbmi_nonbacktracking;

/* Takes its arrays from `arena`, which the caller checks. */
hsbmi_nonbacktracking hsbmi_nonbacktracking_make(hsbmi_arena *arena, const hsbmi_layout *layout,
                                                 int32_t lanes, bool shared, uint64_t seed);

void hsbmi_nonbacktracking_set_weight(hsbmi_nonbacktracking *iteration, int32_t group, int32_t lane,
                                      double weight);

/* One sweep. It leaves `before` and `after` filled. */
hsbm_status hsbmi_nonbacktracking_sweep(hsbmi_nonbacktracking *iteration, const char *stage,
                                        double fraction);

/* Replaces the lanes by the combinations in the columns of `by`, which is span by span. */
hsbm_status hsbmi_nonbacktracking_remix(hsbmi_nonbacktracking *iteration, const double *by);

#endif

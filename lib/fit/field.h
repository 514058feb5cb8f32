/* The model as the message kernel reads it, with the field by which the absent hyperedges push
 * against large blocks. Messages favour whichever block grows, so the field must answer within a
 * sweep. */
#ifndef HSBMI_FIT_FIELD_H
#define HSBMI_FIT_FIELD_H

#include "fit/beliefs.h"
#include "fit/kernels.h"
#include "fit/model.h"

#define HSBMI_UNITS_A_NAT (HSBMI_LOG_UNITS / 0.69314718055994531)

typedef struct {
    /* The arrays of hsbmi_propagate_job. */
    hsbmi_mixture *mixtures;
    float *homes, *inverse_volumes, *bias, *on_messages;
    /* By block, in nats. Under the paper's model the field is on each vertex, and `shift` is its
     * answer to the blocks' drift from their shares. Under the others it is on each pin, and the
     * volumes answer. */
    double *on_pins, *prior, *shift;
    double *chances; /* scratch, by block */
    double gain;     /* by which a sweep multiplies a drift that all vertices share */
} hsbmi_field;

/* Takes its arrays from `arena`, which the caller checks. */
hsbmi_field hsbmi_field_make(hsbmi_arena *arena, const hsbmi_messages *store, int32_t k);

/* While the store is fresh, beliefs come from a start, which needs no field set against it. */
void hsbmi_field_load(hsbmi_field *field, const hsbmi_messages *store, const hsbmi_model *model);

/* Answers the drift of the sample's beliefs since they were marked. */
void hsbmi_field_refresh(hsbmi_field *field, const hsbmi_messages *store, const hsbmi_model *model,
                         hsbmi_beliefs *beliefs);

#endif

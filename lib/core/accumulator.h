/* Adds up positive weights by index, in time proportional to those seen. */
#ifndef HSBMI_CORE_ACCUMULATOR_H
#define HSBMI_CORE_ACCUMULATOR_H

#include "core/memory.h"

/* `weights` is zero between uses. */
typedef struct {
    float *weights;
    int32_t *touched;
    int32_t count;
} hsbmi_accumulator;

static inline void hsbmi_accumulate(hsbmi_accumulator *sums, int32_t index, float weight)
{
    sums->touched[sums->count] = index;
    sums->count += sums->weights[index] == 0;
    sums->weights[index] += weight;
}

/* Takes its arrays from `arena`, which the caller checks. */
static inline hsbmi_accumulator hsbmi_accumulator_make(hsbmi_arena *arena, int32_t indices)
{
    hsbmi_accumulator made = {0};
    made.weights = hsbmi_take_zeroed(arena, indices, sizeof *made.weights);
    made.touched = hsbmi_take(arena, indices + 1LL, sizeof *made.touched);
    return made;
}

#endif

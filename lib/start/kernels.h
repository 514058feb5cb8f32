/* The vector kernels of the non-backtracking operator, and what they are given. */
#ifndef HSBMI_START_KERNELS_H
#define HSBMI_START_KERNELS_H

#include "fit/messages.h"

/* The linearised rule: a member gets gain * its group's weight times the sum of the others' centred
 * cavities. A cavity beyond `limits` counts as zero. The tally is the sum of products of two
 * members'. */
typedef struct {
    const hsbmi_messages *store;
    const float *weights; /* a span a group */
    const float *gains, *centres, *limits;
} hsbmi_linearised_job;
HSBMI_DECLARE_KERNEL(hsbmi_linearised_runs);

/* Adds up the cavities within `limits` of every `step`th pack of a task's runs, into three spans:
 * their number, their sum and their squares. */
typedef struct {
    const hsbmi_messages *store;
    const float *limits;
    int64_t step;
    float *moments;
} hsbmi_survey_job;
HSBMI_DECLARE_KERNEL(hsbmi_survey_runs);

/* Multiplies each message by a span-by-span matrix, and adds the result to the sums. */
typedef struct {
    const hsbmi_messages *store;
    const float *by;
} hsbmi_remix_job;
HSBMI_DECLARE_KERNEL(hsbmi_remix_runs);

#endif

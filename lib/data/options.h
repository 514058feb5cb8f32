/* The options' insides. */
#ifndef HSBMI_DATA_OPTIONS_H
#define HSBMI_DATA_OPTIONS_H

#include <stdbool.h>

#include <hsbm/options.h>

struct hsbm_options {
    hsbm_recipe recipe;
    uint64_t seed;
    int32_t effort;
    hsbm_partition *known, *start;
    bool learning;
    hsbm_regularization regularization;
    int32_t iteration_limit;
    double tolerance;
    hsbm_vote vote;
    double nu;
    double row_sum_limit;
};

/* `options`, or the defaults if it is NULL. */
const hsbm_options *hsbmi_options_or_defaults(const hsbm_options *options);

#endif

#include "data/options.h"

#include <hsbm/partition.h>

#include "core/context.h"

enum {
    MAX_EFFORT = 100
};

static const hsbm_options DEFAULTS = {.recipe = HSBM_RECIPE_AUTO,
                                      .seed = 1,
                                      .effort = 2,
                                      .learning = true,
                                      .regularization = HSBM_REGULARIZATION_BETHE,
                                      .vote = HSBM_VOTE_LARGEST,
                                      .nu = 0.75};

const hsbm_options *hsbmi_options_or_defaults(const hsbm_options *options)
{
    return options ? options : &DEFAULTS;
}

hsbm_status hsbm_options_new(hsbm_context *context, hsbm_options **options)
{
    if (!context || !options) {
        return hsbmi_fail_null(context, "options");
    }
    hsbm_options *made = hsbmi_duplicate(context, &DEFAULTS, 1, sizeof *made);
    if (!made) {
        return hsbmi_fail_memory(context);
    }
    *options = made;
    return HSBM_OK;
}

void hsbm_options_free(hsbm_options *options)
{
    if (options) {
        hsbm_partition_free(options->known);
        hsbm_partition_free(options->start);
        hsbmi_free(options);
    }
}

/* True if `value` may be stored. If not, the context says why. */
static bool accepts(hsbm_context *context, const hsbm_options *options, const char *name,
                    double value, bool valid, const char *rule)
{
    if (!context || !options) {
        hsbmi_set_message(context, "hsbm_options_set_%s: options must not be NULL", name);
        return false;
    }
    if (!valid) {
        hsbmi_set_message(context, "%s is %.10g, but must be %s", name, value, rule);
    }
    return valid;
}

hsbm_status hsbm_options_set_seed(hsbm_context *context, hsbm_options *options, uint64_t seed)
{
    if (!context || !options) {
        return hsbmi_fail_null(context, "options");
    }
    options->seed = seed;
    return HSBM_OK;
}

static void replace(hsbm_partition **held, const hsbm_partition *partition)
{
    hsbm_partition *previous = *held;
    *held = hsbmi_retain(partition);
    hsbm_partition_free(previous);
}

hsbm_status hsbm_options_set_known(hsbm_context *context, hsbm_options *options,
                                   const hsbm_partition *known)
{
    if (!context || !options) {
        return hsbmi_fail_null(context, "options");
    }
    replace(&options->known, known);
    return HSBM_OK;
}

hsbm_status hsbm_options_set_start(hsbm_context *context, hsbm_options *options,
                                   const hsbm_partition *start)
{
    if (!context || !options) {
        return hsbmi_fail_null(context, "options");
    }
    replace(&options->start, start);
    return HSBM_OK;
}

hsbm_status hsbm_options_set_recipe(hsbm_context *context, hsbm_options *options,
                                    hsbm_recipe recipe)
{
    if (!accepts(context, options, "recipe", recipe,
                 recipe == HSBM_RECIPE_AUTO || recipe == HSBM_RECIPE_PAPER,
                 "an HSBM_RECIPE_ value")) {
        return HSBM_ERROR_ARGUMENT;
    }
    options->recipe = recipe;
    return HSBM_OK;
}

hsbm_status hsbm_options_set_effort(hsbm_context *context, hsbm_options *options, int32_t effort)
{
    if (!accepts(context, options, "effort", effort, effort >= 1 && effort <= MAX_EFFORT,
                 "from 1 to 100")) {
        return HSBM_ERROR_ARGUMENT;
    }
    options->effort = effort;
    return HSBM_OK;
}

hsbm_status hsbm_options_set_learning(hsbm_context *context, hsbm_options *options,
                                      int32_t learning)
{
    if (!accepts(context, options, "learning", learning, learning == 0 || learning == 1,
                 "0 or 1")) {
        return HSBM_ERROR_ARGUMENT;
    }
    options->learning = learning;
    return HSBM_OK;
}

hsbm_status hsbm_options_set_regularization(hsbm_context *context, hsbm_options *options,
                                            hsbm_regularization regularization)
{
    if (!accepts(context, options, "regularization", regularization,
                 regularization == HSBM_REGULARIZATION_BETHE ||
                     regularization == HSBM_REGULARIZATION_DEGREE,
                 "an HSBM_REGULARIZATION_ value")) {
        return HSBM_ERROR_ARGUMENT;
    }
    options->regularization = regularization;
    return HSBM_OK;
}

hsbm_status hsbm_options_set_iteration_limit(hsbm_context *context, hsbm_options *options,
                                             int32_t limit)
{
    if (!accepts(context, options, "iteration_limit", limit, limit >= 0, "at least 0")) {
        return HSBM_ERROR_ARGUMENT;
    }
    options->iteration_limit = limit;
    return HSBM_OK;
}

hsbm_status hsbm_options_set_tolerance(hsbm_context *context, hsbm_options *options,
                                       double tolerance)
{
    if (!accepts(context, options, "tolerance", tolerance, tolerance >= 0 && tolerance < 1,
                 "at least 0 and below 1")) {
        return HSBM_ERROR_ARGUMENT;
    }
    options->tolerance = tolerance;
    return HSBM_OK;
}

hsbm_status hsbm_options_set_vote(hsbm_context *context, hsbm_options *options, hsbm_vote vote)
{
    if (!accepts(context, options, "vote", vote,
                 vote == HSBM_VOTE_LARGEST || vote == HSBM_VOTE_THRESHOLD, "an HSBM_VOTE_ value")) {
        return HSBM_ERROR_ARGUMENT;
    }
    options->vote = vote;
    return HSBM_OK;
}

hsbm_status hsbm_options_set_nu(hsbm_context *context, hsbm_options *options, double nu)
{
    if (!accepts(context, options, "nu", nu, nu > 0 && nu < 1, "above 0 and below 1")) {
        return HSBM_ERROR_ARGUMENT;
    }
    options->nu = nu;
    return HSBM_OK;
}

hsbm_status hsbm_options_set_row_sum_limit(hsbm_context *context, hsbm_options *options,
                                           double limit)
{
    if (!accepts(context, options, "row_sum_limit", limit, limit >= 0, "at least 0")) {
        return HSBM_ERROR_ARGUMENT;
    }
    options->row_sum_limit = limit;
    return HSBM_OK;
}

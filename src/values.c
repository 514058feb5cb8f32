/* The values of flags, checked. */
#include <ctype.h>
#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "tool.h"

static _Noreturn void fail_value(flag which, const char *value, const char *wanted)
{
    fail(EXIT_USAGE, "%s is '%s', but must be %s", flag_name(which).text, short_path(value).text,
         wanted);
}

bool parse_numbers(const char *text, double *numbers, int32_t count)
{
    for (int32_t i = 0; i < count; i++) {
        char *end = NULL;
        numbers[i] = strtod(text, &end);
        if (end == text || *end != (i + 1 < count ? ':' : '\0')) {
            return false;
        }
        text = end + 1;
    }
    return true;
}

int32_t integer_flag(const invocation *call, flag which, int32_t least, int32_t most, int32_t usual)
{
    const char *text = call->values[which];
    double value = usual;
    if (text && (!parse_numbers(text, &value, 1) || value != floor(value) || value < least ||
                 value > most)) {
        phrase wanted;
        (void)snprintf(wanted.text, sizeof wanted.text, "a whole number from %d to %d", least,
                       most);
        fail_value(which, text, wanted.text);
    }
    return (int32_t)value;
}

double real_flag(const invocation *call, flag which, double least, double most, double usual)
{
    const char *text = call->values[which];
    double value = usual;
    if (text && (!parse_numbers(text, &value, 1) || !(value >= least && value <= most))) {
        phrase wanted;
        (void)snprintf(wanted.text, sizeof wanted.text, "a number from %g to %g", least, most);
        fail_value(which, text, wanted.text);
    }
    return value;
}

int choice_flag(const invocation *call, flag which, const choice *choices, int usual)
{
    const char *text = call->values[which];
    if (!text) {
        return usual;
    }
    phrase wanted = {"one of"};
    for (const choice *next = choices; next->word; next++) {
        if (strcmp(text, next->word) == 0) {
            return next->meaning;
        }
        if (next == choices || next->meaning != next[-1].meaning) {
            size_t used = strlen(wanted.text);
            (void)snprintf(wanted.text + used, sizeof wanted.text - used, "%s %s",
                           next == choices ? "" : ",", next->word);
        }
    }
    fail_value(which, text, wanted.text);
}

uint64_t seed_flag(const invocation *call)
{
    const char *text = call->values[FLAG_SEED] ? call->values[FLAG_SEED] : "1";
    char *end = NULL;
    errno = 0;
    uint64_t seed = strtoull(text, &end, 10);
    if (!isdigit((unsigned char)*text) || *end || errno) {
        fail_value(FLAG_SEED, text, "a whole number from 0 to 2^64 - 1");
    }
    return seed;
}

hsbm_options *options_from_flags(const invocation *call)
{
    hsbm_context *context = call->context;
    hsbm_options *options = NULL;
    require(hsbm_options_new(context, &options));
    require(hsbm_options_set_seed(context, options, seed_flag(call)));
    if (call->values[FLAG_EFFORT]) {
        require(
            hsbm_options_set_effort(context, options, integer_flag(call, FLAG_EFFORT, 1, 100, 0)));
    }
    if (call->values[FLAG_NU]) {
        require_usage(hsbm_options_set_nu(context, options, real_flag(call, FLAG_NU, 0, 1, 0)));
    }
    return options;
}

hsbm_params *params_from_flags(const invocation *call)
{
    hsbm_params *params = NULL;
    require(hsbm_params_new(call->context, integer_flag(call, FLAG_K, 1, INT32_MAX, 0), &params));
    for (int i = 0; i < call->order_count; i++) {
        double parts[3];
        if (!parse_numbers(call->orders[i], parts, 3) || parts[0] != floor(parts[0]) ||
            parts[0] < 2 || parts[0] > INT32_MAX) {
            fail_value(FLAG_ORDER, call->orders[i],
                       "M:A:B with a size M of 2 or more, as in 3:30:1");
        }
        int32_t order = (int32_t)parts[0];
        if (!isnan(hsbm_params_b(params, order))) {
            fail(EXIT_USAGE, "--order gives size %d twice", order);
        }
        require_usage(hsbm_params_set_order(call->context, params, order, parts[1], parts[2]));
    }
    return params;
}

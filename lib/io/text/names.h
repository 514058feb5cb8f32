/* The insides of a list of names. */
#ifndef HSBMI_IO_TEXT_NAMES_H
#define HSBMI_IO_TEXT_NAMES_H

#include <hsbm/io.h>

#include "io/text/dictionary.h"
#include "io/text/message.h"
#include "io/text/number.h"

/* Shared with hsbmi_retain. The names are `strings` if that has bytes, else the rising `values` if
 * there are any, else the integers from `first` on. */
struct hsbm_names {
    int32_t count;
    hsbmi_strings strings;
    int64_t *values;
    int64_t first;
};

/* Makes the names `first` to `first` + `count` - 1. */
hsbm_status hsbmi_names_range(hsbm_context *context, int64_t first, int64_t count,
                              hsbm_names **names);

static inline bool hsbmi_names_are_integers(const hsbm_names *names)
{
    return !names->strings.bytes;
}

static inline bool hsbmi_names_count_from(const hsbm_names *names, int64_t first)
{
    return hsbmi_names_are_integers(names) && !names->values && names->first == first;
}

static inline int64_t hsbmi_name_value(const hsbm_names *names, int32_t index)
{
    return names->values ? names->values[index] : names->first + index;
}

/* An integer is printed into `digits`. */
static inline hsbmi_text hsbmi_name_at(const hsbm_names *names, int32_t index,
                                       char digits[HSBMI_NUMBER_SIZE])
{
    if (!hsbmi_names_are_integers(names)) {
        return hsbmi_string_at(&names->strings, index);
    }
    return (hsbmi_text){digits,
                        hsbmi_print_integer(digits, hsbmi_name_value(names, index)) - digits};
}

/* For names that are written in no order: starts fetching those at `indices` some places on. */
HSBMI_PREFETCHER hsbmi_prefetch_names(const hsbm_names *names, const int32_t *indices, int64_t left)
{
    if (left > 32 && names->values) {
        __builtin_prefetch(&names->values[indices[32]]);
    } else if (left > 32 && names->strings.starts) {
        __builtin_prefetch(&names->strings.starts[indices[32]]);
        __builtin_prefetch(names->strings.bytes + names->strings.starts[indices[16]]);
    }
}

hsbmi_excerpt hsbmi_show_name(const hsbm_names *names, int32_t index);

bool hsbmi_is_utf8(hsbmi_text text);

#endif

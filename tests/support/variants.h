/* For running a kernel in each variant that this processor has. */
#ifndef TESTS_SUPPORT_VARIANTS_H
#define TESTS_SUPPORT_VARIANTS_H

#include "core/variant.h"

enum {
    VARIANT_COUNT = 2
};

/* Variant 0 is the portable one, and 1 the one that the library picks. */
#define KERNEL_VARIANT(name, variant) ((variant) ? HSBMI_KERNEL(name) : name##_portable)

#endif

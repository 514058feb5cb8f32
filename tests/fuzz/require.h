#ifndef TESTS_FUZZ_REQUIRE_H
#define TESTS_FUZZ_REQUIRE_H

#include <stdio.h>
#include <stdlib.h>

/* libFuzzer keeps the input that aborts. */
static inline void require(int condition, const char *complaint)
{
    if (!condition) {
        fprintf(stderr, "%s\n", complaint);
        abort();
    }
}

#endif

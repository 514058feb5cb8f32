#pragma once
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#ifdef HSBM_TRACE
#define TRACING (getenv("TRACE") != NULL)
static inline double dbg_now(void)
{
    struct timespec t;
    clock_gettime(CLOCK_MONOTONIC, &t);
    return (t.tv_sec % 100) * 1e3 + 1e-6 * t.tv_nsec;
}
#define TRACE(...)                                                                                 \
    do {                                                                                           \
        if (TRACING) {                                                                             \
            fprintf(stderr, "[%.1f] ", dbg_now());                                                 \
            fprintf(stderr, __VA_ARGS__);                                                          \
        }                                                                                          \
    } while (0)
#define KNOB(name, value) (getenv(name) ? atof(getenv(name)) : (value))
#else
#define TRACING 0
#define TRACE(...) ((void)0)
#define KNOB(name, value) (value)
#endif

/* The C library offers sched_getaffinity only under this name. */
#define _GNU_SOURCE

#include <sched.h>
#include <unistd.h>

#include "tool.h"

int32_t usable_cores(void)
{
#ifdef CPU_COUNT
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0) {
        return CPU_COUNT(&allowed);
    }
#endif
    long online = sysconf(_SC_NPROCESSORS_ONLN);
    return online < 1 ? 1 : (int32_t)(online < MOST_THREADS ? online : MOST_THREADS);
}

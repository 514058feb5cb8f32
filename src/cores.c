/* The C library offers sched_getaffinity only under this name. */
#define _GNU_SOURCE

#include <sched.h>
#include <unistd.h>

#include "quota.h"
#include "tool.h"

static long allowed_cores(void)
{
#ifdef CPU_COUNT
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0) {
        return CPU_COUNT(&allowed);
    }
#endif
    return sysconf(_SC_NPROCESSORS_ONLN);
}

int32_t usable_cores(void)
{
    double cores = fmin((double)allowed_cores(), ceil(cpu_quota("/proc/self", "/sys/fs/cgroup")));
    return (int32_t)fmin(fmax(cores, 1), MOST_THREADS);
}

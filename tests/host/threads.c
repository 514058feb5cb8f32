#include "host/threads.h"

#include <errno.h>
#include <limits.h>
#include <pthread.h>

atomic_int threads_started, threads_running;
atomic_int thread_quota = INT_MAX;

// NOLINTBEGIN(bugprone-reserved-identifier): the linker's --wrap chooses these names.
int __real_pthread_create(pthread_t *, const pthread_attr_t *, void *(*)(void *), void *);
int __real_pthread_join(pthread_t, void **);

int __wrap_pthread_create(pthread_t *thread, const pthread_attr_t *attributes, void *(*run)(void *),
                          void *argument)
{
    if (threads_started >= thread_quota) {
        return EAGAIN;
    }
    threads_started++;
    threads_running++;
    return __real_pthread_create(thread, attributes, run, argument);
}

int __wrap_pthread_join(pthread_t thread, void **result)
{
    threads_running--;
    return __real_pthread_join(thread, result);
}
// NOLINTEND(bugprone-reserved-identifier)

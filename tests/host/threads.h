/* The programs of this folder are linked so that the library's threads start and end here. */
#ifndef TESTS_HOST_THREADS_H
#define TESTS_HOST_THREADS_H

#include <stdatomic.h>

extern atomic_int threads_started, threads_running;

/* Once this many have started, no other can. */
extern atomic_int thread_quota;

#endif

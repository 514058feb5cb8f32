/* A host that keeps books on the library's allocations and progress reports, and can refuse one. */
#ifndef TESTS_SUPPORT_LEDGER_H
#define TESTS_SUPPORT_LEDGER_H

#include <pthread.h>
#include <stdbool.h>

#include "support/suite.h"

/* Counts the calls of one callback. The one numbered `refuse_at`, from 1, is refused. */
typedef struct {
    int64_t calls, refuse_at;
} ledger_column;

typedef struct {
    ledger_column allocations, reports;
    int64_t live_blocks;
    bool refused;
    bool misused; /* a callback ran on another thread, or a report made no sense */
    pthread_t owner;
} ledger;

void *ledger_allocate(void *user, size_t size);
void ledger_release(void *user, void *block);

/* A context that allocates through `books`, and makes every report that it could make. */
hsbm_context *ledger_context(ledger *books, int32_t threads);

#endif

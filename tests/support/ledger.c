#include "support/ledger.h"

#include <stdlib.h>
#include <string.h>

#include "core/context.h"

static bool refuses(ledger *books, ledger_column *column)
{
    books->misused |= !pthread_equal(pthread_self(), books->owner);
    bool refuse = ++column->calls == column->refuse_at;
    books->refused |= refuse;
    return refuse;
}

void *ledger_allocate(void *user, size_t size)
{
    ledger *books = user;
    void *block = refuses(books, &books->allocations) ? NULL : malloc(size);
    books->live_blocks += block != NULL;
    /* A host's memory is not zero, and as floats these bytes are NaN. */
    return block ? memset(block, 0xff, size) : NULL;
}

void ledger_release(void *user, void *block)
{
    ledger *books = user;
    books->misused |= !pthread_equal(pthread_self(), books->owner);
    books->live_blocks--;
    free(block);
}

static int32_t report(void *user, const char *stage, double fraction)
{
    ledger *books = user;
    books->misused |= !(stage && *stage && fraction >= 0 && fraction <= 1);
    return refuses(books, &books->reports);
}

hsbm_context *ledger_context(ledger *books, int32_t threads)
{
    *books = (ledger){.owner = pthread_self()};
    hsbm_context *context = NULL;
    ck_assert_int_eq(
        hsbm_context_new_with_allocator(ledger_allocate, ledger_release, books, &context), HSBM_OK);
    assert_ok(context, hsbm_context_set_threads(context, threads));
    assert_ok(context, hsbm_context_set_progress(context, report, books));
    context->progress_interval = 0;
    return context;
}

#include "fault/probe.h"

#include "core/context.h"
#include "data/partition.h"

typedef enum {
    REFUSE_ALLOCATION, /* first, since a handle that a call changes may grow only once */
    SPOIL_ARGUMENT,
    CANCEL,
    DONE
} phase;

probe_outputs out;
hsbm_context *context;

static ledger books;
static probe_outputs untouched;
static struct {
    const char *call;
    phase phase;
    int64_t turn; /* the number of the fault within the phase, from 1 */
    int64_t chances, blocks_before;
    bool spoiled, context_withheld;
    int handle_count;
    void (*release[PROBE_HANDLES])(void *);
    uint64_t fingerprint, first_fingerprint;
} probe;

void probe_open(void)
{
    context = ledger_context(&books, 2);
    memset(&untouched, 0xa5, sizeof untouched);
}

void probe_close(void)
{
    hsbm_context_free(context);
    ck_assert_int_eq(books.live_blocks, 0);
    ck_assert(!books.misused);
}

enum {
    /* A call that gets further is repeating its search, and the work grows with the square. */
    EVERY_TURN_UNTIL = 1500
};

void probe_begin(const char *call)
{
    probe.call = call;
    probe.phase = REFUSE_ALLOCATION;
    probe.turn = 1;
    probe.first_fingerprint = 0;
    out = untouched;
}

bool probe_next(void)
{
    probe.chances = probe.handle_count = 0;
    probe.spoiled = books.refused = false;
    probe.blocks_before = books.live_blocks;
    books.allocations = (ledger_column){0, probe.phase == REFUSE_ALLOCATION ? probe.turn : 0};
    books.reports = (ledger_column){0, probe.phase == CANCEL ? probe.turn : 0};
    context->message[0] = '\0';
    return probe.phase != DONE;
}

bool probe_spoils(void)
{
    bool now = probe.phase == SPOIL_ARGUMENT && ++probe.chances == probe.turn;
    probe.spoiled |= now;
    return now;
}

hsbm_context *probe_context(void)
{
    probe.context_withheld = probe_spoils();
    return probe.context_withheld ? NULL : context;
}

int64_t probe_length(int64_t length)
{
    const int64_t wrong[] = {length - 1, length + 1, -1, INT64_MAX, INT64_MIN};
    for (int i = 0; i < COUNT_OF(wrong); i++) {
        if (probe_spoils()) {
            return wrong[i];
        }
    }
    return length;
}

void *probe_handle(void (*release)(void *))
{
    probe.release[probe.handle_count] = release;
    return &out.handles[probe.handle_count++];
}

void probe_free_partition(void *handle)
{
    hsbm_partition *partition = handle;
    for (int32_t vertex = 0; vertex < partition->vertex_count; vertex++) {
        probe.fingerprint = 31 * probe.fingerprint + (uint64_t)partition->labels[vertex];
    }
    hsbm_partition_free(partition);
}

#define require(condition, complaint)                                                              \
    if (!(condition)) {                                                                            \
        ck_abort_msg("%s, at %s %lld of %s: status %d, \"%s\"", complaint,                         \
                     (const char *[]){"allocation", "argument fault", "report"}[probe.phase],      \
                     (long long)probe.turn, probe.call, status, hsbm_context_message(context));    \
    }

static void judge_success(hsbm_status status)
{
    /* A call may do without a block, such as the one for its workers. */
    require(!probe.spoiled && !(books.refused && probe.phase == CANCEL), "fault ignored");
    probe.fingerprint = 1;
    for (int i = 0; i < probe.handle_count; i++) {
        probe.release[i](out.handles[i]);
    }
    if (probe.first_fingerprint == 0) {
        probe.first_fingerprint = probe.fingerprint;
    }
    require(probe.fingerprint == probe.first_fingerprint, "other labels");
    require(probe.handle_count == 0 || books.live_blocks == probe.blocks_before, "leak");
    out = untouched;
}

static void judge_failure(hsbm_status status)
{
    const hsbm_status expected[] = {HSBM_ERROR_MEMORY, HSBM_ERROR_ARGUMENT, HSBM_ERROR_CANCELLED};
    require(probe.spoiled || books.refused, "failure with no fault");
    require(status == expected[probe.phase], "wrong status");
    require(memcmp((char *)&out, (char *)&untouched, sizeof out) == 0, "output changed");
    require(books.live_blocks == probe.blocks_before, "leak");
    require(context->message[0] || probe.context_withheld, "no message");
}

void probe_judge(hsbm_status status)
{
    if (status == HSBM_OK) {
        judge_success(status);
    } else {
        judge_failure(status);
    }
    require(context->depth == 0 && !context->pool, "call left open");
    require(!books.misused, "callback misused");
    if (probe.spoiled || books.refused) {
        probe.turn += 1 + (probe.turn > EVERY_TURN_UNTIL ? probe.turn / 8 : 0);
    } else {
        probe.phase++;
        probe.turn = 1;
    }
}

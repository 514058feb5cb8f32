/* PROBE(call) makes one valid call over and over, with one fault each time: every argument spoiled
 * in every way that its macro lists, every allocation refused, and every progress report answered
 * with a request to stop. Each failure must give the right status and a message, leak nothing and
 * leave `out` untouched. Each success must give the same labels. Of a call that repeats its
 * search, only some of the later faults are tried. */
#ifndef TESTS_FAULT_PROBE_H
#define TESTS_FAULT_PROBE_H

#include "support/fixtures.h"
#include "support/ledger.h"

enum {
    PROBE_ARRAY_SIZE = 1 << 13,
    PROBE_HANDLES = 2
};

/* Where a probed call writes. */
typedef struct {
    void *handles[PROBE_HANDLES];
    double reals[PROBE_ARRAY_SIZE], values[PROBE_ARRAY_SIZE];
    int64_t longs[PROBE_ARRAY_SIZE];
    int32_t ints[PROBE_ARRAY_SIZE];
    uint8_t bytes[2][PROBE_ARRAY_SIZE];
} probe_outputs;

extern probe_outputs out;
extern hsbm_context *context;

/* These make and free `context`. Nothing that was made with it may be left at the end. */
void probe_open(void);
void probe_close(void);

#define PROBE(call) for (probe_begin(#call); probe_next(); probe_judge(call))

/* A pointer that must not be NULL. */
#define NEED(pointer) (probe_spoils() ? NULL : (pointer))
#define CONTEXT probe_context()

/* A handle in whose place `foreign`, which doesn't match the other arguments, must be refused. With
 * MATCH, so must NULL. */
#define WRONG(handle, foreign) (probe_spoils() ? (foreign) : (handle))
#define MATCH(handle, foreign) NEED(WRONG(handle, foreign))

/* An array with its length: any that isn't negative, or exactly `length`. */
#define ARRAY(array, length) NEED(array), (probe_spoils() ? -1 : (length))
#define EXACT(array, length) NEED(array), probe_length(length)

/* Receives a new handle of type hsbm_<noun>, which is freed after the call. */
#define NEW(noun) NEED((hsbm_##noun **)probe_handle(probe_free_##noun))
#define PROBE_FREES(noun)                                                                          \
    static inline void probe_free_##noun(void *handle)                                             \
    {                                                                                              \
        hsbm_##noun##_free(handle);                                                                \
    }

PROBE_FREES(builder)
PROBE_FREES(hypergraph)
PROBE_FREES(options)
PROBE_FREES(params)
PROBE_FREES(split)

/* Also takes the labels' fingerprint. */
void probe_free_partition(void *handle);

void probe_begin(const char *call);
bool probe_next(void);
void probe_judge(hsbm_status status);
bool probe_spoils(void);
hsbm_context *probe_context(void);
int64_t probe_length(int64_t length);
void *probe_handle(void (*release)(void *));

#endif

/* Handles for tests. Each function fails the test if the library fails. */
#ifndef TESTS_SUPPORT_FIXTURES_H
#define TESTS_SUPPORT_FIXTURES_H

#include <string.h>

#include "support/suite.h"

#define COUNT_OF(array) ((int)(sizeof(array) / sizeof *(array)))

/* Unlike ck_assert_mem_eq, it gives the analyser no false alarm. */
#define assert_same_bytes(actual, expected, size)                                                  \
    ck_assert(memcmp((const char *)(actual), (const char *)(expected), size) == 0)

/* The call must be refused as a bad argument, with `words` in the message. */
#define assert_refused(context, call, words)                                                       \
    do {                                                                                           \
        ck_assert_int_eq(call, HSBM_ERROR_ARGUMENT);                                               \
        ck_assert_msg(strstr(hsbm_context_message(context), words), "\"%s\" lacks \"%s\"",         \
                      hsbm_context_message(context), words);                                       \
    } while (0)

/* A suite of `tests`, which ends with NULL. CK_RUN_CASE picks one by its name. */
Suite *fixture_suite(const char *name, const TTest *const *tests);

hsbm_context *fixture_context(int32_t threads);
hsbm_options *fixture_options(hsbm_context *context, hsbm_recipe recipe, uint64_t seed);

/* From text such as "0 1 2; 2 3;", in which a semicolon ends each hyperedge. */
hsbm_hypergraph *fixture_graph(hsbm_context *context, int32_t vertex_count, const char *edges);

/* k equal blocks, with orders 2 and 3 each of the given mean degree and fidelity. */
hsbm_params *fixture_params(hsbm_context *context, int32_t k, double degree, double fidelity);

/* A sample of the model. `truth` may be NULL. */
hsbm_hypergraph *fixture_planted(hsbm_context *context, const hsbm_params *params,
                                 int32_t vertex_count, uint64_t seed, hsbm_partition **truth);

/* The labels, for the caller to free(). */
int32_t *fixture_labels(hsbm_context *context, const hsbm_partition *partition);

/* Zeroed memory, for the caller to free(). */
void *fixture_array(int64_t count, size_t size);

/* Uniform enough in [0, bound), from a generator that owes nothing to the library's. */
int32_t fixture_random(uint64_t *state, int32_t bound);

#endif

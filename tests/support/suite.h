/* What each tests/<folder>/test_<name>.c includes. */
#ifndef TESTS_SUPPORT_SUITE_H
#define TESTS_SUPPORT_SUITE_H

#include <check.h>

#include <hsbm/hsbm.h>

Suite *test_suite(void);

#define assert_ok(context, call)                                                                   \
    do {                                                                                           \
        hsbm_status status_ = (call);                                                              \
        ck_assert_msg(status_ == HSBM_OK, "%s: %s", #call, hsbm_context_message(context));         \
    } while (0)

#endif

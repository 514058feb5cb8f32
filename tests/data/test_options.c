#include <math.h>

#include "data/options.h"
#include "support/fixtures.h"

START_TEST(bad_values_are_named_and_leave_the_defaults)
{
    hsbm_context *context = fixture_context(1);
    hsbm_options *options = NULL;
    assert_ok(context, hsbm_options_new(context, &options));
    assert_refused(context, hsbm_options_set_recipe(context, options, 2), "recipe is 2");
    assert_refused(context, hsbm_options_set_effort(context, options, 0), "effort is 0");
    assert_refused(context, hsbm_options_set_effort(context, options, 101), "effort is 101");
    assert_refused(context, hsbm_options_set_learning(context, options, 2), "learning is 2");
    assert_refused(context, hsbm_options_set_regularization(context, options, -1), "is -1");
    assert_refused(context, hsbm_options_set_iteration_limit(context, options, -1), "is -1");
    assert_refused(context, hsbm_options_set_tolerance(context, options, 1), "tolerance is 1");
    assert_refused(context, hsbm_options_set_tolerance(context, options, NAN), "is nan");
    assert_refused(context, hsbm_options_set_vote(context, options, 2), "vote is 2");
    assert_refused(context, hsbm_options_set_nu(context, options, 0), "nu is 0");
    assert_refused(context, hsbm_options_set_row_sum_limit(context, options, NAN), "is nan");
    const hsbm_options *both[] = {options, hsbmi_options_or_defaults(NULL)};
    for (int i = 0; i < 2; i++) {
        ck_assert(both[i]->recipe == HSBM_RECIPE_AUTO && both[i]->vote == HSBM_VOTE_LARGEST);
        ck_assert(both[i]->seed == 1 && both[i]->effort == 2 && both[i]->nu == 0.75);
        ck_assert(both[i]->learning && both[i]->regularization == HSBM_REGULARIZATION_BETHE);
        ck_assert(!both[i]->known && both[i]->iteration_limit == 0);
        ck_assert(both[i]->tolerance == 0 && both[i]->row_sum_limit == 0);
    }
    hsbm_options_free(options);
    hsbm_context_free(context);
}
END_TEST

START_TEST(good_values_are_stored)
{
    hsbm_context *context = fixture_context(1);
    hsbm_options *options = fixture_options(context, HSBM_RECIPE_PAPER, UINT64_MAX);
    assert_ok(context, hsbm_options_set_effort(context, options, 100));
    assert_ok(context, hsbm_options_set_learning(context, options, 0));
    assert_ok(context,
              hsbm_options_set_regularization(context, options, HSBM_REGULARIZATION_DEGREE));
    assert_ok(context, hsbm_options_set_iteration_limit(context, options, 7));
    assert_ok(context, hsbm_options_set_tolerance(context, options, 0.5));
    assert_ok(context, hsbm_options_set_vote(context, options, HSBM_VOTE_THRESHOLD));
    assert_ok(context, hsbm_options_set_nu(context, options, 0.9));
    assert_ok(context, hsbm_options_set_row_sum_limit(context, options, INFINITY));
    ck_assert(options->recipe == HSBM_RECIPE_PAPER && options->seed == UINT64_MAX);
    ck_assert(options->effort == 100 && !options->learning && options->iteration_limit == 7);
    ck_assert(options->regularization == HSBM_REGULARIZATION_DEGREE && options->tolerance == 0.5);
    ck_assert(options->vote == HSBM_VOTE_THRESHOLD && options->nu == 0.9);
    ck_assert_double_infinite(options->row_sum_limit);
    hsbm_options_free(options);
    hsbm_context_free(context);
}
END_TEST

START_TEST(options_keep_their_own_reference_to_known_labels)
{
    hsbm_context *context = fixture_context(1);
    hsbm_options *options = fixture_options(context, HSBM_RECIPE_AUTO, 1);
    hsbm_partition *known = NULL;
    assert_ok(context, hsbm_partition_new(context, 5, (int32_t[]){4}, 1, &known));
    assert_ok(context, hsbm_options_set_known(context, options, known));
    hsbm_partition_free(known);
    assert_ok(context, hsbm_options_set_known(context, options, options->known));
    ck_assert_int_eq(hsbm_partition_k(options->known), 5);
    assert_ok(context, hsbm_options_set_known(context, options, NULL));
    ck_assert_ptr_null(options->known);
    hsbm_options_free(options);
    hsbm_context_free(context);
}
END_TEST

Suite *test_suite(void)
{
    const TTest *tests[] = {bad_values_are_named_and_leave_the_defaults, good_values_are_stored,
                            options_keep_their_own_reference_to_known_labels, NULL};
    return fixture_suite("options", tests);
}

#include <math.h>

#include "support/fixtures.h"

static hsbm_context *context;
static hsbm_params *params;

static void start(int32_t k)
{
    context = fixture_context(1);
    assert_ok(context, hsbm_params_new(context, k, &params));
}

static void finish(void)
{
    hsbm_params_free(params);
    hsbm_context_free(context);
}

/* mu = (20 - 4) / 2^2 = 4, so the degree is 8 and the fidelity a half. */
START_TEST(the_two_descriptions_agree)
{
    start(2);
    assert_ok(context, hsbm_params_set_order(context, params, 3, 20, 4));
    ck_assert_double_eq(hsbm_params_degree(params, 3), 8);
    ck_assert_double_eq(hsbm_params_fidelity(params, 3), 0.5);
    ck_assert_double_eq(hsbm_params_purity(params, 3), 1);
    assert_ok(context, hsbm_params_set_order_by_degree(context, params, 3, 8, 0.5, 0.5));
    ck_assert_double_eq(hsbm_params_a(params, 3), 20);
    ck_assert_double_eq(hsbm_params_b(params, 3), 4);
    ck_assert_double_eq(hsbm_params_weight(params, 3), 0.125);
    ck_assert_int_eq(hsbm_params_order_count(params), 1);
    ck_assert_int_eq(hsbm_params_degree_corrected(params), 0);
    ck_assert_int_eq(hsbm_params_urn(params), 0);
    finish();
}
END_TEST

/* With shares 1/4 and 3/4 the squares sum to 10/16 and the cubes to 28/64. */
START_TEST(new_shares_keep_the_description_that_was_set)
{
    start(2);
    assert_ok(context, hsbm_params_set_order(context, params, 2, 18, 2));
    assert_ok(context, hsbm_params_set_order_by_degree(context, params, 3, 14, 0.5, 1));
    assert_ok(context, hsbm_params_set_shares(context, params, (double[]){5e307, 15e307}, 2));
    ck_assert_double_eq_tol(hsbm_params_share(params, 0), 0.25, 1e-15);
    ck_assert_double_eq(hsbm_params_a(params, 2), 18);
    ck_assert_double_eq_tol(hsbm_params_degree(params, 2), 12, 1e-12);
    ck_assert_double_eq(hsbm_params_degree(params, 3), 14);
    ck_assert_double_eq_tol(hsbm_params_a(params, 3), 23, 1e-12);
    assert_ok(context, hsbm_params_set_shares(context, params, (double[]){3, 3}, 2));
    ck_assert_double_eq(hsbm_params_share(params, 1), 0.5);
    ck_assert_double_eq(hsbm_params_degree(params, 2), 10);
    finish();
}
END_TEST

START_TEST(huge_orders_keep_their_degree_and_fidelity)
{
    start(2);
    assert_ok(context, hsbm_params_set_order_by_degree(context, params, 5000, 3, 0.25, 1));
    ck_assert_double_infinite(hsbm_params_a(params, 5000));
    ck_assert_double_eq(hsbm_params_degree(params, 5000), 3);
    ck_assert_double_eq(hsbm_params_fidelity(params, 5000), 0.25);
    assert_ok(context, hsbm_params_set_order_by_degree(context, params, 5000, 3, 0, 1));
    ck_assert_double_eq(hsbm_params_a(params, 5000), 3);
    assert_ok(context, hsbm_params_set_order(context, params, 1081, 0x1p1020, 0));
    ck_assert_double_eq_tol(hsbm_params_degree(params, 1081) * 0x1p60, 1, 1e-9);
    assert_ok(context, hsbm_params_set_order(context, params, INT32_MAX, 1, 0));
    ck_assert_double_eq(hsbm_params_fidelity(params, INT32_MAX), 1);
    assert_ok(context, hsbm_params_set_order(context, params, 2, 0, 0));
    ck_assert_double_eq(hsbm_params_fidelity(params, 2), 0);
    finish();
}
END_TEST

START_TEST(orders_are_listed_rising)
{
    start(3);
    /* 7 generates the residues of 1000. */
    for (int32_t i = 0; i < 1000; i++) {
        int32_t order = 2 + 2 * (7 * i % 1000);
        assert_ok(context, hsbm_params_set_order(context, params, order, order, 1));
    }
    for (int32_t i = 0; i < 1000; i++) {
        ck_assert_int_eq(hsbm_params_order_at(params, i), 2 + 2 * i);
        ck_assert_double_eq(hsbm_params_a(params, 2 + 2 * i), 2 + 2 * i);
        ck_assert_double_nan(hsbm_params_a(params, 3 + 2 * i));
    }
    ck_assert_int_eq(hsbm_params_order_at(params, -1), 0);
    ck_assert_int_eq(hsbm_params_order_at(params, 1000), 0);
    ck_assert_double_eq(hsbm_params_weight(params, 3), 0);
    ck_assert_double_nan(hsbm_params_share(params, 3));
    finish();
}
END_TEST

START_TEST(bad_values_are_named_and_change_nothing)
{
    start(2);
    assert_refused(context, hsbm_params_new(context, 0, &params), "k is 0");
    assert_refused(context, hsbm_params_set_order(context, params, 1, 2, 1), "order is 1");
    assert_refused(context, hsbm_params_set_order(context, params, 2, NAN, 1), "a = nan");
    assert_refused(context, hsbm_params_set_order(context, params, 2, 1, -1), "b = -1");
    assert_refused(context, hsbm_params_set_order(context, params, 3, 1, 2.5), "below b = 2.5");
    assert_refused(context, hsbm_params_set_order_by_degree(context, params, 2, -1, 1, 1),
                   "degree -1");
    assert_refused(context, hsbm_params_set_order_by_degree(context, params, 2, 1, 1.5, 1),
                   "fidelity 1.5");
    assert_refused(context, hsbm_params_set_order_by_degree(context, params, 2, 1, 1, NAN),
                   "purity nan");
    assert_refused(context, hsbm_params_set_shares(context, params, (double[]){1, 0}, 2),
                   "block 1 has share 0");
    ck_assert_int_eq(hsbm_params_k(params), 2);
    ck_assert_int_eq(hsbm_params_order_count(params), 0);
    ck_assert_double_eq(hsbm_params_share(params, 0), 0.5);
    finish();
}
END_TEST

Suite *test_suite(void)
{
    const TTest *tests[] = {the_two_descriptions_agree,
                            new_shares_keep_the_description_that_was_set,
                            huge_orders_keep_their_degree_and_fidelity,
                            orders_are_listed_rising,
                            bad_values_are_named_and_change_nothing,
                            NULL};
    return fixture_suite("params", tests);
}

#include <lapacke.h>
#include <math.h>
#include <stdbool.h>

#include "support/fixtures.h"

enum {
    QUANTITIES = HSBM_QUANTITY_MU_BINARY + 1
};

typedef struct {
    int32_t n, k;
    double nu;
    double rates[3][2]; /* a and b from order 2 on; a = 0 ends them */
    int32_t selected[2];
    double snr_of_all;
    double values[QUANTITIES]; /* on the selected orders; 0 where there is no reference */
} reference;

#define FROM_SNR [HSBM_QUANTITY_SNR]
#define FROM_MU [HSBM_QUANTITY_MU_CORRECT]

/* Worked out from the paper's formulas apart from this library. */
static const reference references[] = {
    {40,
     2,
     0.75,
     {{12, 2}, {20, 4}},
     {2, 3},
     7.347826087,
     {FROM_SNR = 7.347826087, 52, 3120, 0.0078125, 1.888423378, 0.75, 0.8641025641, 0.2448717949,
      0.7102564103, 0.1935897436, FROM_MU = 1.375, 1.515348908, 4.195856565}},
    {60,
     3,
     0.75,
     {{30, 3}, {90, 9}, {20, 18}},
     {2, 3},
     7.249396135,
     {FROM_SNR = 15.1875, 210, 12600, 1.220703125e-4, 0.9981477746, 0.75, 1.618644068, 0.3449152542,
      1.313559322, 0.2686440678, FROM_MU = 2.204449153, 2.642143783}},
    {100,
     4,
     0.9,
     {{10, 9}, {400, 8}, {2000, 10}},
     {3, 4},
     102.8452826,
     {FROM_SNR = 107.5197562, 6800, 544000, 2.875347222e-5, 0.9969132076, 0.9, 5.387342816,
      0.4523232323, 3.230303675, 0.2805029891, FROM_MU = 4.069497792, 4.178168366}},
};

static hsbm_params *params_of(hsbm_context *context, int32_t k, const double rates[3][2])
{
    hsbm_params *params = NULL;
    assert_ok(context, hsbm_params_new(context, k, &params));
    for (int32_t i = 0; i < 3 && rates[i][0] > 0; i++) {
        assert_ok(context, hsbm_params_set_order(context, params, i + 2, rates[i][0], rates[i][1]));
    }
    return params;
}

static double quantity(hsbm_context *context, const hsbm_params *params, int32_t n,
                       const hsbm_options *options, hsbm_quantity which)
{
    double value = NAN;
    assert_ok(context, hsbm_theory(context, params, n, options, which, &value));
    return value;
}

START_TEST(quantities_equal_the_reference_values)
{
    const reference *known = &references[_i];
    hsbm_context *context = fixture_context(1);
    hsbm_options *options = fixture_options(context, HSBM_RECIPE_PAPER, 1);
    assert_ok(context, hsbm_options_set_nu(context, options, known->nu));
    hsbm_params *params = params_of(context, known->k, known->rates);
    hsbm_params *selected = NULL;
    assert_ok(context, hsbm_theory_select(context, params, &selected));
    ck_assert_int_eq(hsbm_params_order_count(selected), 2);
    ck_assert_int_eq(hsbm_params_order_at(selected, 0), known->selected[0]);
    ck_assert_int_eq(hsbm_params_order_at(selected, 1), known->selected[1]);
    ck_assert_double_eq_tol(
        quantity(context, params, 0, NULL, HSBM_QUANTITY_SNR) / known->snr_of_all, 1, 1e-9);
    for (hsbm_quantity which = 0; which < QUANTITIES; which++) {
        if (known->values[which] != 0) {
            double value = quantity(context, selected, known->n, options, which);
            ck_assert_msg(fabs(value / known->values[which] - 1) < 1e-9, "quantity %d is %.10g",
                          which, value);
        }
    }
    hsbm_params_free(selected);
    hsbm_params_free(params);
    hsbm_options_free(options);
    hsbm_context_free(context);
}
END_TEST

enum {
    N = 12,
    K = 3
};

/* E A by adding up every set of 2 to 4 vertices. Vertex v is in block v % K. */
static void expected_adjacency(const double rates[3][2], double matrix[N][N])
{
    const double sets[] = {N, N * (N - 1) / 2.0, N * (N - 1) * (N - 2) / 6.0};
    for (unsigned set = 0; set < 1U << N; set++) {
        int index = __builtin_popcount(set) - 2;
        if (index < 0 || index > 2) {
            continue;
        }
        bool inside = (set & ~(01111U << __builtin_ctz(set) % K)) == 0;
        for (int pair = 0; pair < N * N; pair++) {
            int i = pair / N;
            int j = pair % N;
            matrix[i][j] +=
                (i != j && set >> i & set >> j & 1) * rates[index][!inside] / sets[index];
        }
    }
}

START_TEST(the_eigenvalues_are_those_of_the_enumerated_expectation)
{
    const double rates[3][2] = {{9, 2}, {30, 4}, {100, 7}};
    double matrix[N][N] = {{0}};
    expected_adjacency(rates, matrix);
    hsbm_context *context = fixture_context(1);
    hsbm_params *params = params_of(context, K, rates);
    ck_assert_double_eq_tol(quantity(context, params, N, NULL, HSBM_QUANTITY_ALPHA), matrix[0][K],
                            1e-12);
    ck_assert_double_eq_tol(quantity(context, params, N, NULL, HSBM_QUANTITY_BETA), matrix[0][1],
                            1e-12);
    double rising[N];
    ck_assert_int_eq(LAPACKE_dsyev(LAPACK_COL_MAJOR, 'N', 'U', N, matrix[0], N, rising), 0);
    for (int i = 0; i < N; i++) {
        hsbm_quantity which = HSBM_QUANTITY_EIGENVALUE_FIRST + (i > 0) + (i >= K);
        ck_assert_double_eq_tol(quantity(context, params, N, NULL, which), rising[N - 1 - i],
                                1e-10);
    }
    hsbm_params_free(params);
    hsbm_context_free(context);
}
END_TEST

START_TEST(the_signal_counts_purity_twice_in_each_weight)
{
    hsbm_context *context = fixture_context(1);
    hsbm_params *params = fixture_params(context, 3, 4, 0.5);
    ck_assert_double_eq_tol(quantity(context, params, 0, NULL, HSBM_QUANTITY_SIGNAL), 1 + 2, 1e-12);
    assert_ok(context, hsbm_params_set_order_by_degree(context, params, 5, 64, 1, 0.5));
    ck_assert_double_eq_tol(quantity(context, params, 0, NULL, HSBM_QUANTITY_SIGNAL), 3 + 16,
                            1e-12);
    hsbm_params_free(params);
    hsbm_context_free(context);
}
END_TEST

START_TEST(gamma_passes_nu_only_at_a_huge_snr)
{
    /* For k = 3 and M_max = 3, C is 2^-13, so 1 - 3 rho = 3/4 at SNR 8192 ln 12 = 20,356. */
    hsbm_context *context = fixture_context(1);
    hsbm_params *below = fixture_params(context, 3, 20355.0 / 3, 1);
    hsbm_params *above = fixture_params(context, 3, 8192 * log(30) / 3, 1);
    ck_assert_double_eq(quantity(context, below, 0, NULL, HSBM_QUANTITY_GAMMA), 0.75);
    ck_assert_double_eq_tol(quantity(context, above, 0, NULL, HSBM_QUANTITY_GAMMA), 0.9, 1e-12);
    hsbm_params_free(below);
    hsbm_params_free(above);
    hsbm_context_free(context);
}
END_TEST

START_TEST(an_order_whose_a_overflows_leaves_the_rest_finite)
{
    const int32_t n = 2000000000;
    hsbm_context *context = fixture_context(1);
    hsbm_params *params = NULL;
    assert_ok(context, hsbm_params_new(context, 4, &params));
    assert_ok(context, hsbm_params_set_order_by_degree(context, params, 1001, 2, 0.5, 1));
    for (hsbm_quantity which = 0; which < QUANTITIES; which++) {
        bool overflows = which == HSBM_QUANTITY_D || which == HSBM_QUANTITY_ROW_SUM_LIMIT;
        double value = quantity(context, params, n, NULL, which);
        ck_assert_msg(overflows ? isinf(value) : isfinite(value), "quantity %d is %g", which,
                      value);
    }
    /* As n grows, the eigenvalues tend to (m - 1) d_m and (m - 1) mu_m. */
    ck_assert_double_eq_tol(quantity(context, params, n, NULL, HSBM_QUANTITY_EIGENVALUE_FIRST),
                            2000, 2);
    ck_assert_double_eq_tol(quantity(context, params, n, NULL, HSBM_QUANTITY_EIGENVALUE_BLOCK),
                            1000, 2);
    hsbm_params_free(params);
    hsbm_context_free(context);
}
END_TEST

START_TEST(what_describes_no_model_is_refused)
{
    hsbm_context *context = fixture_context(1);
    hsbm_options *options = fixture_options(context, HSBM_RECIPE_PAPER, 1);
    hsbm_params *params = params_of(context, 2, references[0].rates);
    double value = 7;
    assert_refused(context, hsbm_theory(context, params, 0, NULL, HSBM_QUANTITY_ALPHA, &value),
                   "vertex count is 0");
    assert_refused(context, hsbm_theory(context, params, 11, NULL, HSBM_QUANTITY_SNR, &value),
                   "order 2: the probability");
    assert_refused(context, hsbm_theory(context, params, 40, NULL, QUANTITIES, &value),
                   "no quantity");
    assert_ok(context, hsbm_options_set_nu(context, options, 0.5));
    assert_refused(context, hsbm_theory(context, params, 0, options, HSBM_QUANTITY_RHO, &value),
                   "above 1/k");
    assert_ok(context, hsbm_params_set_order(context, params, 41, 1, 0));
    assert_refused(context, hsbm_theory(context, params, 40, NULL, HSBM_QUANTITY_BETA, &value),
                   "order 41 needs");
    ck_assert_double_eq(value, 7);
    hsbm_params_free(params);
    hsbm_options_free(options);
    hsbm_context_free(context);
}
END_TEST

enum {
    ORDERS = 7
};

static double snr_of_subset(const hsbm_params *params, unsigned subset)
{
    double signal = 0;
    double noise = 0;
    for (int32_t m = 2; m < 2 + ORDERS; m++) {
        if (subset >> (m - 2) & 1) {
            double b = hsbm_params_b(params, m);
            double planted = (hsbm_params_a(params, m) - b) / pow(hsbm_params_k(params), m - 1);
            signal += (m - 1) * planted;
            noise += (m - 1) * (planted + b);
        }
    }
    return noise > 0 ? signal * signal / noise : 0;
}

START_TEST(selection_equals_the_best_of_all_subsets)
{
    hsbm_context *context = fixture_context(1);
    uint64_t state = 1;
    for (int trial = 0; trial < 300; trial++) {
        int32_t k = 2 + fixture_random(&state, 4);
        hsbm_params *params = NULL;
        assert_ok(context, hsbm_params_new(context, k, &params));
        for (int32_t m = 2; m < 2 + ORDERS; m++) {
            double b = pow(fixture_random(&state, 6), 2);
            double a = b + fixture_random(&state, 8) * pow(k, m - 1);
            assert_ok(context, hsbm_params_set_order(context, params, m, a, b));
        }
        hsbm_params *selected = NULL;
        assert_ok(context, hsbm_theory_select(context, params, &selected));
        unsigned chosen = 0;
        for (int32_t i = 0; i < hsbm_params_order_count(selected); i++) {
            chosen |= 1U << (hsbm_params_order_at(selected, i) - 2);
        }
        double best = 0;
        for (unsigned subset = 1; subset < 1U << ORDERS; subset++) {
            best = fmax(best, snr_of_subset(params, subset));
        }
        ck_assert_double_eq_tol(snr_of_subset(selected, chosen), best, 1e-9);
        hsbm_params_free(selected);
        hsbm_params_free(params);
    }
    hsbm_context_free(context);
}
END_TEST

START_TEST(selection_keeps_every_order_when_none_has_signal)
{
    hsbm_context *context = fixture_context(1);
    hsbm_params *params = fixture_params(context, 2, 5, 0);
    hsbm_params *selected = NULL;
    assert_ok(context, hsbm_theory_select(context, params, &selected));
    ck_assert_int_eq(hsbm_params_order_count(selected), 2);
    hsbm_params_free(selected);
    hsbm_params_free(params);
    hsbm_context_free(context);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = fixture_suite(
        "theory", (const TTest *[]){the_eigenvalues_are_those_of_the_enumerated_expectation,
                                    the_signal_counts_purity_twice_in_each_weight,
                                    gamma_passes_nu_only_at_a_huge_snr,
                                    an_order_whose_a_overflows_leaves_the_rest_finite,
                                    what_describes_no_model_is_refused,
                                    selection_equals_the_best_of_all_subsets,
                                    selection_keeps_every_order_when_none_has_signal, NULL});
    TCase *table = tcase_create("references");
    tcase_add_loop_test(table, quantities_equal_the_reference_values, 0, COUNT_OF(references));
    suite_add_tcase(suite, table);
    return suite;
}

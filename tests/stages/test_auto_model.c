/* The recipe auto on samples of the model, whose blocks and parameters are known. */
#include <math.h>
#include <stdlib.h>

#include "stages/auto_trial.h"

/* Its signal is 5 * 0.45^2 + 2 * 4 * 0.5^2 = 3.01. */
static const trial_model FOUR = {4000, 4, .orders = {{2, 5, 0.45, 1}, {3, 4, 0.5, 1}}};

static const double ONE_TWO_SEVEN[] = {7, 2, 1};

static int by_value(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

START_TEST(no_seed_of_fifty_gets_stuck)
{
    double accuracies[50];
    trial_model model = FOUR;
    model.n = 20000;
    for (int seed = 0; seed < COUNT_OF(accuracies); seed++) {
        trial t = trial_new(model, seed);
        accuracies[seed] = trial_cluster(&t, 4);
        trial_free(&t);
    }
    qsort(accuracies, COUNT_OF(accuracies), sizeof *accuracies, by_value);
    ck_assert_double_gt(accuracies[25], 0.85);
    ck_assert_double_gt(accuracies[0], accuracies[25] - 0.02);
}
END_TEST

START_TEST(confidences_are_calibrated)
{
    enum {
        BINS = 5
    };
    trial_model model = FOUR;
    model.n = 20000;
    trial t = trial_new(model, 1);
    double accuracy = trial_cluster(&t, 4);
    ck_assert_double_eq_tol(hsbm_partition_expected_accuracy(t.found), accuracy, 0.015);
    int32_t *truth = fixture_labels(t.context, t.truth);
    int32_t overlaps[4][4] = {{0}};
    for (int32_t v = 0; v < t.n; v++) {
        overlaps[t.labels[v]][truth[v]]++;
    }
    double counts[BINS] = {0};
    double excess[BINS] = {0};
    for (int32_t v = 0; v < t.n; v++) {
        int bin = (int)fmin(t.confidences[v] * BINS, BINS - 1);
        counts[bin]++;
        excess[bin] += t.confidences[v] - (overlaps[t.labels[v]][truth[v]] > t.n / 8);
    }
    for (int bin = 1; bin < BINS; bin++) {
        ck_assert_double_lt(fabs(excess[bin]), 2 * sqrt(counts[bin]) + 0.01 * counts[bin] + 1);
    }
    free(truth);
    trial_free(&t);
}
END_TEST

static trial structureless(int seed)
{
    trial_model model = {200 + 150 * (seed % 7), 1, .tail = seed % 3 == 1 ? 1.5 + seed % 2 : 0};
    model.orders[0] = (trial_order){2, 1 + seed % 5, 0, 1};
    model.orders[1] = (trial_order){3, 1 + seed % 4, 0, 1};
    model.orders[2] = (trial_order){4 + seed % 9, seed % 2 * 2, 0, 1};
    trial t = trial_new(model, seed);
    if (seed % 4 == 1) {
        edge_list list = edge_list_of(t.context, t.graph);
        int64_t step = list.count / 10;
        for (int64_t copy = 0; copy < 50; copy++) {
            edge_list_add(&list, edge_list_at(&list, copy % 10 * step));
        }
        trial_set_edges(&t, &list);
    }
    return t;
}

START_TEST(noise_shows_no_structure_for_a_given_k)
{
    int alarms = 0;
    double excess = 0;
    for (int seed = 0; seed < 100; seed++) {
        trial t = structureless(seed);
        int32_t k = 2 + seed / 3 % 4;
        trial_cluster(&t, k);
        if (hsbm_partition_structure_found(t.found)) {
            alarms++;
        } else {
            excess += (hsbm_partition_expected_accuracy(t.found) - 1.0 / k) / 100;
            ck_assert_double_le(hsbm_partition_score(t.found), 0);
        }
        trial_free(&t);
    }
    ck_assert_int_le(alarms, 2);
    /* A few samples of noise look like weak blocks, and a fit that gains keeps its confidences. */
    ck_assert_double_lt(excess, 0.02);
}
END_TEST

START_TEST(noise_is_one_block)
{
    int alarms = 0;
    for (int seed = 0; seed < 100; seed++) {
        trial t = structureless(seed);
        trial_cluster(&t, HSBM_FIND_K);
        alarms += hsbm_partition_structure_found(t.found);
        ck_assert_int_eq(hsbm_partition_k(t.found) > 1, hsbm_partition_structure_found(t.found));
        trial_free(&t);
    }
    ck_assert_int_le(alarms, 2);
}
END_TEST

static void assert_near_rates(const hsbm_params *found, const hsbm_params *truth, double slack)
{
    for (int32_t order = 2; order <= 3; order++) {
        ck_assert_double_eq_tol(hsbm_params_a(found, order) / hsbm_params_a(truth, order), 1,
                                slack);
        ck_assert_double_eq_tol(hsbm_params_b(found, order) / hsbm_params_b(truth, order), 1,
                                slack);
    }
}

static void assert_near_shares(const hsbm_params *found, const hsbm_params *truth, double slack)
{
    for (int32_t block = 0; block < hsbm_params_k(truth); block++) {
        ck_assert_double_eq_tol(hsbm_params_share(found, block) / hsbm_params_share(truth, block),
                                1, slack);
    }
}

START_TEST(true_labels_give_the_true_parameters_even_if_half_are_hidden)
{
    trial t = trial_new(
        (trial_model){100000, 3, {{2, 8, 0.6, 1}, {3, 9, 0.5, 1}}, .shares = ONE_TWO_SEVEN}, 2);
    for (int32_t step = 1; step <= 2; step++) {
        hsbm_partition *labels = trial_reveal(&t, step);
        hsbm_params *estimated = NULL;
        assert_ok(t.context, hsbm_estimate_params(t.context, t.graph, labels, &estimated));
        assert_near_rates(estimated, t.params, 0.04);
        assert_near_shares(estimated, t.params, 0.04);
        hsbm_params_free(estimated);
        hsbm_partition_free(labels);
    }
    trial_free(&t);
}
END_TEST

START_TEST(an_order_that_avoids_the_blocks_is_estimated_at_weight_zero)
{
    trial t = trial_of_text((trial_model){6, .k = 2}, "0 3; 1 4; 2 5; 0 4; 0 1 2; 3 4 5;");
    t.truth = trial_partition(&t, 2, (int32_t[]){0, 0, 0, 1, 1, 1});
    hsbm_params *estimated = NULL;
    assert_ok(t.context, hsbm_estimate_params(t.context, t.graph, t.truth, &estimated));
    ck_assert_double_eq(hsbm_params_weight(estimated, 2), 0);
    ck_assert_double_eq_tol(hsbm_params_weight(estimated, 3), 1, 1e-9);
    ck_assert_double_eq_tol(hsbm_params_degree(estimated, 2), 8.0 / 6, 1e-6);
    hsbm_params_free(estimated);
    trial_free(&t);
}
END_TEST

START_TEST(a_dense_noise_order_gets_no_weight_and_hides_nothing)
{
    static const trial_model models[] = {
        {4000, 3, .orders = {{2, 40, 0, 1}, {3, 5, 0.6, 1}}},
        {4000, 3, .orders = {{2, 8, 0.65, 1}, {5, 20, 0, 1}}},
    };
    for (int i = 0; i < COUNT_OF(models); i++) {
        trial t = trial_new(models[i], 3);
        int32_t noise = models[i].orders[i].size;
        int32_t signal = models[i].orders[1 - i].size;
        hsbm_params *selected = NULL;
        assert_ok(t.context, hsbm_select(t.context, t.graph, 3, NULL, t.options, &selected));
        ck_assert_double_lt(hsbm_params_weight(selected, noise),
                            0.1 * hsbm_params_weight(selected, signal));
        hsbm_params_free(selected);
        double ceiling = trial_ceiling(&t);
        ck_assert_double_gt(ceiling, 0.85);
        ck_assert_double_gt(trial_cluster(&t, 3), ceiling - 0.01);
        ck_assert_double_lt(hsbm_params_weight(t.fitted, noise), 0.02);
        ck_assert_double_gt(trial_cluster(&t, HSBM_FIND_K), ceiling - 0.01);
        trial_free(&t);
    }
}
END_TEST

START_TEST(the_planted_k_is_found)
{
    static const int32_t counts[] = {2, 3, 5, 8, 12, 20};
    for (int i = 0; i < COUNT_OF(counts); i++) {
        trial t = trial_new(
            (trial_model){5000, counts[i], .orders = {{2, 6, 0.5, 1}, {3, 5, 0.5, 1}}}, i);
        int32_t k = 0;
        assert_ok(t.context, hsbm_estimate_k(t.context, t.graph, t.options, &k));
        ck_assert_int_eq(k, counts[i]);
        trial_free(&t);
    }
}
END_TEST

START_TEST(the_likelihood_chooses_degree_correction_and_purity)
{
    static const trial_model models[] = {
        {6000, 3, .orders = {{2, 5, 0.5, 1}, {5, 5, 0.6, 1}}},
        {6000, 3, .orders = {{2, 5, 0.5, 1}, {5, 5, 0.6, 1}}, .tail = 2},
        {6000, 3, .orders = {{2, 5, 0.5, 1}, {8, 8, 0.8, 0.65}}},
        {6000, 3, .orders = {{2, 5, 0.5, 1}, {8, 8, 0.8, 0.65}}, .tail = 2},
    };
    for (int i = 0; i < COUNT_OF(models); i++) {
        trial t = trial_new(models[i], 4);
        trial_order wide = models[i].orders[1];
        ck_assert_double_gt(trial_cluster(&t, 3), 0.85);
        ck_assert_int_eq(hsbm_params_degree_corrected(t.fitted), i > 0);
        ck_assert_double_eq_tol(hsbm_params_purity(t.fitted, wide.size), wide.purity, 0.04);
        ck_assert_double_eq_tol(hsbm_params_fidelity(t.fitted, wide.size), wide.fidelity, 0.06);
        trial_free(&t);
    }
}
END_TEST

START_TEST(every_effort_and_regularization_reaches_the_ceiling)
{
    trial t = trial_new(FOUR, 5);
    double ceiling = trial_ceiling(&t);
    ck_assert_double_gt(ceiling, 0.85);
    for (int32_t choice = 0; choice < 6; choice++) {
        assert_ok(t.context, hsbm_options_set_effort(t.context, t.options, 1 + choice / 2));
        assert_ok(t.context, hsbm_options_set_regularization(t.context, t.options, choice % 2));
        ck_assert_double_gt(trial_cluster(&t, 4), ceiling - 0.015);
        ck_assert_int_eq(hsbm_partition_converged(t.found), 1);
        ck_assert_double_gt(trial_cluster(&t, HSBM_FIND_K), ceiling - 0.015);
        ck_assert_int_eq(hsbm_partition_k(t.found), 4);
    }
    trial_free(&t);
}
END_TEST

START_TEST(given_parameters_stay_without_learning_and_are_mended_with_it)
{
    trial t = trial_new(FOUR, 6);
    hsbm_params *wrong = fixture_params(t.context, 4, 4.5, 0.3);
    for (int32_t learning = 0; learning <= 1; learning++) {
        assert_ok(t.context, hsbm_options_set_learning(t.context, t.options, learning));
        hsbm_partition *found = NULL;
        assert_ok(t.context, hsbm_cluster(t.context, t.graph, 4, wrong, t.options, &found));
        ck_assert_double_gt(trial_keep(&t, found), 0.8);
        for (int32_t order = 2; order <= 3; order++) {
            ck_assert_double_eq_tol(hsbm_params_fidelity(t.fitted, order),
                                    hsbm_params_fidelity(learning ? t.params : wrong, order),
                                    learning ? 0.04 : 1e-12);
        }
    }
    hsbm_params_free(wrong);
    trial_free(&t);
}
END_TEST

START_TEST(an_iteration_limit_is_success_without_convergence)
{
    trial t = trial_new(FOUR, 7);
    double unlimited = trial_cluster(&t, 4);
    ck_assert_int_eq(hsbm_partition_converged(t.found), 1);
    assert_ok(t.context, hsbm_options_set_iteration_limit(t.context, t.options, 1));
    assert_ok(t.context, hsbm_options_set_effort(t.context, t.options, 1));
    ck_assert_double_lt(trial_cluster(&t, 4), unlimited);
    ck_assert_int_eq(hsbm_partition_converged(t.found), 0);
    trial_free(&t);
}
END_TEST

START_TEST(results_are_identical_at_any_thread_count)
{
    static const int32_t threads[] = {2, 5};
    trial_model model = FOUR;
    model.n = 40000;
    for (int uneven = 0; uneven <= 1; uneven++) {
        model.tail = uneven * 2.5;
        int32_t k = uneven ? 4 : HSBM_FIND_K;
        trial serial = trial_new(model, 8);
        trial t = trial_new(model, 8);
        ck_assert_double_gt(trial_cluster(&serial, k), 0.8);
        for (int i = 0; i < COUNT_OF(threads); i++) {
            assert_ok(t.context, hsbm_context_set_threads(t.context, threads[i]));
            trial_cluster(&t, k);
            assert_same_bytes(t.labels, serial.labels, t.n * sizeof *t.labels);
            assert_same_bytes(t.confidences, serial.confidences, t.n * sizeof *t.confidences);
            ck_assert_double_eq(hsbm_partition_score(t.found), hsbm_partition_score(serial.found));
        }
        trial_free(&t);
        trial_free(&serial);
    }
}
END_TEST

START_TEST(unequal_blocks_are_recovered_with_their_parameters)
{
    trial t = trial_new(
        (trial_model){100000, 3, {{2, 8, 0.7, 1}, {3, 5, 0.6, 1}}, .shares = ONE_TWO_SEVEN}, 1);
    double ceiling = trial_ceiling(&t);
    ck_assert_double_gt(ceiling, 0.85);
    ck_assert_double_gt(trial_cluster(&t, 3), ceiling - 0.005);
    assert_near_rates(t.fitted, t.params, 0.05);
    ck_assert_int_eq(hsbm_params_degree_corrected(t.fitted), 0);
    trial_free(&t);
}
END_TEST

START_TEST(blocks_that_differ_in_degree_are_found)
{
    trial t = trial_new(
        (trial_model){
            4000, 2, {{2, 7, 0.55, 1}, {5, 5, 0.55, 1}}, .shares = (const double[]){1, 3}},
        33);
    double ceiling = trial_ceiling(&t);
    ck_assert_double_gt(trial_cluster(&t, 2), ceiling - 0.01);
    ck_assert_int_eq(hsbm_partition_structure_found(t.found), 1);
    trial_free(&t);
}
END_TEST

START_TEST(with_k_given_more_effort_never_lowers_the_score)
{
    for (int32_t k = 5; k <= 25; k += 10) {
        trial_model model = {1500, 20, {{2, 4, 0.6, 1}, {5, 5, 0.9, 0.7}}, .tail = 2};
        trial t = trial_new(model, k);
        double last = -INFINITY;
        for (int32_t effort = 1; effort <= 4; effort++) {
            assert_ok(t.context, hsbm_options_set_effort(t.context, t.options, effort));
            trial_cluster(&t, k);
            ck_assert_double_ge(hsbm_partition_score(t.found), last);
            last = hsbm_partition_score(t.found);
        }
        trial_free(&t);
    }
}
END_TEST

Suite *test_suite(void)
{
    return fixture_suite(
        "auto on the model",
        (const TTest *const[]){no_seed_of_fifty_gets_stuck, confidences_are_calibrated,
                               noise_shows_no_structure_for_a_given_k, noise_is_one_block,
                               with_k_given_more_effort_never_lowers_the_score,
                               true_labels_give_the_true_parameters_even_if_half_are_hidden,
                               an_order_that_avoids_the_blocks_is_estimated_at_weight_zero,
                               a_dense_noise_order_gets_no_weight_and_hides_nothing,
                               the_planted_k_is_found,
                               the_likelihood_chooses_degree_correction_and_purity,
                               every_effort_and_regularization_reaches_the_ceiling,
                               given_parameters_stay_without_learning_and_are_mended_with_it,
                               an_iteration_limit_is_success_without_convergence,
                               results_are_identical_at_any_thread_count,
                               unequal_blocks_are_recovered_with_their_parameters,
                               blocks_that_differ_in_degree_are_found, NULL});
}

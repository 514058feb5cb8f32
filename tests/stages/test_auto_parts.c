/* The stages of the recipe auto, the coarsening start and the score, each called alone. */
#include <math.h>
#include <stdlib.h>

#include "stages/auto_trial.h"

enum {
    NONE = HSBM_UNASSIGNED
};

static const trial_model CLEAR = {3000, 5, .orders = {{2, 6, 0.8, 1}, {3, 6, 0.8, 1}}};

static double score_of(const trial *t, const hsbm_partition *partition)
{
    double score = NAN;
    assert_ok(t->context, hsbm_score(t->context, t->graph, partition, t->options, &score));
    return score;
}

/* With labels beyond doubt, the evidence is the likelihood ratio of the true ones: their prior
 * times, for each hyperedge, 1 - rho + rho / volume^(m - 1) inside a block and 1 - rho across. */
static double evidence_of_truth(const trial *t, int32_t k)
{
    edge_list list = edge_list_of(t->context, t->graph);
    int32_t *truth = fixture_labels(t->context, t->truth);
    double *volumes = fixture_array(k, sizeof *volumes);
    for (int64_t pin = 0; pin < list.offsets[list.count]; pin++) {
        volumes[truth[list.pins[pin]]] += 1.0 / (double)list.offsets[list.count];
    }
    double evidence = -t->n * log(k);
    for (int64_t e = 0; e < list.count; e++) {
        listed_edge edge = edge_list_at(&list, e);
        double rho = hsbm_params_fidelity(t->params, edge.size);
        double inside = rho * pow(volumes[truth[edge.pins[0]]], 1 - edge.size);
        for (int32_t j = 1; j < edge.size; j++) {
            inside *= truth[edge.pins[j]] == truth[edge.pins[0]];
        }
        evidence += log(1 - rho + inside);
    }
    free(volumes);
    free(truth);
    edge_list_free(&list);
    return evidence;
}

START_TEST(the_score_of_certain_labels_is_their_likelihood_ratio_less_the_cost)
{
    static const int32_t counts[] = {2, 3, 10, 200};
    for (int i = 0; i < COUNT_OF(counts); i++) {
        int32_t k = counts[i];
        trial t =
            trial_new((trial_model){6000, k, .orders = {{2, 12, 0.8, 1}, {3, 18, 0.7, 1}}}, i);
        double evidence = evidence_of_truth(&t, k);
        /* Half the log of the sample's size for each share and for each of two fidelities. */
        double cost = 0.5 * (k - 1) * log(t.n) + log(6.0 * t.n);
        ck_assert_double_eq_tol(score_of(&t, t.truth), evidence - cost, 2e-3 * evidence);
        trial_free(&t);
    }
}
END_TEST

START_TEST(the_score_ranks_the_truth_above_coarser_blocks_and_chance)
{
    trial t = trial_new(CLEAR, 1);
    trial_model shuffled = CLEAR;
    shuffled.orders[0].fidelity = shuffled.orders[1].fidelity = 0;
    trial noise = trial_new(shuffled, 2);
    int32_t *labels = fixture_labels(t.context, t.truth);
    for (int32_t v = 0; v < t.n; v++) {
        labels[v] /= 2;
    }
    hsbm_partition *coarser = trial_partition(&t, 3, labels);
    memset(labels, 0, t.n * sizeof *labels);
    hsbm_partition *whole = trial_partition(&t, 1, labels);
    ck_assert_double_gt(score_of(&t, t.truth), score_of(&t, coarser));
    ck_assert_double_gt(score_of(&t, coarser), 0);
    ck_assert_double_eq(score_of(&t, whole), 0);
    ck_assert_double_lt(score_of(&noise, noise.truth), 0);
    trial_cluster(&t, 5);
    ck_assert_double_eq_tol(hsbm_partition_score(t.found) / score_of(&t, t.truth), 1, 0.002);
    hsbm_partition_free(coarser);
    hsbm_partition_free(whole);
    free(labels);
    trial_free(&noise);
    trial_free(&t);
}
END_TEST

static double coarsen(trial *t, int32_t k)
{
    hsbm_partition *found = NULL;
    assert_ok(t->context, hsbm_coarsen(t->context, t->graph, k, t->options, &found));
    return trial_keep(t, found);
}

START_TEST(coarsening_finds_clear_blocks_and_merges_them_whole)
{
    trial t = trial_new(CLEAR, 3);
    ck_assert_double_gt(coarsen(&t, 5), 0.97);
    ck_assert_double_gt(coarsen(&t, HSBM_FIND_K), 0.97);
    ck_assert_int_eq(hsbm_partition_k(t.found), 5);
    /* Each of two groups of whole blocks can be matched with one of them. */
    ck_assert_double_gt(coarsen(&t, 2), 0.39);
    coarsen(&t, 40);
    ck_assert_int_eq(hsbm_partition_k(t.found), 40);
    trial_free(&t);
}
END_TEST

START_TEST(coarsening_takes_known_labels_with_more_blocks_than_it_finds)
{
    trial t = trial_of_text((trial_model){6, .k = 2}, "0 1 2; 0 1; 1 2; 3 4 5; 3 4; 4 5;");
    t.truth = trial_partition(&t, 2, (int32_t[]){0, 0, 0, 1, 1, 1});
    hsbm_partition *known = trial_partition(&t, 6, (int32_t[]){5, NONE, NONE, 0, NONE, NONE});
    assert_ok(t.context, hsbm_options_set_known(t.context, t.options, known));
    ck_assert_double_eq(coarsen(&t, HSBM_FIND_K), 1);
    hsbm_partition_free(known);
    trial_free(&t);
}
END_TEST

static double merge(trial *t, hsbm_partition *partial)
{
    hsbm_partition *found = NULL;
    assert_ok(t->context,
              hsbm_merge(t->context, t->graph, t->params, NULL, partial, t->options, &found));
    hsbm_partition_free(partial);
    return trial_keep(t, found);
}

/* 5 is outvoted by a triple, 6 hears only from 5, 7 only through an order that isn't selected, and
 * 8 is isolated. */
START_TEST(merging_follows_the_weighted_hyperedges_or_else_the_largest_block)
{
    trial t = trial_of_text((trial_model){12, 2, .orders = {{2, 1, 0.3, 1}, {3, 1, 0.9, 1}}},
                            "0 5; 1 5; 3 4 5; 5 6; 3 4 6 7;");
    int32_t partial[] = {0, 0, 0, 1, 1, NONE, NONE, NONE, NONE, 0, 0, 0};
    int32_t expected[] = {0, 0, 0, 1, 1, 1, 1, 0, 0, 0, 0, 0};
    merge(&t, trial_partition(&t, 2, partial));
    assert_same_bytes(t.labels, expected, sizeof expected);
    trial_free(&t);
}
END_TEST

START_TEST(merging_completes_half_of_the_truth)
{
    trial t = trial_new(CLEAR, 4);
    ck_assert_double_gt(merge(&t, trial_reveal(&t, 2)), 0.97);
    ck_assert_double_eq(merge(&t, trial_reveal(&t, 1)), 1);
    trial_free(&t);
}
END_TEST

START_TEST(correction_completes_a_hundredth_of_the_truth)
{
    trial t = trial_new(CLEAR, 5);
    hsbm_partition *start = trial_reveal(&t, 100);
    ck_assert_double_gt(trial_correct(&t, start), 0.99);
    hsbm_partition_free(start);
    trial_free(&t);
}
END_TEST

START_TEST(the_spectrum_alone_finds_clear_blocks)
{
    static const int32_t counts[] = {2, 3, 5, 8, 12, 20};
    for (int i = 0; i < 2 * COUNT_OF(counts); i++) {
        trial_model model = CLEAR;
        model.k = counts[i / 2];
        trial t = trial_new(model, 6);
        assert_ok(t.context, hsbm_options_set_regularization(t.context, t.options, i % 2));
        hsbm_matrix *matrix = NULL;
        hsbm_partition *found = NULL;
        assert_ok(t.context,
                  hsbm_regularize(t.context, t.graph, t.params, NULL, t.options, &matrix));
        assert_ok(t.context,
                  hsbm_spectral(t.context, t.graph, t.params, NULL, matrix, t.options, &found));
        double accuracy = trial_keep(&t, found);
        ck_assert_msg(accuracy > 0.95, "k %d, regularization %d: %g", model.k, i % 2, accuracy);
        hsbm_matrix_free(matrix);
        trial_free(&t);
    }
}
END_TEST

START_TEST(hyperedges_of_an_order_that_is_not_selected_are_ignored)
{
    trial t = trial_new(CLEAR, 7);
    double plain = trial_correct(&t, t.truth);
    /* Blocks of consecutive ids, and much the stronger signal. */
    edge_list list = edge_list_of(t.context, t.graph);
    uint64_t state = 1;
    for (int32_t e = 0; e < 30000; e++) {
        int32_t pins[4];
        for (int32_t j = 0; j < 4; j++) {
            pins[j] = e % 5 * 600 + j * 150 + fixture_random(&state, 150);
        }
        edge_list_add(&list, (listed_edge){pins, 4, 1});
    }
    trial_set_edges(&t, &list);
    ck_assert_double_eq_tol(trial_correct(&t, t.truth), plain, 0.005);
    ck_assert_double_eq(hsbm_params_weight(t.fitted, 4), 0);
    for (int32_t effort = 1; effort <= 3; effort++) {
        assert_ok(t.context, hsbm_options_set_effort(t.context, t.options, effort));
        hsbm_partition *found = NULL;
        assert_ok(t.context, hsbm_cluster(t.context, t.graph, 5, t.params, t.options, &found));
        ck_assert_double_eq_tol(trial_keep(&t, found), plain, 0.005);
    }
    trial_free(&t);
}
END_TEST

START_TEST(handles_that_do_not_match_are_refused_by_name)
{
    trial t = trial_of_text((trial_model){4, 2, .orders = {{2, 1, 0.5, 1}}}, "0 1; 2 3;");
    hsbm_context *context = t.context;
    hsbm_partition *found = NULL;
    hsbm_partition *shorter = NULL;
    hsbm_partition *three = trial_partition(&t, 3, (int32_t[]){0, 1, 2, 2});
    assert_ok(context, hsbm_partition_new(context, 2, (int32_t[]){0, 1}, 2, &shorter));
    assert_refused(context, hsbm_cluster(context, t.graph, 5, NULL, NULL, &found), "k is 5");
    assert_refused(context, hsbm_cluster(context, t.graph, 3, t.params, NULL, &found), "2 blocks");
    assert_refused(context, hsbm_coarsen(context, t.graph, 0, NULL, &found), "k is 0");
    assert_refused(context, hsbm_score(context, t.graph, shorter, NULL, &(double){0}),
                   "2 vertices");
    assert_refused(context, hsbm_estimate_params(context, t.graph, shorter, &t.fitted),
                   "2 vertices");
    assert_refused(context, hsbm_correct(context, t.graph, t.params, NULL, three, NULL, &found),
                   "3 blocks");
    assert_refused(context, hsbm_merge(context, t.graph, t.params, NULL, three, NULL, &found),
                   "3 blocks");
    assert_ok(context, hsbm_options_set_known(context, t.options, three));
    assert_refused(context, hsbm_cluster(context, t.graph, 2, NULL, t.options, &found), "known");
    assert_ok(context, hsbm_options_set_recipe(context, t.options, HSBM_RECIPE_PAPER));
    assert_refused(context, hsbm_cluster(context, t.graph, 3, NULL, t.options, &found), "known");
    edge_list list = edge_list_of(context, t.graph);
    list.weights[1] = -2;
    trial_set_edges(&t, &list);
    assert_refused(context, hsbm_estimate_k(context, t.graph, NULL, &(int32_t){0}), "negative");
    ck_assert_ptr_null(found);
    hsbm_partition_free(three);
    hsbm_partition_free(shorter);
    trial_free(&t);
}
END_TEST

Suite *test_suite(void)
{
    return fixture_suite(
        "the parts of auto",
        (const TTest *const[]){the_score_of_certain_labels_is_their_likelihood_ratio_less_the_cost,
                               the_score_ranks_the_truth_above_coarser_blocks_and_chance,
                               coarsening_finds_clear_blocks_and_merges_them_whole,
                               coarsening_takes_known_labels_with_more_blocks_than_it_finds,
                               merging_follows_the_weighted_hyperedges_or_else_the_largest_block,
                               merging_completes_half_of_the_truth,
                               correction_completes_a_hundredth_of_the_truth,
                               the_spectrum_alone_finds_clear_blocks,
                               hyperedges_of_an_order_that_is_not_selected_are_ignored,
                               handles_that_do_not_match_are_refused_by_name, NULL});
}

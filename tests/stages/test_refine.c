/* Refinement from a caller's start, the levels, and the score of what is returned. */
#include <math.h>
#include <stdlib.h>

#include "stages/scene.h"

static const trial_model SIX = {3600, 6, .orders = {{2, 5, 0.55, 1}, {3, 4, 0.55, 1}}};
static const trial_model UNEVEN = {4000, 20, {{2, 4, 0.6, 1}, {5, 5, 0.9, 0.7}}, .tail = 2};

static double score_of(const trial *t, const hsbm_partition *partition)
{
    double score = NAN;
    assert_ok(t->context, hsbm_score(t->context, t->graph, partition, t->options, &score));
    return score;
}

typedef enum {
    LUMPED,
    SHATTERED,
    BOTH,
    RANDOM,
    SPOIL_COUNT
} spoiling;

static hsbm_partition *spoil(const trial *t, spoiling how)
{
    int32_t k = hsbm_partition_k(t->truth);
    int32_t *labels = fixture_labels(t->context, t->truth);
    uint64_t state = 1;
    for (int32_t v = 0; v < t->n; v++) {
        int32_t half = fixture_random(&state, 2);
        int32_t both = labels[v] == 1 ? 0 : labels[v] == 2 ? 1 + half : labels[v];
        labels[v] = how == LUMPED      ? labels[v] / 2
                    : how == SHATTERED ? 2 * labels[v] + half
                    : how == BOTH      ? both
                                       : fixture_random(&state, k);
    }
    hsbm_partition *made = trial_partition(t, how == SHATTERED ? 2 * k : k, labels);
    free(labels);
    return made;
}

START_TEST(lumped_shattered_and_random_starts_are_mended)
{
    trial t = trial_new(SIX, 1);
    double ceiling = trial_ceiling(&t);
    for (int run = 0; run < 2 * SPOIL_COUNT; run++) {
        hsbm_partition *start = spoil(&t, run / 2);
        hsbm_partition *found = NULL;
        assert_ok(t.context, hsbm_refine(t.context, t.graph, run % 2 ? SIX.k : HSBM_FIND_K, start,
                                         NULL, &found));
        ck_assert_msg(trial_keep(&t, found) > ceiling - 0.015, "run %d falls short", run);
        ck_assert_int_eq(hsbm_partition_k(found), SIX.k);
        hsbm_partition_free(start);
    }
    trial_free(&t);
}
END_TEST

/* A ring can be halved anywhere, so only the start can say where. */
START_TEST(the_one_call_searches_from_a_callers_start)
{
    enum {
        VERTICES = 200
    };
    scene *made = scene_new(1);
    scene_group(made, VERTICES / 2);
    scene_group(made, VERTICES / 2);
    for (int32_t at = 0; at < 8 * VERTICES; at++) {
        scene_pair(made, at / 8, (at / 8 + 1 + at % 8) % VERTICES, 1);
    }
    trial t = scene_finish(made);
    assert_ok(t.context, hsbm_options_set_start(t.context, t.options, t.truth));
    for (uint64_t seed = 1; seed <= 12; seed++) {
        assert_ok(t.context, hsbm_options_set_seed(t.context, t.options, seed));
        ck_assert_double_gt(trial_cluster(&t, 2), 0.9);
    }
    trial_free(&t);
}
END_TEST

START_TEST(classes_inside_schools_are_two_levels)
{
    enum {
        SCHOOLS = 6,
        CLASSES = 5,
        PUPILS = 60
    };
    scene *made = scene_new(1);
    for (int32_t school = 0; school < SCHOOLS; school++) {
        for (int32_t c = 0; c < CLASSES; c++) {
            scene_scatter(made, scene_group(made, PUPILS), 3, 9);
        }
        scene_scatter(made, (span){school * CLASSES * PUPILS, CLASSES * PUPILS}, 3, 4);
    }
    scene_scatter(made, scene_all(made), 3, 1);
    trial t = scene_finish(made);
    int32_t *truth = fixture_labels(t.context, t.truth);
    for (int32_t v = 0; v < t.n; v++) {
        truth[v] /= CLASSES;
    }
    hsbm_partition *truths[] = {trial_partition(&t, SCHOOLS, truth), t.truth};
    for (int32_t k = HSBM_FIND_K; k <= SCHOOLS; k += SCHOOLS - HSBM_FIND_K) {
        /* The schools alone pass for the paper's model, which ends the search at the default
         * effort. */
        assert_ok(t.context, hsbm_options_set_effort(t.context, t.options, k == SCHOOLS ? 3 : 2));
        trial_cluster(&t, k);
        ck_assert_msg(hsbm_partition_level_count(t.found) == 2,
                      "asked for %d blocks, it has %d and %d levels", k, hsbm_partition_k(t.found),
                      hsbm_partition_level_count(t.found));
        for (int32_t index = 0; index < 2; index++) {
            hsbm_partition *level = NULL;
            double accuracy = 0;
            assert_ok(t.context, hsbm_partition_at_level(t.context, t.found, index, &level));
            assert_ok(t.context, hsbm_compare(t.context, truths[index], level,
                                              HSBM_MEASURE_ACCURACY, &accuracy));
            ck_assert_double_gt(accuracy, 0.98);
            ck_assert_double_eq_tol(hsbm_partition_expected_accuracy(level), accuracy, 0.02);
            ck_assert_double_eq_tol(score_of(&t, level) / hsbm_partition_score(level), 1, 0.005);
            hsbm_partition_free(level);
        }
    }
    hsbm_partition_free(truths[0]);
    free(truth);
    trial_free(&t);
}
END_TEST

START_TEST(flat_blocks_have_one_level_and_each_label_is_the_likeliest)
{
    trial t = trial_new(UNEVEN, 2);
    ck_assert_double_gt(trial_cluster(&t, HSBM_FIND_K), 0.8);
    ck_assert_int_eq(hsbm_partition_k(t.found), UNEVEN.k);
    ck_assert_int_eq(hsbm_partition_level_count(t.found), 1);
    int32_t outdone = 0;
    for (int32_t v = 0; v < t.n; v++) {
        double chances[20];
        assert_ok(t.context,
                  hsbm_partition_copy_probabilities(t.context, t.found, v, 1, chances, UNEVEN.k));
        for (int32_t block = 0; block < UNEVEN.k; block++) {
            outdone += chances[block] > t.confidences[v];
        }
    }
    ck_assert_int_eq(outdone, 0);
    trial_free(&t);
}
END_TEST

START_TEST(a_result_has_the_score_of_its_beliefs_which_beats_its_labels_and_chance)
{
    const trial_model models[] = {
        SIX,
        UNEVEN,
        {6000, 2, {{2, 7, 0.6, 1}, {3, 5, 0.6, 1}}, .shares = (double[]){1, 3}},
        {6000, 3, .orders = {{2, 3.5, 0.85, 1}}}};
    for (int run = 0; run < 2 * COUNT_OF(models); run++) {
        trial t = trial_new(models[run / 2], run);
        trial_cluster(&t, run % 2 ? models[run / 2].k : HSBM_FIND_K);
        double score = hsbm_partition_score(t.found);
        ck_assert_double_eq_tol(score_of(&t, t.found) / score, 1, 0.01);
        hsbm_partition *bare = trial_partition(&t, hsbm_partition_k(t.found), t.labels);
        hsbm_partition *random = spoil(&t, RANDOM);
        ck_assert_double_lt(score_of(&t, bare), score);
        /* Random labels explain nothing, and cost their entropy. */
        ck_assert_double_eq_tol(score_of(&t, random) / (t.n * log(hsbm_partition_k(t.truth))), -1,
                                0.06);
        hsbm_partition_free(bare);
        hsbm_partition_free(random);
        trial_free(&t);
    }
}
END_TEST

START_TEST(splits_do_not_depend_on_the_threads)
{
    trial_model model = UNEVEN;
    model.n = 12000;
    model.k = 150;
    trial serial = trial_new(model, 3);
    trial t = trial_new(model, 3);
    ck_assert_double_gt(trial_cluster(&serial, HSBM_FIND_K), 0.8);
    assert_ok(t.context, hsbm_context_set_threads(t.context, 3));
    trial_cluster(&t, HSBM_FIND_K);
    assert_same_bytes(t.labels, serial.labels, t.n * sizeof *t.labels);
    assert_same_bytes(t.confidences, serial.confidences, t.n * sizeof *t.confidences);
    trial_free(&t);
    trial_free(&serial);
}
END_TEST

Suite *test_suite(void)
{
    const TTest *tests[] = {lumped_shattered_and_random_starts_are_mended,
                            the_one_call_searches_from_a_callers_start,
                            classes_inside_schools_are_two_levels,
                            flat_blocks_have_one_level_and_each_label_is_the_likeliest,
                            a_result_has_the_score_of_its_beliefs_which_beats_its_labels_and_chance,

                            splits_do_not_depend_on_the_threads,
                            NULL};
    return fixture_suite("refinement", tests);
}

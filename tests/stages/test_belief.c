/* Whether an answer can be believed: its steadiness, confidences, stability and verdict. */
#include <math.h>
#include <stdbool.h>
#include <stdlib.h>

#include "stages/auto_trial.h"

static double agreement(const trial *t, const hsbm_partition *one, const hsbm_partition *other)
{
    double value = 0;
    assert_ok(t->context, hsbm_compare(t->context, one, other, HSBM_MEASURE_ARI, &value));
    return value;
}

/* Adds hyperedges whose members are drawn from the `width` vertices from `first` on. */
static void add_among(edge_list *list, uint64_t *state, int32_t first, int32_t width, int count)
{
    for (int edge = 0; edge < count; edge++) {
        int32_t pins[3];
        for (int i = 0; i < COUNT_OF(pins); i++) {
            pins[i] = (first + fixture_random(state, width)) % list->vertex_count;
        }
        edge_list_add(list, (listed_edge){pins, COUNT_OF(pins), 1});
    }
}

static trial trial_of_list(edge_list *list)
{
    trial t = trial_of_text((trial_model){list->vertex_count, 2, .orders = {{2, 1, 0, 1}}}, "");
    trial_set_edges(&t, list);
    return t;
}

enum {
    CLASS = 15,
    CLASSES = 24
};

static trial equal_classes(void)
{
    edge_list list = edge_list_new(CLASS * CLASSES);
    uint64_t state = 1;
    for (int32_t first = 0; first < list.vertex_count; first += CLASS) {
        add_among(&list, &state, first, CLASS, 2 * CLASS);
        add_among(&list, &state, first, CLASS / 2, CLASS); /* uneven degrees, as real data has */
    }
    add_among(&list, &state, 0, list.vertex_count, list.vertex_count);
    return trial_of_list(&list);
}

/* Each vertex meets the same few ahead of it, so any turn of an answer is as good as another. */
static trial ring(void)
{
    edge_list list = edge_list_new(240);
    for (int32_t v = 0; v < list.vertex_count; v++) {
        for (int32_t step = 1; step <= 3; step++) {
            int32_t n = list.vertex_count;
            const int32_t pins[] = {v, (v + step) % n, (v + 2 * step + 1) % n};
            edge_list_add(&list, (listed_edge){pins, COUNT_OF(pins), 1});
        }
    }
    return trial_of_list(&list);
}

START_TEST(an_arbitrary_grouping_gets_low_confidence_on_any_threads)
{
    trial t = ring();
    trial threaded = ring();
    assert_ok(t.context, hsbm_context_set_threads(t.context, 1));
    assert_ok(threaded.context, hsbm_context_set_threads(threaded.context, 3));
    trial_cluster(&t, 3);
    trial_cluster(&threaded, 3);
    ck_assert(hsbm_partition_structure_found(t.found));
    ck_assert_double_lt(hsbm_partition_expected_accuracy(t.found), 0.85);
    assert_same_bytes(t.labels, threaded.labels, t.n * sizeof *t.labels);
    assert_same_bytes(t.confidences, threaded.confidences, t.n * sizeof *t.confidences);
    trial_free(&t);
    trial_free(&threaded);
}
END_TEST

/* Every team meets three times, and a stranger in it is a stranger each time. */
START_TEST(a_team_that_meets_again_is_not_new_evidence)
{
    enum {
        BLOCK = 100,
        BLOCKS = 12,
        TEAMS = 900
    };
    edge_list list = edge_list_new(BLOCK * BLOCKS);
    uint64_t state = 1;
    for (int team = 0; team < TEAMS; team++) {
        int32_t pins[4];
        for (int turn = 0; turn < 3; turn++) {
            for (int i = turn ? 2 : 0; i < COUNT_OF(pins); i++) {
                int32_t block = fixture_random(&state, 4) ? team : fixture_random(&state, BLOCKS);
                int32_t member = fixture_random(&state, 1 + fixture_random(&state, BLOCK));
                pins[i] = block % BLOCKS + BLOCKS * member;
            }
            edge_list_add(&list, (listed_edge){pins, COUNT_OF(pins), 1});
        }
    }
    int32_t truth[BLOCK * BLOCKS];
    for (int32_t v = 0; v < COUNT_OF(truth); v++) {
        truth[v] = v % BLOCKS;
    }
    trial t = trial_of_list(&list);
    t.truth = trial_partition(&t, BLOCKS, truth);
    double accuracy = trial_cluster(&t, BLOCKS);
    ck_assert_double_eq_tol(hsbm_partition_expected_accuracy(t.found), accuracy, 0.03);
    trial_free(&t);
}
END_TEST

/* The signal is 4.5 * 0.6^2 = 1.62, well past the threshold, but a sample has few nats of it. */
START_TEST(small_samples_show_their_blocks_with_honest_confidence)
{
    enum {
        SEEDS = 10
    };
    int found = 0;
    double excess = 0;
    for (int seed = 1; seed <= SEEDS; seed++) {
        trial t = trial_new((trial_model){500, 2, .orders = {{2, 4.5, 0.6, 1}}}, seed);
        excess -= trial_cluster(&t, 2);
        excess += hsbm_partition_expected_accuracy(t.found);
        found += hsbm_partition_structure_found(t.found);
        trial_free(&t);
    }
    ck_assert_int_ge(found, 8);
    ck_assert_double_lt(fabs(excess) / SEEDS, 0.05);
}
END_TEST

START_TEST(planted_blocks_are_stable_and_surplus_ones_are_not)
{
    enum {
        BLOCK = 60,
        PLANTED = 3,
        K = 6
    };
    edge_list list = edge_list_new((PLANTED + 1) * BLOCK);
    uint64_t state = 1;
    for (int32_t block = 0; block <= PLANTED; block++) {
        add_among(&list, &state, block * BLOCK, BLOCK, 4 * BLOCK);
    }
    add_among(&list, &state, 0, list.vertex_count, BLOCK);
    trial t = trial_of_list(&list);
    trial_cluster(&t, K);
    ck_assert_double_nan(hsbm_partition_stability(t.found));
    hsbm_partition *measured = NULL;
    assert_ok(t.context, hsbm_measure_stability(t.context, t.graph, K, NULL, t.options, t.found, 4,
                                                &measured));
    ck_assert_double_eq(agreement(&t, t.found, measured), 1);
    double mean = 0;
    for (int32_t v = 0; v < t.n; v++) {
        mean += hsbm_partition_block_stability(measured, t.labels[v]) / t.n;
    }
    ck_assert_double_eq_tol(hsbm_partition_stability(measured), mean, 1e-9);
    for (int32_t block = 0; block < K; block++) {
        double stability = hsbm_partition_block_stability(measured, block);
        bool planted = block <= PLANTED; /* they are numbered by size */
        ck_assert_msg(planted ? stability > 0.9 : stability < 0.5, "%d: %g", block, stability);
    }
    ck_assert_double_nan(hsbm_partition_block_stability(measured, K));
    hsbm_partition_free(measured);
    trial_free(&t);
}
END_TEST

static void cluster_with_known(trial *t, int32_t k, int32_t named, const int32_t *vertices,
                               const int32_t *blocks, int count)
{
    int32_t *labels = fixture_array(t->n, sizeof *labels);
    memset(labels, 0xFF, t->n * sizeof *labels);
    for (int i = 0; i < count; i++) {
        labels[vertices[i]] = blocks[i];
    }
    hsbm_partition *known = trial_partition(t, named, labels);
    assert_ok(t->context, hsbm_options_set_known(t->context, t->options, known));
    hsbm_partition *found = NULL;
    assert_ok(t->context, hsbm_cluster(t->context, t->graph, k, NULL, t->options, &found));
    trial_keep(t, found);
    hsbm_partition_free(known);
    free(labels);
}

START_TEST(one_known_label_only_names_its_block)
{
    static const int32_t counts[] = {3, HSBM_FIND_K};
    for (int i = 0; i < COUNT_OF(counts); i++) {
        trial t = ring();
        trial_cluster(&t, counts[i]);
        hsbm_partition *alone = trial_partition(&t, hsbm_partition_k(t.found), t.labels);
        cluster_with_known(&t, counts[i], 1, (int32_t[]){100}, (int32_t[]){0}, 1);
        ck_assert_int_eq(t.labels[100], 0);
        ck_assert_double_gt(agreement(&t, alone, t.found), 0.99);
        hsbm_partition_free(alone);
        trial_free(&t);
    }
}
END_TEST

START_TEST(with_k_free_blocks_of_one_known_name_are_merged)
{
    trial t = equal_classes();
    cluster_with_known(&t, HSBM_FIND_K, 2, (int32_t[]){0, CLASS, 2 * CLASS}, (int32_t[]){1, 0, 1},
                       3);
    ck_assert_int_eq(hsbm_partition_k(t.found), CLASSES - 1);
    for (int32_t v = 0; v < 3 * CLASS; v++) {
        ck_assert_int_eq(t.labels[v], v / CLASS != 1);
    }
    trial_free(&t);
}
END_TEST

START_TEST(an_earlier_answer_gains_the_blocks_that_are_born_or_split)
{
    trial t = equal_classes();
    int32_t labels[CLASS * CLASSES];
    for (int32_t v = 0; v < t.n; v++) {
        labels[v] = v / CLASS;
    }
    t.truth = trial_partition(&t, CLASSES, labels);
    for (int32_t v = 0; v < t.n; v++) {
        labels[v] = v < 2 * CLASS || v % 20 == 0 ? HSBM_UNASSIGNED
                    : v < 4 * CLASS              ? 0
                                                 : v / CLASS - 3;
    }
    hsbm_partition *start = trial_partition(&t, CLASSES - 3, labels);
    assert_ok(t.context, hsbm_options_set_start(t.context, t.options, start));
    ck_assert_double_gt(trial_cluster(&t, HSBM_FIND_K), 0.98);
    ck_assert_int_eq(hsbm_partition_k(t.found), CLASSES);
    hsbm_partition_free(start);
    trial_free(&t);
}
END_TEST

START_TEST(fitted_parameters_weigh_a_size_that_they_have_not_seen)
{
    trial before = trial_new((trial_model){1000, 2, .orders = {{3, 5, 0.7, 1}}}, 1);
    trial after = trial_new((trial_model){1000, 2, .orders = {{4, 5, 0.7, 1}}}, 2);
    trial_cluster(&before, 2);
    hsbm_partition *found = NULL;
    assert_ok(after.context,
              hsbm_cluster(after.context, after.graph, 2, before.fitted, NULL, &found));
    ck_assert_double_gt(trial_keep(&after, found), trial_ceiling(&after) - 0.02);
    trial_free(&before);
    trial_free(&after);
}
END_TEST

Suite *test_suite(void)
{
    const TTest *tests[] = {an_arbitrary_grouping_gets_low_confidence_on_any_threads,
                            a_team_that_meets_again_is_not_new_evidence,
                            small_samples_show_their_blocks_with_honest_confidence,
                            planted_blocks_are_stable_and_surplus_ones_are_not,
                            one_known_label_only_names_its_block,
                            with_k_free_blocks_of_one_known_name_are_merged,
                            an_earlier_answer_gains_the_blocks_that_are_born_or_split,
                            fitted_parameters_weigh_a_size_that_they_have_not_seen,
                            NULL};
    return fixture_suite("answers to believe", tests);
}

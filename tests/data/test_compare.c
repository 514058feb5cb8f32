#include <math.h>
#include <stdbool.h>
#include <stdlib.h>

#include "support/fixtures.h"

enum {
    MOST_BLOCKS = 6
};

typedef struct {
    int32_t count, truth_k, found_k;
    const int32_t *truth, *found;
} labels;

static double measure(labels pair, hsbm_measure which)
{
    hsbm_context *context = fixture_context(2);
    hsbm_partition *truth = NULL;
    hsbm_partition *found = NULL;
    double value = NAN;
    assert_ok(context, hsbm_partition_new(context, pair.truth_k, pair.truth, pair.count, &truth));
    assert_ok(context, hsbm_partition_new(context, pair.found_k, pair.found, pair.count, &found));
    assert_ok(context, hsbm_compare(context, truth, found, which, &value));
    hsbm_partition_free(truth);
    hsbm_partition_free(found);
    hsbm_context_free(context);
    return value;
}

/* Tries every renaming of the true blocks from `row` on: the best sum, or the best least share. */
static double best_renaming(int32_t overlaps[][MOST_BLOCKS], const int32_t *sizes, int row,
                            unsigned used, bool least)
{
    if (row == MOST_BLOCKS) {
        return least;
    }
    double best = 0;
    for (int column = 0; column < MOST_BLOCKS; column++) {
        if (!(used >> column & 1)) {
            double rest = best_renaming(overlaps, sizes, row + 1, used | 1U << column, least);
            double share = sizes[row] > 0 ? (double)overlaps[row][column] / sizes[row] : 1;
            best = fmax(best, least ? fmin(share, rest) : overlaps[row][column] + rest);
        }
    }
    return best;
}

START_TEST(accuracy_and_gamma_equal_the_best_of_all_renamings)
{
    uint64_t state = 1;
    for (int trial = 0; trial < 500; trial++) {
        int32_t truth[100];
        int32_t found[100];
        labels pair = {1 + fixture_random(&state, 100), 0, 0, truth, found};
        pair.truth_k = 1 + fixture_random(&state, MOST_BLOCKS);
        pair.found_k = 1 + fixture_random(&state, MOST_BLOCKS);
        int32_t overlaps[MOST_BLOCKS][MOST_BLOCKS] = {{0}};
        int32_t sizes[MOST_BLOCKS] = {0};
        for (int32_t v = 0; v < pair.count; v++) {
            sizes[truth[v] = fixture_random(&state, pair.truth_k)]++;
            found[v] = fixture_random(&state, pair.found_k + 1) - 1;
            overlaps[truth[v]][found[v] < 0 ? 0 : found[v]] += found[v] >= 0;
        }
        ck_assert_double_eq(measure(pair, HSBM_MEASURE_ACCURACY),
                            best_renaming(overlaps, sizes, 0, 0, false) / pair.count);
        ck_assert_double_eq(measure(pair, HSBM_MEASURE_GAMMA),
                            best_renaming(overlaps, sizes, 0, 0, true));
    }
}
END_TEST

START_TEST(gamma_has_its_own_best_renaming)
{
    /* Keeping the names gets 7 of 12 right but none of block 1. Swapping gets 3 of 10 and 2 of 2.
     */
    labels pair = {12, 2, 2, (int32_t[12]){[10] = 1, 1}, (int32_t[12]){1, 1, 1}};
    ck_assert_double_eq(measure(pair, HSBM_MEASURE_ACCURACY), 7.0 / 12);
    ck_assert_double_eq(measure(pair, HSBM_MEASURE_GAMMA), 0.3);
}
END_TEST

START_TEST(the_adjusted_indices_equal_those_of_scikit_learn)
{
    /* From adjusted_rand_score and adjusted_mutual_info_score of scikit-learn 1.9.1. */
    const struct {
        int32_t count, truth_k, found_k;
        double ari, ami;
    } known[] = {{60, 3, 4, 0.5986394557823129, 0.48818968113513006},
                 {5000, 40, 7, 0.12493131424112681, 0.37153319080949704},
                 {200000, 900, 1100, 0.4679231568015217, 0.6172978421962714}};
    for (int i = 0; i < COUNT_OF(known); i++) {
        int32_t *truth = fixture_array(known[i].count, sizeof *truth);
        int32_t *found = fixture_array(known[i].count, sizeof *found);
        for (int64_t v = 0; v < known[i].count; v++) {
            truth[v] = (int32_t)(v * v % 1000003 % known[i].truth_k);
            found[v] = (int32_t)((v % 3 == 0 ? v * 7 % 10007 : truth[v]) % known[i].found_k);
        }
        labels pair = {known[i].count, known[i].truth_k, known[i].found_k, truth, found};
        ck_assert_double_eq_tol(measure(pair, HSBM_MEASURE_ARI), known[i].ari, 1e-12);
        ck_assert_double_eq_tol(measure(pair, HSBM_MEASURE_AMI), known[i].ami, 1e-9);
        free(truth);
        free(found);
    }
}
END_TEST

START_TEST(renamed_partitions_score_1_even_where_chance_does_too)
{
    const labels pairs[] = {
        {1, 1, 3, (int32_t[]){0}, (int32_t[]){2}},
        {4, 2, 2, (int32_t[]){1, 1, 1, 1}, (int32_t[]){0, 0, 0, 0}},
        {3, 3, 3, (int32_t[]){0, 1, 2}, (int32_t[]){2, 0, 1}},
        {5, 3, 9, (int32_t[]){0, 1, 2, 2, 0}, (int32_t[]){8, 0, 4, 4, 8}},
        /* Vertices with no true block are left out. */
        {5, 2, 2, (int32_t[]){0, 1, -1, -1, 1}, (int32_t[]){1, 0, 1, -1, 0}},
    };
    for (int i = 0; i < COUNT_OF(pairs); i++) {
        for (hsbm_measure which = 0; which <= HSBM_MEASURE_AMI; which++) {
            ck_assert_double_eq(measure(pairs[i], which), 1);
        }
    }
}
END_TEST

START_TEST(unassigned_vertices_earn_nothing_as_a_group)
{
    const int32_t truth[] = {0, 0, 0, 1, 1, 1};
    labels half = {6, 2, 2, truth, (int32_t[]){0, 0, 0, -1, -1, -1}};
    labels apart = {6, 2, 4, truth, (int32_t[]){0, 0, 0, 1, 2, 3}};
    labels none = {6, 2, 2, truth, (int32_t[]){-1, -1, -1, -1, -1, -1}};
    ck_assert_double_eq(measure(half, HSBM_MEASURE_ACCURACY), 0.5);
    ck_assert_double_eq(measure(half, HSBM_MEASURE_GAMMA), 0);
    ck_assert_double_eq_tol(measure(half, HSBM_MEASURE_ARI), (3 - 1.2) / (4.5 - 1.2), 1e-12);
    ck_assert_double_eq(measure(half, HSBM_MEASURE_AMI), measure(apart, HSBM_MEASURE_AMI));
    for (hsbm_measure which = 0; which <= HSBM_MEASURE_AMI; which++) {
        ck_assert_double_eq(measure(none, which), 0);
    }
}
END_TEST

START_TEST(thousands_of_blocks_are_renamed_along_one_long_path)
{
    /* Block t puts 3 vertices in column t and 2 in t + 1, but the last block has only column 0,
     * with 6,000. Taking that shifts every other block. */
    enum {
        K = 3000,
        COUNT = 5 * (K - 1) + 6000
    };
    static int32_t truth[COUNT];
    static int32_t found[COUNT];
    for (int32_t v = 0; v < COUNT; v++) {
        truth[v] = v / 5 < K - 1 ? v / 5 : K - 1;
        found[v] = truth[v] < K - 1 ? truth[v] + (v % 5 >= 3) : 0;
    }
    labels pair = {COUNT, K, K, truth, found};
    ck_assert_double_eq(measure(pair, HSBM_MEASURE_GAMMA), 0.4);
    /* Accuracy does better by giving up block 0. */
    ck_assert_double_eq(measure(pair, HSBM_MEASURE_ACCURACY), (3.0 * (K - 2) + 6000) / COUNT);
}
END_TEST

START_TEST(partitions_that_cannot_be_compared_are_refused)
{
    hsbm_context *context = fixture_context(1);
    hsbm_partition *two = NULL;
    hsbm_partition *blank = NULL;
    double value = 7;
    assert_ok(context, hsbm_partition_new(context, 2, (int32_t[]){0, 1}, 2, &two));
    assert_ok(context, hsbm_partition_new(context, 2, (int32_t[]){-1}, 1, &blank));
    assert_refused(context, hsbm_compare(context, two, blank, 0, &value), "has 2 vertices");
    assert_refused(context, hsbm_compare(context, blank, blank, 0, &value), "nothing to compare");
    assert_refused(context, hsbm_compare(context, two, two, 4, &value), "no measure 4");
    ck_assert_double_eq(value, 7);
    hsbm_partition_free(two);
    hsbm_partition_free(blank);
    hsbm_context_free(context);
}
END_TEST

Suite *test_suite(void)
{
    return fixture_suite("compare",
                         (const TTest *[]){accuracy_and_gamma_equal_the_best_of_all_renamings,
                                           gamma_has_its_own_best_renaming,
                                           the_adjusted_indices_equal_those_of_scikit_learn,
                                           renamed_partitions_score_1_even_where_chance_does_too,
                                           unassigned_vertices_earn_nothing_as_a_group,
                                           thousands_of_blocks_are_renamed_along_one_long_path,
                                           partitions_that_cannot_be_compared_are_refused, NULL});
}

#include <stdlib.h>

#include "core/memory.h"
#include "data/partition.h"
#include "support/fixtures.h"

START_TEST(a_callers_partition_is_kept_as_given)
{
    hsbm_context *context = fixture_context(1);
    const int32_t labels[] = {2, HSBM_UNASSIGNED, 2, 0};
    hsbm_partition *partition = NULL;
    assert_refused(context, hsbm_partition_new(context, 0, labels, 4, &partition), "k is 0");
    assert_refused(context, hsbm_partition_new(context, 2, labels + 1, 3, &partition),
                   "vertex 1 has label 2");
    assert_refused(context, hsbm_partition_new(context, 2, (int32_t[]){-2}, 1, &partition),
                   "label -2");
    assert_refused(context, hsbm_partition_new(context, 3, labels, -1, &partition), "is -1");
    assert_ok(context, hsbm_partition_new(context, 3, labels, 4, &partition));
    int32_t *copy = fixture_labels(context, partition);
    assert_same_bytes(copy, labels, sizeof labels);
    ck_assert(!hsbm_partition_has_posterior(partition));
    ck_assert(hsbm_partition_converged(partition) && hsbm_partition_structure_found(partition));
    ck_assert_double_nan(hsbm_partition_expected_accuracy(partition));
    ck_assert_double_nan(hsbm_partition_score(partition));
    double values[4];
    hsbm_params *params = NULL;
    assert_refused(context, hsbm_partition_copy_confidences(context, partition, values, 4),
                   "no posterior");
    assert_refused(context, hsbm_partition_copy_params(context, partition, &params),
                   "no parameters");
    free(copy);
    hsbm_partition_free(partition);
    hsbm_context_free(context);
}
END_TEST

START_TEST(blocks_are_numbered_by_size_and_then_by_lowest_vertex)
{
    const int32_t labels[] = {4, 1, 3, 3, -1, 3, 1, 4, 0};
    const int32_t expected[][9] = {{1, 2, 0, 0, -1, 0, 2, 1, 3},
                                   {2, 3, 1, 1, -1, 1, 3, 2, 0},
                                   {3, 1, 2, 2, -1, 2, 1, 3, 0},
                                   {4, 1, 3, 3, -1, 3, 1, 4, 0},
                                   {4, 1, 3, 3, -1, 3, 1, 4, 0}};
    hsbm_context *context = fixture_context(1);
    for (int32_t first_free = 0; first_free < 5; first_free++) {
        hsbm_partition *partition = NULL;
        assert_ok(context, hsbm_partition_new(context, 5, labels, 9, &partition));
        assert_ok(context, hsbmi_partition_number_by_size(context, partition, first_free));
        assert_same_bytes(partition->labels, expected[first_free], sizeof labels);
        hsbm_partition_free(partition);
    }
    hsbm_context_free(context);
}
END_TEST

/* Block 2 is the largest and block 1 the smallest, so the new order is 2, 0, 1. */
START_TEST(the_posterior_and_the_shares_follow_the_numbering)
{
    enum {
        VERTICES = 70000
    };
    hsbm_context *context = fixture_context(2);
    hsbm_partition *partition = NULL;
    assert_ok(context, hsbmi_partition_alloc(context, VERTICES, 3, &partition));
    partition->stored = 3;
    partition->probabilities = hsbmi_alloc(context, 3 * VERTICES, sizeof(float));
    for (int32_t i = 0; i < 3 * VERTICES; i++) {
        partition->labels[i / 3] = (int32_t[]){0, 0, 1, 2, 2, 2}[i / 3 % 6];
        partition->probabilities[i] = (float)i;
    }
    partition->params = fixture_params(context, 3, 4, 0.5);
    assert_ok(context, hsbm_params_set_shares(context, partition->params, (double[]){2, 1, 5}, 3));
    assert_ok(context, hsbmi_partition_number_by_size(context, partition, 0));

    double *rows = fixture_array(3 * VERTICES, sizeof *rows);
    assert_ok(context, hsbm_partition_copy_probabilities(context, partition, 0, VERTICES, rows,
                                                         3 * VERTICES));
    int wrong = 0;
    for (int32_t i = 0; i < 3 * VERTICES; i++) {
        wrong += rows[i] != i - i % 3 + (i + 2) % 3;
    }
    assert_ok(context, hsbm_partition_copy_confidences(context, partition, rows, VERTICES));
    for (int32_t i = 0; i < VERTICES; i++) {
        wrong += rows[i] != 3 * i + (int32_t[]){0, 0, 1, 2, 2, 2}[i % 6];
    }
    ck_assert_int_eq(wrong, 0);
    hsbm_params *params = NULL;
    assert_ok(context, hsbm_partition_copy_params(context, partition, &params));
    hsbm_partition_free(partition);
    ck_assert_double_eq(hsbm_params_share(params, 0), 0.625);
    ck_assert_double_eq(hsbm_params_share(params, 2), 0.125);
    hsbm_params_free(params);
    free(rows);
    hsbm_context_free(context);
}
END_TEST

START_TEST(blocks_that_are_not_stored_share_the_remainder)
{
    hsbm_context *context = fixture_context(1);
    hsbm_partition *partition = NULL;
    assert_ok(context, hsbm_partition_new(context, 4, (int32_t[]){3, 3}, 2, &partition));
    partition->stored = 2;
    partition->blocks = hsbmi_duplicate(context, (int32_t[]){3, 0, 3, -1}, 4, sizeof(int32_t));
    partition->probabilities =
        hsbmi_duplicate(context, (float[]){0.5F, 0.25F, 0.625F, 9}, 4, sizeof(float));
    assert_ok(context, hsbmi_partition_number_by_size(context, partition, 0));
    double values[8];
    assert_ok(context, hsbm_partition_copy_probabilities(context, partition, 0, 2, values, 8));
    assert_same_bytes(values, ((double[]){0.5, 0.25, 0.125, 0.125, 0.625, 0.125, 0.125, 0.125}),
                      sizeof values);
    assert_ok(context, hsbm_partition_copy_confidences(context, partition, values, 2));
    assert_same_bytes(values, ((double[]){0.5, 0.625}), 2 * sizeof *values);
    assert_refused(context, hsbm_partition_copy_probabilities(context, partition, 1, 2, values, 8),
                   "2 vertices from vertex 1");
    hsbm_partition_free(partition);
    hsbm_context_free(context);
}
END_TEST

Suite *test_suite(void)
{
    const TTest *tests[] = {a_callers_partition_is_kept_as_given,
                            blocks_are_numbered_by_size_and_then_by_lowest_vertex,
                            the_posterior_and_the_shares_follow_the_numbering,
                            blocks_that_are_not_stored_share_the_remainder, NULL};
    return fixture_suite("partition", tests);
}

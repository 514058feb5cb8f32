/* k-means on rows that point near planted directions, at very uneven lengths. */
#include <math.h>
#include <stdlib.h>

#include "core/variant.h"
#include "linalg/kmeans.h"
#include "support/edge_list.h"

enum {
    COUNT = 5000,
    STRIDE = 24
};

/* Row i is near axis i % k, except that each hundredth is zero. Later columns hold loud noise. */
static float *planted_rows(int32_t k)
{
    float *rows = fixture_array((int64_t)COUNT * STRIDE, sizeof *rows);
    uint64_t state = k;
    for (int32_t i = 0; i < COUNT; i++) {
        double length = i % 100 == 99 ? 0 : pow(100, fixture_uniform(&state));
        for (int32_t d = 0; d < STRIDE; d++) {
            double noise = fixture_uniform(&state) * (d < k ? 0.15 : 10);
            rows[i * STRIDE + d] = (float)(length * (noise + (d == i % k)));
        }
    }
    return rows;
}

static void assert_recovered(hsbmi_points points, int32_t k)
{
    hsbm_context *context = fixture_context(2);
    int32_t *labels = fixture_array(COUNT, sizeof *labels);
    assert_ok(context, hsbmi_kmeans(context, points, k, 1, labels));
    int32_t wrong = 0;
    uint32_t used = 0;
    for (int32_t i = 0; i < COUNT; i++) {
        wrong += labels[i] != (i % 100 == 99 ? -1 : labels[i % k]);
        used |= labels[i] < 0 ? 0 : 1U << labels[i];
    }
    ck_assert_int_eq(wrong, 0);
    ck_assert_uint_eq(used, (1U << k) - 1);
    free(labels);
    hsbm_context_free(context);
}

static const int32_t COUNTS[] = {1, 2, 3, 8, 9, 20};

START_TEST(planted_directions_are_recovered_and_zero_rows_get_no_label)
{
    for (int i = 0; i < COUNT_OF(COUNTS); i++) {
        int32_t k = COUNTS[i];
        float *rows = planted_rows(k);
        assert_recovered((hsbmi_points){rows, NULL, COUNT, STRIDE, k, k}, k);
        free(rows);
    }
}
END_TEST

START_TEST(a_transform_picks_the_columns_that_count)
{
    for (int i = 0; i < COUNT_OF(COUNTS); i++) {
        int32_t k = COUNTS[i];
        float *rows = planted_rows(k);
        float transform[STRIDE * STRIDE] = {0};
        for (int32_t d = 0; d < k; d++) {
            transform[d * hsbmi_whole_vectors(k) + (d + 1) % k] = -2;
        }
        assert_recovered((hsbmi_points){rows, transform, COUNT, STRIDE, STRIDE, k}, k);
        free(rows);
    }
}
END_TEST

START_TEST(fewer_directions_than_centres_keep_equal_rows_together)
{
    hsbm_context *context = fixture_context(1);
    float rows[5][HSBMI_LANES] = {{1, 0}, {0, 2}, {3, 0}, {0, 0}, {0, 1}};
    int32_t labels[5];
    assert_ok(context, hsbmi_kmeans(context, (hsbmi_points){rows[0], NULL, 5, HSBMI_LANES, 2, 2}, 4,
                                    1, labels));
    ck_assert(labels[0] == labels[2] && labels[1] == labels[4] && labels[0] != labels[1]);
    assert_ok(context, hsbmi_kmeans(context, (hsbmi_points){rows[3], NULL, 1, HSBMI_LANES, 2, 2}, 1,
                                    1, labels));
    ck_assert_int_eq(labels[0], -1);
    hsbm_context_free(context);
}
END_TEST

Suite *test_suite(void)
{
    return fixture_suite(
        "k-means",
        (const TTest *const[]){planted_directions_are_recovered_and_zero_rows_get_no_label,
                               a_transform_picks_the_columns_that_count,
                               fewer_directions_than_centres_keep_equal_rows_together, NULL});
}

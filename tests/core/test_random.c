#include <math.h>

#include "core/random.h"
#include "support/fixtures.h"

enum {
    DRAWS = 100000
};

/* Random123's published answer for Philox4x32-10 on a zero key and counter. */
START_TEST(the_generator_is_philox)
{
    const uint32_t expected[] = {0x6627e8d5, 0xe169c58d, 0xbc57ac4c, 0x9b00dbd8};
    hsbmi_random random = hsbmi_random_start(0, (hsbmi_stream)0, 0);
    for (int i = 3; i >= 0; i--) {
        ck_assert_uint_eq(hsbmi_random_word(&random), expected[i]);
    }
}
END_TEST

START_TEST(every_part_of_the_start_matters)
{
    const uint64_t high = UINT64_C(1) << 32;
    hsbmi_random starts[] = {hsbmi_random_start(0, HSBMI_STREAM_COLOURS, 0),
                             hsbmi_random_start(1, HSBMI_STREAM_COLOURS, 0),
                             hsbmi_random_start(high, HSBMI_STREAM_COLOURS, 0),
                             hsbmi_random_start(0, HSBMI_STREAM_SIDES, 0),
                             hsbmi_random_start(0, HSBMI_STREAM_COLOURS, 1),
                             hsbmi_random_start(0, HSBMI_STREAM_COLOURS, high)};
    uint32_t words[COUNT_OF(starts)];
    for (int i = 0; i < COUNT_OF(starts); i++) {
        words[i] = hsbmi_random_word(&starts[i]);
        for (int j = 0; j < i; j++) {
            ck_assert_uint_ne(words[i], words[j]);
        }
    }
}
END_TEST

/* Without rejection, half of the draws below 3 * 2^30 would be multiples of 3. */
START_TEST(draws_are_unbiased)
{
    hsbmi_random random = hsbmi_random_start(5, HSBMI_STREAM_KMEANS, 0);
    double thirds = 0;
    double sum = 0;
    for (int i = 0; i < DRAWS; i++) {
        thirds += hsbmi_random_below(&random, 3U << 30) % 3 == 0;
        sum += hsbmi_random_uniform(&random);
    }
    ck_assert_double_eq_tol(thirds / DRAWS, 1.0 / 3, 4 * sqrt(2.0 / 9 / DRAWS));
    ck_assert_double_eq_tol(sum / DRAWS, 0.5, 4 * sqrt(1.0 / 12 / DRAWS));
}
END_TEST

Suite *test_suite(void)
{
    const TTest *tests[] = {the_generator_is_philox, every_part_of_the_start_matters,
                            draws_are_unbiased, NULL};
    return fixture_suite("random", tests);
}

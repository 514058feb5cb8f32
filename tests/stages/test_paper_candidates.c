/* The vector kernels of Algorithm 2 against sorting and counting. */
#include <stdlib.h>

#include "paper/candidates.h"
#include "paper/rank.h"
#include "support/fixtures.h"

enum {
    K = 3,
    CANDIDATES = 2 * HSBMI_GROUP
};

static int by_key(const void *left, const void *right)
{
    hsbmi_rank_key first = *(const hsbmi_rank_key *)left;
    hsbmi_rank_key second = *(const hsbmi_rank_key *)right;
    return (first > second) - (first < second);
}

START_TEST(keys_rise_as_values_fall_and_give_them_back)
{
    const float falling[] = {1e30F, 2, 1.5F, 1e-40F, 0, -1e-40F, -1.5F, -2, -1e30F};
    for (int32_t i = 0; i < COUNT_OF(falling); i++) {
        hsbmi_rank_key key = hsbmi_key_of(falling[i], 100 - i);
        ck_assert(i == 0 || hsbmi_key_of(falling[i - 1], INT32_MAX) < key);
        ck_assert_float_eq(hsbmi_key_value(key), falling[i]);
        ck_assert_int_eq(hsbmi_key_index(key), 100 - i);
    }
}
END_TEST

START_TEST(selection_puts_each_rank_where_sorting_does)
{
    uint64_t state = 1;
    for (int32_t count = 1; count <= 40; count++) {
        for (int32_t rank = 0; rank < count; rank++) {
            hsbmi_rank_key keys[40];
            hsbmi_rank_key sorted[40];
            for (int32_t i = 0; i < count; i++) {
                keys[i] = sorted[i] = hsbmi_key_of((float)fixture_random(&state, 9), i);
            }
            qsort(sorted, (size_t)count, sizeof *sorted, by_key);
            hsbmi_select_rank(keys, count, rank);
            qsort(keys, (size_t)rank, sizeof *keys, by_key);
            ck_assert_mem_eq(keys, sorted, ((size_t)rank + 1) * sizeof *keys);
        }
    }
}
END_TEST

/* Small whole numbers keep the arithmetic exact. With few levels, most values tie. */
static hsbmi_candidates random_candidates(hsbmi_arena *arena, int32_t z_count, int32_t set_size,
                                          int32_t levels, float **rows)
{
    uint64_t state = (uint64_t)z_count;
    int32_t *z = hsbmi_take(arena, z_count, sizeof *z);
    float *directions = hsbmi_take(arena, CANDIDATES * K, sizeof *directions);
    *rows = hsbmi_take(arena, z_count * K, sizeof **rows);
    for (int32_t i = 0; i < z_count * K; i++) {
        z[i / K] = i / K;
        (*rows)[i] = i / K % 4 == 0 ? 0 : (float)(2 * fixture_random(&state, levels) - levels + 1);
    }
    for (int32_t i = 0; i < CANDIDATES * K; i++) {
        directions[i] = (float)(fixture_random(&state, 21) - 10);
    }
    hsbmi_candidates sets = {.k = K,
                             .z_count = z_count,
                             .set_size = set_size,
                             .count = CANDIDATES,
                             .z = z,
                             .directions = directions};
    assert_ok(arena->context, hsbmi_candidates_fill(arena, (hsbmi_basis){*rows, K}, &sets));
    return sets;
}

static int32_t count_misplaced(const hsbmi_candidates *sets, const float *rows, int32_t candidate,
                               hsbmi_rank_key *keys)
{
    for (int32_t place = 0; place < sets->z_count; place++) {
        float value = 0;
        for (int32_t j = 0; j < K; j++) {
            value += rows[place * K + j] * sets->directions[candidate * K + j];
        }
        keys[place] = hsbmi_key_of(value, place);
    }
    qsort(keys, (size_t)sets->z_count, sizeof *keys, by_key);
    /* Which of those that tie at the cut are taken is open, but not how many. */
    float cut = hsbmi_key_value(keys[sets->set_size - 1]);
    int32_t misplaced = 0;
    int32_t size = 0;
    for (int32_t rank = 0; rank < sets->z_count; rank++) {
        bool held = hsbmi_candidate_holds(sets, candidate, hsbmi_key_index(keys[rank]));
        misplaced += hsbmi_key_value(keys[rank]) != cut && held != (rank < sets->set_size);
        size += held;
    }
    return misplaced + abs(size - sets->set_size);
}

START_TEST(each_set_holds_the_top_coordinates)
{
    const int32_t cases[][3] = {{1, 1, 999},    {33, 33, 999},     {33, 1, 999},
                                {70, 20, 2},    {3001, 1000, 999}, {3001, 1400, 999},
                                {3001, 700, 2}, {3001, 10, 1}};
    hsbmi_arena arena = {.context = fixture_context(3)};
    for (int i = 0; i < COUNT_OF(cases); i++) {
        float *rows = NULL;
        hsbmi_candidates sets =
            random_candidates(&arena, cases[i][0], cases[i][1], cases[i][2], &rows);
        hsbmi_rank_key *keys = hsbmi_take(&arena, sets.z_count, sizeof *keys);
        for (int32_t candidate = 0; candidate < CANDIDATES; candidate++) {
            ck_assert_int_eq(count_misplaced(&sets, rows, candidate, keys), 0);
        }
        hsbmi_arena_free(&arena);
    }
    hsbm_context_free(arena.context);
}
END_TEST

START_TEST(densities_and_overlaps_equal_plain_counts)
{
    hsbmi_arena arena = {.context = fixture_context(2)};
    float *rows = NULL;
    hsbmi_candidates sets = random_candidates(&arena, 6, 4, 999, &rows);
    hsbm_hypergraph *edges = fixture_graph(arena.context, 6, "0 1; 0 1; 1 2 5;");
    double densities[CANDIDATES];
    double overlaps[CANDIDATES];
    assert_ok(arena.context, hsbmi_candidates_weigh(arena.context, &sets, edges, densities));
    assert_ok(arena.context,
              hsbmi_candidates_overlap(arena.context, &sets, (int32_t[]){0, 2, 3, 5}, overlaps));
    for (int32_t c = 0; c < CANDIDATES; c++) {
        int has[6];
        for (int32_t place = 0; place < 6; place++) {
            has[place] = hsbmi_candidate_holds(&sets, c, place);
        }
        ck_assert_double_eq(densities[c], 2 * 2 * has[0] * has[1] + 6 * has[1] * has[2] * has[5]);
        ck_assert_double_eq(overlaps[c], has[0] + has[2] + has[3] + has[5]);
    }
    hsbm_hypergraph_free(edges);
    hsbmi_arena_free(&arena);
    hsbm_context_free(arena.context);
}
END_TEST

Suite *test_suite(void)
{
    return fixture_suite("paper candidates",
                         (const TTest *[]){keys_rise_as_values_fall_and_give_them_back,
                                           selection_puts_each_rank_where_sorting_does,
                                           each_set_holds_the_top_coordinates,
                                           densities_and_overlaps_equal_plain_counts, NULL});
}

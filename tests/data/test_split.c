#include <math.h>
#include <stdlib.h>

#include "support/fixtures.h"

enum {
    COUNT = 150001
};

/* The colours and then the sides, for COUNT empty hyperedges on COUNT vertices. */
static uint8_t *draw(int32_t threads, uint64_t seed)
{
    hsbm_context *context = fixture_context(threads);
    hsbm_options *options = fixture_options(context, HSBM_RECIPE_PAPER, seed);
    int64_t *offsets = fixture_array(COUNT + 1, sizeof *offsets);
    uint8_t *drawn = fixture_array(2 * COUNT, 1);
    hsbm_hypergraph *graph = NULL;
    hsbm_split *split = NULL;
    assert_ok(context,
              hsbm_hypergraph_new(context, COUNT, offsets, COUNT + 1, NULL, 0, NULL, 0, &graph));
    assert_ok(context, hsbm_split_draw(context, graph, options, &split));
    hsbm_hypergraph_free(graph);
    assert_ok(context, hsbm_split_copy_arrays(context, split, drawn, COUNT, drawn + COUNT, COUNT));
    hsbm_split_free(split);
    free(offsets);
    hsbm_options_free(options);
    hsbm_context_free(context);
    return drawn;
}

START_TEST(colours_and_sides_are_fair_and_independent)
{
    uint8_t *drawn = draw(1, 3);
    double cells[2][2][3] = {0};
    for (int i = 1; i < COUNT; i++) {
        cells[drawn[i - 1]][drawn[i]][drawn[COUNT + i]]++;
    }
    for (int cell = 0; cell < 12; cell++) {
        double expected = COUNT * 0.25 * (cell % 3 == HSBM_SIDE_Z ? 0.5 : 0.25);
        ck_assert_double_eq_tol(cells[cell / 6][cell / 3 % 2][cell % 3], expected,
                                5 * sqrt(expected));
    }
    free(drawn);
}
END_TEST

START_TEST(the_seed_matters_and_the_thread_count_does_not)
{
    uint8_t *drawn[] = {draw(1, 3), draw(3, 3), draw(1, 4)};
    ck_assert(memcmp(drawn[0], drawn[1], 2 * COUNT) == 0);
    ck_assert(memcmp(drawn[0], drawn[2], COUNT) != 0);
    ck_assert(memcmp(drawn[0] + COUNT, drawn[2] + COUNT, COUNT) != 0);
    for (int i = 0; i < COUNT_OF(drawn); i++) {
        free(drawn[i]);
    }
}
END_TEST

START_TEST(a_callers_split_is_checked_and_kept)
{
    hsbm_context *context = fixture_context(1);
    hsbm_hypergraph *graph = fixture_graph(context, 3, "0 1; 1 2;");
    const uint8_t given[] = {1, 0, 2, 0, 1, 3};
    hsbm_split *split = NULL;
    assert_refused(context, hsbm_split_new(context, graph, given + 1, 2, given, 3, &split),
                   "colours[1] is 2");
    assert_refused(context, hsbm_split_new(context, graph, given, 2, given + 3, 3, &split),
                   "sides[2] is 3");
    assert_ok(context, hsbm_split_new(context, graph, given, 2, given + 2, 3, &split));
    uint8_t copy[5];
    assert_ok(context, hsbm_split_copy_arrays(context, split, copy, 2, copy + 2, 3));
    assert_same_bytes(copy, given, sizeof copy);
    hsbm_split_free(split);
    hsbm_hypergraph_free(graph);
    hsbm_context_free(context);
}
END_TEST

Suite *test_suite(void)
{
    const TTest *tests[] = {colours_and_sides_are_fair_and_independent,
                            the_seed_matters_and_the_thread_count_does_not,
                            a_callers_split_is_checked_and_kept, NULL};
    return fixture_suite("split", tests);
}

#include <math.h>
#include <stdlib.h>

#include "describe/scene.h"

enum {
    MOST_EDGES = 5000
};

typedef struct {
    int32_t homes[MOST_EDGES], others[MOST_EDGES];
    double probabilities[MOST_EDGES], mixing[MOST_EDGES];
} places;

static places *place(int32_t threads, const hsbm_hypergraph *graph, const hsbm_partition *partition)
{
    hsbm_context *context = fixture_context(threads);
    int64_t count = hsbm_hypergraph_edge_count(graph);
    places *found = fixture_array(1, sizeof *found);
    assert_ok(context, hsbm_describe_hyperedges(context, graph, partition, found->homes, count,
                                                found->probabilities, count, found->mixing, count,
                                                found->others, count));
    hsbm_context_free(context);
    return found;
}

START_TEST(homes_and_mixing_follow_the_members)
{
    hsbm_context *context = fixture_context(1);
    hsbm_hypergraph *graph = fixture_graph(context, 9, "0 1 2; 0 1 2 3; 0 3 4 5 6 7; 3 8; 8; ; 6;");
    hsbm_partition *partition = NULL;
    assert_ok(context, hsbm_partition_new(context, 4, (int32_t[]){0, 0, 0, 1, 1, 1, 3, 3, -1}, 9,
                                          &partition));
    places *found = place(1, graph, partition);
    assert_same_bytes(found->homes, ((int32_t[]){0, 0, 1, 1, -1, -1, 3}), 7 * sizeof(int32_t));
    assert_same_bytes(found->others, ((int32_t[]){-1, 1, 3, -1, -1, -1, -1}), 7 * sizeof(int32_t));
    const double mixing[] = {0, 3 / 6.0, 11 / 15.0, 0, 0, 0, 0};
    for (int edge = 0; edge < COUNT_OF(mixing); edge++) {
        ck_assert_double_eq_tol(found->mixing[edge], mixing[edge], 1e-12);
        ck_assert(found->homes[edge] < 0 ? isnan(found->probabilities[edge])
                                         : found->probabilities[edge] > 0);
    }
    hsbm_partition *whole = cyclic_partition(context, 9, 1);
    free(found);
    found = place(1, graph, whole);
    ck_assert_double_eq_tol(found->probabilities[2], 1, 1e-6);
    free(found);
    hsbm_partition_free(whole);
    hsbm_partition_free(partition);
    hsbm_hypergraph_free(graph);
    hsbm_context_free(context);
}
END_TEST

/* Each hyperedge has a home, which a quarter ignore. The others draw 3 members in 5 from it. */
START_TEST(a_probability_is_the_chance_of_being_right_on_any_threads)
{
    const int32_t n = 1000;
    const int32_t k = 5;
    hsbm_context *context = fixture_context(1);
    uint64_t state = 7;
    edge_list list = edge_list_new(n);
    for (int edge = 0; edge < MOST_EDGES; edge++) {
        int32_t pins[5];
        int32_t loyal = fixture_random(&state, 4) > 0 ? 3 : 0;
        for (int32_t i = 0; i < 5; i++) {
            int32_t block =
                fixture_random(&state, 5) < loyal ? edge % k : fixture_random(&state, k);
            draw_members(&state, n, k, block, pins, i, 1);
        }
        edge_list_add(&list, (listed_edge){pins, 5, 1});
    }
    hsbm_hypergraph *graph = edge_list_graph(context, &list);
    hsbm_partition *partition = cyclic_partition(context, n, k);
    places *found = place(1, graph, partition);
    double gaps[3] = {0};
    for (int edge = 0; edge < MOST_EDGES; edge++) {
        double probability = found->probabilities[edge];
        gaps[(probability > 0.6) + (probability > 0.9)] +=
            (found->homes[edge] == edge % k) - probability;
    }
    ck_assert_double_lt((fabs(gaps[0]) + fabs(gaps[1]) + fabs(gaps[2])) / MOST_EDGES, 0.03);
    places *again = place(3, graph, partition);
    assert_same_bytes(found, again, sizeof *found);
    free(found);
    free(again);
    hsbm_partition_free(partition);
    hsbm_hypergraph_free(graph);
    edge_list_free(&list);
    hsbm_context_free(context);
}
END_TEST

START_TEST(a_very_wide_hyperedge_does_not_overflow)
{
    hsbm_context *context = fixture_context(1);
    uint64_t state = 3;
    edge_list list = edge_list_new(8000);
    add_inside(&list, &state, 4, 4, 1200);
    hsbm_hypergraph *graph = edge_list_graph(context, &list);
    hsbm_partition *partition = cyclic_partition(context, 8000, 4);
    places *found = place(1, graph, partition);
    ck_assert(found->homes[3] == 3 && found->probabilities[3] > 0.999);
    free(found);
    hsbm_partition_free(partition);
    hsbm_hypergraph_free(graph);
    edge_list_free(&list);
    hsbm_context_free(context);
}
END_TEST

Suite *test_suite(void)
{
    return fixture_suite(
        "hyperedges", (const TTest *[]){homes_and_mixing_follow_the_members,
                                        a_probability_is_the_chance_of_being_right_on_any_threads,
                                        a_very_wide_hyperedge_does_not_overflow, NULL});
}

/* Which hypergraphs pass for samples of the model. */
#include "infer/habits.h"
#include "support/edge_list.h"

/* Random triples. With `uneven`, a vertex's chance falls steadily with its number. */
static hsbmi_habits habits_of(int32_t n, int32_t edge_count, bool uneven)
{
    hsbm_context *context = fixture_context(1);
    edge_list edges = edge_list_new(n);
    uint64_t state = 1;
    for (int32_t e = 0; e < edge_count; e++) {
        int32_t pins[3];
        for (int j = 0; j < COUNT_OF(pins); j++) {
            pins[j] = fixture_random(&state, uneven ? 1 + fixture_random(&state, n) : n);
        }
        edge_list_add(&edges, (listed_edge){pins, COUNT_OF(pins), 1});
    }
    hsbm_hypergraph *graph = edge_list_graph(context, &edges);
    hsbmi_layout *layout = NULL;
    assert_ok(context, hsbmi_layout_new(context, graph, NULL, &layout));
    hsbmi_habits habits = hsbmi_find_habits(layout);
    hsbmi_layout_free(layout);
    hsbm_hypergraph_free(graph);
    edge_list_free(&edges);
    hsbm_context_free(context);
    return habits;
}

START_TEST(even_degrees_are_plain_at_any_density)
{
    ck_assert(habits_of(20000, 40000, false).plain);
    ck_assert(habits_of(100, 8000, false).plain);
}
END_TEST

START_TEST(uneven_degrees_are_tree_like_only_where_pairs_seldom_meet_again)
{
    hsbmi_habits sparse = habits_of(20000, 40000, true);
    ck_assert(sparse.tree_like && !sparse.plain);
    ck_assert(!habits_of(100, 8000, true).tree_like);
}
END_TEST

Suite *test_suite(void)
{
    return fixture_suite(
        "habits", (const TTest *const[]){
                      even_degrees_are_plain_at_any_density,
                      uneven_degrees_are_tree_like_only_where_pairs_seldom_meet_again, NULL});
}

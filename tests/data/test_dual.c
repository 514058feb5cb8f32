#include <hsbm/hypergraph.h>
#include <math.h>
#include <stdbool.h>

#include "data/hypergraph.h"
#include "support/fixtures.h"

START_TEST(a_dual_lists_the_hyperedges_of_each_vertex)
{
    hsbm_context *context = fixture_context(1);
    hsbm_hypergraph *graph = fixture_graph(context, 5, "2 0 1; ; 4 2;");
    double weights[] = {1, 2, 3, 4, 5};
    hsbm_hypergraph *dual = NULL;
    assert_ok(context, hsbm_hypergraph_dual(context, graph, weights, 5, &dual));
    const int64_t offsets[] = {0, 1, 2, 4, 4, 5};
    const int32_t pins[] = {0, 0, 0, 2, 2};
    ck_assert(dual->vertex_count == 3 && dual->edge_count == 5);
    assert_same_bytes(dual->offsets, offsets, sizeof offsets);
    assert_same_bytes(dual->pins, pins, sizeof pins);
    assert_same_bytes(dual->weights, weights, sizeof weights);
    weights[3] = NAN;
    assert_refused(context, hsbm_hypergraph_dual(context, graph, weights, 5, &dual), "hyperedge 3");
    hsbm_hypergraph_free(dual);
    hsbm_hypergraph_free(graph);
    hsbm_context_free(context);
}
END_TEST

/* Each pin must be the next one of its vertex's hyperedge in the dual. */
static bool is_dual(const hsbm_hypergraph *graph, hsbm_hypergraph *dual)
{
    bool same = dual->vertex_count == graph->edge_count &&
                dual->edge_count == graph->vertex_count &&
                hsbm_hypergraph_pin_count(dual) == hsbm_hypergraph_pin_count(graph);
    for (int64_t edge = 0; same && edge < graph->edge_count; edge++) {
        for (int64_t pin = graph->offsets[edge]; pin < graph->offsets[edge + 1]; pin++) {
            same &= dual->pins[dual->offsets[graph->pins[pin]]++] == edge;
        }
    }
    return same;
}

START_TEST(drawn_hypergraphs_keep_their_pins_in_the_dual)
{
    /* Around the edges of a bucket, and past those of a slice. */
    const int32_t sizes[] = {100, 16383, 16384, 16385, 70000};
    for (int i = 0; i < COUNT_OF(sizes); i++) {
        hsbm_context *context = fixture_context(1 + i % 3);
        hsbm_params *params = fixture_params(context, 2, 3, 0.5);
        hsbm_hypergraph *graph = fixture_planted(context, params, sizes[i], i, NULL);
        hsbm_hypergraph *dual = NULL;
        assert_ok(context, hsbm_hypergraph_dual(context, graph, NULL, 0, &dual));
        ck_assert_msg(is_dual(graph, dual), "%d vertices", sizes[i]);
        hsbm_hypergraph_free(dual);
        hsbm_hypergraph_free(graph);
        hsbm_params_free(params);
        hsbm_context_free(context);
    }
}
END_TEST

START_TEST(hypergraphs_without_pins_have_duals)
{
    hsbm_context *context = fixture_context(2);
    for (int shape = 0; shape < 4; shape++) {
        hsbm_hypergraph *graph = fixture_graph(context, shape % 2 * 3, shape / 2 ? ";;" : "");
        hsbm_hypergraph *dual = NULL;
        assert_ok(context, hsbm_hypergraph_dual(context, graph, NULL, 0, &dual));
        ck_assert(is_dual(graph, dual));
        hsbm_hypergraph_free(dual);
        hsbm_hypergraph_free(graph);
    }
    hsbm_context_free(context);
}
END_TEST

Suite *test_suite(void)
{
    const TTest *tests[] = {a_dual_lists_the_hyperedges_of_each_vertex,
                            drawn_hypergraphs_keep_their_pins_in_the_dual,
                            hypergraphs_without_pins_have_duals, NULL};
    return fixture_suite("dual", tests);
}

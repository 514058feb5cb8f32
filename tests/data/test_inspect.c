#include <math.h>
#include <stdlib.h>

#include "support/fixtures.h"

START_TEST(one_hyperedge_can_be_read_alone)
{
    hsbm_context *context = fixture_context(1);
    hsbm_hypergraph *graph = fixture_graph(context, 5, "0 1; 4 2 3;");
    int32_t pins[3];
    ck_assert_int_eq(hsbm_hypergraph_edge_size(graph, 1), 3);
    ck_assert_int_eq(hsbm_hypergraph_edge_size(graph, 2), 0);
    ck_assert(hsbm_hypergraph_edge_weight(graph, 0) == 1 &&
              isnan(hsbm_hypergraph_edge_weight(graph, -1)));
    assert_ok(context, hsbm_hypergraph_copy_edge(context, graph, 1, pins, 3));
    assert_same_bytes(pins, ((int32_t[]){2, 3, 4}), sizeof pins);
    assert_refused(context, hsbm_hypergraph_copy_edge(context, graph, 0, pins, 3), "needs 2");
    assert_refused(context, hsbm_hypergraph_copy_edge(context, graph, 2, pins, 3),
                   "no hyperedge 2");
    hsbm_hypergraph_free(graph);
    hsbm_context_free(context);
}
END_TEST

START_TEST(degrees_are_exact_past_a_byte_on_any_threads)
{
    enum {
        VERTICES = 300,
        EDGES = 100000
    };
    int64_t *offsets = fixture_array(EDGES + 1, sizeof *offsets);
    int32_t *pins = fixture_array(EDGES, sizeof *pins);
    int64_t expected[VERTICES] = {0};
    uint64_t state = 1;
    for (int32_t edge = 0; edge < EDGES; edge++) {
        offsets[edge + 1] = edge + 1;
        pins[edge] = fixture_random(&state, 1 + fixture_random(&state, VERTICES));
        expected[pins[edge]]++;
    }
    for (int32_t threads = 1; threads <= 5; threads += 2) {
        hsbm_context *context = fixture_context(threads);
        hsbm_hypergraph *graph = NULL;
        int64_t degrees[VERTICES];
        assert_ok(context, hsbm_hypergraph_new(context, VERTICES, offsets, EDGES + 1, pins, EDGES,
                                               NULL, 0, &graph));
        assert_ok(context, hsbm_hypergraph_copy_degrees(context, graph, degrees, VERTICES));
        assert_same_bytes(degrees, expected, sizeof degrees);
        hsbm_hypergraph_free(graph);
        hsbm_context_free(context);
    }
    free(offsets);
    free(pins);
}
END_TEST

Suite *test_suite(void)
{
    return fixture_suite("inspect",
                         (const TTest *[]){one_hyperedge_can_be_read_alone,
                                           degrees_are_exact_past_a_byte_on_any_threads, NULL});
}

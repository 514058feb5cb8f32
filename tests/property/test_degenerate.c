#include <stdio.h>

#include "support/fixtures.h"
#include "support/invariants.h"
#include "support/ledger.h"

static void check_one(hsbm_context *context, const hsbm_hypergraph *graph, const char *name,
                      int32_t k, hsbm_recipe recipe, int32_t effort)
{
    hsbm_options *options = fixture_options(context, recipe, (uint64_t)k + effort);
    assert_ok(context, hsbm_options_set_effort(context, options, effort));
    hsbm_partition *found = NULL;
    hsbm_status status = hsbm_cluster(context, graph, k, NULL, options, &found);
    const char *broken = NULL;
    if (status == HSBM_OK) {
        broken = broken_invariant(context, graph, k, recipe, found);
    } else if (!is_fair_refusal(graph, recipe, status)) {
        broken = hsbm_context_message(context);
    }
    ck_assert_msg(!broken, "%s, k %d, recipe %d, effort %d: %s", name, k, recipe, effort, broken);
    hsbm_partition_free(found);
    hsbm_options_free(options);
}

/* Frees the hypergraph. */
static void check_all(hsbm_context *context, hsbm_hypergraph *graph, const char *name)
{
    int32_t n = hsbm_hypergraph_vertex_count(graph);
    const int32_t counts[] = {HSBM_FIND_K, 1, 2, 3, n / 2 + 1, n};
    for (int i = 0; i < COUNT_OF(counts); i++) {
        int32_t k = counts[i];
        for (int32_t effort = 1; k <= n && effort <= 3; effort++) {
            check_one(context, graph, name, k, HSBM_RECIPE_AUTO, effort);
        }
        if (k >= 2 && k <= n) {
            check_one(context, graph, name, k, HSBM_RECIPE_PAPER, 2);
        }
    }
    hsbm_hypergraph_free(graph);
}

START_TEST(degenerate_hypergraphs_get_a_sound_answer)
{
    const struct {
        int32_t vertex_count;
        const char *edges;
    } cases[] = {{1, ""},
                 {1, "0;"},
                 {2, "0 1;"},
                 {9, ""},
                 {9, "; 3; 4 4;"},
                 {9, "2 7;"},
                 {9, "0 1 2 3 4 5 6 7 8;"},
                 {3, "0 1; 0 1; 0 1; 0 1; 0 1; 0 1;"},
                 {4, "0 1; 0 2; 0 3; 1 2; 1 3; 2 3; 0 1 2; 0 1 3; 0 2 3; 1 2 3; 0 1 2 3;"},
                 {12, "0 1 2; 3 4 5; 6 7 8; 9 10;"},
                 {7, "0 1; 0 2; 0 3; 0 4; 0 5; 0 6;"},
                 {6, "0 3; 0 4; 0 5; 1 3; 1 4; 1 5; 2 3; 2 4; 2 5;"},
                 {8, "0 1; 1 2; 2 3; 3 4; 4 5; 5 6; 6 7;"}};
    ledger books;
    hsbm_context *context = ledger_context(&books, 1);
    for (int i = 0; i < COUNT_OF(cases); i++) {
        check_all(context, fixture_graph(context, cases[i].vertex_count, cases[i].edges),
                  cases[i].edges);
    }
    hsbm_context_free(context);
    ck_assert_int_eq(books.live_blocks, 0);
}
END_TEST

START_TEST(no_vertices_have_no_blocks)
{
    hsbm_context *context = fixture_context(1);
    hsbm_hypergraph *graph = fixture_graph(context, 0, ";");
    hsbm_partition *found = NULL;
    assert_refused(context, hsbm_cluster(context, graph, 1, NULL, NULL, &found), "vert");
    assert_refused(context, hsbm_cluster(context, graph, HSBM_FIND_K, NULL, NULL, &found), "vert");
    hsbm_hypergraph_free(graph);
    hsbm_context_free(context);
}
END_TEST

START_TEST(a_complete_graph_gets_a_sound_answer)
{
    enum {
        VERTICES = 40
    };
    hsbm_context *context = fixture_context(1);
    hsbm_builder *builder = NULL;
    hsbm_hypergraph *graph = NULL;
    assert_ok(context, hsbm_builder_new(context, VERTICES, &builder));
    for (int32_t i = 0; i < VERTICES; i++) {
        for (int32_t j = 0; j < i; j++) {
            assert_ok(context, hsbm_builder_add_edge(context, builder, (int32_t[]){i, j}, 2, 1));
        }
    }
    assert_ok(context, hsbm_builder_build(context, builder, &graph));
    check_all(context, graph, "complete");
    hsbm_builder_free(builder);
    hsbm_context_free(context);
}
END_TEST

static hsbm_hypergraph *random_graph(hsbm_context *context, uint64_t seed)
{
    const double weights[] = {1, 2, 0, 0.001, 1e6, 1e-300, 1e300};
    int32_t weight_kinds = 1 + (int32_t)(seed % COUNT_OF(weights));
    int32_t vertex_count = 1 + fixture_random(&seed, 50);
    int32_t largest = 2 + fixture_random(&seed, 12);
    hsbm_builder *builder = NULL;
    assert_ok(context, hsbm_builder_new(context, vertex_count, &builder));
    for (int32_t left = fixture_random(&seed, 4 * vertex_count); left > 0; left--) {
        int32_t pins[16];
        int32_t size = fixture_random(&seed, largest + 1);
        for (int32_t i = 0; i < size; i++) {
            pins[i] = fixture_random(&seed, vertex_count);
        }
        double weight = weights[fixture_random(&seed, weight_kinds)];
        assert_ok(context, hsbm_builder_add_edge(context, builder, pins, size, weight));
    }
    hsbm_hypergraph *graph = NULL;
    assert_ok(context, hsbm_builder_build(context, builder, &graph));
    hsbm_builder_free(builder);
    return graph;
}

START_TEST(random_weighted_hypergraphs_get_a_sound_answer)
{
    ledger books;
    hsbm_context *context = ledger_context(&books, 1);
    for (int seed = 0; seed < 28; seed++) {
        char name[32];
        (void)snprintf(name, sizeof name, "seed %d", seed);
        check_all(context, random_graph(context, seed), name);
    }
    hsbm_context_free(context);
    ck_assert_int_eq(books.live_blocks, 0);
}
END_TEST

Suite *test_suite(void)
{
    const TTest *tests[] = {degenerate_hypergraphs_get_a_sound_answer, no_vertices_have_no_blocks,
                            a_complete_graph_gets_a_sound_answer,
                            random_weighted_hypergraphs_get_a_sound_answer, NULL};
    return fixture_suite("degenerate inputs", tests);
}

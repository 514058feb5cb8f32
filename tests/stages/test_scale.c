/* What keeps large and odd inputs cheap must not change their answers. */
#include <stdlib.h>

#include "core/context.h"
#include "data/hypergraph.h"
#include "data/partition.h"
#include "stages/scene.h"
#include "start/link_graph.h"
#include "support/ledger.h"

/* Groups of several densities, with narrow hyperedges and wide ones. */
static scene *town(int32_t groups, int32_t size)
{
    scene *made = scene_new(1);
    for (int32_t t = 0; t < groups; t++) {
        span group = scene_group(made, size);
        scene_scatter(made, group, 3, 2 + t % 5);
        scene_scatter(made, group, 12, 2);
    }
    scene_scatter(made, scene_all(made), 6, 1);
    return made;
}

START_TEST(many_blocks_do_not_depend_on_the_threads)
{
    trial t = scene_finish(town(60, 300));
    assert_ok(t.context, hsbm_context_set_threads(t.context, 1));
    ck_assert_double_gt(trial_cluster(&t, HSBM_FIND_K), 0.97);
    int32_t *labels = fixture_labels(t.context, t.found);
    double score = hsbm_partition_score(t.found);
    assert_ok(t.context, hsbm_context_set_threads(t.context, 3));
    trial_cluster(&t, HSBM_FIND_K);
    assert_same_bytes(labels, t.labels, t.n * sizeof *labels);
    ck_assert_double_eq(hsbm_partition_score(t.found), score);
    free(labels);
    trial_free(&t);
}
END_TEST

START_TEST(isolated_vertices_keep_a_few_numbers_each_whatever_k_is)
{
    scene *made = town(24, 40);
    scene_loose(made, 5000);
    trial t = scene_finish(made);
    const int32_t counts[] = {HSBM_FIND_K, 24, 2000};
    for (int i = 0; i < COUNT_OF(counts); i++) {
        trial_cluster(&t, counts[i]);
        ck_assert_int_eq(hsbm_partition_k(t.found), i < 2 ? 24 : counts[i]);
        ck_assert_int_le(t.found->stored, 4);
        ck_assert(i == 2 || trial_gamma(&t) > 0.85);
    }
    trial_free(&t);
}
END_TEST

START_TEST(coarsening_merges_the_leaves_of_a_star_many_at_a_time)
{
    scene *made = scene_new(1);
    span all = scene_group(made, 4000);
    for (int32_t leaf = 1; leaf < all.count; leaf++) {
        scene_pair(made, 0, leaf, 1);
    }
    trial t = scene_finish(made);
    ledger books;
    hsbm_context *context = ledger_context(&books, 1);
    hsbm_partition *start = NULL;
    assert_ok(context, hsbm_coarsen(context, t.graph, 4, NULL, &start));
    /* Each round of mergers allocates a graph. */
    ck_assert_int_lt(books.allocations.calls, all.count);
    hsbm_partition_free(start);
    hsbm_context_free(context);
    trial_free(&t);
}
END_TEST

START_TEST(a_step_leaves_its_layout_for_the_next_if_the_allocator_is_the_hypergraphs)
{
    trial t = scene_finish(town(4, 60));
    trial_cluster(&t, 4);
    ck_assert_ptr_null(t.graph->layout);
    ledger books;
    hsbm_context *guest = ledger_context(&books, 1);
    double scores[3];
    assert_ok(guest, hsbm_score(guest, t.graph, t.truth, NULL, &scores[0]));
    int64_t arranging = books.allocations.calls;
    ck_assert_ptr_null(t.graph->layout);
    assert_ok(t.context, hsbm_score(t.context, t.graph, t.truth, NULL, &scores[1]));
    ck_assert_ptr_nonnull(t.graph->layout);
    books.allocations.calls = 0;
    assert_ok(guest, hsbm_score(guest, t.graph, t.truth, NULL, &scores[2]));
    ck_assert_int_lt(books.allocations.calls, arranging - 10);
    ck_assert(scores[0] == scores[1] && scores[1] == scores[2]);
    hsbm_context_free(guest);
    ck_assert_int_eq(books.live_blocks, 0);
    trial_free(&t);
}
END_TEST

enum {
    FEW = 40,
    MOST_NODES = 2 * FEW
};

typedef struct {
    double between[MOST_NODES][MOST_NODES];
} link_table;

/* Adds up the links by the `clusters` of their ends, or with NULL by the ends. */
static link_table *tabulate(const hsbmi_link_graph *graph, const int32_t *clusters)
{
    link_table *table = fixture_array(1, sizeof *table);
    *table = (link_table){0};
    for (int32_t from = 0; from < graph->node_count; from++) {
        for (int64_t at = graph->offsets[from]; at < graph->offsets[from + 1]; at++) {
            int32_t to = graph->links[at].node;
            table->between[clusters ? clusters[from] : from][clusters ? clusters[to] : to] +=
                graph->links[at].weight;
        }
    }
    return table;
}

static void check_links(const hsbmi_link_graph *graph)
{
    link_table *table = tabulate(graph, NULL);
    for (int32_t a = 0; a < graph->node_count; a++) {
        double total = 0;
        for (int32_t b = 0; b < graph->node_count; b++) {
            ck_assert_double_eq_tol(table->between[a][b], table->between[b][a], 1e-5);
            total += table->between[a][b];
        }
        ck_assert_double_eq(table->between[a][a], 0);
        ck_assert_double_eq_tol(total, hsbmi_traffic(graph->flows[a]), 1e-4);
    }
    free(table);
}

static void check_contraction(hsbmi_arena *arena, const hsbmi_link_graph *graph, uint64_t *state)
{
    int32_t count = 1 + fixture_random(state, FEW);
    int32_t clusters[MOST_NODES];
    for (int32_t node = 0; node < graph->node_count; node++) {
        clusters[node] = fixture_random(state, count);
    }
    hsbmi_link_graph smaller;
    assert_ok(arena->context, hsbmi_link_graph_contract(arena, graph, clusters, count, &smaller));
    link_table *expected = tabulate(graph, clusters);
    link_table *got = tabulate(&smaller, NULL);
    for (int32_t cell = 0; cell < count * count; cell++) {
        int32_t a = cell / count;
        int32_t b = cell % count;
        ck_assert_double_eq_tol(got->between[a][b], a == b ? 0 : expected->between[a][b], 1e-3);
    }
    free(expected);
    free(got);
}

START_TEST(links_are_mutual_and_carry_each_pins_weight_through_contraction)
{
    hsbm_context *context = fixture_context(2);
    int32_t nodes[FEW];
    for (int32_t v = 0; v < FEW; v++) {
        nodes[v] = v * 7 % FEW;
    }
    for (uint64_t seed = 1, state = 1; seed <= 12; seed++) {
        edge_list list = edge_list_new(FEW);
        for (int32_t size = 2; size < 14; size++) {
            edge_list_add_random(&list, &state, 3, size, 1);
        }
        hsbm_hypergraph *graph = edge_list_graph(context, &list);
        hsbmi_layout *layout = NULL;
        assert_ok(context, hsbmi_layout_new(context, graph, NULL, &layout));
        hsbmi_arena arena = {.context = context};
        hsbmi_link_graph links;
        int32_t partners = 2 + 2 * (int32_t)(seed % 6);
        assert_ok(context, hsbmi_link_graph_make(&arena, layout, nodes, partners, seed, &links));
        check_links(&links);
        check_contraction(&arena, &links, &state);
        hsbmi_arena_free(&arena);
        hsbmi_layout_free(layout);
        hsbm_hypergraph_free(graph);
        edge_list_free(&list);
    }
    hsbm_context_free(context);
}
END_TEST

Suite *test_suite(void)
{
    const TTest *tests[] = {
        many_blocks_do_not_depend_on_the_threads,
        isolated_vertices_keep_a_few_numbers_each_whatever_k_is,
        coarsening_merges_the_leaves_of_a_star_many_at_a_time,
        a_step_leaves_its_layout_for_the_next_if_the_allocator_is_the_hypergraphs,
        links_are_mutual_and_carry_each_pins_weight_through_contraction,
        NULL};
    return fixture_suite("large and odd inputs", tests);
}

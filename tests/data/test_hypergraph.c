#include <math.h>
#include <stdbool.h>
#include <stdlib.h>

#include "support/fixtures.h"

START_TEST(hyperedges_keep_their_order_and_lose_their_repeats)
{
    hsbm_context *context = fixture_context(1);
    hsbm_hypergraph *graph = fixture_graph(context, 6, "; 4 1 4 0; 3 3; ; 2 5; 5 2; ;");
    int64_t offsets[8];
    int32_t pins[8];
    ck_assert_int_eq(hsbm_hypergraph_vertex_count(graph), 6);
    assert_ok(context, hsbm_hypergraph_copy_csr(context, graph, offsets, 8, pins, 8));
    assert_same_bytes(offsets, ((int64_t[]){0, 0, 3, 4, 4, 6, 8, 8}), sizeof offsets);
    assert_same_bytes(pins, ((int32_t[]){0, 1, 4, 3, 2, 5, 2, 5}), sizeof pins);
    hsbm_hypergraph_free(graph);
    hsbm_context_free(context);
}
END_TEST

typedef struct {
    int32_t vertex_count;
    int64_t edge_count;
    int64_t *offsets;
    int32_t *pins;
} csr;

static csr random_csr(uint64_t seed, int32_t vertex_count, int64_t edge_count, int32_t size_bound)
{
    csr made = {vertex_count, edge_count, fixture_array(edge_count + 1, sizeof(int64_t)),
                fixture_array(edge_count * size_bound, sizeof(int32_t))};
    for (int64_t edge = 0; edge < edge_count; edge++) {
        made.offsets[edge + 1] = made.offsets[edge] + fixture_random(&seed, size_bound);
        for (int64_t pin = made.offsets[edge]; pin < made.offsets[edge + 1]; pin++) {
            made.pins[pin] = fixture_random(&seed, vertex_count);
        }
    }
    return made;
}

static hsbm_hypergraph *graph_of(hsbm_context *context, csr arrays, const double *weights)
{
    hsbm_hypergraph *graph = NULL;
    assert_ok(context, hsbm_hypergraph_new(context, arrays.vertex_count, arrays.offsets,
                                           arrays.edge_count + 1, arrays.pins,
                                           arrays.offsets[arrays.edge_count], weights,
                                           weights ? arrays.edge_count : 0, &graph));
    return graph;
}

static void free_csr(csr arrays)
{
    free(arrays.offsets);
    free(arrays.pins);
}

static int by_value(const void *a, const void *b)
{
    return *(const int32_t *)a - *(const int32_t *)b;
}

static void sort_plainly(csr arrays)
{
    int64_t kept = 0;
    for (int64_t edge = 0, begin = 0; edge < arrays.edge_count; edge++) {
        int64_t end = arrays.offsets[edge + 1];
        qsort(arrays.pins + begin, (size_t)(end - begin), sizeof(int32_t), by_value);
        for (int64_t first = kept; begin < end; begin++) {
            if (kept == first || arrays.pins[kept - 1] != arrays.pins[begin]) {
                arrays.pins[kept++] = arrays.pins[begin];
            }
        }
        arrays.offsets[edge + 1] = kept;
    }
}

static void assert_holds(hsbm_context *context, const hsbm_hypergraph *graph, csr expected)
{
    int64_t pin_count = expected.offsets[expected.edge_count];
    int64_t *offsets = fixture_array(expected.edge_count + 1, sizeof *offsets);
    int32_t *pins = fixture_array(pin_count, sizeof *pins);
    assert_ok(context, hsbm_hypergraph_copy_csr(context, graph, offsets, expected.edge_count + 1,
                                                pins, pin_count));
    ck_assert(!memcmp(offsets, expected.offsets, (expected.edge_count + 1) * sizeof *offsets));
    ck_assert(!memcmp(pins, expected.pins, pin_count * sizeof *pins));
    free(offsets);
    free(pins);
}

START_TEST(sorting_agrees_with_qsort_at_every_size)
{
    /* Vertices, hyperedges and a bound on their size. The last ones span several tasks. */
    const int32_t shapes[][3] = {{0, 5, 1},     {3, 50, 6},         {1 << 30, 300, 60},
                                 {40, 300, 60}, {90000, 4, 200000}, {1 << 30, 900000, 6}};
    hsbm_context *context = fixture_context(3);
    for (int i = 0; i < COUNT_OF(shapes); i++) {
        csr arrays = random_csr(i, shapes[i][0], shapes[i][1], shapes[i][2]);
        hsbm_hypergraph *from_shuffled = graph_of(context, arrays, NULL);
        sort_plainly(arrays);
        hsbm_hypergraph *from_sorted = graph_of(context, arrays, NULL);
        assert_holds(context, from_shuffled, arrays);
        assert_holds(context, from_sorted, arrays);
        hsbm_hypergraph_free(from_shuffled);
        hsbm_hypergraph_free(from_sorted);
        free_csr(arrays);
    }
    hsbm_context_free(context);
}
END_TEST

START_TEST(bad_arrays_are_refused_with_the_place)
{
    const struct {
        int64_t offsets[3];
        int32_t pins[4];
        double weight;
        const char *words;
    } cases[] = {{{1, 2, 4}, {0, 1, 1, 2}, 1, "offsets[0] is 1"},
                 {{0, 5, 4}, {0, 1, 1, 2}, 1, "offsets[2] falls from 5 to 4"},
                 {{0, 2, 3}, {0, 1, 1, 2}, 1, "the last offset is 3, but pins has 4"},
                 {{0, 2, 4}, {0, 1, 1, 3}, 1, "hyperedge 1 holds vertex 3"},
                 {{0, 2, 4}, {-1, 1, 1, 2}, 1, "hyperedge 0 holds vertex -1"},
                 {{0, 2, 4}, {0, 1, 1, 2}, NAN, "hyperedge 1 has weight nan"},
                 {{0, 2, 4}, {0, 1, 1, 2}, INFINITY, "hyperedge 1 has weight inf"}};
    hsbm_context *context = fixture_context(1);
    hsbm_hypergraph *graph = NULL;
    for (int i = 0; i < COUNT_OF(cases); i++) {
        const double weights[] = {1, cases[i].weight};
        assert_refused(context,
                       hsbm_hypergraph_new(context, 3, cases[i].offsets, 3, cases[i].pins, 4,
                                           weights, 2, &graph),
                       cases[i].words);
    }
    const int64_t zero = 0;
    assert_refused(context, hsbm_hypergraph_new(context, -1, &zero, 1, NULL, 0, NULL, 0, &graph),
                   "vertex_count is -1");
    assert_refused(context, hsbm_hypergraph_new(context, 1, &zero, 0, NULL, 0, NULL, 0, &graph),
                   "offsets has 0 elements");
    ck_assert_ptr_null(graph);
    hsbm_context_free(context);
}
END_TEST

START_TEST(a_builder_survives_bad_hyperedges_and_building)
{
    hsbm_context *context = fixture_context(1);
    hsbm_builder *builder = NULL;
    hsbm_hypergraph *first = NULL;
    hsbm_hypergraph *second = NULL;
    const int32_t pins[] = {0, 1, 7};
    assert_refused(context, hsbm_builder_new(context, -2, &builder), "vertex_count is -2");
    assert_ok(context, hsbm_builder_new(context, 3, &builder));
    assert_ok(context, hsbm_builder_add_edge(context, builder, pins, 2, 1));
    assert_ok(context, hsbm_builder_build(context, builder, &first));
    assert_refused(context, hsbm_builder_add_edge(context, builder, pins, 3, 1),
                   "hyperedge 1 holds vertex 7");
    assert_refused(context, hsbm_builder_add_edge(context, builder, pins, -1, 1), "is -1");
    assert_ok(context, hsbm_builder_add_edge(context, builder, NULL, 0, -2.5));
    assert_ok(context, hsbm_builder_build(context, builder, &second));
    hsbm_builder_free(builder);
    double weights[2];
    assert_ok(context, hsbm_hypergraph_copy_weights(context, first, weights, 1));
    ck_assert_double_eq(weights[0], 1);
    assert_ok(context, hsbm_hypergraph_copy_weights(context, second, weights, 2));
    ck_assert_double_eq(weights[1], -2.5);
    ck_assert_int_eq(hsbm_hypergraph_pin_count(second), 2);
    hsbm_context_free(context);
    hsbm_hypergraph_free(first);
    hsbm_hypergraph_free(second);
}
END_TEST

/* Spreads the lowest id through each component until nothing changes. */
static void count_plainly(csr arrays, const double *weights, int32_t *components, int32_t *isolated)
{
    int32_t *lowest = fixture_array(arrays.vertex_count, sizeof *lowest);
    int32_t *sizes = fixture_array(arrays.vertex_count, sizeof *sizes);
    for (int32_t vertex = 0; vertex < arrays.vertex_count; vertex++) {
        lowest[vertex] = vertex;
    }
    for (bool changed = true; changed;) {
        changed = false;
        for (int64_t edge = 0; edge < arrays.edge_count; edge++) {
            for (int64_t pin = arrays.offsets[edge] + 1;
                 weights[edge] != 0 && pin < arrays.offsets[edge + 1]; pin++) {
                int32_t *a = &lowest[arrays.pins[pin - 1]];
                int32_t *b = &lowest[arrays.pins[pin]];
                changed |= *a != *b;
                *a = *b = *a < *b ? *a : *b;
            }
        }
    }
    for (int32_t vertex = 0; vertex < arrays.vertex_count; vertex++) {
        int32_t size = ++sizes[lowest[vertex]];
        *components += size == 2;
        *isolated += (size == 1) - (size == 2);
    }
    free(lowest);
    free(sizes);
}

START_TEST(components_agree_with_label_spreading)
{
    const int32_t shapes[][3] = {{0, 0, 1},      {5, 9, 2},        {30, 20, 4},
                                 {1000, 700, 4}, {1000, 1500, 4},  {1000, 9000, 4},
                                 {9000, 90, 60}, {60000, 70000, 5}};
    for (int run = 0; run < 3 * COUNT_OF(shapes); run++) {
        hsbm_context *context = fixture_context(1 + 2 * (run % 3));
        const int32_t *shape = shapes[run / 3];
        csr arrays = random_csr(run, shape[0], shape[1], shape[2]);
        double *weights = fixture_array(arrays.edge_count, sizeof *weights);
        for (int64_t edge = 0; edge < arrays.edge_count; edge++) {
            weights[edge] = (double)((edge + run) % 5);
        }
        hsbm_hypergraph *graph = graph_of(context, arrays, weights);
        int32_t found[2];
        int32_t expected[2] = {0};
        assert_ok(context, hsbm_hypergraph_count_components(context, graph, found, found + 1));
        count_plainly(arrays, weights, expected, expected + 1);
        assert_same_bytes(found, expected, sizeof found);
        hsbm_hypergraph_free(graph);
        free(weights);
        free_csr(arrays);
        hsbm_context_free(context);
    }
}
END_TEST

Suite *test_suite(void)
{
    const TTest *tests[] = {hyperedges_keep_their_order_and_lose_their_repeats,
                            sorting_agrees_with_qsort_at_every_size,
                            bad_arrays_are_refused_with_the_place,
                            a_builder_survives_bad_hyperedges_and_building,
                            components_agree_with_label_spreading,
                            NULL};
    return fixture_suite("hypergraph", tests);
}

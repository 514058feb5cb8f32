/* Products and entries of each kind of matrix, against dense ones built pair by pair. */
#include <math.h>
#include <stdlib.h>

#include "linalg/adjacency.h"
#include "linalg/dense.h"

enum {
    N = 90,
    LARGEST_SIZE = 40
};

static const double ROUNDING = 3e-6;

/* Weights, repeats, sizes from 1 to 40, a hyperedge of weight 0 and five isolated vertices. */
static edge_list assorted_edges(void)
{
    uint64_t state = 1;
    edge_list list = edge_list_new(N - 5);
    edge_list_add_random(&list, &state, 150, 2, 3);
    edge_list_add_random(&list, &state, 3, 1, 1);
    edge_list_add_random(&list, &state, 80, 3, 4);
    edge_list_add_random(&list, &state, 20, 5, 1);
    edge_list_add_random(&list, &state, 2, LARGEST_SIZE, 2);
    for (int64_t e = 0; e < 250; e += 7) {
        edge_list_add(&list, edge_list_at(&list, e));
    }
    list.weights[1] = 0;
    list.weights[2] = 0.37;
    list.vertex_count = N;
    return list;
}

static void add_clique(dense *matrix, listed_edge edge, double pair, double self)
{
    for (int32_t a = 0; a < edge.size && edge.size > 1; a++) {
        for (int32_t b = 0; b < edge.size; b++) {
            *dense_at(matrix, edge.pins[a], edge.pins[b]) += edge.weight * (a == b ? self : pair);
        }
    }
}

/* Compares the entries and the products, and frees both matrices. */
static void assert_same_matrix(hsbm_context *context, hsbm_matrix *matrix, dense *expected)
{
    static const int32_t widths[] = {1, 3, 8, 9, 27};
    ck_assert_int_eq(hsbm_matrix_rows(matrix), expected->rows);
    ck_assert_int_eq(hsbm_matrix_columns(matrix), expected->columns);
    dense exported = dense_export(context, matrix);
    ck_assert_double_lt(relative_error(exported.entries, expected->entries,
                                       (int64_t)expected->rows * expected->columns),
                        ROUNDING);
    for (int i = 0; i < 2 * COUNT_OF(widths); i++) {
        int32_t transpose = i % 2;
        int64_t width = widths[i / 2];
        dense x = dense_random(transpose ? expected->rows : expected->columns, width, i);
        dense y = dense_random(transpose ? expected->columns : expected->rows, width, i);
        dense product = dense_zero(y.rows, width);
        dense_multiply(expected, transpose, width, x.entries, product.entries);
        assert_ok(context, hsbm_matrix_multiply(context, matrix, transpose, width, x.entries,
                                                x.rows * width, y.entries, y.rows * width));
        ck_assert_double_lt(relative_error(y.entries, product.entries, y.rows * width), ROUNDING);
        free(x.entries);
        free(y.entries);
        free(product.entries);
    }
    free(exported.entries);
    free(expected->entries);
    hsbm_matrix_free(matrix);
}

START_TEST(the_adjacency_matrix_adds_the_kept_weights_between_kept_vertices)
{
    hsbm_context *context = fixture_context(1);
    edge_list list = assorted_edges();
    hsbm_hypergraph *graph = edge_list_graph(context, &list);
    uint8_t *edges = fixture_array(list.count, 1);
    uint8_t rows[N];
    uint8_t columns[N];
    uint64_t state = 2;
    dense expected = dense_zero(N, N);
    for (int64_t e = 0; e < list.count; e++) {
        edges[e] = fixture_random(&state, 4) > 0;
        add_clique(&expected, edge_list_at(&list, e), edges[e], 0);
    }
    for (int32_t v = 0; v < N; v++) {
        rows[v] = fixture_random(&state, 3) > 0;
        columns[v] = fixture_random(&state, 3) > 0;
    }
    for (int32_t cell = 0; cell < N * N; cell++) {
        expected.entries[cell] = rows[cell / N] && columns[cell % N] ? expected.entries[cell] : 0;
    }
    hsbm_matrix *matrix = NULL;
    assert_ok(context, hsbmi_adjacency_matrix(context, graph, edges, rows, columns,
                                              HSBM_SPECTRUM_SINGULAR, &matrix));
    hsbm_hypergraph_free(graph);
    assert_same_matrix(context, matrix, &expected);
    free(edges);
    edge_list_free(&list);
    hsbm_context_free(context);
}
END_TEST

/* By size. Size 5 is left out. */
static const double FIDELITIES[LARGEST_SIZE + 1] = {[2] = 0.5, [3] = 0.3, [LARGEST_SIZE] = 0.04};

static hsbm_matrix *regularized(hsbm_context *context, const edge_list *list,
                                hsbm_regularization regularization)
{
    hsbm_hypergraph *graph = edge_list_graph(context, list);
    hsbm_options *options = fixture_options(context, HSBM_RECIPE_AUTO, 1);
    hsbm_params *params = NULL;
    hsbm_matrix *matrix = NULL;
    assert_ok(context, hsbm_options_set_regularization(context, options, regularization));
    assert_ok(context, hsbm_params_new(context, 2, &params));
    for (int32_t size = 2; size <= LARGEST_SIZE; size++) {
        if (FIDELITIES[size] > 0) {
            assert_ok(context, hsbm_params_set_order_by_degree(context, params, size, 1,
                                                               FIDELITIES[size], 1));
        }
    }
    assert_ok(context, hsbm_regularize(context, graph, params, NULL, options, &matrix));
    hsbm_params_free(params);
    hsbm_options_free(options);
    hsbm_hypergraph_free(graph);
    return matrix;
}

static int compare_ids(const void *a, const void *b)
{
    return *(const int32_t *)a - *(const int32_t *)b;
}

/* Scales the weights so that the distinct informative hyperedges have mean 1. */
static void scale_to_mean_one(edge_list *list)
{
    double total = 0;
    double distinct = 0;
    for (int64_t e = 0; e < list->count; e++) {
        listed_edge edge = edge_list_at(list, e);
        qsort(list->pins + list->offsets[e], edge.size, sizeof(int32_t), compare_ids);
        int is_new = edge.size > 1 && edge.weight > 0;
        total += is_new * edge.weight;
        for (int64_t before = 0; before < e; before++) {
            listed_edge other = edge_list_at(list, before);
            is_new &= other.weight == 0 || other.size != edge.size ||
                      memcmp(other.pins, edge.pins, edge.size * sizeof(int32_t)) != 0;
        }
        distinct += is_new;
    }
    for (int64_t e = 0; e < list->count; e++) {
        list->weights[e] *= distinct / total;
    }
}

static dense bethe_hessian(const edge_list *list, double scale)
{
    dense matrix = dense_zero(N, N);
    for (int64_t e = 0; e < list->count; e++) {
        listed_edge edge = edge_list_at(list, e);
        double lambda = scale * FIDELITIES[edge.size];
        double below = (1 - lambda) * (1 + (edge.size - 1) * lambda);
        add_clique(&matrix, edge, -lambda / below, (edge.size - 1) * lambda * lambda / below);
    }
    for (int32_t v = 0; v < N; v++) {
        *dense_at(&matrix, v, v) += 1;
    }
    return matrix;
}

START_TEST(the_bethe_hessian_follows_its_formula_with_one_scale_for_all_orders)
{
    hsbm_context *context = fixture_context(1);
    edge_list list = assorted_edges();
    /* A pair on its own shows the scale: there (H_ii - 1) / -H_ij is lambda. */
    edge_list_add(&list, (listed_edge){(int32_t[]){N - 2, N - 1}, 2, 2});
    hsbm_matrix *matrix = regularized(context, &list, HSBM_REGULARIZATION_BETHE);
    ck_assert_int_eq(hsbm_matrix_spectrum(matrix), HSBM_SPECTRUM_SMALLEST);
    dense exported = dense_export(context, matrix);
    double lambda = (1 - *dense_at(&exported, N - 1, N - 1)) / *dense_at(&exported, N - 1, N - 2);
    ck_assert(lambda > 0.1 && lambda < 0.8);
    scale_to_mean_one(&list);
    dense expected = bethe_hessian(&list, lambda / FIDELITIES[2]);
    assert_same_matrix(context, matrix, &expected);
    free(exported.entries);
    edge_list_free(&list);
    hsbm_context_free(context);
}
END_TEST

START_TEST(the_normalised_matrix_divides_by_degree_plus_mean_degree)
{
    hsbm_context *context = fixture_context(1);
    edge_list list = assorted_edges();
    hsbm_matrix *matrix = regularized(context, &list, HSBM_REGULARIZATION_DEGREE);
    ck_assert_int_eq(hsbm_matrix_spectrum(matrix), HSBM_SPECTRUM_LARGEST);
    dense expected = dense_zero(N, N);
    dense degrees = dense_zero(N, N);
    for (int64_t e = 0; e < list.count; e++) {
        listed_edge edge = edge_list_at(&list, e);
        add_clique(&expected, edge, FIDELITIES[edge.size] > 0 ? 1.0 / (edge.size - 1) : 0, 0);
        add_clique(&degrees, edge, 0, 1);
    }
    double volume = 0;
    double active = 0;
    for (int32_t v = 0; v < N; v++) {
        volume += *dense_at(&degrees, v, v);
        active += *dense_at(&degrees, v, v) > 0;
    }
    for (int32_t i = 0; i < N; i++) {
        for (int32_t j = 0; j < N; j++) {
            *dense_at(&expected, i, j) /= sqrt((*dense_at(&degrees, i, i) + volume / active) *
                                               (*dense_at(&degrees, j, j) + volume / active));
        }
    }
    assert_same_matrix(context, matrix, &expected);
    free(degrees.entries);
    edge_list_free(&list);
    hsbm_context_free(context);
}
END_TEST

START_TEST(a_callers_rectangle_gives_back_its_own_entries)
{
    hsbm_context *context = fixture_context(1);
    for (int tall = 0; tall < 2; tall++) {
        dense expected = dense_random(tall ? 70 : 13, tall ? 13 : 70, 3);
        for (int32_t cell = 0; cell < 70 * 13; cell += 3) {
            expected.entries[cell] = 0;
        }
        assert_same_matrix(context, dense_handle(context, &expected, HSBM_SPECTRUM_SINGULAR),
                           &expected);
    }
    hsbm_context_free(context);
}
END_TEST

static dense adjacency_times(const edge_list *list, const dense *x)
{
    dense y = dense_zero(x->rows, x->columns);
    for (int64_t e = 0; e < list->count; e++) {
        listed_edge edge = edge_list_at(list, e);
        for (int32_t pair = 0; pair < edge.size * edge.size; pair++) {
            int32_t to = edge.pins[pair / edge.size];
            int32_t from = edge.pins[pair % edge.size];
            for (int32_t lane = 0; to != from && lane < x->columns; lane++) {
                *dense_at(&y, to, lane) += edge.weight * *dense_at(x, from, lane);
            }
        }
    }
    return y;
}

START_TEST(a_large_product_is_right_and_the_same_on_three_threads)
{
    enum {
        LARGE = 40000,
        CELLS = LARGE * 3
    };
    uint64_t state = 4;
    edge_list list = edge_list_new(LARGE);
    edge_list_add_random(&list, &state, 100000, 2, 3);
    edge_list_add_random(&list, &state, 60000, 3, 3);
    edge_list_add_random(&list, &state, 500, 17, 1);
    for (int32_t v = 1; v < 1000; v++) {
        edge_list_add(&list, (listed_edge){(int32_t[]){0, v}, 2, 1});
    }
    uint8_t *all = memset(fixture_array(list.count, 1), 1, list.count);
    dense x = dense_random(LARGE, 3, 5);
    dense expected = adjacency_times(&list, &x);
    dense y = dense_zero(2, CELLS);
    for (int32_t run = 0; run < 2; run++) {
        hsbm_context *context = fixture_context(1 + 2 * run);
        hsbm_hypergraph *graph = edge_list_graph(context, &list);
        hsbm_matrix *matrix = NULL;
        assert_ok(context, hsbmi_adjacency_matrix(context, graph, all, all, all,
                                                  HSBM_SPECTRUM_LARGEST, &matrix));
        assert_ok(context, hsbm_matrix_multiply(context, matrix, 0, 3, x.entries, CELLS,
                                                dense_at(&y, run, 0), CELLS));
        hsbm_matrix_free(matrix);
        hsbm_hypergraph_free(graph);
        hsbm_context_free(context);
    }
    ck_assert_double_lt(relative_error(y.entries, expected.entries, CELLS), ROUNDING);
    assert_same_bytes(dense_at(&y, 0, 0), dense_at(&y, 1, 0), CELLS * sizeof(double));
    free(all);
    free(x.entries);
    free(y.entries);
    free(expected.entries);
    edge_list_free(&list);
}
END_TEST

START_TEST(wrong_shapes_and_a_failing_callback_leave_the_outputs_untouched)
{
    hsbm_context *context = fixture_context(1);
    dense own = dense_random(2, 3, 6);
    hsbm_matrix *matrix = NULL;
    assert_refused(context, hsbm_matrix_new(context, 2, 3, 0, dense_multiply, &own, &matrix),
                   "square");
    assert_refused(context, hsbm_matrix_new(context, 2, 2, 3, dense_multiply, &own, &matrix),
                   "spectrum");
    assert_refused(context, hsbm_matrix_new(context, 2, 2, 0, NULL, &own, &matrix), "NULL");
    matrix = dense_handle(context, &own, HSBM_SPECTRUM_SINGULAR);
    double x[3] = {1, 2, 3};
    double out[6] = {0};
    int64_t offsets[3] = {0};
    int32_t columns[6] = {0};
    assert_refused(context, hsbm_matrix_multiply(context, matrix, 0, 0, x, 0, out, 0), "width");
    assert_refused(context, hsbm_matrix_multiply(context, matrix, 1, 1, x, 3, out, 2), "x has 3");
    assert_refused(context, hsbm_matrix_multiply(context, matrix, 0, 1, x, 3, out, 3), "y has 3");
    assert_refused(context, hsbm_matrix_copy_csr(context, matrix, offsets, 2, columns, out, 6),
                   "offsets");
    assert_refused(context, hsbm_matrix_copy_csr(context, matrix, offsets, 3, columns, out, 5),
                   "needs 6");
    own.sound = 1;
    own.failure = 7;
    ck_assert_int_eq(hsbm_matrix_multiply(context, matrix, 0, 1, x, 3, out, 2),
                     HSBM_ERROR_CALLBACK);
    ck_assert_int_eq(hsbm_matrix_count_entries(context, matrix, offsets), HSBM_ERROR_CALLBACK);
    ck_assert_int_eq(hsbm_matrix_copy_csr(context, matrix, offsets, 3, columns, out, 6),
                     HSBM_ERROR_CALLBACK);
    static const double zeros[6];
    assert_same_bytes(out, zeros, sizeof out);
    assert_same_bytes(offsets, zeros, sizeof offsets);
    assert_same_bytes(columns, zeros, sizeof columns);
    hsbm_matrix_free(matrix);
    free(own.entries);
    hsbm_context_free(context);
}
END_TEST

Suite *test_suite(void)
{
    return fixture_suite(
        "matrices", (const TTest *const[]){
                        the_adjacency_matrix_adds_the_kept_weights_between_kept_vertices,
                        the_bethe_hessian_follows_its_formula_with_one_scale_for_all_orders,
                        the_normalised_matrix_divides_by_degree_plus_mean_degree,
                        a_callers_rectangle_gives_back_its_own_entries,
                        a_large_product_is_right_and_the_same_on_three_threads,
                        wrong_shapes_and_a_failing_callback_leave_the_outputs_untouched, NULL});
}

/* The eigensolver against dense LAPACK. */
#include <lapacke.h>
#include <math.h>
#include <stdlib.h>

#include "linalg/dense.h"

/* All the values, the most extreme first, for the caller to free(). */
static double *lapack_values(const dense *matrix, hsbm_spectrum spectrum)
{
    int32_t n = matrix->rows;
    double *copy = fixture_array((int64_t)n * matrix->columns, sizeof *copy);
    double *values = fixture_array(n, sizeof *values);
    double *spare = fixture_array(n, sizeof *spare);
    double sign = spectrum == HSBM_SPECTRUM_LARGEST ? -1 : 1;
    for (int64_t cell = 0; cell < (int64_t)n * matrix->columns; cell++) {
        copy[cell] = sign * matrix->entries[cell];
    }
    ck_assert_int_eq(spectrum == HSBM_SPECTRUM_SINGULAR
                         ? LAPACKE_dgesvd(LAPACK_ROW_MAJOR, 'N', 'N', n, matrix->columns, copy,
                                          matrix->columns, values, NULL, n, NULL, matrix->columns,
                                          spare)
                         : LAPACKE_dsyev(LAPACK_ROW_MAJOR, 'N', 'L', n, copy, n, values),
                     0);
    for (int32_t i = 0; i < n; i++) {
        values[i] *= sign;
    }
    free(copy);
    free(spare);
    return values;
}

static double distance_from_orthonormal(const dense *vectors)
{
    double sum = 0;
    for (int32_t a = 0; a < vectors->columns; a++) {
        for (int32_t b = 0; b < vectors->columns; b++) {
            double product = -(a == b);
            for (int32_t row = 0; row < vectors->rows; row++) {
                product += *dense_at(vectors, row, a) * *dense_at(vectors, row, b);
            }
            sum += product * product;
        }
    }
    return sqrt(sum / vectors->columns);
}

/* The root mean square of |M v - value v| / norm, or of the same for M M'. */
static double residual(dense *matrix, int power, const dense *vectors, const double *values,
                       double norm)
{
    int32_t count = vectors->columns;
    dense half = dense_zero(matrix->columns, count);
    dense image = dense_zero(matrix->rows, count);
    dense_multiply(matrix, 1, count, vectors->entries, half.entries);
    dense_multiply(matrix, 0, count, power == 2 ? half.entries : vectors->entries, image.entries);
    double sum = 0;
    for (int32_t cell = 0; cell < matrix->rows * count; cell++) {
        double miss =
            image.entries[cell] - pow(values[cell % count], power) * vectors->entries[cell];
        sum += pow(miss / pow(norm, power), 2);
    }
    free(half.entries);
    free(image.entries);
    return sqrt(sum / count);
}

static void assert_handle_solved(hsbm_context *context, const hsbm_matrix *handle, dense *matrix,
                                 int32_t count)
{
    hsbm_spectrum spectrum = hsbm_matrix_spectrum(handle);
    int power = spectrum == HSBM_SPECTRUM_SINGULAR ? 2 : 1;
    dense vectors = dense_zero(matrix->rows, count);
    double *values = fixture_array(count, sizeof *values);
    int32_t converged = 0;
    assert_ok(context,
              hsbm_matrix_eigenvectors(context, handle, NULL, values, count, vectors.entries,
                                       (int64_t)matrix->rows * count, &converged));
    double *expected = lapack_values(matrix, spectrum);
    double norm = fmax(fabs(expected[0]), fabs(expected[matrix->rows - 1]));
    norm = norm > 0 ? norm : 1;
    double miss = 0;
    for (int32_t i = 0; i < count; i++) {
        miss += fabs(pow(values[i] / norm, power) - pow(expected[i] / norm, power)) / count;
    }
    double left = residual(matrix, power, &vectors, values, norm);
    double skew = distance_from_orthonormal(&vectors);
    ck_assert_msg(converged && miss < 2e-5 && left < 2e-5 && skew < 1e-5,
                  "%d of %d by %d, spectrum %d, norm %g: converged %d, values off by %g, residual "
                  "%g, skew %g",
                  count, matrix->rows, matrix->columns, spectrum, norm, converged, miss, left,
                  skew);
    free(expected);
    free(values);
    free(vectors.entries);
}

static void assert_solved(dense *matrix, hsbm_spectrum spectrum, int32_t count)
{
    hsbm_context *context = fixture_context(1);
    hsbm_matrix *handle = dense_handle(context, matrix, spectrum);
    assert_handle_solved(context, handle, matrix, count);
    hsbm_matrix_free(handle);
    hsbm_context_free(context);
}

/* Frees the matrix. */
static void assert_each_end_solved(dense matrix, int32_t count)
{
    for (hsbm_spectrum spectrum = 0; spectrum <= HSBM_SPECTRUM_SINGULAR; spectrum++) {
        assert_solved(&matrix, spectrum, count);
    }
    free(matrix.entries);
}

static dense symmetric(int32_t n, double scale, uint64_t seed)
{
    dense matrix = dense_zero(n, n);
    for (int32_t i = 0; i < n; i++) {
        for (int32_t j = 0; j <= i; j++) {
            *dense_at(&matrix, i, j) = *dense_at(&matrix, j, i) = scale * fixture_uniform(&seed);
        }
    }
    return matrix;
}

START_TEST(random_symmetric_matrices_agree_with_lapack)
{
    static const int32_t counts[] = {1, 2, 5, 6, 13, 30};
    for (int i = 0; i < COUNT_OF(counts); i++) {
        assert_each_end_solved(symmetric(100, 1, i), counts[i]);
    }
}
END_TEST

START_TEST(tiny_matrices_agree_with_lapack_for_every_count)
{
    for (int32_t n = 1; n <= 18; n++) {
        for (int32_t count = 1; count <= n; count++) {
            assert_each_end_solved(symmetric(n, 1, n * 100 + count), count);
        }
    }
}
END_TEST

START_TEST(rectangles_agree_with_lapack_even_past_their_rank)
{
    static const int32_t shapes[][3] = {
        {120, 50, 4}, {50, 120, 9}, {60, 3, 6}, {1, 40, 1}, {40, 1, 2}};
    for (int i = 0; i < COUNT_OF(shapes); i++) {
        dense matrix = dense_random(shapes[i][0], shapes[i][1], i);
        assert_solved(&matrix, HSBM_SPECTRUM_SINGULAR, shapes[i][2]);
        free(matrix.entries);
    }
}
END_TEST

START_TEST(values_are_found_as_often_as_identical_components_repeat_them)
{
    enum {
        PART = 9
    };
    static const int32_t cases[][2] = {{3, 7}, {5, 5}, {12, 4}, {12, 14}};
    dense part = symmetric(PART, 1, 1);
    for (int i = 0; i < COUNT_OF(cases); i++) {
        int32_t n = PART * cases[i][0];
        dense matrix = dense_zero(n, n);
        for (int32_t row = 0; row < n; row++) {
            memcpy(dense_at(&matrix, row, row - row % PART), dense_at(&part, row % PART, 0),
                   PART * sizeof(double));
        }
        assert_each_end_solved(matrix, cases[i][1]);
    }
    free(part.entries);
}
END_TEST

/* identity * I + ones * J, which has two eigenvalues at most. */
static dense flat(int32_t n, double identity, double ones)
{
    dense matrix = dense_zero(n, n);
    for (int32_t cell = 0; cell < n * n; cell++) {
        matrix.entries[cell] = ones + identity * (cell % (n + 1) == 0);
    }
    return matrix;
}

START_TEST(the_zero_matrix_the_identity_and_rank_one_are_solved)
{
    static const double cases[][2] = {{0, 0}, {1, 0}, {-3, 0}, {0, 1}, {0, -1}, {2, 1}};
    for (int i = 0; i < COUNT_OF(cases); i++) {
        assert_each_end_solved(flat(50, cases[i][0], cases[i][1]), 1);
        assert_each_end_solved(flat(50, cases[i][0], cases[i][1]), 4);
    }
}
END_TEST

START_TEST(an_outlier_at_either_end_hides_nothing)
{
    for (int sign = -1; sign <= 1; sign += 2) {
        dense matrix = symmetric(100, 1, 2);
        matrix.entries[0] = sign * 300;
        assert_each_end_solved(matrix, 4);
    }
}
END_TEST

START_TEST(large_and_small_scales_are_solved)
{
    static const double scales[] = {1e-12, 1e-6, 1e6, 1e15};
    for (int i = 0; i < COUNT_OF(scales); i++) {
        assert_each_end_solved(symmetric(60, scales[i], i), 3);
    }
}
END_TEST

START_TEST(eigenvalues_near_the_ends_of_single_precision_are_solved)
{
    static const double scales[] = {1e28, 1e-20, 1e-28};
    for (int i = 0; i < COUNT_OF(scales); i++) {
        dense matrix = symmetric(60, scales[i], i);
        assert_solved(&matrix, HSBM_SPECTRUM_LARGEST, 3);
        assert_solved(&matrix, HSBM_SPECTRUM_SMALLEST, 3);
        free(matrix.entries);
    }
}
END_TEST

START_TEST(singular_values_whose_squares_leave_single_precision_are_solved)
{
    static const double scales[] = {1e-18, 1e-25, 1e25};
    for (int i = 0; i < COUNT_OF(scales); i++) {
        dense matrix = symmetric(60, scales[i], i);
        assert_solved(&matrix, HSBM_SPECTRUM_SINGULAR, 3);
        free(matrix.entries);
    }
}
END_TEST

START_TEST(the_librarys_own_matrices_agree_with_lapack)
{
    hsbm_context *context = fixture_context(2);
    hsbm_params *params = fixture_params(context, 3, 1.5, 0.8);
    hsbm_hypergraph *graph = fixture_planted(context, params, 300, 1, NULL);
    hsbm_options *options = fixture_options(context, HSBM_RECIPE_AUTO, 1);
    for (hsbm_regularization kind = 0; kind <= HSBM_REGULARIZATION_DEGREE; kind++) {
        hsbm_matrix *handle = NULL;
        assert_ok(context, hsbm_options_set_regularization(context, options, kind));
        assert_ok(context, hsbm_regularize(context, graph, params, NULL, options, &handle));
        dense matrix = dense_export(context, handle);
        assert_handle_solved(context, handle, &matrix, 6);
        free(matrix.entries);
        hsbm_matrix_free(handle);
    }
    hsbm_options_free(options);
    hsbm_hypergraph_free(graph);
    hsbm_params_free(params);
    hsbm_context_free(context);
}
END_TEST

enum {
    ROWS = 80,
    SET_UP = 10 /* products that the iteration limit allows beside its own */
};

typedef struct {
    hsbm_status status;
    int32_t converged, products;
    double values[2], vectors[ROWS * 2];
} outcome;

static outcome solve_limited(dense matrix, int32_t limit, double tolerance)
{
    hsbm_context *context = fixture_context(1);
    hsbm_options *options = fixture_options(context, HSBM_RECIPE_AUTO, 1);
    assert_ok(context, hsbm_options_set_iteration_limit(context, options, limit));
    assert_ok(context, hsbm_options_set_tolerance(context, options, tolerance));
    hsbm_matrix *handle = dense_handle(context, &matrix, HSBM_SPECTRUM_LARGEST);
    outcome out = {.converged = -1};
    out.status = hsbm_matrix_eigenvectors(context, handle, options, out.values, 2, out.vectors,
                                          COUNT_OF(out.vectors), &out.converged);
    out.products = matrix.products;
    hsbm_matrix_free(handle);
    hsbm_options_free(options);
    hsbm_context_free(context);
    free(matrix.entries);
    return out;
}

START_TEST(a_limit_or_a_rough_tolerance_ends_early_with_orthonormal_vectors)
{
    outcome full = solve_limited(symmetric(ROWS, 1, 1), 0, 0);
    outcome limited = solve_limited(symmetric(ROWS, 1, 1), 12, 0);
    outcome rough = solve_limited(symmetric(ROWS, 1, 1), 0, 0.05);
    ck_assert_int_eq(limited.status, HSBM_OK);
    ck_assert_int_eq(limited.converged, 0);
    ck_assert_int_lt(limited.products, full.products);
    ck_assert_double_lt(distance_from_orthonormal(&(dense){ROWS, 2, .entries = limited.vectors}),
                        1e-5);
    ck_assert_int_eq(rough.converged, 1);
    ck_assert_int_lt(rough.products, full.products);
    ck_assert_double_eq_tol(rough.values[0] / full.values[0], 1, 0.05);
}
END_TEST

START_TEST(no_more_products_are_taken_than_the_limit_allows)
{
    for (int32_t limit = 30; limit > 0; limit--) {
        ck_assert_int_le(solve_limited(symmetric(ROWS, 1, 1), limit, 0).products, limit + SET_UP);
    }
}
END_TEST

START_TEST(a_product_that_fails_or_is_not_finite_at_any_step_gives_its_status)
{
    int32_t products = solve_limited(symmetric(ROWS, 1, 1), 0, 0).products;
    for (int32_t step = 2; step < 2 * products; step++) {
        dense matrix = symmetric(ROWS, 1, 1);
        matrix.sound = step / 2;
        matrix.failure = step % 2;
        outcome out = solve_limited(matrix, 0, 0);
        ck_assert_int_eq(out.status, step % 2 ? HSBM_ERROR_CALLBACK : HSBM_ERROR_NUMERIC);
        ck_assert(out.converged == -1 && out.values[0] == 0 && out.vectors[0] == 0);
    }
}
END_TEST

START_TEST(scales_beyond_single_precision_are_refused)
{
    static const double scales[] = {1e60, 1e33, 1e-33};
    for (int i = 0; i < COUNT_OF(scales); i++) {
        ck_assert_int_eq(solve_limited(symmetric(ROWS, scales[i], 1), 0, 0).status,
                         HSBM_ERROR_NUMERIC);
    }
}
END_TEST

START_TEST(counts_that_do_not_fit_are_refused)
{
    hsbm_context *context = fixture_context(1);
    dense matrix = flat(2, 1, 1);
    hsbm_matrix *handle = dense_handle(context, &matrix, HSBM_SPECTRUM_LARGEST);
    double out[6];
    assert_refused(context, hsbm_matrix_eigenvectors(context, handle, NULL, out, 3, out, 6, NULL),
                   "value_count");
    assert_refused(context, hsbm_matrix_eigenvectors(context, handle, NULL, out, 2, out, 3, NULL),
                   "vectors");
    hsbm_matrix_free(handle);
    free(matrix.entries);
    hsbm_context_free(context);
}
END_TEST

Suite *test_suite(void)
{
    return fixture_suite(
        "eigensolver",
        (const TTest *const[]){
            random_symmetric_matrices_agree_with_lapack,
            tiny_matrices_agree_with_lapack_for_every_count,
            rectangles_agree_with_lapack_even_past_their_rank,
            values_are_found_as_often_as_identical_components_repeat_them,
            the_zero_matrix_the_identity_and_rank_one_are_solved,
            an_outlier_at_either_end_hides_nothing, large_and_small_scales_are_solved,
            eigenvalues_near_the_ends_of_single_precision_are_solved,
            singular_values_whose_squares_leave_single_precision_are_solved,
            the_librarys_own_matrices_agree_with_lapack,
            a_limit_or_a_rough_tolerance_ends_early_with_orthonormal_vectors,
            no_more_products_are_taken_than_the_limit_allows,
            a_product_that_fails_or_is_not_finite_at_any_step_gives_its_status,
            scales_beyond_single_precision_are_refused, counts_that_do_not_fit_are_refused, NULL});
}

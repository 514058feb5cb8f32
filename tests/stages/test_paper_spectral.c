/* The matrix and Algorithms 2 and 5 against a plain, dense reading of their boxes. */
#include <math.h>
#include <stdlib.h>

#include "stages/paper_scene.h"

/* The adjacency matrix (2.2) of one colour, induced on a set. */
static void adjacency(const scene *self, uint8_t colour, const bool *set, double matrix[N][N])
{
    const hsbm_hypergraph *graph = self->graph;
    memset(matrix, 0, sizeof(double[N][N]));
    for (int64_t edge = 0; edge < graph->edge_count; edge++) {
        double weight = scene_weight_within(self, edge, colour, set);
        for (int64_t i = graph->offsets[edge]; i < graph->offsets[edge + 1]; i++) {
            for (int64_t j = graph->offsets[edge]; j < graph->offsets[edge + 1]; j++) {
                matrix[graph->pins[i]][graph->pins[j]] += (i != j) * weight;
            }
        }
    }
}

static void red_adjacency_without(const scene *self, int side, double matrix[N][N])
{
    bool set[N];
    for (int32_t v = 0; v < N; v++) {
        set[v] = self->split->sides[v] != side;
    }
    adjacency(self, HSBM_RED, set, matrix);
}

static double sum_of(const double *values, int32_t count)
{
    double sum = 0;
    for (int32_t i = 0; i < count; i++) {
        sum += values[i];
    }
    return sum;
}

START_TEST(regularization_zeroes_the_heavy_rows_and_columns_of_the_red_matrix)
{
    static double expected[N][N];
    static double identity[N][N];
    static double product[N][N];
    scene self = scene_make(2 + _i, 10, 4);
    bool binary = self.k == 2;
    double limit = binary ? 18 : 11;
    red_adjacency_without(&self, binary ? -1 : HSBM_SIDE_Y2, expected);
    bool light[N];
    int32_t heavy = 0;
    for (int32_t v = 0; v < N; v++) {
        identity[v][v] = 1;
        light[v] = sum_of(expected[v], N) <= limit;
        heavy += !light[v];
    }
    ck_assert(heavy > 10 && heavy < N / 2);
    hsbm_matrix *matrix = NULL;
    assert_ok(self.context, hsbm_options_set_row_sum_limit(self.context, self.options, limit));
    assert_ok(self.context, hsbm_regularize(self.context, self.graph, self.selected, self.split,
                                            self.options, &matrix));
    ck_assert_int_eq(hsbm_matrix_spectrum(matrix),
                     binary ? HSBM_SPECTRUM_LARGEST : HSBM_SPECTRUM_SINGULAR);
    assert_ok(self.context, hsbm_matrix_multiply(self.context, matrix, 0, N, (double *)identity,
                                                 N * N, (double *)product, N * N));
    double error = 0;
    for (int32_t i = 0; i < N; i++) {
        for (int32_t j = 0; j < N; j++) {
            bool kept = light[i] && light[j] &&
                        (binary || (scene_is_on(&self, i, HSBM_SIDE_Z) &&
                                    scene_is_on(&self, j, HSBM_SIDE_Y1)));
            error = fmax(error, fabs(product[i][j] - kept * expected[i][j]));
        }
    }
    ck_assert_double_lt(error, 1e-4);
    hsbm_matrix_free(matrix);
    scene_free(&self);
}
END_TEST

/* Orthonormal vectors near the indicators of the true blocks, a vertex a row. */
static void noisy_basis(scene *self, double *basis)
{
    int32_t k = self->k;
    for (int32_t i = 0; i < N * k; i++) {
        basis[i] = (self->truth->labels[i / k] == i % k) +
                   fixture_random(&self->state, 100000) * 1.6e-5 - 0.8;
    }
    for (int32_t j = 0; j < k; j++) {
        for (int32_t earlier = 0; earlier <= j; earlier++) {
            double dot = 0;
            for (int32_t v = 0; v < N; v++) {
                dot += basis[v * k + j] * basis[v * k + earlier];
            }
            for (int32_t v = 0; v < N; v++) {
                basis[v * k + j] -=
                    (earlier < j ? dot : 1 - 1 / sqrt(dot)) * basis[v * k + earlier];
            }
        }
    }
}

static void project(const scene *self, const double *basis, const double *vector, double *projected)
{
    memset(projected, 0, N * sizeof *projected);
    for (int32_t j = 0; j < self->k; j++) {
        double dot = 0;
        for (int32_t v = 0; v < N; v++) {
            dot += basis[v * self->k + j] * vector[v];
        }
        for (int32_t v = 0; v < N; v++) {
            projected[v] += dot * basis[v * self->k + j];
        }
    }
}

static void take_top(const double *values, int32_t size, bool *set)
{
    for (int32_t v = 0; v < N; v++) {
        int32_t above = 0;
        for (int32_t other = 0; other < N; other++) {
            above += values[other] > values[v];
        }
        set[v] = above < size;
    }
}

static hsbm_partition *round_basis(const scene *self, const double *basis)
{
    hsbm_partition *found = NULL;
    assert_ok(self->context,
              hsbm_spectral_round(self->context, self->graph, self->selected, self->split, basis,
                                  N * self->k, self->options, &found));
    return found;
}

/* Equal but for the blocks' numbers. */
static void assert_same_blocks(const int32_t *expected, const hsbm_partition *found)
{
    int32_t differences = 0;
    for (int32_t v = 0; v < N; v++) {
        differences += (expected[v] < 0) != (found->labels[v] < 0);
        for (int32_t other = 0; other < v; other++) {
            differences +=
                (expected[v] == expected[other]) != (found->labels[v] == found->labels[other]);
        }
    }
    ck_assert_int_eq(differences, 0);
}

START_TEST(algorithm_5_halves_the_vector_perpendicular_to_the_projected_ones)
{
    scene self = scene_make(2, 10, 4);
    double basis[N * MOST_K] = {0};
    double ones[N];
    double along[N];
    noisy_basis(&self, basis);
    for (int32_t v = 0; v < N; v++) {
        ones[v] = 1;
    }
    project(&self, basis, ones, along);
    /* The first vector, less its part along the projection, whose square equals its sum. */
    double dot = 0;
    for (int32_t v = 0; v < N; v++) {
        dot += basis[2 * v] * along[v];
    }
    double across[N];
    for (int32_t v = 0; v < N; v++) {
        across[v] = basis[2 * v] - dot / sum_of(along, N) * along[v];
    }
    bool top[N];
    int32_t expected[N];
    take_top(across, N / 2, top);
    for (int32_t v = 0; v < N; v++) {
        expected[v] = top[v];
    }
    hsbm_partition *found = round_basis(&self, basis);
    assert_same_blocks(expected, found);
    hsbm_partition_free(found);
    scene_free(&self);
}
END_TEST

typedef struct {
    double density, values[N];
    bool set[N];
} candidate;

static void make_candidate(const scene *self, const double *basis, const double *column,
                           candidate *made)
{
    static double blue[N][N];
    double mean = (scene_quantity(self, HSBM_QUANTITY_ALPHA_BAR) +
                   scene_quantity(self, HSBM_QUANTITY_BETA_BAR)) /
                  4;
    double centred[N];
    for (int32_t v = 0; v < N; v++) {
        centred[v] = scene_is_on(self, v, HSBM_SIDE_Z) ? column[v] - mean : 0;
    }
    project(self, basis, centred, made->values);
    double length = 0;
    for (int32_t v = 0; v < N; v++) {
        length = hypot(length, made->values[v]);
    }
    for (int32_t v = 0; v < N; v++) {
        made->values[v] = scene_is_on(self, v, HSBM_SIDE_Z) ? made->values[v] / length : -INFINITY;
    }
    take_top(made->values, N / (2 * self->k), made->set);
    /* A hyperedge adds m (m - 1) to the sum of the adjacency matrix. */
    adjacency(self, HSBM_BLUE, made->set, blue);
    made->density = sum_of((const double *)blue, N * N);
}

static int by_falling_density(const void *left, const void *right)
{
    double gap = ((const candidate *)right)->density - ((const candidate *)left)->density;
    return (gap > 0) - (gap < 0);
}

/* Moves the sets that step 7 accepts to the front, and gives their number. */
static int32_t scan(candidate *candidates, int32_t count, int32_t k)
{
    qsort(candidates, (size_t)count, sizeof *candidates, by_falling_density);
    int32_t accepted = 0;
    for (int32_t i = 0; i < count && accepted < k; i++) {
        bool distinct = true;
        for (int32_t j = 0; j < accepted; j++) {
            int32_t shared = 0;
            for (int32_t v = 0; v < N; v++) {
                shared += candidates[i].set[v] && candidates[j].set[v];
            }
            distinct &= shared < ceil(N / (4.0 * k));
        }
        if (distinct) {
            candidates[accepted++] = candidates[i];
        }
    }
    return accepted;
}

START_TEST(algorithm_2_takes_the_densest_candidates_that_overlap_little)
{
    /* At this size every column of Y2 is sampled. */
    static double columns[N][N];
    static candidate candidates[N];
    scene self = scene_make(3 + _i, 30, 100000);
    double basis[N * MOST_K] = {0};
    noisy_basis(&self, basis);
    red_adjacency_without(&self, HSBM_SIDE_Y1, columns);
    int32_t count = 0;
    for (int32_t v = 0; v < N; v++) {
        if (scene_is_on(&self, v, HSBM_SIDE_Y2)) {
            make_candidate(&self, basis, columns[v], &candidates[count++]);
        }
    }
    ck_assert_int_eq(scan(candidates, count, self.k), self.k);
    int32_t expected[N];
    for (int32_t v = 0; v < N; v++) {
        expected[v] = HSBM_UNASSIGNED;
        for (int32_t t = 0; t < self.k; t++) {
            bool better =
                expected[v] < 0 || candidates[t].values[v] > candidates[expected[v]].values[v];
            expected[v] = candidates[t].set[v] && better ? t : expected[v];
        }
    }
    hsbm_partition *found = round_basis(&self, basis);
    assert_same_blocks(expected, found);
    hsbm_partition_free(found);
    scene_free(&self);
}
END_TEST

START_TEST(a_scan_that_finds_too_few_sets_has_its_own_status)
{
    /* These vectors are 0 on all but three vertices, so all candidates are nearly the same. */
    scene self = scene_make(3, 10, 4);
    double basis[N * 3] = {1, 0, 0, 0, 1, 0, 0, 0, 1};
    hsbm_partition *found = NULL;
    ck_assert_int_eq(hsbm_spectral_round(self.context, self.graph, self.selected, self.split, basis,
                                         N * 3, self.options, &found),
                     HSBM_ERROR_NO_PARTITION);
    ck_assert_ptr_nonnull(strstr(hsbm_context_message(self.context), "found 1 of 3"));
    ck_assert_ptr_null(found);
    scene_free(&self);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = fixture_suite(
        "paper spectral",
        (const TTest *[]){algorithm_5_halves_the_vector_perpendicular_to_the_projected_ones,
                          a_scan_that_finds_too_few_sets_has_its_own_status, NULL});
    TCase *loops = tcase_create("by k and rule");
    tcase_set_timeout(loops, 60);
    tcase_add_loop_test(loops, regularization_zeroes_the_heavy_rows_and_columns_of_the_red_matrix,
                        0, 2);
    tcase_add_loop_test(loops, algorithm_2_takes_the_densest_candidates_that_overlap_little, 0, 2);
    suite_add_tcase(suite, loops);
    return suite;
}

/* Each stage of the recipe paper against a plain, dense reading of its box. */
#include <math.h>
#include <stdlib.h>

#include "data/hypergraph.h"
#include "data/partition.h"
#include "data/split.h"
#include "support/fixtures.h"

enum {
    N = 240,
    MOST_K = 4,
    LARGEST_SELECTED = 3
};

/* A weighted sample with orders 2 to 4, of which 4 is not selected. */
typedef struct {
    int32_t k;
    hsbm_context *context;
    hsbm_options *options;
    hsbm_params *selected;
    hsbm_hypergraph *graph;
    hsbm_partition *truth;
    hsbm_split *split;
    uint64_t state;
} scene;

static scene make_scene(int32_t k, double degree, int32_t weight_levels)
{
    scene self = {.k = k, .context = fixture_context(2), .state = (uint64_t)k};
    self.options = fixture_options(self.context, HSBM_RECIPE_PAPER, 1);
    self.selected = fixture_params(self.context, k, degree, 0.8);
    hsbm_params *params = fixture_params(self.context, k, degree, 0.8);
    assert_ok(self.context, hsbm_params_set_order_by_degree(self.context, params, 4, 8, 0.5, 1));
    hsbm_hypergraph *plain = fixture_planted(self.context, params, N, 1, &self.truth);
    double *weights = fixture_array(plain->edge_count, sizeof *weights);
    for (int64_t edge = 0; edge < plain->edge_count; edge++) {
        weights[edge] = 2.0 * fixture_random(&self.state, weight_levels + 1) / weight_levels;
    }
    assert_ok(self.context,
              hsbm_hypergraph_new(self.context, N, plain->offsets, plain->edge_count + 1,
                                  plain->pins, hsbm_hypergraph_pin_count(plain), weights,
                                  plain->edge_count, &self.graph));
    assert_ok(self.context, hsbm_split_draw(self.context, self.graph, self.options, &self.split));
    free(weights);
    hsbm_hypergraph_free(plain);
    hsbm_params_free(params);
    return self;
}

static void free_scene(scene *self)
{
    hsbm_split_free(self->split);
    hsbm_partition_free(self->truth);
    hsbm_hypergraph_free(self->graph);
    hsbm_params_free(self->selected);
    hsbm_options_free(self->options);
    hsbm_context_free(self->context);
}

static double quantity(const scene *self, hsbm_quantity which)
{
    double value = NAN;
    assert_ok(self->context,
              hsbm_theory(self->context, self->selected, N, self->options, which, &value));
    return value;
}

static bool is_on(const scene *self, int32_t vertex, uint8_t side)
{
    return self->split->sides[vertex] == side;
}

/* The hyperedge's weight if it is selected, has the colour and lies within the set. */
static double weight_within(const scene *self, int64_t edge, uint8_t colour, const bool *set)
{
    const hsbm_hypergraph *graph = self->graph;
    bool counts =
        self->split->colours[edge] == colour && hsbmi_edge_size(graph, edge) <= LARGEST_SELECTED;
    for (int64_t pin = graph->offsets[edge]; pin < graph->offsets[edge + 1]; pin++) {
        counts &= set[graph->pins[pin]];
    }
    return counts * hsbmi_edge_weight(graph, edge);
}

/* The adjacency matrix (2.2) of one colour, induced on a set. */
static void adjacency(const scene *self, uint8_t colour, const bool *set, double matrix[N][N])
{
    const hsbm_hypergraph *graph = self->graph;
    memset(matrix, 0, sizeof(double[N][N]));
    for (int64_t edge = 0; edge < graph->edge_count; edge++) {
        double weight = weight_within(self, edge, colour, set);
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
    scene self = make_scene(2 + _i, 10, 4);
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
                        (binary || (is_on(&self, i, HSBM_SIDE_Z) && is_on(&self, j, HSBM_SIDE_Y1)));
            error = fmax(error, fabs(product[i][j] - kept * expected[i][j]));
        }
    }
    ck_assert_double_lt(error, 1e-4);
    hsbm_matrix_free(matrix);
    free_scene(&self);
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
    scene self = make_scene(2, 10, 4);
    double basis[N * 2];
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
    free_scene(&self);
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
    double mean =
        (quantity(self, HSBM_QUANTITY_ALPHA_BAR) + quantity(self, HSBM_QUANTITY_BETA_BAR)) / 4;
    double centred[N];
    for (int32_t v = 0; v < N; v++) {
        centred[v] = is_on(self, v, HSBM_SIDE_Z) ? column[v] - mean : 0;
    }
    project(self, basis, centred, made->values);
    double length = 0;
    for (int32_t v = 0; v < N; v++) {
        length = hypot(length, made->values[v]);
    }
    for (int32_t v = 0; v < N; v++) {
        made->values[v] = is_on(self, v, HSBM_SIDE_Z) ? made->values[v] / length : -INFINITY;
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
    scene self = make_scene(3 + _i, 30, 100000);
    double basis[N * MOST_K];
    noisy_basis(&self, basis);
    red_adjacency_without(&self, HSBM_SIDE_Y1, columns);
    int32_t count = 0;
    for (int32_t v = 0; v < N; v++) {
        if (is_on(&self, v, HSBM_SIDE_Y2)) {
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
    free_scene(&self);
}
END_TEST

START_TEST(a_scan_that_finds_too_few_sets_has_its_own_status)
{
    /* These vectors are 0 on all but three vertices, so all candidates are nearly the same. */
    scene self = make_scene(3, 10, 4);
    double basis[N * 3] = {1, 0, 0, 0, 1, 0, 0, 0, 1};
    hsbm_partition *found = NULL;
    ck_assert_int_eq(hsbm_spectral_round(self.context, self.graph, self.selected, self.split, basis,
                                         N * 3, self.options, &found),
                     HSBM_ERROR_NO_PARTITION);
    ck_assert_ptr_nonnull(strstr(hsbm_context_message(self.context), "found 1 of 3"));
    ck_assert_ptr_null(found);
    free_scene(&self);
}
END_TEST

/* A vertex's count in a set is its row sum in the hypergraph induced on itself and the set. */
static double count_in(const scene *self, const int32_t *labels, int32_t vertex, int32_t t,
                       uint8_t colour)
{
    const hsbm_hypergraph *graph = self->graph;
    bool set[N];
    for (int32_t v = 0; v < N; v++) {
        set[v] = v == vertex || (labels[v] == t && (self->k == 2 || is_on(self, v, HSBM_SIDE_Z)));
    }
    double count = 0;
    for (int64_t edge = 0; edge < graph->edge_count; edge++) {
        for (int64_t pin = graph->offsets[edge]; pin < graph->offsets[edge + 1]; pin++) {
            if (graph->pins[pin] == vertex) {
                count +=
                    weight_within(self, edge, colour, set) * (hsbmi_edge_size(graph, edge) - 1);
            }
        }
    }
    return count;
}

typedef struct {
    bool merging, by_threshold;
    double threshold;
} ballot_rule;

/* The labels that the rule allows a vertex: bit t + 1 for label t. */
static unsigned allowed_labels(const scene *self, ballot_rule rule, const int32_t *before,
                               int32_t v)
{
    bool in_z = is_on(self, v, HSBM_SIDE_Z);
    if (rule.merging && (before[v] >= 0 || (in_z && rule.by_threshold))) {
        return 1U << (before[v] + 1);
    }
    if (!rule.merging && self->k > 2 && !in_z) {
        return 1;
    }
    double counts[MOST_K] = {0};
    double most = 0;
    for (int32_t t = 0; t < self->k; t++) {
        counts[t] =
            count_in(self, before, v, t, rule.merging || self->k == 2 ? HSBM_BLUE : HSBM_RED);
        most = fmax(most, counts[t]);
    }
    if (rule.by_threshold && self->k == 2 && before[v] >= 0) {
        return 2U << (before[v] ^ (counts[1 - before[v]] >= rule.threshold));
    }
    unsigned best = 0;
    for (int32_t t = 0; t < self->k; t++) {
        best |= counts[t] == most ? 2U << t : 0;
    }
    unsigned earlier = 1U << (before[v] + 1);
    return rule.by_threshold && most < rule.threshold ? 1 : best & earlier ? earlier : best;
}

/* True if some numbering of the blocks from `label` on gives each vertex an allowed label. */
static bool can_be_numbered(const hsbm_partition *found, const unsigned *allowed, int32_t label,
                            unsigned unused)
{
    if (label == found->k) {
        return true;
    }
    unsigned choices = label < 0 ? 1 : unused;
    for (int32_t v = 0; v < N; v++) {
        choices &= found->labels[v] == label ? allowed[v] : choices;
    }
    for (unsigned bit = 1; bit <= choices; bit *= 2) {
        if (choices & bit && can_be_numbered(found, allowed, label + 1, unused & ~bit)) {
            return true;
        }
    }
    return false;
}

START_TEST(the_votes_count_as_algorithms_3_4_and_6_do)
{
    scene self = make_scene(_i < 2 ? 2 : 3, 8, 2);
    ballot_rule rule = {.merging = _i >= 4, .by_threshold = _i % 2};
    rule.threshold = quantity(&self, self.k == 2 ? HSBM_QUANTITY_MU_BINARY
                                                 : HSBM_QUANTITY_MU_CORRECT + rule.merging);
    assert_ok(self.context, hsbm_options_set_vote(self.context, self.options, rule.by_threshold));
    int32_t before[N];
    for (int32_t v = 0; v < N; v++) {
        int32_t wrong =
            is_on(&self, v, HSBM_SIDE_Y2) ? -1 : fixture_random(&self.state, self.k + 1) - 1;
        before[v] = fixture_random(&self.state, 2) ? self.truth->labels[v] : wrong;
    }
    unsigned allowed[N];
    for (int32_t v = 0; v < N; v++) {
        allowed[v] = allowed_labels(&self, rule, before, v);
    }
    hsbm_partition *start = NULL;
    hsbm_partition *found = NULL;
    assert_ok(self.context, hsbm_partition_new(self.context, self.k, before, N, &start));
    assert_ok(self.context,
              (rule.merging ? hsbm_merge : hsbm_correct)(self.context, self.graph, self.selected,
                                                         self.split, start, self.options, &found));
    ck_assert(can_be_numbered(found, allowed, HSBM_UNASSIGNED, (2U << self.k) - 2));
    hsbm_partition_free(start);
    hsbm_partition_free(found);
    free_scene(&self);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = fixture_suite(
        "paper stages",
        (const TTest *[]){algorithm_5_halves_the_vector_perpendicular_to_the_projected_ones,
                          a_scan_that_finds_too_few_sets_has_its_own_status, NULL});
    TCase *loops = tcase_create("by k and rule");
    tcase_set_timeout(loops, 60);
    tcase_add_loop_test(loops, regularization_zeroes_the_heavy_rows_and_columns_of_the_red_matrix,
                        0, 2);
    tcase_add_loop_test(loops, algorithm_2_takes_the_densest_candidates_that_overlap_little, 0, 2);
    tcase_add_loop_test(loops, the_votes_count_as_algorithms_3_4_and_6_do, 0, 6);
    suite_add_tcase(suite, loops);
    return suite;
}

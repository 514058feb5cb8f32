#include <stdlib.h>

#include "fault/probe.h"

PROBE_FREES(matrix)

/* Everything that passes between the stages, for one hypergraph. */
typedef struct {
    int32_t n, k;
    hsbm_options *options;
    hsbm_params *params, *selected;
    hsbm_hypergraph *graph;
    hsbm_split *split;
    hsbm_matrix *matrix;
    hsbm_partition *truth, *rough, *corrected;
} pipeline;

static pipeline run_pipeline(hsbm_recipe recipe, int32_t n, int32_t k)
{
    pipeline p = {.n = n, .k = k, .options = fixture_options(context, recipe, 1)};
    p.params = fixture_params(context, k, recipe == HSBM_RECIPE_PAPER ? 32 : 4, 0.9);
    p.graph = fixture_planted(context, p.params, n, 1, &p.truth);
    assert_ok(context, hsbm_select(context, p.graph, k, p.params, p.options, &p.selected));
    assert_ok(context, hsbm_split_draw(context, p.graph, p.options, &p.split));
    assert_ok(context,
              hsbm_regularize(context, p.graph, p.selected, p.split, p.options, &p.matrix));
    assert_ok(context,
              hsbm_spectral(context, p.graph, p.selected, p.split, p.matrix, p.options, &p.rough));
    assert_ok(context, hsbm_correct(context, p.graph, p.selected, p.split, p.rough, p.options,
                                    &p.corrected));
    return p;
}

static void free_pipeline(pipeline p)
{
    hsbm_options_free(p.options);
    hsbm_hypergraph_free(p.graph);
    hsbm_params_free(p.params);
    hsbm_params_free(p.selected);
    hsbm_split_free(p.split);
    hsbm_matrix_free(p.matrix);
    hsbm_partition_free(p.truth);
    hsbm_partition_free(p.rough);
    hsbm_partition_free(p.corrected);
}

static void probe_matrix(const hsbm_matrix *matrix)
{
    int32_t n = hsbm_matrix_rows(matrix);
    static const double x[PROBE_ARRAY_SIZE] = {1, 2, 3};
    int64_t entries = 0;
    assert_ok(context, hsbm_matrix_count_entries(context, matrix, &entries));
    ck_assert_int_lt(entries, PROBE_ARRAY_SIZE);
    PROBE(hsbm_matrix_multiply(CONTEXT, NEED(matrix), 1, 2, EXACT(x, 2 * n),
                               EXACT(out.reals, 2 * n)));
    PROBE(hsbm_matrix_count_entries(CONTEXT, NEED(matrix), NEED(out.longs)));
    PROBE(hsbm_matrix_copy_csr(CONTEXT, NEED(matrix), EXACT(out.longs, n + 1), NEED(out.ints),
                               NEED(out.reals), WRONG(WRONG(entries, entries - 1), entries + 1)));
    PROBE(hsbm_matrix_eigenvectors(CONTEXT, NEED(matrix), NULL, EXACT(out.values, 2),
                                   EXACT(out.reals, 2 * n), out.ints));
}

static void probe_stages(hsbm_recipe recipe, int32_t k)
{
    probe_open();
    pipeline p = run_pipeline(recipe, 180, k);
    pipeline other = run_pipeline(recipe, 240, 5 - k);
    /* The recipe auto ignores the split, so none can be wrong. */
#define SPLIT (recipe == HSBM_RECIPE_PAPER ? MATCH(p.split, other.split) : NULL)
    double *vectors = fixture_array(p.n * k, sizeof *vectors);
    assert_ok(context, hsbm_matrix_eigenvectors(context, p.matrix, NULL, out.values, k, vectors,
                                                p.n * k, NULL));

    PROBE(hsbm_select(CONTEXT, NEED(p.graph), k, WRONG(p.params, other.params), p.options,
                      NEW(params)));
    PROBE(hsbm_regularize(CONTEXT, NEED(p.graph), NEED(p.selected), SPLIT, p.options, NEW(matrix)));
    PROBE(hsbm_spectral(CONTEXT, MATCH(p.graph, other.graph), NEED(p.selected), SPLIT,
                        MATCH(p.matrix, other.matrix), p.options, NEW(partition)));
    PROBE(hsbm_spectral_round(CONTEXT, MATCH(p.graph, other.graph),
                              MATCH(p.selected, other.selected), SPLIT, EXACT(vectors, p.n * k),
                              p.options, NEW(partition)));
    PROBE(hsbm_correct(CONTEXT, MATCH(p.graph, other.graph), MATCH(p.selected, other.selected),
                       SPLIT, MATCH(p.rough, other.rough), p.options, NEW(partition)));
    PROBE(hsbm_merge(CONTEXT, MATCH(p.graph, other.graph), MATCH(p.selected, other.selected), SPLIT,
                     MATCH(p.corrected, other.corrected), p.options, NEW(partition)));
    PROBE(hsbm_cluster(CONTEXT, NEED(p.graph), k, WRONG(p.params, other.params), p.options,
                       NEW(partition)));
    PROBE(hsbm_partition_copy_params(CONTEXT, NEED(p.corrected), NEW(params)));
    probe_matrix(p.matrix);

    free(vectors);
    free_pipeline(p);
    free_pipeline(other);
    probe_close();
}

START_TEST(the_binary_pipeline_survives_every_fault)
{
    probe_stages(HSBM_RECIPE_PAPER, 2);
}
END_TEST

START_TEST(the_general_pipeline_survives_every_fault)
{
    probe_stages(HSBM_RECIPE_PAPER, 3);
}
END_TEST

START_TEST(the_automatic_pipeline_survives_every_fault)
{
    probe_stages(HSBM_RECIPE_AUTO, 3);
}
END_TEST

START_TEST(estimates_and_posteriors_survive_every_fault)
{
    probe_open();
    pipeline p = run_pipeline(HSBM_RECIPE_AUTO, 60, 2);
    pipeline other = run_pipeline(HSBM_RECIPE_AUTO, 90, 3);
    PROBE(hsbm_partition_copy_confidences(CONTEXT, MATCH(p.corrected, p.truth),
                                          EXACT(out.reals, p.n)));
    PROBE(hsbm_partition_copy_probabilities(CONTEXT, MATCH(p.corrected, p.truth), 5, 10,
                                            EXACT(out.reals, 20)));
    PROBE(hsbm_select(CONTEXT, NEED(p.graph), 2, NULL, NULL, NEW(params)));
    PROBE(hsbm_coarsen(CONTEXT, NEED(p.graph), 2, NULL, NEW(partition)));
    PROBE(hsbm_coarsen(CONTEXT, NEED(p.graph), HSBM_FIND_K, NULL, NEW(partition)));
    PROBE(hsbm_score(CONTEXT, MATCH(p.graph, other.graph), MATCH(p.truth, other.truth), NULL,
                     NEED(out.reals)));
    PROBE(hsbm_estimate_params(CONTEXT, MATCH(p.graph, other.graph), MATCH(p.truth, other.truth),
                               NEW(params)));
    PROBE(hsbm_score(CONTEXT, NEED(p.graph), NEED(p.corrected), NULL, NEED(out.reals)));
    PROBE(
        hsbm_refine(CONTEXT, NEED(p.graph), 2, WRONG(p.truth, other.truth), NULL, NEW(partition)));
    PROBE(hsbm_options_set_start(CONTEXT, NEED(p.options), p.truth));
    PROBE(hsbm_cluster(CONTEXT, MATCH(p.graph, other.graph), 2, NULL, p.options, NEW(partition)));
    hsbm_partition *refined = NULL;
    assert_ok(context, hsbm_refine(context, p.graph, HSBM_FIND_K, NULL, NULL, &refined));
    PROBE(hsbm_partition_at_level(CONTEXT, NEED(refined), WRONG(0, 8), NEW(partition)));
    PROBE(hsbm_partition_at_level(CONTEXT, NEED(p.corrected), WRONG(0, -1), NEW(partition)));
    hsbm_partition_free(refined);
    ck_assert(!hsbm_partition_level_count(NULL) && !hsbm_partition_level(NULL));
    ck_assert_double_nan(hsbm_params_weight_power(NULL));
    PROBE(hsbm_estimate_k(CONTEXT, NEED(p.graph), NULL, NEED(out.ints)));
    free_pipeline(p);
    free_pipeline(other);
    probe_close();
}
END_TEST

START_TEST(each_way_to_cluster_survives_every_fault)
{
    probe_open();
    pipeline p = run_pipeline(HSBM_RECIPE_AUTO, 60, 2);
    hsbm_options *paper = fixture_options(context, HSBM_RECIPE_PAPER, 1);
    PROBE(hsbm_cluster(CONTEXT, NEED(p.graph), 2, NULL, paper, NEW(partition)));
    hsbm_options_free(paper);
    PROBE(hsbm_cluster(CONTEXT, NEED(p.graph), HSBM_FIND_K, NULL, NULL, NEW(partition)));
    assert_ok(context, hsbm_options_set_effort(context, p.options, 3));
    assert_ok(context, hsbm_options_set_iteration_limit(context, p.options, 2));
    assert_ok(context,
              hsbm_options_set_regularization(context, p.options, HSBM_REGULARIZATION_DEGREE));
    PROBE(hsbm_cluster(CONTEXT, NEED(p.graph), 2, NULL, p.options, NEW(partition)));

    int32_t *labels = fixture_labels(context, p.truth);
    memset(labels + 10, HSBM_UNASSIGNED, (p.n - 10) * sizeof *labels);
    hsbm_partition *known[2] = {NULL};
    assert_ok(context, hsbm_partition_new(context, 2, labels, p.n, &known[0]));
    assert_ok(context, hsbm_partition_new(context, 2, labels, p.n - 1, &known[1]));
    PROBE(hsbm_merge(CONTEXT, NEED(p.graph), NEED(p.selected), NULL, MATCH(known[0], known[1]),
                     NULL, NEW(partition)));
    hsbm_options *foreign = fixture_options(context, HSBM_RECIPE_AUTO, 1);
    assert_ok(context, hsbm_options_set_known(context, p.options, known[0]));
    assert_ok(context, hsbm_options_set_known(context, foreign, known[1]));
    PROBE(hsbm_cluster(CONTEXT, NEED(p.graph), 2, NULL, WRONG(p.options, foreign), NEW(partition)));
    PROBE(hsbm_refine(CONTEXT, NEED(p.graph), 2, NULL, WRONG(p.options, foreign), NEW(partition)));
    hsbm_options_free(foreign);
    hsbm_partition_free(known[0]);
    hsbm_partition_free(known[1]);
    free(labels);
    free_pipeline(p);
    probe_close();
}
END_TEST

/* Three groups with a hub each, weights, one wide hyperedge, small components and loners. */
static hsbm_hypergraph *irregular_graph(void)
{
    enum {
        GROUPS = 3,
        GROUP_SIZE = 25,
        CORE = GROUPS * GROUP_SIZE,
        VERTICES = CORE + 20
    };
    hsbm_builder *builder = NULL;
    assert_ok(context, hsbm_builder_new(context, VERTICES, &builder));
    uint64_t state = 1;
    int32_t pins[CORE];
    for (int edge = 0; edge < 150; edge++) {
        int size = edge == 0 ? CORE : 2 + edge % 5;
        for (int i = 0; i < size; i++) {
            int32_t member = fixture_random(&state, 1 + fixture_random(&state, GROUP_SIZE));
            pins[i] = (edge % 10 == 0 ? i : edge) % GROUPS * GROUP_SIZE + member;
        }
        assert_ok(context, hsbm_builder_add_edge(context, builder, pins, size, 1 + edge % 2));
    }
    for (int32_t first = CORE; first + 4 < VERTICES; first += 3) {
        const int32_t apart[] = {first, first + 1, first + 2};
        assert_ok(context, hsbm_builder_add_edge(context, builder, apart, 3, 1));
    }
    hsbm_hypergraph *graph = NULL;
    assert_ok(context, hsbm_builder_build(context, builder, &graph));
    hsbm_builder_free(builder);
    return graph;
}

/* With k unknown and given. It frees the hypergraph. The work grows with the square of the number
 * of reports, so the sweeps are few. */
static void probe_clustering(hsbm_hypergraph *graph, int32_t k, int32_t sweeps)
{
    hsbm_options *options = fixture_options(context, HSBM_RECIPE_AUTO, 1);
    assert_ok(context, hsbm_options_set_iteration_limit(context, options, sweeps));
    PROBE(hsbm_cluster(CONTEXT, NEED(graph), HSBM_FIND_K, NULL, options, NEW(partition)));
    PROBE(hsbm_cluster(CONTEXT, NEED(graph), k, NULL, options, NEW(partition)));
    hsbm_options_free(options);
    hsbm_hypergraph_free(graph);
}

START_TEST(an_irregular_hypergraph_survives_every_fault)
{
    probe_open();
    probe_clustering(irregular_graph(), 4, 4);
    probe_close();
}
END_TEST

START_TEST(wide_hyperedges_survive_every_fault)
{
    enum {
        SIZE = 16,
        GROUPS = 4
    };
    probe_open();
    hsbm_builder *builder = NULL;
    assert_ok(context, hsbm_builder_new(context, GROUPS * SIZE / 2, &builder));
    for (int edge = 0; edge < 48; edge++) {
        int32_t pins[SIZE];
        for (int i = 0; i < SIZE; i++) {
            pins[i] = (edge + (i % 2) * (1 + edge / GROUPS % 3)) % GROUPS * SIZE / 2 + i / 2;
        }
        pins[edge / 12] = pins[SIZE - 1];
        assert_ok(context, hsbm_builder_add_edge(context, builder, pins, SIZE, 1));
    }
    hsbm_hypergraph *graph = NULL;
    assert_ok(context, hsbm_builder_build(context, builder, &graph));
    hsbm_builder_free(builder);
    probe_clustering(graph, 5, 3);
    probe_close();
}
END_TEST

START_TEST(very_many_blocks_survive_every_fault)
{
    probe_open();
    hsbm_params *params = fixture_params(context, 2, 0.5, 0.9);
    hsbm_hypergraph *graph = fixture_planted(context, params, 132, 1, NULL);
    PROBE(hsbm_cluster(CONTEXT, NEED(graph), 129, NULL, NULL, NEW(partition)));
    hsbm_hypergraph_free(graph);
    hsbm_params_free(params);
    probe_close();
}
END_TEST

START_TEST(mostly_isolated_vertices_survive_every_fault)
{
    probe_open();
    const int64_t offsets[] = {0, 3, 5, 7};
    const int32_t pins[] = {0, 1, 2, 2, 3, 0, 3};
    hsbm_hypergraph *graph = NULL;
    assert_ok(context, hsbm_hypergraph_new(context, 20, offsets, 4, pins, 7, NULL, 0, &graph));
    PROBE(hsbm_cluster(CONTEXT, NEED(graph), 6, NULL, NULL, NEW(partition)));
    hsbm_hypergraph_free(graph);
    probe_close();
}
END_TEST

START_TEST(measuring_stability_survives_every_fault)
{
    probe_open();
    pipeline p = run_pipeline(HSBM_RECIPE_AUTO, 40, 2);
    pipeline other = run_pipeline(HSBM_RECIPE_AUTO, 30, 2);
    assert_ok(context, hsbm_options_set_effort(context, p.options, 1));
    PROBE(hsbm_measure_stability(CONTEXT, NEED(p.graph), WRONG(2, 0), NULL, p.options,
                                 MATCH(p.corrected, other.corrected), WRONG(2, 0), NEW(partition)));
    ck_assert_double_nan(hsbm_partition_stability(NULL));
    ck_assert_double_nan(hsbm_partition_block_stability(NULL, 0));
    free_pipeline(p);
    free_pipeline(other);
    probe_close();
}
END_TEST

enum {
    DIAGONAL_SIZE = 50
};

static int32_t multiply_diagonal(void *user, int32_t transpose, int32_t width, const double *x,
                                 double *y)
{
    (void)user;
    (void)transpose;
    for (int32_t row = 0; row < DIAGONAL_SIZE; row++) {
        for (int32_t j = 0; j < width; j++) {
            y[row * width + j] = x[row * width + j] / (row + 1);
        }
    }
    return 0;
}

START_TEST(a_callers_matrix_survives_every_fault)
{
    probe_open();
    for (hsbm_spectrum end = HSBM_SPECTRUM_LARGEST; end <= HSBM_SPECTRUM_SINGULAR; end++) {
        PROBE(hsbm_matrix_new(CONTEXT, DIAGONAL_SIZE, DIAGONAL_SIZE, end, NEED(multiply_diagonal),
                              NULL, NEW(matrix)));
        hsbm_matrix *matrix = NULL;
        assert_ok(context, hsbm_matrix_new(context, DIAGONAL_SIZE, DIAGONAL_SIZE, end,
                                           multiply_diagonal, NULL, &matrix));
        probe_matrix(matrix);
        hsbm_matrix_free(matrix);
    }
    ck_assert(!hsbm_matrix_rows(NULL) && !hsbm_matrix_columns(NULL) && !hsbm_matrix_spectrum(NULL));
    hsbm_matrix_free(NULL);
    probe_close();
}
END_TEST

Suite *test_suite(void)
{
    const TTest *tests[] = {
        the_binary_pipeline_survives_every_fault,     the_general_pipeline_survives_every_fault,
        the_automatic_pipeline_survives_every_fault,  estimates_and_posteriors_survive_every_fault,
        each_way_to_cluster_survives_every_fault,     an_irregular_hypergraph_survives_every_fault,
        wide_hyperedges_survive_every_fault,          very_many_blocks_survive_every_fault,
        mostly_isolated_vertices_survive_every_fault, measuring_stability_survives_every_fault,
        a_callers_matrix_survives_every_fault,        NULL};
    return fixture_suite("inference under faults", tests);
}

/* The stages called by hand, and replaced by the caller's own, under both recipes. */
#include <math.h>
#include <stdbool.h>
#include <stdlib.h>

#include "support/fixtures.h"

enum {
    N = 1500,
    MOST_K = 3
};

typedef enum {
    OWN_NOTHING,
    OWN_SELECT,
    OWN_SPLIT,
    OWN_REGULARIZE,
    OWN_SUBSPACE,
    OWN_SPECTRAL,
    OWN_CORRECT,
    OWN_MERGE,
    REPLACEMENTS
} replacement;

typedef struct {
    int32_t k, products;
    hsbm_context *context;
    hsbm_options *options;
    hsbm_params *params, *selected;
    hsbm_hypergraph *graph;
    hsbm_split *split;
    hsbm_matrix *matrix;
    hsbm_partition *truth, *start, *corrected, *merged;
    int64_t edge_count, *offsets;
    int32_t *pins;
} pipeline;

/* `variant` runs over both recipes at k = 2 and 3. */
static pipeline make_pipeline(int variant, double degree)
{
    pipeline self = {.k = 2 + variant % 2, .context = fixture_context(2)};
    hsbm_context *context = self.context;
    self.options =
        fixture_options(context, variant / 2 % 2 ? HSBM_RECIPE_AUTO : HSBM_RECIPE_PAPER, 7);
    assert_ok(context, hsbm_options_set_effort(context, self.options, 1));
    self.params = fixture_params(context, self.k, degree, 0.8);
    self.graph = fixture_planted(context, self.params, N, 1, &self.truth);
    self.edge_count = hsbm_hypergraph_edge_count(self.graph);
    int64_t pin_count = hsbm_hypergraph_pin_count(self.graph);
    self.offsets = fixture_array(self.edge_count + 1, sizeof *self.offsets);
    self.pins = fixture_array(pin_count, sizeof *self.pins);
    assert_ok(context, hsbm_hypergraph_copy_csr(context, self.graph, self.offsets,
                                                self.edge_count + 1, self.pins, pin_count));
    return self;
}

static void free_pipeline(pipeline *self)
{
    hsbm_partition *partitions[] = {self->truth, self->start, self->corrected, self->merged};
    for (int i = 0; i < 4; i++) {
        hsbm_partition_free(partitions[i]);
    }
    free(self->offsets);
    free(self->pins);
    hsbm_matrix_free(self->matrix);
    hsbm_split_free(self->split);
    hsbm_hypergraph_free(self->graph);
    hsbm_params_free(self->selected);
    hsbm_params_free(self->params);
    hsbm_options_free(self->options);
    hsbm_context_free(self->context);
}

/* Keeps only the triples. */
static hsbm_status own_select(pipeline *self)
{
    assert_ok(self->context, hsbm_params_new(self->context, self->k, &self->selected));
    return hsbm_params_set_order(self->context, self->selected, 3, hsbm_params_a(self->params, 3),
                                 hsbm_params_b(self->params, 3));
}

/* Deals colours and sides in turn. */
static hsbm_status own_split(pipeline *self)
{
    uint8_t *colours = fixture_array(self->edge_count, 1);
    uint8_t sides[N];
    for (int64_t edge = 0; edge < self->edge_count; edge++) {
        colours[edge] = edge % 2 ? HSBM_RED : HSBM_BLUE;
    }
    for (int32_t v = 0; v < N; v++) {
        sides[v] = v % 2 ? HSBM_SIDE_Z : HSBM_SIDE_Y1 + v / 2 % 2;
    }
    hsbm_status status = hsbm_split_new(self->context, self->graph, colours, self->edge_count,
                                        sides, N, &self->split);
    free(colours);
    return status;
}

/* The adjacency matrix of all hyperedges, pair by pair. */
static int32_t own_product(void *user, int32_t transpose, int32_t width, const double *x, double *y)
{
    (void)transpose;
    pipeline *self = user;
    self->products++;
    memset(y, 0, (size_t)N * width * sizeof *y);
    for (int64_t edge = 0; edge < self->edge_count; edge++) {
        for (int64_t i = self->offsets[edge]; i < self->offsets[edge + 1]; i++) {
            for (int64_t j = self->offsets[edge]; j < self->offsets[edge + 1]; j++) {
                for (int32_t column = 0; i != j && column < width; column++) {
                    y[self->pins[i] * width + column] += x[self->pins[j] * width + column];
                }
            }
        }
    }
    return 0;
}

/* A rough clustering: the truth, with each fifth vertex moved to the next block. */
static void rough_labels(const pipeline *self, int32_t *labels)
{
    assert_ok(self->context, hsbm_partition_copy_labels(self->context, self->truth, labels, N));
    for (int32_t v = 0; v < N; v += 5) {
        labels[v] = (labels[v] + 1) % self->k;
    }
}

/* The unit indicators of the rough clustering. */
static hsbm_status own_subspace(pipeline *self)
{
    int32_t labels[N];
    rough_labels(self, labels);
    double sizes[MOST_K] = {0};
    for (int32_t v = 0; v < N; v++) {
        sizes[labels[v]]++;
    }
    double vectors[N * MOST_K] = {0};
    for (int32_t v = 0; v < N; v++) {
        vectors[v * self->k + labels[v]] = 1 / sqrt(sizes[labels[v]]);
    }
    return hsbm_spectral_round(self->context, self->graph, self->selected, self->split, vectors,
                               N * self->k, self->options, &self->start);
}

static hsbm_status own_spectral(pipeline *self)
{
    int32_t labels[N];
    rough_labels(self, labels);
    return hsbm_partition_new(self->context, self->k, labels, N, &self->start);
}

/* Labels each vertex, or in merging each unassigned one, as most of its neighbours are. */
static hsbm_status own_vote(pipeline *self, const hsbm_partition *before, bool merging,
                            hsbm_partition **after)
{
    static double indicators[N * MOST_K];
    static double counts[N * MOST_K];
    int32_t labels[N];
    assert_ok(self->context, hsbm_partition_copy_labels(self->context, before, labels, N));
    for (int32_t i = 0; i < N * self->k; i++) {
        indicators[i] = labels[i / self->k] == i % self->k;
    }
    own_product(self, 0, self->k, indicators, counts);
    for (int32_t v = 0; v < N; v++) {
        int32_t best = 0;
        for (int32_t t = 1; t < self->k; t++) {
            best = counts[v * self->k + t] > counts[v * self->k + best] ? t : best;
        }
        labels[v] = merging && labels[v] != HSBM_UNASSIGNED ? labels[v] : best;
    }
    return hsbm_partition_new(self->context, self->k, labels, N, after);
}

static hsbm_status find_start(pipeline *self, replacement own)
{
    if (own == OWN_SUBSPACE || own == OWN_SPECTRAL) {
        return own == OWN_SUBSPACE ? own_subspace(self) : own_spectral(self);
    }
    return hsbm_spectral(self->context, self->graph, self->selected, self->split, self->matrix,
                         self->options, &self->start);
}

static void run_stages(pipeline *self, const hsbm_params *params, replacement own)
{
    hsbm_context *context = self->context;
    const hsbm_hypergraph *graph = self->graph;
    const hsbm_options *options = self->options;
    assert_ok(context, own == OWN_SELECT ? own_select(self)
                                         : hsbm_select(context, graph, self->k, params, options,
                                                       &self->selected));
    assert_ok(context, own == OWN_SPLIT ? own_split(self)
                                        : hsbm_split_draw(context, graph, options, &self->split));
    assert_ok(context, own == OWN_REGULARIZE
                           ? hsbm_matrix_new(context, N, N, HSBM_SPECTRUM_LARGEST, own_product,
                                             self, &self->matrix)
                           : hsbm_regularize(context, graph, self->selected, self->split, options,
                                             &self->matrix));
    assert_ok(context, find_start(self, own));
    assert_ok(context, own == OWN_CORRECT
                           ? own_vote(self, self->start, false, &self->corrected)
                           : hsbm_correct(context, graph, self->selected, self->split, self->start,
                                          options, &self->corrected));
    assert_ok(context, own == OWN_MERGE ? own_vote(self, self->corrected, true, &self->merged)
                                        : hsbm_merge(context, graph, self->selected, self->split,
                                                     self->corrected, options, &self->merged));
}

static double accuracy_of(const pipeline *self, const hsbm_partition *found)
{
    double accuracy = 0;
    assert_ok(self->context,
              hsbm_compare(self->context, self->truth, found, HSBM_MEASURE_ACCURACY, &accuracy));
    return accuracy;
}

START_TEST(the_stages_by_hand_give_the_labels_of_the_one_call_at_any_thread_count)
{
    /* So sparse that many labels are wrong, and any difference between the two would show. */
    pipeline self = make_pipeline(_i, _i / 2 % 2 ? 2 : 3 + _i % 2 * 5);
    const hsbm_params *params = _i / 4 ? self.params : NULL;
    run_stages(&self, params, OWN_NOTHING);
    ck_assert_double_gt(accuracy_of(&self, self.merged), 0.6);
    ck_assert_double_lt(accuracy_of(&self, self.merged), 0.99);
    int32_t *by_hand = fixture_labels(self.context, self.merged);
    for (int32_t threads = 1; threads <= 3; threads += 2) {
        hsbm_partition *found = NULL;
        assert_ok(self.context, hsbm_context_set_threads(self.context, threads));
        assert_ok(self.context,
                  hsbm_cluster(self.context, self.graph, self.k, params, self.options, &found));
        int32_t *in_one_call = fixture_labels(self.context, found);
        ck_assert_mem_eq(by_hand, in_one_call, N * sizeof *by_hand);
        free(in_one_call);
        hsbm_partition_free(found);
    }
    free(by_hand);
    free_pipeline(&self);
}
END_TEST

START_TEST(each_stage_can_be_the_callers_own)
{
    pipeline self = make_pipeline(_i, 40);
    replacement own = (replacement)(_i / 4);
    run_stages(&self, self.params, own);
    ck_assert_double_gt(accuracy_of(&self, self.merged), 0.93);
    ck_assert(own != OWN_REGULARIZE || self.products > 1);
    free_pipeline(&self);
}
END_TEST

START_TEST(isolated_vertices_end_with_a_label_spread_over_the_blocks)
{
    enum {
        ALL = N + N / 10
    };
    pipeline self = make_pipeline(_i, 30);
    hsbm_hypergraph *padded = NULL;
    assert_ok(self.context,
              hsbm_hypergraph_new(self.context, ALL, self.offsets, self.edge_count + 1, self.pins,
                                  self.offsets[self.edge_count], NULL, 0, &padded));
    assert_ok(self.context,
              hsbm_cluster(self.context, padded, self.k, self.params, self.options, &self.merged));
    int32_t *labels = fixture_labels(self.context, self.merged);
    int32_t sizes[MOST_K + 1] = {0};
    for (int32_t v = 0; v < ALL; v++) {
        sizes[labels[v] + 1]++;
    }
    ck_assert_int_eq(sizes[0], 0);
    ck_assert_int_gt(sizes[self.k], N / self.k);
    free(labels);
    hsbm_hypergraph_free(padded);
    free_pipeline(&self);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("composition");
    TCase *loops = tcase_create("by recipe and k");
    tcase_set_timeout(loops, 120);
    tcase_add_loop_test(
        loops, the_stages_by_hand_give_the_labels_of_the_one_call_at_any_thread_count, 0, 8);
    tcase_add_loop_test(loops, each_stage_can_be_the_callers_own, 4 * OWN_SELECT, 4 * REPLACEMENTS);
    tcase_add_loop_test(loops, isolated_vertices_end_with_a_label_spread_over_the_blocks, 0, 2);
    suite_add_tcase(suite, loops);
    return suite;
}

/* Real fits to planted blocks, from which some vertices are held back. */
#include <stdlib.h>

#include "keep/rig.h"

enum {
    VERTICES = 1500,
    EVERY = 10
};

typedef struct {
    hsbm_context *context;
    edge_list all;
    int32_t truth[2 * VERTICES + 1], k;
} scene;

typedef struct {
    double accuracy, confidence;
} outcome;

/* Adds a component with blocks of its own. */
static void plant(scene *self, int32_t k, double degree, double fidelity, double weight)
{
    hsbm_params *params = fixture_params(self->context, k, degree, fidelity);
    hsbm_partition *truth = NULL;
    hsbm_hypergraph *graph = fixture_planted(self->context, params, VERTICES, 1, &truth);
    edge_list edges = edge_list_of(self->context, graph);
    int32_t first = self->all.vertex_count;
    self->all.vertex_count += VERTICES;
    for (int64_t at = 0; at < edges.offsets[edges.count]; at++) {
        edges.pins[at] += first;
    }
    for (int64_t e = 0; e < edges.count; e++) {
        listed_edge edge = edge_list_at(&edges, e);
        edge_list_add(&self->all, (listed_edge){edge.pins, edge.size, weight});
    }
    int32_t *labels = fixture_labels(self->context, truth);
    for (int32_t v = 0; v < VERTICES; v++) {
        self->truth[first + v] = self->k + labels[v];
    }
    self->k += k;
    free(labels);
    edge_list_free(&edges);
    hsbm_hypergraph_free(graph);
    hsbm_partition_free(truth);
    hsbm_params_free(params);
}

static bool is_late(int32_t vertex)
{
    return vertex % EVERY == 1;
}

static hsbm_hypergraph *select_edges(const scene *self, bool with_late)
{
    edge_list some = edge_list_new(self->all.vertex_count);
    for (int64_t e = 0; e < self->all.count; e++) {
        listed_edge edge = edge_list_at(&self->all, e);
        bool late = false;
        for (int32_t j = 0; j < edge.size; j++) {
            late |= is_late(edge.pins[j]);
        }
        if (late == with_late) {
            edge_list_add(&some, edge);
        }
    }
    hsbm_hypergraph *graph = edge_list_graph(self->context, &some);
    edge_list_free(&some);
    return graph;
}

/* Of the late vertices of the first component. */
static outcome measure(const scene *self, const hsbm_partition *found)
{
    hsbm_context *context = self->context;
    int32_t n = self->all.vertex_count;
    hsbm_partition *truth = NULL;
    hsbm_partition *named = NULL;
    static double confidences[COUNT_OF(self->truth)];
    assert_ok(context, hsbm_partition_new(context, self->k, self->truth, n, &truth));
    assert_ok(context, hsbm_partition_renumber(context, truth, found, &named));
    assert_ok(context, hsbm_partition_copy_confidences(context, named, confidences, n));
    int32_t *labels = fixture_labels(context, named);
    outcome made = {0};
    for (int32_t v = 1; v < VERTICES; v += EVERY) {
        made.accuracy += (labels[v] == self->truth[v]) * (double)EVERY / VERTICES;
        made.confidence += confidences[v] * EVERY / VERTICES;
    }
    free(labels);
    hsbm_partition_free(named);
    hsbm_partition_free(truth);
    return made;
}

/* The late vertices are in the model, but isolated there. Frees the scene. */
static outcome assign_late(scene *self, const hsbm_params *params, const hsbm_options *options)
{
    hsbm_context *context = self->context;
    int32_t n = self->all.vertex_count;
    int32_t same[COUNT_OF(self->truth)];
    for (int32_t v = 0; v < n; v++) {
        same[v] = v;
    }
    hsbm_hypergraph *early = select_edges(self, false);
    hsbm_hypergraph *late = select_edges(self, true);
    hsbm_partition *fit = NULL;
    hsbm_partition *found = NULL;
    hsbm_model *model = NULL;
    assert_ok(context, hsbm_cluster(context, early, self->k, params, options, &fit));
    assert_ok(context, hsbm_model_new(context, early, fit, &model));
    hsbm_model *loaded = reload(context, model);
    assert_ok(context, hsbm_model_assign(context, loaded, late, same, n, &found));
    outcome made = measure(self, found);
    hsbm_partition_free(found);
    assert_ok(context, hsbm_model_assign(context, model, late, same, n, &found));
    outcome in_memory = measure(self, found);
    assert_same_bytes(&made, &in_memory, sizeof made);
    hsbm_model_free(loaded);
    hsbm_model_free(model);
    hsbm_partition_free(found);
    hsbm_partition_free(fit);
    hsbm_hypergraph_free(late);
    hsbm_hypergraph_free(early);
    edge_list_free(&self->all);
    hsbm_context_free(context);
    return made;
}

static scene planted(int32_t k, double degree, double fidelity)
{
    scene made = {fixture_context(2), .all = edge_list_new(0)};
    plant(&made, k, degree, fidelity, 1);
    return made;
}

START_TEST(late_vertices_find_their_blocks_among_few_or_many)
{
    for (int32_t k = 3; k <= 50; k += 47) {
        scene self = planted(k, 7, 0.8);
        outcome got = assign_late(&self, NULL, NULL);
        ck_assert_double_gt(got.accuracy, 0.97);
        ck_assert_double_gt(got.confidence, 0.97);
    }
}
END_TEST

START_TEST(the_bare_labels_of_the_papers_method_make_a_model)
{
    scene self = planted(2, 30, 0.9);
    hsbm_params *params = fixture_params(self.context, 2, 30, 0.9);
    hsbm_options *options = fixture_options(self.context, HSBM_RECIPE_PAPER, 1);
    ck_assert_double_gt(assign_late(&self, params, options).accuracy, 0.97);
    hsbm_options_free(options);
    hsbm_params_free(params);
}
END_TEST

START_TEST(another_component_changes_neither_labels_nor_confidences)
{
    scene alone = planted(2, 4, 0.5);
    scene beside = planted(2, 4, 0.5);
    plant(&beside, 5, 8, 0.95, 100);
    outcome want = assign_late(&alone, NULL, NULL);
    outcome got = assign_late(&beside, NULL, NULL);
    ck_assert_double_eq_tol(want.confidence, want.accuracy, 0.05);
    ck_assert_double_lt(want.confidence, 0.95);
    ck_assert_double_eq_tol(got.accuracy, want.accuracy, 0.025);
    ck_assert_double_eq_tol(got.confidence, want.confidence, 0.015);
}
END_TEST

START_TEST(a_hub_in_every_hyperedge_changes_nothing)
{
    scene self = planted(3, 7, 0.8);
    edge_list plain = self.all;
    self.all = edge_list_new(VERTICES + 1);
    for (int64_t e = 0; e < plain.count; e++) {
        listed_edge edge = edge_list_at(&plain, e);
        int32_t pins[4] = {VERTICES};
        memcpy(pins + 1, edge.pins, edge.size * sizeof *pins);
        edge_list_add(&self.all, (listed_edge){pins, edge.size + 1, 1});
    }
    edge_list_free(&plain);
    ck_assert_double_gt(assign_late(&self, NULL, NULL).accuracy, 0.97);
}
END_TEST

START_TEST(a_vertex_between_components_goes_where_most_of_its_hyperedges_are)
{
    hsbm_context *context = fixture_context(1);
    hsbm_hypergraph *graph = fixture_graph(context, 6, "0 1; 1 2; 0 2; 3 4; 4 5; 3 5;");
    hsbm_hypergraph *news = fixture_graph(context, 6, "0 1; 0 2; 0 3; 0 4; 0 5;");
    hsbm_partition *fit = NULL;
    hsbm_model *model = NULL;
    assert_ok(context, hsbm_cluster(context, graph, HSBM_FIND_K, NULL, NULL, &fit));
    assert_ok(context, hsbm_model_new(context, graph, fit, &model));
    edge_list list = edge_list_of(context, news);
    double *found = assign_list(context, model, &list,
                                (int32_t[]){HSBM_NEW_VERTEX, 0, 3, 4, 5, HSBM_NEW_VERTEX});
    ck_assert_int_eq(hsbm_partition_k(fit), 2);
    ck_assert_double_eq(found[1], 0.75);
    ck_assert_double_gt(found[5 * 2 + 1], 0.5);
    free(found);
    edge_list_free(&list);
    hsbm_model_free(model);
    hsbm_partition_free(fit);
    hsbm_hypergraph_free(news);
    hsbm_hypergraph_free(graph);
    hsbm_context_free(context);
}
END_TEST

Suite *test_suite(void)
{
    const TTest *tests[] = {late_vertices_find_their_blocks_among_few_or_many,
                            the_bare_labels_of_the_papers_method_make_a_model,
                            another_component_changes_neither_labels_nor_confidences,
                            a_hub_in_every_hyperedge_changes_nothing,
                            a_vertex_between_components_goes_where_most_of_its_hyperedges_are,
                            NULL};
    return fixture_suite("late vertices", tests);
}

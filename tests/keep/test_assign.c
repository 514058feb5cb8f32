/* Assigning against Bayes's rule, by enumeration over the likelihoods of docs/models.md. */
#include <pthread.h>
#include <stdlib.h>

#include "keep/rig.h"

enum {
    MOST_VERTICES = 10,
    MOST_BLOCKS = 20,
    NEW = HSBM_NEW_VERTEX
};

static const struct {
    int32_t k, stored;
} SHAPES[] = {{3, 3}, {12, 12}, {MOST_BLOCKS, 4}};

/* The new vertices come first, and the hyperedges make a tree. */
typedef struct {
    const rig *fit;
    edge_list edges;
    int32_t new_count, vertices[MOST_VERTICES], labels[MOST_VERTICES];
    double marginals[2][MOST_BLOCKS], total;
} scene;

static double home_chance(const rig *fit, int32_t block, int32_t size)
{
    double power = fit->kind == HSBMI_MODEL_PAPER ? size : 1;
    double sum = 0;
    for (int32_t t = 0; t < fit->k; t++) {
        sum += pow(rig_share(fit, t), power);
    }
    return pow(rig_share(fit, block), power) / sum;
}

static double likelihood(const scene *self, listed_edge edge)
{
    const rig *fit = self->fit;
    int32_t nearest = edge.size > 3 ? 5 : edge.size;
    double odds = rig_fidelity(nearest) / (1 - rig_fidelity(nearest)) *
                  pow(edge.weight / RIG_WEIGHT, RIG_POWER);
    double purity = fmin(rig_purity(fit, nearest), 1 - HSBMI_LEAST_STRAY);
    int32_t counts[MOST_BLOCKS] = {0};
    double urn = 1;
    for (int32_t j = 0; j < edge.size; j++) {
        urn *= 1 + odds * fit->k * counts[self->labels[edge.pins[j]]]++;
    }
    double homes = 1;
    for (int32_t t = 0; t < fit->k; t++) {
        double term =
            odds * (fit->kind == HSBMI_MODEL_PAPER ? home_chance(fit, t, edge.size) : 1.0 / fit->k);
        for (int32_t j = 0; j < edge.size; j++) {
            term *= 1 - purity + (j < counts[t] ? purity / rig_share(fit, t) : 0);
        }
        homes += term;
    }
    return fit->kind == HSBMI_MODEL_URN ? urn : homes;
}

/* A vertex of the rig is in m hyperedges of each size m. */
static double prior(const rig *fit, int32_t block)
{
    double field = 0;
    for (int32_t size = 2; size <= 5 && fit->kind == HSBMI_MODEL_PAPER; size += size - 1) {
        field += size * rig_fidelity(size) * home_chance(fit, block, size) / rig_share(fit, block);
    }
    return rig_share(fit, block) * exp(-field);
}

static void enumerate(scene *self, int32_t v, double weight)
{
    int32_t k = self->fit->k;
    if (v == self->edges.vertex_count) {
        for (int64_t e = 0; e < self->edges.count; e++) {
            weight *= likelihood(self, edge_list_at(&self->edges, e));
        }
        for (int32_t i = 0; i < self->new_count; i++) {
            self->marginals[i][self->labels[i]] += weight;
        }
        self->total += weight;
        return;
    }
    int32_t old = self->vertices[v];
    double sure = old == NEW ? 0 : rig_confidence(self->fit, old);
    for (int32_t way = 0; way < (old == NEW ? k : 1 + (sure < 1)); way++) {
        self->labels[v] = old == NEW ? way : (old + way) % k;
        enumerate(self, v + 1,
                  weight * (old == NEW ? prior(self->fit, way)
                            : way == 0 ? sure
                                       : 1 - sure));
    }
}

/* Fills a hyperedge up with old vertices, of few blocks so that they often agree. Wide ones are
 * certain, which keeps the enumeration short and the urn's messages exact. */
static void add_edge(scene *self, uint64_t *state, int32_t first, int32_t new_count, int32_t size)
{
    int32_t pins[MOST_VERTICES] = {first, first + 1};
    for (int32_t j = new_count; j < size; j++) {
        bool certain = size > (self->fit->kind == HSBMI_MODEL_URN ? 2 : 3);
        int32_t ring = certain ? 0 : fixture_random(state, RIG_RINGS);
        pins[j] = self->edges.vertex_count++;
        self->vertices[pins[j]] = ring * self->fit->k + fixture_random(state, 2);
    }
    double weight = ldexp(RIG_WEIGHT, fixture_random(state, 4) - 1);
    edge_list_add(&self->edges, (listed_edge){pins, size, weight});
}

static void check_tree(const rig *fit, uint64_t *state, int32_t new_count)
{
    scene self = {fit, edge_list_new(new_count), new_count, .vertices = {NEW, NEW}};
    const int32_t sizes[] = {2, 3, 5, 4, 6};
    add_edge(&self, state, 0, 1,
             sizes[fixture_random(state, fit->kind == HSBMI_MODEL_PAPER ? 3 : 5)]);
    add_edge(&self, state, fixture_random(state, new_count), 1, 2);
    add_edge(&self, state, 0, new_count, 2 + (fit->kind != HSBMI_MODEL_URN));
    enumerate(&self, 0, 1);
    double *found = assign_list(fit->context, fit->model, &self.edges, self.vertices);
    for (int32_t v = 0; v < new_count; v++) {
        for (int32_t t = 0; t < fit->k; t++) {
            ck_assert_double_eq_tol(found[v * fit->k + t], self.marginals[v][t] / self.total, 0.01);
        }
    }
    for (int32_t v = new_count; v < self.edges.vertex_count; v++) {
        ck_assert_double_eq(found[v * fit->k + self.vertices[v] % fit->k],
                            rig_confidence(fit, self.vertices[v]));
    }
    free(found);
    edge_list_free(&self.edges);
}

START_TEST(on_any_tree_new_vertices_get_the_exact_posterior_and_old_ones_keep_theirs)
{
    uint64_t state = 1;
    for (hsbmi_model_kind kind = HSBMI_MODEL_PAPER; kind <= HSBMI_MODEL_URN; kind++) {
        for (int shape = 0; shape < (kind == HSBMI_MODEL_PAPER ? 1 : COUNT_OF(SHAPES)); shape++) {
            rig fit = rig_make(kind, SHAPES[shape].k, SHAPES[shape].stored);
            for (int trial = 0; trial < 12; trial++) {
                check_tree(&fit, &state, 1 + trial % 2);
            }
            rig_free(&fit);
        }
    }
}
END_TEST

static edge_list parse(hsbm_context *context, int32_t vertex_count, const char *text)
{
    hsbm_hypergraph *graph = fixture_graph(context, vertex_count, text);
    edge_list list = edge_list_of(context, graph);
    hsbm_hypergraph_free(graph);
    return list;
}

START_TEST(new_vertices_that_meet_only_each_other_get_the_prior)
{
    rig fit = rig_make(HSBMI_MODEL_PAPER, 3, 3);
    edge_list news = parse(fit.context, 7, "0 1 2; 0 1 3; 0 2 3; 1 2 3; 0 1; 2 3; 4 5;");
    double *found =
        assign_list(fit.context, fit.model, &news, (int32_t[]){NEW, NEW, NEW, NEW, NEW, 0, NEW});
    for (int32_t at = 0; at < 7 * 3; at++) {
        bool alone = at / 3 != 4 && at / 3 != 5;
        ck_assert(alone == (fabs(found[at] - rig_share(&fit, at % 3)) < 1e-6));
    }
    free(found);
    edge_list_free(&news);
    rig_free(&fit);
}
END_TEST

START_TEST(copies_of_a_hyperedge_are_one_of_their_weight)
{
    rig fit = rig_make(HSBMI_MODEL_PURE, 3, 3);
    edge_list news = parse(fit.context, 2, "0 1; 1 0; 0 1; 0 1; 0 1; 0 1;");
    double *found = assign_list(fit.context, fit.model, &news, (int32_t[]){NEW, 0});
    double lift = 1 + 3 * pow(2, RIG_POWER) * rig_fidelity(2) / (1 - rig_fidelity(2));
    ck_assert_double_eq_tol(found[0], lift / (lift + 2), 1e-3);
    free(found);
    edge_list_free(&news);
    rig_free(&fit);
}
END_TEST

START_TEST(a_hyperedge_of_thousands_neither_overflows_nor_takes_their_square)
{
    enum {
        SIZE = 20000
    };
    static int32_t pins[SIZE];
    static int32_t vertices[SIZE];
    for (int32_t v = 0; v < SIZE; v++) {
        pins[v] = v;
        vertices[v] = v % 2 ? NEW : 1;
    }
    for (hsbmi_model_kind kind = HSBMI_MODEL_PAPER; kind <= HSBMI_MODEL_URN; kind++) {
        rig fit = rig_make(kind, 3, 3);
        edge_list news = edge_list_new(SIZE);
        edge_list_add(&news, (listed_edge){pins, SIZE, RIG_WEIGHT});
        double *found = assign_list(fit.context, fit.model, &news, vertices);
        ck_assert_double_gt(found[3 * (SIZE - 1) + 1], 0.6);
        free(found);
        edge_list_free(&news);
        rig_free(&fit);
    }
}
END_TEST

static void *count_bytes(void *user, size_t size)
{
    *(size_t *)user += size;
    return malloc(size);
}

static void release(void *user, void *block)
{
    (void)user;
    free(block);
}

START_TEST(a_larger_model_costs_no_more_memory)
{
    size_t bytes[2] = {0};
    for (int i = 0; i < 2; i++) {
        rig fit = rig_make(HSBMI_MODEL_URN, i ? 1000 : 100, 4);
        hsbm_context *context = NULL;
        assert_ok(context,
                  hsbm_context_new_with_allocator(count_bytes, release, &bytes[i], &context));
        edge_list news = parse(fit.context, 4, "0 1 2; 0 3;");
        free(assign_list(context, fit.model, &news, (int32_t[]){NEW, 0, 1, 2}));
        hsbm_context_free(context);
        edge_list_free(&news);
        rig_free(&fit);
    }
    ck_assert_uint_eq(bytes[0], bytes[1]);
}
END_TEST

typedef struct {
    const hsbm_model *model;
    const hsbm_hypergraph *graph;
    double confidences[3];
    int failed;
} guest;

static void *assign_often(void *argument)
{
    guest *self = argument;
    hsbm_context *context = NULL;
    self->failed = hsbm_context_new(&context);
    for (int i = 0; i < 200 && !self->failed; i++) {
        hsbm_partition *found = NULL;
        self->failed = hsbm_model_assign(context, self->model, self->graph,
                                         (int32_t[]){NEW, NEW, 7}, 3, &found) ||
                       hsbm_partition_copy_confidences(context, found, self->confidences, 3);
        hsbm_partition_free(found);
    }
    hsbm_context_free(context);
    return NULL;
}

START_TEST(threads_share_one_model)
{
    rig fit = rig_make(HSBMI_MODEL_MIXED, MOST_BLOCKS, 4);
    hsbm_hypergraph *graph = fixture_graph(fit.context, 3, "0 1; 0 1 2; 1 2;");
    guest serial = {fit.model, .graph = graph};
    guest guests[4] = {serial, serial, serial, serial};
    pthread_t threads[COUNT_OF(guests)];
    assign_often(&serial);
    for (int i = 0; i < COUNT_OF(guests); i++) {
        ck_assert_int_eq(pthread_create(&threads[i], NULL, assign_often, &guests[i]), 0);
    }
    for (int i = 0; i < COUNT_OF(guests); i++) {
        ck_assert_int_eq(pthread_join(threads[i], NULL), 0);
        ck_assert(!guests[i].failed);
        assert_same_bytes(guests[i].confidences, serial.confidences, sizeof serial.confidences);
    }
    hsbm_hypergraph_free(graph);
    rig_free(&fit);
}
END_TEST

Suite *test_suite(void)
{
    const TTest *tests[] = {
        on_any_tree_new_vertices_get_the_exact_posterior_and_old_ones_keep_theirs,
        new_vertices_that_meet_only_each_other_get_the_prior,
        copies_of_a_hyperedge_are_one_of_their_weight,
        a_hyperedge_of_thousands_neither_overflows_nor_takes_their_square,
        a_larger_model_costs_no_more_memory,
        threads_share_one_model,
        NULL};
    return fixture_suite("assign", tests);
}

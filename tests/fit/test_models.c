/* The models' tallies and the sampler's chances against each model's story, told slowly. */
#include <math.h>
#include <stdlib.h>

#include "data/params.h"
#include "fit/gibbs.h"
#include "fit/tally.h"
#include "search/mergers.h"
#include "support/edge_list.h"

enum {
    VERTICES = 400,
    MOST_K = 19
};

static const double FIDELITY = 0.6;
static const double PURITY = 0.7;
static const hsbmi_model_kind KINDS[] = {HSBMI_MODEL_URN, HSBMI_MODEL_MIXED};

typedef struct {
    hsbm_context *context;
    hsbmi_arena arena;
    hsbmi_layout *layout;
    hsbm_params *params;
    hsbmi_model model;
} scene;

static scene *scene_new(const edge_list *edges, int32_t k, hsbmi_model_kind kind)
{
    scene *self = fixture_array(1, sizeof *self);
    hsbm_context *context = self->context = fixture_context(1);
    self->arena = (hsbmi_arena){.context = context};
    hsbm_hypergraph *graph = edge_list_graph(context, edges);
    assert_ok(context, hsbmi_layout_new(context, graph, NULL, &self->layout));
    hsbm_hypergraph_free(graph);
    assert_ok(context, hsbm_params_new(context, k, &self->params));
    for (int32_t g = 0; g < self->layout->group_count; g++) {
        assert_ok(context, hsbm_params_set_order_by_degree(context, self->params,
                                                           self->layout->groups[g].size, 1,
                                                           FIDELITY, PURITY));
    }
    self->model = hsbmi_model_make(&self->arena, self->layout, self->params, k, kind);
    ck_assert(!self->arena.failed);
    return self;
}

static void scene_free(scene *self)
{
    hsbmi_arena_free(&self->arena);
    hsbmi_layout_free(self->layout);
    hsbm_params_free(self->params);
    hsbm_context_free(self->context);
    free(self);
}

static double tally(scene *self, const hsbm_partition *beliefs, const double *volumes)
{
    hsbmi_model_set_blocks(&self->model, volumes, volumes);
    hsbmi_tallier tallier = hsbmi_tallier_make(&self->arena, &self->model, beliefs);
    ck_assert(!self->arena.failed);
    assert_ok(self->context, hsbmi_tallier_run(&tallier, 1));
    return tallier.likelihood;
}

/* A ring, so that no vertex is isolated, and hyperedges of up to `widest` members. */
static edge_list random_case(uint64_t seed, int32_t widest, int32_t k, int32_t *labels)
{
    edge_list edges = edge_list_new(VERTICES);
    for (int32_t v = 0; v < VERTICES; v++) {
        edge_list_add(&edges, (listed_edge){(int32_t[]){v, (v + 1) % VERTICES}, 2, 1});
        labels[v] =
            v < VERTICES / 2 ? v / 3 % k : fixture_random(&seed, 1 + fixture_random(&seed, k));
    }
    for (int32_t size = widest; size > 2; size /= 2) {
        edge_list_add_random(&edges, &seed, 3 + 200 / size, size, 1);
    }
    return edges;
}

static void count_volumes(const edge_list *edges, const int32_t *labels, double *volumes)
{
    int64_t pins = edges->offsets[edges->count];
    for (int64_t pin = 0; pin < pins; pin++) {
        volumes[labels[edges->pins[pin]]] += 1.0 / (double)pins;
    }
}

/* Each member's block is drawn by volume or copied from an earlier member. */
static double urn_story(listed_edge edge, const int32_t *labels, const double *volumes)
{
    double concentration = 1 / (FIDELITY * PURITY * PURITY) - 1;
    double earlier[MOST_K] = {0};
    double sum = 0;
    for (int32_t j = 0; j < edge.size; j++) {
        int32_t t = labels[edge.pins[j]];
        sum += log((concentration * volumes[t] + earlier[t]++) / (concentration + j) / volumes[t]);
    }
    return sum;
}

/* A home is drawn by volume, and each member from it or from anywhere. */
static double home_story(listed_edge edge, const int32_t *labels, const double *volumes)
{
    long double ratio = 1 - FIDELITY;
    for (int32_t home = 0; home < MOST_K && volumes[home] > 0; home++) {
        long double product = FIDELITY * volumes[home];
        for (int32_t j = 0; j < edge.size; j++) {
            product *= 1 - PURITY + PURITY * (labels[edge.pins[j]] == home) / volumes[home];
        }
        ratio += product;
    }
    return (double)logl(ratio);
}

static double story(hsbmi_model_kind kind, const edge_list *edges, const int32_t *labels)
{
    double volumes[MOST_K] = {0};
    count_volumes(edges, labels, volumes);
    double sum = 0;
    for (int64_t e = 0; e < edges->count; e++) {
        sum += (kind == HSBMI_MODEL_URN ? urn_story : home_story)(edge_list_at(edges, e), labels,
                                                                  volumes);
    }
    return sum;
}

START_TEST(the_likelihood_of_labels_is_that_of_the_story)
{
    for (int32_t run = 4; run < 2 * MOST_K; run++) {
        int32_t k = run / 2;
        int32_t labels[VERTICES];
        double volumes[MOST_K] = {0};
        edge_list edges = random_case(run, 300, k, labels);
        int32_t pins[VERTICES / 2];
        for (int32_t j = 0; j < COUNT_OF(pins); j++) {
            pins[j] = VERTICES / 2 + j;
            labels[pins[j]] = j % 9 ? k - 1 : labels[pins[j]];
        }
        edge_list_add(&edges, (listed_edge){pins, COUNT_OF(pins), 1});
        count_volumes(&edges, labels, volumes);
        scene *self = scene_new(&edges, k, KINDS[run % 2]);
        ck_assert_double_eq_tol(
            tally(self, &(hsbm_partition){VERTICES, k, .labels = labels}, volumes),
            story(KINDS[run % 2], &edges, labels), 1e-6);
        scene_free(self);
        edge_list_free(&edges);
    }
}
END_TEST

/* The urn takes two doubtful members to be independent. With homes they may go together: the term
 * is the most, over their joint laws, of the mean log-ratio less their mutual information. */
START_TEST(a_pair_of_doubtful_members_has_its_mean_field_or_bethe_term)
{
    static const double volumes[] = {0.3, 0.7};
    edge_list edges = edge_list_new(2);
    edge_list_add(&edges, (listed_edge){(int32_t[]){0, 1}, 2, 1});
    uint64_t state = 1;
    for (int run = 0; run < 20; run++) {
        float a = (float)(0.5 + 0.45 * fixture_uniform(&state));
        float b = (float)(0.5 + 0.45 * fixture_uniform(&state));
        float beliefs[] = {a, 1 - a, b, 1 - b};
        double best = -INFINITY;
        for (int step = 0; step < (run % 2 ? 2000 : 1); step++) {
            double both = step ? step / 2000.0 : a * b;
            double joint[] = {both, a - both, b - both, 1 - a - b + both};
            double term = 0;
            for (int cell = 0; cell < 4; cell++) {
                int32_t labels[] = {cell / 2, cell % 2};
                term += joint[cell] *
                        (home_story(edge_list_at(&edges, 0), labels, (double[MOST_K]){0.3, 0.7}) -
                         log(joint[cell] / beliefs[cell / 2] / beliefs[2 + cell % 2]));
            }
            best = fmax(best, term);
        }
        scene *self = scene_new(&edges, 2, KINDS[run % 2]);
        hsbm_partition doubtful = {2, 2, .probabilities = beliefs, .stored = 2};
        ck_assert_double_eq_tol(tally(self, &doubtful, volumes), best, 2e-4);
        scene_free(self);
    }
    edge_list_free(&edges);
}
END_TEST

/* With all other labels known and equal shares, a vertex's chances go by the likelihood alone. The
 * sampler allows for the volume that it adds to first order. */
START_TEST(a_vertex_is_drawn_with_the_chances_that_the_story_gives)
{
    for (int32_t run = 0; run < 40; run++) {
        int32_t k = 2 + run / 2 % 3;
        int32_t vertex = 7 * run;
        int32_t labels[VERTICES];
        edge_list edges = random_case(run, 24, k, labels);
        double chances[MOST_K];
        double total = 0;
        double base = story(KINDS[run % 2], &edges, labels);
        for (labels[vertex] = 0; labels[vertex] < k; labels[vertex]++) {
            total += chances[labels[vertex]] = exp(story(KINDS[run % 2], &edges, labels) - base);
        }
        labels[vertex] = HSBM_UNASSIGNED;
        scene *self = scene_new(&edges, k, KINDS[run % 2]);
        hsbm_partition known = {VERTICES, k, .labels = labels};
        hsbm_partition *fit = NULL;
        assert_ok(self->context,
                  hsbmi_gibbs(&(hsbmi_problem){self->context, self->layout, .known = &known},
                              &self->model, labels, &fit));
        int32_t label = fit->labels[vertex];
        ck_assert_double_eq_tol(hsbmi_confidence_of(fit, vertex), chances[label] / total, 0.03);
        hsbm_partition_free(fit);
        scene_free(self);
        edge_list_free(&edges);
    }
}
END_TEST

START_TEST(rates_that_are_not_numbers_cannot_stall_the_mergers_or_the_sampler)
{
    int32_t labels[VERTICES];
    edge_list edges = random_case(1, 8, MOST_K, labels);
    scene *self = scene_new(&edges, MOST_K, HSBMI_MODEL_URN);
    self->model.weight_power = self->params->weight_power = NAN;
    hsbm_partition bare = {VERTICES, MOST_K, labels, .params = self->params};
    hsbmi_dendrogram tree;
    assert_ok(self->context,
              hsbmi_dendrogram_make(&self->arena,
                                    &(hsbmi_problem){self->context, self->layout,
                                                     .whole_pins = self->layout->pin_count},
                                    &bare, HSBMI_LEAST_LOSS_A_NAT, INFINITY, &tree));
    ck_assert_int_eq(tree.count, MOST_K - 1);
    hsbm_partition *fit = NULL;
    assert_ok(self->context,
              hsbmi_gibbs(&(hsbmi_problem){self->context, self->layout, .learning = true},
                          &self->model, labels, &fit));
    hsbm_partition_free(fit);
    scene_free(self);
    edge_list_free(&edges);
}
END_TEST

Suite *test_suite(void)
{
    return fixture_suite(
        "models", (const TTest *const[]){
                      the_likelihood_of_labels_is_that_of_the_story,
                      a_pair_of_doubtful_members_has_its_mean_field_or_bethe_term,
                      a_vertex_is_drawn_with_the_chances_that_the_story_gives,
                      rates_that_are_not_numbers_cannot_stall_the_mergers_or_the_sampler, NULL});
}

/* The urn model's closed forms against its story, told one member at a time. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "fit/kernels.h"
#include "support/edge_list.h"
#include "support/variants.h"

enum {
    VERTICES = 160,
    MOST_K = 19,
    SPAN = 24
};

static const double CONCENTRATION = 3;

typedef struct {
    hsbm_context *context;
    hsbmi_arena arena;
    hsbmi_layout *layout;
    hsbmi_model model;
    hsbmi_urn urn;
} scene;

static scene *scene_new(const edge_list *edges, int32_t k, const int32_t *labels)
{
    scene *self = fixture_array(1, sizeof *self);
    self->context = fixture_context(1);
    self->arena = (hsbmi_arena){.context = self->context};
    hsbm_hypergraph *graph = edge_list_graph(self->context, edges);
    assert_ok(self->context, hsbmi_layout_new(self->context, graph, NULL, &self->layout));
    hsbm_hypergraph_free(graph);
    hsbm_params *params = NULL;
    assert_ok(self->context, hsbm_params_new(self->context, k, &params));
    for (int32_t g = 0; g < self->layout->group_count; g++) {
        assert_ok(self->context, hsbm_params_set_order_by_degree(self->context, params,
                                                                 self->layout->groups[g].size, 1,
                                                                 1 / (CONCENTRATION + 1), 1));
    }
    self->model = hsbmi_model_make(&self->arena, self->layout, params, HSBMI_MODEL_URN);
    self->urn = hsbmi_urn_make(&self->arena, &self->model, &self->layout->full, labels);
    ck_assert(!self->arena.failed);
    hsbm_params_free(params);
    return self;
}

static void scene_free(scene *self)
{
    hsbmi_arena_free(&self->arena);
    hsbmi_layout_free(self->layout);
    hsbm_context_free(self->context);
    free(self);
}

static double likelihood_of(const edge_list *edges, int32_t k, const int32_t *labels)
{
    scene *self = scene_new(edges, k, labels);
    double likelihood = NAN;
    assert_ok(self->context, hsbmi_urn_likelihood(self->context, &self->urn, &likelihood));
    scene_free(self);
    return likelihood;
}

/* A ring, so that no vertex is isolated, and hyperedges of up to `widest` members. */
static edge_list random_case(uint64_t seed, int32_t widest, int32_t k, int32_t *labels)
{
    edge_list edges = edge_list_new(VERTICES);
    for (int32_t v = 0; v < VERTICES; v++) {
        edge_list_add(&edges, (listed_edge){(int32_t[]){v, (v + 1) % VERTICES}, 2, 1});
        labels[v] = v < k ? v : fixture_random(&seed, 1 + fixture_random(&seed, k));
    }
    for (int32_t size = widest; size > 4; size /= 2) {
        edge_list_add_random(&edges, &seed, 3, size, 1);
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
static double story_of_members(listed_edge edge, const int32_t *labels, const double *volumes)
{
    double earlier[MOST_K] = {0};
    double sum = 0;
    for (int32_t j = 0; j < edge.size; j++) {
        int32_t t = labels[edge.pins[j]];
        sum += log((CONCENTRATION * volumes[t] + earlier[t]++) / (CONCENTRATION + j) / volumes[t]);
    }
    return sum;
}

START_TEST(the_likelihood_is_that_of_members_drawn_one_by_one)
{
    for (int32_t k = 2; k <= MOST_K; k++) {
        int32_t labels[VERTICES];
        double volumes[MOST_K] = {0};
        edge_list edges = random_case(k, 19, k, labels);
        count_volumes(&edges, labels, volumes);
        double expected = 0;
        for (int64_t e = 0; e < edges.count; e++) {
            expected += story_of_members(edge_list_at(&edges, e), labels, volumes);
        }
        ck_assert_double_eq_tol(likelihood_of(&edges, k, labels), expected, 1e-6);
        edge_list_free(&edges);
    }
}
END_TEST

/* One hyperedge for each block. The most that such a pair can say is that of the labels' entropy,
 * of which the prior of each of the four coverages takes log of n! / (1/2)(3/2)...(n - 1/2). */
START_TEST(a_hyperedge_and_its_complement_count_once)
{
    int32_t labels[VERTICES];
    int32_t members[VERTICES];
    for (int32_t v = 0; v < VERTICES; v++) {
        labels[v] = v >= VERTICES / 2;
        members[v] = v;
    }
    edge_list edges = edge_list_new(VERTICES);
    edge_list_add(&edges, (listed_edge){members, VERTICES / 2, 1});
    edge_list_add(&edges, (listed_edge){members + VERTICES / 2, VERTICES / 2, 1});
    double expected = VERTICES * M_LN2;
    for (int32_t seen = 0; seen < VERTICES / 2; seen++) {
        expected += 2 * log((seen + 0.5) / (seen + 1));
    }
    ck_assert_double_eq_tol(likelihood_of(&edges, 2, labels), expected, 0.2);
    edge_list_free(&edges);
}
END_TEST

START_TEST(a_merger_gains_what_the_merged_labels_do)
{
    for (int32_t k = 3; k <= 7; k++) {
        int32_t labels[VERTICES];
        double gains[MOST_K * MOST_K] = {0};
        edge_list edges = random_case(k, 100, k, labels);
        scene *self = scene_new(&edges, k, labels);
        hsbmi_urn_merging_gains(&self->urn, gains);
        double before = likelihood_of(&edges, k, labels);
        for (int32_t kept = 0, gone = k - 1; kept < gone; kept++) {
            int32_t merged[VERTICES];
            for (int32_t v = 0; v < VERTICES; v++) {
                merged[v] = labels[v] == gone ? kept : labels[v];
            }
            ck_assert_double_eq_tol(gains[kept * k + gone] + gains[gone * k + kept],
                                    likelihood_of(&edges, k - 1, merged) - before, 1e-6);
        }
        scene_free(self);
        edge_list_free(&edges);
    }
}
END_TEST

/* The chance of each block if v were the last member of each of its hyperedges. */
static void expect_chances(const edge_list *edges, const hsbmi_draw_job *job, int32_t v,
                           double *chances)
{
    const hsbmi_urn *urn = job->urn;
    double degree = urn->weighting->degrees[v];
    double total = 0;
    for (int32_t t = 0; t < urn->model->k; t++) {
        int own = job->labels[v] == t;
        double share = (urn->volumes[t] + (0.5 - own) * degree) / urn->weighting->volume;
        chances[t] = (urn->counts[t] - own) * exp2(-degree * job->fields[t]);
        for (int64_t e = 0; e < edges->count; e++) {
            listed_edge edge = edge_list_at(edges, e);
            double others = 0;
            bool member = false;
            for (int32_t j = 0; j < edge.size; j++) {
                member = member || edge.pins[j] == v;
                others += edge.pins[j] != v && job->labels[edge.pins[j]] == t;
            }
            chances[t] *= member ? pow((CONCENTRATION * share + others) / share, edge.weight) : 1;
        }
        total += chances[t];
    }
    for (int32_t t = 0; t < urn->model->k; t++) {
        chances[t] /= total;
    }
}

/* Draws for every vertex, and gives the log of the chance that the kernel claims for that. */
static double draw_all(hsbmi_draw_job *job, int variant, int32_t *labels)
{
    double log_chance = 0;
    memcpy(labels, job->labels, VERTICES * sizeof *labels);
    for (int32_t first = 0; first < VERTICES; first += HSBMI_DRAW_TASK) {
        int32_t end = first + HSBMI_DRAW_TASK < VERTICES ? first + HSBMI_DRAW_TASK : VERTICES;
        KERNEL_VARIANT(hsbmi_draw, variant)(job, (hsbmi_task){first, .end = end});
        log_chance += M_LN2 * job->drawn->log_chance;
        for (int32_t i = 0; i < job->drawn->move_count; i++) {
            labels[job->drawn->moves[i].vertex] = job->drawn->moves[i].label;
        }
    }
    return log_chance;
}

static void check_draws(int32_t k, int variant)
{
    int32_t labels[VERTICES];
    edge_list edges = random_case(k, 100, k, labels);
    /* Unequal weights, with mean 1, for some of the ring's pairs. */
    for (int32_t e = 0; e < VERTICES / 2; e += 4) {
        edges.weights[e] = 0.75;
        edges.weights[e + 1] = 1.25;
    }
    scene *self = scene_new(&edges, k, labels);
    float rows[3][SPAN] = {0};
    float scratch[(HSBMI_DRAW_TILE + HSBMI_DRAW_SPARE_ROWS) * SPAN];
    float gains[SPAN];
    float means[VERTICES * SPAN] = {0};
    hsbmi_drawn drawn;
    for (int32_t t = 0; t < SPAN; t++) {
        rows[0][t] = t < k ? (float)self->urn.counts[t] : 0;
        rows[1][t] = t < k ? (float)self->urn.volumes[t] : 0;
        rows[2][t] = 0.1F * (float)(t % 3);
        gains[t] = (float)(1 / CONCENTRATION);
    }
    hsbmi_draw_job job = {&self->urn,
                          hsbmi_incidence_make(&self->arena, self->layout),
                          labels,
                          .counts = rows[0],
                          .volumes = rows[1],
                          .fields = rows[2],
                          .gains = gains,
                          .k = k,
                          .novelty = 1,
                          .means = means,
                          .drawn = &drawn,
                          .scratch = scratch};
    enum {
        SWEEPS = 400
    };
    int32_t tallies[VERTICES][MOST_K] = {0};
    int32_t last[VERTICES];
    double log_chance = 0;
    for (job.sweep = 0; job.sweep < SWEEPS; job.sweep++) {
        log_chance = draw_all(&job, variant, last);
        for (int32_t v = 0; v < VERTICES; v++) {
            tallies[v][last[v]]++;
        }
    }
    double worst = 0;
    double worst_frequency = 0;
    for (int32_t v = 0; v < VERTICES; v++) {
        double chances[MOST_K] = {0};
        expect_chances(&edges, &job, v, chances);
        log_chance -= log(chances[last[v]]);
        for (int32_t t = 0; t < k; t++) {
            worst = fmax(worst, fabs(means[v * self->urn.span + t] - chances[t]));
            worst_frequency =
                fmax(worst_frequency, fabs(1.0 * tallies[v][t] / SWEEPS - chances[t]));
        }
    }
    ck_assert_double_lt(worst, 2e-4);
    ck_assert_double_lt(fabs(log_chance), 1e-4 * VERTICES);
    /* Five standard errors. */
    ck_assert_double_lt(worst_frequency, 5 * 0.5 / sqrt(SWEEPS));
    scene_free(self);
    edge_list_free(&edges);
}

START_TEST(labels_are_drawn_with_the_chances_that_the_story_gives)
{
    static const int32_t counts[] = {2, 7, 8, 9, MOST_K};
    for (int i = 0; i < COUNT_OF(counts); i++) {
        for (int variant = 0; variant < VARIANT_COUNT; variant++) {
            check_draws(counts[i], variant);
        }
    }
}
END_TEST

/* Member number i of a block is a copy with the chance i / (prior + i). */
static double story_of_copies(double prior, int32_t members)
{
    double copies = 0;
    for (int32_t i = 0; i < members; i++) {
        copies += i / (prior + i);
    }
    return copies;
}

static void check_copies(int32_t k, float concentration, int variant)
{
    int32_t labels[VERTICES];
    double volumes[MOST_K] = {0};
    edge_list edges = random_case(k, 100, k, labels);
    count_volumes(&edges, labels, volumes);
    double copies[MOST_K] = {0};
    double by_chance = 0;
    double later = 0;
    for (int64_t e = 0; e < edges.count; e++) {
        listed_edge edge = edge_list_at(&edges, e);
        int32_t members[MOST_K] = {0};
        for (int32_t j = 0; j < edge.size; j++) {
            members[labels[edge.pins[j]]]++;
        }
        for (int32_t t = 0; t < k; t++) {
            copies[t] += story_of_copies(concentration * volumes[t], members[t]);
        }
        by_chance += story_of_copies(concentration, edge.size);
        later += edge.size - 1;
    }
    scene *self = scene_new(&edges, k, labels);
    float rows[2][SPAN] = {0};
    for (int32_t t = 0; t < k; t++) {
        rows[0][t] = (float)volumes[t];
    }
    hsbmi_fresh_tally tally;
    hsbmi_copies_job job = {&self->urn, rows[0], rows[1], &tally, .concentration = concentration};
    KERNEL_VARIANT(hsbmi_tally_copies, variant)
    (&job, (hsbmi_task){.end = self->layout->edge_count});
    double all = 0;
    for (int32_t t = 0; t < k; t++) {
        ck_assert_double_eq_tol(rows[1][t], copies[t], 0.01 * copies[t] + 1e-9);
        all += copies[t];
    }
    ck_assert_double_eq_tol(later - tally.seen, all, 0.01 * all + 1e-3);
    ck_assert_double_eq_tol(later - tally.expected, by_chance, 0.01 * by_chance + 1e-3);
    scene_free(self);
    edge_list_free(&edges);
}

START_TEST(copies_are_counted_as_the_story_has_them_at_any_concentration)
{
    static const float concentrations[] = {0.02F, 1, 30, 400, 1e4F, 1e6F};
    for (int i = 0; i < COUNT_OF(concentrations); i++) {
        for (int variant = 0; variant < VARIANT_COUNT; variant++) {
            check_copies(2, concentrations[i], variant);
            check_copies(MOST_K, concentrations[i], variant);
        }
    }
}
END_TEST

Suite *test_suite(void)
{
    return fixture_suite(
        "the urn model",
        (const TTest *const[]){the_likelihood_is_that_of_members_drawn_one_by_one,
                               a_hyperedge_and_its_complement_count_once,
                               a_merger_gains_what_the_merged_labels_do,
                               copies_are_counted_as_the_story_has_them_at_any_concentration,
                               labels_are_drawn_with_the_chances_that_the_story_gives, NULL});
}

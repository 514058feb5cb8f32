#include <math.h>
#include <stdlib.h>

#include "data/hypergraph.h"
#include "data/partition.h"
#include "support/fixtures.h"

typedef struct {
    hsbm_context *context;
    hsbm_params *params;
    hsbm_hypergraph *graph;
    hsbm_partition *truth;
} sample;

static sample model(int32_t k)
{
    sample self = {.context = fixture_context(2)};
    assert_ok(self.context, hsbm_params_new(self.context, k, &self.params));
    return self;
}

static void set_rates(sample *self, int32_t order, double a, double b)
{
    assert_ok(self->context, hsbm_params_set_order(self->context, self->params, order, a, b));
}

static void set_degree(sample *self, int32_t order, double degree, double fidelity, double purity)
{
    assert_ok(self->context, hsbm_params_set_order_by_degree(self->context, self->params, order,
                                                             degree, fidelity, purity));
}

static hsbm_status draw(sample *self, int32_t n, const double *activities, uint64_t seed)
{
    hsbm_hypergraph_free(self->graph);
    hsbm_partition_free(self->truth);
    self->graph = NULL;
    self->truth = NULL;
    hsbm_options *options = fixture_options(self->context, HSBM_RECIPE_AUTO, seed);
    hsbm_status status = hsbm_sample(self->context, self->params, n, activities, activities ? n : 0,
                                     options, &self->graph, &self->truth);
    hsbm_options_free(options);
    return status;
}

static void finish(sample *self)
{
    hsbm_hypergraph_free(self->graph);
    hsbm_partition_free(self->truth);
    hsbm_params_free(self->params);
    hsbm_context_free(self->context);
}

static double choose(double n, int32_t m)
{
    return m == 0 ? 1 : choose(n - 1, m - 1) * n / m;
}

static bool is_inside(const sample *self, int64_t edge)
{
    const int32_t *pins = self->graph->pins + self->graph->offsets[edge];
    bool inside = true;
    for (int32_t i = 1; i < hsbmi_edge_size(self->graph, edge); i++) {
        inside &= self->truth->labels[pins[i]] == self->truth->labels[pins[0]];
    }
    return inside;
}

static double count_edges(const sample *self, int32_t order, bool inside)
{
    int64_t count = 0;
    for (int64_t edge = 0; edge < self->graph->edge_count; edge++) {
        count += hsbmi_edge_size(self->graph, edge) == order && is_inside(self, edge) == inside;
    }
    return (double)count;
}

/* Within five standard deviations, so exactly at probabilities 0 and 1. */
#define assert_binomial(count, trials, p)                                                          \
    ck_assert_double_eq_tol(count, (trials) * (p), 5 * sqrt((trials) * (p) * (1 - (p))) + 1e-6)

/* `sizes` ends with 0. */
static void assert_edge_counts(const sample *self, int32_t order, const int32_t *sizes)
{
    int32_t n = self->graph->vertex_count;
    double inside_sets = 0;
    for (int32_t t = 0; sizes[t] > 0; t++) {
        inside_sets += choose(sizes[t], order);
    }
    double p = hsbm_params_a(self->params, order) / choose(n, order - 1);
    double q = hsbm_params_b(self->params, order) / choose(n, order - 1);
    assert_binomial(count_edges(self, order, true), inside_sets, p);
    assert_binomial(count_edges(self, order, false), choose(n, order) - inside_sets, q);
}

enum {
    TINY = 8,
    SEEDS = 1500
};

/* Counts each hyperedge by its set of vertices and by whether it lies inside a block. */
static void tally_sets(const sample *self, int32_t present[2][1 << TINY],
                       int32_t possible[2][1 << TINY])
{
    bool seen[1 << TINY] = {false};
    int repeats = 0;
    for (int64_t edge = 0; edge < self->graph->edge_count; edge++) {
        unsigned set = 0;
        for (int64_t pin = self->graph->offsets[edge]; pin < self->graph->offsets[edge + 1];
             pin++) {
            set |= 1U << self->graph->pins[pin];
        }
        repeats += seen[set];
        seen[set] = true;
    }
    ck_assert_int_eq(repeats, 0);
    unsigned block = 0;
    for (int v = 0; v < TINY; v++) {
        block |= (unsigned)self->truth->labels[v] << v;
    }
    for (unsigned set = 0; set < 1U << TINY; set++) {
        bool inside = (set & block) == 0 || (set & ~block) == 0;
        possible[inside][set]++;
        present[inside][set] += seen[set];
    }
}

START_TEST(every_set_has_its_probability_and_occurs_at_most_once)
{
    /* Outside and inside, by order: rare and frequent ones are drawn in different ways. */
    const double chances[][2] = {{0.3, 0.6}, {0.1, 0.9}, {0.6, 0.7}, {0.45, 0.45}, {0, 0}};
    static int32_t present[2][1 << TINY];
    static int32_t possible[2][1 << TINY];
    sample self = model(2);
    for (int32_t m = 2; m <= 5; m++) {
        double sets = choose(TINY, m - 1);
        set_rates(&self, m, chances[m - 2][1] * sets, chances[m - 2][0] * sets);
    }
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        assert_ok(self.context, draw(&self, TINY, NULL, seed));
        tally_sets(&self, present, possible);
    }
    for (unsigned set = 0; set < 1U << TINY; set++) {
        int size = __builtin_popcount(set);
        const double *chance = chances[size >= 2 && size <= 5 ? size - 2 : 4];
        assert_binomial(present[0][set], possible[0][set], chance[0]);
        assert_binomial(present[1][set], possible[1][set], chance[1]);
    }
    /* Two vertices share a block of 4 out of 8 with chance 3/7. */
    assert_binomial(possible[1][3], SEEDS, 3.0 / 7);
    finish(&self);
}
END_TEST

START_TEST(probabilities_0_and_1_give_no_set_and_every_set)
{
    sample self = model(3);
    set_rates(&self, 2, 30, 30);
    set_rates(&self, 3, choose(30, 2), 0);
    set_rates(&self, 4, 0, 0);
    set_rates(&self, 5, choose(30, 4), 100);
    set_rates(&self, 30, 30, 30);
    assert_ok(self.context, draw(&self, 30, NULL, 1));
    for (int32_t i = 0; i < 5; i++) {
        assert_edge_counts(&self, hsbm_params_order_at(self.params, i), (int32_t[]){10, 10, 10, 0});
    }
    finish(&self);
}
END_TEST

START_TEST(counts_hold_where_the_pairs_of_a_block_exceed_31_bits)
{
    sample self = model(2);
    set_rates(&self, 2, 6, 1);
    set_rates(&self, 3, 8, 1);
    assert_ok(self.context, draw(&self, 2 * 46342, NULL, 1));
    assert_edge_counts(&self, 2, (int32_t[]){46342, 46342, 0});
    assert_edge_counts(&self, 3, (int32_t[]){46342, 46342, 0});
    finish(&self);
}
END_TEST

START_TEST(counts_hold_where_the_sets_exceed_64_bits)
{
    sample self = model(3);
    set_rates(&self, 5, 200, 2);
    set_rates(&self, 40, 1e19, 3);
    assert_ok(self.context, draw(&self, 30000, NULL, 1));
    assert_edge_counts(&self, 5, (int32_t[]){10000, 10000, 10000, 0});
    assert_edge_counts(&self, 40, (int32_t[]){10000, 10000, 10000, 0});
    finish(&self);
}
END_TEST

START_TEST(an_order_whose_a_overflows_is_drawn)
{
    const int32_t n = 200000;
    sample self = model(4);
    set_degree(&self, 600, 2, 0.9, 1);
    ck_assert(isinf(hsbm_params_a(self.params, 600)));
    assert_ok(self.context, draw(&self, n, NULL, 1));
    double inside = 1.8 * (n / 4.0 - 599) * 4 / 600;
    for (int32_t i = 0; i < 599; i++) {
        inside *= (n - 4.0 * i) / (n - i);
    }
    ck_assert_double_eq_tol(count_edges(&self, 600, true), inside, 5 * sqrt(inside));
    ck_assert_double_eq_tol(count_edges(&self, 600, false), 0.2 * n / 600, 5 * sqrt(0.2 * n / 600));
    finish(&self);
}
END_TEST

/* The mean entry of the adjacency matrix within blocks, and across them, for equal blocks. */
static void mean_entries(const sample *self, double *within, double *across)
{
    const hsbm_hypergraph *graph = self->graph;
    double pairs[2] = {0, 0};
    for (int64_t edge = 0; edge < graph->edge_count; edge++) {
        for (int64_t i = graph->offsets[edge]; i < graph->offsets[edge + 1]; i++) {
            for (int64_t j = graph->offsets[edge]; j < i; j++) {
                pairs[self->truth->labels[graph->pins[i]] == self->truth->labels[graph->pins[j]]]++;
            }
        }
    }
    double same = self->truth->k * choose((double)graph->vertex_count / self->truth->k, 2);
    *within = pairs[1] / same;
    *across = pairs[0] / (choose(graph->vertex_count, 2) - same);
}

START_TEST(the_mean_entries_are_alpha_and_beta)
{
    sample self = model(3);
    set_rates(&self, 2, 30, 3);
    set_rates(&self, 3, 90, 9);
    set_rates(&self, 4, 20, 18);
    assert_ok(self.context, draw(&self, 9000, NULL, 1));
    double entries[2];
    mean_entries(&self, &entries[0], &entries[1]);
    for (int32_t i = 0; i < 2; i++) {
        double expected = 0;
        assert_ok(self.context, hsbm_theory(self.context, self.params, 9000, NULL,
                                            HSBM_QUANTITY_ALPHA + i, &expected));
        ck_assert_double_eq_tol(entries[i] / expected, 1, 0.015);
    }
    finish(&self);
}
END_TEST

START_TEST(blocks_follow_their_shares_and_are_shuffled)
{
    const int32_t sizes[] = {2000, 4000, 14000, 0};
    sample self = model(3);
    assert_ok(self.context,
              hsbm_params_set_shares(self.context, self.params, (double[]){1, 2, 7}, 3));
    set_rates(&self, 2, 9, 1);
    set_degree(&self, 3, 4, 0.5, 1);
    assert_ok(self.context, draw(&self, 20000, NULL, 1));
    int32_t counts[2][3] = {{0}};
    for (int32_t v = 0; v < 20000; v++) {
        counts[v < 10000][self.truth->labels[v]]++;
    }
    for (int32_t t = 0; t < 3; t++) {
        ck_assert_int_eq(counts[0][t] + counts[1][t], sizes[t]);
        assert_binomial(counts[0][t], sizes[t], 0.5);
    }
    assert_edge_counts(&self, 2, sizes);
    assert_edge_counts(&self, 3, sizes);
    finish(&self);
}
END_TEST

START_TEST(purity_mixes_members_from_anywhere_into_a_home_hyperedge)
{
    sample self = model(4);
    set_degree(&self, 6, 10, 0.8, 0.5);
    assert_ok(self.context, draw(&self, 20000, NULL, 1));
    ck_assert_double_eq_tol(self.graph->edge_count, 20000 * 10 / 6.0, 900);
    ck_assert_int_eq(self.graph->offsets[self.graph->edge_count], 6 * self.graph->edge_count);
    /* A pair shares its home with chance 0.8 * 0.5^2 = 0.2, and else meets by chance. */
    double within = 0;
    double across = 0;
    mean_entries(&self, &within, &across);
    ck_assert_double_eq_tol(within / across, (0.2 * 4 + 0.8) / 0.8, 0.04);
    finish(&self);
}
END_TEST

START_TEST(degrees_follow_the_activities)
{
    enum {
        N = 9000
    };
    static double activities[N];
    for (int32_t v = 0; v < N; v++) {
        activities[v] = pow(3, v % 3);
    }
    sample self = model(3);
    assert_ok(self.context,
              hsbm_params_set_shares(self.context, self.params, (double[]){1, 1, 2}, 3));
    set_degree(&self, 3, 13, 0.6, 1);
    assert_ok(self.context, draw(&self, N, activities, 1));
    double pins[3] = {0};
    double total = (double)self.graph->offsets[self.graph->edge_count];
    for (int64_t pin = 0; pin < self.graph->offsets[self.graph->edge_count]; pin++) {
        pins[self.graph->pins[pin] % 3]++;
    }
    for (int32_t level = 0; level < 3; level++) {
        assert_binomial(pins[level], total, activities[level] / 13);
    }
    ck_assert_double_eq_tol(count_edges(&self, 3, true) / (total / 3), 0.6 + 0.4 * 10 / 64, 0.012);
    finish(&self);
}
END_TEST

static bool are_equal(const hsbm_hypergraph *first, const hsbm_hypergraph *second)
{
    int64_t pins = hsbm_hypergraph_pin_count(first);
    return pins == hsbm_hypergraph_pin_count(second) &&
           memcmp(first->pins, second->pins, (size_t)pins * sizeof *first->pins) == 0;
}

START_TEST(the_seed_decides_the_sample_and_the_thread_count_does_not)
{
    sample self = model(3);
    set_degree(&self, 2, 8, 0.5, 1);
    set_degree(&self, 4, 6, 0.5, 0.7);
    hsbm_hypergraph *first = fixture_planted(self.context, self.params, 20000, 1, NULL);
    for (int32_t threads = 1; threads <= 5; threads += 4) {
        assert_ok(self.context, hsbm_context_set_threads(self.context, threads));
        assert_ok(self.context, draw(&self, 20000, NULL, 1));
        ck_assert(are_equal(first, self.graph));
    }
    assert_ok(self.context, draw(&self, 20000, NULL, 2));
    ck_assert(!are_equal(first, self.graph));
    hsbm_hypergraph_free(first);
    finish(&self);
}
END_TEST

START_TEST(a_model_that_cannot_be_drawn_is_refused_with_its_cause)
{
    sample self = model(2);
    set_rates(&self, 3, 7, 1);
    assert_refused(self.context, draw(&self, 1, NULL, 1), "at least k");
    assert_refused(self.context, draw(&self, 2, NULL, 1), "order 3 needs");
    assert_refused(self.context, draw(&self, 4, NULL, 1), "C(4, 2) is 1.166666667");
    assert_refused(self.context, draw(&self, 4, (double[]){1, 1, NAN, 1}, 1), "activities[2]");
    assert_refused(self.context, draw(&self, 4, (double[]){1, 0, 1, 1}, 1), "activities[1]");
    set_degree(&self, 3, 30, 1, 1);
    assert_refused(self.context, draw(&self, 4, (double[]){1, 1, 1, 1}, 1), "distinct members");
    ck_assert_int_eq(draw(&self, 1000000000, NULL, 1), HSBM_ERROR_LIMIT);
    assert_ok(self.context,
              hsbm_params_set_shares(self.context, self.params, (double[]){1, 999}, 2));
    assert_refused(self.context, draw(&self, 100, NULL, 1), "block 0 has share 0.001");
    ck_assert_ptr_null(self.graph);
    ck_assert_ptr_null(self.truth);
    finish(&self);
}
END_TEST

Suite *test_suite(void)
{
    return fixture_suite(
        "sample",
        (const TTest *[]){
            every_set_has_its_probability_and_occurs_at_most_once,
            probabilities_0_and_1_give_no_set_and_every_set,
            counts_hold_where_the_pairs_of_a_block_exceed_31_bits,
            counts_hold_where_the_sets_exceed_64_bits, an_order_whose_a_overflows_is_drawn,
            the_mean_entries_are_alpha_and_beta, blocks_follow_their_shares_and_are_shuffled,
            purity_mixes_members_from_anywhere_into_a_home_hyperedge, degrees_follow_the_activities,
            the_seed_decides_the_sample_and_the_thread_count_does_not,
            a_model_that_cannot_be_drawn_is_refused_with_its_cause, NULL});
}

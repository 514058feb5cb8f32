/* On a tree belief propagation is exact, so it must agree with a sum over every labelling. */
#include <math.h>
#include <stdlib.h>

#include "fit/model.h"
#include "fit/rig.h"

enum {
    MOST_VERTICES = 16,
    MOST_K = 20,
    SWEEPS = 8
};

/* Each hyperedge shares one vertex with those before it. The sizes end with 0. */
static edge_list tree_of(const int32_t *sizes, uint64_t *state)
{
    edge_list list = edge_list_new(1);
    for (; *sizes; sizes++) {
        int32_t pins[MOST_VERTICES] = {fixture_random(state, list.vertex_count)};
        for (int32_t j = 1; j < *sizes; j++) {
            pins[j] = list.vertex_count++;
        }
        edge_list_add(&list, (listed_edge){pins, *sizes, 1});
    }
    return list;
}

/* How much likelier the model makes these members than chance does. */
static double likelihood_ratio(const rig *model, listed_edge edge, const int32_t *labels)
{
    double ratio = 1 - model->rho;
    for (int32_t home = 0; home < model->k; home++) {
        double term = model->rho * model->volumes[home];
        double at_home = 1 - model->eta + model->eta / model->volumes[home];
        for (int32_t j = 0; j < edge.size; j++) {
            term *= labels[edge.pins[j]] == home ? at_home : 1 - model->eta;
        }
        ratio += term;
    }
    return ratio;
}

/* The field acts once on each pin. */
static void fill_priors(const rig *model, double priors[][MOST_K])
{
    const edge_list *edges = model->edges;
    for (int32_t t = 0; t < model->k; t++) {
        for (int32_t v = 0; v < edges->vertex_count; v++) {
            priors[v][t] =
                model->shares[t] * exp2(model->evidence[v * model->k + t] / HSBMI_LOG_UNITS);
        }
        for (int64_t pin = 0; pin < edges->offsets[edges->count]; pin++) {
            priors[edges->pins[pin]][t] *= exp2(-model->field[t] / HSBMI_LOG_UNITS);
        }
    }
}

/* Gives the total weight, and adds that of each label of each vertex to `weights`. */
static double enumerate(const rig *model, double *weights)
{
    const edge_list *edges = model->edges;
    double priors[MOST_VERTICES][MOST_K] = {{0}};
    fill_priors(model, priors);
    int32_t labels[MOST_VERTICES] = {0};
    double total = 0;
    for (int32_t carry = 0; carry < edges->vertex_count;) {
        double weight = 1;
        for (int32_t v = 0; v < edges->vertex_count; v++) {
            weight *= priors[v][labels[v]];
        }
        for (int64_t e = 0; e < edges->count; e++) {
            weight *= likelihood_ratio(model, edge_list_at(edges, e), labels);
        }
        total += weight;
        for (int32_t v = 0; v < edges->vertex_count; v++) {
            weights[v * model->k + labels[v]] += weight;
        }
        for (carry = 0; carry < edges->vertex_count && ++labels[carry] == model->k; carry++) {
            labels[carry] = 0;
        }
    }
    return total;
}

/* Vertex 0 has a known label, and the others have leanings. */
static rig *rig_on_tree(const edge_list *tree, int32_t k, double rho, double eta)
{
    rig *model = rig_new(tree, k, rho, eta);
    uint64_t state = 1;
    for (int32_t t = 0; t < k; t++) {
        rig_add_evidence(model, 0, t, t == k - 1 ? 0 : HSBMI_RULED_OUT);
        for (int32_t v = 1; v < tree->vertex_count; v++) {
            rig_add_evidence(model, v, t, 2 * HSBMI_LOG_UNITS * fixture_uniform(&state));
        }
    }
    return model;
}

static void assert_exact(int32_t k, const int32_t *sizes)
{
    static const double rates[][2] = {{0.7, 1 - HSBMI_LEAST_STRAY}, {0.9, 0.6}};
    uint64_t state = k;
    for (int i = 0; i < COUNT_OF(rates); i++) {
        edge_list tree = tree_of(sizes, &state);
        double weights[MOST_VERTICES * MOST_K] = {0};
        double total = 0;
        for (int variant = 0; variant < VARIANT_COUNT; variant++) {
            rig *model = rig_on_tree(&tree, k, rates[i][0], rates[i][1]);
            total = variant == 0 ? enumerate(model, weights) : total;
            for (int sweep = 0; sweep < SWEEPS; sweep++) {
                rig_propagate(model, variant, 0);
            }
            float beliefs[MOST_VERTICES * MOST_K];
            double evidence =
                rig_believe(model, variant, beliefs) + model->tallies[HSBMI_TALLY_EVIDENCE][0];
            /* Each message is rounded to half a unit, which is 0.034%. */
            ck_assert_double_eq_tol(evidence, log2(total), 3e-3);
            for (int32_t cell = 0; cell < tree.vertex_count * k; cell++) {
                double marginal = weights[cell] / total;
                ck_assert_double_eq_tol(beliefs[cell], marginal, 2e-3 * marginal + 1e-9);
            }
            rig_free(model);
        }
        edge_list_free(&tree);
    }
}

START_TEST(two_blocks_are_exact)
{
    assert_exact(2, (const int32_t[]){2, 3, 2, 4, 3, 2, 2, 3, 0});
    assert_exact(2, (const int32_t[]){3, 11, 2, 3, 0});
}
END_TEST

START_TEST(three_blocks_are_exact)
{
    assert_exact(3, (const int32_t[]){3, 2, 4, 2, 3, 0});
    assert_exact(3, (const int32_t[]){2, 9, 2, 0});
}
END_TEST

START_TEST(five_blocks_are_exact)
{
    assert_exact(5, (const int32_t[]){3, 2, 2, 3, 0});
}
END_TEST

START_TEST(twelve_blocks_are_exact)
{
    assert_exact(12, (const int32_t[]){2, 3, 2, 0});
}
END_TEST

START_TEST(twenty_blocks_are_exact)
{
    assert_exact(20, (const int32_t[]){3, 2, 0});
}
END_TEST

Suite *test_suite(void)
{
    return fixture_suite("propagation on trees",
                         (const TTest *const[]){two_blocks_are_exact, three_blocks_are_exact,
                                                five_blocks_are_exact, twelve_blocks_are_exact,
                                                twenty_blocks_are_exact, NULL});
}

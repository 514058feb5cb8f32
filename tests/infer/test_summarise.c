/* The summary of a posterior, against the information that it is meant to raise. */
#include <math.h>
#include <stdlib.h>

#include "core/memory.h"
#include "data/partition.h"
#include "infer/kernels.h"
#include "infer/summarise.h"
#include "support/edge_list.h"
#include "support/variants.h"

enum {
    /* A path, and then one pair apart from it. */
    PATH = 600,
    VERTICES = PATH + 2,
    MOST_K = 19,
    SPAN = 24
};

typedef struct {
    int32_t k;
    int32_t labels[VERTICES];
    double chances[VERTICES][MOST_K];
    double shares[MOST_K];
} posterior;

static void label_by_likeliest(posterior *self)
{
    for (int32_t v = 0; v < VERTICES; v++) {
        self->labels[v] = 0;
        for (int32_t t = 0; t < self->k; t++) {
            self->shares[t] += self->chances[v][t] / VERTICES;
            if (self->chances[v][t] > self->chances[v][self->labels[v]]) {
                self->labels[v] = t;
            }
        }
    }
}

/* Unequal blocks, and vertices that range from sure to clueless. */
static posterior *random_posterior(int32_t k, uint64_t seed)
{
    posterior *self = fixture_array(1, sizeof *self);
    self->k = k;
    for (int32_t v = 0; v < VERTICES; v++) {
        double sharpness = 1 + 4 * (v % 3) * (v % 3);
        double total = 0;
        for (int32_t t = 0; t < k; t++) {
            self->chances[v][t] = exp(sharpness * fixture_uniform(&seed)) / (1 + t);
            total += self->chances[v][t];
        }
        for (int32_t t = 0; t < k; t++) {
            self->chances[v][t] /= total;
        }
    }
    label_by_likeliest(self);
    return self;
}

static hsbm_partition *partition_of(hsbm_context *context, const posterior *from)
{
    hsbm_partition *made = NULL;
    assert_ok(context, hsbm_partition_new(context, from->k, from->labels, VERTICES, &made));
    assert_ok(context, hsbm_params_new(context, from->k, &made->params));
    assert_ok(context, hsbm_params_set_shares(context, made->params, from->shares, from->k));
    made->stored = from->k;
    made->probabilities = hsbmi_alloc(context, VERTICES, from->k * sizeof(float));
    ck_assert_ptr_nonnull(made->probabilities);
    for (int32_t cell = 0; cell < VERTICES * from->k; cell++) {
        made->probabilities[cell] = (float)from->chances[cell / from->k][cell % from->k];
    }
    return made;
}

static posterior *summary_of(const posterior *before)
{
    hsbm_context *context = fixture_context(1);
    edge_list edges = edge_list_new(VERTICES);
    for (int32_t v = 1; v < VERTICES; v += v == PATH - 1 ? 2 : 1) {
        edge_list_add(&edges, (listed_edge){(int32_t[]){v - 1, v}, 2, 1});
    }
    hsbm_hypergraph *graph = edge_list_graph(context, &edges);
    hsbmi_layout *layout = NULL;
    assert_ok(context, hsbmi_layout_new(context, graph, NULL, &layout));
    hsbm_partition *result = partition_of(context, before);
    assert_ok(context,
              hsbmi_summarise_posterior(&(hsbmi_problem){context, .layout = layout}, result));
    posterior *after = fixture_array(1, sizeof *after);
    after->k = result->k;
    for (int32_t v = 0; v < VERTICES; v++) {
        after->labels[v] = result->labels[v];
        for (int32_t t = 0; t < result->k; t++) {
            after->chances[v][t] = result->probabilities[v * result->stored + t];
            after->shares[t] = hsbm_params_share(result->params, t);
        }
    }
    hsbm_partition_free(result);
    hsbmi_layout_free(layout);
    hsbm_hypergraph_free(graph);
    edge_list_free(&edges);
    hsbm_context_free(context);
    return after;
}

/* 2 I / (H + H'), over the path. */
static double information(const posterior *truth, const int32_t *labels)
{
    double joint[MOST_K][MOST_K] = {0};
    double by_label[MOST_K] = {0};
    double by_block[MOST_K] = {0};
    for (int32_t v = 0; v < PATH; v++) {
        for (int32_t t = 0; t < truth->k; t++) {
            joint[labels[v]][t] += truth->chances[v][t] / PATH;
            by_label[labels[v]] += truth->chances[v][t] / PATH;
            by_block[t] += truth->chances[v][t] / PATH;
        }
    }
    double mutual = 0;
    double entropies = 0;
    for (int32_t s = 0; s < truth->k; s++) {
        for (int32_t t = 0; t < truth->k && by_label[s] > 0; t++) {
            mutual += joint[s][t] * log(joint[s][t] / by_label[s] / by_block[t]);
            entropies -= joint[s][t] * log(by_label[s] * by_block[t]);
        }
    }
    return 2 * mutual / entropies;
}

START_TEST(the_summary_holds_more_information_than_the_likeliest_blocks)
{
    for (int32_t k = 2; k <= MOST_K; k++) {
        posterior *before = random_posterior(k, k);
        posterior *after = summary_of(before);
        ck_assert_double_gt(information(before, after->labels),
                            information(before, before->labels));
        for (int32_t v = 0; v < VERTICES && after->k == k; v++) {
            if (v >= PATH || before->chances[v][before->labels[v]] > 0.9) {
                ck_assert_int_eq(after->labels[v], before->labels[v]);
            }
        }
        free(before);
        free(after);
    }
}
END_TEST

/* Block 1 is nowhere more than barely likelier than block 2. */
START_TEST(a_block_that_no_vertex_stands_for_joins_its_twin)
{
    posterior *before = fixture_array(1, sizeof *before);
    before->k = 3;
    for (int32_t v = 0; v < VERTICES; v++) {
        double twin = v % 20 == 0 ? 0.5 : 0.48;
        before->chances[v][0] = v % 2 ? 0.98 : 0.02;
        before->chances[v][1] = v % 2 ? 0.01 : twin;
        before->chances[v][2] = v % 2 ? 0.01 : 0.98 - twin;
    }
    before->chances[PATH][1] = 0.01;
    before->chances[PATH][2] = 0.97;
    label_by_likeliest(before);
    ck_assert_int_eq(before->labels[20], 1);
    posterior *after = summary_of(before);
    ck_assert_int_eq(after->k, 2);
    for (int32_t v = 0; v < VERTICES; v++) {
        ck_assert_int_eq(after->labels[v], 1 - v % 2);
        ck_assert_double_eq_tol(after->chances[v][after->labels[v]], 0.98, 1e-6);
    }
    ck_assert_double_eq_tol(after->shares[1], 0.5, 1e-6);
    free(before);
    free(after);
}
END_TEST

static void check_choices(int32_t k, int variant)
{
    uint64_t state = k;
    int32_t span = hsbmi_whole_vectors(k);
    float worths[MOST_K * SPAN];
    float chances[VERTICES * MOST_K];
    int32_t vertices[VERTICES];
    int32_t chosen[VERTICES];
    for (int32_t cell = 0; cell < k * span; cell++) {
        worths[cell] = cell % span < k ? (float)fixture_uniform(&state) : HSBMI_RULED_OUT;
    }
    for (int32_t cell = 0; cell < VERTICES * k; cell++) {
        chances[cell] = (float)pow(fixture_uniform(&state), 4);
        vertices[cell / k] = VERTICES - 1 - cell / k;
    }
    hsbmi_choose_job job = {chances, k, worths, vertices, chosen};
    KERNEL_VARIANT(hsbmi_choose, variant)(&job, (hsbmi_task){.end = VERTICES});
    for (int32_t i = 0; i < VERTICES; i++) {
        double totals[MOST_K] = {0};
        double best = -INFINITY;
        for (int32_t label = 0; label < k; label++) {
            for (int32_t t = 0; t < k; t++) {
                totals[label] += (double)chances[vertices[i] * k + t] * worths[t * span + label];
            }
            best = fmax(best, totals[label]);
        }
        ck_assert(chosen[i] >= 0 && chosen[i] < k);
        ck_assert_double_eq_tol(totals[chosen[i]], best, 1e-5);
    }
}

START_TEST(a_vertex_gets_the_label_that_is_worth_most)
{
    for (int32_t k = 2; k <= MOST_K; k++) {
        for (int variant = 0; variant < VARIANT_COUNT; variant++) {
            check_choices(k, variant);
        }
    }
}
END_TEST

Suite *test_suite(void)
{
    return fixture_suite(
        "the summary of a posterior",
        (const TTest *const[]){the_summary_holds_more_information_than_the_likeliest_blocks,
                               a_block_that_no_vertex_stands_for_joins_its_twin,
                               a_vertex_gets_the_label_that_is_worth_most, NULL});
}

#include <math.h>
#include <stdbool.h>
#include <stdlib.h>

#include "describe/scene.h"

enum {
    FACTS = HSBM_FACT_STABILITY + 1,
    MOST_BLOCKS = 40,
    MOST_VERTICES = 60
};

typedef struct {
    double of[FACTS][MOST_BLOCKS];
    int32_t typical[MOST_BLOCKS * 12];
} facts;

static facts describe(hsbm_context *context, const hsbm_hypergraph *graph,
                      const hsbm_partition *partition, int32_t per_block)
{
    int32_t k = hsbm_partition_k(partition);
    hsbm_description *description = NULL;
    assert_ok(context, hsbm_describe_blocks(context, graph, partition, &description));
    facts found = {0};
    for (hsbm_fact fact = 0; fact < FACTS; fact++) {
        assert_ok(context,
                  hsbm_description_copy_fact(context, description, fact, found.of[fact], k));
    }
    assert_ok(context, hsbm_description_copy_typical(context, description, per_block, found.typical,
                                                     k * per_block));
    hsbm_description_free(description);
    return found;
}

static void assert_near(double actual, double expected)
{
    ck_assert_msg(isnan(expected) ? isnan(actual) : fabs(actual - expected) < 1e-9, "%g is not %g",
                  actual, expected);
}

START_TEST(a_small_case_has_the_facts_worked_out_by_hand)
{
    hsbm_context *context = fixture_context(1);
    edge_list list = edge_list_new(7);
    edge_list_add(&list, (listed_edge){(int32_t[]){0, 1, 2}, 3, 2});
    edge_list_add(&list, (listed_edge){(int32_t[]){1, 2, 3}, 3, 1});
    edge_list_add(&list, (listed_edge){(int32_t[]){3, 4}, 2, 0.5});
    edge_list_add(&list, (listed_edge){(int32_t[]){5, 6}, 2, 1});
    edge_list_add(&list, (listed_edge){(int32_t[]){4, 5}, 2, 0});
    edge_list_add(&list, (listed_edge){(int32_t[]){0}, 1, 9});
    hsbm_hypergraph *graph = edge_list_graph(context, &list);
    hsbm_partition *partition = NULL;
    assert_ok(context,
              hsbm_partition_new(context, 3, (int32_t[]){0, 0, 0, 2, 2, 2, -1}, 7, &partition));
    facts found = describe(context, graph, partition, 4);
    /* All the pins weigh 12. */
    const double expected[3][FACTS] = {{3, -1, 8, 7, 64 / 12.0, 1 / 4.0, 2, 1, 3, NAN},
                                       {0, -1, 0, 0, 0, NAN, 0, 0, 0, NAN},
                                       {3, -1, 3, 1, 9 / 12.0, 2 / 3.0, 0.5, 2, 2, NAN}};
    for (int i = 0; i < 3 * FACTS; i++) {
        assert_near(found.of[i % FACTS][i / FACTS], expected[i / FACTS][i % FACTS]);
    }
    const int32_t typical[] = {0, 1, 2, -1, -1, -1, -1, -1, 4, 3, 5, -1};
    assert_same_bytes(found.typical, typical, sizeof typical);
    hsbm_partition_free(partition);
    hsbm_hypergraph_free(graph);
    edge_list_free(&list);
    hsbm_context_free(context);
}
END_TEST

/* The weight that each vertex spreads over each other one. */
typedef struct {
    double to[MOST_VERTICES][MOST_VERTICES], total;
    double weights[MOST_VERTICES], insides[MOST_VERTICES];
} matrix;

static void add_pairs(listed_edge edge, const int32_t *labels, matrix *ties, facts *expected)
{
    bool enclosed = edge.size > 1 && labels[edge.pins[0]] >= 0;
    for (int32_t i = 0; i < edge.size * edge.size; i++) {
        int32_t one = edge.pins[i / edge.size];
        int32_t other = edge.pins[i % edge.size];
        double tie = one == other ? 0 : edge.weight / (edge.size - 1);
        ties->to[one][other] += tie;
        ties->weights[one] += tie;
        ties->insides[one] += labels[one] == labels[other] ? tie : 0;
        ties->total += tie;
        enclosed &= labels[one] == labels[other];
    }
    if (enclosed) {
        expected->of[HSBM_FACT_ENCLOSED][labels[edge.pins[0]]] += edge.weight;
    }
}

static int visit(const matrix *ties, const int32_t *labels, int32_t vertex, bool *seen)
{
    int size = 1;
    seen[vertex] = true;
    for (int32_t other = 0; other < MOST_VERTICES; other++) {
        if (ties->to[vertex][other] > 0 && labels[other] == labels[vertex] && !seen[other]) {
            size += visit(ties, labels, other, seen);
        }
    }
    return size;
}

static void check_block(const matrix *ties, const int32_t *labels, int32_t block,
                        const facts *found)
{
    double sums[FACTS] = {0};
    bool seen[MOST_VERTICES] = {0};
    for (int32_t vertex = 0; vertex < MOST_VERTICES; vertex++) {
        if (labels[vertex] == block) {
            int piece = seen[vertex] ? 0 : visit(ties, labels, vertex, seen);
            sums[HSBM_FACT_SIZE]++;
            sums[HSBM_FACT_WEIGHT] += ties->weights[vertex];
            sums[HSBM_FACT_INSIDE] += ties->insides[vertex];
            sums[HSBM_FACT_PIECES] += piece > 0;
            sums[HSBM_FACT_LARGEST_PIECE] = fmax(sums[HSBM_FACT_LARGEST_PIECE], piece);
        }
    }
    double weight = sums[HSBM_FACT_WEIGHT];
    double lesser = fmin(weight, ties->total - weight);
    sums[HSBM_FACT_BY_CHANCE] = weight * weight / ties->total;
    sums[HSBM_FACT_CONDUCTANCE] = lesser > 1e-9 ? (weight - sums[HSBM_FACT_INSIDE]) / lesser : NAN;
    sums[HSBM_FACT_PARENT] = -1;
    for (hsbm_fact fact = 0; fact < HSBM_FACT_STABILITY; fact++) {
        if (fact != HSBM_FACT_ENCLOSED) {
            assert_near(found->of[fact][block], sums[fact]);
        }
    }
    /* No member stands more standard deviations above chance than the most typical. */
    double best = -INFINITY;
    double chosen = -INFINITY;
    for (int32_t vertex = 0; vertex < MOST_VERTICES; vertex++) {
        double own = ties->weights[vertex];
        if (labels[vertex] == block && own > 0) {
            double excess = (ties->insides[vertex] - own * weight / ties->total) / sqrt(own);
            best = fmax(best, excess);
            chosen = vertex == found->typical[block * 12] ? excess : chosen;
        }
    }
    ck_assert(chosen >= best - 1e-3 && found->typical[block * 12 + 10] == -1);
}

START_TEST(random_cases_agree_with_a_dense_matrix)
{
    hsbm_context *context = fixture_context(2);
    for (uint64_t seed = 1; seed <= 40; seed++) {
        uint64_t state = seed;
        int32_t k = 1 + fixture_random(&state, seed % 2 ? 3 : MOST_BLOCKS);
        int32_t labels[MOST_VERTICES];
        for (int32_t vertex = 0; vertex < MOST_VERTICES; vertex++) {
            labels[vertex] = fixture_random(&state, k + 1) - 1;
        }
        edge_list list = edge_list_new(MOST_VERTICES);
        for (int32_t size = 1; size < 12; size += size / 2 + 1) {
            edge_list_add_random(&list, &state, 1 + fixture_random(&state, 25), size, 4);
        }
        list.weights[fixture_random(&state, (int32_t)list.count)] = 0;
        hsbm_hypergraph *graph = edge_list_graph(context, &list);
        hsbm_partition *partition = NULL;
        assert_ok(context, hsbm_partition_new(context, k, labels, MOST_VERTICES, &partition));
        facts found = describe(context, graph, partition, 12);
        facts expected = {0};
        matrix ties = {0};
        for (int64_t edge = 0; edge < list.count; edge++) {
            add_pairs(edge_list_at(&list, edge), labels, &ties, &expected);
        }
        for (int32_t block = 0; block < k; block++) {
            check_block(&ties, labels, block, &found);
            assert_near(found.of[HSBM_FACT_ENCLOSED][block],
                        expected.of[HSBM_FACT_ENCLOSED][block]);
        }
        hsbm_partition_free(partition);
        hsbm_hypergraph_free(graph);
        edge_list_free(&list);
    }
    hsbm_context_free(context);
}
END_TEST

START_TEST(a_hub_that_is_everywhere_is_not_typical)
{
    hsbm_context *context = fixture_context(1);
    hsbm_hypergraph *graph =
        fixture_graph(context, 7, "0 2 4; 0 2 6; 0 4 6; 2 4; 0 1 3; 0 3 5; 0 1 5; 1 3 5;");
    hsbm_partition *partition = cyclic_partition(context, 7, 2);
    facts found = describe(context, graph, partition, 4);
    assert_same_bytes(found.typical, ((int32_t[]){2, 4, 6, 0}), 4 * sizeof(int32_t));
    hsbm_partition_free(partition);
    hsbm_hypergraph_free(graph);
    hsbm_context_free(context);
}
END_TEST

Suite *test_suite(void)
{
    return fixture_suite("blocks",
                         (const TTest *[]){a_small_case_has_the_facts_worked_out_by_hand,
                                           random_cases_agree_with_a_dense_matrix,
                                           a_hub_that_is_everywhere_is_not_typical, NULL});
}

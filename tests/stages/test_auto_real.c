/* The recipe auto on hypergraphs that are made as real ones are, and not by its first model: words
 * in documents, tables of categories, and nearest neighbours. */
#include <math.h>
#include <stdbool.h>
#include <stdlib.h>

#include "stages/auto_trial.h"

/* Vertex v is in block v % k. */
static trial with_cyclic_truth(int32_t n, int32_t k, edge_list *list)
{
    trial t = trial_of_text((trial_model){n, .k = k}, "");
    int32_t *truth = fixture_array(n, sizeof *truth);
    for (int32_t v = 0; v < n; v++) {
        truth[v] = v % k;
    }
    t.truth = trial_partition(&t, k, truth);
    free(truth);
    trial_set_edges(&t, list);
    return t;
}

typedef struct {
    int32_t n, k, size, degree;
    double concentration;
} word_model;

static const word_model WORDS = {1800, 6, 90, 16, 2};

/* A member's block is that of a random earlier member, or by chance a fresh one. */
static trial words(word_model model, uint64_t state)
{
    edge_list list = edge_list_new(model.n);
    int32_t *pins = fixture_array(model.size, sizeof *pins);
    for (int32_t e = 0; e < model.n * model.degree / model.size; e++) {
        for (int32_t j = 0; j < model.size; j++) {
            double place = (fixture_uniform(&state) + 1) / 2 * (j + model.concentration);
            int32_t block =
                place < j ? pins[(int)place] % model.k : fixture_random(&state, model.k);
            pins[j] = fixture_random(&state, model.n / model.k) * model.k + block;
        }
        edge_list_add(&list, (listed_edge){pins, model.size, 1});
    }
    free(pins);
    return with_cyclic_truth(model.n, model.k, &list);
}

typedef struct {
    int32_t n, k, columns, values;
    int32_t typical_percent;
} table_model;

/* A hyperedge for each value of each column. A row mostly has the value typical of its block. */
static trial table(table_model model, uint64_t state)
{
    edge_list list = edge_list_new(model.n);
    int32_t *cells = fixture_array(model.n, sizeof *cells);
    int32_t *pins = fixture_array(model.n, sizeof *pins);
    for (int32_t column = 0; column < model.columns; column++) {
        for (int32_t v = 0; v < model.k; v++) {
            pins[v] = fixture_random(&state, model.values);
        }
        for (int32_t v = 0; v < model.n; v++) {
            bool typical = fixture_random(&state, 100) < model.typical_percent;
            cells[v] = typical ? pins[v % model.k] : fixture_random(&state, model.values);
        }
        for (int32_t value = 0; value < model.values; value++) {
            int32_t size = 0;
            for (int32_t v = 0; v < model.n; v++) {
                pins[size] = v;
                size += cells[v] == value;
            }
            edge_list_add(&list, (listed_edge){pins, size, 1});
        }
    }
    free(cells);
    free(pins);
    return with_cyclic_truth(model.n, model.k, &list);
}

START_TEST(hyperedges_with_several_homes_show_their_blocks)
{
    for (uint64_t seed = 1; seed <= 3; seed++) {
        trial t = words(WORDS, seed);
        for (int given = 0; given < 2; given++) {
            double accuracy = trial_cluster(&t, given ? WORDS.k : HSBM_FIND_K);
            ck_assert_double_gt(accuracy, 0.97);
            ck_assert_int_eq(hsbm_partition_k(t.found), WORDS.k);
            ck_assert_int_eq(hsbm_params_urn(t.fitted), 1);
            ck_assert_double_eq_tol(hsbm_partition_expected_accuracy(t.found), accuracy, 0.01);
            ck_assert_double_eq_tol(hsbm_params_weight(t.fitted, WORDS.size - 5),
                                    1 / (WORDS.concentration + 1), 0.06);
        }
        trial_free(&t);
    }
}
END_TEST

/* Too small to count as wide, and too sparse to overlap. */
START_TEST(baskets_with_several_homes_get_the_urn_model)
{
    word_model model = {6000, 10, 9, 5, 2};
    trial t = words(model, 1);
    for (int given = 0; given < 2; given++) {
        double accuracy = trial_cluster(&t, given ? model.k : HSBM_FIND_K);
        ck_assert_int_eq(hsbm_partition_k(t.found), model.k);
        ck_assert_int_eq(hsbm_params_urn(t.fitted), 1);
        ck_assert_double_eq_tol(hsbm_partition_expected_accuracy(t.found), accuracy, 0.02);
        ck_assert_double_eq_tol(hsbm_params_weight(t.fitted, model.size),
                                1 / (model.concentration + 1), 0.03);
    }
    double score = 0;
    assert_ok(t.context, hsbm_score(t.context, t.graph, t.found, t.options, &score));
    ck_assert_double_eq_tol(score, hsbm_partition_score(t.found), 0.05 * score);
    trial_free(&t);
}
END_TEST

START_TEST(small_impure_hyperedges_with_one_home_keep_that_model)
{
    trial t = trial_new((trial_model){6000, 10, .orders = {{9, 5, 0.9, 0.6}}}, 1);
    double ceiling = trial_ceiling(&t);
    ck_assert_double_gt(trial_cluster(&t, 10), ceiling - 0.01);
    ck_assert_int_eq(hsbm_params_urn(t.fitted), 0);
    trial_free(&t);
}
END_TEST

/* With blocks to spare, all start small, and any of them could run away. */
START_TEST(no_block_swallows_several_classes_of_a_table)
{
    enum {
        BLOCKS = 100
    };
    table_model model = {600, 20, 100, 2, 80};
    for (uint64_t seed = 1; seed <= 2; seed++) {
        trial t = table(model, seed);
        trial_cluster(&t, BLOCKS);
        int32_t classes[BLOCKS] = {0};
        int32_t strangers = 0;
        for (int32_t v = 0; v < model.n; v++) {
            int32_t *first = &classes[t.labels[v]];
            *first = *first ? *first : 1 + v % model.k;
            strangers += *first != 1 + v % model.k;
        }
        ck_assert_int_le(strangers, model.n / 50);
        trial_free(&t);
    }
}
END_TEST

START_TEST(a_table_with_more_classes_than_messages_hold_shows_them)
{
    table_model model = {3200, 160, 40, 5, 90};
    trial t = table(model, 1);
    ck_assert_double_gt(trial_cluster(&t, model.k), 0.8);
    ck_assert_double_gt(trial_cluster(&t, HSBM_FIND_K), 0.8);
    trial_free(&t);
}
END_TEST

/* Each vertex makes a hyperedge with its nearest neighbours in its block's own unit cube. */
static trial neighbours(int32_t n, int32_t k, uint64_t state)
{
    enum {
        SIZE = 5,
        AXES = 4
    };
    double(*places)[AXES] = fixture_array(n, sizeof *places);
    for (int32_t cell = 0; cell < n * AXES; cell++) {
        places[cell / AXES][cell % AXES] = fixture_uniform(&state);
    }
    edge_list list = edge_list_new(n);
    for (int32_t v = 0; v < n; v++) {
        int32_t pins[SIZE + 1] = {0};
        double distances[SIZE + 1] = {INFINITY, INFINITY, INFINITY, INFINITY, INFINITY};
        for (int32_t other = v % k; other < n; other += k) {
            double distance = 0;
            for (int32_t axis = 0; axis < AXES; axis++) {
                distance += pow(places[v][axis] - places[other][axis], 2);
            }
            int32_t rank = SIZE;
            for (; rank > 0 && distance < distances[rank - 1]; rank--) {
                pins[rank] = pins[rank - 1];
                distances[rank] = distances[rank - 1];
            }
            pins[rank] = other;
            distances[rank] = distance;
        }
        edge_list_add(&list, (listed_edge){pins, SIZE, 1});
    }
    free(places);
    return with_cyclic_truth(n, k, &list);
}

START_TEST(more_effort_does_not_shatter_a_cloud_of_neighbours)
{
    trial t = neighbours(1200, 12, 1);
    trial_cluster(&t, HSBM_FIND_K);
    int32_t usual = hsbm_partition_k(t.found);
    assert_ok(t.context, hsbm_options_set_effort(t.context, t.options, 3));
    trial_cluster(&t, HSBM_FIND_K);
    ck_assert_int_le(hsbm_partition_k(t.found), usual + usual / 4);
    trial_free(&t);
}
END_TEST

START_TEST(more_blocks_than_the_urn_model_holds_are_still_counted)
{
    word_model model = {12000, 200, 30, 12, 0.5};
    trial t = words(model, 1);
    ck_assert_double_gt(trial_cluster(&t, HSBM_FIND_K), 0.9);
    trial_free(&t);
}
END_TEST

START_TEST(wide_hyperedges_with_one_home_keep_that_model)
{
    trial t = trial_new((trial_model){1200, 6, .orders = {{40, 8, 0.9, 0.7}}}, 1);
    double ceiling = trial_ceiling(&t);
    ck_assert_double_gt(trial_cluster(&t, HSBM_FIND_K), ceiling - 0.01);
    ck_assert_int_eq(hsbm_params_urn(t.fitted), 0);
    trial_free(&t);
}
END_TEST

START_TEST(a_table_of_categories_shows_its_classes)
{
    static const table_model models[] = {{300, 3, 20, 2, 80}, {600, 12, 30, 3, 75}};
    for (int i = 0; i < COUNT_OF(models); i++) {
        trial t = table(models[i], 1);
        ck_assert_double_gt(trial_cluster(&t, models[i].k), 0.98);
        ck_assert_double_gt(trial_cluster(&t, HSBM_FIND_K), 0.98);
        trial_free(&t);
    }
}
END_TEST

START_TEST(wide_hyperedges_without_blocks_show_none)
{
    for (uint64_t seed = 1; seed <= 8; seed++) {
        int32_t n = 100 * (int32_t)seed;
        trial cases[] = {table((table_model){n, 1, 12, 2 + (int32_t)seed % 4, 0}, seed),
                         words((word_model){n, 1, n / 4, 8, 1}, seed)};
        for (int i = 0; i < COUNT_OF(cases); i++) {
            trial_cluster(&cases[i], HSBM_FIND_K);
            ck_assert_int_eq(hsbm_partition_k(cases[i].found), 1);
            trial_cluster(&cases[i], 3);
            ck_assert_int_eq(hsbm_partition_structure_found(cases[i].found), 0);
            trial_free(&cases[i]);
        }
    }
}
END_TEST

START_TEST(fitted_urn_parameters_serve_as_given_ones)
{
    trial t = words(WORDS, 4);
    trial_cluster(&t, WORDS.k);
    hsbm_params_free(t.params);
    t.params = t.fitted;
    t.fitted = NULL;
    hsbm_partition *start = trial_reveal(&t, 5);
    assert_ok(t.context, hsbm_options_set_learning(t.context, t.options, 0));
    ck_assert_double_gt(trial_correct(&t, start), 0.97);
    ck_assert_int_eq(hsbm_params_urn(t.fitted), 1);
    ck_assert_double_eq_tol(hsbm_params_weight(t.fitted, WORDS.size - 5),
                            hsbm_params_weight(t.params, WORDS.size - 5), 1e-9);
    hsbm_partition_free(start);
    trial_free(&t);
}
END_TEST

/* Vertex 0 has only two hyperedges that are otherwise of block 0, and one that is of block 1. */
static trial words_with_a_lure(int32_t copies, double weight)
{
    trial t = words(WORDS, 5);
    edge_list list = edge_list_of(t.context, t.graph);
    for (int64_t pin = 0; pin < list.offsets[list.count]; pin++) {
        list.pins[pin] = list.pins[pin] == 0 ? WORDS.k : list.pins[pin];
    }
    for (int32_t e = 0; e < 2 + copies; e++) {
        int32_t pins[85] = {0};
        for (int32_t j = 1; j < COUNT_OF(pins); j++) {
            pins[j] = e < 2 ? (j + e * COUNT_OF(pins)) * WORDS.k : 1 + j * WORDS.k;
        }
        edge_list_add(&list, (listed_edge){pins, COUNT_OF(pins), e < 2 ? 1 : weight});
    }
    trial_set_edges(&t, &list);
    ck_assert_double_gt(trial_cluster(&t, WORDS.k), 0.97);
    ck_assert_int_eq(hsbm_params_urn(t.fitted), 1);
    return t;
}

static double chance_of_the_lure(const trial *t)
{
    double chances[6];
    assert_ok(t->context,
              hsbm_partition_copy_probabilities(t->context, t->found, 0, 1, chances, WORDS.k));
    return chances[t->labels[1]];
}

START_TEST(a_weight_counts_under_the_urn_model_as_repeats_do)
{
    trial light = words_with_a_lure(1, 1);
    trial heavy = words_with_a_lure(1, 30);
    trial repeated = words_with_a_lure(30, 1);
    ck_assert_int_eq(light.labels[0], light.labels[WORDS.k]);
    ck_assert_double_gt(chance_of_the_lure(&light), 1e-4);
    ck_assert_double_gt(chance_of_the_lure(&heavy), 2 * chance_of_the_lure(&light));
    assert_same_bytes(heavy.labels, repeated.labels, WORDS.n * sizeof(int32_t));
    assert_same_bytes(heavy.confidences, repeated.confidences, WORDS.n * sizeof(double));
    trial_free(&light);
    trial_free(&heavy);
    trial_free(&repeated);
}
END_TEST

/* Enough vertices that a batch has several tasks. */
START_TEST(drawn_labels_do_not_depend_on_the_threads)
{
    word_model model = {42000, 3, 3000, 4, 1};
    trial trials[2];
    for (int i = 0; i < 2; i++) {
        trials[i] = words(model, 1);
        assert_ok(trials[i].context, hsbm_context_set_threads(trials[i].context, 1 + 2 * i));
        trial_cluster(&trials[i], model.k);
    }
    ck_assert_int_eq(hsbm_params_urn(trials[0].fitted), 1);
    assert_same_bytes(trials[0].labels, trials[1].labels, model.n * sizeof(int32_t));
    assert_same_bytes(trials[0].confidences, trials[1].confidences, model.n * sizeof(double));
    trial_free(&trials[0]);
    trial_free(&trials[1]);
}
END_TEST

/* Gives the share of the vertices that have their true label, under its own number. */
static double share_right_with_known(trial *t, int32_t step)
{
    hsbm_partition *known = trial_reveal(t, step);
    int32_t *truth = fixture_labels(t->context, t->truth);
    assert_ok(t->context, hsbm_options_set_known(t->context, t->options, known));
    hsbm_partition *found = NULL;
    assert_ok(t->context, hsbm_cluster(t->context, t->graph, hsbm_partition_k(known), NULL,
                                       t->options, &found));
    trial_keep(t, found);
    int32_t right = 0;
    for (int32_t v = 0; v < t->n; v++) {
        right += t->labels[v] == truth[v];
    }
    free(truth);
    hsbm_partition_free(known);
    return (double)right / t->n;
}

START_TEST(known_labels_name_the_classes_of_a_table)
{
    trial t = table((table_model){600, 12, 30, 3, 75}, 2);
    ck_assert_double_gt(share_right_with_known(&t, 11), 0.98);
    trial_free(&t);
}
END_TEST

/* Each vertex of a ring meets the next one and the next two, and the two blocks take turns in arcs.
 * Only the known vertices say where an arc ends, and one lies in the middle of each. */
START_TEST(a_vertex_on_a_ring_takes_the_nearest_known_label)
{
    enum {
        ARC = 15,
        VERTICES = 40 * ARC
    };
    edge_list list = edge_list_new(VERTICES);
    int32_t truth[VERTICES];
    for (int32_t v = 0; v < VERTICES; v++) {
        const int32_t pins[] = {v, (v + 1) % VERTICES, (v + 2) % VERTICES};
        edge_list_add(&list, (listed_edge){pins, 2, 1});
        edge_list_add(&list, (listed_edge){pins, 3, 1});
        truth[v] = (v + ARC / 2) / ARC % 2;
    }
    trial t = with_cyclic_truth(VERTICES, 2, &list);
    hsbm_partition_free(t.truth);
    t.truth = trial_partition(&t, 2, truth);
    /* Where two arcs meet it is nearly a tie, so each may lose a vertex. */
    ck_assert_double_ge(share_right_with_known(&t, ARC), 1 - 1.0 / ARC);
    trial_free(&t);
}
END_TEST

Suite *test_suite(void)
{
    return fixture_suite(
        "auto on data like the real",
        (const TTest *const[]){
            hyperedges_with_several_homes_show_their_blocks,
            baskets_with_several_homes_get_the_urn_model,
            small_impure_hyperedges_with_one_home_keep_that_model,
            no_block_swallows_several_classes_of_a_table,
            a_table_with_more_classes_than_messages_hold_shows_them,
            more_effort_does_not_shatter_a_cloud_of_neighbours,
            more_blocks_than_the_urn_model_holds_are_still_counted,
            wide_hyperedges_with_one_home_keep_that_model, a_table_of_categories_shows_its_classes,
            wide_hyperedges_without_blocks_show_none, fitted_urn_parameters_serve_as_given_ones,
            a_weight_counts_under_the_urn_model_as_repeats_do,
            drawn_labels_do_not_depend_on_the_threads, known_labels_name_the_classes_of_a_table,
            a_vertex_on_a_ring_takes_the_nearest_known_label, NULL});
}

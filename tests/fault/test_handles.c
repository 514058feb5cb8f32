#include "fault/probe.h"

START_TEST(contexts_survive_every_fault)
{
    probe_open();
    PROBE(hsbm_context_set_threads(CONTEXT, 2));
    ck_assert_int_eq(hsbm_context_set_progress(NULL, NULL, NULL), HSBM_ERROR_ARGUMENT);
    ck_assert_int_eq(hsbm_context_new(NULL), HSBM_ERROR_ARGUMENT);
    hsbm_context *made = NULL;
    ledger books = {.allocations.refuse_at = 1};
    ck_assert_int_eq(
        hsbm_context_new_with_allocator(ledger_allocate, ledger_release, &books, &made),
        HSBM_ERROR_MEMORY);
    ck_assert_int_eq(hsbm_context_new_with_allocator(NULL, ledger_release, &books, &made),
                     HSBM_ERROR_ARGUMENT);
    ck_assert_int_eq(hsbm_context_new_with_allocator(ledger_allocate, NULL, &books, &made),
                     HSBM_ERROR_ARGUMENT);
    ck_assert_int_eq(hsbm_context_new_with_allocator(ledger_allocate, ledger_release, &books, NULL),
                     HSBM_ERROR_ARGUMENT);
    ck_assert_ptr_null(made);
    probe_close();
}
END_TEST

START_TEST(hypergraphs_and_splits_survive_every_fault)
{
    probe_open();
    const int64_t offsets[] = {0, 3, 5};
    const int32_t pins[] = {2, 0, 2, 3, 2};
    const double weights[] = {1, 2};
    const uint8_t zeros[4] = {0};
    hsbm_hypergraph *graph = fixture_graph(context, 4, "2 0 1; 3 2;");
    hsbm_hypergraph *foreign = fixture_graph(context, 5, "0 1;");
    hsbm_builder *builder = NULL;
    hsbm_split *split = NULL;
    assert_ok(context, hsbm_builder_new(context, 4, &builder));
    assert_ok(context, hsbm_split_draw(context, graph, NULL, &split));

    PROBE(hsbm_hypergraph_new(CONTEXT, 4, ARRAY(offsets, 3), EXACT(pins, 5), EXACT(weights, 2),
                              NEW(hypergraph)));
    PROBE(hsbm_hypergraph_copy_csr(CONTEXT, MATCH(graph, foreign), EXACT(out.longs, 3),
                                   EXACT(out.ints, 5)));
    PROBE(hsbm_hypergraph_copy_weights(CONTEXT, MATCH(graph, foreign), EXACT(out.reals, 2)));
    PROBE(
        hsbm_hypergraph_count_components(CONTEXT, NEED(graph), NEED(out.ints), NEED(out.ints + 1)));
    PROBE(hsbm_hypergraph_copy_edge(CONTEXT, MATCH(graph, foreign), WRONG(WRONG(0, -1), 2),
                                    EXACT(out.ints, 3)));
    PROBE(hsbm_hypergraph_copy_degrees(CONTEXT, MATCH(graph, foreign), EXACT(out.longs, 4)));
    PROBE(hsbm_builder_new(CONTEXT, 4, NEW(builder)));
    PROBE(hsbm_builder_add_edge(CONTEXT, NEED(builder), ARRAY(pins, 5), 2));
    PROBE(hsbm_builder_build(CONTEXT, NEED(builder), NEW(hypergraph)));
    PROBE(hsbm_split_draw(CONTEXT, NEED(graph), NULL, NEW(split)));
    PROBE(hsbm_split_new(CONTEXT, MATCH(graph, foreign), EXACT(zeros, 2), EXACT(zeros, 4),
                         NEW(split)));
    PROBE(hsbm_split_copy_arrays(CONTEXT, NEED(split), EXACT(out.bytes[0], 2),
                                 EXACT(out.bytes[1], 4)));

    hsbm_hypergraph_free(graph);
    hsbm_hypergraph_free(foreign);
    hsbm_builder_free(builder);
    hsbm_split_free(split);
    probe_close();
}
END_TEST

START_TEST(options_survive_every_fault)
{
    probe_open();
    hsbm_options *options = fixture_options(context, HSBM_RECIPE_AUTO, 1);
    PROBE(hsbm_options_new(CONTEXT, NEW(options)));
    PROBE(hsbm_options_set_recipe(CONTEXT, NEED(options), HSBM_RECIPE_PAPER));
    PROBE(hsbm_options_set_seed(CONTEXT, NEED(options), 2));
    PROBE(hsbm_options_set_effort(CONTEXT, NEED(options), 3));
    PROBE(hsbm_options_set_known(CONTEXT, NEED(options), NULL));
    PROBE(hsbm_options_set_learning(CONTEXT, NEED(options), 0));
    PROBE(hsbm_options_set_regularization(CONTEXT, NEED(options), HSBM_REGULARIZATION_DEGREE));
    PROBE(hsbm_options_set_iteration_limit(CONTEXT, NEED(options), 4));
    PROBE(hsbm_options_set_tolerance(CONTEXT, NEED(options), 0.5));
    PROBE(hsbm_options_set_vote(CONTEXT, NEED(options), HSBM_VOTE_THRESHOLD));
    PROBE(hsbm_options_set_nu(CONTEXT, NEED(options), 0.5));
    PROBE(hsbm_options_set_row_sum_limit(CONTEXT, NEED(options), 9));
    hsbm_options_free(options);
    probe_close();
}
END_TEST

START_TEST(the_model_survives_every_fault)
{
    enum {
        VERTICES = 40
    };
    probe_open();
    const double shares[] = {1, 3};
    double activities[VERTICES];
    for (int vertex = 0; vertex < VERTICES; vertex++) {
        activities[vertex] = 1 + vertex % 5;
    }
    hsbm_params *params = fixture_params(context, 2, 4, 0.5);
    PROBE(hsbm_params_new(CONTEXT, 2, NEW(params)));
    PROBE(hsbm_params_set_order(CONTEXT, NEED(params), 4, 9, 1));
    PROBE(hsbm_params_set_order_by_degree(CONTEXT, NEED(params), 5, 1, 0.5, 1));
    PROBE(hsbm_theory(CONTEXT, NEED(params), VERTICES, NULL, HSBM_QUANTITY_ALPHA, NEED(out.reals)));
    PROBE(hsbm_params_set_shares(CONTEXT, NEED(params), EXACT(shares, 2)));
    PROBE(hsbm_theory_select(CONTEXT, NEED(params), NEW(params)));
    PROBE(hsbm_sample(CONTEXT, NEED(params), VERTICES, NULL, 0, NULL, NEW(hypergraph),
                      NEW(partition)));
    PROBE(hsbm_sample(CONTEXT, NEED(params), VERTICES, EXACT(activities, VERTICES), NULL,
                      NEW(hypergraph), NEW(partition)));
    hsbm_params_free(params);
    probe_close();
}
END_TEST

START_TEST(partitions_survive_every_fault)
{
    probe_open();
    const int32_t labels[] = {0, 1, 2, 2, 1, -1, 0, 0};
    hsbm_partition *truth = NULL;
    hsbm_partition *found = NULL;
    hsbm_partition *foreign = NULL;
    assert_ok(context, hsbm_partition_new(context, 3, labels, 7, &truth));
    assert_ok(context, hsbm_partition_new(context, 3, labels + 1, 7, &found));
    assert_ok(context, hsbm_partition_new(context, 3, labels, 8, &foreign));
    PROBE(hsbm_partition_new(CONTEXT, 3, ARRAY(labels, 8), NEW(partition)));
    PROBE(hsbm_partition_copy_labels(CONTEXT, MATCH(truth, foreign), EXACT(out.ints, 7)));
    for (hsbm_measure measure = HSBM_MEASURE_ACCURACY; measure <= HSBM_MEASURE_AMI; measure++) {
        PROBE(hsbm_compare(CONTEXT, MATCH(truth, foreign), MATCH(found, foreign), measure,
                           NEED(out.reals)));
    }
    hsbm_partition_free(truth);
    hsbm_partition_free(found);
    hsbm_partition_free(foreign);
    probe_close();
}
END_TEST

START_TEST(getters_and_frees_accept_null)
{
    const int64_t zeros[] = {hsbm_hypergraph_vertex_count(NULL),
                             hsbm_hypergraph_edge_count(NULL),
                             hsbm_hypergraph_pin_count(NULL),
                             hsbm_hypergraph_edge_size(NULL, 0),
                             hsbm_params_k(NULL),
                             hsbm_params_order_count(NULL),
                             hsbm_params_order_at(NULL, 0),
                             hsbm_params_degree_corrected(NULL),
                             hsbm_params_urn(NULL),
                             hsbm_partition_vertex_count(NULL),
                             hsbm_partition_k(NULL),
                             hsbm_partition_has_posterior(NULL),
                             hsbm_partition_structure_found(NULL),
                             hsbm_partition_converged(NULL)};
    for (int i = 0; i < COUNT_OF(zeros); i++) {
        ck_assert_int_eq(zeros[i], 0);
    }
    const double nans[] = {hsbm_hypergraph_edge_weight(NULL, 0),
                           hsbm_params_a(NULL, 2),
                           hsbm_params_b(NULL, 2),
                           hsbm_params_degree(NULL, 2),
                           hsbm_params_fidelity(NULL, 2),
                           hsbm_params_purity(NULL, 2),
                           hsbm_params_share(NULL, 0),
                           hsbm_partition_expected_accuracy(NULL),
                           hsbm_partition_score(NULL)};
    for (int i = 0; i < COUNT_OF(nans); i++) {
        ck_assert_double_nan(nans[i]);
    }
    ck_assert_double_eq(hsbm_params_weight(NULL, 2), 0);
    ck_assert_str_eq(hsbm_context_message(NULL), "");
    hsbm_builder_free(NULL);
    hsbm_context_free(NULL);
    hsbm_hypergraph_free(NULL);
    hsbm_options_free(NULL);
    hsbm_params_free(NULL);
    hsbm_partition_free(NULL);
    hsbm_split_free(NULL);
}
END_TEST

Suite *test_suite(void)
{
    const TTest *tests[] = {contexts_survive_every_fault,
                            hypergraphs_and_splits_survive_every_fault,
                            options_survive_every_fault,
                            the_model_survives_every_fault,
                            partitions_survive_every_fault,
                            getters_and_frees_accept_null,
                            NULL};
    return fixture_suite("handles under faults", tests);
}

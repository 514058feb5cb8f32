#include "fault/probe.h"

PROBE_FREES(description)
PROBE_FREES(memberships)

START_TEST(each_description_survives_every_fault)
{
    probe_open();
    hsbm_hypergraph *graph = fixture_graph(context, 6, "0 1 2; 0 1; 2 3; 3 4 5; 4 5;");
    hsbm_hypergraph *negative = NULL;
    assert_ok(context, hsbm_hypergraph_new(context, 6, (int64_t[]){0, 2}, 2, (int32_t[]){0, 1}, 2,
                                           (double[]){-1}, 1, &negative));
    const int32_t labels[] = {0, 0, -1, 1, 1, 1};
    hsbm_partition *partition = NULL;
    hsbm_partition *foreign = NULL;
    assert_ok(context, hsbm_partition_new(context, 3, labels, 6, &partition));
    assert_ok(context, hsbm_partition_new(context, 3, labels, 5, &foreign));
    PROBE(hsbm_describe_blocks(CONTEXT, MATCH(graph, negative), MATCH(partition, foreign),
                               NEW(description)));
    PROBE(hsbm_describe_hyperedges(CONTEXT, NEED(graph), MATCH(partition, foreign),
                                   EXACT(out.ints, 5), EXACT(out.reals, 5), EXACT(out.values, 5),
                                   EXACT(out.ints + 5, 5)));
    PROBE(hsbm_memberships_find(CONTEXT, MATCH(graph, negative), MATCH(partition, foreign),
                                NEW(memberships)));

    hsbm_description *description = NULL;
    assert_ok(context, hsbm_describe_blocks(context, graph, partition, &description));
    PROBE(hsbm_description_copy_fact(CONTEXT, NEED(description), WRONG(HSBM_FACT_SIZE, 99),
                                     EXACT(out.reals, 3)));
    PROBE(
        hsbm_description_copy_typical(CONTEXT, NEED(description), WRONG(2, 0), EXACT(out.ints, 6)));
    hsbm_memberships *memberships = NULL;
    assert_ok(context, hsbm_memberships_find(context, graph, partition, &memberships));
    PROBE(hsbm_memberships_copy(CONTEXT, NEED(memberships), EXACT(out.ints, 5),
                                EXACT(out.ints + 5, 5), EXACT(out.reals, 5)));
    ck_assert_int_eq(hsbm_memberships_count(NULL), 0);
    hsbm_memberships_free(NULL);
    hsbm_description_free(NULL);

    hsbm_memberships_free(memberships);
    hsbm_description_free(description);
    hsbm_partition_free(foreign);
    hsbm_partition_free(partition);
    hsbm_hypergraph_free(negative);
    hsbm_hypergraph_free(graph);
    probe_close();
}
END_TEST

Suite *test_suite(void)
{
    return fixture_suite("describe",
                         (const TTest *[]){each_description_survives_every_fault, NULL});
}

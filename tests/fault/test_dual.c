#include <hsbm/hypergraph.h>

#include "fault/probe.h"

START_TEST(a_dual_survives_every_fault)
{
    probe_open();
    const double weights[] = {1, 2, 3, 4};
    hsbm_hypergraph *graph = fixture_graph(context, 4, "2 0 1; 3 2;");
    hsbm_hypergraph *foreign = fixture_graph(context, 5, "0 1;");
    PROBE(hsbm_hypergraph_dual(CONTEXT, MATCH(graph, foreign), EXACT(weights, 4), NEW(hypergraph)));
    hsbm_hypergraph_free(foreign);
    hsbm_hypergraph_free(graph);
    probe_close();
}
END_TEST

Suite *test_suite(void)
{
    const TTest *tests[] = {a_dual_survives_every_fault, NULL};
    return fixture_suite("duals under faults", tests);
}

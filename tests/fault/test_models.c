#include <stdlib.h>

#include "data/partition.h"
#include "fault/probe.h"

PROBE_FREES(model)

enum {
    VERTICES = 12
};

/* One component, and two, which are measured apart. */
static const char *const EDGES[] = {
    "0 1 2; 0 1 3; 0 2 3; 1 2 3; 4 5 6; 4 5 7; 4 6 7; 5 6 7; 3 4; 7 8; 8 9 10; 9 10; 8 10;",
    "0 1 2; 0 1 3; 0 2 3; 1 2 3; 4 5 6; 4 5 7; 4 6 7; 5 6 7; 3 4; 8 9 10; 9 10; 8 10;"};

static void probe_model(const char *edges, int32_t k)
{
    hsbm_hypergraph *graph = fixture_graph(context, VERTICES, edges);
    hsbm_hypergraph *news = fixture_graph(context, 4, "0 1; 0 1 2; 1 3; 0 2 3;");
    hsbm_partition *fit = NULL;
    hsbm_partition *bare = NULL;
    hsbm_model *model = NULL;
    assert_ok(context, hsbm_cluster(context, graph, k, NULL, NULL, &fit));
    assert_ok(context, hsbm_partition_new(context, fit->k, fit->labels, VERTICES, &bare));
    PROBE(hsbm_model_new(CONTEXT, MATCH(graph, news), MATCH(fit, bare), NEW(model)));
    assert_ok(context, hsbm_model_new(context, graph, fit, &model));
    const int32_t vertices[] = {HSBM_NEW_VERTEX, HSBM_NEW_VERTEX, 2, 9};
    const int32_t strangers[] = {HSBM_NEW_VERTEX, 0, 2, VERTICES};
    PROBE(hsbm_model_assign(CONTEXT, NEED(model), NEED(news), EXACT(WRONG(vertices, strangers), 4),
                            NEW(partition)));
    int64_t size = hsbm_model_byte_count(model);
    ck_assert_int_le(size, sizeof out.bytes[0]);
    PROBE(hsbm_model_copy_bytes(CONTEXT, NEED(model), EXACT((char *)out.bytes[0], size)));
    char *bytes = fixture_array(size, 1);
    assert_ok(context, hsbm_model_copy_bytes(context, model, bytes, size));
    PROBE(hsbm_model_from_bytes(CONTEXT, ARRAY(bytes, size), NEW(model)));
    free(bytes);
    hsbm_model_free(model);
    hsbm_partition_free(bare);
    hsbm_partition_free(fit);
    hsbm_hypergraph_free(news);
    hsbm_hypergraph_free(graph);
}

START_TEST(models_survive_every_fault)
{
    probe_open();
    probe_model(EDGES[0], 10);
    probe_model(EDGES[1], HSBM_FIND_K);
    ck_assert(!hsbm_model_partition(NULL) && !hsbm_model_byte_count(NULL));
    hsbm_model_free(NULL);
    probe_close();
}
END_TEST

START_TEST(following_blocks_survives_every_fault)
{
    probe_open();
    const int32_t labels[VERTICES] = {1, 1, 1, 1, 3, 3, 0, 0, -1, -1, -1, 2};
    hsbm_hypergraph *graph = fixture_graph(context, VERTICES, EDGES[1]);
    hsbm_partition *before = NULL;
    hsbm_partition *shorter = NULL;
    hsbm_partition *after = NULL;
    assert_ok(context, hsbm_partition_new(context, 4, labels, VERTICES, &before));
    assert_ok(context, hsbm_partition_new(context, 4, labels, VERTICES - 1, &shorter));
    assert_ok(context, hsbm_cluster(context, graph, 3, NULL, NULL, &after));
    PROBE(hsbm_partition_renumber(CONTEXT, MATCH(before, shorter), NEED(after), NEW(partition)));
    PROBE(hsbm_block_origins(CONTEXT, MATCH(before, shorter), NEED(after), EXACT(out.ints, 3),
                             EXACT(out.ints + 3, 3)));
    PROBE(hsbm_block_fates(CONTEXT, MATCH(before, shorter), NEED(after), EXACT(out.ints, 4),
                           EXACT(out.ints + 4, 4)));
    hsbm_partition_free(after);
    hsbm_partition_free(shorter);
    hsbm_partition_free(before);
    hsbm_hypergraph_free(graph);
    probe_close();
}
END_TEST

Suite *test_suite(void)
{
    const TTest *tests[] = {models_survive_every_fault, following_blocks_survives_every_fault,
                            NULL};
    return fixture_suite("models under faults", tests);
}

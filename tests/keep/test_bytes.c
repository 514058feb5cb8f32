#include <stdio.h>
#include <stdlib.h>

#include "keep/rig.h"
#include "support/seal.h"

/* Made by release 1.1 from two components, and never to be made again. Tests run from the root. */
static const char VERSION_1[] = "tests/keep/version1.hsbm";

START_TEST(a_loaded_model_assigns_exactly_as_the_one_in_memory)
{
    const int32_t shapes[][2] = {{3, 3}, {12, 12}, {40, 4}};
    uint64_t state = 1;
    for (int trial = 0; trial < 4 * COUNT_OF(shapes); trial++) {
        int32_t k = shapes[trial / 4][0];
        rig fit = rig_make(trial % 4, k, shapes[trial / 4][1]);
        hsbm_model *loaded = reload(fit.context, fit.model);
        int32_t vertices[60];
        edge_list news = edge_list_new(COUNT_OF(vertices));
        for (int32_t v = 0; v < COUNT_OF(vertices); v++) {
            vertices[v] = v % 3 ? fixture_random(&state, RIG_RINGS * k) : HSBM_NEW_VERTEX;
            edge_list_add_random(&news, &state, 1, 2 + v % 6, 12);
        }
        double *want = assign_list(fit.context, fit.model, &news, vertices);
        double *got = assign_list(fit.context, loaded, &news, vertices);
        assert_same_bytes(got, want, sizeof *got * COUNT_OF(vertices) * k);
        free(got);
        free(want);
        edge_list_free(&news);
        hsbm_model_free(loaded);
        rig_free(&fit);
    }
}
END_TEST

static void assert_same_level(hsbm_context *context, const hsbm_partition *one,
                              const hsbm_partition *other, int32_t level)
{
    const hsbm_partition *both[] = {one, other};
    struct {
        double probabilities[64 * 16], figures[8];
        int32_t labels[64];
    } *seen = fixture_array(2, sizeof *seen);
    for (int i = 0; i < 2; i++) {
        hsbm_partition *at = NULL;
        hsbm_params *params = NULL;
        assert_ok(context, hsbm_partition_at_level(context, both[i], level, &at));
        assert_ok(context, hsbm_partition_copy_params(context, at, &params));
        assert_ok(context, hsbm_partition_copy_labels(context, at, seen[i].labels, 64));
        assert_ok(context,
                  hsbm_partition_copy_probabilities(context, at, 0, 64, seen[i].probabilities,
                                                    64 * hsbm_partition_k(at)));
        memcpy(seen[i].figures,
               (double[]){hsbm_partition_score(at), hsbm_partition_expected_accuracy(at),
                          hsbm_params_a(params, 2), hsbm_params_weight(params, 2),
                          hsbm_params_share(params, 1), hsbm_params_urn(params),
                          hsbm_params_degree_corrected(params), hsbm_params_weight_power(params)},
               sizeof seen[i].figures);
        hsbm_params_free(params);
        hsbm_partition_free(at);
    }
    assert_same_bytes(&seen[0], &seen[1], sizeof *seen);
    free(seen);
}

/* Eight cliques of eight, which are tied in pairs, and those in a ring. */
static hsbm_hypergraph *nested_cliques(hsbm_context *context)
{
    edge_list edges = edge_list_new(64);
    for (int32_t pair = 0; pair < 64 * 64; pair++) {
        int32_t pins[] = {pair / 64, pair % 64};
        int32_t gap = pins[1] - pins[0];
        bool tied = pins[0] / 16 == pins[1] / 16 ? gap % 4 == 0 : gap == 16 && pins[0] % 16 == 0;
        if (gap > 0 && (pins[0] / 8 == pins[1] / 8 || tied)) {
            edge_list_add(&edges, (listed_edge){pins, 2, 1});
        }
    }
    hsbm_hypergraph *graph = edge_list_graph(context, &edges);
    edge_list_free(&edges);
    return graph;
}

START_TEST(a_loaded_model_has_every_level_and_can_be_a_start)
{
    hsbm_context *context = fixture_context(1);
    hsbm_hypergraph *graph = nested_cliques(context);
    hsbm_partition *fit = NULL;
    hsbm_partition *again = NULL;
    hsbm_model *model = NULL;
    assert_ok(context, hsbm_refine(context, graph, 8, NULL, NULL, &fit));
    assert_ok(context, hsbm_model_new(context, graph, fit, &model));
    hsbm_model *loaded = reload(context, model);
    const hsbm_partition *kept = hsbm_model_partition(loaded);
    ck_assert_int_gt(hsbm_partition_level_count(fit), 1);
    ck_assert_int_eq(hsbm_partition_level_count(kept), hsbm_partition_level_count(fit));
    ck_assert_int_eq(hsbm_partition_level(kept), hsbm_partition_level(fit));
    for (int32_t level = 0; level < hsbm_partition_level_count(fit); level++) {
        assert_same_level(context, fit, kept, level);
    }
    double accuracy = 0;
    assert_ok(context, hsbm_refine(context, graph, 8, kept, NULL, &again));
    assert_ok(context, hsbm_compare(context, fit, again, HSBM_MEASURE_ACCURACY, &accuracy));
    ck_assert_double_eq(accuracy, 1);
    hsbm_partition_free(again);
    hsbm_model_free(loaded);
    hsbm_model_free(model);
    hsbm_partition_free(fit);
    hsbm_hypergraph_free(graph);
    hsbm_context_free(context);
}
END_TEST

static void assert_bad(hsbm_context *context, const char *bytes, int64_t size, const char *words)
{
    hsbm_model *model = NULL;
    hsbm_status status = hsbm_model_from_bytes(context, bytes, size, &model);
    if (status != HSBM_ERROR_FORMAT || !strstr(hsbm_context_message(context), words)) {
        ck_abort_msg("status %d, and \"%s\" lacks \"%s\"", status, hsbm_context_message(context),
                     words);
    }
}

START_TEST(every_cut_and_every_changed_bit_is_refused)
{
    rig fit = rig_make(HSBMI_MODEL_URN, 2, 2);
    hsbm_context *context = fit.context;
    int64_t size = hsbm_model_byte_count(fit.model);
    char *bytes = bytes_of(context, fit.model);
    for (int64_t at = 0; at < size; at++) {
        assert_bad(context, bytes, at, at ? "cut short" : "not a saved model");
        for (int bit = 0; bit < 8; bit++) {
            bytes[at] ^= 1 << bit;
            assert_bad(context, bytes, size,
                       at < 8    ? "not a saved"
                       : at < 20 ? "model"
                                 : "checksum");
            bytes[at] ^= 1 << bit;
        }
    }
    bytes[8] = 2;
    assert_bad(context, bytes, size, "version 2, and needs a newer libhsbm");
    free(bytes);
    rig_free(&fit);
}
END_TEST

START_TEST(a_forged_checksum_gets_no_bad_number_through)
{
    /* By the documented layout, for k = 5 with three orders, and 60 vertices that store 4. */
    enum {
        LEVEL = 32,
        ORDERS = LEVEL + 12 + 24 + 8 + 5 * 8 + 4,
        LABELS = ORDERS + 3 * 52,
        CHANCES = LABELS + 60 * 4,
        BLOCKS = CHANCES + 60 * 16
    };
    const struct {
        int32_t at, value;
        const char *words;
    } forgeries[] = {{20, INT32_MAX, "counts more than it holds"},
                     {24, 9, "before byte 28: the count of levels"},
                     {LEVEL, INT32_MAX, "counts more than it holds"},
                     {ORDERS, 1, "several layers"},
                     {ORDERS + 4, 7, "don't rise"},
                     {LABELS, 5, "a label"},
                     {CHANCES, 0x7FC00000, "a probability"},
                     {BLOCKS, 3, "blocks don't fit"},
                     {BLOCKS + 4, 5, "blocks don't fit"}};
    rig fit = rig_make(HSBMI_MODEL_URN, 5, 4);
    int64_t size = hsbm_model_byte_count(fit.model);
    for (int i = 0; i < COUNT_OF(forgeries); i++) {
        char *bytes = bytes_of(fit.context, fit.model);
        put_little_endian(bytes + forgeries[i].at, (uint64_t)forgeries[i].value, 4);
        seal_model(bytes, size);
        assert_bad(fit.context, bytes, size, forgeries[i].words);
        free(bytes);
    }
    rig_free(&fit);
}
END_TEST

START_TEST(a_file_of_version_1_still_loads_and_assigns)
{
    static char bytes[1 << 12];
    FILE *file = fopen(VERSION_1, "rb");
    ck_assert_ptr_nonnull(file);
    int64_t size = (int64_t)fread(bytes, 1, sizeof bytes, file);
    ck_assert_int_eq(fclose(file), 0);
    hsbm_context *context = fixture_context(1);
    hsbm_model *model = NULL;
    assert_ok(context, hsbm_model_from_bytes(context, bytes, size, &model));
    /* Its blocks are the vertices 0 to 5, 6 to 11 and 12 to 14. */
    int32_t *labels = fixture_labels(context, hsbm_model_partition(model));
    ck_assert_int_eq(hsbm_partition_vertex_count(hsbm_model_partition(model)), 15);
    for (int32_t v = 0; v < 15; v++) {
        ck_assert_int_eq(labels[v], v / 6);
    }
    edge_list news = edge_list_new(3);
    edge_list_add(&news, (listed_edge){(int32_t[]){0, 1, 2}, 3, 1});
    double *found = assign_list(context, model, &news, (int32_t[]){HSBM_NEW_VERTEX, 7, 8});
    ck_assert_double_gt(found[1], 0.9);
    free(found);
    free(labels);
    edge_list_free(&news);
    hsbm_model_free(model);
    hsbm_context_free(context);
}
END_TEST

Suite *test_suite(void)
{
    const TTest *tests[] = {a_loaded_model_assigns_exactly_as_the_one_in_memory,
                            a_loaded_model_has_every_level_and_can_be_a_start,
                            every_cut_and_every_changed_bit_is_refused,
                            a_forged_checksum_gets_no_bad_number_through,
                            a_file_of_version_1_still_loads_and_assigns,
                            NULL};
    return fixture_suite("a model's bytes", tests);
}

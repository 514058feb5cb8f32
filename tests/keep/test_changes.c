#include <stdlib.h>

#include "data/partition.h"
#include "keep/rig.h"

enum {
    NONE = HSBM_UNASSIGNED,
    MOST = 80
};

/* A digit a vertex, and a dot for one that is unassigned. */
static hsbm_partition *spell(hsbm_context *context, int32_t k, const char *digits)
{
    int32_t labels[MOST];
    int32_t count = 0;
    for (; *digits; digits++) {
        labels[count] = *digits == '.' ? NONE : *digits - '0';
        count += *digits != ' ';
    }
    hsbm_partition *partition = NULL;
    assert_ok(context, hsbm_partition_new(context, k, labels, count, &partition));
    return partition;
}

START_TEST(each_change_is_told_and_a_stray_vertex_passes_on_no_number)
{
    hsbm_context *context = fixture_context(1);
    /* 0 splits, 2 joins 1 but for a stray, 3 has gone but for one, 4 was empty, and 5 grows. */
    hsbm_partition *before = spell(context, 6, "00000 0000 11111 2222 2 333 3 ..... 55 .....");
    hsbm_partition *after = spell(context, 6, "33333 0000 11111 1111 0 ... 1 22222 44 44444");
    hsbm_partition *want = spell(context, 8, "00000 6666 11111 1111 6 ... 1 77777 55 55555");
    struct {
        hsbm_change changes[6];
        int32_t partners[6];
    } got,
        origins = {{HSBM_CHANGE_SPLIT, HSBM_CHANGE_KEPT, HSBM_CHANGE_BORN, HSBM_CHANGE_KEPT,
                    HSBM_CHANGE_KEPT, HSBM_CHANGE_EMPTY},
                   {0, 1, NONE, 0, 5, NONE}},
        fates = {{HSBM_CHANGE_KEPT, HSBM_CHANGE_KEPT, HSBM_CHANGE_MERGED, HSBM_CHANGE_ENDED,
                  HSBM_CHANGE_EMPTY, HSBM_CHANGE_KEPT},
                 {3, 1, 1, NONE, NONE, 4}};
    assert_ok(context, hsbm_block_origins(context, before, after, got.changes, 6, got.partners, 6));
    assert_same_bytes(&got, &origins, sizeof got);
    assert_ok(context, hsbm_block_fates(context, before, after, got.changes, 6, got.partners, 6));
    assert_same_bytes(&got, &fates, sizeof got);
    hsbm_partition *renumbered = NULL;
    assert_ok(context, hsbm_partition_renumber(context, before, after, &renumbered));
    ck_assert_int_eq(renumbered->k, want->k);
    assert_same_bytes(renumbered->labels, want->labels, want->vertex_count * sizeof(int32_t));
    hsbm_partition_free(renumbered);
    hsbm_partition_free(want);
    hsbm_partition_free(after);
    hsbm_partition_free(before);
    hsbm_context_free(context);
}
END_TEST

/* Under any numbers, with gaps or without, and with a vertex of each block astray. */
static void check_renumbering(const rig *fit, int32_t k, uint64_t *state)
{
    hsbm_context *context = fit->context;
    const hsbm_partition *after = hsbm_model_partition(fit->model);
    int32_t n = after->vertex_count;
    int32_t numbers[MOST] = {0};
    int32_t labels[MOST];
    for (int32_t t = 0; t < k; t++) {
        int32_t place = fixture_random(state, t + 1);
        numbers[t] = numbers[place];
        numbers[place] = t;
    }
    for (int32_t v = 0; v < n; v++) {
        labels[v] = v < fit->k ? fixture_random(state, k + 1) - 1 : numbers[v % fit->k];
    }
    hsbm_partition *before = NULL;
    hsbm_partition *got = NULL;
    assert_ok(context, hsbm_partition_new(context, k, labels, n, &before));
    assert_ok(context, hsbm_partition_renumber(context, before, after, &got));
    ck_assert_int_eq(got->k, k);
    for (int32_t v = 0; v < n; v++) {
        double row[MOST];
        assert_ok(context, hsbm_partition_copy_probabilities(context, got, v, 1, row, k));
        ck_assert(got->labels[v] == numbers[v % fit->k] &&
                  hsbmi_confidence_of(got, v) == rig_confidence(fit, v) &&
                  row[numbers[(v + 1) % fit->k]] == 1 - rig_confidence(fit, v) &&
                  fabs(hsbm_params_share(got->params, got->labels[v]) -
                       rig_share(fit, v % fit->k)) < 1e-12);
    }
    /* A model of it gives no vertex to an empty block. */
    hsbm_hypergraph *graph = edge_list_graph(context, &fit->edges);
    hsbm_model *model = NULL;
    assert_ok(context, hsbm_model_new(context, graph, got, &model));
    hsbm_model *loaded = reload(context, model);
    edge_list news = edge_list_new(2);
    edge_list_add(&news, (listed_edge){(int32_t[]){0, 1}, 2, 16 * RIG_WEIGHT});
    double *found = assign_list(context, loaded, &news, (int32_t[]){HSBM_NEW_VERTEX, 0});
    ck_assert_double_gt(found[numbers[0]], 0.7);
    free(found);
    edge_list_free(&news);
    hsbm_model_free(loaded);
    hsbm_model_free(model);
    hsbm_hypergraph_free(graph);
    hsbm_partition_free(got);
    hsbm_partition_free(before);
}

START_TEST(any_shuffle_of_the_numbers_is_undone_with_the_posterior_and_the_shares)
{
    uint64_t state = 1;
    for (int32_t stored = 4; stored <= 6; stored += 2) {
        rig fit = rig_make(HSBMI_MODEL_PAPER, 6, stored);
        for (int trial = 0; trial < 12; trial++) {
            check_renumbering(&fit, 6 + trial % 3 * 5, &state);
        }
        rig_free(&fit);
    }
}
END_TEST

Suite *test_suite(void)
{
    const TTest *tests[] = {each_change_is_told_and_a_stray_vertex_passes_on_no_number,
                            any_shuffle_of_the_numbers_is_undone_with_the_posterior_and_the_shares,
                            NULL};
    return fixture_suite("changes", tests);
}

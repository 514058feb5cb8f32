/* Algorithms 3, 4 and 6 against a plain reading of their boxes. */
#include <math.h>
#include <stdlib.h>

#include "stages/paper_scene.h"

/* A vertex's count in a set is its row sum in the hypergraph induced on itself and the set. */
static double count_in(const scene *self, const int32_t *labels, int32_t vertex, int32_t t,
                       uint8_t colour)
{
    const hsbm_hypergraph *graph = self->graph;
    bool set[N];
    for (int32_t v = 0; v < N; v++) {
        set[v] =
            v == vertex || (labels[v] == t && (self->k == 2 || scene_is_on(self, v, HSBM_SIDE_Z)));
    }
    double count = 0;
    for (int64_t edge = 0; edge < graph->edge_count; edge++) {
        for (int64_t pin = graph->offsets[edge]; pin < graph->offsets[edge + 1]; pin++) {
            if (graph->pins[pin] == vertex) {
                count += scene_weight_within(self, edge, colour, set) *
                         (hsbmi_edge_size(graph, edge) - 1);
            }
        }
    }
    return count;
}

typedef struct {
    bool merging, by_threshold;
    double threshold;
} ballot_rule;

/* The labels that the rule allows a vertex: bit t + 1 for label t. */
static unsigned allowed_labels(const scene *self, ballot_rule rule, const int32_t *before,
                               int32_t v)
{
    bool in_z = scene_is_on(self, v, HSBM_SIDE_Z);
    if (rule.merging && (before[v] >= 0 || (in_z && rule.by_threshold))) {
        return 1U << (before[v] + 1);
    }
    if (!rule.merging && self->k > 2 && !in_z) {
        return 1;
    }
    double counts[MOST_K] = {0};
    double most = 0;
    for (int32_t t = 0; t < self->k; t++) {
        counts[t] =
            count_in(self, before, v, t, rule.merging || self->k == 2 ? HSBM_BLUE : HSBM_RED);
        most = fmax(most, counts[t]);
    }
    if (rule.by_threshold && self->k == 2 && before[v] >= 0) {
        return 2U << (before[v] ^ (counts[1 - before[v]] >= rule.threshold));
    }
    unsigned best = 0;
    for (int32_t t = 0; t < self->k; t++) {
        best |= counts[t] == most ? 2U << t : 0;
    }
    unsigned earlier = 1U << (before[v] + 1);
    return rule.by_threshold && most < rule.threshold ? 1 : best & earlier ? earlier : best;
}

/* True if some numbering of the blocks from `label` on gives each vertex an allowed label. */
static bool can_be_numbered(const hsbm_partition *found, const unsigned *allowed, int32_t label,
                            unsigned unused)
{
    if (label == found->k) {
        return true;
    }
    unsigned choices = label < 0 ? 1 : unused;
    for (int32_t v = 0; v < N; v++) {
        choices &= found->labels[v] == label ? allowed[v] : choices;
    }
    for (unsigned bit = 1; bit <= choices; bit *= 2) {
        if (choices & bit && can_be_numbered(found, allowed, label + 1, unused & ~bit)) {
            return true;
        }
    }
    return false;
}

START_TEST(the_votes_count_as_algorithms_3_4_and_6_do)
{
    scene self = scene_make(_i < 2 ? 2 : 3, 8, 2);
    ballot_rule rule = {.merging = _i >= 4, .by_threshold = _i % 2};
    rule.threshold = scene_quantity(&self, self.k == 2 ? HSBM_QUANTITY_MU_BINARY
                                                       : HSBM_QUANTITY_MU_CORRECT + rule.merging);
    assert_ok(self.context, hsbm_options_set_vote(self.context, self.options, rule.by_threshold));
    int32_t before[N];
    for (int32_t v = 0; v < N; v++) {
        int32_t wrong =
            scene_is_on(&self, v, HSBM_SIDE_Y2) ? -1 : fixture_random(&self.state, self.k + 1) - 1;
        before[v] = fixture_random(&self.state, 2) ? self.truth->labels[v] : wrong;
    }
    unsigned allowed[N];
    for (int32_t v = 0; v < N; v++) {
        allowed[v] = allowed_labels(&self, rule, before, v);
    }
    hsbm_partition *start = NULL;
    hsbm_partition *found = NULL;
    assert_ok(self.context, hsbm_partition_new(self.context, self.k, before, N, &start));
    assert_ok(self.context,
              (rule.merging ? hsbm_merge : hsbm_correct)(self.context, self.graph, self.selected,
                                                         self.split, start, self.options, &found));
    ck_assert(can_be_numbered(found, allowed, HSBM_UNASSIGNED, (2U << self.k) - 2));
    hsbm_partition_free(start);
    hsbm_partition_free(found);
    scene_free(&self);
}
END_TEST

START_TEST(a_run_of_many_tasks_gives_the_same_labels_at_any_thread_count)
{
    enum {
        VERTICES = 20000
    };
    hsbm_context *context = fixture_context(1);
    hsbm_options *options = fixture_options(context, HSBM_RECIPE_PAPER, 3);
    hsbm_params *params = fixture_params(context, 2 + _i, 8, 0.8);
    hsbm_hypergraph *graph = fixture_planted(context, params, VERTICES, 1, NULL);
    hsbm_partition *found[2] = {NULL, NULL};
    for (int32_t run = 0; run < 2; run++) {
        assert_ok(context, hsbm_context_set_threads(context, 1 + 2 * run));
        assert_ok(context, hsbm_cluster(context, graph, 2 + _i, params, options, &found[run]));
    }
    ck_assert_mem_eq(found[0]->labels, found[1]->labels, VERTICES * sizeof(int32_t));
    hsbm_partition_free(found[0]);
    hsbm_partition_free(found[1]);
    hsbm_hypergraph_free(graph);
    hsbm_params_free(params);
    hsbm_options_free(options);
    hsbm_context_free(context);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("paper vote");
    TCase *loops = tcase_create("by k and rule");
    tcase_set_timeout(loops, 60);
    tcase_add_loop_test(loops, the_votes_count_as_algorithms_3_4_and_6_do, 0, 6);
    tcase_add_loop_test(loops, a_run_of_many_tasks_gives_the_same_labels_at_any_thread_count, 0, 2);
    suite_add_tcase(suite, loops);
    return suite;
}

/* The recipe auto on what real data adds: weights, hubs, huge hyperedges, many blocks, components
 * and known labels. */
#include <math.h>
#include <stdlib.h>

#include "stages/auto_trial.h"

static const trial_model THREE = {3000, 3, .orders = {{2, 5, 0.55, 1}, {3, 4, 0.55, 1}}};

/* Too many blocks for a message to list them all. */
static const trial_model HUNDREDS = {9000, 300, .orders = {{2, 6, 0.85, 1}, {3, 6, 0.85, 1}}};

static int by_id(const void *a, const void *b)
{
    return *(const int32_t *)a - *(const int32_t *)b;
}

START_TEST(repeating_a_hyperedge_equals_raising_its_weight)
{
    trial repeated = trial_new(THREE, 1);
    trial weighted = trial_new(THREE, 1);
    edge_list copies = edge_list_of(repeated.context, repeated.graph);
    edge_list weights = edge_list_of(weighted.context, weighted.graph);
    uint64_t state = 1;
    for (int copy = 0; copy < 4000; copy++) {
        int32_t edge = fixture_random(&state, (int32_t)weights.count / 2) * 2;
        edge_list_add(&copies, edge_list_at(&copies, edge));
        weights.weights[edge]++;
    }
    trial_set_edges(&repeated, &copies);
    trial_set_edges(&weighted, &weights);
    ck_assert_double_gt(trial_cluster(&repeated, 3), 0.85);
    trial_cluster(&weighted, 3);
    assert_same_bytes(repeated.labels, weighted.labels, THREE.n * sizeof(int32_t));
    assert_same_bytes(repeated.confidences, weighted.confidences, THREE.n * sizeof(double));
    trial_free(&repeated);
    trial_free(&weighted);
}
END_TEST

START_TEST(the_unit_of_the_weights_does_not_matter)
{
    static const double units[] = {0x1p-900, 1e-3, 1e200};
    trial plain = trial_new(THREE, 2);
    trial_cluster(&plain, 3);
    for (int i = 0; i < COUNT_OF(units); i++) {
        trial t = trial_new(THREE, 2);
        edge_list list = edge_list_of(t.context, t.graph);
        for (int64_t e = 0; e < list.count; e++) {
            list.weights[e] = units[i];
        }
        trial_set_edges(&t, &list);
        hsbm_partition_free(t.truth);
        t.truth = trial_partition(&t, 3, plain.labels);
        ck_assert_double_gt(trial_cluster(&t, 3), 0.995);
        trial_free(&t);
    }
    trial_free(&plain);
}
END_TEST

/* Vertex 0 keeps two pairs alone: one with a vertex of each of two blocks. */
START_TEST(a_heavy_hyperedge_decides_a_tied_vertex)
{
    for (int heavy = 0; heavy < 2; heavy++) {
        trial t = trial_new((trial_model){600, 2, .orders = {{2, 20, 0.8, 1}}}, 3);
        int32_t *truth = fixture_labels(t.context, t.truth);
        int32_t partners[2] = {0};
        for (int32_t v = 1; v < t.n; v++) {
            partners[truth[v]] = v;
        }
        edge_list list = edge_list_of(t.context, t.graph);
        for (int64_t e = 0; e < list.count; e++) {
            list.weights[e] = edge_list_at(&list, e).pins[0] != 0;
        }
        for (int side = 0; side < 2; side++) {
            edge_list_add(&list,
                          (listed_edge){(int32_t[]){0, partners[side]}, 2, side == heavy ? 3 : 1});
        }
        trial_set_edges(&t, &list);
        ck_assert_double_gt(trial_cluster(&t, 2), 0.99);
        ck_assert_int_eq(t.labels[0], t.labels[partners[heavy]]);
        /* A pair with odds of 4 of having a home favours it by 1 + 2 * 4, and at three times the
         * weight by 1 + 2 * 12. */
        ck_assert_double_eq_tol(t.confidences[0], 25.0 / (25 + 9), 0.03);
        free(truth);
        trial_free(&t);
    }
}
END_TEST

/* Gives the share of all vertices that have their true label, under its own number. */
static double cluster_with_known(trial *t, int32_t k, int32_t step)
{
    hsbm_partition *known = trial_reveal(t, step);
    int32_t *labels = fixture_labels(t->context, known);
    int32_t *truth = fixture_labels(t->context, t->truth);
    hsbm_partition_free(known);
    /* Even a label that the hyperedges speak against must stay. */
    labels[0] = (labels[0] + 1) % hsbm_partition_k(t->truth);
    known = trial_partition(t, hsbm_partition_k(t->truth), labels);
    assert_ok(t->context, hsbm_options_set_known(t->context, t->options, known));
    hsbm_partition_free(known);
    hsbm_partition *found = NULL;
    assert_ok(t->context, hsbm_cluster(t->context, t->graph, k, NULL, t->options, &found));
    trial_keep(t, found);
    int32_t right = 0;
    int32_t moved = 0;
    for (int32_t v = 0; v < t->n; v++) {
        right += t->labels[v] == truth[v];
        moved += v % step == 0 && (t->labels[v] != labels[v] || t->confidences[v] != 1);
    }
    ck_assert_int_eq(moved, 0);
    free(labels);
    free(truth);
    return (double)right / t->n;
}

START_TEST(known_labels_stay_fixed_and_keep_their_numbers)
{
    trial_model model = THREE;
    model.shares = (const double[]){2, 3, 4};
    for (int32_t effort = 1; effort <= 3; effort++) {
        trial t = trial_new(model, 4);
        double ceiling = trial_ceiling(&t);
        assert_ok(t.context, hsbm_options_set_effort(t.context, t.options, effort));
        ck_assert_double_gt(cluster_with_known(&t, 3, 10), ceiling - 0.005);
        trial_free(&t);
    }
}
END_TEST

START_TEST(known_labels_help_below_the_threshold)
{
    trial t = trial_new((trial_model){6000, 2, .orders = {{2, 4, 0.45, 1}}}, 5);
    ck_assert_double_lt(trial_cluster(&t, 2), 0.6);
    /* The fifth that is known, and chance on the rest, would give 0.6. */
    ck_assert_double_gt(cluster_with_known(&t, 2, 5), 0.7);
    trial_free(&t);
}
END_TEST

START_TEST(blocks_without_a_known_vertex_are_still_found)
{
    trial t = trial_new(THREE, 6);
    int32_t *labels = fixture_labels(t.context, t.truth);
    for (int32_t v = 0; v < t.n; v++) {
        labels[v] = labels[v] == 2 && v % 10 == 0 ? 0 : HSBM_UNASSIGNED;
    }
    double ceiling = trial_ceiling(&t);
    hsbm_partition *known = trial_partition(&t, 1, labels);
    assert_ok(t.context, hsbm_options_set_known(t.context, t.options, known));
    for (int given = 0; given < 2; given++) {
        hsbm_partition *found = NULL;
        assert_ok(t.context, hsbm_cluster(t.context, t.graph, given ? 3 : HSBM_FIND_K, NULL,
                                          t.options, &found));
        ck_assert_double_gt(trial_keep(&t, found), ceiling - 0.015);
        for (int32_t v = 0; v < t.n; v += 10) {
            ck_assert(labels[v] == HSBM_UNASSIGNED || t.labels[v] == 0);
        }
    }
    hsbm_partition_free(known);
    free(labels);
    trial_free(&t);
}
END_TEST

START_TEST(a_huge_hyperedge_costs_little)
{
    trial_model model = THREE;
    model.n = 20000;
    trial t = trial_new(model, 8);
    double plain = trial_cluster(&t, 3);
    edge_list list = edge_list_of(t.context, t.graph);
    edge_list_add_random(&list, &(uint64_t){1}, 1, 10000, 1);
    trial_set_edges(&t, &list);
    ck_assert_double_gt(trial_cluster(&t, 3), plain - 0.01);
    ck_assert_double_gt(trial_cluster(&t, HSBM_FIND_K), plain - 0.01);
    trial_free(&t);
}
END_TEST

START_TEST(hyperedges_that_span_most_of_a_block_recover_it)
{
    trial t = trial_new((trial_model){120, 3, .orders = {{30, 8, 1, 0.9}}}, 9);
    ck_assert_double_gt(trial_cluster(&t, 3), 0.95);
    ck_assert_int_eq(hsbm_partition_structure_found(t.found), 1);
    trial_free(&t);
}
END_TEST

START_TEST(hundreds_of_blocks_are_recovered_for_a_given_k)
{
    trial t = trial_new(HUNDREDS, 10);
    for (int32_t effort = 1; effort <= 2; effort++) {
        assert_ok(t.context, hsbm_options_set_effort(t.context, t.options, effort));
        double accuracy = trial_cluster(&t, 300);
        ck_assert_double_gt(accuracy, 0.97);
        ck_assert_double_eq_tol(hsbm_partition_expected_accuracy(t.found), accuracy, 0.03);
        ck_assert_double_eq_tol(hsbm_params_weight(t.fitted, 3), 0.85, 0.05);
    }
    ck_assert_double_gt(cluster_with_known(&t, 300, 3), 0.97);
    trial_free(&t);
}
END_TEST

START_TEST(hundreds_of_blocks_are_counted)
{
    trial t = trial_new(HUNDREDS, 11);
    ck_assert_double_gt(trial_cluster(&t, HSBM_FIND_K), 0.95);
    ck_assert_int_le(abs(hsbm_partition_k(t.found) - 300), 15);
    trial_free(&t);
}
END_TEST

START_TEST(local_moves_label_what_a_start_leaves_out)
{
    trial t = trial_new(HUNDREDS, 12);
    edge_list list = edge_list_of(t.context, t.graph);
    for (int64_t e = 0; e < list.count; e++) {
        list.weights[e] = 1 + (double)(e % 2);
    }
    trial_set_edges(&t, &list);
    hsbm_partition *start = trial_reveal(&t, 2);
    ck_assert_double_gt(trial_correct(&t, start), 0.98);
    hsbm_partition_free(start);
    trial_free(&t);
}
END_TEST

/* Components of 40, 36, 32, ... vertices, and then ten isolated vertices. */
static trial components(int32_t count)
{
    enum {
        ISOLATED = 10
    };
    int32_t n = 42 * count - 2 * count * count + ISOLATED;
    trial t = trial_of_text((trial_model){n, .k = count}, "");
    int32_t *truth = fixture_array(n, sizeof *truth);
    edge_list list = edge_list_new(n);
    uint64_t state = 1;
    for (int32_t c = 0, first = 0, size = 40; c < count; c++, first += size, size -= 4) {
        int64_t begin = list.offsets[list.count];
        list.vertex_count = size;
        edge_list_add_random(&list, &state, 5 * size, 3, 1);
        for (int64_t pin = begin; pin < list.offsets[list.count]; pin++) {
            list.pins[pin] += first;
            truth[list.pins[pin]] = c + 1;
        }
    }
    list.vertex_count = n;
    for (int32_t v = 0; v < n; v++) {
        truth[v]--;
    }
    t.truth = trial_partition(&t, count, truth);
    free(truth);
    trial_set_edges(&t, &list);
    return t;
}

START_TEST(separate_components_are_the_blocks_and_isolated_vertices_add_none)
{
    for (int32_t count = 2; count <= 8; count += 3) {
        trial t = components(count);
        ck_assert_double_eq(trial_cluster(&t, HSBM_FIND_K), 1);
        ck_assert_int_eq(hsbm_partition_k(t.found), count);
        ck_assert_double_eq(trial_cluster(&t, count), 1);
        trial_free(&t);
    }
}
END_TEST

/* Groups that meet again and again, as in real data, and five lone triples. */
START_TEST(small_components_beside_clustered_blocks_get_blocks_of_their_own)
{
    trial t = components(8);
    edge_list list = edge_list_of(t.context, t.graph);
    int32_t first = t.n;
    for (int triple = 0; triple < 5; triple++, list.vertex_count += 3) {
        int32_t v = list.vertex_count;
        edge_list_add(&list, (listed_edge){(int32_t[]){v, v + 1, v + 2}, 3, 1});
    }
    trial whole = trial_of_text((trial_model){list.vertex_count, .k = 1}, "");
    trial_set_edges(&whole, &list);
    trial_cluster(&whole, HSBM_FIND_K);
    ck_assert_int_eq(hsbm_partition_k(whole.found), 8 + 5);
    for (int32_t v = first; v < whole.n; v++) {
        int32_t company = 0;
        for (int32_t other = 0; other < whole.n; other++) {
            company += whole.labels[other] == whole.labels[v];
        }
        ck_assert_int_eq(company, 3);
        ck_assert_int_eq(whole.labels[v], whole.labels[v - (v - first) % 3]);
    }
    trial_free(&whole);
    trial_free(&t);
}
END_TEST

START_TEST(fewer_blocks_than_components_cut_none)
{
    trial t = components(8);
    trial_cluster(&t, 3);
    edge_list list = edge_list_of(t.context, t.graph);
    int32_t cut = 0;
    for (int64_t e = 0; e < list.count; e++) {
        const int32_t *pins = edge_list_at(&list, e).pins;
        cut += t.labels[pins[0]] != t.labels[pins[1]] || t.labels[pins[0]] != t.labels[pins[2]];
    }
    ck_assert_int_eq(cut, 0);
    edge_list_free(&list);
    trial_free(&t);
}
END_TEST

START_TEST(every_block_asked_for_has_a_vertex)
{
    static const int32_t counts[] = {1, 3, 7, 40, 1200};
    trial t = trial_new((trial_model){1200, 2, .orders = {{2, 6, 0.9, 1}, {3, 4, 0.9, 1}}}, 13);
    for (int i = 0; i < COUNT_OF(counts); i++) {
        trial_cluster(&t, counts[i]);
        qsort(t.labels, t.n, sizeof *t.labels, by_id);
        int32_t used = 1;
        for (int32_t v = 1; v < t.n; v++) {
            used += t.labels[v] != t.labels[v - 1];
        }
        ck_assert_int_eq(used, counts[i]);
    }
    trial_free(&t);
}
END_TEST

START_TEST(a_hub_in_a_tenth_of_the_hyperedges_costs_little)
{
    trial_model model = THREE;
    model.n = 20000;
    trial t = trial_new(model, 7);
    double plain = trial_cluster(&t, 3);
    edge_list old = edge_list_of(t.context, t.graph);
    edge_list list = edge_list_new(t.n);
    for (int64_t e = 0; e < old.count; e++) {
        listed_edge edge = edge_list_at(&old, e);
        int32_t pins[4] = {0};
        memcpy(pins, edge.pins, edge.size * sizeof *pins);
        edge_list_add(&list, (listed_edge){pins, edge.size + (e % 10 == 0), 1});
    }
    edge_list_free(&old);
    trial_set_edges(&t, &list);
    ck_assert_double_gt(trial_cluster(&t, 3), plain - 0.01);
    ck_assert_double_gt(trial_cluster(&t, HSBM_FIND_K), plain - 0.01);
    trial_free(&t);
}
END_TEST

START_TEST(unequal_blocks_are_counted_with_and_without_known_labels)
{
    trial_model model = THREE;
    model.shares = (const double[]){2, 3, 4};
    trial t = trial_new(model, 4);
    double ceiling = trial_ceiling(&t);
    ck_assert_double_gt(trial_cluster(&t, HSBM_FIND_K), ceiling - 0.015);
    ck_assert_double_gt(cluster_with_known(&t, HSBM_FIND_K, 100), ceiling - 0.015);
    trial_free(&t);
}
END_TEST

START_TEST(an_isolated_vertex_has_the_prior_as_its_confidence)
{
    trial t = components(2);
    trial_cluster(&t, 2);
    ck_assert_double_eq_tol(t.confidences[t.n - 1], hsbm_params_share(t.fitted, t.labels[t.n - 1]),
                            0.03);
    trial_free(&t);
}
END_TEST

START_TEST(half_as_many_blocks_as_vertices_are_all_filled)
{
    trial t = trial_new((trial_model){1200, 2, .orders = {{2, 6, 0.9, 1}, {3, 4, 0.9, 1}}}, 13);
    trial_cluster(&t, 600);
    trial_free(&t);
}
END_TEST

START_TEST(uneven_weights_do_not_hide_the_blocks)
{
    for (int pareto = 0; pareto < 2; pareto++) {
        trial t = trial_new(THREE, 1);
        edge_list list = edge_list_of(t.context, t.graph);
        uint64_t state = 1;
        list.weights[0] = 1e4;
        for (int64_t e = 0; pareto && e < list.count; e++) {
            list.weights[e] = floor(pow((fixture_uniform(&state) + 1) / 2, -1 / 1.5));
        }
        trial_set_edges(&t, &list);
        double least = 0.94;
        ck_assert_double_gt(trial_cluster(&t, 3), least);
        ck_assert_int_eq(hsbm_partition_structure_found(t.found), 1);
        ck_assert_double_gt(trial_cluster(&t, HSBM_FIND_K), least);
        ck_assert_int_eq(hsbm_partition_k(t.found), 3);
        trial_free(&t);
    }
}
END_TEST

Suite *test_suite(void)
{
    return fixture_suite(
        "auto on irregular input",
        (const TTest *const[]){repeating_a_hyperedge_equals_raising_its_weight,
                               the_unit_of_the_weights_does_not_matter,
                               a_heavy_hyperedge_decides_a_tied_vertex,
                               known_labels_stay_fixed_and_keep_their_numbers,
                               known_labels_help_below_the_threshold,
                               blocks_without_a_known_vertex_are_still_found,
                               a_huge_hyperedge_costs_little,
                               hyperedges_that_span_most_of_a_block_recover_it,
                               hundreds_of_blocks_are_recovered_for_a_given_k,
                               hundreds_of_blocks_are_counted,
                               local_moves_label_what_a_start_leaves_out,
                               separate_components_are_the_blocks_and_isolated_vertices_add_none,
                               small_components_beside_clustered_blocks_get_blocks_of_their_own,
                               fewer_blocks_than_components_cut_none,
                               every_block_asked_for_has_a_vertex,
                               a_hub_in_a_tenth_of_the_hyperedges_costs_little,
                               unequal_blocks_are_counted_with_and_without_known_labels,
                               an_isolated_vertex_has_the_prior_as_its_confidence,
                               half_as_many_blocks_as_vertices_are_all_filled,
                               uneven_weights_do_not_hide_the_blocks,
                               NULL});
}

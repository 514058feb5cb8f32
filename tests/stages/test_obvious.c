/* Blocks that a person sees at once, and changes to a file that should change nothing. */
#include <math.h>
#include <stdlib.h>

#include "stages/scene.h"

enum {
    SEEDS = 3
};

/* With k given and not. */
static void assert_found(scene *made)
{
    int32_t k = made->k;
    trial t = scene_finish(made);
    for (int given = 0; given < 2; given++) {
        double accuracy = trial_cluster(&t, given ? k : HSBM_FIND_K);
        ck_assert_msg(accuracy > 0.98, "accuracy %g with %d of %d blocks", accuracy,
                      hsbm_partition_k(t.found), k);
        ck_assert_double_gt(trial_gamma(&t), 0.9);
    }
    trial_free(&t);
}

START_TEST(separate_hyperedges_and_cliques_are_blocks)
{
    for (int seed = 1; seed <= 2 * SEEDS; seed++) {
        scene *made = scene_new(seed);
        for (int32_t t = 0; t <= seed; t++) {
            span group = scene_group(made, 3 + t * (1 + seed % 2 * 3));
            if (seed % 2) {
                scene_clique(made, group);
            } else {
                scene_scatter(made, group, group.count, 1);
            }
        }
        assert_found(made);
    }
}
END_TEST

START_TEST(each_clique_of_a_ring_is_a_block)
{
    static const int32_t rings[][2] = {{7, 5}, {9, 5}, {12, 6}, {300, 8}};
    for (int i = 0; i < COUNT_OF(rings); i++) {
        scene *made = scene_new(i);
        for (int32_t t = 0; t < rings[i][0]; t++) {
            span group = scene_group(made, rings[i][1]);
            scene_clique(made, group);
            scene_pair(made, group.first + 1, (t + 1) % rings[i][0] * group.count, 1);
        }
        assert_found(made);
    }
}
END_TEST

START_TEST(a_clique_shows_in_a_random_graph_and_inside_a_block)
{
    for (int seed = 1; seed <= SEEDS; seed++) {
        scene *made = scene_new(seed);
        for (int32_t t = 1; t < seed; t++) {
            scene_scatter(made, scene_group(made, 2000), 2, 10);
        }
        span crowd = scene_group(made, seed == 1 ? 30000 : 4000);
        scene_clique(made, scene_group(made, 30));
        scene_scatter(made, (span){crowd.first, crowd.count + 30}, 2, 10);
        scene_scatter(made, scene_all(made), 2, 1);
        assert_found(made);
    }
}
END_TEST

START_TEST(blocks_that_lie_in_the_weights_alone_are_found)
{
    for (int seed = 1; seed <= SEEDS; seed++) {
        scene *made = scene_new(seed);
        for (int32_t t = 0; t < 2 + seed; t++) {
            scene_group(made, 12);
        }
        for (int32_t a = 0; a < made->list.vertex_count; a++) {
            for (int32_t b = 0; b < a; b++) {
                scene_pair(made, a, b,
                           (a / 12 == b / 12 ? 10 : 1) * (2 + fixture_uniform(&made->state)));
            }
        }
        assert_found(made);
    }
}
END_TEST

START_TEST(weights_that_say_nothing_are_learned_to_say_nothing)
{
    for (int seed = 1; seed <= SEEDS; seed++) {
        scene *made = scene_new(seed);
        scene_clear_blocks(made, 4);
        for (int64_t e = 0; e < made->list.count; e++) {
            made->list.weights[e] = pow((fixture_uniform(&made->state) + 1) / 2, -2);
        }
        trial t = scene_finish(made);
        ck_assert_double_gt(trial_cluster(&t, HSBM_FIND_K), 0.99);
        ck_assert_double_lt(hsbm_params_weight_power(t.fitted), 0.25);
        trial_free(&t);
    }
}
END_TEST

START_TEST(a_vertex_in_every_hyperedge_hides_nothing)
{
    for (int seed = 1; seed <= SEEDS; seed++) {
        scene *made = scene_new(seed);
        scene_clear_blocks(made, 2 + seed);
        edge_list old = made->list;
        made->list = edge_list_new(old.vertex_count);
        int32_t pins[] = {0, 0, 0, scene_loose(made, 1).first};
        for (int64_t e = 0; e < old.count; e++) {
            memcpy(pins, edge_list_at(&old, e).pins, 3 * sizeof *pins);
            edge_list_add(&made->list, (listed_edge){pins, 4, 1});
        }
        edge_list_free(&old);
        assert_found(made);
    }
}
END_TEST

START_TEST(other_components_leave_the_blocks_as_they_are)
{
    for (int seed = 1; seed <= SEEDS; seed++) {
        scene *made = scene_new(seed);
        scene_clear_blocks(made, 4);
        for (int32_t pair = 0; pair < 5000 * (seed - 1); pair++) {
            scene_clique(made, scene_loose(made, 2));
        }
        if (seed % 2) {
            scene_clear_blocks(made, 3);
        }
        assert_found(made);
    }
}
END_TEST

/* Few vertices lie on short loops here, but those loops are all that there is to find. */
START_TEST(a_mostly_tree_like_hypergraph_keeps_its_dense_blocks)
{
    for (int seed = 4; seed <= 5; seed++) {
        scene *made = scene_new(seed);
        if (seed % 2) {
            scene_group(made, 21000);
            scene_clique(made, scene_group(made, 30));
            scene_scatter(made, scene_all(made), 2, 6);
        } else {
            for (int32_t t = 0; t < 6; t++) {
                scene_scatter(made, scene_group(made, 250 + 60 * t), 3, 14);
            }
            scene_scatter(made, scene_all(made), 3, 2);
            for (int32_t pair = 0; pair < 10000; pair++) {
                scene_clique(made, scene_loose(made, 2));
            }
        }
        assert_found(made);
    }
}
END_TEST

/* A mean degree of 3 leaves some pairs and paths apart by chance. */
START_TEST(dust_adds_no_block_and_gets_the_prior)
{
    trial t = trial_new((trial_model){20000, 2, .orders = {{2, 3, 0.9, 1}}}, 1);
    int32_t components = 0;
    int32_t isolated = 0;
    assert_ok(t.context,
              hsbm_hypergraph_count_components(t.context, t.graph, &components, &isolated));
    ck_assert_int_gt(components, 50);
    trial_cluster(&t, HSBM_FIND_K);
    ck_assert_int_eq(hsbm_partition_k(t.found), 2);
    int32_t ignorant = 0;
    for (int32_t v = 0; v < t.n; v++) {
        ignorant += t.confidences[v] < 0.53;
    }
    ck_assert_int_ge(ignorant, isolated + 2 * (components - 1));
    trial_free(&t);
}
END_TEST

START_TEST(strong_dense_or_noisy_signal_is_counted)
{
    static const trial_model models[] = {{30000, 2, .orders = {{3, 11.25, 0.73, 1}}},
                                         {15000, 2, .orders = {{6, 3, 0.8, 1}, {8, 2.5, 0.3, 1}}},
                                         {4500, 3, .orders = {{2, 135, 0.18, 1}}},
                                         {4650, 6, .orders = {{2, 18, 0, 1}, {3, 7.5, 0.5, 1}}}};
    for (int i = 0; i < COUNT_OF(models); i++) {
        trial t = trial_new(models[i], i);
        double ceiling = trial_ceiling(&t);
        ck_assert_double_gt(trial_cluster(&t, HSBM_FIND_K), ceiling - 0.01);
        trial_free(&t);
    }
}
END_TEST

/* Each scene is drawn three times: as it is, under other names, and in another unit of weight. */
START_TEST(renaming_the_vertices_or_rescaling_the_weights_leaves_the_answer_as_good)
{
    for (int seed = 1; seed <= SEEDS; seed++) {
        double plain = 0;
        for (int change = 0; change < 3; change++) {
            scene *made = scene_new(seed);
            for (int32_t t = 0; t < 12; t++) {
                scene_scatter(made, scene_group(made, 40 + 25 * t), 2 + t % 3, 7);
            }
            scene_scatter(made, scene_all(made), 3, 3);
            for (int64_t e = 0; e < made->list.count; e++) {
                made->list.weights[e] = (double)(1 + e % 5) * (change == 2 ? 3.7e-120 : 1);
            }
            made->state += change == 1;
            trial t = scene_finish(made);
            double accuracy = trial_cluster(&t, HSBM_FIND_K);
            plain = change ? plain : accuracy;
            ck_assert_double_gt(accuracy, 0.9);
            ck_assert_double_eq_tol(accuracy, plain, 0.01);
            trial_free(&t);
        }
    }
}
END_TEST

Suite *test_suite(void)
{
    const TTest *tests[] = {
        separate_hyperedges_and_cliques_are_blocks,
        each_clique_of_a_ring_is_a_block,
        a_clique_shows_in_a_random_graph_and_inside_a_block,
        blocks_that_lie_in_the_weights_alone_are_found,
        weights_that_say_nothing_are_learned_to_say_nothing,
        a_vertex_in_every_hyperedge_hides_nothing,
        other_components_leave_the_blocks_as_they_are,
        a_mostly_tree_like_hypergraph_keeps_its_dense_blocks,
        dust_adds_no_block_and_gets_the_prior,
        strong_dense_or_noisy_signal_is_counted,
        renaming_the_vertices_or_rescaling_the_weights_leaves_the_answer_as_good,
        NULL};
    return fixture_suite("obvious blocks", tests);
}

#include <math.h>
#include <stdlib.h>

#include "describe/scene.h"

enum {
    N = 360,
    K = 6
};

typedef struct {
    double shares[N][K];
    int extra; /* rows beyond a vertex's first */
} belonging;

/* Also checks what holds of any result. */
static belonging *find(int32_t threads, const edge_list *list, const int32_t *labels)
{
    hsbm_context *context = fixture_context(threads);
    hsbm_hypergraph *graph = edge_list_graph(context, list);
    hsbm_partition *partition = labels ? NULL : cyclic_partition(context, N, K);
    if (labels) {
        assert_ok(context, hsbm_partition_new(context, K, labels, N, &partition));
    }
    hsbm_memberships *memberships = NULL;
    assert_ok(context, hsbm_memberships_find(context, graph, partition, &memberships));
    int64_t count = hsbm_memberships_count(memberships);
    int32_t vertices[4 * N];
    int32_t blocks[4 * N];
    double shares[4 * N];
    assert_ok(context, hsbm_memberships_copy(context, memberships, vertices, count, blocks, count,
                                             shares, count));
    belonging *found = fixture_array(1, sizeof *found);
    int64_t row = 0;
    int sound = 1;
    for (int32_t vertex = 0; vertex < N; vertex++) {
        int32_t label = labels ? labels[vertex] : vertex % K;
        double total = 0;
        for (; row < count && vertices[row] == vertex; row++) {
            sound &= (blocks[row] == label) == (total == 0) && shares[row] > 0;
            found->extra += total > 0;
            total += found->shares[vertex][blocks[row]] = shares[row];
        }
        sound &= fabs(total - (label >= 0)) < 1e-12;
    }
    ck_assert(sound && row == count);
    hsbm_memberships_free(memberships);
    hsbm_partition_free(partition);
    hsbm_hypergraph_free(graph);
    hsbm_context_free(context);
    return found;
}

static edge_list plant(uint64_t *state)
{
    edge_list list = edge_list_new(N);
    add_inside(&list, state, K, 3 * N, 3);
    edge_list_add_random(&list, state, N / 3, 3, 1);
    return list;
}

/* Puts the vertex into `count` triples with members of the block. */
static void visit(edge_list *list, uint64_t *state, int32_t vertex, int32_t block, int count,
                  double weight)
{
    for (int i = 0; i < count; i++) {
        int32_t pins[3] = {vertex};
        draw_members(state, N, K, block, pins, 1, 2);
        edge_list_add(list, (listed_edge){pins, 3, weight});
    }
}

/* Leaves the vertex in no hyperedge that counts. */
static void withdraw(edge_list *list, int32_t vertex)
{
    for (int64_t edge = 0; edge < list->count; edge++) {
        for (int64_t pin = list->offsets[edge]; pin < list->offsets[edge + 1]; pin++) {
            list->weights[edge] *= list->pins[pin] != vertex;
        }
    }
}

START_TEST(planted_members_of_several_blocks_get_their_shares_by_weight)
{
    uint64_t state = 1;
    edge_list list = plant(&state);
    for (int32_t vertex = 0; vertex < 3; vertex++) {
        withdraw(&list, vertex);
    }
    visit(&list, &state, 0, 0, 24, 1);
    visit(&list, &state, 0, 3, 8, 1);
    visit(&list, &state, 1, 1, 12, 1);
    visit(&list, &state, 1, 4, 12, 4);
    for (int32_t block = 2; block < 5; block++) {
        visit(&list, &state, 2, block, 10, 1);
    }
    belonging *found = find(1, &list, NULL);
    ck_assert_int_eq(found->extra, 4);
    ck_assert_double_eq_tol(found->shares[0][3], 0.25, 0.04);
    ck_assert_double_eq_tol(found->shares[1][4], 0.8, 0.04);
    ck_assert_double_eq_tol(found->shares[2][4], 1 / 3.0, 0.04);
    free(found);
    edge_list_free(&list);
}
END_TEST

START_TEST(doubt_and_a_wrong_label_are_not_belonging)
{
    uint64_t state = 2;
    edge_list list = plant(&state);
    withdraw(&list, 0);
    withdraw(&list, 6);
    edge_list_add(&list, (listed_edge){(int32_t[]){0, 12}, 2, 1});
    edge_list_add(&list, (listed_edge){(int32_t[]){0, 13}, 2, 1});
    visit(&list, &state, 6, 2, 12, 1);
    belonging *found = find(1, &list, NULL);
    ck_assert_int_eq(found->extra, 0);
    free(found);
    edge_list_free(&list);
}
END_TEST

START_TEST(what_all_members_of_a_block_do_makes_none_special)
{
    uint64_t state = 3;
    edge_list list = plant(&state);
    for (int32_t vertex = 0; vertex < N; vertex++) {
        visit(&list, &state, vertex, (vertex % K) ^ 1, 4, 1);
    }
    belonging *found = find(1, &list, NULL);
    ck_assert_int_le(found->extra, N / 100);
    free(found);
    edge_list_free(&list);
}
END_TEST

START_TEST(a_team_that_works_again_proves_nothing_again)
{
    uint64_t state = 4;
    edge_list list = edge_list_new(N);
    for (int team = 0; team < N; team++) {
        int32_t pins[4];
        int32_t first_block = team % 4 == 0 ? fixture_random(&state, K) : team / 4 % K;
        draw_members(&state, N, K, first_block, pins, 0, 1);
        draw_members(&state, N, K, team / 4 % K, pins, 1, 2);
        for (int turn = 0; turn < 5; turn++) {
            draw_members(&state, N, K, team / 4 % K, pins, 3, 1);
            edge_list_add(&list, (listed_edge){pins, 4, 1});
        }
    }
    belonging *found = find(1, &list, NULL);
    /* About 70 vertices are a team's outsider. */
    ck_assert_int_le(found->extra, 10);
    free(found);
    edge_list_free(&list);
}
END_TEST

/* Vertex 0 is in no basket whose main topic is block 1, only in those with it on the side. */
START_TEST(the_side_topics_of_wide_hyperedges_count)
{
    uint64_t state = 5;
    edge_list list = edge_list_new(N);
    for (int basket = 0; basket < N; basket++) {
        int32_t topic = basket % K;
        int32_t side = (topic + 1 + fixture_random(&state, K - 1)) % K;
        int32_t pins[50] = {0};
        int32_t held = side == 1 && basket % 2 == 0;
        draw_members(&state, N, K, topic, pins, held, 30);
        draw_members(&state, N, K, side, pins, held + 30, 10);
        edge_list_add(&list, (listed_edge){pins, held + 40, 1});
    }
    belonging *found = find(1, &list, NULL);
    ck_assert(found->shares[0][1] > 0.15 && found->extra <= 3);
    free(found);
    edge_list_free(&list);
}
END_TEST

START_TEST(threads_and_repeats_change_nothing_for_any_labels)
{
    for (uint64_t seed = 1; seed <= 3; seed++) {
        uint64_t state = seed;
        edge_list list = plant(&state);
        int32_t labels[N];
        for (int32_t vertex = 0; vertex < N; vertex++) {
            /* Block 5 is empty, and more labels are wrong with each seed. */
            labels[vertex] = fixture_random(&state, 8) < (int32_t)(seed * seed) - 1
                                 ? fixture_random(&state, K) - 1
                                 : vertex % K - 1;
            visit(&list, &state, vertex, fixture_random(&state, K), vertex % 9 == 0 ? 8 : 0, 1);
        }
        visit(&list, &state, 1, 1, seed == 1 ? 4000 : 0, 1);
        list.weights[list.count - 1] = 2;
        belonging *one = find(1, &list, labels);
        list.weights[list.count - 1] = 1;
        edge_list_add(&list, edge_list_at(&list, list.count - 1));
        belonging *other = find(3, &list, labels);
        assert_same_bytes(one->shares, other->shares, sizeof one->shares);
        free(one);
        free(other);
        edge_list_free(&list);
    }
}
END_TEST

Suite *test_suite(void)
{
    return fixture_suite(
        "memberships",
        (const TTest *[]){planted_members_of_several_blocks_get_their_shares_by_weight,
                          doubt_and_a_wrong_label_are_not_belonging,
                          what_all_members_of_a_block_do_makes_none_special,
                          a_team_that_works_again_proves_nothing_again,
                          the_side_topics_of_wide_hyperedges_count,
                          threads_and_repeats_change_nothing_for_any_labels, NULL});
}

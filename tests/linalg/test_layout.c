/* The layout holds each distinct hyperedge once, however they were given. */
#include <math.h>
#include <stdlib.h>

#include "layout/layout.h"
#include "support/edge_list.h"

static hsbmi_layout *layout_of(const edge_list *list, int32_t threads)
{
    hsbm_context *context = fixture_context(threads);
    hsbm_hypergraph *graph = edge_list_graph(context, list);
    hsbmi_layout *layout = NULL;
    assert_ok(context, hsbmi_layout_new(context, graph, NULL, &layout));
    hsbm_hypergraph_free(graph);
    hsbm_context_free(context);
    return layout;
}

/* A number for a set of vertices, whatever their order. */
static uint64_t fingerprint(const int32_t *pins, int32_t size)
{
    uint64_t sum = 0;
    for (int32_t j = 0; j < size; j++) {
        uint64_t mixed = (pins[j] + 1ULL) * 0x9E3779B97F4A7C15U;
        mixed = (mixed ^ mixed >> 29) * 0xBF58476D1CE4E5B9U;
        sum += mixed ^ mixed >> 32;
    }
    return sum;
}

typedef struct {
    uint64_t print;
    double weight;
} weighed_set;

static int by_print(const void *a, const void *b)
{
    uint64_t first = ((const weighed_set *)a)->print;
    uint64_t second = ((const weighed_set *)b)->print;
    return (first > second) - (first < second);
}

/* Lists the hyperedges as a sweep meets them. No disjoint batch may meet a vertex twice. */
static int64_t sweep(const hsbmi_layout *layout, weighed_set *sets)
{
    int32_t *last_batch = fixture_array(layout->vertex_count, sizeof *last_batch);
    int64_t count = 0;
    int64_t clashes = 0;
    for (int32_t b = 0; b < layout->batch_count; b++) {
        const hsbmi_batch *batch = &layout->batches[b];
        for (int64_t r = batch->first_run; r < batch->first_run + batch->run_count; r++) {
            hsbmi_run run = layout->runs[r];
            int32_t size = layout->groups[run.group].size;
            const int32_t *pins = layout->pins + run.first_pin;
            for (int64_t e = 0; e < run.edge_count; e++) {
                sets[count++] =
                    (weighed_set){fingerprint(pins + e * size, size),
                                  layout->weights[run.first_edge + e] * layout->weight_unit};
            }
            for (int64_t pin = 0; pin < (int64_t)run.edge_count * size; pin++) {
                clashes += batch->disjoint && last_batch[pins[pin]] == b + 1;
                last_batch[pins[pin]] = b + 1;
            }
        }
    }
    ck_assert_int_eq(clashes, 0);
    free(last_batch);
    return count;
}

static void assert_holds(const hsbmi_layout *layout, const edge_list *list)
{
    weighed_set *given = fixture_array(list->count, sizeof *given);
    weighed_set *held = fixture_array(list->count, sizeof *held);
    double *degrees = fixture_array(list->vertex_count, sizeof *degrees);
    for (int64_t e = 0; e < list->count; e++) {
        listed_edge edge = edge_list_at(list, e);
        given[e] =
            (weighed_set){fingerprint(edge.pins, edge.size), edge.size > 1 ? edge.weight : 0};
    }
    int64_t count = sweep(layout, held);
    qsort(given, list->count, sizeof *given, by_print);
    qsort(held, count, sizeof *held, by_print);
    int64_t distinct = 0;
    int64_t wrong = 0;
    double total = 0;
    for (int64_t e = 0; e < list->count; e++) {
        total += given[e].weight;
        if (total > 0 && given[e].print != given[e + 1].print) {
            wrong += held[distinct].print != given[e].print ||
                     fabs(held[distinct].weight / total - 1) > 1e-6;
            distinct++;
            total = 0;
        }
    }
    for (int64_t pin = 0; pin < layout->pin_count; pin++) {
        degrees[layout->pins[pin]]++;
    }
    for (int32_t v = 0; v < list->vertex_count; v++) {
        wrong += layout->degrees[v] != degrees[v];
    }
    ck_assert_int_eq(wrong, 0);
    ck_assert_int_eq(count, distinct);
    ck_assert_int_eq(layout->edge_count, distinct);
    free(given);
    free(held);
    free(degrees);
}

static edge_list mixed_edges(int32_t n, int64_t count, int32_t heaviest)
{
    static const int32_t sizes[] = {3, 1, 2, 7, 4};
    uint64_t state = n;
    edge_list list = edge_list_new(n);
    for (int i = 0; i < COUNT_OF(sizes); i++) {
        edge_list_add_random(&list, &state, count, sizes[i], heaviest);
    }
    return list;
}

START_TEST(repeats_merge_and_empty_hyperedges_drop_out)
{
    static const int32_t cases[][3] = {
        {7, 0, 1}, {7, 1, 1}, {8, 500, 1}, {12, 20000, 3}, {900, 9000, 5}};
    for (int i = 0; i < COUNT_OF(cases); i++) {
        edge_list list = mixed_edges(cases[i][0], cases[i][1], cases[i][2]);
        for (int64_t e = 0; cases[i][2] > 1 && e < list.count; e += 11) {
            list.weights[e] = 0;
        }
        hsbmi_layout *layout = layout_of(&list, 2);
        assert_holds(layout, &list);
        hsbmi_layout_free(layout);
        edge_list_free(&list);
    }
}
END_TEST

START_TEST(neither_order_nor_threads_nor_spelling_weights_as_repeats_matter)
{
    for (int32_t n = 40; n <= 40000; n *= 1000) {
        edge_list list = mixed_edges(n, 15000, 2);
        edge_list spelled = edge_list_new(n);
        for (int copy = 1; copy <= 2; copy++) {
            for (int64_t step = 0; step < list.count; step++) {
                listed_edge edge = edge_list_at(&list, step * 7919 % list.count);
                if (edge.weight >= copy) {
                    edge_list_add(&spelled, (listed_edge){edge.pins, edge.size, 1});
                }
            }
        }
        hsbmi_layout *first = layout_of(&list, 1);
        hsbmi_layout *second = layout_of(&spelled, 3);
        ck_assert_int_eq(first->pin_count, second->pin_count);
        ck_assert_int_eq(first->run_count, second->run_count);
        assert_same_bytes(first->pins, second->pins, first->pin_count * sizeof(int32_t));
        assert_same_bytes(first->weights, second->weights, first->edge_count * sizeof(float));
        assert_same_bytes(first->runs, second->runs, first->run_count * sizeof(hsbmi_run));
        hsbmi_layout_free(first);
        hsbmi_layout_free(second);
        edge_list_free(&list);
        edge_list_free(&spelled);
    }
}
END_TEST

START_TEST(most_of_a_large_hypergraph_is_in_disjoint_batches_despite_a_hub)
{
    enum {
        LARGE = 33000
    };
    edge_list list = mixed_edges(LARGE, 50000, 1);
    uint64_t state = 1;
    edge_list_add_random(&list, &state, 1, LARGE - 1, 1);
    for (int32_t v = 2; v < LARGE; v++) {
        edge_list_add(&list, (listed_edge){(int32_t[]){0, 1, v}, 3, 1});
    }
    hsbmi_layout *layout = layout_of(&list, 3);
    assert_holds(layout, &list);
    int64_t disjoint = 0;
    for (int32_t b = 0; b < layout->batch_count; b++) {
        disjoint += layout->batches[b].disjoint ? layout->batches[b].pin_count : 0;
    }
    ck_assert_int_gt(disjoint, layout->pin_count * 3 / 4);
    hsbmi_layout_free(layout);
    edge_list_free(&list);
}
END_TEST

Suite *test_suite(void)
{
    return fixture_suite(
        "layout", (const TTest *const[]){
                      repeats_merge_and_empty_hyperedges_drop_out,
                      neither_order_nor_threads_nor_spelling_weights_as_repeats_matter,
                      most_of_a_large_hypergraph_is_in_disjoint_batches_despite_a_hub, NULL});
}

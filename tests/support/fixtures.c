#include "support/fixtures.h"

#include <stdlib.h>

enum {
    TIMEOUT_SECONDS = 60,
    MAX_TEXT_PINS = 64
};

Suite *fixture_suite(const char *name, const TTest *const *tests)
{
    Suite *suite = suite_create(name);
    for (; *tests; tests++) {
        TCase *one = tcase_create((*tests)->name);
        tcase_set_timeout(one, TIMEOUT_SECONDS);
        tcase_add_test(one, *tests);
        suite_add_tcase(suite, one);
    }
    return suite;
}

hsbm_context *fixture_context(int32_t threads)
{
    hsbm_context *context = NULL;
    ck_assert_int_eq(hsbm_context_new(&context), HSBM_OK);
    assert_ok(context, hsbm_context_set_threads(context, threads));
    return context;
}

hsbm_options *fixture_options(hsbm_context *context, hsbm_recipe recipe, uint64_t seed)
{
    hsbm_options *options = NULL;
    assert_ok(context, hsbm_options_new(context, &options));
    assert_ok(context, hsbm_options_set_recipe(context, options, recipe));
    assert_ok(context, hsbm_options_set_seed(context, options, seed));
    return options;
}

hsbm_hypergraph *fixture_graph(hsbm_context *context, int32_t vertex_count, const char *edges)
{
    hsbm_builder *builder = NULL;
    assert_ok(context, hsbm_builder_new(context, vertex_count, &builder));
    int32_t pins[MAX_TEXT_PINS];
    int size = 0;
    while (*edges) {
        char *end = NULL;
        int32_t vertex = (int32_t)strtol(edges, &end, 10);
        if (end != edges) {
            ck_assert_int_lt(size, MAX_TEXT_PINS);
            pins[size++] = vertex;
            edges = end;
        } else if (*edges++ == ';') {
            assert_ok(context, hsbm_builder_add_edge(context, builder, pins, size, 1));
            size = 0;
        }
    }
    ck_assert_msg(size == 0, "the last hyperedge lacks its semicolon");
    hsbm_hypergraph *graph = NULL;
    assert_ok(context, hsbm_builder_build(context, builder, &graph));
    hsbm_builder_free(builder);
    return graph;
}

hsbm_params *fixture_params(hsbm_context *context, int32_t k, double degree, double fidelity)
{
    hsbm_params *params = NULL;
    assert_ok(context, hsbm_params_new(context, k, &params));
    for (int32_t order = 2; order <= 3; order++) {
        assert_ok(context,
                  hsbm_params_set_order_by_degree(context, params, order, degree, fidelity, 1));
    }
    return params;
}

hsbm_hypergraph *fixture_planted(hsbm_context *context, const hsbm_params *params,
                                 int32_t vertex_count, uint64_t seed, hsbm_partition **truth)
{
    hsbm_options *options = fixture_options(context, HSBM_RECIPE_AUTO, seed);
    hsbm_hypergraph *graph = NULL;
    hsbm_partition *planted = NULL;
    assert_ok(context,
              hsbm_sample(context, params, vertex_count, NULL, 0, options, &graph, &planted));
    hsbm_options_free(options);
    if (truth) {
        *truth = planted;
    } else {
        hsbm_partition_free(planted);
    }
    return graph;
}

int32_t *fixture_labels(hsbm_context *context, const hsbm_partition *partition)
{
    int32_t count = hsbm_partition_vertex_count(partition);
    int32_t *labels = fixture_array(count, sizeof *labels);
    assert_ok(context, hsbm_partition_copy_labels(context, partition, labels, count));
    return labels;
}

void *fixture_array(int64_t count, size_t size)
{
    void *array = calloc((size_t)count + 1, size);
    ck_assert_ptr_nonnull(array);
    return array;
}

/* Knuth's 64-bit linear congruential generator, of which only the high bits are good. */
int32_t fixture_random(uint64_t *state, int32_t bound)
{
    *state = *state * 6364136223846793005U + 1442695040888963407U;
    return (int32_t)((*state >> 32) * (uint64_t)bound >> 32);
}

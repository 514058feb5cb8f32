/* hsbm_cluster on small arbitrary hypergraphs. Six bytes choose the sizes and options. Each later
 * byte is a vertex, or from END_OF_EDGE on, ends a hyperedge and chooses its weight. */
#include "fuzz/assign.h"
#include "support/invariants.h"

enum {
    SETTINGS = 6,
    MAX_VERTICES = 48,
    MAX_PINS = 256,
    END_OF_EDGE = 192
};

static int build(hsbm_context *context, int32_t vertex_count, const uint8_t *data, size_t size,
                 hsbm_hypergraph **graph)
{
    const double weights[] = {1, 1, 2, 0.5, 0, 1e4, 1e-300, 1e300};
    hsbm_builder *builder = NULL;
    int32_t pins[MAX_PINS];
    int count = 0;
    int failed = hsbm_builder_new(context, vertex_count, &builder);
    for (size_t i = 0; !failed && i < size && i < MAX_PINS; i++) {
        if (data[i] < END_OF_EDGE) {
            pins[count++] = data[i] % vertex_count;
        } else {
            failed = hsbm_builder_add_edge(context, builder, pins, count, weights[data[i] % 8]);
            count = 0;
        }
    }
    failed = failed || hsbm_builder_build(context, builder, graph);
    hsbm_builder_free(builder);
    return failed;
}

static int configure(hsbm_context *context, hsbm_recipe recipe, const uint8_t *settings,
                     hsbm_options **options)
{
    return hsbm_options_new(context, options) ||
           hsbm_options_set_recipe(context, *options, recipe) ||
           hsbm_options_set_effort(context, *options, 1 + settings[3] % 3) ||
           hsbm_options_set_regularization(context, *options, settings[4] & 1) ||
           hsbm_options_set_learning(context, *options, !(settings[4] & 2)) ||
           hsbm_options_set_iteration_limit(context, *options, settings[4] >> 6) ||
           hsbm_options_set_seed(context, *options, settings[5]);
}

/* Two orders, whose fidelities reach both 0 and 1. */
static int make_params(hsbm_context *context, int32_t k, uint8_t choice, hsbm_params **params)
{
    return hsbm_params_new(context, k, params) ||
           hsbm_params_set_order_by_degree(context, *params, 2, choice & 3, (choice >> 2 & 3) / 3.0,
                                           1) ||
           hsbm_params_set_order_by_degree(context, *params, 3, choice >> 4 & 3,
                                           (choice >> 6) / 3.0, 1);
}

/* The reader's checks must pass every fit that the library makes. */
static void keep_fit(hsbm_context *context, const hsbm_hypergraph *graph, const hsbm_partition *fit)
{
    hsbm_model *model = NULL;
    hsbm_model *loaded = NULL;
    require(!hsbm_model_new(context, graph, fit, &model), hsbm_context_message(context));
    int64_t size = hsbm_model_byte_count(model);
    char *bytes = malloc((size_t)size);
    int failed = hsbm_model_copy_bytes(context, model, bytes, size) ||
                 hsbm_model_from_bytes(context, bytes, size, &loaded);
    require(!failed, hsbm_context_message(context));
    assign_from(context, loaded);
    free(bytes);
    hsbm_model_free(loaded);
    hsbm_model_free(model);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (size < SETTINGS) {
        return 0;
    }
    int32_t vertex_count = 1 + data[0] % MAX_VERTICES;
    int32_t k = data[1] % (vertex_count + 1);
    hsbm_recipe recipe = k >= 2 && (data[2] & 1) ? HSBM_RECIPE_PAPER : HSBM_RECIPE_AUTO;
    k = k > 0 ? k : HSBM_FIND_K;
    hsbm_context *context = NULL;
    hsbm_hypergraph *graph = NULL;
    hsbm_options *options = NULL;
    hsbm_params *params = NULL;
    hsbm_partition *found = NULL;
    int failed = hsbm_context_new(&context) ||
                 build(context, vertex_count, data + SETTINGS, size - SETTINGS, &graph) ||
                 configure(context, recipe, data, &options) ||
                 (k > 0 && (data[2] & 2) && make_params(context, k, data[5], &params));
    require(!failed, hsbm_context_message(context));

    hsbm_status status = hsbm_cluster(context, graph, k, params, options, &found);
    if (status == HSBM_OK) {
        const char *broken = broken_invariant(context, graph, k, recipe, found);
        require(!broken, broken);
        keep_fit(context, graph, found);
    } else {
        require(is_fair_refusal(graph, recipe, status), hsbm_context_message(context));
    }
    hsbm_partition_free(found);
    hsbm_params_free(params);
    hsbm_options_free(options);
    hsbm_hypergraph_free(graph);
    hsbm_context_free(context);
    return 0;
}

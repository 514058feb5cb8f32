/* The paper's algorithm by hand, a stage at a time, on a sample of its model. */
#include <stdio.h>

#include <hsbm/hsbm.h>

enum {
    VERTICES = 6000,
    K = 3
};

/* Until merging, half of the vertices have no label, and they count as wrong. */
static hsbm_status report(hsbm_context *context, const char *stage, const hsbm_partition *truth,
                          const hsbm_partition *found)
{
    double accuracy = 0;
    hsbm_status status = hsbm_compare(context, truth, found, HSBM_MEASURE_ACCURACY, &accuracy);
    if (status == HSBM_OK) {
        printf("after %s, accuracy %.3f\n", stage, accuracy);
    }
    return status;
}

static int run_stages(hsbm_context *context, const hsbm_hypergraph *graph,
                      const hsbm_params *params, const hsbm_options *options,
                      const hsbm_partition *truth)
{
    hsbm_params *selected = NULL;
    hsbm_split *split = NULL;
    hsbm_matrix *matrix = NULL;
    hsbm_partition *rough = NULL;
    hsbm_partition *corrected = NULL;
    hsbm_partition *merged = NULL;

    int failed = hsbm_select(context, graph, K, params, options, &selected) ||
                 hsbm_split_draw(context, graph, options, &split) ||
                 hsbm_regularize(context, graph, selected, split, options, &matrix) ||
                 hsbm_spectral(context, graph, selected, split, matrix, options, &rough) ||
                 report(context, "the spectral stage", truth, rough) ||
                 hsbm_correct(context, graph, selected, split, rough, options, &corrected) ||
                 report(context, "correction", truth, corrected) ||
                 hsbm_merge(context, graph, selected, split, corrected, options, &merged) ||
                 report(context, "merging", truth, merged);

    hsbm_partition_free(merged);
    hsbm_partition_free(corrected);
    hsbm_partition_free(rough);
    hsbm_matrix_free(matrix);
    hsbm_split_free(split);
    hsbm_params_free(selected);
    return failed;
}

int main(void)
{
    hsbm_context *context = NULL;
    hsbm_options *options = NULL;
    hsbm_params *params = NULL;
    hsbm_hypergraph *graph = NULL;
    hsbm_partition *truth = NULL;

    int failed = hsbm_context_new(&context) || hsbm_options_new(context, &options) ||
                 hsbm_options_set_recipe(context, options, HSBM_RECIPE_PAPER) ||
                 hsbm_params_new(context, K, &params) ||
                 hsbm_params_set_order(context, params, 2, 90, 6) ||
                 hsbm_params_set_order(context, params, 3, 140, 4) ||
                 hsbm_sample(context, params, VERTICES, NULL, 0, options, &graph, &truth) ||
                 run_stages(context, graph, params, options, truth);
    if (failed) {
        fprintf(stderr, "failed: %s\n", hsbm_context_message(context));
    }

    hsbm_partition_free(truth);
    hsbm_hypergraph_free(graph);
    hsbm_params_free(params);
    hsbm_options_free(options);
    hsbm_context_free(context);
    return failed;
}

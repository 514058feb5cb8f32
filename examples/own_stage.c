/* Replaces hsbm_regularize by the caller's own matrix: the clique expansion, in which a hyperedge
 * of m vertices has weight 1 / (m - 1). The other stages are the library's. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <hsbm/hsbm.h>

enum {
    VERTICES = 5000,
    K = 4
};

typedef struct {
    int64_t edge_count;
    int64_t *offsets;
    int32_t *pins;
} incidence;

/* Each member of a hyperedge gets the mean of the others. The matrix is symmetric. */
static int32_t multiply(void *user, int32_t transpose, int32_t width, const double *x, double *y)
{
    (void)transpose;
    const incidence *lists = user;
    memset(y, 0, sizeof *y * VERTICES * width);
    for (int64_t edge = 0; edge < lists->edge_count; edge++) {
        const int32_t *members = lists->pins + lists->offsets[edge];
        int64_t size = lists->offsets[edge + 1] - lists->offsets[edge];
        for (int32_t j = 0; size > 1 && j < width; j++) {
            double sum = 0;
            for (int64_t i = 0; i < size; i++) {
                sum += x[members[i] * width + j];
            }
            for (int64_t i = 0; i < size; i++) {
                y[members[i] * width + j] += (sum - x[members[i] * width + j]) / (double)(size - 1);
            }
        }
    }
    return 0;
}

static int cluster(hsbm_context *context, const hsbm_hypergraph *graph, hsbm_partition **found)
{
    int64_t edge_count = hsbm_hypergraph_edge_count(graph);
    int64_t pin_count = hsbm_hypergraph_pin_count(graph);
    incidence lists = {edge_count, calloc(edge_count + 1, sizeof(int64_t)),
                       calloc(pin_count, sizeof(int32_t))};
    hsbm_params *selected = NULL;
    hsbm_matrix *matrix = NULL;
    hsbm_partition *rough = NULL;
    hsbm_partition *corrected = NULL;

    int failed = hsbm_hypergraph_copy_csr(context, graph, lists.offsets, edge_count + 1, lists.pins,
                                          pin_count) ||
                 hsbm_select(context, graph, K, NULL, NULL, &selected) ||
                 hsbm_matrix_new(context, VERTICES, VERTICES, HSBM_SPECTRUM_LARGEST, multiply,
                                 &lists, &matrix) ||
                 hsbm_spectral(context, graph, selected, NULL, matrix, NULL, &rough) ||
                 hsbm_correct(context, graph, selected, NULL, rough, NULL, &corrected) ||
                 hsbm_merge(context, graph, selected, NULL, corrected, NULL, found);

    hsbm_partition_free(corrected);
    hsbm_partition_free(rough);
    hsbm_matrix_free(matrix);
    hsbm_params_free(selected);
    free(lists.pins);
    free(lists.offsets);
    return failed;
}

int main(void)
{
    hsbm_context *context = NULL;
    hsbm_params *model = NULL;
    hsbm_hypergraph *graph = NULL;
    hsbm_partition *truth = NULL;
    hsbm_partition *found = NULL;
    double accuracy = 0;

    int failed = hsbm_context_new(&context) || hsbm_params_new(context, K, &model) ||
                 hsbm_params_set_order_by_degree(context, model, 2, 6, 0.6, 1) ||
                 hsbm_params_set_order_by_degree(context, model, 3, 6, 0.6, 1) ||
                 hsbm_sample(context, model, VERTICES, NULL, 0, NULL, &graph, &truth) ||
                 cluster(context, graph, &found) ||
                 hsbm_compare(context, truth, found, HSBM_MEASURE_ACCURACY, &accuracy);
    if (failed) {
        fprintf(stderr, "failed: %s\n", hsbm_context_message(context));
    } else {
        printf("accuracy %.3f\n", accuracy);
    }

    hsbm_partition_free(found);
    hsbm_partition_free(truth);
    hsbm_hypergraph_free(graph);
    hsbm_params_free(model);
    hsbm_context_free(context);
    return failed;
}

/* A caller's own search, from the public steps: search FILE OUT [K]. It writes labels to OUT. */
#include <stdio.h>
#include <stdlib.h>

#include <hsbm/hsbm.h>

typedef int (*start_fn)(hsbm_context *, const hsbm_hypergraph *, int32_t, hsbm_partition **);

static int coarsening_start(hsbm_context *context, const hsbm_hypergraph *graph, int32_t k,
                            hsbm_partition **start)
{
    return hsbm_coarsen(context, graph, k, NULL, start);
}

/* The stages take a k, and suit few blocks. Without one, refinement tries the spectrum itself. */
static int spectral_start(hsbm_context *context, const hsbm_hypergraph *graph, int32_t k,
                          hsbm_partition **start)
{
    if (k == HSBM_FIND_K || k > 128) {
        return 0;
    }
    hsbm_params *selected = NULL;
    hsbm_matrix *matrix = NULL;
    hsbm_partition *rough = NULL;
    int failed = hsbm_select(context, graph, k, NULL, NULL, &selected) ||
                 hsbm_regularize(context, graph, selected, NULL, NULL, &matrix) ||
                 hsbm_spectral(context, graph, selected, NULL, matrix, NULL, &rough) ||
                 hsbm_correct(context, graph, selected, NULL, rough, NULL, start);
    hsbm_partition_free(rough);
    hsbm_matrix_free(matrix);
    hsbm_params_free(selected);
    return failed;
}

static int search(hsbm_context *context, const hsbm_hypergraph *graph, int32_t k,
                  hsbm_partition **best)
{
    static const start_fn starts[] = {spectral_start, coarsening_start};
    int failed = 0;
    for (size_t i = 0; i < sizeof starts / sizeof *starts && !failed; i++) {
        hsbm_partition *start = NULL;
        hsbm_partition *found = NULL;
        failed = starts[i](context, graph, k, &start) ||
                 hsbm_refine(context, graph, k, start, NULL, &found);
        if (!failed && (!*best || hsbm_partition_score(found) > hsbm_partition_score(*best))) {
            hsbm_partition *worse = *best;
            *best = found;
            found = worse;
        }
        hsbm_partition_free(found);
        hsbm_partition_free(start);
    }
    return failed;
}

int main(int count, char **words)
{
    char *end = "";
    long k = count == 4 ? strtol(words[3], &end, 10) : HSBM_FIND_K;
    if (count < 3 || count > 4 || *end || (count == 4 && (k < 1 || k > INT32_MAX))) {
        fprintf(stderr, "usage: search FILE OUT [K]\n");
        return 2;
    }
    hsbm_context *context = NULL;
    hsbm_dataset *dataset = NULL;
    hsbm_partition *best = NULL;
    hsbm_output *output = NULL;

    int failed = hsbm_context_new(&context) ||
                 hsbm_dataset_read(context, words[1], NULL, &dataset) ||
                 search(context, hsbm_dataset_hypergraph(dataset), (int32_t)k, &best) ||
                 hsbm_output_open(context, words[2], &output) ||
                 hsbm_labels_write(context, dataset, best, NULL, NULL, output) ||
                 hsbm_output_commit(context, output);
    if (failed) {
        fprintf(stderr, "failed: %s\n", hsbm_context_message(context));
    }

    hsbm_output_free(output);
    hsbm_partition_free(best);
    hsbm_dataset_free(dataset);
    hsbm_context_free(context);
    return failed;
}

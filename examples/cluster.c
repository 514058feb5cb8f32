/* The one easy call: finds two blocks in a small hypergraph.
 *
 *     cc cluster.c $(pkg-config --cflags --libs hsbm) */
#include <stdio.h>

#include <hsbm/hsbm.h>

enum {
    VERTICES = 8,
    EDGES = 9,
    PINS = 26
};

int main(void)
{
    /* Four triples among 0 to 3, four among 4 to 7, and one pair between them. */
    const int64_t offsets[EDGES + 1] = {0, 3, 6, 9, 12, 15, 18, 21, 24, 26};
    const int32_t pins[PINS] = {0, 1, 2, 0, 1, 3, 0, 2, 3, 1, 2, 3, 4,
                                5, 6, 4, 5, 7, 4, 6, 7, 5, 6, 7, 3, 4};
    hsbm_context *context = NULL;
    hsbm_hypergraph *graph = NULL;
    hsbm_partition *found = NULL;
    int32_t labels[VERTICES];

    /* HSBM_OK is 0, so the chain stops at the first failure. */
    int failed =
        hsbm_context_new(&context) ||
        hsbm_hypergraph_new(context, VERTICES, offsets, EDGES + 1, pins, PINS, NULL, 0, &graph) ||
        hsbm_cluster(context, graph, 2, NULL, NULL, &found) ||
        hsbm_partition_copy_labels(context, found, labels, VERTICES);
    if (failed) {
        fprintf(stderr, "failed: %s\n", hsbm_context_message(context));
    } else {
        for (int vertex = 0; vertex < VERTICES; vertex++) {
            printf("%d%c", labels[vertex], vertex + 1 < VERTICES ? ' ' : '\n');
        }
    }

    hsbm_partition_free(found);
    hsbm_hypergraph_free(graph);
    hsbm_context_free(context);
    return failed;
}

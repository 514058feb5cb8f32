/* Any model must give a few new vertices confidences that are probabilities. */
#ifndef TESTS_FUZZ_ASSIGN_H
#define TESTS_FUZZ_ASSIGN_H

#include <hsbm/hsbm.h>

#include "fuzz/require.h"

static void assign_from(hsbm_context *context, const hsbm_model *model)
{
    enum {
        VERTICES = 7,
        EDGES = 5
    };
    const int64_t offsets[EDGES + 1] = {0, 2, 5, 7, 13, 15};
    const int32_t pins[] = {0, 3, 0, 1, 4, 1, 5, 0, 1, 3, 4, 5, 6, 1, 2};
    const double weights[EDGES] = {1, 1e-9, 1, 2, 1e9};
    int32_t count = hsbm_partition_vertex_count(hsbm_model_partition(model));
    const int32_t vertices[VERTICES] = {HSBM_NEW_VERTEX, HSBM_NEW_VERTEX, HSBM_NEW_VERTEX, 0,
                                        count / 3,       count / 2,       count - 1};
    hsbm_hypergraph *graph = NULL;
    hsbm_partition *found = NULL;
    double confidences[VERTICES] = {0};
    int failed = hsbm_hypergraph_new(context, VERTICES, offsets, EDGES + 1, pins, offsets[EDGES],
                                     weights, EDGES, &graph) ||
                 hsbm_model_assign(context, model, graph, vertices, VERTICES, &found) ||
                 hsbm_partition_copy_confidences(context, found, confidences, VERTICES);
    require(!failed, hsbm_context_message(context));
    for (int v = 0; v < VERTICES; v++) {
        require(confidences[v] >= 0 && confidences[v] < 1.01, "a confidence is no probability");
    }
    hsbm_partition_free(found);
    hsbm_hypergraph_free(graph);
}

#endif

/* Clusters one side of an igraph bipartite graph, and gets a membership vector.
 *
 *     cc bipartite.c $(pkg-config --cflags --libs hsbm igraph)
 *
 * igraph's default error handler aborts, so its statuses are not checked here. */
#include <stdio.h>
#include <stdlib.h>

#include <hsbm/hsbm.h>
#include <igraph.h>

enum {
    AUTHORS = 8,
    PAPERS = 9
};

/* Each node of type true becomes a hyperedge of its neighbours. `ids` numbers the other nodes. */
static int add_edges(hsbm_context *context, hsbm_builder *builder, const igraph_t *graph,
                     const igraph_vector_bool_t *types, const int32_t *ids)
{
    int32_t *pins = calloc(igraph_ecount(graph) + 1, sizeof *pins);
    igraph_vector_int_t neighbours;
    igraph_vector_int_init(&neighbours, 0);
    int failed = !pins;
    for (igraph_integer_t node = 0; !failed && node < igraph_vcount(graph); node++) {
        if (VECTOR(*types)[node]) {
            igraph_neighbors(graph, &neighbours, node, IGRAPH_ALL);
            igraph_integer_t size = igraph_vector_int_size(&neighbours);
            for (igraph_integer_t i = 0; i < size; i++) {
                pins[i] = ids[VECTOR(neighbours)[i]];
            }
            failed = hsbm_builder_add_edge(context, builder, pins, size, 1);
        }
    }
    igraph_vector_int_destroy(&neighbours);
    free(pins);
    return failed;
}

/* `membership` gets a block for each node of type false, in their order. */
static int community_hsbm(hsbm_context *context, const igraph_t *graph,
                          const igraph_vector_bool_t *types, int32_t k,
                          igraph_vector_int_t *membership)
{
    int32_t *ids = calloc(igraph_vcount(graph) + 1, sizeof *ids);
    int32_t *labels = calloc(igraph_vcount(graph) + 1, sizeof *labels);
    int32_t count = 0;
    for (igraph_integer_t node = 0; ids && node < igraph_vcount(graph); node++) {
        ids[node] = VECTOR(*types)[node] ? -1 : count++;
    }
    hsbm_builder *builder = NULL;
    hsbm_hypergraph *hypergraph = NULL;
    hsbm_partition *found = NULL;
    int failed = !ids || !labels || hsbm_builder_new(context, count, &builder) ||
                 add_edges(context, builder, graph, types, ids) ||
                 hsbm_builder_build(context, builder, &hypergraph) ||
                 hsbm_cluster(context, hypergraph, k, NULL, NULL, &found) ||
                 hsbm_partition_copy_labels(context, found, labels, count);
    igraph_vector_int_clear(membership);
    for (int32_t vertex = 0; !failed && vertex < count; vertex++) {
        igraph_vector_int_push_back(membership, labels[vertex]);
    }
    hsbm_partition_free(found);
    hsbm_hypergraph_free(hypergraph);
    hsbm_builder_free(builder);
    free(labels);
    free(ids);
    return failed;
}

int main(void)
{
    /* Nodes 0 to 7 are authors and the rest papers. Even and odd authors meet only in the last. */
    const int authors[PAPERS][3] = {{0, 2, 4}, {0, 2, 6}, {0, 4, 6}, {2, 4, 6}, {1, 3, 5},
                                    {1, 3, 7}, {1, 5, 7}, {3, 5, 7}, {5, 6, 7}};
    igraph_t graph;
    igraph_vector_bool_t types;
    igraph_empty(&graph, AUTHORS + PAPERS, IGRAPH_UNDIRECTED);
    igraph_vector_bool_init(&types, AUTHORS + PAPERS);
    for (int paper = 0; paper < PAPERS; paper++) {
        VECTOR(types)[AUTHORS + paper] = true;
        for (int i = 0; i < 3; i++) {
            igraph_add_edge(&graph, AUTHORS + paper, authors[paper][i]);
        }
    }
    igraph_vector_int_t membership;
    igraph_vector_int_init(&membership, 0);

    hsbm_context *context = NULL;
    int failed =
        hsbm_context_new(&context) || community_hsbm(context, &graph, &types, 2, &membership);
    if (failed) {
        fprintf(stderr, "failed: %s\n", hsbm_context_message(context));
    } else {
        igraph_vector_int_print(&membership);
    }

    hsbm_context_free(context);
    igraph_vector_int_destroy(&membership);
    igraph_vector_bool_destroy(&types);
    igraph_destroy(&graph);
    return failed;
}

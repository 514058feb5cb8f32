/* Keeps communities over a stream of hyperedges. Each new vertex is labelled as it arrives, from
 * yesterday's model. Each night the search starts from yesterday's labels, and the blocks keep
 * their numbers.
 *
 *     cc follow.c $(pkg-config --cflags --libs hsbm) */
#include <stdio.h>
#include <stdlib.h>

#include <hsbm/hsbm.h>

enum {
    DAYS = 4,
    A_DAY = 600, /* new vertices */
    VERTICES = DAYS * A_DAY,
    EDGES = 8, /* that a vertex brings, each with two others */
    SIZE = 3
};

static hsbm_context *context;

static void check(hsbm_status status)
{
    if (status != HSBM_OK) {
        fprintf(stderr, "failed: %s\n", hsbm_context_message(context));
        exit(EXIT_FAILURE);
    }
}

/* The stream. It has three communities, and on the last day a fourth. */
static int32_t community_of(int32_t vertex)
{
    return vertex % (vertex < VERTICES - A_DAY ? 3 : 4);
}

/* A vertex below `end`, most often of the same community. */
static int32_t draw_friend(int32_t vertex, int32_t end)
{
    static uint64_t state = 1;
    for (;;) {
        state = state * 6364136223846793005U + 1442695040888963407U;
        int32_t other = (int32_t)((state >> 33) % (uint64_t)end);
        if (community_of(other) == community_of(vertex) || (state >> 20) % 128 == 0) {
            return other;
        }
    }
}

/* The hyperedges number their vertices from 0, and `vertices` says what those are in the model. */
static int32_t label_at_once(const hsbm_model *model, int32_t edges[EDGES][SIZE])
{
    enum {
        COUNT = EDGES * (SIZE - 1) + 1
    };
    int32_t known = hsbm_partition_vertex_count(hsbm_model_partition(model));
    int32_t vertices[COUNT] = {HSBM_NEW_VERTEX};
    int32_t labels[COUNT];
    hsbm_builder *builder = NULL;
    hsbm_hypergraph *news = NULL;
    hsbm_partition *found = NULL;
    check(hsbm_builder_new(context, COUNT, &builder));
    for (int32_t e = 0, next = 1; e < EDGES; e++) {
        int32_t pins[SIZE] = {0};
        for (int32_t j = 1; j < SIZE; j++) {
            vertices[next] = edges[e][j] < known ? edges[e][j] : HSBM_NEW_VERTEX;
            pins[j] = next++;
        }
        check(hsbm_builder_add_edge(context, builder, pins, SIZE, 1));
    }
    check(hsbm_builder_build(context, builder, &news));
    check(hsbm_model_assign(context, model, news, vertices, COUNT, &found));
    check(hsbm_partition_copy_labels(context, found, labels, COUNT));
    hsbm_partition_free(found);
    hsbm_hypergraph_free(news);
    hsbm_builder_free(builder);
    return labels[0];
}

static void tell_origins(const hsbm_partition *before, const hsbm_partition *after)
{
    static hsbm_change changes[VERTICES];
    static int32_t sources[VERTICES];
    int32_t k = hsbm_partition_k(after);
    check(hsbm_block_origins(context, before, after, changes, k, sources, k));
    for (int32_t block = 0; block < k; block++) {
        if (changes[block] == HSBM_CHANGE_BORN) {
            printf("block %d is born\n", block);
        } else if (changes[block] == HSBM_CHANGE_SPLIT) {
            printf("block %d has split from block %d\n", block, sources[block]);
        }
    }
}

/* Searches from the model's labels, in which today's vertices are unassigned. */
static hsbm_partition *search_again(const hsbm_hypergraph *graph, const hsbm_model *model)
{
    static int32_t labels[VERTICES];
    const hsbm_partition *old = hsbm_model_partition(model);
    int32_t count = hsbm_hypergraph_vertex_count(graph);
    for (int32_t vertex = 0; vertex < count; vertex++) {
        labels[vertex] = HSBM_UNASSIGNED;
    }
    hsbm_partition *start = NULL;
    hsbm_partition *found = NULL;
    hsbm_partition *renumbered = NULL;
    hsbm_options *options = NULL;
    check(hsbm_partition_copy_labels(context, old, labels, hsbm_partition_vertex_count(old)));
    check(hsbm_partition_new(context, hsbm_partition_k(old), labels, count, &start));
    check(hsbm_options_new(context, &options));
    check(hsbm_options_set_start(context, options, start));
    check(hsbm_cluster(context, graph, HSBM_FIND_K, NULL, options, &found));
    check(hsbm_partition_renumber(context, start, found, &renumbered));
    tell_origins(start, renumbered);
    hsbm_options_free(options);
    hsbm_partition_free(found);
    hsbm_partition_free(start);
    return renumbered;
}

/* Replaces the model, and gives the labels of the first `count` vertices. */
static void refit(int32_t stream[][EDGES][SIZE], int32_t count, hsbm_model **model, int32_t *labels)
{
    hsbm_builder *builder = NULL;
    hsbm_hypergraph *graph = NULL;
    hsbm_partition *found = NULL;
    check(hsbm_builder_new(context, count, &builder));
    for (int32_t at = 0; at < count * EDGES; at++) {
        check(hsbm_builder_add_edge(context, builder, stream[at / EDGES][at % EDGES], SIZE, 1));
    }
    check(hsbm_builder_build(context, builder, &graph));
    if (*model) {
        found = search_again(graph, *model);
    } else {
        check(hsbm_cluster(context, graph, HSBM_FIND_K, NULL, NULL, &found));
    }
    hsbm_model_free(*model);
    check(hsbm_model_new(context, graph, found, model));
    check(hsbm_partition_copy_labels(context, found, labels, count));
    hsbm_partition_free(found);
    hsbm_hypergraph_free(graph);
    hsbm_builder_free(builder);
}

int main(void)
{
    static int32_t stream[VERTICES][EDGES][SIZE];
    static int32_t shown[VERTICES];
    static int32_t labels[VERTICES];
    hsbm_model *model = NULL;
    check(hsbm_context_new(&context));
    for (int32_t end = A_DAY; end <= VERTICES; end += A_DAY) {
        for (int32_t vertex = end - A_DAY; vertex < end; vertex++) {
            for (int32_t e = 0; e < EDGES; e++) {
                for (int32_t j = 0; j < SIZE; j++) {
                    stream[vertex][e][j] = j == 0 ? vertex : draw_friend(vertex, end);
                }
            }
            shown[vertex] = model ? label_at_once(model, stream[vertex]) : HSBM_UNASSIGNED;
        }
        refit(stream, end, &model, labels);
        int32_t kept = 0;
        for (int32_t vertex = 0; vertex < end; vertex++) {
            kept += shown[vertex] == labels[vertex];
            shown[vertex] = labels[vertex];
        }
        printf("day %d: %d blocks, and %d of %d vertices keep the number that was shown\n",
               end / A_DAY, hsbm_partition_k(hsbm_model_partition(model)), kept, end);
    }
    hsbm_model_free(model);
    hsbm_context_free(context);
    return 0;
}

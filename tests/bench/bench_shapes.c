/* hsbm_cluster on many blocks, and on shapes that are far from any model. An argument gives the
 * vertices of one run with many blocks instead. */
#include <math.h>
#include <stdlib.h>

#include "bench/bench.h"
#include "core/random.h"

enum {
    VERTICES = 100000,
    SIDE = 316,
    BLOCK = 500
};

static int32_t below(hsbmi_random *random, int32_t bound)
{
    return (int32_t)hsbmi_random_below(random, (uint32_t)bound);
}

static int32_t pair(int32_t *pins, int32_t a, int32_t b)
{
    pins[0] = a;
    pins[1] = b;
    return 2;
}

static int32_t range(int32_t *pins, int32_t first, int32_t count)
{
    for (int32_t i = 0; i < count; i++) {
        pins[i] = first + i;
    }
    return count;
}

typedef enum {
    STAR,
    GRID,
    TREE,
    REGULAR,
    COMPLETE,
    WINDOW,
    CLIQUES,
    ONE_EDGE,
    BLOCKS,
    BLOCKS_AND_ONE_EDGE,
    BLOCKS_AND_PENDANTS,
    BLOCKS_AND_ISOLATED
} kind;

/* From 2 to 6 members, each of which strays from the home block one time in five. */
static int32_t homed(int32_t *pins, int32_t n, hsbmi_random *random)
{
    int32_t size = 2 + below(random, 5);
    int32_t blocks = n / BLOCK;
    int32_t home = below(random, blocks);
    for (int32_t i = 0; i < size; i++) {
        pins[i] = below(random, BLOCK) * blocks + (below(random, 5) ? home : below(random, blocks));
    }
    return size;
}

typedef struct {
    const char *name;
    kind kind;
    int32_t vertices, edges;
} shape;

/* Writes the members of hyperedge `e`, and gives their count. */
static int32_t members(const shape *one, int32_t e, hsbmi_random *random, int32_t *pins)
{
    int32_t row = e / 2 / (SIDE - 1);
    int32_t step = e / 2 % (SIDE - 1);
    switch (one->kind) {
    case STAR:
        return pair(pins, 0, e + 1);
    case GRID:
        return e % 2 ? pair(pins, row * SIDE + step, row * SIDE + step + 1)
                     : pair(pins, step * SIDE + row, (step + 1) * SIDE + row);
    case TREE:
        return pair(pins, below(random, e + 1), e + 1);
    case REGULAR:
        return pair(pins, e / 2, (int32_t)((e / 2 * (e % 2 ? 7919LL : 104729LL) + 1) % VERTICES));
    case COMPLETE:
        return pair(pins, e % one->vertices, (e + 1 + e / one->vertices) % one->vertices);
    case WINDOW:
        return range(pins, e, 10);
    case CLIQUES:
        return pair(pins, e / 10 * 5 + e % 5, e / 10 * 5 + (e + 1 + e / 5 % 2) % 5);
    case ONE_EDGE:
        return range(pins, 0, VERTICES);
    case BLOCKS:
        return homed(pins, one->vertices, random);
    case BLOCKS_AND_ONE_EDGE:
        return e == 0 ? range(pins, 0, VERTICES / 2) : homed(pins, VERTICES, random);
    case BLOCKS_AND_PENDANTS:
        return e < one->vertices - VERTICES ? pair(pins, below(random, VERTICES), VERTICES + e)
                                            : homed(pins, VERTICES, random);
    default:
        return homed(pins, VERTICES, random);
    }
}

static hsbm_hypergraph *build(hsbm_context *context, const shape *one)
{
    bench_arrays arrays = {one->vertices, one->edges, bench_alloc(one->edges + 1, sizeof(int64_t)),
                           bench_alloc(10LL * one->edges + VERTICES, sizeof(int32_t))};
    hsbmi_random random = hsbmi_random_start(1, HSBMI_STREAM_SAMPLE_EDGES, 0);
    for (int32_t e = 0; e < one->edges; e++) {
        int64_t first = arrays.offsets[e];
        arrays.offsets[e + 1] = first + members(one, e, &random, arrays.pins + first);
    }
    return bench_pack(context, arrays);
}

typedef struct {
    double last, longest;
} reports;

static int32_t note_report(void *user, const char *stage, double fraction)
{
    (void)stage;
    (void)fraction;
    reports *seen = user;
    double now = bench_now();
    seen->longest = fmax(seen->longest, now - seen->last);
    seen->last = now;
    return 0;
}

static void print_run(hsbm_context *context, const hsbm_hypergraph *graph, int32_t k, reports *seen)
{
    hsbm_partition *found = NULL;
    double start = seen->last = bench_now();
    bench_ok(context, hsbm_context_set_progress(context, note_report, seen));
    bench_ok(context, hsbm_cluster(context, graph, k, NULL, NULL, &found));
    note_report(seen, "", 1);
    printf(" %.2f |", seen->last - start);
    if (k == HSBM_FIND_K) {
        printf(" %d |", hsbm_partition_k(found));
    }
    hsbm_partition_free(found);
}

/* With k unknown, and then with each of `ks`, which end with 0. */
static void print_shape(hsbm_context *context, const shape *one, const int32_t *ks)
{
    hsbm_hypergraph *graph = build(context, one);
    reports seen = {0};
    printf("| %s | %lld |", one->name, (long long)hsbm_hypergraph_pin_count(graph));
    print_run(context, graph, HSBM_FIND_K, &seen);
    for (; *ks; ks++) {
        print_run(context, graph, *ks, &seen);
    }
    printf(" %.2f |\n", seen.longest);
    fflush(stdout);
    bench_ok(context, hsbm_context_set_progress(context, NULL, NULL));
    hsbm_hypergraph_free(graph);
}

static void print_blocks(hsbm_context *context, int32_t vertices)
{
    char name[16];
    (void)snprintf(name, sizeof name, "%d", vertices / BLOCK);
    print_shape(context, &(shape){name, BLOCKS, vertices, 2 * vertices}, &(int32_t){0});
}

static const shape SHAPES[] = {
    {"star", STAR, VERTICES + 1, VERTICES},
    {"grid", GRID, SIDE *SIDE, 2 * SIDE *(SIDE - 1)},
    {"random tree", TREE, VERTICES + 1, VERTICES},
    {"regular, of degree 4", REGULAR, VERTICES, 2 * VERTICES},
    {"complete", COMPLETE, 501, 501 * 250},
    {"a sliding window of 10", WINDOW, VERTICES / 2 + 9, VERTICES / 2},
    {"10,000 separate cliques of 5", CLIQUES, VERTICES / 2, VERTICES},
    {"one hyperedge", ONE_EDGE, VERTICES, 1},
    {"200 blocks", BLOCKS, VERTICES, 2 * VERTICES},
    {"the same, and a hyperedge of half of them", BLOCKS_AND_ONE_EDGE, VERTICES, 2 * VERTICES + 1},
    {"the same, and 200,000 pendant vertices", BLOCKS_AND_PENDANTS, 3 * VERTICES, 4 * VERTICES},
    {"the same, and 3 million isolated ones", BLOCKS_AND_ISOLATED, 31 * VERTICES, 2 * VERTICES}};

int main(int count, char **words)
{
    hsbm_context *context = bench_context(2);
    bench_table("Blocks of 500 vertices, on 2 threads",
                "blocks | pins | s | k found | longest s between reports");
    if (count > 1) {
        print_blocks(context, (int32_t)strtol(words[1], NULL, 10));
    } else {
        print_blocks(context, VERTICES);
        print_blocks(context, 10 * VERTICES);
        bench_table("Other shapes, on 2 threads", "shape | pins | s | k found | s, k = 4 | "
                                                  "s, k = 100 | longest s between reports");
        for (size_t i = 0; i < sizeof SHAPES / sizeof *SHAPES; i++) {
            print_shape(context, &SHAPES[i], (const int32_t[]){4, 100, 0});
        }
    }
    hsbm_context_free(context);
    return 0;
}

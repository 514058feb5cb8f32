/* The coarsening start: local moves and aggregation by modularity. */
#include <math.h>
#include <string.h>

#include <hsbm/cluster.h>

#include "core/context.h"
#include "core/random.h"
#include "core/tuning.h"
#include "start/clustering.h"
#include "start/local_moves.h"
#include "start/start.h"

enum {
    MOST_REFINEMENTS = 12
};

/* Gives each contracted node the cluster of its parts, by the number of one such node. */
static void hand_down(const int32_t *parts, int32_t count, const int32_t *clusters, int32_t *names,
                      int32_t *inherited)
{
    for (int32_t node = 0; node < count; node++) {
        if (parts[node] != HSBM_UNASSIGNED) {
            names[clusters[node]] = parts[node];
        }
    }
    for (int32_t node = 0; node < count; node++) {
        if (parts[node] != HSBM_UNASSIGNED) {
            inherited[parts[node]] = names[clusters[node]];
        }
    }
}

/* Clusters the nodes, and contracts them. If they have `inherited` clusters, it improves those, and
 * contracts only parts of them, so that the next level can move a part to another cluster. */
static hsbm_status add_level(hsbmi_clustering *self, const hsbmi_link_graph *graph,
                             double resolution, int32_t *inherited)
{
    hsbmi_arena arena = {.context = self->arena.context};
    int32_t n = graph->node_count;
    int32_t *parts = hsbmi_take(&arena, n, sizeof *parts);
    int32_t *scratch = hsbmi_take(&arena, n, sizeof *scratch);
    int32_t *wholes = inherited ? hsbmi_take(&arena, n, sizeof *wholes) : NULL;
    hsbm_status status = arena.failed ? hsbmi_fail_memory(arena.context) : HSBM_OK;
    if (status == HSBM_OK && wholes) {
        memcpy(wholes, inherited, (size_t)n * sizeof *wholes);
        status = hsbmi_move_nodes(arena.context, graph, resolution, NULL, wholes);
    }
    if (status == HSBM_OK) {
        for (int32_t node = 0; node < n; node++) {
            parts[node] = node;
        }
        status = hsbmi_move_nodes(arena.context, graph, resolution, wholes, parts);
    }
    if (status == HSBM_OK) {
        status = hsbmi_clustering_contract(self, graph, parts, scratch);
    }
    if (status == HSBM_OK && wholes) {
        hand_down(parts, n, wholes, scratch, inherited);
    }
    hsbmi_arena_free(&arena);
    return status;
}

static hsbm_status add_upper_levels(hsbmi_clustering *self, double resolution, int32_t *inherited)
{
    hsbm_status status = HSBM_OK;
    for (int32_t before = INT32_MAX; status == HSBM_OK && self->graph.node_count < before;) {
        before = self->graph.node_count;
        hsbmi_link_graph graph = self->graph;
        status = add_level(self, &graph, resolution, inherited);
    }
    return status;
}

/* Starts afresh, or if `inherited` gives room for them, from the clusters as they are. */
static hsbm_status add_levels(hsbmi_clustering *self, const hsbmi_link_graph *base,
                              const int32_t *nodes, double resolution, int32_t *inherited)
{
    for (int32_t v = 0; v < self->vertex_count; v++) {
        if (inherited) {
            inherited[nodes[v]] = self->labels[v] != HSBM_UNASSIGNED ? self->labels[v] : 0;
        }
        self->labels[v] = nodes[v];
    }
    double first = inherited ? resolution : HSBMI_LOUVAIN_CAUTION * resolution;
    hsbm_status status = add_level(self, base, first, inherited);
    if (status == HSBM_OK && !inherited) {
        status = add_upper_levels(self, first, NULL);
    }
    return status == HSBM_OK ? add_upper_levels(self, resolution, inherited) : status;
}

static void shuffle(int32_t *nodes, int32_t count, uint64_t seed)
{
    hsbmi_random random = hsbmi_random_start(seed, HSBMI_STREAM_COARSEN, 0);
    for (int32_t v = 0; v < count; v++) {
        int32_t other = (int32_t)hsbmi_random_below(&random, v + 1);
        nodes[v] = other < v ? nodes[other] : v;
        nodes[other] = v;
    }
}

/* Makes clusters until modularity gains no more, at a finer resolution if that leaves fewer than
 * `least`. Free the result on failure too. */
static hsbm_status make_clusters(const hsbmi_problem *problem, int32_t least,
                                 hsbmi_clustering *clustering)
{
    hsbm_context *context = problem->context;
    const hsbmi_layout *layout = problem->layout;
    int32_t n = layout->vertex_count;
    *clustering = (hsbmi_clustering){{.context = context}, .vertex_count = n};
    hsbmi_arena arena = {.context = context};
    int64_t spare = hsbmi_spare_links(problem) / (layout->pin_count + 1);
    int32_t *nodes = hsbmi_take(&arena, n, sizeof *nodes);
    int32_t *inherited = hsbmi_take(&arena, spare > 1 ? n : 0, sizeof *inherited);
    clustering->labels = hsbmi_alloc(context, n, sizeof(int32_t));
    hsbm_status status = arena.failed || !clustering->labels ? hsbmi_fail_memory(context) : HSBM_OK;
    hsbmi_link_graph base;
    if (status == HSBM_OK) {
        shuffle(nodes, n, problem->seed);
        int32_t partners = 2 + (int32_t)(spare / 2 * 2);
        /* A graph that serves once is the clustering's, which frees it on contracting it. */
        bool once = least == HSBM_FIND_K && spare <= 1;
        status = hsbmi_link_graph_make(once ? &clustering->arena : &arena, layout, nodes, partners,
                                       problem->seed, &base);
    }
    least = least < layout->active_count ? least : layout->active_count;
    double resolution = 1;
    double too_coarse = 0;
    double too_fine = 0;
    for (int32_t round = 0, halvings = 0, surplus = 0;
         round < MOST_REFINEMENTS && status == HSBM_OK; round++) {
        status = add_levels(clustering, &base, nodes, resolution, NULL);
        /* A second pass is worth its time on a small graph, unless that has hyperedges as nodes. */
        if (status == HSBM_OK && spare > 1 && base.node_count == n) {
            status = add_levels(clustering, &base, nodes, resolution, inherited);
        }
        int32_t count = clustering->graph.node_count;
        if (count >= least &&
            (round == 0 || count <= 2 * least || count == surplus || halvings >= 4)) {
            break;
        }
        surplus = count < least ? surplus : count;
        *(count < least ? &too_coarse : &too_fine) = resolution;
        double shortfall = (double)least / fmax(count, 1);
        resolution = too_fine == 0    ? resolution * 1.1 * shortfall
                     : ++halvings > 4 ? too_fine
                                      : sqrt(too_coarse * too_fine);
    }
    hsbmi_arena_free(&arena);
    return status;
}

hsbm_status hsbmi_start_from_coarsening(const hsbmi_problem *problem, int32_t k,
                                        hsbm_partition **start)
{
    hsbmi_clustering clustering;
    hsbm_status status = make_clusters(problem, k, &clustering);
    if (status == HSBM_OK) {
        int32_t found = clustering.graph.node_count > 0 ? clustering.graph.node_count : 1;
        status = hsbmi_clustering_start(&clustering, k == HSBM_FIND_K ? found : k, start);
    }
    hsbmi_clustering_free(&clustering);
    return status;
}

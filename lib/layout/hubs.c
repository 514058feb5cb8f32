/* A vertex in a large share of all hyperedges meets every block. Whichever label it took would
 * spoil those hyperedges and shift the blocks' volumes, so inference leaves it out, as the paper
 * leaves out heavy rows. A hub that holds a community together stays. */
#include "core/context.h"
#include "layout/layout.h"

static const double HUB_MEAN_DEGREES = 100;
static const double HUB_EDGE_SHARE = 0.02;
static const double MOST_EDGES_WITH_HUBS = 0.4;
static const double MOST_DEPENDANTS = 0.1;

static int32_t find_hub(const hsbmi_hub *hubs, int32_t count, int32_t vertex)
{
    int32_t place = 0;
    while (place < count && hubs[place].vertex != vertex) {
        place++;
    }
    return place;
}

/* Keeps an even sample of the members that each hub meets. */
static void sample_neighbours(const hsbmi_layout *layout, double least, hsbmi_hub *hubs,
                              int32_t count)
{
    const float *degrees = layout->distinct.degrees;
    double due[HSBMI_MOST_HUBS] = {0};
    const int32_t *pins = layout->pins;
    for (int32_t g = 0; g < layout->group_count; g++) {
        int32_t size = layout->groups[g].size;
        for (int64_t e = 0; e < layout->groups[g].edge_count; e++, pins += size) {
            for (int32_t j = 0; j < size; j++) {
                int32_t h = degrees[pins[j]] > least ? find_hub(hubs, count, pins[j]) : count;
                if (h < count && hubs[h].neighbour_count < HSBMI_HUB_NEIGHBOURS &&
                    (due[h] += HSBMI_HUB_NEIGHBOURS / degrees[pins[j]]) >= 1) {
                    due[h] -= 1;
                    hubs[h].neighbours[hubs[h].neighbour_count++] = pins[j + 1 < size ? j + 1 : 0];
                }
            }
        }
    }
}

/* Whether its neighbours have hyperedges enough without it. */
static bool is_dispensable(const hsbmi_layout *layout, const hsbmi_hub *hub)
{
    int32_t dependants = 0;
    for (int32_t i = 0; i < hub->neighbour_count; i++) {
        dependants += layout->distinct.degrees[hub->neighbours[i]] < 2.5;
    }
    return dependants < MOST_DEPENDANTS * hub->neighbour_count;
}

static int32_t list_hubs(const hsbmi_layout *layout, hsbmi_hub *hubs)
{
    double least = HUB_MEAN_DEGREES * layout->distinct.volume / (layout->active_count + 1.0);
    double share = HUB_EDGE_SHARE * (double)layout->edge_count;
    least = share > least ? share : least;
    int32_t count = 0;
    double degrees = 0;
    for (int32_t v = 0; v < layout->vertex_count; v++) {
        if (layout->distinct.degrees[v] > least) {
            degrees += layout->distinct.degrees[v];
            if (degrees > MOST_EDGES_WITH_HUBS * (double)layout->edge_count) {
                return 0;
            }
            hubs[count].neighbour_count = 0;
            hubs[count++].vertex = v;
        }
    }
    if (count > 0) {
        sample_neighbours(layout, least, hubs, count);
    }
    int32_t kept = 0;
    for (int32_t h = 0; h < count; h++) {
        if (is_dispensable(layout, &hubs[h])) {
            hubs[kept++] = hubs[h];
        }
    }
    return kept;
}

hsbm_status hsbmi_layout_without_hubs(hsbm_context *context, const hsbm_hypergraph *graph,
                                      hsbmi_layout **layout)
{
    hsbmi_layout *whole = NULL;
    hsbmi_hub *hubs = hsbmi_alloc(context, HSBMI_MOST_HUBS, sizeof *hubs);
    hsbm_status status =
        hubs ? hsbmi_layout_new(context, graph, NULL, &whole) : hsbmi_fail_memory(context);
    int32_t count = status == HSBM_OK ? list_hubs(whole, hubs) : 0;
    if (count == 0) {
        hsbmi_free(hubs);
        *layout = whole;
        return status;
    }
    uint8_t *keep = hsbmi_alloc(context, whole->vertex_count, sizeof *keep);
    for (int32_t v = 0; keep && v < whole->vertex_count; v++) {
        keep[v] = find_hub(hubs, count, v) == count;
    }
    status = keep ? hsbmi_layout_restrict(context, whole, &whole->full, keep, layout)
                  : hsbmi_fail_memory(context);
    if (status == HSBM_OK) {
        (*layout)->hubs = hubs;
        (*layout)->hub_count = count;
    } else {
        hsbmi_free(hubs);
    }
    hsbmi_free(keep);
    hsbmi_layout_free(whole);
    return status;
}

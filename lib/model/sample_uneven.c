/* The degree-corrected model: members drawn by activity, from a home block or from anywhere. */
#include "core/context.h"
#include "model/sampler.h"

enum {
    /* So many repeats in a row mean that nearly all the activity is in the hyperedge already. */
    MOST_REPEATS = 10000,
    NO_HOME = -1
};

/* Vose's construction, for cells whose `own` is set. It uses up `weights` and `stack`, and gives
 * the total weight. */
static double build_aliases(hsbmi_alias *cells, double *weights, int32_t count, int32_t *stack)
{
    double total = 0;
    for (int32_t i = 0; i < count; i++) {
        total += weights[i];
    }
    int32_t light = 0;
    int32_t heavy = count;
    for (int32_t i = 0; i < count; i++) {
        weights[i] = weights[i] / total * count;
        cells[i].keep = UINT32_MAX;
        cells[i].alias = cells[i].own;
        stack[weights[i] < 1 ? light++ : --heavy] = i;
    }
    while (light > 0 && heavy < count) {
        int32_t filled = stack[--light];
        int32_t giver = stack[heavy];
        cells[filled].keep = (uint32_t)(weights[filled] * 0x1p32);
        cells[filled].alias = cells[giver].own;
        weights[giver] = (weights[giver] - 1) + weights[filled];
        if (weights[giver] < 1) {
            stack[light++] = stack[heavy++];
        }
    }
    return total;
}

hsbm_status hsbmi_uneven_prepare(hsbmi_arena *arena, const hsbmi_blocks *blocks,
                                 const double *activities, hsbmi_uneven *uneven)
{
    int32_t n = blocks->vertex_count;
    uneven->blocks = blocks;
    uneven->homes = hsbmi_take(arena, blocks->k, sizeof(hsbmi_alias));
    uneven->members = hsbmi_take(arena, n, sizeof(hsbmi_alias));
    double *volumes = hsbmi_take(arena, blocks->k, sizeof(double));
    double *weights = hsbmi_take(arena, blocks->largest, sizeof(double));
    int32_t *stack = hsbmi_take(arena, n, sizeof(int32_t));
    if (arena->failed) {
        return hsbmi_fail_memory(arena->context);
    }
    for (int32_t t = 0; t < blocks->k; t++) {
        hsbmi_alias *cells = uneven->members + blocks->starts[t];
        int32_t size = blocks->starts[t + 1] - blocks->starts[t];
        for (int32_t i = 0; i < size; i++) {
            cells[i].own = blocks->members[blocks->starts[t] + i];
            weights[i] = activities ? activities[cells[i].own] : 1;
        }
        volumes[t] = build_aliases(cells, weights, size, stack);
        uneven->homes[t].own = t;
        hsbm_status status =
            hsbmi_progress(arena->context, "weighing vertices", (t + 1.0) / blocks->k);
        if (status != HSBM_OK) {
            return status;
        }
    }
    build_aliases(uneven->homes, volumes, blocks->k, stack);
    return HSBM_OK;
}

static int32_t draw_from(const hsbmi_alias *cells, int32_t count, hsbmi_random *random)
{
    const hsbmi_alias *cell = &cells[hsbmi_random_below(random, (uint32_t)count)];
    return hsbmi_random_word(random) < cell->keep ? cell->own : cell->alias;
}

static bool happens(double probability, hsbmi_random *random)
{
    return probability >= 1 || hsbmi_random_word(random) < probability * 0x1p32;
}

static int32_t draw_member(const hsbmi_uneven *uneven, int32_t home, double purity,
                           hsbmi_random *random)
{
    const hsbmi_blocks *blocks = uneven->blocks;
    int32_t t = home != NO_HOME && happens(purity, random)
                    ? home
                    : draw_from(uneven->homes, blocks->k, random);
    return draw_from(uneven->members + blocks->starts[t], blocks->starts[t + 1] - blocks->starts[t],
                     random);
}

static bool draw_edge(const hsbmi_uneven *uneven, const hsbmi_order *order, hsbmi_lot *lot,
                      int32_t *pins)
{
    int32_t home = happens(order->fidelity, &lot->random)
                       ? draw_from(uneven->homes, uneven->blocks->k, &lot->random)
                       : NO_HOME;
    int32_t size = 0;
    for (int32_t repeats = 0; size < order->order && repeats < MOST_REPEATS; repeats++) {
        int32_t member = draw_member(uneven, home, order->purity, &lot->random);
        if (!hsbmi_is_marked(lot->marks, member)) {
            hsbmi_mark(lot->marks, member);
            pins[size++] = member;
            repeats = 0;
        }
    }
    hsbmi_unmark(lot->marks, pins, size);
    return size == order->order;
}

bool hsbmi_uneven_fill(const hsbmi_uneven *uneven, const hsbmi_order *order, hsbmi_lot *lot,
                       int64_t count, int32_t *pins)
{
    for (int64_t edge = 0; edge < count; edge++) {
        if (!draw_edge(uneven, order, lot, pins + edge * order->order)) {
            return false;
        }
    }
    return true;
}

/* A wanderer joins many hyperedges whatever they are about, as an owner's address does in a file of
 * mail. It is in no block, and whichever label it took would swell that block's volume. So it is
 * left out, as the paper leaves out heavy rows. A hub that favours some vertices stays. */
#include "core/accumulator.h"
#include "core/context.h"
#include "core/tuning.h"
#include "data/hypergraph.h"
#include "layout/incidence.h"
#include "layout/loops.h"

typedef struct {
    const hsbmi_layout *layout;
    hsbmi_incidence incidence;
    hsbmi_accumulator shared;
    double volume; /* of the vertices with two hyperedges or more */
} survey;

static bool is_heavy(const hsbmi_layout *layout, float degree)
{
    return degree > HSBMI_HUB_EDGE_SHARE * (double)layout->edge_count &&
           degree > HSBMI_HUB_DEGREES * (double)layout->pin_count / layout->active_count;
}

/* Whether two hyperedges of one vertex both hold the hub no more often than any two do. */
static bool wanders(survey *self, int32_t hub)
{
    const hsbmi_layout *layout = self->layout;
    for (int64_t at = self->incidence.offsets[hub]; at < self->incidence.offsets[hub + 1]; at++) {
        hsbmi_edge_ref edge = self->incidence.edges[at];
        for (int32_t j = 0; j < layout->groups[edge.group].size; j++) {
            hsbmi_accumulate(&self->shared, layout->pins[(int64_t)edge.first_pin + j], 1);
        }
    }
    double once = 0;
    double twice = 0;
    for (; self->shared.count > 0; self->shared.count--) {
        int32_t v = self->shared.touched[self->shared.count - 1];
        double shared = self->shared.weights[v];
        self->shared.weights[v] = 0;
        if (v != hub && layout->degrees[v] > 1) {
            once += shared;
            twice += shared * (shared - 1) / (layout->degrees[v] - 1);
        }
    }
    return twice * (self->volume - layout->degrees[hub]) < HSBMI_WANDERER_RATIO * once * once;
}

static hsbm_status leave_out(hsbmi_arena *arena, const hsbmi_layout *layout, const bool *left_out,
                             hsbmi_layout **rest)
{
    hsbm_hypergraph graph = {layout->vertex_count, .edge_count = layout->edge_count};
    graph.offsets = hsbmi_take_zeroed(arena, layout->edge_count + 1, sizeof *graph.offsets);
    graph.pins = hsbmi_take(arena, layout->pin_count, sizeof *graph.pins);
    graph.weights = hsbmi_take(arena, layout->edge_count, sizeof *graph.weights);
    if (arena->failed) {
        return hsbmi_fail_memory(arena->context);
    }
    const int32_t *pin = layout->pins;
    for (int64_t g = 0, e = 0, kept = 0; g < layout->group_count; g++) {
        for (int64_t end = e + layout->groups[g].edge_count; e < end; e++) {
            for (int32_t j = 0; j < layout->groups[g].size; j++, pin++) {
                graph.pins[kept] = *pin;
                kept += !left_out[*pin];
            }
            graph.offsets[e + 1] = kept;
            graph.weights[e] = layout->weights[e];
        }
    }
    hsbm_status status = hsbmi_layout_new(arena->context, &graph, NULL, rest);
    if (status == HSBM_OK) {
        (*rest)->weight_unit *= layout->weight_unit;
    }
    return status;
}

/* `*rest` stays NULL if there is none. */
static hsbm_status drop_wanderers(hsbmi_arena *arena, const hsbmi_layout *layout,
                                  hsbmi_layout **rest)
{
    survey self = {layout, .shared = hsbmi_accumulator_make(arena, layout->vertex_count)};
    bool *left_out = hsbmi_take(arena, layout->vertex_count, sizeof *left_out);
    hsbm_status status = hsbmi_incidence_make(arena, layout, &self.incidence);
    if (status != HSBM_OK) {
        return status;
    }
    for (int32_t v = 0; v < layout->vertex_count; v++) {
        self.volume += layout->degrees[v] > 1 ? layout->degrees[v] : 0;
    }
    bool any = false;
    for (int32_t v = 0; v < layout->vertex_count; v++) {
        any |= left_out[v] = is_heavy(layout, layout->degrees[v]) && wanders(&self, v);
    }
    return any ? leave_out(arena, layout, left_out, rest) : HSBM_OK;
}

hsbm_status hsbmi_layout_for_fitting(hsbm_context *context, const hsbm_hypergraph *graph,
                                     hsbmi_layout **layout)
{
    hsbmi_layout *whole = NULL;
    hsbmi_layout *rest = NULL;
    hsbm_status status = hsbmi_layout_new(context, graph, NULL, &whole);
    if (status == HSBM_OK && whole->active_count > 0 && is_heavy(whole, whole->largest_degree)) {
        hsbmi_arena arena = {.context = context};
        status = drop_wanderers(&arena, whole, &rest);
        hsbmi_arena_free(&arena);
    }
    hsbmi_layout *made = rest ? rest : hsbmi_retain(whole);
    if (status == HSBM_OK && !made->poisson) {
        status = hsbmi_survey_loops(context, graph, made);
    }
    if (status == HSBM_OK) {
        *layout = made;
    } else {
        hsbmi_layout_free(made);
    }
    hsbmi_layout_free(whole);
    return status;
}

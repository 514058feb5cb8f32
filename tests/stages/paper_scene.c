#include "stages/paper_scene.h"

#include <math.h>
#include <stdlib.h>

scene scene_make(int32_t k, double degree, int32_t weight_levels)
{
    scene self = {.k = k, .context = fixture_context(2), .state = (uint64_t)k};
    self.options = fixture_options(self.context, HSBM_RECIPE_PAPER, 1);
    self.selected = fixture_params(self.context, k, degree, 0.8);
    hsbm_params *params = fixture_params(self.context, k, degree, 0.8);
    assert_ok(self.context, hsbm_params_set_order_by_degree(self.context, params, 4, 8, 0.5, 1));
    hsbm_hypergraph *plain = fixture_planted(self.context, params, N, 1, &self.truth);
    double *weights = fixture_array(plain->edge_count, sizeof *weights);
    for (int64_t edge = 0; edge < plain->edge_count; edge++) {
        weights[edge] = 2.0 * fixture_random(&self.state, weight_levels + 1) / weight_levels;
    }
    assert_ok(self.context,
              hsbm_hypergraph_new(self.context, N, plain->offsets, plain->edge_count + 1,
                                  plain->pins, hsbm_hypergraph_pin_count(plain), weights,
                                  plain->edge_count, &self.graph));
    assert_ok(self.context, hsbm_split_draw(self.context, self.graph, self.options, &self.split));
    free(weights);
    hsbm_hypergraph_free(plain);
    hsbm_params_free(params);
    return self;
}

void scene_free(scene *self)
{
    hsbm_split_free(self->split);
    hsbm_partition_free(self->truth);
    hsbm_hypergraph_free(self->graph);
    hsbm_params_free(self->selected);
    hsbm_options_free(self->options);
    hsbm_context_free(self->context);
}

double scene_quantity(const scene *self, hsbm_quantity which)
{
    double value = NAN;
    assert_ok(self->context,
              hsbm_theory(self->context, self->selected, N, self->options, which, &value));
    return value;
}

bool scene_is_on(const scene *self, int32_t vertex, uint8_t side)
{
    return self->split->sides[vertex] == side;
}

double scene_weight_within(const scene *self, int64_t edge, uint8_t colour, const bool *set)
{
    const hsbm_hypergraph *graph = self->graph;
    bool counts =
        self->split->colours[edge] == colour && hsbmi_edge_size(graph, edge) <= LARGEST_SELECTED;
    for (int64_t pin = graph->offsets[edge]; pin < graph->offsets[edge + 1]; pin++) {
        counts &= set[graph->pins[pin]];
    }
    return counts * hsbmi_edge_weight(graph, edge);
}

/* What the tests of the paper's stages share. */
#ifndef TESTS_STAGES_PAPER_SCENE_H
#define TESTS_STAGES_PAPER_SCENE_H

#include "data/hypergraph.h"
#include "data/partition.h"
#include "data/split.h"
#include "support/fixtures.h"

enum {
    N = 240,
    MOST_K = 4,
    LARGEST_SELECTED = 3
};

/* A weighted sample with orders 2 to 4, of which 4 is not selected. */
typedef struct {
    int32_t k;
    hsbm_context *context;
    hsbm_options *options;
    hsbm_params *selected;
    hsbm_hypergraph *graph;
    hsbm_partition *truth;
    hsbm_split *split;
    uint64_t state;
} scene;

/* Weights run from 0 to 2 in so many equal steps. */
scene scene_make(int32_t k, double degree, int32_t weight_levels);

void scene_free(scene *self);

double scene_quantity(const scene *self, hsbm_quantity which);

bool scene_is_on(const scene *self, int32_t vertex, uint8_t side);

/* The hyperedge's weight if it is selected, has the colour and lies within the set. */
double scene_weight_within(const scene *self, int64_t edge, uint8_t colour, const bool *set);

#endif

/* Hypergraphs made of groups that a person sees at once. */
#ifndef TESTS_STAGES_SCENE_H
#define TESTS_STAGES_SCENE_H

#include "stages/auto_trial.h"

enum {
    SCENE_MOST_VERTICES = 1 << 15
};

typedef struct {
    edge_list list;
    int32_t k;
    int32_t truth[SCENE_MOST_VERTICES];
    uint64_t state;
} scene;

/* Consecutive vertices. */
typedef struct {
    int32_t first, count;
} span;

scene *scene_new(uint64_t seed);

/* New vertices: a true block, or loose ones that may go anywhere. */
span scene_group(scene *self, int32_t count);
span scene_loose(scene *self, int32_t count);
span scene_all(const scene *self);

void scene_scatter(scene *self, span among, int32_t size, int32_t degree);
void scene_clique(scene *self, span among);
void scene_pair(scene *self, int32_t a, int32_t b, double weight);

/* Groups of 150 to 300 with triples inside, and a few among them all. */
void scene_clear_blocks(scene *self, int32_t k);

/* Shuffles the vertices, and frees the scene. */
trial scene_finish(scene *self);

/* The least share of a true block that the last result recovers. */
double trial_gamma(const trial *t);

#endif

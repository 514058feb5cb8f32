/* Hypergraphs whose blocks are known: vertex v is in block v % k. */
#ifndef TESTS_DESCRIBE_SCENE_H
#define TESTS_DESCRIBE_SCENE_H

#include "support/edge_list.h"

hsbm_partition *cyclic_partition(hsbm_context *context, int32_t vertex_count, int32_t k);

/* Draws `count` distinct members of a block that are not among the `held` pins, and appends them.
 */
void draw_members(uint64_t *state, int32_t vertex_count, int32_t k, int32_t block, int32_t *pins,
                  int32_t held, int32_t count);

/* Adds `count` hyperedges of `size`, the first inside block 0, the next inside block 1, and so on.
 */
void add_inside(edge_list *list, uint64_t *state, int32_t k, int count, int32_t size);

#endif

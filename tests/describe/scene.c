#include "describe/scene.h"

#include <stdlib.h>

hsbm_partition *cyclic_partition(hsbm_context *context, int32_t vertex_count, int32_t k)
{
    int32_t *labels = fixture_array(vertex_count, sizeof *labels);
    for (int32_t vertex = 0; vertex < vertex_count; vertex++) {
        labels[vertex] = vertex % k;
    }
    hsbm_partition *partition = NULL;
    assert_ok(context, hsbm_partition_new(context, k, labels, vertex_count, &partition));
    free(labels);
    return partition;
}

void draw_members(uint64_t *state, int32_t vertex_count, int32_t k, int32_t block, int32_t *pins,
                  int32_t held, int32_t count)
{
    for (int32_t end = held + count; held < end;) {
        pins[held] = block + k * fixture_random(state, vertex_count / k);
        int32_t first = 0;
        while (pins[first] != pins[held]) {
            first++;
        }
        held += first == held;
    }
}

void add_inside(edge_list *list, uint64_t *state, int32_t k, int count, int32_t size)
{
    int32_t *pins = fixture_array(size, sizeof *pins);
    for (int edge = 0; edge < count; edge++) {
        draw_members(state, list->vertex_count, k, edge % k, pins, 0, size);
        edge_list_add(list, (listed_edge){pins, size, 1});
    }
    free(pins);
}

#include "stages/scene.h"

#include <stdlib.h>

scene *scene_new(uint64_t seed)
{
    scene *self = fixture_array(1, sizeof *self);
    self->list = edge_list_new(0);
    self->state = seed;
    return self;
}

static span add_vertices(scene *self, int32_t count, int32_t label)
{
    span added = {self->list.vertex_count, count};
    ck_assert_int_le(added.first + count, SCENE_MOST_VERTICES);
    for (int32_t i = 0; i < count; i++) {
        self->truth[self->list.vertex_count++] = label;
    }
    return added;
}

span scene_group(scene *self, int32_t count)
{
    return add_vertices(self, count, self->k++);
}

span scene_loose(scene *self, int32_t count)
{
    return add_vertices(self, count, HSBM_UNASSIGNED);
}

span scene_all(const scene *self)
{
    return (span){0, self->list.vertex_count};
}

void scene_scatter(scene *self, span among, int32_t size, int32_t degree)
{
    edge_list *list = &self->list;
    int32_t n = list->vertex_count;
    int64_t first = list->offsets[list->count];
    list->vertex_count = among.count;
    edge_list_add_random(list, &self->state, among.count * degree / size, size, 1);
    list->vertex_count = n;
    for (int64_t pin = first; pin < list->offsets[list->count]; pin++) {
        list->pins[pin] += among.first;
    }
}

void scene_pair(scene *self, int32_t a, int32_t b, double weight)
{
    edge_list_add(&self->list, (listed_edge){(int32_t[]){a, b}, 2, weight});
}

void scene_clique(scene *self, span among)
{
    for (int32_t a = 0; a < among.count; a++) {
        for (int32_t b = 0; b < a; b++) {
            scene_pair(self, among.first + a, among.first + b, 1);
        }
    }
}

void scene_clear_blocks(scene *self, int32_t k)
{
    int32_t first = self->list.vertex_count;
    for (int32_t t = 0; t < k; t++) {
        scene_scatter(self, scene_group(self, 150 + fixture_random(&self->state, 150)), 3, 14);
    }
    scene_scatter(self, (span){first, self->list.vertex_count - first}, 3, 2);
}

trial scene_finish(scene *self)
{
    int32_t n = self->list.vertex_count;
    int32_t *names = fixture_array(n, sizeof *names);
    int32_t *truth = fixture_array(n, sizeof *truth);
    for (int32_t v = 0; v < n; v++) {
        int32_t other = fixture_random(&self->state, v + 1);
        names[v] = names[other];
        names[other] = v;
    }
    for (int32_t v = 0; v < n; v++) {
        truth[names[v]] = self->truth[v];
    }
    for (int64_t pin = 0; pin < self->list.offsets[self->list.count]; pin++) {
        self->list.pins[pin] = names[self->list.pins[pin]];
    }
    trial t = trial_of_text((trial_model){n, .k = self->k}, "");
    t.truth = trial_partition(&t, self->k, truth);
    trial_set_edges(&t, &self->list);
    free(names);
    free(truth);
    free(self);
    return t;
}

double trial_gamma(const trial *t)
{
    double gamma = 0;
    assert_ok(t->context, hsbm_compare(t->context, t->truth, t->found, HSBM_MEASURE_GAMMA, &gamma));
    return gamma;
}

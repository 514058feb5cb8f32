#include "keep/regions.h"

#include "core/accumulator.h"
#include "core/batches.h"

/* A region is counted under the colour of its largest block. */
typedef struct {
    hsbmi_news *news;
    hsbmi_accumulator votes;
    int32_t *queue, queued;
    bool *is_queued;
} election;

static void vote(election *self, const hsbmi_region *region)
{
    int32_t colour =
        hsbmi_palette_colour(&self->news->hall.palette, region->prior.chances[0].block);
    hsbmi_accumulate(&self->votes, colour, 1);
}

/* NULL if nobody voted. `share` gets the winner's share of the votes. */
static const hsbmi_region *count_votes(election *self, float *share)
{
    const hsbmi_palette *palette = &self->news->hall.palette;
    const hsbmi_region *winner = NULL;
    float most = 0;
    float total = 0;
    for (; self->votes.count > 0; self->votes.count--) {
        int32_t colour = self->votes.touched[self->votes.count - 1];
        float votes = self->votes.weights[colour];
        self->votes.weights[colour] = 0;
        total += votes;
        winner = votes >= most ? palette->colours[colour].region : winner;
        most = votes >= most ? votes : most;
    }
    *share = total > 0 ? most / total : 0;
    return winner;
}

static void place_edge(election *self, hsbmi_new_edge *edge, const hsbmi_region *region)
{
    edge->meeting.region = region;
    for (int32_t i = 0; region && i < edge->member_count; i++) {
        if (!self->is_queued[edge->members[i]]) {
            self->is_queued[edge->members[i]] = true;
            self->queue[self->queued++] = edge->members[i];
        }
    }
}

static void place_vertex(election *self, int32_t v)
{
    hsbmi_news *news = self->news;
    hsbmi_newcomer *vertex = &news->vertices[v];
    for (int64_t at = vertex->first_seat; at < vertex[1].first_seat; at++) {
        if (news->edges[news->seats[at].edge].meeting.region) {
            vote(self, news->edges[news->seats[at].edge].meeting.region);
        }
    }
    vertex->region = count_votes(self, &vertex->loyalty);
    for (int64_t at = vertex->first_seat; at < vertex[1].first_seat; at++) {
        hsbmi_new_edge *edge = &news->edges[news->seats[at].edge];
        if (!edge->meeting.region) {
            place_edge(self, edge, vertex->region);
        }
    }
}

hsbm_status hsbmi_choose_regions(hsbmi_arena *arena, const uint8_t *roles,
                                 const hsbm_partition *beliefs, hsbmi_news *news)
{
    const hsbm_model *model = news->hall.palette.model;
    election self = {news, .votes = hsbmi_accumulator_make(arena, news->hall.palette.capacity)};
    self.queue = hsbmi_take(arena, beliefs->vertex_count, sizeof *self.queue);
    self.is_queued = hsbmi_take_zeroed(arena, beliefs->vertex_count, sizeof *self.is_queued);
    hsbm_status status = arena->failed ? hsbmi_fail_memory(arena->context) : HSBM_OK;
    for (int64_t e = 0; e < news->edge_count && status == HSBM_OK; e++) {
        hsbmi_new_edge *edge = &news->edges[e];
        for (const int32_t *pin = edge->pins; pin < edge->pins + edge->size; pin++) {
            if (roles[*pin] == HSBMI_ROLE_SETTLED) {
                vote(&self, &model->regions[model->blocks[beliefs->labels[*pin]].region]);
            }
        }
        place_edge(&self, edge, count_votes(&self, &(float){0}));
        status = hsbmi_progress_at(arena->context, HSBMI_ASSIGNING, e, news->edge_count);
    }
    for (int32_t i = 0; i < self.queued && status == HSBM_OK; i++) {
        place_vertex(&self, self.queue[i]);
        status = hsbmi_progress_at(arena->context, HSBMI_ASSIGNING, i, beliefs->vertex_count);
    }
    return status;
}

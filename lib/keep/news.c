#include "keep/news.h"

#include "core/batches.h"

enum {
    VOICES_AT_ONCE = 32
};

/* The arrays are the next free places while the hyperedges are seated. */
typedef struct {
    const hsbm_model *model;
    const uint8_t *roles;
    const hsbm_partition *beliefs;
    hsbmi_news *news;
    int32_t *members;
    hsbmi_voice *voices;
    hsbmi_motion *motions;
} usher;

/* Copies the hyperedges that have an open member, without the hubs. */
static hsbm_hypergraph select_edges(hsbmi_arena *arena, const hsbm_hypergraph *graph,
                                    const uint8_t *roles)
{
    hsbm_hypergraph made = {.vertex_count = graph->vertex_count};
    made.offsets = hsbmi_take_zeroed(arena, graph->edge_count + 1, sizeof *made.offsets);
    made.pins = hsbmi_take(arena, graph->offsets[graph->edge_count], sizeof *made.pins);
    made.weights = graph->weights ? hsbmi_take(arena, graph->edge_count, sizeof(double)) : NULL;
    for (int64_t e = 0; e < graph->edge_count && !arena->failed; e++) {
        int64_t end = made.offsets[made.edge_count];
        bool wanted = false;
        for (int64_t at = graph->offsets[e]; at < graph->offsets[e + 1]; at++) {
            made.pins[end] = graph->pins[at];
            end += roles[graph->pins[at]] != HSBMI_ROLE_HUB;
            wanted |= roles[graph->pins[at]] == HSBMI_ROLE_OPEN;
        }
        if (graph->weights) {
            made.weights[made.edge_count] = graph->weights[e];
        }
        made.offsets[made.edge_count + 1] = end;
        made.edge_count += wanted;
    }
    return made;
}

/* NULL if the size doesn't inform. */
static const hsbmi_kept_order *order_of(const usher *self, const hsbmi_group *group)
{
    const hsbmi_kept_order *order = hsbmi_kept_order_near(self->model, group->size);
    return order && order->fidelity > 0 && order->purity > 0 ? order : NULL;
}

static int64_t room_for_motions(const usher *self, int32_t size)
{
    int64_t named = (int64_t)size * self->beliefs->stored;
    return named < self->news->hall.palette.capacity ? named : self->news->hall.palette.capacity;
}

/* Leaves first_seats at the end of each vertex's seats, which are then filled downwards. */
static void take_room(hsbmi_arena *arena, usher *self, const hsbmi_layout *layout)
{
    hsbmi_news *news = self->news;
    int64_t edges = 0;
    int64_t voices = 0;
    int64_t motions = 0;
    for (const hsbmi_group *group = layout->groups; group < layout->groups + layout->group_count;
         group++) {
        bool informs = order_of(self, group) != NULL;
        const int32_t *pin = hsbmi_group_pins(layout, group, 0);
        for (int64_t e = 0; e < group->edge_count; e++) {
            int32_t seated = 0;
            for (const int32_t *end = pin + group->size; pin < end; pin++) {
                bool sits = informs && self->roles[*pin] == HSBMI_ROLE_OPEN;
                news->degrees[*pin]++;
                news->first_seats[*pin] += sits;
                seated += sits;
            }
            voices += seated > 1 ? seated : 0;
        }
        edges += informs ? group->edge_count : 0;
        motions += informs ? group->edge_count * room_for_motions(self, group->size) : 0;
    }
    for (int32_t v = 0; v < layout->vertex_count; v++) {
        news->first_seats[v + 1] += news->first_seats[v];
    }
    int64_t seats = news->first_seats[layout->vertex_count];
    news->edges = hsbmi_take(arena, edges, sizeof *news->edges);
    news->seats = hsbmi_take(arena, seats, sizeof *news->seats);
    self->members = hsbmi_take(arena, seats, sizeof *self->members);
    self->voices = hsbmi_take_zeroed(arena, voices, sizeof *self->voices);
    self->motions = hsbmi_take(arena, motions, sizeof *self->motions);
}

static void speak_settled(usher *self, int32_t vertex, hsbmi_voice *voice)
{
    voice->count = hsbmi_list_chances(self->beliefs, vertex, voice->chances);
    for (hsbmi_chance *one = voice->chances; one < voice->chances + voice->count; one++) {
        one->block = hsbmi_palette_colour(&self->news->hall.palette, one->block);
    }
}

static void seat_members(usher *self, hsbmi_meeting meeting, const int32_t *pins, int32_t size)
{
    hsbmi_news *news = self->news;
    hsbmi_new_edge edge = {meeting, .members = self->members};
    hsbmi_voice settled[VOICES_AT_ONCE];
    for (int32_t j = 0, waiting = 0; j < size; j++) {
        if (self->roles[pins[j]] == HSBMI_ROLE_OPEN) {
            self->members[edge.member_count++] = pins[j];
        } else {
            speak_settled(self, pins[j], &settled[waiting++]);
        }
        if (waiting == VOICES_AT_ONCE || j + 1 == size) {
            hsbmi_meeting_count(&news->hall, &edge.meeting, settled, waiting, 1);
            waiting = 0;
        }
    }
    edge.anchored = edge.member_count < size;
    for (int32_t i = 0; i < edge.member_count; i++) {
        news->seats[--news->first_seats[edge.members[i]]] =
            (hsbmi_seat){news->edge_count, edge.member_count > 1 ? self->voices++ : NULL};
    }
    self->members += edge.member_count;
    /* A meeting that no voice will join needs no more room than it has used. */
    self->motions +=
        edge.member_count > 1 ? room_for_motions(self, size) : edge.meeting.motion_count;
    news->edges[news->edge_count++] = edge;
}

static hsbm_status seat_group(hsbm_context *context, usher *self, const hsbmi_layout *layout,
                              const hsbmi_group *group)
{
    const hsbmi_kept_order *order = order_of(self, group);
    const float *weights = layout->weights + group->first_edge;
    hsbmi_meeting blank = {0};
    hsbm_status status = HSBM_OK;
    for (int64_t e = 0; order && e < group->edge_count && status == HSBM_OK; e++) {
        if (e == 0 || weights[e] != weights[e - 1]) {
            blank = hsbmi_meeting_make(self->model, order, group->size,
                                       weights[e] * layout->weight_unit);
        }
        blank.motions = self->motions;
        seat_members(self, blank, hsbmi_group_pins(layout, group, e), group->size);
        status = hsbmi_progress_at(context, "assigning", group->first_edge + e, layout->edge_count);
    }
    return status;
}

hsbm_status hsbmi_news_make(hsbmi_arena *arena, const hsbm_model *model,
                            const hsbm_hypergraph *graph, const uint8_t *roles,
                            const hsbm_partition *beliefs, hsbmi_news *news)
{
    hsbm_context *context = arena->context;
    *news = (hsbmi_news){.hall.palette = hsbmi_palette_make(arena, model, graph->vertex_count)};
    news->hall.places = hsbmi_take_zeroed(arena, news->hall.palette.capacity, sizeof(int32_t));
    news->hall.messages = hsbmi_take(arena, news->hall.palette.capacity, sizeof(float));
    news->first_seats = hsbmi_take_zeroed(arena, graph->vertex_count + 1LL, sizeof(int64_t));
    news->degrees = hsbmi_take_zeroed(arena, graph->vertex_count, sizeof(int64_t));
    hsbm_hypergraph selected = select_edges(arena, graph, roles);
    hsbmi_layout *layout = arena->failed ? NULL : hsbmi_alloc_zeroed(context, 1, sizeof *layout);
    hsbm_status status = layout ? hsbmi_layout_collect(context, &selected, NULL, layout)
                                : hsbmi_fail_memory(context);
    usher self = {model, roles, beliefs, .news = news};
    if (status == HSBM_OK) {
        take_room(arena, &self, layout);
        status = arena->failed ? hsbmi_fail_memory(context) : HSBM_OK;
    }
    for (int32_t g = 0; status == HSBM_OK && g < layout->group_count; g++) {
        status = seat_group(context, &self, layout, &layout->groups[g]);
    }
    hsbmi_layout_free(layout);
    return status;
}

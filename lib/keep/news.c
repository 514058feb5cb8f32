#include "keep/news.h"

#include "core/batches.h"
#include "keep/regions.h"

enum {
    VOICES_AT_ONCE = 32
};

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

/* `members` has room for all pins. Leaves each vertex's first seat at the end of its seats, and
 * gives how many need a voice. */
static int64_t list_edges(const uint8_t *roles, int32_t *members, hsbmi_news *news)
{
    const hsbmi_layout *layout = news->layout;
    int64_t voices = 0;
    for (int32_t g = 0; g < layout->group_count; g++) {
        const hsbmi_group *group = &layout->groups[g];
        for (int64_t e = 0; e < group->edge_count; e++) {
            hsbmi_new_edge edge = {.pins = hsbmi_group_pins(layout, group, e),
                                   .members = members,
                                   .size = group->size,
                                   .weight =
                                       layout->weights[news->edge_count] * layout->weight_unit};
            for (const int32_t *pin = edge.pins; pin < edge.pins + edge.size; pin++) {
                if (roles[*pin] == HSBMI_ROLE_OPEN) {
                    members[edge.member_count++] = *pin;
                    news->vertices[*pin].first_seat++;
                }
            }
            members += edge.member_count;
            voices += edge.member_count > 1 ? edge.member_count : 0;
            news->edges[news->edge_count++] = edge;
        }
    }
    for (int32_t v = 0; v < layout->vertex_count; v++) {
        news->vertices[v + 1].first_seat += news->vertices[v].first_seat;
    }
    return voices;
}

static hsbm_status seat_members(hsbmi_arena *arena, const uint8_t *roles, hsbmi_news *news)
{
    const hsbmi_layout *layout = news->layout;
    int32_t *members = hsbmi_take(arena, layout->pin_count, sizeof *members);
    news->edges = hsbmi_take(arena, layout->edge_count, sizeof *news->edges);
    news->vertices = hsbmi_take_zeroed(arena, layout->vertex_count + 1LL, sizeof *news->vertices);
    if (arena->failed) {
        return hsbmi_fail_memory(arena->context);
    }
    hsbmi_voice *voices =
        hsbmi_take_zeroed(arena, list_edges(roles, members, news), sizeof *voices);
    news->seats =
        hsbmi_take(arena, news->vertices[layout->vertex_count].first_seat, sizeof *news->seats);
    for (int64_t e = 0; e < news->edge_count && !arena->failed; e++) {
        const hsbmi_new_edge *edge = &news->edges[e];
        for (int32_t i = 0; i < edge->member_count; i++) {
            news->seats[--news->vertices[edge->members[i]].first_seat] =
                (hsbmi_seat){e, edge->member_count > 1 ? voices++ : NULL};
        }
    }
    return arena->failed ? hsbmi_fail_memory(arena->context) : HSBM_OK;
}

/* What a vertex believes of the region's blocks. False if that is nothing. */
static bool find_voice(hsbmi_palette *palette, const hsbm_partition *beliefs, int32_t vertex,
                       const hsbmi_region *region, hsbmi_voice *voice)
{
    hsbmi_chance chances[HSBMI_MOST_HEARD] = {{0}};
    int32_t count = hsbmi_list_chances(beliefs, vertex, chances);
    voice->count = 0;
    for (int32_t i = 0; i < count; i++) {
        int32_t colour = hsbmi_palette_colour(palette, chances[i].block);
        voice->chances[voice->count] = (hsbmi_chance){colour, chances[i].chance};
        voice->count += palette->colours[colour].region == region;
    }
    return voice->count > 0;
}

static void hear_the_settled(hsbmi_hall *hall, const uint8_t *roles, const hsbm_partition *beliefs,
                             hsbmi_new_edge *edge)
{
    hsbmi_voice voices[VOICES_AT_ONCE];
    for (int32_t j = 0, waiting = 0; j < edge->size; j++) {
        if (roles[edge->pins[j]] == HSBMI_ROLE_SETTLED) {
            waiting += find_voice(&hall->palette, beliefs, edge->pins[j], edge->meeting.region,
                                  &voices[waiting]);
        }
        if (waiting == VOICES_AT_ONCE || j + 1 == edge->size) {
            hsbmi_meeting_count(hall, &edge->meeting, voices, waiting, 1);
            waiting = 0;
        }
    }
}

static int64_t room_for_motions(const hsbmi_news *news, const hsbm_partition *beliefs, int32_t size)
{
    int64_t named = (int64_t)size * beliefs->stored;
    return named < news->hall.palette.capacity ? named : news->hall.palette.capacity;
}

static hsbm_status open_meetings(hsbmi_arena *arena, const uint8_t *roles,
                                 const hsbm_partition *beliefs, hsbmi_news *news)
{
    int64_t room = 0;
    for (int64_t e = 0; e < news->edge_count; e++) {
        room += room_for_motions(news, beliefs, news->edges[e].size);
    }
    hsbmi_motion *motions = hsbmi_take(arena, room, sizeof *motions);
    hsbm_status status = motions ? HSBM_OK : hsbmi_fail_memory(arena->context);
    for (int64_t e = 0; e < news->edge_count && status == HSBM_OK; e++) {
        hsbmi_new_edge *edge = &news->edges[e];
        hsbmi_meeting_open(&edge->meeting, edge->size, edge->weight);
        edge->meeting.motions = motions;
        if (edge->meeting.order) {
            hear_the_settled(&news->hall, roles, beliefs, edge);
        }
        /* A meeting that no voice will join needs no more room than it has used. */
        motions += edge->member_count > 1 ? room_for_motions(news, beliefs, edge->size)
                                          : edge->meeting.motion_count;
        status = hsbmi_progress_at(arena->context, HSBMI_ASSIGNING, e, news->edge_count);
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
    hsbm_hypergraph selected = select_edges(arena, graph, roles);
    news->layout = arena->failed ? NULL : hsbmi_alloc_zeroed(context, 1, sizeof *news->layout);
    hsbm_status status = news->layout ? hsbmi_layout_collect(context, &selected, NULL, news->layout)
                                      : hsbmi_fail_memory(context);
    status = status == HSBM_OK ? seat_members(arena, roles, news) : status;
    status = status == HSBM_OK ? hsbmi_choose_regions(arena, roles, beliefs, news) : status;
    return status == HSBM_OK ? open_meetings(arena, roles, beliefs, news) : status;
}

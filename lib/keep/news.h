/* New hyperedges, arranged about the open vertices: those that assigning must infer. */
#ifndef HSBMI_KEEP_NEWS_H
#define HSBMI_KEEP_NEWS_H

#include "keep/meeting.h"

/* An open vertex in one hyperedge. Where it is the only one, nobody needs its voice, which is then
 * NULL. */
typedef struct {
    int64_t edge;
    hsbmi_voice *voice;
} hsbmi_seat;

typedef struct {
    hsbmi_meeting meeting;
    const int32_t *members; /* the open ones */
    int32_t member_count;
    bool anchored; /* a settled vertex has spoken */
} hsbmi_new_edge;

/* Only distinct hyperedges that have an open member, and a size that informs. The seats of vertex
 * v start at first_seats[v], and its degree also counts the sizes that don't inform. */
typedef struct {
    hsbmi_hall hall;
    int64_t edge_count;
    hsbmi_new_edge *edges;
    int64_t *first_seats, *degrees;
    hsbmi_seat *seats;
} hsbmi_news;

/* `roles` and `beliefs` are by the vertices of `graph`. The arrays belong to `arena`, whose earlier
 * failure this reports too. */
hsbm_status hsbmi_news_make(hsbmi_arena *arena, const hsbm_model *model,
                            const hsbm_hypergraph *graph, const uint8_t *roles,
                            const hsbm_partition *beliefs, hsbmi_news *news);

#endif

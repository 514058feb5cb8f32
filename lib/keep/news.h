/* New hyperedges, arranged about the open vertices: those that assigning must infer. */
#ifndef HSBMI_KEEP_NEWS_H
#define HSBMI_KEEP_NEWS_H

#include "keep/meeting.h"

#define HSBMI_ASSIGNING "assigning"

/* An open vertex in one hyperedge. Where it is the only one, nobody needs its voice, which is then
 * NULL. */
typedef struct {
    int64_t edge;
    hsbmi_voice *voice;
} hsbmi_seat;

typedef struct {
    hsbmi_meeting meeting;
    const int32_t *pins, *members; /* all, and the open ones */
    int32_t size, member_count;
    double weight;
} hsbmi_new_edge;

/* Its seats end where those of the next start. */
typedef struct {
    int64_t first_seat;
    const hsbmi_region *region; /* NULL if it is settled, or out of reach of all that are */
    float loyalty;              /* the share of its hyperedges that are in its region */
} hsbmi_newcomer;

/* Only the distinct hyperedges that have an open member, and without the hubs. */
typedef struct {
    hsbmi_hall hall;
    hsbmi_layout *layout; /* holds the pins */
    int64_t edge_count;
    hsbmi_new_edge *edges;
    hsbmi_newcomer *vertices;
    hsbmi_seat *seats;
} hsbmi_news;

/* `roles` and `beliefs` are by the vertices of `graph`. The arrays belong to `arena`. The caller
 * frees the layout, also after a failure. */
hsbm_status hsbmi_news_make(hsbmi_arena *arena, const hsbm_model *model,
                            const hsbm_hypergraph *graph, const uint8_t *roles,
                            const hsbm_partition *beliefs, hsbmi_news *news);

#endif

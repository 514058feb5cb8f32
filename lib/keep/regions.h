/* Which region each open vertex and each new hyperedge belongs to. */
#ifndef HSBMI_KEEP_REGIONS_H
#define HSBMI_KEEP_REGIONS_H

#include "keep/news.h"

/* A hyperedge goes where most of its settled members are, and a vertex where most of its hyperedges
 * are. One with no settled member follows the first of its members to be placed. */
hsbm_status hsbmi_choose_regions(hsbmi_arena *arena, const uint8_t *roles,
                                 const hsbm_partition *beliefs, hsbmi_news *news);

#endif

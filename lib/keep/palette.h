/* The blocks that one call meets, numbered from 0, so that none of its arrays is as long as k. */
#ifndef HSBMI_KEEP_PALETTE_H
#define HSBMI_KEEP_PALETTE_H

#include "keep/model.h"

typedef struct {
    int32_t block;
    const hsbmi_region *region;
    float log_share, volume, log_volume;
} hsbmi_colour;

typedef struct {
    const hsbm_model *model;
    hsbmi_colour *colours;
    int32_t count, capacity;
    int32_t *slots; /* a hash table of colours plus one */
    int64_t mask;
} hsbmi_palette;

/* With room for the beliefs of so many vertices, and the priors of their regions. Takes its arrays
 * from `arena`, which the caller checks. */
hsbmi_palette hsbmi_palette_make(hsbmi_arena *arena, const hsbm_model *model, int32_t vertex_count);

/* A block's colour, which it gets now if it has none. */
int32_t hsbmi_palette_colour(hsbmi_palette *palette, int32_t block);

#endif

#include "keep/palette.h"

hsbmi_palette hsbmi_palette_make(hsbmi_arena *arena, const hsbm_model *model, int32_t vertex_count)
{
    int64_t most = (int64_t)vertex_count * (model->beliefs->stored + HSBMI_MOST_HEARD);
    hsbmi_palette made = {model, .capacity = most < model->beliefs->k ? most : model->beliefs->k};
    while (made.mask < 2LL * made.capacity) {
        made.mask = 2 * made.mask + 1;
    }
    made.colours = hsbmi_take(arena, made.capacity, sizeof *made.colours);
    made.slots = hsbmi_take_zeroed(arena, made.mask + 1, sizeof *made.slots);
    return made;
}

int32_t hsbmi_palette_colour(hsbmi_palette *palette, int32_t block)
{
    int64_t slot = (int64_t)((uint64_t)block * UINT64_C(0x9E3779B97F4A7C15) >> 31) & palette->mask;
    for (; palette->slots[slot] > 0; slot = (slot + 1) & palette->mask) {
        if (palette->colours[palette->slots[slot] - 1].block == block) {
            return palette->slots[slot] - 1;
        }
    }
    hsbmi_kept_block kept = palette->model->blocks[block];
    float volume = (float)kept.volume;
    palette->colours[palette->count] =
        (hsbmi_colour){block, &palette->model->regions[kept.region], logf((float)kept.share),
                       volume, logf(volume)};
    palette->slots[slot] = ++palette->count;
    return palette->count - 1;
}

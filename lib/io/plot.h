/* The parts of the plot. The map is a square, and the others share its rows. */
#ifndef HSBMI_IO_PLOT_H
#define HSBMI_IO_PLOT_H

#include "io/overview.h"
#include "io/svg.h"

enum {
    HSBMI_TIER_PIXELS = 44
};

/* How many pixels down the map the vertex at this place of the tree's order is. */
static inline int hsbmi_pixel_of(const hsbmi_overview *view, hsbmi_box map, int64_t place)
{
    return (int)(place * map.height / (view->labelled > 0 ? view->labelled : 1));
}

/* How much more often than by chance vertices share hyperedges, with the legend below. */
hsbm_status hsbmi_draw_map(const hsbmi_overview *view, hsbmi_box map);

/* A column for each level, to the map's left. */
void hsbmi_draw_tree(const hsbmi_overview *view, hsbmi_box map);

/* The room that keeps the captions' names whole, within reason. */
int hsbmi_width_of_captions(const hsbmi_overview *view);

/* The largest blocks' names and typical members, between the map and `right`. */
void hsbmi_draw_captions(const hsbmi_overview *view, hsbmi_box map, int right);

#endif

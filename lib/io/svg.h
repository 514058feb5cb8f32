/* The few shapes of the plot, at whole pixels. */
#ifndef HSBMI_IO_SVG_H
#define HSBMI_IO_SVG_H

#include "io/text/phrase.h"

enum {
    HSBMI_COLUMN_PIXELS = 7 /* a generous mean width of a letter */
};

typedef struct {
    int x, y, width, height;
} hsbmi_box;

void hsbmi_begin_sheet(hsbm_output *sheet, int width, int height);

/* `style` lists some of the classes title, heading, bold, faint, white, middle and right. */
void hsbmi_begin_text(hsbm_output *sheet, int x, int y, const char *style);
void hsbmi_end_text(hsbm_output *sheet);
void hsbmi_draw_text(hsbm_output *sheet, int x, int y, const char *style, const char *text);

/* Adds to a text that has begun. */
void hsbmi_add_words(hsbm_output *sheet, const char *words);

void hsbmi_draw_box(hsbm_output *sheet, hsbmi_box area, const char *fill);
void hsbmi_draw_frame(hsbm_output *sheet, hsbmi_box area, const char *stroke);

typedef struct {
    double value;
    hsbmi_phrase label; /* "" for none */
} hsbmi_bar;

/* Bars on an axis from 0 to a round number, with `below` under their labels. */
void hsbmi_draw_bars(hsbm_output *sheet, hsbmi_box area, const hsbmi_bar *bars, int count,
                     const char *below);

#endif

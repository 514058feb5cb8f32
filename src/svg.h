/* The few shapes of the plot. Text is escaped. */
#ifndef SVG_H
#define SVG_H

#include "tool.h"

typedef struct {
    hsbm_context *context;
    hsbm_output *output;
} canvas;

typedef struct {
    double x, y, width, height;
} box;

/* The classes of the style sheet that begin_sheet writes. */
#define TITLE "title"
#define HEADING "heading"
#define LEFT "left"
#define MIDDLE "middle"
#define RIGHT "right"

void put_markup(const canvas *sheet, const char *format, ...) __attribute__((format(printf, 2, 3)));

void begin_sheet(const canvas *sheet, int width, int height);
void draw_text(const canvas *sheet, double x, double y, const char *style, const char *format, ...)
    __attribute__((format(printf, 5, 6)));
void draw_box(const canvas *sheet, box area, const char *fill);
void draw_line(const canvas *sheet, double x, double y, double right, double down,
               const char *stroke);

typedef struct {
    double value;
    phrase label; /* "" for none */
} bar;

/* Bars on an axis from 0 to a round number, with `below` under their labels. */
void draw_bars(const canvas *sheet, box area, const bar *bars, int count, const char *below);

#endif

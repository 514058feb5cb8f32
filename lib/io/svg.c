#include "io/svg.h"

#include <math.h>

void hsbmi_begin_sheet(hsbm_output *sheet, int width, int height)
{
    /* A notebook puts the picture into its page, where a bare rule would style all of it. */
    hsbmi_put_format(
        sheet,
        "<svg xmlns=\"http://www.w3.org/2000/svg\" class=\"hsbm\" width=\"%d\" height=\"%d\" "
        "viewBox=\"0 0 %d %d\" font-family=\"Helvetica, Arial, sans-serif\" font-size=\"12\" "
        "fill=\"#333\">\n"
        "<style>.hsbm .title{font-size:20px;font-weight:bold}"
        ".hsbm .heading{font-size:14px;font-weight:bold}.hsbm .bold{font-weight:bold}"
        ".hsbm .faint{fill:#666}.hsbm .white{fill:#fff}"
        ".hsbm .middle{text-anchor:middle}.hsbm .right{text-anchor:end}</style>\n",
        width, height, width, height);
    hsbmi_draw_box(sheet, (hsbmi_box){0, 0, width, height}, "#fff");
}

void hsbmi_begin_text(hsbm_output *sheet, int x, int y, const char *style)
{
    hsbmi_put_format(sheet, "<text x=\"%d\" y=\"%d\" class=\"%s\">", x, y, style);
}

void hsbmi_end_text(hsbm_output *sheet)
{
    hsbmi_put_text(sheet, "</text>\n");
}

void hsbmi_add_words(hsbm_output *sheet, const char *words)
{
    hsbmi_put_shown(sheet, (hsbmi_text){words, (int64_t)strlen(words)}, INT64_MAX, true);
}

void hsbmi_draw_text(hsbm_output *sheet, int x, int y, const char *style, const char *text)
{
    hsbmi_begin_text(sheet, x, y, style);
    hsbmi_add_words(sheet, text);
    hsbmi_end_text(sheet);
}

void hsbmi_draw_box(hsbm_output *sheet, hsbmi_box area, const char *fill)
{
    hsbmi_put_format(sheet, "<rect x=\"%d\" y=\"%d\" width=\"%d\" height=\"%d\" fill=\"%s\"/>\n",
                     area.x, area.y, area.width, area.height, fill);
}

void hsbmi_draw_frame(hsbm_output *sheet, hsbmi_box area, const char *stroke)
{
    hsbmi_put_format(sheet, "<path d=\"M%d %dh%dv%dH%dz\" fill=\"none\" stroke=\"%s\"/>\n", area.x,
                     area.y, area.width, area.height, area.x, stroke);
}

/* The least number from `value` up whose half is round too. */
static double round_up(double value)
{
    static const double STEPS[] = {1, 2, 3, 4, 6, 8};
    double unit = pow(10, floor(log10(value)));
    for (size_t i = 0; i < sizeof STEPS / sizeof *STEPS; i++) {
        if (STEPS[i] * unit >= value) {
            return STEPS[i] * unit;
        }
    }
    return 10 * unit;
}

static void draw_scale(hsbm_output *sheet, hsbmi_box area, double top)
{
    for (int tick = 0; tick <= 2; tick++) {
        int y = area.y + area.height * (2 - tick) / 2;
        hsbmi_draw_box(sheet, (hsbmi_box){area.x, y, area.width, 1},
                       tick == 0 ? "#888" : "#e2e2e2");
        hsbmi_draw_text(sheet, area.x - 6, y + 4, "right", hsbmi_rounded(top * tick / 2).text);
    }
}

void hsbmi_draw_bars(hsbm_output *sheet, hsbmi_box area, const hsbmi_bar *bars, int count,
                     const char *below)
{
    double most = 0;
    for (int i = 0; i < count; i++) {
        most = fmax(most, bars[i].value);
    }
    double top = most > 0 ? round_up(most) : 1;
    draw_scale(sheet, area, top);
    int pitch = area.width / (count > 0 ? count : 1);
    int width = (int)fmin(pitch * 0.8, 60);
    int base = area.y + area.height;
    int free_from = 0;
    for (int i = 0; i < count; i++) {
        int middle = area.x + (area.width - count * pitch) / 2 + i * pitch + pitch / 2;
        int height = bars[i].value > 0 ? (int)ceil(area.height * bars[i].value / top) : 0;
        hsbmi_draw_box(sheet, (hsbmi_box){middle - width / 2, base - height, width, height},
                       "#2f6fab");
        int half = HSBMI_COLUMN_PIXELS * (int)strlen(bars[i].label.text) / 2;
        if (half > 0 && middle - half >= free_from) {
            hsbmi_draw_text(sheet, middle, base + 15, "middle", bars[i].label.text);
            free_from = middle + half + HSBMI_COLUMN_PIXELS;
        }
    }
    hsbmi_draw_text(sheet, area.x + area.width / 2, base + 32, "middle faint", below);
}

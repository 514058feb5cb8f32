#include "svg.h"

#include <math.h>
#include <stdarg.h>
#include <string.h>

void put_markup(const canvas *sheet, const char *format, ...)
{
    char markup[1024];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(markup, sizeof markup, format, arguments);
    va_end(arguments);
    require(hsbm_output_write(sheet->context, sheet->output, markup, (int64_t)strlen(markup)));
}

void begin_sheet(const canvas *sheet, int width, int height)
{
    put_markup(
        sheet,
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%d\" height=\"%d\" "
        "viewBox=\"0 0 %d %d\" font-family=\"Helvetica, Arial, sans-serif\" font-size=\"12\">\n"
        "<style>text{fill:#444}.title{font-size:20px;font-weight:bold;fill:#111}"
        ".heading{font-size:14px;font-weight:bold;fill:#111}"
        ".middle{text-anchor:middle}.right{text-anchor:end}</style>\n",
        width, height, width, height);
    draw_box(sheet, (box){0, 0, width, height}, "#fff");
}

void draw_text(const canvas *sheet, double x, double y, const char *style, const char *format, ...)
{
    char text[512];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    put_markup(sheet, "<text x=\"%.1f\" y=\"%.1f\" class=\"%s\">", x, y, style);
    for (const char *at = text; *at;) {
        int plain = (int)strcspn(at, "&<>");
        put_markup(sheet, "%.*s", plain, at);
        at += plain;
        if (*at) {
            put_markup(sheet, "&#%d;", *at++);
        }
    }
    put_markup(sheet, "</text>\n");
}

void draw_box(const canvas *sheet, box area, const char *fill)
{
    put_markup(sheet, "<rect x=\"%.1f\" y=\"%.1f\" width=\"%.1f\" height=\"%.1f\" fill=\"%s\"/>\n",
               area.x, area.y, area.width, area.height, fill);
}

void draw_line(const canvas *sheet, double x, double y, double right, double down,
               const char *stroke)
{
    put_markup(sheet, "<path d=\"M%.1f %.1fl%.1f %.1f\" stroke=\"%s\"/>\n", x, y, right, down,
               stroke);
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

static void draw_scale(const canvas *sheet, box area, double top)
{
    for (int tick = 0; tick <= 2; tick++) {
        double y = area.y + area.height * (1 - tick / 2.0);
        double value = top * tick / 2;
        draw_line(sheet, area.x, y, area.width, 0, tick == 0 ? "#888" : "#e2e2e2");
        if (value >= 1e6) {
            draw_text(sheet, area.x - 6, y + 4, RIGHT, "%gM", value / 1e6);
        } else if (value >= 1000) {
            draw_text(sheet, area.x - 6, y + 4, RIGHT, "%s", grouped(llround(value)).text);
        } else {
            draw_text(sheet, area.x - 6, y + 4, RIGHT, "%g", value);
        }
    }
}

void draw_bars(const canvas *sheet, box area, const bar *bars, int count, const char *below)
{
    double most = 0;
    for (int i = 0; i < count; i++) {
        most = fmax(most, bars[i].value);
    }
    double top = most > 0 ? round_up(most) : 1;
    draw_scale(sheet, area, top);
    double pitch = area.width / count;
    double width = fmin(pitch * 0.8, 60);
    double base = area.y + area.height;
    double free_from = 0;
    for (int i = 0; i < count; i++) {
        double middle = area.x + (i + 0.5) * pitch;
        double height = area.height * bars[i].value / top;
        draw_box(sheet, (box){middle - width / 2, base - height, width, height}, "#2f6fab");
        double half = 3.5 * characters_in(bars[i].label.text);
        if (half > 0 && middle - half >= free_from) {
            draw_text(sheet, middle, base + 15, MIDDLE, "%s", bars[i].label.text);
            free_from = middle + half + 7;
        }
    }
    draw_text(sheet, area.x + area.width / 2, base + 32, MIDDLE, "%s", below);
}

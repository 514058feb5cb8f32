/* What stands beside the map's rows: the levels on the left, and captions on the right. */
#include <math.h>

#include "io/plot.h"

enum {
    THINNEST_NODE = 3, /* pixels */
    CAPTION_PIXELS = 34,
    MOST_CAPTIONS = 16,
    LEADER_PIXELS = 44,
    FIGURE_COLUMNS = 52, /* beside a block's name */
    LEAST_COLUMNS = 68,
    MOST_COLUMNS = 200
};

static void draw_tier(const hsbmi_overview *view, int32_t level, hsbmi_box column)
{
    hsbm_output *sheet = view->output;
    const hsbmi_tier *tier = &view->tiers[level];
    bool is_answer = tier == view->answer;
    const hsbm_names numbers = {.count = tier->partition->k};
    /* This shows where the blocks are too thin to draw. */
    hsbmi_draw_box(sheet, column, is_answer ? "#96bcdd" : "#eceff2");
    for (int32_t block = 0; block < tier->partition->k; block++) {
        const hsbmi_node *node = &tier->nodes[block];
        int top = hsbmi_pixel_of(view, column, node->start);
        hsbmi_box area = {column.x, column.y + top, column.width,
                          hsbmi_pixel_of(view, column, node->start + node->size) - top};
        if (hsbmi_pixel_of(view, column, node->size) < THINNEST_NODE) {
            continue;
        }
        hsbmi_draw_box(sheet, area, is_answer ? "#2f6fab" : "#c3cbd4");
        hsbmi_draw_frame(sheet, area, "#fff");
        char digits[HSBMI_NUMBER_SIZE];
        hsbmi_text name = hsbmi_name_at(is_answer ? view->blocks : &numbers, block, digits);
        if (area.height >= 14 && hsbmi_columns(name) * HSBMI_COLUMN_PIXELS < area.width) {
            hsbmi_begin_text(sheet, area.x + area.width / 2, area.y + area.height / 2 + 4,
                             is_answer ? "middle white" : "middle");
            hsbmi_put_shown(sheet, name, INT64_MAX, true);
            hsbmi_end_text(sheet);
        }
    }
}

void hsbmi_draw_tree(const hsbmi_overview *view, hsbmi_box map)
{
    for (int32_t level = 0; level < view->tier_count; level++) {
        hsbmi_box column = {map.x - 4 - (view->tier_count - level) * HSBMI_TIER_PIXELS, map.y,
                            HSBMI_TIER_PIXELS - 2, map.height};
        draw_tier(view, level, column);
        int middle = column.x + column.width / 2;
        const char *style = level == view->partition->level ? "middle bold" : "middle faint";
        if (view->tier_count > 1) {
            hsbmi_begin_text(view->output, middle, map.y - 6, style);
            hsbmi_put_format(view->output, "level %d", level);
            hsbmi_end_text(view->output);
        }
        hsbmi_draw_text(view->output, middle, map.y + map.height + 15, style,
                        hsbmi_grouped(view->tiers[level].partition->k).text);
    }
    hsbmi_draw_text(view->output, map.x - 5 - view->tier_count * HSBMI_TIER_PIXELS / 2,
                    map.y + map.height + 30, "middle faint", "blocks");
}

static void draw_caption(const hsbmi_overview *view, int32_t block, hsbmi_box area)
{
    hsbm_output *sheet = view->output;
    int64_t columns = area.width / HSBMI_COLUMN_PIXELS;
    char digits[HSBMI_NUMBER_SIZE];
    hsbmi_text name = hsbmi_name_at(view->blocks, block, digits);
    /* A viewer shows this under the pointer, so no name is lost to the sheet's edge. */
    hsbmi_put_text(sheet, "<g><title>");
    hsbmi_put_shown(sheet, name, INT64_MAX, true);
    hsbmi_put_text(sheet, ": ");
    hsbmi_put_typical(view, block, INT64_MAX, INT64_MAX, true);
    hsbmi_put_text(sheet, "</title>");
    hsbmi_begin_text(sheet, area.x, area.y - 2, "bold");
    hsbmi_put_typical(view, block, columns, columns, true);
    hsbmi_end_text(sheet);
    hsbmi_begin_text(sheet, area.x, area.y + 12, "faint");
    hsbmi_put_text(sheet, "block ");
    hsbmi_put_shown(sheet, name, columns - FIGURE_COLUMNS, true);
    hsbmi_put_format(sheet, ": %s, ",
                     hsbmi_counted(view->answer->nodes[block].size, "vertex", "vertices").text);
    hsbmi_add_words(sheet, hsbmi_percent(hsbmi_part_of(view, block, HSBM_FACT_INSIDE)).text);
    hsbmi_put_text(sheet, " inside");
    if (hsbmi_fact_of(view, block, HSBM_FACT_PIECES) > 1) {
        hsbmi_put_format(sheet, ", %s pieces",
                         hsbmi_rounded(hsbmi_fact_of(view, block, HSBM_FACT_PIECES)).text);
    }
    if (!isnan(hsbmi_fact_of(view, block, HSBM_FACT_STABILITY))) {
        hsbmi_put_format(sheet, ", stability %s",
                         hsbmi_hundredths(hsbmi_fact_of(view, block, HSBM_FACT_STABILITY)).text);
    }
    hsbmi_end_text(sheet);
    hsbmi_put_text(sheet, "</g>\n");
}

int hsbmi_width_of_captions(const hsbmi_overview *view)
{
    int32_t blocks[MOST_CAPTIONS];
    double columns = LEAST_COLUMNS;
    for (int32_t i = hsbmi_largest_in_order(view, MOST_CAPTIONS, blocks) - 1; i >= 0; i--) {
        char digits[HSBMI_NUMBER_SIZE];
        int32_t member = view->description->blocks[blocks[i]].typical[0];
        columns = fmax(
            columns, (double)hsbmi_columns(hsbmi_name_at(view->dataset->vertices, member, digits)));
        columns = fmax(columns, FIGURE_COLUMNS + (double)hsbmi_columns(hsbmi_name_at(
                                                     view->blocks, blocks[i], digits)));
    }
    return LEADER_PIXELS + HSBMI_COLUMN_PIXELS * (int)fmin(columns, MOST_COLUMNS);
}

void hsbmi_draw_captions(const hsbmi_overview *view, hsbmi_box map, int right)
{
    int32_t blocks[MOST_CAPTIONS];
    int32_t count = hsbmi_largest_in_order(view, MOST_CAPTIONS, blocks);
    int left = map.x + map.width;
    int free_from = CAPTION_PIXELS / 2;
    for (int32_t i = 0; i < count; i++) {
        const hsbmi_node *node = &view->answer->nodes[blocks[i]];
        int row = hsbmi_pixel_of(view, map, node->start + node->size / 2);
        /* Beside its row, as far as the captions above and below leave room. */
        int lowest = map.height + CAPTION_PIXELS / 2 - (count - i) * CAPTION_PIXELS;
        int y = (int)fmin(fmax(row, free_from), lowest);
        free_from = y + CAPTION_PIXELS;
        hsbmi_put_format(view->output,
                         "<path d=\"M%d %dh5L%d %dh4\" fill=\"none\" stroke=\"#999\"/>\n", left,
                         map.y + row, left + LEADER_PIXELS - 8, map.y + y);
        draw_caption(view, blocks[i],
                     (hsbmi_box){left + LEADER_PIXELS, map.y + y, right - left - LEADER_PIXELS, 0});
    }
    hsbmi_begin_text(view->output, left + LEADER_PIXELS, map.y - 26, "heading");
    hsbmi_put_text(view->output, "Typical members");
    if (count < view->filled) {
        hsbmi_put_format(view->output, " of the %d largest blocks", count);
    }
    hsbmi_end_text(view->output);
    hsbmi_draw_text(view->output, left + LEADER_PIXELS, map.y + map.height + 24, "faint",
                    "inside: the share of its members' ties, by weight, that stay in the block");
}

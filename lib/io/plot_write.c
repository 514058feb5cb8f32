/* One sheet: the tree, the map and the captions, and below them three charts. */
#include <math.h>

#include <hsbm/params.h>
#include <hsbm/stability.h>

#include "io/plot.h"

enum {
    MARGIN = 30,
    MAP_TOP = 130,
    MAP_SIDE = 544,
    CHARTS_TOP = MAP_TOP + MAP_SIDE + 84,
    SHEET_HEIGHT = CHARTS_TOP + 180,
    SUBJECT_COLUMNS = 70,
    MOST_BARS = 60,
    CONFIDENCE_BINS = 20
};

/* Writes the heading of the chart in the `third` of the sheet, and gives the area of its bars. */
static hsbmi_box start_chart(hsbm_output *sheet, int width, int third, const char *heading)
{
    int pitch = (width - MARGIN) / 3;
    hsbmi_draw_text(sheet, MARGIN + third * pitch, CHARTS_TOP, "heading", heading);
    return (hsbmi_box){MARGIN + third * pitch + 56, CHARTS_TOP + 22, pitch - 56 - MARGIN, 110};
}

/* With many blocks the bars are an even sample of them, from the largest to the smallest. */
static void draw_block_sizes(const hsbmi_overview *view, hsbmi_box area)
{
    hsbmi_bar bars[MOST_BARS];
    int64_t k = view->partition->k;
    int count = k < MOST_BARS ? (int)k : MOST_BARS;
    for (int i = 0; i < count; i++) {
        int64_t rank = i > 0 ? i * (k - 1) / (count - 1) : 0;
        bars[i] = (hsbmi_bar){view->answer->nodes[view->answer->by_size[rank]].size,
                              hsbmi_grouped(rank + 1)};
    }
    hsbmi_draw_bars(view->output, area, bars, count,
                    count < k ? "rank by size (a sample of the blocks)" : "rank by size");
}

static void draw_signals(const hsbmi_overview *view, hsbmi_box area)
{
    const hsbm_params *params = view->partition->params;
    int32_t size_count = hsbm_params_order_count(params);
    if (size_count == 0 || view->partition->k == 1) {
        hsbmi_draw_text(view->output, area.x, area.y + 20, "faint",
                        "No model of two or more blocks was fitted.");
        return;
    }
    hsbmi_bar bars[MOST_BARS];
    int count = size_count < MOST_BARS ? size_count : MOST_BARS;
    for (int i = 0; i < count; i++) {
        int32_t size = hsbm_params_order_at(params, (int32_t)((int64_t)i * size_count / count));
        bars[i] = (hsbmi_bar){hsbm_params_weight(params, size), hsbmi_grouped(size)};
    }
    hsbmi_draw_bars(view->output, area, bars, count,
                    count < size_count ? "vertices in the hyperedge (a sample of the sizes)"
                                       : "vertices in the hyperedge");
}

static void draw_confidences(const hsbmi_overview *view, hsbmi_box area)
{
    const hsbm_partition *partition = view->partition;
    if (!partition->probabilities) {
        hsbmi_draw_text(view->output, area.x, area.y + 20, "faint",
                        "These labels have no confidences.");
        return;
    }
    hsbmi_bar bars[CONFIDENCE_BINS] = {{0}};
    for (int32_t vertex = 0; vertex < partition->vertex_count; vertex++) {
        if (partition->labels[vertex] != HSBM_UNASSIGNED) {
            double confidence = fmax(hsbmi_confidence_of(partition, vertex), 0);
            bars[(int)fmin(confidence * CONFIDENCE_BINS, CONFIDENCE_BINS - 1)].value++;
        }
    }
    area.width -= area.width % CONFIDENCE_BINS;
    hsbmi_draw_bars(view->output, area, bars, CONFIDENCE_BINS,
                    "chance of being in the right block, if the model holds");
    for (int tick = 0; tick <= 4; tick++) {
        hsbmi_draw_text(view->output, area.x + area.width * tick / 4, area.y + area.height + 15,
                        "middle", hsbmi_percent(tick / 4.0).text);
    }
}

static void draw_title(const hsbmi_overview *view, const char *subject)
{
    hsbm_output *sheet = view->output;
    const hsbm_partition *partition = view->partition;
    hsbmi_begin_text(sheet, MARGIN, 40, "title");
    hsbmi_put_format(sheet, "%s in ", hsbmi_counted(partition->k, "block", "blocks").text);
    hsbmi_put_shown(sheet, (hsbmi_text){subject, (int64_t)strlen(subject)}, SUBJECT_COLUMNS, true);
    hsbmi_end_text(sheet);
    hsbmi_begin_text(sheet, MARGIN, 62, "");
    hsbmi_put_format(
        sheet, "%s and %s. ", hsbmi_counted(partition->vertex_count, "vertex", "vertices").text,
        hsbmi_counted(view->dataset->graph->edge_count, "hyperedge", "hyperedges").text);
    if (!hsbm_partition_structure_found(partition)) {
        hsbmi_put_text(sheet, "No structure found: the blocks are no better than chance. ");
    } else if (hsbm_partition_has_posterior(partition)) {
        hsbmi_put_text(sheet, "Expect ");
        hsbmi_add_words(sheet, hsbmi_percent(hsbm_partition_expected_accuracy(partition)).text);
        hsbmi_put_text(sheet, " of the vertices to be in the right block. ");
    }
    if (isnan(hsbm_partition_stability(partition))) {
        hsbmi_put_text(sheet, "Stability was not measured.");
    } else {
        hsbmi_put_format(sheet, "Stability is %s, where 1 means that the blocks always come back.",
                         hsbmi_hundredths(hsbm_partition_stability(partition)).text);
    }
    hsbmi_end_text(sheet);
}

static hsbm_status draw_sheet(const hsbmi_overview *view, const void *subject)
{
    hsbm_output *sheet = view->output;
    hsbmi_box map = {MARGIN + 4 + view->tier_count * HSBMI_TIER_PIXELS, MAP_TOP, MAP_SIDE,
                     MAP_SIDE};
    int width = map.x + MAP_SIDE + hsbmi_width_of_captions(view) + MARGIN / 2;
    hsbmi_begin_sheet(sheet, width, SHEET_HEIGHT);
    draw_title(view, subject);
    hsbmi_draw_text(sheet, map.x, MAP_TOP - 26, "heading", "How often vertices share hyperedges");
    hsbmi_draw_text(sheet, map.x, MAP_TOP - 8, "faint",
                    view->partition->probabilities
                        ? "Rows and columns are the vertices, block by block, the surest first."
                        : "Rows and columns are the vertices, block by block.");
    hsbmi_draw_tree(view, map);
    hsbm_status status = hsbmi_draw_map(view, map);
    hsbmi_draw_captions(view, map, width - MARGIN / 2);
    draw_block_sizes(view, start_chart(sheet, width, 0, "Vertices in each block"));
    draw_signals(view, start_chart(sheet, width, 1, "How far one member's block tells another's"));
    draw_confidences(view, start_chart(sheet, width, 2, "Vertices by confidence"));
    hsbmi_put_text(sheet, "</svg>\n");
    return status;
}

hsbm_status hsbm_plot_write(hsbm_context *context, const hsbm_dataset *dataset,
                            const hsbm_partition *partition, const hsbm_names *blocks,
                            const char *subject, hsbm_output *output)
{
    return hsbmi_show_overview(context, dataset, partition, blocks, output, draw_sheet,
                               subject ? subject : "the hypergraph");
}

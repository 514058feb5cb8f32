/* One sheet: the density map, and beside it the blocks' sizes, the weights and the confidences. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "density.h"

enum {
    SHEET_WIDTH = 1100,
    SHEET_HEIGHT = 750,
    MOST_BARS = 100,
    CONFIDENCE_BINS = 20
};

static const box MAP = {90, 130, 550, 550};

/* Writes the heading of the `row`th chart, and gives the area of its bars. */
static box start_chart(const canvas *sheet, int row, const char *heading)
{
    double top = 100 + 215 * row;
    draw_text(sheet, 690, top, HEADING, "%s", heading);
    return (box){745, top + 22, 325, 135};
}

static void draw_sizes(const result *found, const canvas *sheet)
{
    bar bars[MOST_BARS];
    int count = found->k < MOST_BARS ? found->k : MOST_BARS;
    int32_t *ranked = rank_blocks(found);
    for (int i = 0; i < count; i++) {
        bars[i] = (bar){(double)found->sizes[ranked[i]], short_name(found->blocks, ranked[i], 10)};
    }
    free(ranked);
    char below[64] = "block";
    if (count < found->k) {
        (void)snprintf(below, sizeof below, "the %d largest of %d blocks", count, found->k);
    }
    draw_bars(sheet, start_chart(sheet, 0, "Vertices in each block"), bars, count, below);
}

static void draw_weights(const result *found, const canvas *sheet)
{
    const hsbm_params *params = listed_orders(found);
    int32_t order_count = hsbm_params_order_count(params);
    bar bars[MOST_BARS];
    int count = order_count < MOST_BARS ? order_count : MOST_BARS;
    for (int i = 0; i < count; i++) {
        int32_t order = hsbm_params_order_at(params, (int32_t)((int64_t)i * order_count / count));
        bars[i] = (bar){hsbm_params_weight(found->params, order), grouped(order)};
    }
    draw_bars(sheet, start_chart(sheet, 1, "Weight of each order"), bars, count,
              count < order_count ? "vertices in the hyperedge (a sample of the sizes)"
                                  : "vertices in the hyperedge");
}

static void draw_confidences(const double *confidences, int32_t vertex_count, const canvas *sheet)
{
    box area = start_chart(sheet, 2, "Vertices by confidence");
    if (!confidences) {
        draw_text(sheet, area.x, area.y + 20, LEFT, "The paper's method gives no confidences.");
        return;
    }
    bar bars[CONFIDENCE_BINS] = {{0}};
    for (int32_t vertex = 0; vertex < vertex_count; vertex++) {
        bars[(int)fmin(fmax(confidences[vertex], 0) * CONFIDENCE_BINS, CONFIDENCE_BINS - 1)]
            .value++;
    }
    draw_bars(sheet, area, bars, CONFIDENCE_BINS,
              "probability of its own block, if the model holds");
    for (int tick = 0; tick <= 4; tick++) {
        draw_text(sheet, area.x + area.width * tick / 4, area.y + area.height + 15, MIDDLE, "%g",
                  tick / 4.0);
    }
}

static void draw_title(const invocation *call, const result *found, const canvas *sheet)
{
    const char *slash = strrchr(call->operands[0], '/');
    const char *name = slash ? slash + 1 : call->operands[0];
    /* A path may be any bytes, and XML must be UTF-8, as the library checks that names are. */
    hsbm_names *checked = NULL;
    bool named =
        strcmp(name, "-") != 0 && hsbm_names_new(call->context, &name, 1, &checked) == HSBM_OK;
    draw_text(sheet, 30, 40, TITLE, "%s in %s", counted(found->k, "block", "blocks").text,
              named ? short_name(checked, 0, 28).text : "the hypergraph");
    hsbm_names_free(checked);
    phrase verdict = {""};
    if (!hsbm_partition_structure_found(found->partition)) {
        verdict = (phrase){" No structure found: the blocks are no better than chance."};
    } else if (hsbm_partition_has_posterior(found->partition)) {
        (void)snprintf(verdict.text, sizeof verdict.text, " Expected accuracy %.3f.",
                       hsbm_partition_expected_accuracy(found->partition));
    }
    draw_text(sheet, 30, 62, LEFT, "%s.%s",
              describe_size(hsbm_dataset_hypergraph(found->dataset)).text, verdict.text);
}

void write_plot(const invocation *call, const result *found, hsbm_output *output)
{
    int32_t vertex_count = hsbm_partition_vertex_count(found->partition);
    double *confidences = NULL;
    if (hsbm_partition_has_posterior(found->partition)) {
        confidences = allocate(vertex_count, sizeof *confidences);
        require(hsbm_partition_copy_confidences(call->context, found->partition, confidences,
                                                vertex_count));
    }
    canvas sheet = {call->context, output};
    begin_sheet(&sheet, SHEET_WIDTH, SHEET_HEIGHT);
    draw_title(call, found, &sheet);
    draw_text(&sheet, 30, 100, HEADING, "How often vertices share hyperedges, by block%s",
              confidences ? ", the surest first" : "");
    draw_density(call, found, confidences, &sheet, MAP);
    draw_sizes(found, &sheet);
    draw_weights(found, &sheet);
    draw_confidences(confidences, vertex_count, &sheet);
    put_markup(&sheet, "</svg>\n");
    free(confidences);
}

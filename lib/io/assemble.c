/* Making a hypergraph from what a reader has collected. */
#include <math.h>

#include "io/dataset.h"

enum {
    PROGRESS_MASK = (1 << 18) - 1
};

static const char STAGE[] = "grouping";

static hsbm_status adopt(hsbm_context *context, int64_t edge_count, int64_t *offsets, int32_t *pins,
                         double *weights, hsbm_dataset *dataset)
{
    int64_t given = offsets[edge_count];
    hsbm_status status = hsbmi_hypergraph_adopt(context, dataset->vertices->count, edge_count,
                                                offsets, pins, weights, &dataset->graph);
    if (status == HSBM_OK) {
        hsbmi_notice_count(&dataset->notices, given - hsbm_hypergraph_pin_count(dataset->graph),
                           "repeat of a vertex inside a hyperedge was",
                           "repeats of a vertex inside a hyperedge were", " dropped");
    }
    return status;
}

hsbm_status hsbmi_adopt_rows(hsbmi_source *source, hsbmi_rows *rows, double *weights,
                             hsbm_dataset *dataset)
{
    hsbmi_source_close(source);
    int64_t *offsets = rows->offsets;
    int32_t *pins = rows->codes;
    rows->offsets = NULL;
    rows->codes = NULL;
    return adopt(source->context, rows->count, offsets, pins, weights, dataset);
}

/* Counts each hyperedge's pairs into next[edge] or, given `pins`, also places them. */
static hsbm_status visit_pairs(hsbm_context *context, hsbmi_column vertices, hsbmi_column edges,
                               int64_t *next, int32_t *pins)
{
    hsbm_status status = HSBM_OK;
    for (int64_t i = 0; status == HSBM_OK && i < vertices.count; i++) {
        int32_t vertex = vertices.codes[i * vertices.stride];
        int32_t edge = edges.codes[i * edges.stride];
        if (vertex >= 0 && edge >= 0) {
            int64_t place = next[edge]++;
            if (pins) {
                pins[place] = vertex;
            }
        }
        if ((i & PROGRESS_MASK) == 0) {
            status = hsbmi_progress(context, STAGE, (double)i / (double)vertices.count);
        }
    }
    return status;
}

hsbm_status hsbmi_adopt_pairs(hsbm_context *context, hsbmi_column vertices, hsbmi_column edges,
                              double *weights, hsbm_dataset *dataset)
{
    int64_t edge_count = dataset->edges->count;
    int64_t *offsets = hsbmi_alloc_zeroed(context, edge_count + 2, sizeof *offsets);
    int32_t *pins = hsbmi_alloc(context, vertices.count, sizeof *pins);
    /* Counted two places on, the sums stand one place on, and placing moves them home. */
    hsbm_status status = offsets && pins ? visit_pairs(context, vertices, edges, offsets + 2, NULL)
                                         : hsbmi_fail_memory(context);
    for (int64_t edge = 0; status == HSBM_OK && edge < edge_count; edge++) {
        offsets[edge + 2] += offsets[edge + 1];
    }
    status = status == HSBM_OK ? visit_pairs(context, vertices, edges, offsets + 1, pins) : status;
    if (status == HSBM_OK) {
        return adopt(context, edge_count, offsets, pins, weights, dataset);
    }
    hsbmi_free(offsets);
    hsbmi_free(pins);
    hsbmi_free(weights);
    return status;
}

double *hsbmi_new_weights(hsbm_context *context, int32_t edge_count)
{
    double *weights = hsbmi_alloc(context, edge_count, sizeof *weights);
    for (int32_t edge = 0; weights && edge < edge_count; edge++) {
        weights[edge] = NAN;
    }
    return weights;
}

bool hsbmi_fill_weights(double *weights, int32_t edge_count)
{
    bool any = false;
    for (int32_t edge = 0; edge < edge_count; edge++) {
        weights[edge] = isnan(weights[edge]) ? 1 : weights[edge];
        any |= weights[edge] != 1;
    }
    return any;
}

hsbm_status hsbmi_fail_weight(const hsbmi_source *source, const hsbmi_rows *rows, int64_t row,
                              int32_t column, int32_t code)
{
    return hsbmi_fail_at(source, hsbmi_find_row(rows, row),
                         "the weight or value '%s' is not a plain number such as 1234.5",
                         hsbmi_show_id(&rows->ids[column], code).text);
}

hsbm_status hsbmi_take_leads(const hsbmi_source *source, hsbmi_rows *rows, int32_t column,
                             double *weights)
{
    for (int64_t edge = 0; edge < rows->count; edge++) {
        int64_t begin = rows->offsets[edge];
        int32_t lead = rows->codes[begin] == HSBMI_NO_ID ? 1 : rows->codes[begin];
        if (weights && !hsbmi_decode_real(&rows->ids[column], lead, &weights[edge])) {
            return hsbmi_fail_weight(source, rows, edge, column, lead);
        }
        for (int64_t pin = begin + 1; pin < rows->offsets[edge + 1]; pin++) {
            rows->codes[pin - edge - 1] = rows->codes[pin];
        }
        rows->offsets[edge] -= edge;
    }
    rows->code_count = rows->offsets[rows->count] -= rows->count;
    return HSBM_OK;
}

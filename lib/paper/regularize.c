/* Step 1 of Algorithm 5, and steps 2 and 3 of Algorithm 2: the red adjacency matrix, with its heavy
 * rows and columns zeroed. For k >= 3 it is that of the hypergraph induced on Z and Y1, with rows
 * in Z and columns in Y1. */
#include "core/batches.h"
#include "data/options.h"
#include "linalg/adjacency.h"
#include "model/theory.h"
#include "paper/edges.h"
#include "paper/paper.h"

static double row_sum_limit(const hsbmi_stage *stage)
{
    return stage->options->row_sum_limit > 0
               ? stage->options->row_sum_limit
               : hsbmi_quantity(stage->selected, 0, 0, HSBM_QUANTITY_ROW_SUM_LIMIT);
}

/* Also drops from `red` the hyperedges with no entry between Z and Y1, to spare the products. */
static hsbm_status sum_rows(const hsbmi_stage *stage, uint8_t *red, double *row_sums)
{
    const hsbm_hypergraph *graph = stage->graph;
    hsbm_status status = HSBM_OK;
    for (int64_t edge = 0; edge < graph->edge_count && status == HSBM_OK; edge++) {
        if (red[edge]) {
            double share = hsbmi_count_of(graph, edge);
            int sides = 0;
            for (int64_t pin = graph->offsets[edge]; pin < graph->offsets[edge + 1]; pin++) {
                row_sums[graph->pins[pin]] += share;
                sides |= 1 << stage->split->sides[graph->pins[pin]];
            }
            red[edge] = stage->selected->k == 2 || sides == (HSBMI_IN_Z | HSBMI_IN_Y1);
        }
        status = hsbmi_progress_at(stage->context, "summing rows", edge, graph->edge_count);
    }
    return status;
}

static hsbm_status regularize(const hsbmi_stage *stage, hsbmi_arena *arena, hsbm_matrix **matrix)
{
    int32_t n = stage->graph->vertex_count;
    bool binary = stage->selected->k == 2;
    double *row_sums = hsbmi_take_zeroed(arena, n, sizeof *row_sums);
    uint8_t *rows = hsbmi_take(arena, n, 1);
    uint8_t *columns = hsbmi_take(arena, n, 1);
    uint8_t *red = NULL;
    hsbmi_edge_rule rule = {HSBM_RED, binary ? HSBMI_ANYWHERE : HSBMI_IN_Z | HSBMI_IN_Y1, 0};
    hsbm_status status = hsbmi_paper_mark_edges(stage, arena, rule, &red);
    if (status == HSBM_OK) {
        status = sum_rows(stage, red, row_sums);
    }
    if (status != HSBM_OK) {
        return status;
    }
    double limit = row_sum_limit(stage);
    for (int32_t v = 0; v < n; v++) {
        bool light = row_sums[v] <= limit;
        rows[v] = light & (binary | (stage->split->sides[v] == HSBM_SIDE_Z));
        columns[v] = light & (binary | (stage->split->sides[v] == HSBM_SIDE_Y1));
    }
    return hsbmi_adjacency_matrix(stage->context, stage->graph, red, rows, columns,
                                  binary ? HSBM_SPECTRUM_LARGEST : HSBM_SPECTRUM_SINGULAR, matrix);
}

hsbm_status hsbmi_paper_regularize(const hsbmi_stage *stage, hsbm_matrix **matrix)
{
    hsbmi_arena arena = {.context = stage->context};
    hsbm_status status = regularize(stage, &arena, matrix);
    hsbmi_arena_free(&arena);
    return status;
}

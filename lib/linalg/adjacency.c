#include "linalg/adjacency.h"

#include "linalg/matrix.h"

hsbm_status hsbmi_adjacency_matrix(hsbm_context *context, const hsbm_hypergraph *graph,
                                   const uint8_t *keep_edge, const uint8_t *keep_row,
                                   const uint8_t *keep_column, hsbm_spectrum spectrum,
                                   hsbm_matrix **matrix)
{
    hsbmi_layout *layout = NULL;
    hsbm_status status = hsbmi_layout_new(context, graph, keep_edge, &layout);
    if (status == HSBM_OK) {
        status = hsbmi_matrix_on_layout(context, layout, true, spectrum, matrix);
    }
    if (status == HSBM_OK) {
        for (int32_t g = 0; g < layout->group_count; g++) {
            (*matrix)->terms[g].pair = (float)layout->weight_unit;
        }
        for (int32_t v = 0; v < layout->vertex_count; v++) {
            (*matrix)->left[v] = keep_row[v];
            (*matrix)->right[v] = keep_column[v];
        }
    }
    hsbmi_layout_free(layout);
    return status;
}

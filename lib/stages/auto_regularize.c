#include <math.h>

#include <hsbm/params.h>

#include "core/context.h"
#include "data/options.h"
#include "infer/first_guess.h"
#include "linalg/matrix.h"
#include "stages/auto.h"

/* The Hessian has a pole at weight 1. */
static const double MOST_WEIGHT = 0.9;

/* With the weights scaled to a signal of 1, noise has no negative eigenvalue but the trivial one.
 */
static void fill_bethe(hsbm_matrix *matrix, const double *weights)
{
    const hsbmi_layout *layout = matrix->layout;
    double scale = hsbmi_scale_to_signal(layout, weights, 1);
    for (int32_t g = 0; g < layout->group_count; g++) {
        double others = layout->groups[g].size - 1;
        double weight = fmin(scale * weights[g], MOST_WEIGHT);
        double pair = weight / ((1 - weight) * (1 + others * weight));
        matrix->terms[g] =
            (hsbmi_term){(float)-pair, (float)(others * weight * pair), (float)weight};
    }
    matrix->identity = 1;
    matrix->bethe = true;
}

static void fill_normalised(hsbm_matrix *matrix, const double *weights)
{
    const hsbmi_layout *layout = matrix->layout;
    for (int32_t g = 0; g < layout->group_count; g++) {
        matrix->terms[g].pair = weights[g] > 0 ? 1.0F / (float)(layout->groups[g].size - 1) : 0;
    }
    double mean = layout->active_count > 0 ? layout->full.volume / layout->active_count : 1;
    for (int32_t v = 0; v < layout->vertex_count; v++) {
        matrix->left[v] = matrix->right[v] = (float)(1 / sqrt(layout->full.degrees[v] + mean));
    }
}

hsbm_status hsbmi_auto_regularize(const hsbmi_stage *stage, hsbm_matrix **matrix)
{
    const hsbmi_layout *layout = NULL;
    hsbm_status status = hsbmi_layout_of(stage->context, stage->graph, &layout);
    if (status != HSBM_OK) {
        return status;
    }
    double *weights = hsbmi_alloc(stage->context, layout->group_count, sizeof *weights);
    if (!weights) {
        return hsbmi_fail_memory(stage->context);
    }
    for (int32_t g = 0; g < layout->group_count; g++) {
        weights[g] = hsbm_params_weight(stage->selected, layout->groups[g].size);
    }
    bool bethe = stage->options->regularization == HSBM_REGULARIZATION_BETHE;
    status = hsbmi_matrix_on_layout(stage->context, layout, !bethe,
                                    bethe ? HSBM_SPECTRUM_SMALLEST : HSBM_SPECTRUM_LARGEST, matrix);
    if (status == HSBM_OK) {
        (bethe ? fill_bethe : fill_normalised)(*matrix, weights);
    }
    hsbmi_free(weights);
    return status;
}

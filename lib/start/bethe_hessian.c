#include <math.h>
#include <string.h>

#include <hsbm/params.h>

#include "core/context.h"
#include "core/tuning.h"
#include "fit/initial_rates.h"
#include "linalg/matrix.h"
#include "start/start.h"

/* With the weights scaled to a signal of 1, noise has no negative eigenvalue but the trivial one.
 */
static void fill_bethe(hsbm_matrix *matrix, const double *weights)
{
    const hsbmi_layout *layout = matrix->layout;
    double scale = hsbmi_scale_to_signal(layout, weights, 1);
    for (int32_t g = 0; g < layout->group_count; g++) {
        double others = layout->groups[g].size - 1;
        double weight = fmin(scale * weights[g], HSBMI_MOST_HESSIAN_WEIGHT);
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
    float *degrees = memset(matrix->left, 0, (size_t)layout->vertex_count * sizeof *degrees);
    double mean = 1e-30;
    for (int32_t g = 0; g < layout->group_count; g++) {
        const hsbmi_group *group = &layout->groups[g];
        matrix->terms[g].pair = weights[g] > 0 ? 1.0F / (float)(group->size - 1) : 0;
        hsbmi_add_weighted_degrees(layout, group, 1, degrees);
        mean += group->weight * group->size / layout->active_count;
    }
    for (int32_t v = 0; v < layout->vertex_count; v++) {
        matrix->left[v] = matrix->right[v] = (float)(1 / sqrt(degrees[v] + mean));
    }
}

hsbm_status hsbmi_regularize(const hsbmi_problem *problem, hsbm_regularization regularization,
                             hsbm_matrix **matrix)
{
    const hsbmi_layout *layout = problem->layout;
    double *weights = hsbmi_alloc(problem->context, layout->group_count, sizeof *weights);
    if (!weights) {
        return hsbmi_fail_memory(problem->context);
    }
    for (int32_t g = 0; g < layout->group_count; g++) {
        weights[g] = hsbm_params_weight(problem->selected, layout->groups[g].size);
    }
    bool bethe = regularization == HSBM_REGULARIZATION_BETHE;
    hsbm_status status =
        hsbmi_matrix_on_layout(problem->context, layout, !bethe,
                               bethe ? HSBM_SPECTRUM_SMALLEST : HSBM_SPECTRUM_LARGEST, matrix);
    if (status == HSBM_OK) {
        (bethe ? fill_bethe : fill_normalised)(*matrix, weights);
    }
    hsbmi_free(weights);
    return status;
}

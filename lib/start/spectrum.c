#include <hsbm/hsbm.h>

#include "core/context.h"
#include "core/tuning.h"
#include "start/directions.h"
#include "start/order_weights.h"
#include "start/start.h"

hsbm_status hsbmi_round_points(hsbm_context *context, hsbmi_points points, int32_t k, uint64_t seed,
                               hsbm_partition **start)
{
    hsbm_partition *made = NULL;
    hsbm_status status = hsbmi_partition_alloc(context, points.count, k, &made);
    if (status == HSBM_OK) {
        status = hsbmi_kmeans(context, points, k, seed, made->labels);
    }
    if (status != HSBM_OK) {
        hsbm_partition_free(made);
        return status;
    }
    *start = made;
    return HSBM_OK;
}

hsbm_status hsbmi_start_from_hessian(const hsbmi_problem *problem, const hsbm_matrix *bethe,
                                     int32_t k, hsbm_partition **start)
{
    int32_t limit = problem->sweep_limit > 0 ? problem->sweep_limit : HSBMI_SPECTRUM_SWEEPS;
    hsbmi_direction_request request = {bethe->layout, bethe->terms,
                                       k == HSBM_FIND_K ? 0 : k - (k > 1), limit, problem->seed};
    hsbmi_arena arena = {.context = problem->context};
    hsbmi_directions found;
    hsbm_status status = hsbmi_find_directions(&arena, request, &found);
    if (status == HSBM_OK) {
        status = hsbmi_round_points(problem->context, found.points,
                                    k == HSBM_FIND_K ? found.count + 1 : k, problem->seed, start);
    }
    if (status == HSBM_OK) {
        (*start)->converged = found.converged;
    }
    hsbmi_arena_free(&arena);
    return status;
}

hsbm_status hsbmi_start_from_spectrum(const hsbmi_problem *problem, bool learn, int32_t k,
                                      hsbm_partition **start)
{
    hsbm_params *weights = NULL;
    hsbm_matrix *bethe = NULL;
    hsbmi_problem weighed = *problem;
    hsbm_status status =
        hsbmi_weigh_orders(problem->context, problem->layout, 1, learn, problem->seed, &weights);
    weighed.selected = weights;
    if (status == HSBM_OK) {
        status = hsbmi_regularize(&weighed, HSBM_REGULARIZATION_BETHE, &bethe);
    }
    if (status == HSBM_OK) {
        status = hsbmi_start_from_hessian(problem, bethe, k, start);
    }
    hsbm_matrix_free(bethe);
    hsbm_params_free(weights);
    return status;
}

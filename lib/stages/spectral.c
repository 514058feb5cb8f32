#include <math.h>

#include <hsbm/stages.h>

#include "core/context.h"
#include "core/variant.h"
#include "data/hypergraph.h"
#include "data/options.h"
#include "data/params.h"
#include "data/partition.h"
#include "linalg/eigensolver.h"
#include "paper/paper.h"
#include "stages/check.h"
#include "start/start.h"

enum {
    ROUGH_PRODUCT_LIMIT = 60,
    FINE_PRODUCT_LIMIT = 5000
};

static const double ROUGH_TOLERANCE = 5e-3;

static hsbm_status round_basis(const hsbmi_stage *stage, hsbmi_basis basis,
                               hsbm_partition **partition)
{
    int32_t k = stage->selected->k;
    hsbmi_points points = {basis.vectors, NULL, stage->graph->vertex_count, basis.stride, k, k};
    return stage->options->recipe == HSBM_RECIPE_PAPER
               ? hsbmi_paper_round(stage, basis, partition)
               : hsbmi_round_points(stage->context, points, k, stage->options->seed, partition);
}

static hsbm_status solve_and_round(const hsbmi_stage *stage, const hsbm_matrix *matrix,
                                   hsbm_partition **partition)
{
    const hsbm_options *options = stage->options;
    bool rough = options->tolerance == 0;
    hsbmi_eigen_request request = {stage->selected->k, rough ? ROUGH_TOLERANCE : options->tolerance,
                                   rough ? ROUGH_PRODUCT_LIMIT : FINE_PRODUCT_LIMIT, options->seed};
    request.product_limit =
        options->iteration_limit > 0 ? options->iteration_limit : request.product_limit;
    hsbmi_arena arena = {.context = stage->context};
    hsbmi_eigen_result result;
    hsbm_status status = hsbmi_eigensolve(&arena, matrix, request, &result);
    if (status == HSBM_OK) {
        status = round_basis(stage, (hsbmi_basis){result.vectors, result.stride}, partition);
    }
    if (status == HSBM_OK) {
        (*partition)->converged = result.converged;
    }
    hsbmi_arena_free(&arena);
    return status;
}

hsbm_status hsbm_spectral(hsbm_context *context, const hsbm_hypergraph *graph,
                          const hsbm_params *selected, const hsbm_split *split,
                          const hsbm_matrix *matrix, const hsbm_options *options,
                          hsbm_partition **partition)
{
    if (!context || !graph || !selected || !matrix || !partition) {
        return hsbmi_fail_null(context, "graph, selected, matrix and partition");
    }
    hsbmi_stage stage = {context, graph, selected, split, options};
    hsbm_status status = hsbmi_check_stage(&stage);
    if (status != HSBM_OK) {
        return status;
    }
    if (matrix->rows != graph->vertex_count) {
        return hsbmi_fail(context, HSBM_ERROR_ARGUMENT,
                          "the matrix has %d rows, but the hypergraph has %d vertices",
                          matrix->rows, graph->vertex_count);
    }
    bool sweeping =
        matrix->bethe && stage.options->recipe == HSBM_RECIPE_AUTO && stage.options->tolerance == 0;
    hsbm_partition *made = NULL;
    hsbmi_problem problem = {context, matrix->layout, .sweep_limit = stage.options->iteration_limit,
                             .seed = stage.options->seed};
    hsbmi_pulse_start(context);
    hsbmi_enter(context);
    status = sweeping ? hsbmi_start_from_hessian(&problem, matrix, selected->k, &made)
                      : solve_and_round(&stage, matrix, &made);
    return hsbmi_deliver(&stage, status, made, false, partition);
}

hsbm_status hsbm_spectral_round(hsbm_context *context, const hsbm_hypergraph *graph,
                                const hsbm_params *selected, const hsbm_split *split,
                                const double *vectors, int64_t vector_count,
                                const hsbm_options *options, hsbm_partition **partition)
{
    if (!context || !graph || !selected || !partition) {
        return hsbmi_fail_null(context, "graph, selected and partition");
    }
    hsbmi_stage stage = {context, graph, selected, split, options};
    int32_t k = selected->k;
    hsbm_status status = hsbmi_check_stage(&stage);
    if (status == HSBM_OK) {
        status = hsbmi_check_array(context, "vectors", vectors, vector_count,
                                   (int64_t)graph->vertex_count * k);
    }
    for (int64_t i = 0; status == HSBM_OK && i < vector_count; i++) {
        if (!(fabs(vectors[i]) < 1e15)) {
            status = hsbmi_fail(context, HSBM_ERROR_ARGUMENT,
                                "vectors[%lld] is %g, which no orthonormal vector holds",
                                (long long)i, vectors[i]);
        }
    }
    if (status != HSBM_OK) {
        return status;
    }
    int32_t stride = hsbmi_whole_vectors(k);
    float *narrow = hsbmi_alloc(context, (int64_t)graph->vertex_count * stride, sizeof *narrow);
    if (!narrow) {
        return hsbmi_fail_memory(context);
    }
    hsbmi_narrow_block(vectors, graph->vertex_count, k, narrow);
    hsbm_partition *made = NULL;
    hsbmi_enter(context);
    status = round_basis(&stage, (hsbmi_basis){narrow, stride}, &made);
    hsbmi_free(narrow);
    return hsbmi_deliver(&stage, status, made, false, partition);
}

#include <hsbm/cluster.h>

#include "core/context.h"
#include "data/hypergraph.h"
#include "data/options.h"
#include "data/partition.h"
#include "infer/directions.h"
#include "stages/auto.h"

enum {
    DEFAULT_SWEEP_LIMIT = 40
};

hsbm_status hsbmi_auto_round(const hsbmi_stage *stage, int32_t k, hsbmi_points points,
                             hsbm_partition **partition)
{
    hsbm_partition *made = NULL;
    hsbm_status status = hsbmi_partition_alloc(stage->context, points.count, k, &made);
    if (status == HSBM_OK) {
        status = hsbmi_kmeans(stage->context, points, k, stage->options->seed, made->labels);
    }
    if (status != HSBM_OK) {
        hsbm_partition_free(made);
        return status;
    }
    *partition = made;
    return HSBM_OK;
}

hsbm_status hsbmi_auto_amplify(const hsbmi_stage *stage, const hsbm_matrix *bethe, int32_t k,
                               hsbm_partition **partition)
{
    int32_t limit = stage->options->iteration_limit;
    hsbmi_direction_request request = {
        bethe->layout, bethe->terms, k == HSBM_FIND_K ? 0 : k - (k > 1),
        limit > 0 ? limit : DEFAULT_SWEEP_LIMIT, stage->options->seed};
    hsbmi_arena arena = {.context = stage->context};
    hsbmi_directions found;
    hsbm_status status = hsbmi_find_directions(&arena, request, &found);
    if (status == HSBM_OK) {
        status = hsbmi_auto_round(stage, k == HSBM_FIND_K ? found.count + 1 : k, found.points,
                                  partition);
    }
    if (status == HSBM_OK) {
        (*partition)->converged = found.converged;
    }
    hsbmi_arena_free(&arena);
    return status;
}

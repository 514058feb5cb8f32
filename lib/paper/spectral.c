#include "paper/spectral.h"

#include "data/hypergraph.h"
#include "data/params.h"
#include "data/partition.h"
#include "paper/paper.h"

hsbm_status hsbmi_paper_round(const hsbmi_stage *stage, hsbmi_basis basis,
                              hsbm_partition **partition)
{
    int32_t k = stage->selected->k;
    hsbm_partition *result = NULL;
    hsbm_status status =
        hsbmi_partition_alloc(stage->context, stage->graph->vertex_count, k, &result);
    if (status != HSBM_OK) {
        return status;
    }
    hsbmi_arena arena = {.context = stage->context};
    status = k == 2 ? hsbmi_paper_round_binary(stage, &arena, basis, result->labels)
                    : hsbmi_paper_round_general(stage, &arena, basis, result->labels);
    hsbmi_arena_free(&arena);
    if (status == HSBM_OK) {
        *partition = result;
    } else {
        hsbm_partition_free(result);
    }
    return status;
}

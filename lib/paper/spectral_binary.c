/* Algorithm 5, from step 3 on: two halves from the top two eigenvectors. */
#include <math.h>

#include "core/context.h"
#include "data/hypergraph.h"
#include "paper/rank.h"
#include "paper/spectral.h"

hsbm_status hsbmi_paper_round_binary(const hsbmi_stage *stage, hsbmi_arena *arena,
                                     hsbmi_basis basis, int32_t *labels)
{
    int32_t n = stage->graph->vertex_count;
    hsbmi_rank_key *keys = hsbmi_take(arena, n, sizeof *keys);
    if (arena->failed) {
        return hsbmi_fail_memory(stage->context);
    }

    /* Step 3: the projection of the all-ones vector, as coordinates in the basis. */
    double ones[2] = {0, 0};
    for (int64_t v = 0; v < n; v++) {
        ones[0] += basis.vectors[v * basis.stride];
        ones[1] += basis.vectors[v * basis.stride + 1];
    }

    /* Step 4: the unit vector perpendicular to it. If it is 0, any will do. */
    double length = hypot(ones[0], ones[1]);
    double across[2] = {length > 0 ? -ones[1] / length : 0, length > 0 ? ones[0] / length : 1};

    /* Step 5: the top half and the rest. */
    for (int32_t v = 0; v < n; v++) {
        const float *row = basis.vectors + (int64_t)v * basis.stride;
        keys[v] = hsbmi_key_of((float)(across[0] * row[0] + across[1] * row[1]), v);
    }
    hsbmi_select_rank(keys, n, n / 2);
    for (int32_t rank = 0; rank < n; rank++) {
        labels[hsbmi_key_index(keys[rank])] = rank >= n / 2;
    }
    return HSBM_OK;
}

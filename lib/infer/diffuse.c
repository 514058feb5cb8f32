#include "infer/diffuse.h"

#include <math.h>
#include <string.h>

#include "core/context.h"
#include "data/partition.h"
#include "linalg/matrix.h"

enum {
    STEPS = 30
};

static void fill_walk(hsbm_matrix *walk)
{
    const hsbmi_layout *layout = walk->layout;
    for (int32_t g = 0; g < layout->group_count; g++) {
        walk->terms[g].pair = 1 / (float)(layout->groups[g].size - 1);
    }
    for (int32_t v = 0; v < layout->vertex_count; v++) {
        float degree = layout->full.degrees[v];
        walk->left[v] = walk->right[v] = degree > 0 ? 1 / sqrtf(degree) : 0;
    }
}

static hsbm_status diffuse(hsbmi_arena *arena, const hsbm_matrix *walk, const hsbm_partition *known,
                           int32_t *labels)
{
    int32_t n = known->vertex_count;
    hsbmi_multiplier multiplier = hsbmi_multiplier_make(arena, walk, known->k);
    multiplier.stage = "spreading the known labels";
    int64_t stride = multiplier.stride;
    float *met = hsbmi_take_zeroed(arena, n * stride, sizeof *met);
    float *next = hsbmi_take(arena, n * stride, sizeof *next);
    hsbm_status status = arena->failed ? hsbmi_fail_memory(arena->context) : HSBM_OK;
    for (int32_t step = 0; step < STEPS && status == HSBM_OK; step++) {
        for (int32_t v = 0; v < n; v++) {
            if (known->labels[v] != HSBM_UNASSIGNED) {

                memset(met + v * stride, 0, (size_t)stride * sizeof *met);
                met[v * stride + known->labels[v]] = 1;
            }
        }
        multiplier.fraction = (double)step / STEPS;
        status = hsbmi_multiply(&multiplier, false, met, next);
        float *held = met;
        met = next;
        next = held;
    }
    for (int32_t v = 0; v < n && status == HSBM_OK; v++) {
        const float *row = met + v * stride;
        int32_t best = 0;
        for (int32_t t = 1; t < known->k; t++) {
            best = row[t] > row[best] ? t : best;
        }
        labels[v] = known->labels[v] == HSBM_UNASSIGNED && row[best] > 0 ? best : known->labels[v];
    }
    return status;
}

hsbm_status hsbmi_diffuse_known(const hsbmi_problem *problem, int32_t k, hsbm_partition **start)
{
    hsbmi_arena arena = {.context = problem->context};
    hsbm_matrix *walk = NULL;
    hsbm_status status = hsbmi_matrix_on_layout(problem->context, problem->layout, true,
                                                HSBM_SPECTRUM_LARGEST, &walk);
    if (status == HSBM_OK) {
        fill_walk(walk);
        status = hsbmi_partition_alloc(problem->context, walk->rows, k, start);
    }
    if (status == HSBM_OK) {
        status = diffuse(&arena, walk, problem->known, (*start)->labels);
    }
    hsbmi_arena_free(&arena);
    hsbm_matrix_free(walk);
    return status;
}

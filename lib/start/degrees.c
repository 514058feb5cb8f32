/* Under the paper's model a smaller block has lower degrees, which show it where the spectrum
 * can't.
 */
#include <math.h>
#include <stdlib.h>

#include "core/context.h"
#include "core/tuning.h"
#include "fit/messages.h"
#include "start/start.h"

enum {
    SAMPLE = 2048
};

static int by_falling_value(const void *a, const void *b)
{
    return (*(const float *)a < *(const float *)b) - (*(const float *)a > *(const float *)b);
}

/* Breaks ties between whole degrees evenly. */
static float shaken_degree(const hsbmi_layout *layout, int32_t v)
{
    return layout->degrees[v] + (float)((uint32_t)v * 0x9E3779B9U) * 0x1p-33F;
}

/* Each block is 1 - 1/k of the one before. */
hsbm_status hsbmi_start_from_degrees(const hsbmi_problem *problem, int32_t k,
                                     hsbm_partition **start)
{
    const hsbmi_layout *layout = problem->layout;
    int32_t sample[SAMPLE];
    float degrees[SAMPLE] = {0};
    int32_t count = hsbmi_sample_vertices(layout, SAMPLE, sample);
    for (int32_t i = 0; i < count; i++) {
        degrees[i] = shaken_degree(layout, sample[i]);
    }
    qsort(degrees, (size_t)count, sizeof *degrees, by_falling_value);
    float cuts[HSBMI_MOST_DENSE_BLOCKS];
    double ratio = 1 - 1.0 / k;
    for (int32_t t = 0; t + 1 < k; t++) {
        cuts[t] = degrees[(int32_t)(count * (1 - pow(ratio, t + 1)) / (1 - pow(ratio, k)))];
    }
    hsbm_status status = hsbmi_partition_alloc(problem->context, layout->vertex_count, k, start);
    for (int32_t v = 0; v < layout->vertex_count && status == HSBM_OK; v++) {
        int32_t block = 0;
        while (block + 1 < k && shaken_degree(layout, v) < cuts[block]) {
            block++;
        }
        (*start)->labels[v] = block;
    }
    return status;
}

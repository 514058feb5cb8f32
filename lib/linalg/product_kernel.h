/* The matrix-free product: a hyperedge sums its members' rows and hands the sum back. */
#include "core/vector.h"
#include "linalg/kernels.h"

INLINE void scatter_run(const hsbmi_scatter_job *job, const hsbmi_run *run, int64_t stride)
{
    enum {
        LOOK_AHEAD = 16
    };
    const hsbmi_layout *layout = job->matrix->layout;
    hsbmi_term term = job->matrix->terms[run->group];
    int32_t size = layout->groups[run->group].size;
    const int32_t *pins = layout->pins + run->first_pin;
    const int32_t *end = pins + (int64_t)run->edge_count * size;
    if (term.pair == 0 && term.self == 0) {
        return;
    }
    for (const float *weight = layout->weights + run->first_edge; pins < end; pins += size) {
        const int32_t *ahead = end - pins >= LOOK_AHEAD + size ? pins + LOOK_AHEAD : pins;
        float pair = *weight * term.pair;
        float self = *weight++ * term.self;
        for (int32_t lane = 0; lane < stride; lane += HSBMI_LANES) {
            const float *x = job->x + lane;
            float *y = job->y + lane;
            floats sum = splat(0);
            for (int32_t j = 0; j < size; j++) {
                __builtin_prefetch(x + ahead[j] * stride);
                __builtin_prefetch(y + ahead[j] * stride, 1);
                sum += load(x + pins[j] * stride);
            }
            for (int32_t j = 0; j < size; j++) {
                floats own = load(x + pins[j] * stride);
                float *row = y + pins[j] * stride;
                store(row, load(row) + pair * (sum - own) + self * own);
            }
        }
    }
}

DEFINE_KERNEL(hsbmi_scatter)
{
    const hsbmi_scatter_job job = *(hsbmi_scatter_job *)argument;
    const hsbmi_run *runs = job.matrix->layout->runs + job.batch->first_run;
    for (int64_t r = task.begin; r < task.end; r++) {
        if (job.stride == HSBMI_LANES) {
            scatter_run(&job, &runs[r], HSBMI_LANES);
        } else {
            scatter_run(&job, &runs[r], job.stride);
        }
    }
}

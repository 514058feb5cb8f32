/* The label that is worth most to a vertex, on average over its posterior. */
#include "core/vector.h"
#include "infer/kernels.h"

DEFINE_KERNEL(hsbmi_choose)
{
    const hsbmi_choose_job *job = argument;
    int32_t span = hsbmi_whole_vectors(job->k);
    for (int64_t i = task.begin; i < task.end; i++) {
        const float *chances = job->probabilities + (int64_t)job->vertices[i] * job->k;
        floats best = splat(HSBMI_RULED_OUT);
        ints labels = {0};
        for (int32_t lane = 0; lane < span; lane += HSBMI_LANES) {
            floats worth = row_times(chances, job->k, job->worths + lane, span);
            ints better = worth > best;
            labels = (better & lane_numbers(lane)) | (~better & labels);
            best = larger(best, worth);
        }
        floats winners =
            where(best == group_max(best, HSBMI_LANES), __builtin_convertvector(labels, floats));
        job->chosen[i] = (int32_t)group_max(winners, HSBMI_LANES)[0];
    }
}

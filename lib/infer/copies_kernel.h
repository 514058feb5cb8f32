/* How often the members of hyperedges copy each other's block, under the urn model. */
#include <math.h>

#include "core/vector.h"
#include "infer/kernels.h"

/* How many of `draws` members are expected to be copies of an earlier one, and not drawn afresh:
 * the sum of i / (prior + i) over i below `draws`. `second` is the term for i = 1, and `step` is
 * 1 / (prior + 1.5). */
INLINE floats count_copies(floats prior, floats second, floats step, floats draws)
{
    floats x = larger(draws - 2, splat(0)) * step;
    floats near = smaller(x, splat(0.25F));
    /* x - log(1 + x), by its series where the two would cancel. */
    floats series = near * near * (0.5F - near * (1 / 3.0F - near * (0.25F - near * 0.17F)));
    floats excess =
        where(x < 0.25F, series) + where(x >= 0.25F, x - (float)M_LN2 * logarithm(1 + x));
    return where(draws > 1, second + 1.5F * x + prior * excess);
}

/* Adds to each hyperedge's members and copies those of eight blocks, and gives the weighted sum of
 * the copies. */
INLINE floats count_blocks(const hsbmi_copies_job *job, int64_t first, int64_t count, int32_t lane,
                           floats *sizes, floats *copies)
{
    const hsbmi_urn *urn = job->urn;
    floats prior = job->concentration * load(job->volumes + lane);
    floats second = 1 / (prior + 1);
    floats step = 1 / (prior + 1.5F);
    floats sum = splat(0);
    for (int64_t i = 0; i < count; i++) {
        floats members = load(urn->members + (first + i) * urn->span + lane);
        floats copied = count_copies(prior, second, step, members);
        sizes[i] += members;
        copies[i] += copied;
        sum += hsbmi_capped_weight(urn->model->layout, urn->weighting, first + i) * copied;
    }
    return sum;
}

INLINE void tally_tile(const hsbmi_copies_job *job, int64_t first, int64_t count, float *by_block,
                       hsbmi_fresh_tally *tally)
{
    const hsbmi_urn *urn = job->urn;
    floats sizes[HSBMI_LANES] = {{0}};
    floats copies[HSBMI_LANES] = {{0}};
    for (int32_t lane = 0; lane < urn->span; lane += HSBMI_LANES) {
        store(by_block + lane,
              load(by_block + lane) + count_blocks(job, first, count, lane, sizes, copies));
    }
    /* From here on a lane is a hyperedge. */
    floats size = splat(0);
    floats copied = splat(0);
    floats weight = splat(0);
    for (int64_t i = 0; i < count; i++) {
        ints place = lane_numbers(0) == (int32_t)i;
        size += where(place, group_sum(sizes[i], HSBMI_LANES));
        copied += where(place, group_sum(copies[i], HSBMI_LANES));
        weight +=
            where(place, splat(hsbmi_capped_weight(urn->model->layout, urn->weighting, first + i)));
    }
    floats prior = splat(job->concentration);
    floats expected = count_copies(prior, 1 / (prior + 1), 1 / (prior + 1.5F), size);
    /* The first member is fresh whatever the concentration. */
    floats later = larger(size - 1, splat(0));
    tally->seen += group_sum(weight * (later - copied), HSBMI_LANES)[0];
    tally->expected += group_sum(weight * (later - expected), HSBMI_LANES)[0];
    tally->square += group_sum(weight * (copied - expected) * (copied - expected), HSBMI_LANES)[0];
}

DEFINE_KERNEL(hsbmi_tally_copies)
{
    const hsbmi_copies_job *job = argument;
    float *by_block = job->copies + task.index * job->urn->span;
    hsbmi_fresh_tally tally = {0};
    memset(by_block, 0, (size_t)job->urn->span * sizeof *by_block);
    for (int64_t edge = task.begin; edge < task.end; edge += HSBMI_LANES) {
        tally_tile(job, job->first + edge,
                   task.end - edge < HSBMI_LANES ? task.end - edge : HSBMI_LANES, by_block, &tally);
    }
    job->tallies[task.index] = tally;
}

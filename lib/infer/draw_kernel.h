/* A vertex's block under the urn model, given the labels of all the others. */
#include <hsbm/partition.h>

#include "core/random.h"
#include "core/vector.h"
#include "infer/kernels.h"

/* Base-2 log-probabilities, up to a constant, of the eight blocks from `lane` on. */
INLINE floats weigh_blocks(const hsbmi_draw_job *job, int32_t v, int32_t lane)
{
    const hsbmi_urn *urn = job->urn;
    const hsbmi_layout *layout = urn->model->layout;
    ints blocks = (ints){0, 1, 2, 3, 4, 5, 6, 7} + lane;
    floats own = where(blocks == job->labels[v], splat(1));
    float degree = urn->weighting->degrees[v];
    /* Volumes are taken halfway between the vertex being out of a block and in it. */
    floats volume = larger(load(job->volumes + lane) - own * degree, splat(0)) + degree / 2;
    floats inverse_share = smaller((float)urn->weighting->volume / volume, splat(0x1p40F));
    floats sum = logarithm(larger(load(job->counts + lane) - own, splat(0x1p-30F))) -
                 degree * load(job->fields + lane);
    for (int64_t at = job->incidence.offsets[v]; at < job->incidence.offsets[v + 1]; at++) {
        hsbmi_edge_ref ref = job->incidence.edges[at];
        int64_t edge = hsbmi_edge_number(layout, ref);
        floats others = load(urn->members + edge * urn->span + lane) - own;
        sum += hsbmi_capped_weight(layout, urn->weighting, edge) *
               logarithm(1 + others * inverse_share * job->gains[ref.group]);
    }
    return sum + where(blocks >= urn->model->k, splat(HSBMI_RULED_OUT));
}

/* Leaves the probabilities in `row`. */
INLINE void find_chances(const hsbmi_draw_job *job, int32_t v, float *row)
{
    int32_t span = job->urn->span;
    floats top = splat(HSBMI_RULED_OUT);
    for (int32_t lane = 0; lane < span; lane += HSBMI_LANES) {
        floats weights = weigh_blocks(job, v, lane);
        store(row + lane, weights);
        top = larger(top, weights);
    }
    top = group_max(top, HSBMI_LANES);
    floats total = splat(0);
    for (int32_t lane = 0; lane < span; lane += HSBMI_LANES) {
        floats chances = power_of_two(load(row + lane) - top);
        store(row + lane, chances);
        total += chances;
    }
    floats scale = 1 / group_sum(total, HSBMI_LANES);
    for (int32_t lane = 0; lane < span; lane += HSBMI_LANES) {
        store(row + lane, load(row + lane) * scale);
    }
}

INLINE int32_t likeliest_block(const float *chances, int32_t k)
{
    int32_t best = 0;
    for (int32_t t = 1; t < k; t++) {
        best = chances[t] > chances[best] ? t : best;
    }
    return best;
}

/* The cut stops short of 1, so that rounding can't leave it to a block that is ruled out. */
INLINE int32_t random_block(const float *chances, int32_t k, uint32_t word)
{
    float cut = ((float)(word >> 16) + 0.5F) * 0x1p-16F;
    float below = 0;
    int32_t block = 0;
    for (int32_t t = 0; t + 1 < k; t++) {
        below += chances[t];
        block += below < cut;
    }
    return block;
}

DEFINE_KERNEL(hsbmi_draw)
{
    const hsbmi_draw_job *job = argument;
    int32_t k = job->urn->model->k;
    float *row = job->scratch + task.worker * job->scratch_size;
    hsbmi_random random =
        hsbmi_random_start(job->seed, HSBMI_STREAM_DRAW_LABELS,
                           (uint64_t)job->sweep << 32 | (uint64_t)(job->first + task.begin));
    for (int64_t i = task.begin; i < task.end; i++) {
        int32_t v = job->first + (int32_t)i;
        if (job->urn->weighting->degrees[v] == 0 ||
            (job->known && job->known[v] != HSBM_UNASSIGNED)) {
            job->drawn[i] = (hsbmi_drawn){job->labels[v], 0};
            continue;
        }
        find_chances(job, v, row);
        int32_t label = job->greedy ? likeliest_block(row, k)
                                    : random_block(row, k, hsbmi_random_word(&random));
        job->drawn[i] = (hsbmi_drawn){label, job->greedy ? 0 : logarithm(splat(row[label]))[0]};
        float *mean = job->probabilities + (int64_t)v * k;
        for (int32_t t = 0; t < k; t++) {
            mean[t] += job->novelty * (row[t] - mean[t]);
        }
    }
}

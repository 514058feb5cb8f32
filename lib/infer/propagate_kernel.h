/* The message rule of docs/inference.md, for every model, size and k. */
#include "infer/kernels.h"
#include "infer/pack_kernel.h"

/* Eight factors g stay within a float's range. Longer products keep their exponents apart. */
enum {
    SAFE_FACTORS = 8
};

typedef struct {
    floats background, stray, evidence, planted_square, purity_square;
    const float *homes, *inverse_volumes, *bias, *field;
    float *products, *exponents, *ratios, *factors; /* spans; `factors` has one a member */
    float *tally;
} run_state;

/* Writes exp2 of a span of log-beliefs over it, scaled to a largest value of 1. Gives their sum. */
INLINE floats exponentiate(float *row, floats top, int32_t width)
{
    floats total = splat(0);
    for (int32_t lane = 0; lane < width; lane += HSBMI_LANES) {
        floats belief = power_of_two((load(row + lane) - top) * (1 / HSBMI_LOG_UNITS));
        store(row + lane, belief);
        total = lane == 0 ? belief : total + belief;
    }
    return group_sum(total, lanes_of(width));
}

/* g = 1 - eta + eta * belief / volume, for one member. */
INLINE void hear_member(const run_state *run, const pack *at, int32_t member, int32_t width)
{
    float *factor = run->factors + (int64_t)member * span_of(width);
    floats top = splat(0);
    for (int32_t lane = 0; lane < width; lane += HSBMI_LANES) {
        floats heard = cavity(at, member, lane, width) + load(run->bias + lane);
        store(factor + lane, heard);
        top = lane == 0 ? heard : larger(top, heard);
    }
    floats scale = (1 - run->stray) / exponentiate(factor, group_max(top, lanes_of(width)), width);
    for (int32_t lane = 0; lane < width; lane += HSBMI_LANES) {
        floats g = run->stray + load(factor + lane) * load(run->inverse_volumes + lane) * scale;
        store(factor + lane, g);
        store(run->products + lane, member == 0 ? g : load(run->products + lane) * g);
    }
}

INLINE void split_exponents(const run_state *run, bool first, int32_t width)
{
    for (int32_t lane = 0; lane < width; lane += HSBMI_LANES) {
        ints bits = (ints)load(run->products + lane);
        floats exponent = __builtin_convertvector((bits >> 23) - 127, floats);
        store(run->exponents + lane, first ? exponent : load(run->exponents + lane) + exponent);
        store(run->products + lane, (floats)((bits & 0x7FFFFF) | 0x3F800000));
    }
}

/* Rescales the products by the power of two that brings the largest near 1, and gives that. */
INLINE floats join_exponents(const run_state *run, int32_t width)
{
    split_exponents(run, false, width);
    floats top = splat(0);
    for (int32_t lane = 0; lane < width; lane += HSBMI_LANES) {
        top = larger(top, where(load(run->homes + lane) > 0, load(run->exponents + lane)));
    }
    top = group_max(top, lanes_of(width));
    for (int32_t lane = 0; lane < width; lane += HSBMI_LANES) {
        floats below = -larger(top - load(run->exponents + lane), splat(0));
        store(run->products + lane, load(run->products + lane) * power_of_two(below));
    }
    return top;
}

/* Turns the products into each block's chance of being the home. Gives the chance of none. */
INLINE floats weigh_homes(run_state *run, const pack *at, int32_t width)
{
    floats shift = splat(0);
    floats background = run->background;
    if (at->size > SAFE_FACTORS) {
        shift = join_exponents(run, width);
        background *= power_of_two(-shift);
    }
    floats total = splat(0);
    for (int32_t lane = 0; lane < width; lane += HSBMI_LANES) {
        floats home = load(run->products + lane) * load(run->homes + lane);
        store(run->products + lane, home);
        total = lane == 0 ? home : total + home;
    }
    total = group_sum(total, lanes_of(width)) + background;
    floats scale = 1 / total;
    float *homes = run->tally + (int64_t)HSBMI_TALLY_HOMES * span_of(width);
    for (int32_t lane = 0; lane < width; lane += HSBMI_LANES) {
        /* The floor keeps what follows clear of subnormal numbers. */
        floats home = larger(load(run->products + lane), total * 0x1p-60F) * scale;
        store(run->products + lane, home);
        store(homes + lane, load(homes + lane) + at->weight * home);
    }
    run->evidence += at->weight * (logarithm(total) + shift);
    return background * scale;
}

/* Gives the member's sum over the blocks of home / g. */
INLINE floats answer_member(const run_state *run, const pack *at, int32_t member, floats background,
                            int32_t width)
{
    const float *factor = run->factors + (int64_t)member * span_of(width);
    floats total = splat(0);
    for (int32_t lane = 0; lane < width; lane += HSBMI_LANES) {
        floats ratio = load(run->products + lane) / load(factor + lane);
        store(run->ratios + lane, ratio);
        total = lane == 0 ? ratio : total + ratio;
    }
    total = group_sum(total, lanes_of(width));
    floats elsewhere = background + run->stray * total;
    floats stray_weight = at->weight * run->stray;
    float *strays = run->tally + (int64_t)HSBMI_TALLY_STRAYS * span_of(width);
    for (int32_t lane = 0; lane < width; lane += HSBMI_LANES) {
        floats ratio = load(run->ratios + lane);
        store(strays + lane, load(strays + lane) + stray_weight * ratio);
        floats message = elsewhere + ratio * (load(run->inverse_volumes + lane) * (1 - run->stray));
        replace_message(at, member, lane,
                        logarithm(message) * HSBMI_LOG_UNITS - load(run->field + lane), width);
    }
    return total;
}

INLINE void update_pack(run_state *run, const pack *at, int32_t width)
{
    for (int32_t member = 0; member < at->size; member++) {
        if (member % SAFE_FACTORS == 0 && member > 0) {
            split_exponents(run, member == SAFE_FACTORS, width);
        }
        fetch_ahead(at, member, width);
        hear_member(run, at, member, width);
    }
    floats background = weigh_homes(run, at, width);
    floats planted = 1 - background;
    floats slope = planted * (float)at->size;
    for (int32_t member = 0; member < at->size; member++) {
        slope -= answer_member(run, at, member, background, width);
    }
    slope = magnitude(slope) + 0x1p-30F;
    run->planted_square += at->weight * planted * planted;
    run->purity_square += at->weight * slope * slope;
}

INLINE void propagate_run(const hsbmi_propagate_job *job, int64_t index, int32_t worker,
                          int32_t width)
{
    const hsbmi_messages *messages = job->store;
    int64_t span = span_of(width);
    int64_t number = messages->batch->first_run + index;
    int32_t group = messages->layout->runs[number].group;
    float *scratch = messages->scratch + worker * messages->scratch_size;
    run_state run = {splat(job->mixtures[group].background), splat(job->mixtures[group].stray),
                     .homes = job->homes + group * span};
    run.inverse_volumes = job->inverse_volumes;
    run.bias = job->bias;
    run.field = job->field;
    run.products = scratch;
    run.exponents = scratch + span;
    run.ratios = scratch + 2 * span;
    run.factors = scratch + 3 * span;
    run.tally = messages->tallies + index * messages->tally_size;
    memset(run.tally, 0, 2 * (size_t)span * sizeof *run.tally);
    for (pack at = before_run(messages, number, width); next_pack(&at, width);
         at.messages += at.size * span) {
        update_pack(&run, &at, width);
    }
    store(run.tally + HSBMI_TALLY_EVIDENCE * span, run.evidence);
    store(run.tally + HSBMI_TALLY_PLANTED_SQUARE * span, run.planted_square);
    store(run.tally + HSBMI_TALLY_PURITY_SQUARE * span, run.purity_square);
}

DEFINE_KERNEL(hsbmi_propagate_runs)
{
    const hsbmi_propagate_job *job = argument;
    for (int64_t index = task.begin; index < task.end; index++) {
        WITH_WIDTH(job->store->width, propagate_run, job, index, task.worker);
    }
}

/* Points a pack of one member at the next items. Its weight is their degrees. */
INLINE pack pack_vertices(const hsbmi_believe_job *job, int64_t item, int64_t end, int32_t *ids,
                          int32_t width)
{
    pack at = {.sums = job->store->sums};
    float degrees[4] = {0};
#pragma GCC unroll 4
    for (int32_t place = 0; place < HSBMI_LANES / lanes_of(width); place++) {
        int64_t own = item + place < end ? item + place : item;
        ids[place] = job->vertices ? job->vertices[own] : (int32_t)own;
        at.members[place] = &ids[place];
        float degree = job->store->weighting->degrees[ids[place]] + job->extra_degree;
        degrees[place] = item + place < end ? degree : 0;
    }
    at.weight = by_place(degrees, width);
    return at;
}

INLINE void believe_items(const hsbmi_believe_job *job, hsbmi_task task, int32_t width)
{
    int64_t span = span_of(width);
    int32_t places = HSBMI_LANES / lanes_of(width);
    float *totals = job->totals + task.index * (HSBMI_BELIEF_ROWS + 1) * span;
    float *row = totals + HSBMI_BELIEF_ROWS * span;
    memset(totals, 0, HSBMI_BELIEF_ROWS * (size_t)span * sizeof *totals);
    floats normaliser = splat(0);
    for (int64_t item = task.begin; item < task.end; item += places) {
        int32_t ids[4];
        pack at = pack_vertices(job, item, task.end, ids, width);
        floats top = splat(0);
        for (int32_t lane = 0; lane < width; lane += HSBMI_LANES) {
            floats heard = load_sums(&at, 0, lane, width) + load(job->bias + lane);
            store(row + lane, heard);
            top = lane == 0 ? heard : larger(top, heard);
        }
        top = group_max(top, lanes_of(width));
        floats total = exponentiate(row, top, width);
        normaliser += where(at.weight > 0, logarithm(total) + top * (1 / HSBMI_LOG_UNITS));
        floats scale = 1 / total;
        for (int32_t lane = 0; lane < width; lane += HSBMI_LANES) {
            floats belief = load(row + lane) * scale;
            store(row + lane, belief);
            belief = where((at.weight > 0) & (belief > 0x1p-50F), belief);
            float *count = totals + HSBMI_BELIEF_COUNT * span + lane;
            float *volume = totals + HSBMI_BELIEF_VOLUME * span + lane;
            float *square = totals + HSBMI_BELIEF_SQUARE * span + lane;
            store(count, load(count) + belief);
            store(volume, load(volume) + belief * at.weight);
            store(square, load(square) + belief * belief);
        }
        for (int32_t place = 0; job->beliefs && place < places && item + place < task.end;
             place++) {
            float *out = job->beliefs + (item + place) * job->k;
            memcpy(out, row + (int64_t)place * width,
                   (job->k == width ? (size_t)width : (size_t)job->k) * sizeof *out);
        }
    }
    store(totals + HSBMI_BELIEF_NORMALISER * span, normaliser);
}

DEFINE_KERNEL(hsbmi_believe)
{
    const hsbmi_believe_job job = *(hsbmi_believe_job *)argument;
    WITH_WIDTH(job.store->width, believe_items, &job, task);
}

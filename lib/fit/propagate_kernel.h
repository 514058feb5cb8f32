/* The message rule of docs/models.md, for every model, size and k. */
#include "fit/believe_kernel.h"

/* Eight factors g stay within a float's range. Longer products keep their exponents apart. */
enum {
    SAFE_FACTORS = 8,
    MOST_PACKS = HSBMI_TILE_SLOTS / 2
};

typedef struct {
    floats background, stray, inertia;
    floats evidence, planted_square, purity_square;
    const float *priors, *inverse_volumes, *bias, *field;
    float *homes, *exponents, *rows, *tally; /* a span for each pack, one span, one for each slot */
} run_state;

/* For each pack of a tile. */
typedef struct {
    floats total[MOST_PACKS], background[MOST_PACKS];
} pack_values;

/* Leaves g = 1 - eta + eta * belief / volume in each slot's row. */
INLINE void hear_members(const run_state *run, const tile *at, int32_t width)
{
    int64_t span = span_of(width);
    for (int32_t slot = 0; slot < at->slots; slot++) {
        float *row = run->rows + slot * span;
        FOR_LANES (lane, width) {
            /* The old message takes away its share of the field, which isn't its own. */
            floats field = load(run->bias + lane) - load(run->field + lane);
            store(row + lane, cavity(at, slot, lane, width) + field);
        }
        lower_to_zero(row, width);
    }
    for (int32_t slot = 0; slot < at->slots; slot++) {
        fetch_ahead(at, slot, 0, 2, width);
        exponentiate(run->rows + slot * span, width);
    }
    for (int32_t slot = 0; slot < at->slots; slot++) {
        float *row = run->rows + slot * span;
        floats scale = (1 - run->stray) / span_sum(row, width);
        FOR_LANES (lane, width) {
            store(row + lane,
                  run->stray + load(row + lane) * load(run->inverse_volumes + lane) * scale);
        }
    }
}

/* Leaves the product of a pack's rows in `home`, over 2^shift. Gives the shift, which is 0 unless
 * the pack is wide. */
INLINE floats multiply_members(const run_state *run, const float *rows, int32_t size, float *home,
                               int32_t width)
{
    bool wide = size > SAFE_FACTORS;
    floats shift = splat(0);
    FOR_LANES (lane, width) {
        floats product = load(rows + lane);
        ints exponent = {0};
        for (int32_t member = 1; member < size; member++) {
            product *= load(rows + member * span_of(width) + lane);
            if (wide && (member % SAFE_FACTORS == SAFE_FACTORS - 1 || member + 1 == size)) {
                exponent += ((ints)product >> 23) - 127;
                product = (floats)(((ints)product & 0x7FFFFF) | 0x3F800000);
            }
        }
        store(home + lane, product);
        if (wide) {
            floats power = __builtin_convertvector(exponent, floats);
            store(run->exponents + lane, power);
            shift = larger(shift, where(load(run->priors + lane) > 0, power));
        }
    }
    shift = wide ? group_max(shift, lanes_of(width)) : shift;
    FOR_LANES (lane, width) {
        floats product = load(home + lane) * load(run->priors + lane);
        store(home + lane,
              wide ? product * power_of_two(smaller(load(run->exponents + lane) - shift, splat(0)))
                   : product);
    }
    return shift;
}

/* Finds each block's chance of being a pack's home, and the chance that it has none. */
INLINE void weigh_homes(run_state *run, const tile *at, pack_values *packs, int32_t width)
{
    int64_t span = span_of(width);
    for (int32_t pack = 0; pack < at->packs; pack++) {
        float *home = run->homes + pack * span;
        floats shift =
            multiply_members(run, run->rows + span * pack * at->size, at->size, home, width);
        packs->background[pack] = run->background;
        if (at->size > SAFE_FACTORS) {
            packs->background[pack] *= power_of_two(-shift);
            run->evidence += filled_lanes(at, width) * shift;
        }
        packs->total[pack] = span_sum(home, width) + packs->background[pack];
    }
    for (int32_t pack = 0; pack < at->packs; pack++) {
        run->evidence += filled_lanes(at, width) * logarithm(packs->total[pack]);
    }
    float *tally = run->tally + HSBMI_TALLY_HOMES * span;
    for (int32_t pack = 0; pack < at->packs; pack++) {
        floats scale = 1 / packs->total[pack];
        float *home = run->homes + pack * span;
        FOR_LANES (lane, width) {
            /* The floor keeps what follows clear of subnormal numbers. */
            floats chance = larger(load(home + lane), packs->total[pack] * 0x1p-40F) * scale;
            store(home + lane, chance);
            store(tally + lane, load(tally + lane) + filled_lanes(at, width) * chance);
        }
        packs->background[pack] *= scale;
    }
}

/* Replaces each slot's g by its message. */
INLINE void answer_members(run_state *run, const tile *at, const pack_values *packs, int32_t width)
{
    int64_t span = span_of(width);
    for (int32_t lane = 0; lane < width; lane += HSBMI_LANES) {
        floats strays = splat(0);
        for (int32_t pack = 0, slot = 0; pack < at->packs; pack++) {
            floats home = load(run->homes + pack * span + lane);
            floats sum = splat(0);
            for (int32_t end = slot + at->size; slot < end; slot++) {
                floats ratio = home / load(run->rows + slot * span + lane);
                store(run->rows + slot * span + lane, ratio);
                sum += ratio;
            }
            strays += filled_lanes(at, width) * sum;
        }
        float *tally = run->tally + HSBMI_TALLY_STRAYS * span + lane;
        store(tally, load(tally) + run->stray * strays);
    }
    for (int32_t pack = 0, slot = 0; pack < at->packs; pack++) {
        floats planted = 1 - packs->background[pack];
        floats slope = planted * (float)at->size;
        for (int32_t end = slot + at->size; slot < end; slot++) {
            float *row = run->rows + slot * span;
            floats total = span_sum(row, width);
            floats elsewhere = packs->background[pack] + run->stray * total;
            FOR_LANES (lane, width) {
                floats lift = load(run->inverse_volumes + lane) * (1 - run->stray);
                store(row + lane, elsewhere + load(row + lane) * lift);
            }
            slope -= total;
        }
        slope = magnitude(slope) + 0x1p-30F;
        run->planted_square += filled_lanes(at, width) * planted * planted;
        run->purity_square += filled_lanes(at, width) * slope * slope;
    }
}

INLINE void send_messages(const run_state *run, const tile *at, int32_t width)
{
    int64_t span = span_of(width);
    for (int32_t slot = 0; slot < at->slots; slot++) {
        fetch_ahead(at, slot, 1, 2, width);
        float *row = run->rows + slot * span;
        FOR_LANES (lane, width) {
            store(row + lane,
                  logarithm(load(row + lane)) * HSBMI_LOG_UNITS - load(run->field + lane));
        }
    }
    for (int32_t slot = 0; run->inertia[0] > 0 && slot < at->slots; slot++) {
        float *row = run->rows + slot * span;
        FOR_LANES (lane, width) {
            floats message = load(row + lane);
            store(row + lane,
                  message + run->inertia * (old_message(at, slot, lane, width) - message));
        }
    }
    for (int32_t slot = 0; slot < at->slots; slot++) {
        FOR_LANES (lane, width) {
            replace_message(at, slot, lane, load(run->rows + slot * span + lane), width);
        }
    }
}

INLINE void propagate_run(const hsbmi_propagate_job *job, int64_t index, int32_t worker,
                          int32_t width)
{
    const hsbmi_messages *messages = job->store;
    int64_t span = span_of(width);
    int64_t number = messages->batch->first_run + index;
    int32_t group = messages->layout->runs[number].group;
    hsbmi_mixture mixture = job->mixtures[group];
    run_state run = {splat(mixture.background), splat(mixture.stray), splat(mixture.inertia),
                     .priors = job->homes + group * span};
    run.inverse_volumes = job->inverse_volumes;
    run.bias = job->bias;
    run.field = job->field;
    run.exponents = messages->scratch + worker * messages->scratch_size;
    run.homes = run.exponents + span;
    run.rows = run.homes + MOST_PACKS * span;
    run.tally = messages->tallies + index * messages->tally_size;
    memset(run.tally, 0, 2 * (size_t)span * sizeof *run.tally);
    int32_t most = packs_a_tile(messages, number);
    for (int32_t first = 0, end = pack_count(messages, number, width); first < end;) {
        const tile at = tile_at(messages, number, first, most, width);
        pack_values packs;
        hear_members(&run, &at, width);
        weigh_homes(&run, &at, &packs, width);
        answer_members(&run, &at, &packs, width);
        send_messages(&run, &at, width);
        first += at.packs;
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

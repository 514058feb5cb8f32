/* Belief propagation linearised about ignorance: the non-backtracking operator. */
#include "fit/tile_kernel.h"
#include "start/kernels.h"

/* Works on the vector at `lane` of each slot. Gives the products of pairs of members. */
INLINE floats linearised_tile(const hsbmi_linearised_job *job, const tile *at, int32_t lane,
                              floats gain, float *heard, int32_t width)
{
    floats sums[HSBMI_TILE_SLOTS / 2];
    floats centre = load(job->centres + lane);
    floats limit = load(job->limits + lane);
    floats products = splat(0);
    for (int32_t pack = 0, slot = 0; pack < at->packs; pack++) {
        floats sum = splat(0);
        floats pairs = splat(0);
        for (int32_t end = slot + at->size; slot < end; slot++) {
            if (lane == 0) {
                fetch_ahead(at, slot, 0, 2, width);
            }
            floats value = cavity(at, slot, lane, width);
            value = where(magnitude(value) < limit, value - centre);
            store(heard + (int64_t)slot * HSBMI_LANES, value);
            pairs += sum * value;
            sum += value;
        }
        sums[pack] = sum;
        products += filled_lanes(at, width) * pairs;
    }
    for (int32_t pack = 0, slot = 0; pack < at->packs; pack++) {
        for (int32_t end = slot + at->size; slot < end; slot++) {
            fetch_ahead(at, slot, 1, 2, width);
            floats others = sums[pack] - load(heard + (int64_t)slot * HSBMI_LANES);
            replace_message(at, slot, lane, gain * others, width);
        }
    }
    return products;
}

INLINE void linearised_run(const hsbmi_linearised_job *job, int64_t index, int32_t worker,
                           int32_t width)
{
    const hsbmi_messages *messages = job->store;
    int64_t span = span_of(width);
    int64_t number = messages->batch->first_run + index;
    const float *weights = job->weights + messages->layout->runs[number].group * span;
    float *heard = messages->scratch + worker * messages->scratch_size;
    float *tally = messages->tallies + index * messages->tally_size;
    memset(tally, 0, (size_t)span * sizeof *tally);
    int32_t most = packs_a_tile(messages, number);
    for (int32_t first = 0, end = pack_count(messages, number, width); first < end;) {
        const tile at = tile_at(messages, number, first, most, width);
        for (int32_t lane = 0; lane < width; lane += HSBMI_LANES) {
            floats gain = load(job->gains + lane) * load(weights + lane);
            store(tally + lane,
                  load(tally + lane) + linearised_tile(job, &at, lane, gain, heard, width));
        }
        first += at.packs;
    }
}

DEFINE_KERNEL(hsbmi_linearised_runs)
{
    const hsbmi_linearised_job job = *(hsbmi_linearised_job *)argument;
    for (int64_t index = task.begin; index < task.end; index++) {
        WITH_WIDTH(job.store->width, linearised_run, &job, index, task.worker);
    }
}

INLINE void survey_pack(const hsbmi_survey_job *job, const tile *at, int32_t width)
{
    int64_t span = span_of(width);
    floats weight = filled_lanes(at, width);
    for (int32_t lane = 0; lane < width; lane += HSBMI_LANES) {
        float *moments = job->moments + lane;
        floats count = load(moments);
        floats sum = load(moments + span);
        floats square = load(moments + 2 * span);
        for (int32_t slot = 0; slot < at->slots; slot++) {
            floats value = cavity(at, slot, lane, width);
            floats counted = where(magnitude(value) < load(job->limits + lane), weight);
            count += counted;
            sum += counted * value;
            square += counted * value * value;
        }
        store(moments, count);
        store(moments + span, sum);
        store(moments + 2 * span, square);
    }
}

INLINE void survey_runs(const hsbmi_survey_job *job, hsbmi_task task, int32_t width)
{
    int64_t next = 0;
    for (int64_t index = task.begin; index < task.end; index++) {
        int64_t number = job->store->batch->first_run + index;
        int32_t packs = pack_count(job->store, number, width);
        for (; next < packs; next += job->step) {
            const tile at = tile_at(job->store, number, (int32_t)next, 1, width);
            survey_pack(job, &at, width);
        }
        next -= packs;
    }
}

DEFINE_KERNEL(hsbmi_survey_runs)
{
    const hsbmi_survey_job job = *(hsbmi_survey_job *)argument;
    WITH_WIDTH(job.store->width, survey_runs, &job, task);
}

INLINE void remix_tile(const hsbmi_remix_job *job, tile *at, float *old, int32_t width)
{
    int64_t span = span_of(width);
    for (int64_t i = 0; i < at->slots * span; i += HSBMI_LANES) {
        store(old + i, load_shorts(at->messages + i));
    }
    at->fresh = true;
    for (int32_t slot = 0; slot < at->slots; slot++) {
        fetch_ahead(at, slot, 0, 1, width);
        FOR_LANES (lane, width) {
            floats mixed = row_times(old + slot * span, (int32_t)span, job->by + lane, span);
            replace_message(at, slot, lane, mixed, width);
        }
    }
}

INLINE void remix_run(const hsbmi_remix_job *job, int64_t index, int32_t worker, int32_t width)
{
    const hsbmi_messages *messages = job->store;
    int64_t number = messages->batch->first_run + index;
    int32_t most = packs_a_tile(messages, number);
    for (int32_t first = 0, end = pack_count(messages, number, width); first < end;) {
        tile at = tile_at(messages, number, first, most, width);
        remix_tile(job, &at, messages->scratch + worker * messages->scratch_size, width);
        first += at.packs;
    }
}

DEFINE_KERNEL(hsbmi_remix_runs)
{
    const hsbmi_remix_job job = *(hsbmi_remix_job *)argument;
    for (int64_t index = task.begin; index < task.end; index++) {
        WITH_WIDTH(job.store->width, remix_run, &job, index, task.worker);
    }
}

/* Belief propagation linearised about ignorance: the non-backtracking operator. */
#include "infer/kernels.h"
#include "infer/pack_kernel.h"

INLINE void amplify_run(const hsbmi_amplify_job *job, int64_t index, int32_t worker, int32_t width)
{
    const hsbmi_messages *messages = job->store;
    int64_t span = span_of(width);
    int64_t number = messages->batch->first_run + index;
    const float *weights = job->weights + messages->layout->runs[number].group * span;
    float *heard = messages->scratch + worker * messages->scratch_size;
    float *tally = messages->tallies + index * messages->tally_size;
    memset(tally, 0, (size_t)span * sizeof *tally);
    for (pack at = before_run(messages, number, width); next_pack(&at, width);
         at.messages += at.size * span) {
        for (int32_t lane = 0; lane < width; lane += HSBMI_LANES) {
            floats centre = load(job->centres + lane);
            floats limit = load(job->limits + lane);
            floats sum = splat(0);
            floats pairs = splat(0);
            for (int32_t member = 0; member < at.size; member++) {
                if (lane == 0) {
                    fetch_ahead(&at, member, width);
                }
                floats value = cavity(&at, member, lane, width);
                value = where(magnitude(value) < limit, value - centre);
                store(heard + (int64_t)member * HSBMI_LANES, value);
                pairs += sum * value;
                sum += value;
            }
            store(tally + lane, load(tally + lane) + at.weight * pairs);
            floats gain = load(job->gains + lane) * load(weights + lane);
            for (int32_t member = 0; member < at.size; member++) {
                floats others = sum - load(heard + (int64_t)member * HSBMI_LANES);
                replace_message(&at, member, lane, gain * others, width);
            }
        }
    }
}

DEFINE_KERNEL(hsbmi_amplify_runs)
{
    const hsbmi_amplify_job job = *(hsbmi_amplify_job *)argument;
    for (int64_t index = task.begin; index < task.end; index++) {
        WITH_WIDTH(job.store->width, amplify_run, &job, index, task.worker);
    }
}

INLINE void survey_pack(const hsbmi_survey_job *job, const pack *at, int32_t width)
{
    int64_t span = span_of(width);
    for (int32_t lane = 0; lane < width; lane += HSBMI_LANES) {
        float *moments = job->moments + lane;
        floats count = load(moments);
        floats sum = load(moments + span);
        floats square = load(moments + 2 * span);
        for (int32_t member = 0; member < at->size; member++) {
            floats value = cavity(at, member, lane, width);
            floats counted = where(magnitude(value) < load(job->limits + lane), at->weight);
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
    const hsbmi_messages *messages = job->store;
    int64_t places = HSBMI_LANES / lanes_of(width);
    int64_t next = 0;
    for (int64_t index = task.begin; index < task.end; index++) {
        int64_t number = messages->batch->first_run + index;
        int64_t packs = hsbmi_task_count(messages->layout->runs[number].edge_count, places);
        const pack start = before_run(messages, number, width);
        for (; next < packs; next += job->step) {
            pack at = start;
            at.pins += next * places * at.size;
            at.weights += next * places;
            at.messages += next * at.size * span_of(width);
            if (next_pack(&at, width)) {
                survey_pack(job, &at, width);
            }
        }
        next -= packs;
    }
}

DEFINE_KERNEL(hsbmi_survey_runs)
{
    const hsbmi_survey_job job = *(hsbmi_survey_job *)argument;
    WITH_WIDTH(job.store->width, survey_runs, &job, task);
}

INLINE void remix_run(const hsbmi_remix_job *job, int64_t index, int32_t worker, int32_t width)
{
    const hsbmi_messages *messages = job->store;
    int64_t span = span_of(width);
    float *old = messages->scratch + worker * messages->scratch_size;
    for (pack at = before_run(messages, messages->batch->first_run + index, width);
         next_pack(&at, width); at.messages += at.size * span) {
        at.fresh = true;
        for (int32_t member = 0; member < at.size; member++) {
            fetch_ahead(&at, member, width);
            for (int32_t lane = 0; lane < width; lane += HSBMI_LANES) {
                store(old + lane, load_shorts(message_of(&at, member, lane, width)));
            }
            for (int32_t lane = 0; lane < width; lane += HSBMI_LANES) {
                floats mixed = row_times(old, (int32_t)span, job->by + lane, span);
                replace_message(&at, member, lane, mixed, width);
            }
        }
    }
}

DEFINE_KERNEL(hsbmi_remix_runs)
{
    const hsbmi_remix_job job = *(hsbmi_remix_job *)argument;
    for (int64_t index = task.begin; index < task.end; index++) {
        WITH_WIDTH(job.store->width, remix_run, &job, index, task.worker);
    }
}

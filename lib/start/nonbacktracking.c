#include "start/nonbacktracking.h"

#include <math.h>
#include <string.h>

#include "core/context.h"
#include "core/random.h"
#include "core/tuning.h"
#include "start/kernels.h"

enum {
    START_VERTICES = 1 << 12,
    MOST_RAMP = 5,
    LEAST_SAMPLE = 2048,
    SAMPLE_A_LANE = 128,
    SURVEY_EDGES = 256
};

/* Messages are kept at about this size, which leaves 16 bits room both ways. */
static const double MESSAGE_SIZE = 1024;

hsbmi_nonbacktracking hsbmi_nonbacktracking_make(hsbmi_arena *arena, const hsbmi_layout *layout,
                                                 int32_t lanes, bool shared, uint64_t seed)
{
    hsbmi_nonbacktracking made = {hsbmi_messages_make(arena, layout, lanes, 1), seed,
                                  .shared = shared};
    int64_t span = made.store.span;
    int32_t wanted = LEAST_SAMPLE + SAMPLE_A_LANE * (int32_t)span;
    wanted = wanted < layout->active_count ? wanted : layout->active_count;
    made.weights = hsbmi_take_zeroed(arena, layout->group_count * span, sizeof(float));
    made.gains = hsbmi_take(arena, span, sizeof(float));
    made.centres = hsbmi_take(arena, span, sizeof(float));
    made.limits = hsbmi_take(arena, span, sizeof(float));
    made.moments = hsbmi_take(arena, 3 * span, sizeof(float));
    made.variances = hsbmi_take(arena, span, sizeof(double));
    made.noise_gains = hsbmi_take(arena, span, sizeof(double));
    made.pair_products = hsbmi_take(arena, layout->group_count * span, sizeof(double));
    made.sample = hsbmi_take(arena, wanted, sizeof *made.sample);
    made.before = hsbmi_take_zeroed(arena, wanted * span, sizeof(float));
    made.after = hsbmi_take_zeroed(arena, wanted * span, sizeof(float));
    if (!arena->failed) {
        made.sample_count = hsbmi_sample_vertices(layout, wanted, made.sample);
    }
    made.blocks = hsbmi_blocks_make(arena, made.sample_count, made.store.span);
    return made;
}

void hsbmi_nonbacktracking_set_weight(hsbmi_nonbacktracking *iteration, int32_t group, int32_t lane,
                                      double weight)
{
    hsbmi_span_set(&iteration->store, iteration->weights + (int64_t)group * iteration->store.span,
                   lane, weight * hsbmi_group_trust(&iteration->store.layout->groups[group]));
}

/* After `sweeps` sweeps. A larger hypergraph has further to go before its signal shows. */
static double message_size(const hsbmi_nonbacktracking *self, double sweeps)
{
    double ramp = fmin(floor(log10(self->store.layout->active_count + 1.0) - 0.5), MOST_RAMP);
    return MESSAGE_SIZE * pow(HSBMI_MESSAGE_GROWTH, fmin(sweeps - ramp, 0));
}

static float typical_sum(const hsbmi_nonbacktracking *self, double sweeps)
{
    const hsbmi_layout *layout = self->store.layout;
    double degree = (double)layout->pin_count / fmax(layout->active_count, 1);
    return (float)round(message_size(self, sweeps) * sqrt(degree) + 1);
}

/* Before the first sweep it writes random signs to the sums. Afterwards it takes them out again. */
static void start_task(void *argument, hsbmi_task task)
{
    const hsbmi_nonbacktracking *self = argument;
    const hsbmi_messages *store = &self->store;
    hsbmi_random random =
        hsbmi_random_start(self->seed, HSBMI_STREAM_NONBACKTRACKING, (uint64_t)task.index);
    float size = store->fresh ? typical_sum(self, 0) : -typical_sum(self, 0);
    float *sums = store->sums + task.begin * store->width;
    int64_t count = (task.end - task.begin) * store->width;
    if (store->fresh) {
        memset(sums, 0, (size_t)count * sizeof *sums);
    }
    const float pairs[4][2] = {{size, size}, {size, -size}, {-size, size}, {-size, -size}};
    uint32_t bits = 0;
    for (int64_t i = 0; i < count; i += 2, bits >>= 2) {
        bits = i % 32 == 0 ? hsbmi_random_word(&random) : bits;
        sums[i] += pairs[bits & 3][0];
        sums[i + 1] += pairs[bits & 3][1];
    }
}

static void begin_sweep(hsbmi_nonbacktracking *self)
{
    const hsbmi_messages *store = &self->store;
    const hsbmi_layout *layout = store->layout;
    if (store->fresh) {
        hsbmi_parallel(store->context, layout->vertex_count, START_VERTICES, start_task, self);
    }
    for (int32_t lane = 0; lane < store->width; lane++) {
        double gain = 0;
        for (int64_t g = 0; g < layout->group_count; g++) {
            double size = layout->groups[g].size;
            double weight = self->weights[g * store->span + lane];
            gain +=
                (double)store->layout->groups[g].edge_count * size * (size - 1) * weight * weight;
        }
        self->noise_gains[lane] = gain / fmax((double)store->layout->pin_count, 1e-30);
        if (store->fresh) {
            self->variances[lane] = pow(typical_sum(self, 0), 2);
        }
    }
}

/* Centres the batch's cavities, which removes the direction that all vertices share, and picks the
 * gain that keeps messages at their size. */
static void calibrate(hsbmi_nonbacktracking *self, double size)
{
    const hsbmi_messages *store = &self->store;
    int32_t width = store->width;
    for (int32_t lane = 0; lane < store->span; lane++) {
        self->limits[lane] = (float)(HSBMI_HUB_DEVIATIONS * sqrt(self->variances[lane % width]));
    }
    memset(self->moments, 0, 3 * (size_t)store->span * sizeof *self->moments);
    /* An error in the centre reaches each member from all the others, so wide hyperedges need more.
     */
    const hsbmi_layout *layout = store->layout;
    int64_t wanted = SURVEY_EDGES * layout->pin_count / layout->edge_count;
    int64_t step = store->batch->pin_count / wanted + 1;
    hsbmi_survey_job survey = {store, self->limits, step, self->moments};
    HSBMI_KERNEL(hsbmi_survey_runs)(&survey, (hsbmi_task){.end = store->batch->run_count});
    double trust = fmin(1, 8 * (double)store->batch->pin_count / (double)store->layout->pin_count);
    double mean_variance = 0;
    for (int32_t lane = 0; lane < width; lane++) {
        double count = hsbmi_span_total(store, self->moments, lane);
        double sum = hsbmi_span_total(store, self->moments + store->span, lane);
        double square = hsbmi_span_total(store, self->moments + 2LL * store->span, lane);
        double variance = count > 0 ? square / count : 4 * self->variances[lane];
        self->centres[lane] = count > 0 ? (float)(sum / count) : 0;
        self->variances[lane] += trust * (variance - self->variances[lane]);
        self->variances[lane] = fmin(fmax(self->variances[lane], 1), 1e24);
        mean_variance += self->variances[lane] / width;
    }
    for (int32_t lane = 0; lane < store->span; lane++) {
        double *variance = &self->variances[lane % width];
        *variance = self->shared ? mean_variance : *variance;
        self->centres[lane] = self->centres[lane % width];
        self->gains[lane] =
            (float)(size / sqrt(*variance * self->noise_gains[lane % width] + 1e-30));
    }
}

static void add_tallies(hsbmi_nonbacktracking *self)
{
    const hsbmi_messages *store = &self->store;
    for (int64_t index = 0; index < store->batch->run_count; index++) {
        int64_t group = store->layout->runs[store->batch->first_run + index].group;
        for (int32_t lane = 0; lane < store->width; lane++) {
            self->pair_products[group * store->span + lane] +=
                hsbmi_span_total(store, store->tallies + index * store->tally_size, lane) /
                self->variances[lane];
        }
    }
}

static void copy_sample(const hsbmi_nonbacktracking *self, float *rows)
{
    const hsbmi_messages *store = &self->store;
    for (int64_t i = 0; i < self->sample_count; i++) {
        const float *row = store->sums + (int64_t)self->sample[i] * store->width;
        for (int32_t lane = 0; lane < store->width; lane += 2) {
            rows[i * store->span + lane] = row[lane];
            rows[i * store->span + lane + 1] = row[lane + 1];
        }
    }
}

/* Scales both rows of a vertex alike, so that no few vertices decide what persists. */
static void temper_sample(const hsbmi_nonbacktracking *self)
{
    int64_t span = self->store.span;
    int32_t width = self->store.width;
    float typical = typical_sum(self, self->sweeps + 1);
    float floor = typical * typical * (float)width;
    float growth = typical / typical_sum(self, self->sweeps);
    for (int64_t i = 0; i < self->sample_count; i++) {
        float *before = self->before + i * span;
        float *after = self->after + i * span;
        float square = floor;
        for (int32_t lane = 0; lane < width; lane++) {
            before[lane] *= growth;
            square += before[lane] * before[lane] + after[lane] * after[lane];
        }
        float scale = 1 / sqrtf(square);
        for (int32_t lane = 0; lane < width; lane++) {
            before[lane] *= scale;
            after[lane] *= scale;
        }
    }
}

hsbm_status hsbmi_nonbacktracking_sweep(hsbmi_nonbacktracking *iteration, const char *stage,
                                        double fraction)
{
    hsbmi_messages *store = &iteration->store;
    const hsbmi_layout *layout = store->layout;
    begin_sweep(iteration);
    copy_sample(iteration, iteration->before);
    memset(iteration->pair_products, 0, (size_t)layout->group_count * store->span * sizeof(double));
    hsbmi_linearised_job job = {store, iteration->weights, iteration->gains, iteration->centres,
                                iteration->limits};
    hsbm_status status = HSBM_OK;
    double sweeps = iteration->sweeps;
    for (int32_t b = 0; b < layout->batch_count && status == HSBM_OK; b++) {
        store->batch = &layout->batches[b];
        sweeps += (double)store->batch->pin_count / (double)layout->pin_count;
        calibrate(iteration, message_size(iteration, sweeps));
        hsbmi_sweep_batch(store->context, store->batch, HSBMI_KERNEL(hsbmi_linearised_runs), &job);
        if (!iteration->shared) {
            add_tallies(iteration);
        }
        status = hsbmi_progress(store->context, stage, fraction);
    }
    if (store->fresh) {
        store->fresh = false;
        hsbmi_parallel(store->context, layout->vertex_count, START_VERTICES, start_task, iteration);
    }
    copy_sample(iteration, iteration->after);
    temper_sample(iteration);
    iteration->sweeps++;
    return status;
}

hsbm_status hsbmi_nonbacktracking_remix(hsbmi_nonbacktracking *iteration, const double *by)
{
    hsbmi_messages *store = &iteration->store;
    const hsbmi_layout *layout = store->layout;
    int64_t span = store->span;
    int32_t width = store->width;
    hsbmi_remix_job job = {store, iteration->blocks.narrowed};
    for (int64_t i = 0; i < span; i++) {
        for (int64_t j = 0; j < span; j++) {
            iteration->blocks.narrowed[i * span + j] =
                i / width == j / width ? (float)by[i % width * span + j % width] : 0;
        }
    }
    /* The sums are rebuilt, not mixed: what they differed by would persist, and pass for signal. */
    memset(store->sums, 0, (size_t)layout->vertex_count * width * sizeof *store->sums);
    hsbm_status status = HSBM_OK;
    for (int32_t b = 0; b < layout->batch_count && status == HSBM_OK; b++) {
        store->batch = &layout->batches[b];
        hsbmi_sweep_batch(store->context, store->batch, HSBMI_KERNEL(hsbmi_remix_runs), &job);
        status = hsbmi_progress(store->context, "finding eigenvectors", 0);
    }
    return status;
}

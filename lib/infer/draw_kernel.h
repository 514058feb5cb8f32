/* A vertex's block under the urn model, given the labels of all the others. */
#include <hsbm/partition.h>

#include "core/random.h"
#include "infer/believe_kernel.h"

enum {
    PINS_AHEAD = 12,
    /* So many factors, each held to LARGEST_FACTOR, stay within a float's range. */
    FACTORS_A_LOGARITHM = 4
};

#define LARGEST_FACTOR 0x1p31F

/* A worker's rows. */
typedef struct {
    float *priors, *own_priors; /* log2 of the counts, and what leaving a vertex out adds to it */
    float *owns, *inverse_shares, *product; /* for the vertex in hand */
    float *tile;
} draw_rows;

static inline bool is_free_to_move(const hsbmi_draw_job *job, int32_t v)
{
    return job->urn->weighting->degrees[v] > 0 && !(job->known && job->known[v] != HSBM_UNASSIGNED);
}

INLINE void load_priors(const hsbmi_draw_job *job, const draw_rows *rows, int32_t span)
{
    FOR_LANES (lane, span) {
        floats counts = load(job->counts + lane);
        floats prior = logarithm(larger(counts, splat(0x1p-30F)));
        store(rows->priors + lane,
              prior + where(lane_numbers(lane) >= job->k, splat(HSBMI_RULED_OUT)));
        store(rows->own_priors + lane, logarithm(larger(counts - 1, splat(0x1p-30F))) - prior);
    }
}

INLINE void leave_out(const hsbmi_draw_job *job, const draw_rows *rows, int32_t v, float *row,
                      int32_t span)
{
    float degree = job->urn->weighting->degrees[v];
    float total = (float)job->urn->weighting->volume;
    int32_t label = job->labels[v];
    FOR_LANES (lane, span) {
        floats own = where(lane_numbers(lane) == label, splat(1));
        /* Volumes are taken halfway between the vertex being out of a block and in it. */
        floats volume = larger(load(job->volumes + lane) - own * degree, splat(0)) + degree / 2;
        store(rows->owns + lane, own);
        store(rows->inverse_shares + lane, smaller(total / volume, splat(0x1p40F)));
        store(rows->product + lane, splat(1));
        store(row + lane, load(rows->priors + lane) + own * load(rows->own_priors + lane) -
                              degree * load(job->fields + lane));
    }
}

INLINE void add_product(const draw_rows *rows, float weight, float *row, int32_t span)
{
    FOR_LANES (lane, span) {
        store(row + lane, load(row + lane) + weight * logarithm(load(rows->product + lane)));
        store(rows->product + lane, splat(1));
    }
}

/* Leaves base-2 log-probabilities in `row`, up to a constant. Hyperedges of one weight share a
 * logarithm. */
INLINE void weigh_blocks(const hsbmi_draw_job *job, const draw_rows *rows, int32_t v, float *row,
                         int32_t span)
{
    const hsbmi_urn *urn = job->urn;
    const hsbmi_layout *layout = urn->model->layout;
    const hsbmi_edge_ref *edge = job->incidence.edges + job->incidence.offsets[v];
    const hsbmi_edge_ref *end = job->incidence.edges + job->incidence.offsets[v + 1];
    const hsbmi_edge_ref *last = job->incidence.edges + layout->pin_count - 1;
    leave_out(job, rows, v, row, span);
    float weight = hsbmi_cap(urn->weighting, edge->weight);
    for (int32_t factors = 0; edge < end; edge++, factors++) {
        if (factors == FACTORS_A_LOGARITHM || hsbmi_cap(urn->weighting, edge->weight) != weight) {
            add_product(rows, weight, row, span);
            weight = hsbmi_cap(urn->weighting, edge->weight);
            factors = 0;
        }
        const hsbmi_edge_ref *later = last - edge > PINS_AHEAD ? edge + PINS_AHEAD : last;
        const float *ahead = urn->members + span * hsbmi_edge_number(layout, *later);
        __builtin_prefetch(ahead);
        __builtin_prefetch(ahead + span - 1);
        const float *members = urn->members + span * hsbmi_edge_number(layout, *edge);
        float gain = job->gains[edge->group];
        FOR_LANES (lane, span) {
            floats others = load(members + lane) - load(rows->owns + lane);
            floats factor = 1 + others * (gain * load(rows->inverse_shares + lane));
            store(rows->product + lane,
                  load(rows->product + lane) * smaller(factor, splat(LARGEST_FACTOR)));
        }
    }
    add_product(rows, weight, row, span);
}

/* Makes probabilities of a row's weights, and moves the vertex's means towards them. Gives how far
 * those moved, by lane. */
INLINE floats add_to_means(const hsbmi_draw_job *job, float *row, float *means, int32_t span)
{
    floats scale = 1 / span_sum(row, span);
    floats motion = splat(0);
    FOR_LANES (lane, span) {
        floats chances = load(row + lane) * scale;
        floats step = job->novelty * (chances - load(means + lane));
        store(row + lane, chances);
        store(means + lane, load(means + lane) + step);
        motion += magnitude(step);
    }
    return motion;
}

INLINE int32_t likeliest_block(const float *chances, int32_t k)
{
    int32_t best = 0;
    for (int32_t t = 1; t < k; t++) {
        best = chances[t] > chances[best] ? t : best;
    }
    return best;
}

INLINE int32_t block_at(const float *chances, float cut, int32_t span)
{
    floats passed = splat(0);
    FOR_LANES (lane, span) {
        floats below = running_sum(load(chances + lane));
        passed += where(below < cut, splat(1));
        cut -= below[HSBMI_LANES - 1];
    }
    return (int32_t)group_sum(passed, HSBMI_LANES)[0];
}

/* Uniform numbers that stop short of 1, so that rounding can't pass the last block. */
INLINE floats cuts_of(const uint32_t *words)
{
    int16_t halves[HSBMI_LANES];
    memcpy(halves, words, sizeof halves);
    return (load_shorts(halves) + 32768.5F) * 0x1p-16F;
}

/* Each step is taken for all of a tile's vertices before the next, so that latencies overlap. */
INLINE void draw_tile(const hsbmi_draw_job *job, const draw_rows *rows, const int32_t *vertices,
                      int64_t count, floats cuts, hsbmi_drawn *drawn, int32_t span)
{
    float *tile = rows->tile;
    for (int64_t i = 0; i < count; i++) {
        weigh_blocks(job, rows, vertices[i], tile + i * span, span);
    }
    for (int64_t i = 0; i < count; i++) {
        lower_to_zero(tile + i * span, span);
    }
    for (int64_t lane = 0; lane < count * span; lane += HSBMI_LANES) {
        store(tile + lane, power_of_two(load(tile + lane)));
    }
    floats motion = splat(0);
    for (int64_t i = 0; i < count; i++) {
        motion +=
            add_to_means(job, tile + i * span, job->means + (int64_t)vertices[i] * span, span);
    }
    int32_t labels[HSBMI_DRAW_TILE];
    for (int64_t i = 0; i < count; i++) {
        labels[i] = job->greedy ? likeliest_block(tile + i * span, job->k)
                                : block_at(tile + i * span, cuts[i], span);
    }
    float chances[HSBMI_DRAW_TILE] = {1, 1, 1, 1, 1, 1, 1, 1};
    for (int64_t i = 0; i < count; i++) {
        int32_t label = labels[i] < job->k ? labels[i] : job->k - 1;
        chances[i] = job->greedy ? 1 : tile[i * span + label];
        drawn->moves[drawn->move_count] = (hsbmi_move){vertices[i], label};
        drawn->move_count += label != job->labels[vertices[i]];
    }
    drawn->log_chance += group_sum(logarithm(load(chances)), HSBMI_LANES)[0];
    drawn->motion += group_sum(motion, HSBMI_LANES)[0] / 2;
}

INLINE void draw_vertices(const hsbmi_draw_job *job, hsbmi_task task, int32_t width)
{
    int64_t span = span_of(width);
    float *own = job->scratch + task.worker * job->scratch_size;
    const draw_rows rows = {own,
                            own + span,
                            own + 2 * span,
                            own + 3 * span,
                            own + 4 * span,
                            own + HSBMI_DRAW_SPARE_ROWS * span};
    hsbmi_random random =
        hsbmi_random_start(job->seed, HSBMI_STREAM_DRAW_LABELS,
                           (uint64_t)job->sweep << 32 | (uint64_t)(job->first + task.begin));
    uint32_t words[HSBMI_DRAW_TASK / 2];
    hsbmi_random_fill(&random, words, hsbmi_task_count(task.end - task.begin, HSBMI_DRAW_TILE));
    const uint32_t *unused = words;
    hsbmi_drawn *drawn = job->drawn + task.index;
    drawn->log_chance = drawn->motion = drawn->move_count = 0;
    load_priors(job, &rows, (int32_t)span);
    for (int32_t v = job->first + (int32_t)task.begin; v < job->first + task.end;) {
        int32_t vertices[HSBMI_DRAW_TILE];
        int32_t count = 0;
        for (; count < HSBMI_DRAW_TILE && v < job->first + task.end; v++) {
            vertices[count] = v;
            count += is_free_to_move(job, v);
        }
        draw_tile(job, &rows, vertices, count, cuts_of(unused), drawn, (int32_t)span);
        unused += HSBMI_DRAW_TILE / 2;
    }
}

DEFINE_KERNEL(hsbmi_draw)
{
    const hsbmi_draw_job job = *(hsbmi_draw_job *)argument;
    WITH_WIDTH(job.urn->span, draw_vertices, &job, task);
}

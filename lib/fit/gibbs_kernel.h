/* A vertex's block, given the labels of all the others. The candidates are the
 * blocks that its hyperedges touch. All other blocks are weighed as one. */
#include "core/accumulator.h"
#include "core/random.h"
#include "core/tuning.h"
#include "core/vector.h"
#include "fit/kernels.h"

enum {
    EDGES_AHEAD = 12,
    STRANGER_TRIES = 8
};

/* Marks a block as touched, and is lost beside any message. */
#define TOUCH 0x1p-40F

typedef struct {
    hsbmi_accumulator sums; /* by block: base-2 log-messages, and later the chances */
    float *factors, *weights, *shares;
    int32_t *blocks;
    int32_t own;
    float degree;
    float strangers; /* the vertices of all other blocks */
} candidates;

/* Hyperedges whose messages are worked out together. Each block that one touches has an entry: the
 * block, its other members in `weights`, and its share of the volume with the vertex. */
typedef struct {
    int32_t count, entries;
    int32_t ends[HSBMI_DRAW_BUFFER];
    float lifts[HSBMI_DRAW_BUFFER], units[HSBMI_DRAW_BUFFER], bases[HSBMI_DRAW_BUFFER];
} heard;

/* From each block's pull on the home, 1 + lift / share a member, to its message. Products are kept
 * over the hyperedge's largest. */
INLINE void weigh_by_homes(candidates *self, heard *edges)
{
    float *powers = self->weights;
    for (int32_t i = 0; i < edges->entries; i += HSBMI_LANES) {
        floats pull = larger(load(self->factors + i), splat(0)) + 1;
        store(powers + i, load(powers + i) * logarithm(pull));
    }
    for (int32_t e = 0, first = 0; e < edges->count; first = edges->ends[e++]) {
        float top = edges->bases[e];
        for (int32_t i = first; i < edges->ends[e]; i++) {
            top = powers[i] > top ? powers[i] : top;
        }
        for (int32_t i = first; i < edges->ends[e]; i++) {
            powers[i] -= top;
        }
        edges->units[e] = -top;
        edges->bases[e] -= top;
    }
    for (int32_t i = 0; i < edges->entries; i += HSBMI_LANES) {
        store(powers + i, power_of_two(load(powers + i)));
    }
    for (int32_t e = 0; e < edges->count; e += HSBMI_LANES) {
        store(edges->units + e, power_of_two(load(edges->units + e)));
        store(edges->bases + e, power_of_two(load(edges->bases + e)));
    }
    for (int32_t e = 0, first = 0; e < edges->count; first = edges->ends[e++]) {
        float unit = edges->units[e];
        float elsewhere = edges->bases[e] + edges->lifts[e] * unit;
        for (int32_t i = first; i < edges->ends[e]; i++) {
            elsewhere += self->shares[i] * (powers[i] -= unit);
        }
        float scale = edges->lifts[e] / elsewhere;
        for (int32_t i = first; i < edges->ends[e]; i++) {
            self->factors[i] = scale;
        }
    }
}

/* Under either model a message, against that of an untouched block, is 1 + weight * factor. */
INLINE void add_messages(candidates *self, heard *edges, bool urn)
{
    for (int32_t i = 0; i < edges->entries; i += HSBMI_LANES) {
        floats share = larger(load(self->shares + i), splat(TOUCH));
        store(self->factors + i,
              where(lane_numbers(i) < edges->entries, load(self->factors + i)) / share);
    }
    if (!urn) {
        weigh_by_homes(self, edges);
    }
    for (int32_t i = 0; i < edges->entries; i += HSBMI_LANES) {
        floats excess = larger(load(self->weights + i) * load(self->factors + i), splat(0));
        store(self->factors + i, logarithm(1 + excess) + TOUCH);
    }
    for (int32_t i = 0; i < edges->entries; i++) {
        hsbmi_accumulate(&self->sums, self->blocks[i], self->factors[i]);
    }
    edges->count = edges->entries = 0;
}

INLINE void hear_hyperedges(const hsbmi_draw_job *job, candidates *self, heard *edges, int32_t v)
{
    const hsbmi_edge_ref *edge = job->incidence.edges + job->incidence.offsets[v];
    const hsbmi_edge_ref *end = job->incidence.edges + job->incidence.offsets[v + 1];
    const hsbmi_edge_ref *last = job->incidence.edges + job->layout->pin_count - 1;
    float scale = 1 / job->volume;
    for (; edge < end; edge++) {
        __builtin_prefetch(job->members +
                           (last - edge > EDGES_AHEAD ? edge + EDGES_AHEAD : last)->first_pin);
        hsbmi_group_law law = job->laws[edge->group];
        const hsbmi_block_count *member = job->members + edge->first_pin;
        int32_t i = edges->entries;
        for (int32_t j = 0; j < law.size && member[j].count > 0; j++, i++) {
            float own = (float)(member[j].block == self->own);
            self->blocks[i] = member[j].block;
            self->weights[i] = (float)member[j].count - own;
            self->shares[i] =
                scale * (job->blocks[member[j].block].volume + (1 - own) * self->degree);
            self->factors[i] = law.lift;
        }
        edges->lifts[edges->count] = law.lift;
        edges->bases[edges->count] = law.homeless;
        edges->ends[edges->count++] = edges->entries = i;
        if (i >= HSBMI_DRAW_BUFFER || edges->count == HSBMI_DRAW_BUFFER || edge + 1 == end) {
            add_messages(self, edges, job->urn);
        }
    }
}

/* Leaves each candidate's chance in `weights`, and after them that of all other blocks. */
INLINE void weigh_candidates(const hsbmi_draw_job *job, candidates *self)
{
    int32_t count = self->sums.count;
    double others = job->count;
    double field = job->field;
    for (int32_t i = 0; i < count; i++) {
        int32_t t = self->sums.touched[i];
        hsbmi_block_state block = job->blocks[t];
        float own = (float)(t == self->own);
        /* The volume is taken halfway between the vertex being out of the block and in it. */
        float volume = block.volume - own * self->degree;
        self->weights[i] = self->sums.weights[t] -
                           self->degree * block.field * volume / (volume + self->degree / 2);
        self->factors[i] = block.count - own * (float)job->counts_own;
        others -= block.count;
        field -= (double)block.count * block.field;
    }
    self->strangers = (float)others;
    self->factors[count] = others > 0.5 && !job->greedy ? (float)others : 0;
    self->weights[count] = others > 0.5 ? -self->degree * (float)(field / others) : 0;
    floats top = splat(HSBMI_RULED_OUT);
    for (int32_t i = 0; i <= count; i += HSBMI_LANES) {
        floats prior = where(lane_numbers(i) <= count, load(self->factors + i));
        floats weight =
            where(prior > 0, load(self->weights + i) + logarithm(larger(prior, splat(TOUCH))));
        weight += where(prior <= 0, splat(HSBMI_RULED_OUT));
        store(self->weights + i, weight);
        top = larger(top, weight);
    }
    top = larger(group_max(top, HSBMI_LANES), splat(HSBMI_RULED_OUT / 2));
    floats total = splat(0);
    for (int32_t i = 0; i <= count; i += HSBMI_LANES) {
        floats weight = power_of_two(load(self->weights + i) - top);
        store(self->weights + i, weight);
        total += where(lane_numbers(i) <= count, weight);
    }
    floats scale = 1 / group_sum(total, HSBMI_LANES);
    for (int32_t i = 0; i <= count; i += HSBMI_LANES) {
        store(self->weights + i, load(self->weights + i) * scale);
    }
}

/* A block that the vertex doesn't meet, in proportion to its size: that of another vertex. */
INLINE int32_t draw_stranger(const hsbmi_draw_job *job, const candidates *self,
                             hsbmi_random *random)
{
    for (int32_t try = 0; try < STRANGER_TRIES; try++) {
        int32_t label = job->labels[hsbmi_random_below(random, job->layout->vertex_count)];
        if (label != HSBM_UNASSIGNED && self->sums.weights[label] == 0) {
            return label;
        }
    }
    return self->own;
}

INLINE int32_t draw_label(const hsbmi_draw_job *job, const candidates *self, hsbmi_random *random)
{
    int32_t count = self->sums.count;
    int32_t chosen = 0;
    if (job->greedy) {
        for (int32_t i = 1; i < count; i++) {
            chosen = self->weights[i] > self->weights[chosen] ? i : chosen;
        }
        return count > 0 ? self->sums.touched[chosen] : self->own;
    }
    float cut = (float)(hsbmi_random_word(random) >> 8) * 0x1p-24F;
    for (; chosen < count && (cut -= self->weights[chosen]) >= 0; chosen++) {
    }
    return chosen < count ? self->sums.touched[chosen] : draw_stranger(job, self, random);
}

/* Moves the vertex's means towards its chances, where a likelier block takes the weakest's place,
 * and clears the sums. */
INLINE void add_to_means(const hsbmi_draw_job *job, candidates *self, int64_t v)
{
    int32_t stored = job->means->stored;
    float *means = job->means->probabilities + v * stored;
    int32_t *blocks = job->means->blocks ? job->means->blocks + v * stored : NULL;
    float *chances = self->sums.weights;
    for (int32_t i = 0; i < self->sums.count; i++) {
        chances[self->sums.touched[i]] = job->novelty * self->weights[i];
    }
    float each = job->novelty * self->weights[self->sums.count] /
                 (self->strangers > 1 ? self->strangers : 1);
    int32_t weakest = 0;
    for (int32_t place = 0; place < stored; place++) {
        int32_t t = blocks ? blocks[place] : place;
        means[place] *= 1 - job->novelty;
        if (t != HSBM_UNASSIGNED) {
            means[place] += chances[t] > 0 ? chances[t] : each * job->blocks[t].count;
            chances[t] = 0;
        }
        weakest = means[place] < means[weakest] ? place : weakest;
    }
    for (int32_t i = 0; i < self->sums.count; i++) {
        int32_t t = self->sums.touched[i];
        if (blocks && chances[t] > means[weakest] + 0x1p-14F) {
            means[weakest] = chances[t];
            blocks[weakest] = t;
            for (int32_t place = 0; place < stored; place++) {
                weakest = means[place] < means[weakest] ? place : weakest;
            }
        }
        chances[t] = 0;
    }
    self->sums.count = 0;
}

/* A vertex that is sure of its label is drawn only now and then. */
INLINE bool rests(const hsbmi_draw_job *job, int64_t v, int32_t own)
{
    int32_t stored = job->means->stored;
    float mean = 0;
    for (int32_t place = 0; place < stored; place++) {
        int32_t t = job->means->blocks ? job->means->blocks[v * stored + place] : place;
        mean += t == own ? job->means->probabilities[v * stored + place] : 0;
    }
    return !job->greedy && mean > 1 - HSBMI_TOLERANCE &&
           (job->sweep + v) % HSBMI_RESTING_SWEEPS != 0;
}

DEFINE_KERNEL(hsbmi_draw)
{
    const hsbmi_draw_job job = *(hsbmi_draw_job *)argument;
    float *numbers = job.numbers + job.row_size * HSBMI_DRAW_ROWS * task.worker;
    int32_t *indices = job.indices + job.row_size * HSBMI_DRAW_ROWS * task.worker;
    candidates self = {{numbers, indices, 0},
                       numbers + job.row_size,
                       numbers + 2 * job.row_size,
                       numbers + 3 * job.row_size,
                       .blocks = indices + job.row_size};
    hsbmi_random random =
        hsbmi_random_start(job.seed, HSBMI_STREAM_GIBBS,
                           (uint64_t)job.sweep << 32 | (uint64_t)(job.first + task.begin));
    hsbmi_drawn *drawn = job.drawn + task.index;
    drawn->move_count = 0;
    heard edges = {0};
    for (int32_t v = job.first + (int32_t)task.begin; v < job.first + task.end; v++) {
        self.own = job.labels[v];
        self.degree = job.layout->degrees[v];
        if (self.degree == 0 || (job.known && job.known[v] != HSBM_UNASSIGNED) ||
            rests(&job, v, self.own)) {
            continue;
        }
        hear_hyperedges(&job, &self, &edges, v);
        if (!job.greedy) {
            hsbmi_accumulate(&self.sums, job.largest, TOUCH);
        }
        weigh_candidates(&job, &self);
        int32_t label = draw_label(&job, &self, &random);
        add_to_means(&job, &self, v);
        drawn->moves[drawn->move_count] = (hsbmi_move){v, label};
        drawn->move_count += label != self.own;
    }
}

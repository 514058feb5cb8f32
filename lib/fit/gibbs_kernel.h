/* A vertex's block, given the labels of all the others. The candidates are the
 * blocks that its hyperedges touch. All other blocks are weighed as one. */
#include "core/accumulator.h"
#include "core/random.h"
#include "core/tuning.h"
#include "fit/members_kernel.h"

enum {
    EDGES_AHEAD = 16,
    STRANGER_TRIES = 8
};

/* Marks a block as touched, and is lost beside any message. */
#define TOUCH 0x1p-40F

typedef struct {
    hsbmi_accumulator sums; /* by block: base-2 log-messages */
    /* Each block that a hyperedge touches has an entry, until its message is added to the sums.
     * Against that of an untouched block, the message is 1 + excess. */
    int32_t *blocks, entries;
    float *excesses, *shares;
    float *chances; /* of the candidates, and after them that of all other blocks */
    int32_t own;
    float degree;
    float strangers; /* the vertices of all other blocks */
} candidates;

/* Walks the hyperedges of a task's vertices ahead of the draws. */
typedef struct {
    const hsbmi_move *move, *end;
    const hsbmi_edge_ref *edge, *last;
} scout;

INLINE void scout_ahead(const hsbmi_draw_job *job, scout *ahead, int64_t count)
{
    while (count > 0 && (ahead->edge < ahead->last || ahead->move < ahead->end)) {
        if (ahead->edge == ahead->last) {
            ahead->edge = job->incidence.edges + job->incidence.offsets[ahead->move->vertex];
            ahead->last = job->incidence.edges + job->incidence.offsets[ahead->move->vertex + 1];
            hsbmi_fetch_chances(job->means, ahead->move++->vertex);
        }
        const hsbmi_block_count *members = job->members + ahead->edge++->first_pin;
        __builtin_prefetch(members);
        __builtin_prefetch(members + HSBMI_LANES - 1);
        count--;
    }
}

INLINE floats volumes_of(const hsbmi_block_state *blocks, ints t)
{
    return (floats){blocks[t[0]].volume, blocks[t[1]].volume, blocks[t[2]].volume,
                    blocks[t[3]].volume, blocks[t[4]].volume, blocks[t[5]].volume,
                    blocks[t[6]].volume, blocks[t[7]].volume};
}

/* From each block's pull on the home to its message. Products are kept over the largest, `top`. */
INLINE void hear_homes(candidates *self, hsbmi_group_law law, floats top, int32_t first)
{
    top = group_max(top, HSBMI_LANES);
    floats scales = power_of_two(where(lane_numbers(0) == 0, splat(law.homeless)) - top);
    floats unit = splat(scales[1]);
    floats homes = splat(0);
    for (int32_t i = first; i < self->entries; i += HSBMI_LANES) {
        floats product = power_of_two(load(self->excesses + i) - top) - unit;
        homes += product * load(self->shares + i);
        store(self->excesses + i, product);
    }
    floats scale = law.lift / (scales[0] + law.lift * unit + group_sum(homes, HSBMI_LANES));
    for (int32_t i = first; i < self->entries; i += HSBMI_LANES) {
        store(self->excesses + i, load(self->excesses + i) * scale);
    }
}

INLINE void hear_hyperedge(const hsbmi_draw_job *job, candidates *self, hsbmi_edge_ref edge,
                           bool urn)
{
    hsbmi_group_law law = job->laws[edge.group];
    int32_t first = self->entries;
    floats top = splat(law.homeless);
    int32_t j = 0;
    do {
        touched_blocks some = load_touched(job->members + edge.first_pin + j, law.size - j);
        ints own = some.live & (some.blocks == self->own);
        floats others = __builtin_convertvector(some.counts + own, floats);
        floats volume = volumes_of(job->blocks, some.blocks) + where(~own, splat(self->degree));
        floats pull = law.lift * job->volume / volume;
        floats excess = others * (urn ? pull : logarithm(1 + pull));
        memcpy(self->blocks + first + j, &some.blocks, sizeof some.blocks);
        store(self->excesses + first + j, excess);
        if (!urn) {
            store(self->shares + first + j, where(some.live, volume * (1 / job->volume)));
            top = larger(top, excess);
        }
        self->entries += some.live_count;
        j += HSBMI_LANES;
    } while ((j < law.size) & (first + j == self->entries));
    if (!urn) {
        hear_homes(self, law, top, first);
    }
}

INLINE void add_messages(candidates *self)
{
    for (int32_t i = 0; i < self->entries; i += HSBMI_LANES) {
        floats excess = larger(load(self->excesses + i), splat(0));
        store(self->excesses + i, logarithm(1 + excess) + TOUCH);
    }
    hsbmi_accumulator sums = self->sums;
    for (int32_t i = 0; i < self->entries; i++) {
        hsbmi_accumulate(&sums, self->blocks[i], self->excesses[i]);
    }
    self->sums.count = sums.count;
    self->entries = 0;
}

INLINE void hear_hyperedges(const hsbmi_draw_job *job, candidates *self, scout *ahead, int32_t v,
                            bool urn)
{
    for (int64_t at = job->incidence.offsets[v]; at < job->incidence.offsets[v + 1]; at++) {
        scout_ahead(job, ahead, 1);
        hear_hyperedge(job, self, job->incidence.edges[at], urn);
        if (self->entries >= HSBMI_DRAW_BUFFER) {
            add_messages(self);
        }
    }
    add_messages(self);
}

/* Turns the sums into chances, and clears them. */
INLINE void weigh_candidates(const hsbmi_draw_job *job, candidates *self)
{
    int32_t count = self->sums.count;
    float *priors = self->shares;
    double others = job->count;
    double field = job->field;
    for (int32_t i = 0; i < count; i++) {
        int32_t t = self->sums.touched[i];
        hsbmi_block_state block = job->blocks[t];
        float own = (float)(t == self->own);
        /* The volume is taken halfway between the vertex being out of the block and in it. */
        float volume = block.volume - own * self->degree;
        self->chances[i] = self->sums.weights[t] -
                           self->degree * block.field * volume / (volume + self->degree / 2);
        self->sums.weights[t] = 0;
        priors[i] = block.count - own * (float)job->counts_own;
        others -= block.count;
        field -= (double)block.count * block.field;
    }
    self->strangers = (float)others;
    priors[count] = others > 0.5 && !job->greedy ? (float)others : 0;
    self->chances[count] = others > 0.5 ? -self->degree * (float)(field / others) : 0;
    floats top = splat(HSBMI_RULED_OUT);
    for (int32_t i = 0; i <= count; i += HSBMI_LANES) {
        floats prior = where(lane_numbers(i) <= count, load(priors + i));
        floats weight =
            where(prior > 0, load(self->chances + i) + logarithm(larger(prior, splat(TOUCH))));
        weight += where(prior <= 0, splat(HSBMI_RULED_OUT));
        store(self->chances + i, weight);
        top = larger(top, weight);
    }
    top = larger(group_max(top, HSBMI_LANES), splat(HSBMI_RULED_OUT / 2));
    floats total = splat(0);
    for (int32_t i = 0; i <= count; i += HSBMI_LANES) {
        floats weight = power_of_two(load(self->chances + i) - top);
        store(self->chances + i, weight);
        total += where(lane_numbers(i) <= count, weight);
    }
    floats scale = 1 / group_sum(total, HSBMI_LANES);
    for (int32_t i = 0; i <= count; i += HSBMI_LANES) {
        store(self->chances + i, load(self->chances + i) * scale);
    }
}

/* A block that the vertex doesn't meet, in proportion to its size: that of another vertex. */
INLINE int32_t draw_stranger(const hsbmi_draw_job *job, const candidates *self,
                             hsbmi_random *random)
{
    for (int32_t try = 0; try < STRANGER_TRIES; try++) {
        int32_t label = job->labels[hsbmi_random_below(random, job->layout->vertex_count)];
        bool met = label == HSBM_UNASSIGNED;
        for (int32_t i = 0; i < self->sums.count; i++) {
            met |= self->sums.touched[i] == label;
        }
        if (!met) {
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
        float most = 0;
        for (int32_t i = 0; i < count; i++) {
            chosen = self->chances[i] > most ? i : chosen;
            most = self->chances[i] > most ? self->chances[i] : most;
        }
        return count > 0 ? self->sums.touched[chosen] : self->own;
    }
    float cut = (float)(hsbmi_random_word(random) >> 8) * 0x1p-24F;
    for (; chosen < count && (cut -= self->chances[chosen]) >= 0; chosen++) {
    }
    return chosen < count ? self->sums.touched[chosen] : draw_stranger(job, self, random);
}

/* Gives the least mean that is left. */
INLINE float replace_weakest(float *means, int32_t *blocks, int32_t stored, hsbmi_chance likelier)
{
    int32_t weakest = 0;
    for (int32_t place = 1; place < stored; place++) {
        weakest = means[place] < means[weakest] ? place : weakest;
    }
    blocks[weakest] = likelier.block;
    float least = means[weakest] = likelier.chance;
    for (int32_t place = 0; place < stored; place++) {
        least = means[place] < least ? means[place] : least;
    }
    return least;
}

/* Moves the vertex's means towards its chances, where a likelier block takes the weakest's place.
 */
INLINE void add_to_means(const hsbmi_draw_job *job, candidates *self, int64_t v, float novelty)
{
    int32_t stored = job->means->stored;
    int32_t count = self->sums.count;
    float *means = job->means->probabilities + v * stored;
    int32_t *blocks = job->means->blocks ? job->means->blocks + v * stored : NULL;
    float each = self->chances[count] / (self->strangers > 1 ? self->strangers : 1);
    int32_t listed[HSBMI_CANDIDATES];
    floats found[HSBMI_CANDIDATES] = {0};
#pragma GCC unroll 8
    for (int32_t place = 0; place < HSBMI_CANDIDATES; place++) {
        listed[place] = place >= stored ? HSBM_UNASSIGNED : blocks ? blocks[place] : place;
    }
    for (int32_t i = 0; i < count; i += HSBMI_LANES) {
        ints touched = load_first(self->sums.touched + i, count - i);
        floats chances = where(lane_numbers(i) < count, load(self->chances + i));
#pragma GCC unroll 8
        for (int32_t place = 0; place < HSBMI_CANDIDATES; place++) {
            found[place] += where(touched == listed[place], chances);
            chances = where(touched != listed[place], chances);
        }
        store(self->chances + i, novelty * chances);
    }
    float least = 1;
    for (int32_t place = 0; place < stored; place++) {
        floats chance = group_sum(found[place], HSBMI_LANES);
        float unmet = listed[place] >= 0 ? each * job->blocks[listed[place]].count : 0;
        chance += where(chance <= 0, splat(unmet));
        means[place] += novelty * (chance[0] - means[place]);
        least = means[place] < least ? means[place] : least;
    }
    for (int32_t i = 0; blocks && i < count; i += HSBMI_LANES) {
        uint32_t likelier = 0;
        for (uint32_t left = UINT32_MAX;
             (likelier = left & lane_bits(load(self->chances + i) > least + 0x1p-14F));
             left = likelier & (likelier - 1)) {
            int32_t at = i + __builtin_ctz(likelier);
            least = replace_weakest(means, blocks, stored,
                                    (hsbmi_chance){self->sums.touched[at], self->chances[at]});
        }
    }
}

/* The weight of the sweeps up to this one. Later ones count for more, so that the start is
 * forgotten, and greedy ones for nothing. */
INLINE float weight_until(int32_t sweep)
{
    float drawn = sweep < HSBMI_GREEDY_SWEEPS ? 0 : (float)(sweep - HSBMI_GREEDY_SWEEPS + 1);
    return drawn * (drawn + 1);
}

/* A draw stands for the sweeps since the last. A vertex that is sure of its label seldom moves, and
 * rests for as many sweeps as have passed. */
INLINE void record_visit(const hsbmi_draw_job *job, candidates *self, int32_t v)
{
    int32_t sweep = job->sweep;
    float novelty = job->greedy ? 1 : 1 - weight_until(job->visits[v].last) / weight_until(sweep);
    add_to_means(job, self, v, novelty);
    const float *means = job->means->probabilities + (int64_t)v * job->means->stored;
    bool sure = false;
    for (int32_t place = 0; place < job->means->stored; place++) {
        sure |= means[place] > 1 - HSBMI_TOLERANCE;
    }
    int64_t next = (sweep + 1LL) * (sure ? 2 : 1);
    job->visits[v] = (hsbmi_visits){sweep, next < INT32_MAX ? (int32_t)next : INT32_MAX};
}

DEFINE_KERNEL(hsbmi_draw)
{
    const hsbmi_draw_job job = *(hsbmi_draw_job *)argument;
    float *numbers = job.numbers + job.row_size * HSBMI_DRAW_ROWS * task.worker;
    int32_t *indices = job.indices + job.row_size * HSBMI_DRAW_ROWS * task.worker;
    candidates self = {{numbers, indices, 0},
                       .blocks = indices + job.row_size,
                       .excesses = numbers + job.row_size,
                       .shares = numbers + 2 * job.row_size,
                       .chances = numbers + 3 * job.row_size};
    hsbmi_random random =
        hsbmi_random_start(job.seed, HSBMI_STREAM_GIBBS,
                           (uint64_t)job.sweep << 32 | (uint64_t)job.batch[task.begin].vertex);
    scout ahead = {job.batch + task.begin, .end = job.batch + task.end};
    for (const hsbmi_move *move = ahead.move; move < ahead.end; move++) {
        __builtin_prefetch(job.incidence.edges + job.incidence.offsets[move->vertex]);
    }
    scout_ahead(&job, &ahead, EDGES_AHEAD);
    for (hsbmi_move *move = job.batch + task.begin; move < job.batch + task.end; move++) {
        self.own = move->from;
        self.degree = job.layout->degrees[move->vertex];
        self.sums.count = 0;
        if (job.urn) {
            hear_hyperedges(&job, &self, &ahead, move->vertex, true);
        } else {
            hear_hyperedges(&job, &self, &ahead, move->vertex, false);
        }
        if (!job.greedy) {
            hsbmi_accumulate(&self.sums, job.largest, TOUCH);
        }
        weigh_candidates(&job, &self);
        move->to = draw_label(&job, &self, &random);
        record_visit(&job, &self, move->vertex);
    }
}

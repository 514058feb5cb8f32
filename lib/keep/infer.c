/* A vertex is visited only after one of its meetings has heard something new. So belief spreads
 * from the settled vertices, and new ones that meet only each other never talk themselves into a
 * block. */
#include "keep/infer.h"

#include "core/context.h"
#include "core/tuning.h"

enum {
    NOBODY = -1,
    SEVERAL = -2,
    SEATS_A_REPORT = 1 << 12
};

/* A vertex's likeliest colours, by weights that need not sum to 1. */
typedef struct {
    int32_t count, colours[HSBMI_MOST_HEARD];
    double weights[HSBMI_MOST_HEARD], rest;
} belief;

typedef struct {
    hsbmi_news *news;
    hsbm_partition *result;
    /* The visited vertex's candidates, and by colour its log-weights. */
    int32_t *candidates, candidate_count;
    bool *is_candidate;
    double *sums;
    /* The vertices to visit in this round. */
    int32_t *visits, visit_count;
    bool *is_due;
    /* The meetings that have news, and by meeting the vertex that brought it. */
    int64_t *stirred, stirred_count;
    int32_t *bringers;
} inference;

static void add_evidence(inference *self, int32_t colour, double evidence)
{
    if (!self->is_candidate[colour]) {
        self->is_candidate[colour] = true;
        self->candidates[self->candidate_count++] = colour;
        self->sums[colour] = 0;
    }
    self->sums[colour] += evidence;
}

/* NULL if it has nothing to tell a vertex of this region. */
static hsbmi_meeting *meeting_at(const hsbmi_news *news, int64_t seat, const hsbmi_region *region)
{
    hsbmi_meeting *meeting = &news->edges[news->seats[seat].edge].meeting;
    return meeting->order && meeting->region == region ? meeting : NULL;
}

/* The vertex falls silent in its meetings, and hears them. Gives its degree in its region. */
static int64_t hear(inference *self, const hsbmi_newcomer *vertex)
{
    hsbmi_news *news = self->news;
    const hsbmi_prior *prior = &vertex->region->prior;
    self->candidate_count = 0;
    for (int32_t i = 0; i < prior->count; i++) {
        add_evidence(self, hsbmi_palette_colour(&news->hall.palette, prior->chances[i].block), 0);
    }
    int64_t degree = 0;
    for (int64_t at = vertex->first_seat; at < vertex[1].first_seat; at++) {
        degree += news->edges[news->seats[at].edge].meeting.region == vertex->region;
        hsbmi_meeting *meeting = meeting_at(news, at, vertex->region);
        if (!meeting) {
            continue;
        }
        if (news->seats[at].voice) {
            hsbmi_meeting_count(&news->hall, meeting, news->seats[at].voice, 1, -1);
        }
        hsbmi_meeting_tell(&news->hall, meeting);
        for (int32_t i = 0; i < meeting->motion_count; i++) {
            add_evidence(self, meeting->motions[i].colour, news->hall.messages[i]);
        }
    }
    return degree;
}

/* Keeps the list falling, and no longer than `most`. */
static void offer(belief *held, int32_t most, int32_t colour, double weight)
{
    if (held->count == most && weight <= held->weights[most - 1]) {
        held->rest += weight;
        return;
    }
    held->rest += held->count == most ? held->weights[--held->count] : 0;
    int32_t place = held->count++;
    for (; place > 0 && held->weights[place - 1] < weight; place--) {
        held->colours[place] = held->colours[place - 1];
        held->weights[place] = held->weights[place - 1];
    }
    held->colours[place] = colour;
    held->weights[place] = weight;
}

/* The blocks that are no candidates are weighed as one, at their mean field. */
static belief weigh(inference *self, const hsbmi_region *region, int64_t degree)
{
    const hsbmi_palette *palette = &self->news->hall.palette;
    double exposure = region->kind == HSBMI_MODEL_PAPER ? 1 : (double)degree;
    double share = region->total_share;
    double field = region->total_field;
    double top = -INFINITY;
    for (int32_t i = 0; i < self->candidate_count; i++) {
        int32_t c = self->candidates[i];
        const hsbmi_kept_block *block = &palette->model->blocks[palette->colours[c].block];
        self->sums[c] += palette->colours[c].log_share - exposure * block->field;
        self->is_candidate[c] = false;
        top = self->sums[c] > top ? self->sums[c] : top;
        share -= block->share;
        field -= block->share * block->field;
    }
    /* Less is what rounding leaves when all blocks are candidates. */
    double others = share > 0x1p-40 ? log(share) - exposure * field / share : -INFINITY;
    belief held = {.rest = exp(fmin(others - top, 64))};
    for (int32_t i = 0; i < self->candidate_count; i++) {
        int32_t c = self->candidates[i];
        offer(&held, self->result->stored, c, exp(self->sums[c] - top));
    }
    return held;
}

static hsbmi_voice voice_of(const belief *held, float least)
{
    double total = held->rest;
    for (int32_t i = 0; i < held->count; i++) {
        total += held->weights[i];
    }
    hsbmi_voice voice = {0};
    for (int32_t i = 0; i < held->count; i++) {
        voice.chances[voice.count] =
            (hsbmi_chance){held->colours[i], (float)(held->weights[i] / total)};
        voice.count += voice.chances[voice.count].chance >= least;
    }
    return voice;
}

static hsbmi_voice voice_without(hsbmi_hall *hall, const hsbmi_meeting *meeting, belief held)
{
    hsbmi_meeting_tell(hall, meeting);
    for (int32_t m = 0; m < meeting->motion_count; m++) {
        for (int32_t i = 0; i < held.count; i++) {
            if (held.colours[i] == meeting->motions[m].colour) {
                held.weights[i] *= expf(-hall->messages[m]);
            }
        }
    }
    return voice_of(&held, HSBMI_LEAST_HEARD);
}

/* The most by which a chance of `voice` exceeds that of `other`. */
static float lead_over(const hsbmi_voice *voice, const hsbmi_voice *other)
{
    float most = 0;
    for (const hsbmi_chance *one = voice->chances; one < voice->chances + voice->count; one++) {
        float lead = one->chance;
        for (int32_t i = 0; i < other->count; i++) {
            lead -= other->chances[i].block == one->block ? other->chances[i].chance : 0;
        }
        most = lead > most ? lead : most;
    }
    return most;
}

static void stir(inference *self, int64_t edge, int32_t bringer)
{
    if (self->bringers[edge] == NOBODY) {
        self->stirred[self->stirred_count++] = edge;
    }
    self->bringers[edge] = self->bringers[edge] == NOBODY ? bringer : SEVERAL;
}

static void speak(inference *self, int32_t v, const belief *held)
{
    hsbmi_news *news = self->news;
    for (int64_t at = news->vertices[v].first_seat; at < news->vertices[v + 1].first_seat; at++) {
        hsbmi_seat seat = news->seats[at];
        hsbmi_meeting *meeting = seat.voice ? meeting_at(news, at, news->vertices[v].region) : NULL;
        if (meeting) {
            hsbmi_voice said = *seat.voice;
            *seat.voice = voice_without(&news->hall, meeting, *held);
            hsbmi_meeting_count(&news->hall, meeting, seat.voice, 1, 1);
            if (fmaxf(lead_over(&said, seat.voice), lead_over(seat.voice, &said)) >
                HSBMI_TOLERANCE) {
                stir(self, seat.edge, v);
            }
        }
    }
}

static void visit(inference *self, int32_t v)
{
    const hsbmi_newcomer *vertex = &self->news->vertices[v];
    belief held = weigh(self, vertex->region, hear(self, vertex));
    speak(self, v, &held);
    hsbmi_voice answer = voice_of(&held, 0);
    for (hsbmi_chance *one = answer.chances; one < answer.chances + answer.count; one++) {
        one->block = self->news->hall.palette.colours[one->block].block;
        one->chance *= vertex->loyalty;
    }
    hsbmi_store_chances(self->result, v, HSBM_UNASSIGNED, answer.chances, answer.count);
}

/* Lists those who have yet to hear the stirred meetings, and gives whether there are any. */
static bool plan_round(inference *self)
{
    self->visit_count = 0;
    for (int64_t i = 0; i < self->stirred_count; i++) {
        const hsbmi_new_edge *edge = &self->news->edges[self->stirred[i]];
        for (const int32_t *v = edge->members; v < edge->members + edge->member_count; v++) {
            if (!self->is_due[*v] && *v != self->bringers[self->stirred[i]]) {
                self->is_due[*v] = true;
                self->visits[self->visit_count++] = *v;
            }
        }
        self->bringers[self->stirred[i]] = NOBODY;
    }
    self->stirred_count = 0;
    return self->visit_count > 0;
}

static hsbm_status run_round(hsbm_context *context, inference *self)
{
    hsbm_status status = HSBM_OK;
    for (int64_t i = 0, work = 0; i < self->visit_count && status == HSBM_OK; i++) {
        int32_t v = self->visits[i];
        self->is_due[v] = false;
        visit(self, v);
        if ((work -= self->news->vertices[v + 1].first_seat - self->news->vertices[v].first_seat) <
            0) {
            work = SEATS_A_REPORT;
            status = hsbmi_progress(context, HSBMI_ASSIGNING, (double)i / self->visit_count);
        }
    }
    return status;
}

hsbm_status hsbmi_infer(hsbmi_arena *arena, hsbmi_news *news, hsbm_partition *beliefs)
{
    int32_t colours = news->hall.palette.capacity;
    inference self = {news, .result = beliefs};
    self.candidates = hsbmi_take(arena, colours, sizeof *self.candidates);
    self.is_candidate = hsbmi_take_zeroed(arena, colours, sizeof *self.is_candidate);
    self.sums = hsbmi_take(arena, colours, sizeof *self.sums);
    self.visits = hsbmi_take(arena, beliefs->vertex_count, sizeof *self.visits);
    self.is_due = hsbmi_take_zeroed(arena, beliefs->vertex_count, sizeof *self.is_due);
    self.stirred = hsbmi_take(arena, news->edge_count, sizeof *self.stirred);
    self.bringers = hsbmi_take(arena, news->edge_count, sizeof *self.bringers);
    if (arena->failed) {
        return hsbmi_fail_memory(arena->context);
    }
    for (int32_t v = 0; v < beliefs->vertex_count; v++) {
        if (news->vertices[v].region) {
            hsbmi_store_prior(beliefs, v, news->vertices[v].region->prior,
                              news->vertices[v].loyalty);
        }
    }
    for (int64_t e = 0; e < news->edge_count; e++) {
        self.bringers[e] = NOBODY;
        if (news->edges[e].meeting.motion_count > 0) {
            stir(&self, e, SEVERAL);
        }
    }
    hsbm_status status = HSBM_OK;
    for (int32_t round = 0;
         status == HSBM_OK && plan_round(&self) && round < HSBMI_PROPAGATION_SWEEPS; round++) {
        status = run_round(arena->context, &self);
    }
    beliefs->converged = self.visit_count == 0;
    return status;
}

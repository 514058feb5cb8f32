/* A hyperedge's term in the Bethe evidence of given beliefs, under the models with a home block:
 * the least, over its members' cavities, of log Z and the beliefs' divergences from them. Iterative
 * scaling finds those cavities, which at a fixed point of propagation are its own. */
#include "fit/tally.h"

enum {
    MOST_SCALINGS = 30
};

static const double SCALING_TOLERANCE = 1e-3;
static const double LARGEST_PRODUCT = 1e200;

/* Each member's chances end with one for HSBM_UNASSIGNED, which holds what the others leave. Of a
 * block's sums, the first is a product of factors, the second the logarithm of those set aside, and
 * the third the block's odds of being the home. */
typedef struct {
    const hsbmi_tally_space *space;
    hsbmi_member_chance *end;
    int32_t size, touched;
    bool independent;
    double log_background, log_homed; /* the second with every member a stray */
    double stray, lift;               /* 1 - eta, and eta over that */
    /* Odds, as the homes' are, over exp(top). The second is of all homes, were none met. */
    double top, background, unmet, total;
} hyperedge;

/* True if some member is in doubt. */
static bool list_members(hyperedge *self, const int32_t *pins)
{
    const hsbmi_tally_space *space = self->space;
    bool doubt = false;
    self->end = space->members;
    self->touched = 0;
    self->independent = false;
    for (int32_t j = 0; j < self->size; j++) {
        hsbmi_fetch_chances(space->beliefs, hsbmi_pin_ahead(space->model->layout, pins + j));
        int32_t count = hsbmi_list_chances(space->beliefs, pins[j], space->chances);
        float rest = 1;
        for (const hsbmi_chance *one = space->chances; one < space->chances + count; one++) {
            space->touched[self->touched] = one->block;
            self->touched += space->sums[one->block].first == 0;
            space->sums[one->block].first = 1;
            *self->end++ = (hsbmi_member_chance){one->block, one->chance, one->chance};
            rest -= one->chance;
        }
        rest = rest > 0x1p-14F ? rest : 0;
        *self->end++ = (hsbmi_member_chance){HSBM_UNASSIGNED, rest, rest};
        doubt |= count + (rest > 0) > 1;
    }
    return doubt;
}

static double excess_of(const hyperedge *self, const hsbmi_member_chance *one)
{
    return one->cavity * self->lift * self->space->inverse_volumes[one->block];
}

/* The chance that a member was drawn from its block, if that is the home. */
static double drawn_chance(const hyperedge *self, const hsbmi_member_chance *one)
{
    double lift = self->lift * self->space->inverse_volumes[one->block];
    return self->independent ? one->chance * lift / (1 + lift)
                             : one->cavity * lift / (1 + one->cavity * lift);
}

/* Until scaling has converged its term is too high. Taking the members to be independent errs the
 * other way, and these cavities have that effect. */
static void take_as_independent(hyperedge *self)
{
    self->independent = true;
    for (hsbmi_member_chance *one = self->space->members; one < self->end; one++) {
        if (one->block != HSBM_UNASSIGNED) {
            double lift = self->lift * self->space->inverse_volumes[one->block];
            one->cavity = (float)(expm1(one->chance * log1p(lift)) / (lift + 1e-30));
        }
    }
}

/* Finds the odds of each home from the cavities, and gives the term. */
static double weigh_homes(hyperedge *self)
{
    const hsbmi_tally_space *space = self->space;
    double divergence = 0;
    for (const hsbmi_member_chance *one = space->members; one < self->end; one++) {
        divergence += one->chance != one->cavity && !self->independent
                          ? one->chance * logf(one->chance / one->cavity)
                          : 0;
        if (one->block != HSBM_UNASSIGNED &&
            (space->sums[one->block].first *= 1 + excess_of(self, one)) > LARGEST_PRODUCT) {
            hsbmi_block_sums *home = &space->sums[one->block];
            *home = (hsbmi_block_sums){1, home->second + log(home->first), 0};
        }
    }
    double aside = 0;
    for (int32_t i = 0; i < self->touched; i++) {
        aside = space->sums[space->touched[i]].second > aside
                    ? space->sums[space->touched[i]].second
                    : aside;
    }
    double top = self->log_homed + aside > self->log_background ? self->log_homed + aside
                                                                : self->log_background;
    if (top != self->top) {
        self->top = top;
        self->unmet = exp(self->log_homed - top);
        self->background = exp(self->log_background - top);
    }
    double unmet = self->unmet;
    self->total = self->background;
    double others = 1;
    for (int32_t i = 0; i < self->touched; i++) {
        hsbmi_block_sums *home = &space->sums[space->touched[i]];
        double scale = home->second > 0 ? exp(self->log_homed + home->second - top) : unmet;
        *home = (hsbmi_block_sums){1, 0, space->homes[space->touched[i]] * scale * home->first};
        others -= space->homes[space->touched[i]];
        self->total += home->third;
    }
    self->total += (others > 0 ? others * unmet : 0) + 1e-300;
    return top + log(self->total) + divergence;
}

/* Sets one member's cavity so that the hyperedge gives it its belief. Gives the next member. */
static hsbmi_member_chance *scale_member(hyperedge *self, hsbmi_member_chance *first)
{
    hsbmi_block_sums *sums = self->space->sums;
    double base = self->total;
    hsbmi_member_chance *last = first;
    for (; last->block != HSBM_UNASSIGNED; last++) {
        double *odds = &sums[last->block].third;
        base -= *odds;
        base += *odds /= 1 + excess_of(self, last);
    }
    base = fmax(base, fmax(1e-14 * self->total, 1e-300));
    double sum = last->chance;
    for (hsbmi_member_chance *one = first; one < last; one++) {
        one->cavity = 1;
        one->cavity =
            (float)(one->chance / (1 + sums[one->block].third / base * excess_of(self, one)));
        sum += one->cavity;
    }
    last->cavity = (float)(last->chance / sum);
    self->total = base;
    for (hsbmi_member_chance *one = first; one < last; one++) {
        one->cavity = fmaxf((float)(one->cavity / sum), 1e-30F);
        double gain = sums[one->block].third * excess_of(self, one);
        sums[one->block].third += gain;
        self->total += gain;
    }
    return last + 1;
}

static void add_edge(hyperedge *self, const int32_t *pins, hsbmi_group_tally *tally)
{
    const hsbmi_tally_space *space = self->space;
    bool doubt = list_members(self, pins);
    double term = weigh_homes(self);
    for (int32_t round = 0; doubt && round < MOST_SCALINGS; round++) {
        for (hsbmi_member_chance *next = space->members; next < self->end;) {
            next = scale_member(self, next);
        }
        double before = term;
        term = weigh_homes(self);
        doubt = fabs(before - term) > SCALING_TOLERANCE;
    }
    if (doubt) {
        take_as_independent(self);
        term = weigh_homes(self);
    }
    double scale = 1 / self->total;
    double planted = 1 - self->background * scale;
    double strays = planted * self->size;
    for (const hsbmi_member_chance *one = space->members; one < self->end; one++) {
        if (one->block != HSBM_UNASSIGNED) {
            double drawn = space->sums[one->block].third * scale * drawn_chance(self, one);
            space->copies[one->block] += drawn;
            strays -= drawn;
        }
    }
    double slope = planted * self->size - strays / self->stray;
    tally->likelihood += term;
    tally->planted += planted;
    tally->planted_square += planted * planted;
    tally->strays += strays;
    tally->purity_square += slope * slope;
    while (self->touched > 0) {
        /* The homes that no member shows go by volume, and so are alike for every pin. */
        int32_t t = space->touched[--self->touched];
        space->copies[t] -= (space->sums[t].third - space->homes[t] * self->unmet) * scale;
        space->sums[t] = (hsbmi_block_sums){0};
    }
}

void hsbmi_tally_homes(const hsbmi_tally_space *space, int32_t group, hsbmi_stride taken,
                       hsbmi_group_tally *tally)
{
    const hsbmi_model *model = space->model;
    const hsbmi_group *edges = &model->layout->groups[group];
    double rho = fmin(fmax(hsbmi_model_fidelity(model, group), 1e-300), 1 - 1e-6);
    double stray = fmax(1 - model->rates[group].purity, HSBMI_LEAST_STRAY);
    hyperedge self = {space,
                      .size = edges->size,
                      .log_background = log1p(-rho),
                      .log_homed = log(rho) + edges->size * log(stray),
                      .top = NAN,
                      .stray = stray,
                      .lift = (1 - stray) / stray};
    hsbmi_model_homes(model, edges->size, space->homes);
    for (int64_t e = taken.first; e < taken.end; e += taken.step) {
        add_edge(&self, hsbmi_group_pins(model->layout, edges, e), tally);
    }
}

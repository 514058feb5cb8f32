#include "describe/belonging.h"

enum {
    CANDIDATES = 4,
    SHARES = 8, /* a further block's share has a uniform prior, on so many points */
    SHARE_STEPS = 6
};

/* The likelihood of each clue under the blocks that are accepted so far. */
typedef struct {
    const hsbmi_norm *norm;
    const hsbmi_clue *clues;
    int32_t count, accepted;
    hsbmi_roles roles;
    float by_role[HSBMI_MOST_ROLES][HSBMI_MOST_CLUES];
    float mixed[HSBMI_MOST_CLUES];
} trial;

/* Logarithms of likelihoods, over that of the accepted blocks. */
typedef struct {
    double added;   /* the candidate is one more of the vertex's blocks */
    double instead; /* it takes the place of the last one: doubt, and not belonging */
} verdict;

/* The blocks that would explain most of what the norm doesn't. */
static void nominate(const trial *self, hsbmi_accumulator *sums, hsbmi_chance *candidates)
{
    for (int32_t i = 0; i < self->count; i++) {
        for (int place = 0; place < HSBMI_MOST_ROLES && !self->clues[i].echo; place++) {
            hsbmi_chance lift = self->clues[i].lifts[place];
            if (lift.block != self->norm->block && lift.chance > self->mixed[i] / SHARES) {
                hsbmi_accumulate(sums, lift.block, lift.chance / (lift.chance + self->mixed[i]));
            }
        }
    }
    for (; sums->count > 0; sums->count--) {
        int32_t block = sums->touched[sums->count - 1];
        hsbmi_keep_likeliest(candidates, CANDIDATES, (hsbmi_chance){block, sums->weights[block]});
        sums->weights[block] = 0;
    }
}

static float likelihood_as(const trial *self, int32_t clue, int32_t block)
{
    return hsbmi_ordinary_of(self->norm, &self->clues[clue], self->by_role[0][clue], block);
}

static verdict try_block(const trial *self, int32_t block)
{
    enum {
        SAFE_FACTORS = 8 /* whose product a double holds */
    };
    int32_t last = self->accepted - 1;
    float last_share = self->roles.of[last].chance;
    double logs[SHARES + 1] = {0};
    for (int32_t first = 0; first < self->count; first += SAFE_FACTORS) {
        double products[SHARES + 1];
        for (int point = 0; point <= SHARES; point++) {
            products[point] = 1;
        }
        for (int32_t i = first; i < first + SAFE_FACTORS && i < self->count; i++) {
            if (self->clues[i].echo) {
                continue;
            }
            double likelihood = likelihood_as(self, i, block);
            double gain = likelihood / self->mixed[i] - 1;
            for (int point = 0; point < SHARES; point++) {
                products[point] *= 1 + gain * (point + 0.5) / SHARES;
            }
            double kept = self->mixed[i] - last_share * self->by_role[last][i];
            products[SHARES] *= ((kept > 0 ? kept : 0) + last_share * likelihood) / self->mixed[i];
        }
        for (int point = 0; point <= SHARES; point++) {
            logs[point] += log(products[point]);
        }
    }
    double top = logs[0];
    for (int point = 1; point < SHARES; point++) {
        top = logs[point] > top ? logs[point] : top;
    }
    double sum = 0;
    for (int point = 0; point < SHARES; point++) {
        sum += expf((float)(logs[point] - top));
    }
    return (verdict){top + log(sum / SHARES), logs[SHARES]};
}

static void mix_roles(trial *self)
{
    for (int32_t i = 0; i < self->count; i++) {
        self->mixed[i] = 0;
        for (int32_t role = 0; role < self->accepted; role++) {
            self->mixed[i] += self->roles.of[role].chance * self->by_role[role][i];
        }
    }
}

/* EM from even shares, in which each block starts with half a hyperedge. */
static void fit_shares(trial *self, bool by_weight)
{
    for (int32_t role = 0; role < self->accepted; role++) {
        self->roles.of[role].chance = 1.0F / (float)self->accepted;
    }
    for (int step = 0; step < SHARE_STEPS; step++) {
        mix_roles(self);
        double sums[HSBMI_MOST_ROLES] = {0};
        double total = 0;
        for (int32_t role = 0; role < self->accepted; role++) {
            for (int32_t i = 0; i < self->count; i++) {
                double part = self->roles.of[role].chance * self->by_role[role][i] / self->mixed[i];
                sums[role] +=
                    (by_weight ? self->clues[i].weight + 0x1p-100 : 1) * (part + 0.5 / self->count);
            }
            total += sums[role];
        }
        for (int32_t role = 0; role < self->accepted; role++) {
            self->roles.of[role].chance = (float)(sums[role] / total);
        }
    }
    mix_roles(self);
}

static void accept_block(trial *self, int32_t block)
{
    for (int32_t i = 0; i < self->count; i++) {
        self->by_role[self->accepted][i] = likelihood_as(self, i, block);
    }
    self->roles.of[self->accepted++].block = block;
    fit_shares(self, false);
}

static double log_sum(double one, double other)
{
    return fmax(one, other) + log1p(exp(-fabs(one - other)));
}

/* Weighs one more block against none, with each candidate in the last one's place among the
 * latter. Gives the logarithm of the Bayes factor, and takes the best candidate off the list and
 * into the roles if it alone beats the odds. */
static double try_candidates(trial *self, const double *sizes, double prior,
                             hsbmi_chance *candidates)
{
    double last_size = sizes[self->roles.of[self->accepted - 1].block];
    double without = 0;
    double with = -HUGE_VAL;
    double best = -HUGE_VAL;
    hsbmi_chance *chosen = NULL;
    for (hsbmi_chance *next = candidates; next < candidates + CANDIDATES; next++) {
        if (next->chance > 0) {
            verdict found = try_block(self, next->block);
            /* A set of blocks can be drawn in any order. */
            double added = found.added + log((self->accepted + 1) * sizes[next->block]);
            without = log_sum(without, found.instead + log(sizes[next->block] / last_size));
            with = log_sum(with, added);
            chosen = added > best ? next : chosen;
            best = fmax(best, added);
        }
    }
    if (chosen && best + log(prior / (1 - prior)) > without) {
        chosen->chance = 0;
        accept_block(self, chosen->block);
    }
    return with - without;
}

float hsbmi_judge_vertex(const hsbmi_jury *jury, const hsbmi_clue *clues, int32_t count,
                         double prior, hsbmi_roles *roles)
{
    trial self;
    self.norm = &jury->norm;
    self.clues = clues;
    self.count = count;
    self.accepted = 1;
    self.roles = (hsbmi_roles){{{jury->norm.block, 1}}};
    for (int32_t i = 0; i < count; i++) {
        self.mixed[i] = self.by_role[0][i] = hsbmi_ordinary(&jury->norm, &clues[i]);
    }
    hsbmi_chance candidates[CANDIDATES] = {{0}};
    nominate(&self, jury->sums, candidates);
    double log_factor = try_candidates(&self, jury->sizes, prior, candidates);
    for (int32_t tried = 2; tried == self.accepted && tried < HSBMI_MOST_ROLES; tried++) {
        try_candidates(&self, jury->sizes, prior, candidates);
    }
    if (self.accepted > 1) {
        fit_shares(&self, true);
    }
    *roles = self.roles;
    return (float)exp(fmin(log_factor, 40));
}

/* Single updates against plain slow ones. No two hyperedges meet, so their order can't matter. */
#include <math.h>
#include <stdlib.h>

#include "fit/model.h"
#include "fit/rig.h"
#include "start/kernels.h"

static const int32_t BLOCK_COUNTS[] = {2, 3, 4, 7, 8, 13, 20, 130};

/* The kernel's floor on a block's chance of being the home. */
static const double LEAST_CHANCE = 0x1p-40;

/* The weights put them into several groups, and the kernels count each once. */
static edge_list disjoint_edges(void)
{
    enum {
        WIDEST = 400
    };
    static const int32_t plan[][2] = {{2, 300}, {3, 102}, {8, 30},    {9, 30},
                                      {16, 6},  {33, 6},  {WIDEST, 6}};
    static const double weights[] = {0.25, 1, 1.75};
    edge_list list = edge_list_new(0);
    int32_t pins[WIDEST];
    for (int i = 0; i < COUNT_OF(plan); i++) {
        for (int32_t e = 0; e < plan[i][1]; e++) {
            for (int32_t j = 0; j < plan[i][0]; j++) {
                pins[j] = list.vertex_count++;
            }
            edge_list_add(&list, (listed_edge){pins, plan[i][0], weights[e % 3]});
        }
    }
    return list;
}

/* The members of every other hyperedge lean to one block, so that it likely has a home. */
static void add_leanings(rig *self, uint64_t seed)
{
    for (int32_t e = 0; e < self->edges->count; e++) {
        listed_edge edge = edge_list_at(self->edges, e);
        for (int32_t j = 0; j < edge.size; j++) {
            for (int32_t t = 0; t < self->k; t++) {
                double bits = fixture_uniform(&seed) + 4 * (e % 2 && t == e / 2 % self->k);
                rig_add_evidence(self, edge.pins[j], t, HSBMI_LOG_UNITS * bits);
            }
        }
    }
}

/* g(t) = 1 - eta + eta * belief(t) / volume(t). */
static void member_factors(const rig *self, int32_t vertex, double *g)
{
    double total = 0;
    for (int32_t t = 0; t < self->k; t++) {
        double units = self->evidence[vertex * self->k + t] - self->field[t];
        g[t] = self->shares[t] * exp2(units / HSBMI_LOG_UNITS);
        total += g[t];
    }
    for (int32_t t = 0; t < self->k; t++) {
        g[t] = 1 - self->eta + self->eta * g[t] / total / self->volumes[t];
    }
}

/* Writes each block's chance of being the home. Gives log2 of the likelihood ratio. */
static double weigh_homes(const rig *self, listed_edge edge, double *homes)
{
    double g[RIG_MOST_K];
    for (int32_t t = 0; t < self->k; t++) {
        homes[t] = log2(self->rho * self->volumes[t]);
    }
    for (int32_t j = 0; j < edge.size; j++) {
        member_factors(self, edge.pins[j], g);
        for (int32_t t = 0; t < self->k; t++) {
            homes[t] += log2(g[t]);
        }
    }
    double ratio = log2(1 - self->rho);
    for (int32_t t = 0; t < self->k; t++) {
        ratio = fmax(ratio, homes[t]) + log2(1 + exp2(-fabs(ratio - homes[t])));
    }
    for (int32_t t = 0; t < self->k; t++) {
        homes[t] = fmax(exp2(homes[t] - ratio), LEAST_CHANCE);
    }
    return ratio;
}

typedef struct {
    double *messages; /* k a vertex */
    double homes[RIG_MOST_K], strays[RIG_MOST_K], evidence;
} slow_sweep;

static void update_slowly(const rig *self, listed_edge edge, double inertia, slow_sweep *out)
{
    double homes[RIG_MOST_K];
    double g[RIG_MOST_K];
    double ratio = weigh_homes(self, edge, homes);
    out->evidence += ratio;
    for (int32_t j = 0; j < edge.size; j++) {
        member_factors(self, edge.pins[j], g);
        double elsewhere = (1 - self->rho) * exp2(-ratio);
        for (int32_t t = 0; t < self->k; t++) {
            elsewhere += (1 - self->eta) * homes[t] / g[t];
            out->strays[t] += (1 - self->eta) * homes[t] / g[t];
            out->homes[t] += homes[t] / edge.size;
        }
        for (int32_t t = 0; t < self->k; t++) {
            double message = elsewhere + self->eta / self->volumes[t] * homes[t] / g[t];
            double *kept = &out->messages[edge.pins[j] * self->k + t];
            *kept = inertia * *kept +
                    (1 - inertia) * (HSBMI_LOG_UNITS * log2(message) - self->field[t]);
        }
    }
}

/* Each vertex's sum must be its evidence plus its one message. */
static void assert_messages(const rig *self, const double *messages, double slack)
{
    int64_t wrong = 0;
    for (int64_t e = 0; e < self->edges->count; e++) {
        listed_edge edge = edge_list_at(self->edges, e);
        for (int32_t at = 0; at < edge.size * self->k; at++) {
            int32_t vertex = edge.pins[at / self->k];
            int32_t cell = vertex * self->k + at % self->k;
            double heard = rig_sum(self, vertex, at % self->k) - self->evidence[cell];
            wrong += !(fabs(heard - messages[cell]) <= slack);
        }
    }
    ck_assert_msg(wrong == 0, "%lld messages are wrong at k = %d", (long long)wrong, self->k);
}

static void assert_tallies(const rig *self, const slow_sweep *slow)
{
    ck_assert_double_eq_tol(self->tallies[HSBMI_TALLY_EVIDENCE][0], slow->evidence, 0.05);
    for (int32_t t = 0; t < self->k; t++) {
        ck_assert_double_eq_tol(self->tallies[HSBMI_TALLY_HOMES][t], slow->homes[t],
                                1e-3 * slow->homes[t]);
        ck_assert_double_eq_tol(self->tallies[HSBMI_TALLY_STRAYS][t], slow->strays[t],
                                1e-3 * slow->strays[t]);
    }
}

START_TEST(messages_and_tallies_follow_the_rule_at_every_size_and_k)
{
    static const double rates[][2] = {{0.6, 1 - HSBMI_LEAST_STRAY}, {0.8, 0.5}};
    edge_list edges = disjoint_edges();
    for (int run = 0; run < COUNT_OF(BLOCK_COUNTS) * 2 * VARIANT_COUNT; run++) {
        int32_t k = BLOCK_COUNTS[run / 2 / VARIANT_COUNT];
        rig *self = rig_new(&edges, k, rates[run % 2][0], rates[run % 2][1]);
        double *messages = fixture_array((int64_t)edges.vertex_count * k, sizeof *messages);
        for (int sweep = 0; sweep < 2; sweep++) {
            float inertia = 0.25F * (float)sweep;
            add_leanings(self, sweep);
            slow_sweep slow = {.messages = messages};
            for (int64_t e = 0; e < edges.count; e++) {
                update_slowly(self, edge_list_at(&edges, e), inertia, &slow);
            }
            rig_propagate(self, run / 2 % VARIANT_COUNT, inertia);
            assert_messages(self, messages, 1.5);
            assert_tallies(self, &slow);
        }
        free(messages);
        rig_free(self);
    }
    edge_list_free(&edges);
}
END_TEST

static const double GAIN = 0x1p-7;
static const double LIMIT = 4500;

/* Block t is centred on the rig's field. */
static double centred(const rig *self, int32_t vertex, int32_t t)
{
    double value = self->evidence[vertex * self->k + t];
    return fabs(value) < LIMIT ? value - self->field[t] : 0;
}

static double *linear_messages(const rig *self, int32_t factor)
{
    double *messages =
        fixture_array((int64_t)self->edges->vertex_count * self->k, sizeof *messages);
    for (int64_t at = 0; at < self->edges->count * self->k; at++) {
        listed_edge edge = edge_list_at(self->edges, at / self->k);
        int32_t t = (int32_t)(at % self->k);
        double sum = 0;
        for (int32_t j = 0; j < edge.size; j++) {
            sum += centred(self, edge.pins[j], t);
        }
        for (int32_t j = 0; j < edge.size; j++) {
            messages[edge.pins[j] * self->k + t] =
                factor * GAIN * (sum - centred(self, edge.pins[j], t));
        }
    }
    return messages;
}

static float *constant_spans(rig *self, double value, int32_t copies)
{
    double values[RIG_MOST_K];
    for (int32_t t = 0; t < RIG_MOST_K; t++) {
        values[t] = value;
    }
    return rig_spans(self, values, 0, copies);
}

static void assert_survey(rig *self, int variant)
{
    int32_t span = self->store.span;
    hsbmi_survey_job job = {.store = &self->store,
                            .limits = constant_spans(self, LIMIT, 1),
                            .step = 1,
                            .moments = constant_spans(self, 0, 3)};
    rig_sweep(self, KERNEL_VARIANT(hsbmi_survey_runs, variant), &job, 0);
    double expected[3] = {0};
    for (int64_t e = 0; e < self->edges->count; e++) {
        listed_edge edge = edge_list_at(self->edges, e);
        for (int32_t at = 0; at < 3 * edge.size; at++) {
            double value = self->evidence[(edge.pins[at / 3] + 1) * self->k - 1];
            expected[at % 3] += fabs(value) < LIMIT ? pow(value, at % 3) : 0;
        }
    }
    for (int32_t power = 0; power < 3; power++) {
        double moment = 0;
        for (int32_t lane = self->k - 1; lane < span; lane += self->store.width) {
            moment += job.moments[power * span + lane];
        }
        ck_assert_double_eq_tol(moment / expected[power], 1, 1e-3);
    }
}

START_TEST(the_linear_rule_its_survey_and_its_remix_follow_their_formulas)
{
    edge_list edges = disjoint_edges();
    for (int run = 0; run < (COUNT_OF(BLOCK_COUNTS) - 1) * VARIANT_COUNT; run++) {
        int variant = run % VARIANT_COUNT;
        rig *self = rig_new(&edges, BLOCK_COUNTS[run / VARIANT_COUNT], 0, 0);
        add_leanings(self, 1);
        hsbmi_linearised_job job = {.store = &self->store,
                                    .weights = constant_spans(self, 0.5, self->layout->group_count),
                                    .gains = constant_spans(self, 2 * GAIN, 1),
                                    .centres = rig_spans(self, self->field, 0, 1),
                                    .limits = constant_spans(self, LIMIT, 1)};
        rig_sweep(self, KERNEL_VARIANT(hsbmi_linearised_runs, variant), &job, 1);
        double *messages = linear_messages(self, 1);
        assert_messages(self, messages, 0.51);
        free(messages);
        assert_survey(self, variant);

        int32_t span = self->store.span;
        float *by = constant_spans(self, 0, span);
        for (int32_t lane = 0; lane < span; lane++) {
            by[lane * span + lane] = 2;
        }
        rig_sweep(self, KERNEL_VARIANT(hsbmi_remix_runs, variant),
                  &(hsbmi_remix_job){&self->store, by}, 0);
        /* Twice each message has joined the sums, in which it already was. */
        messages = linear_messages(self, 3);
        assert_messages(self, messages, 3 * 0.51);
        free(messages);
        rig_free(self);
    }
    edge_list_free(&edges);
}
END_TEST

Suite *test_suite(void)
{
    return fixture_suite("single updates",
                         (const TTest *const[]){
                             messages_and_tallies_follow_the_rule_at_every_size_and_k,
                             the_linear_rule_its_survey_and_its_remix_follow_their_formulas, NULL});
}

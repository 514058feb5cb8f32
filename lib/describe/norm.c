#include "describe/norm.h"

enum {
    STEPS = 5
};

/* The shares of the clues that went to each part of the norm; the leaks' are in the jury's sums. */
typedef struct {
    double loyal, aimless, leaked;
} credit;

static void credit_clue(const hsbmi_clue *clue, const hsbmi_roles *roles, hsbmi_jury *jury,
                        credit *sums)
{
    const hsbmi_norm *norm = &jury->norm;
    float ordinary = hsbmi_ordinary(norm, clue);
    float mixed = roles->of[0].chance * ordinary;
    for (int role = 1; role < HSBMI_MOST_ROLES && roles->of[role].chance > 0; role++) {
        mixed +=
            roles->of[role].chance * hsbmi_ordinary_of(norm, clue, ordinary, roles->of[role].block);
    }
    float scale = roles->of[0].chance / mixed;
    sums->loyal += scale * norm->loyal * hsbmi_likelihood_for(clue, norm->block);
    sums->aimless += scale * norm->aimless;
    sums->leaked += scale * (1 - norm->loyal - norm->aimless) * clue->base;
    for (int i = 0; i < HSBMI_MOST_ROLES; i++) {
        float part = scale * clue->lifts[i].chance * norm->leaks[clue->lifts[i].block];
        if (part > 0) {
            hsbmi_accumulate(jury->sums, clue->lifts[i].block, part);
        }
    }
}

/* One step of EM. */
static void improve_norm(const hsbmi_panel *panel, hsbmi_jury *jury)
{
    credit sums = {1, 1, 0};
    const hsbmi_clue *clue = panel->clues;
    for (int32_t i = 0; i < panel->vertex_count; i++) {
        int32_t vertex = panel->vertices[i];
        for (int32_t left = hsbmi_clue_count(panel->evidence, vertex); left > 0; left--, clue++) {
            if (!clue->echo) {
                credit_clue(clue, &panel->evidence->model.roles[vertex], jury, &sums);
            }
        }
    }
    hsbmi_norm *norm = &jury->norm;
    hsbmi_accumulator *leaks = jury->sums;
    double leaking = 0;
    double total = sums.loyal + sums.aimless + sums.leaked;
    for (int32_t i = 0; i < leaks->count; i++) {
        leaking += norm->leaks[leaks->touched[i]];
        total += leaks->weights[leaks->touched[i]];
    }
    for (; leaks->count > 0; leaks->count--) {
        int32_t block = leaks->touched[leaks->count - 1];
        norm->leaks[block] =
            (float)((leaks->weights[block] + sums.leaked * norm->leaks[block] / leaking) / total);
        leaks->weights[block] = 0;
    }
    norm->loyal = (float)(sums.loyal / total);
    norm->aimless = (float)(sums.aimless / total);
}

static const hsbmi_clue *end_of_clues(const hsbmi_panel *panel)
{
    const hsbmi_clue *end = panel->clues;
    for (int32_t i = 0; i < panel->vertex_count; i++) {
        end += hsbmi_clue_count(panel->evidence, panel->vertices[i]);
    }
    return end;
}

/* EM starts with half loyal, and the rest shared between no aim and the blocks that are met. */
static void start_norm(const hsbmi_panel *panel, hsbmi_jury *jury)
{
    hsbmi_norm *norm = &jury->norm;
    hsbmi_accumulator *met = jury->sums;
    double total = 0;
    for (const hsbmi_clue *clue = panel->clues, *end = end_of_clues(panel); clue < end; clue++) {
        for (int i = 0; i < HSBMI_MOST_ROLES && !clue->echo; i++) {
            hsbmi_chance lift = clue->lifts[i];
            if (lift.block != norm->block && lift.chance > 1) {
                float part = lift.chance * (float)panel->evidence->model.volumes[lift.block];
                hsbmi_accumulate(met, lift.block, part);
                total += part;
            }
        }
    }
    norm->loyal = 0.5F;
    norm->aimless = met->count > 0 ? 0.125F : 0.5F;
    for (; met->count > 0; met->count--) {
        int32_t block = met->touched[met->count - 1];
        norm->leaks[block] = (float)(0.375 * met->weights[block] / total);
        met->weights[block] = 0;
    }
}

void hsbmi_learn_norm(const hsbmi_panel *panel, hsbmi_jury *jury)
{
    start_norm(panel, jury);
    for (int step = 0; step < STEPS; step++) {
        improve_norm(panel, jury);
    }
}

void hsbmi_forget_norm(const hsbmi_panel *panel, hsbmi_norm *norm)
{
    for (const hsbmi_clue *clue = panel->clues, *end = end_of_clues(panel); clue < end; clue++) {
        for (int i = 0; i < HSBMI_MOST_ROLES; i++) {
            norm->leaks[clue->lifts[i].block] = 0;
        }
    }
}

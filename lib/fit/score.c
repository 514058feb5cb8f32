#include "fit/score.h"

#include "core/context.h"
#include "core/tuning.h"
#include "data/params.h"
#include "fit/degrees.h"
#include "fit/initial_rates.h"
#include "fit/learn.h"
#include "fit/tally.h"

enum {
    MOST_STEPS = 30,
    /* The rates are brought near on a sample of about this many pins. */
    SAMPLE_PINS = 1 << 15
};

static bool is_counted(const hsbmi_model *model, int32_t v)
{
    return model->kind == HSBMI_MODEL_PAPER || model->layout->degrees[v] > 0;
}

static void measure_blocks(const hsbmi_problem *problem, const hsbm_partition *beliefs,
                           hsbmi_chance *chances, double *counts, double *volumes,
                           hsbmi_model *model)
{
    for (int32_t v = 0; v < beliefs->vertex_count; v++) {
        int32_t count = is_counted(model, v) ? hsbmi_list_chances(beliefs, v, chances) : 0;
        for (const hsbmi_chance *one = chances; one < chances + count; one++) {
            counts[one->block] += one->chance;
            volumes[one->block] += (double)one->chance * model->layout->degrees[v];
        }
    }
    hsbmi_model_set_blocks(model, problem->learning ? counts : model->shares, volumes);
}

/* Of the beliefs from the prior. What a belief doesn't list is spread as the prior has it. */
static double divergence(const hsbmi_problem *problem, const hsbm_partition *beliefs,
                         const hsbmi_model *model, hsbmi_chance *chances)
{
    double sum = 0;
    for (int32_t v = 0; v < beliefs->vertex_count; v++) {
        if (!is_counted(model, v) || hsbmi_is_known(problem, v)) {
            continue;
        }
        double rest = 1;
        double prior = 1;
        for (int32_t i = hsbmi_list_chances(beliefs, v, chances) - 1; i >= 0; i--) {
            double share = model->shares[chances[i].block];
            sum += chances[i].chance * logf(chances[i].chance / (float)share);
            rest -= chances[i].chance;
            prior -= share;
        }
        sum += rest > 1e-6 && prior > 1e-6 ? rest * log(rest / prior) : 0;
    }
    return sum;
}

static hsbm_status fit_rates(const hsbmi_problem *problem, hsbmi_model *model,
                             hsbmi_tallier *tallier, int64_t stride)
{
    hsbm_status status = HSBM_OK;
    bool moving = true;
    for (int32_t step = 0; moving && step < MOST_STEPS && status == HSBM_OK; step++) {
        status = hsbmi_tallier_run(tallier, stride);
        moving = status == HSBM_OK && problem->learning &&
                 hsbmi_model_learn_rates(model, tallier->tallies) >
                     HSBMI_TOLERANCE / 8 * fabs(tallier->likelihood) + 0.05;
    }
    return status;
}

hsbm_status hsbmi_score(const hsbmi_problem *problem, hsbmi_model_kind kind,
                        hsbm_partition *partition, double *likelihood)
{
    hsbm_context *context = problem->context;
    int32_t k = partition->k;
    hsbmi_arena arena = {.context = context};
    hsbmi_model model =
        hsbmi_model_make(&arena, problem->layout,
                         partition->params ? partition->params : problem->selected, k, kind);
    hsbmi_tallier tallier = hsbmi_tallier_make(&arena, &model, partition);
    hsbmi_chance *chances = hsbmi_take(&arena, partition->stored + 1LL, sizeof *chances);
    double *counts = hsbmi_take_zeroed(&arena, k, sizeof *counts);
    double *volumes = hsbmi_take_zeroed(&arena, k, sizeof *volumes);
    hsbm_status status = arena.failed ? hsbmi_fail_memory(context) : HSBM_OK;
    if (status == HSBM_OK && !partition->params) {
        status = hsbmi_model_guess(context, &model, partition->labels, problem->learning, 0);
    }
    if (status == HSBM_OK) {
        measure_blocks(problem, partition, chances, counts, volumes, &model);
    }
    int64_t stride = problem->layout->pin_count / SAMPLE_PINS;
    if (status == HSBM_OK && k > 1 && stride > 1 && !partition->params) {
        status = fit_rates(problem, &model, &tallier, stride);
    }
    if (status == HSBM_OK && k > 1) {
        status = fit_rates(problem, &model, &tallier, 1);
    }
    hsbm_params *params = NULL;
    if (status == HSBM_OK) {
        status = hsbmi_model_to_params(context, &model, &params);
    }
    if (status == HSBM_OK) {
        double cost = divergence(problem, partition, &model, chances) + hsbmi_model_cost(&model);
        cost += kind == HSBMI_MODEL_PAPER ? hsbmi_degree_evidence(&model, counts) : 0;
        partition->score = k > 1 ? tallier.likelihood - cost : 0;
        hsbm_params_free(partition->params);
        partition->params = params;
    }
    if (status == HSBM_OK && likelihood) {
        *likelihood = tallier.likelihood;
    }
    hsbmi_arena_free(&arena);
    return status;
}

hsbm_status hsbmi_score_like(const hsbmi_problem *problem, const hsbm_partition *like,
                             hsbm_partition *partition)
{
    hsbm_status status = hsbmi_params_copy(problem->context, like->params, &partition->params);
    return status == HSBM_OK ? hsbmi_score(problem, hsbmi_model_kind_of(like->params, partition->k),
                                           partition, NULL)
                             : status;
}

/* A block gains by its members that follow another, and all pins share the loss by the others. */
hsbm_status hsbmi_some_block_pays(const hsbmi_problem *problem, const hsbm_partition *partition,
                                  bool *pays)
{
    hsbmi_arena arena = {.context = problem->context};
    hsbm_partition bare = {partition->vertex_count, partition->k, .labels = partition->labels};
    hsbmi_model model = hsbmi_model_make(&arena, problem->layout, NULL, bare.k, HSBMI_MODEL_URN);
    hsbmi_tallier tallier = hsbmi_tallier_make(&arena, &model, &bare);
    hsbm_status status = arena.failed
                             ? hsbmi_fail_memory(problem->context)
                             : hsbmi_model_guess(problem->context, &model, bare.labels, true, 0);
    status = status == HSBM_OK ? hsbmi_tallier_run(&tallier, 1) : status;
    double explained = 1e-30;
    for (int32_t t = 0; t < bare.k && status == HSBM_OK; t++) {
        explained -= tallier.copies[t] * log(model.volumes[t]);
    }
    double population = hsbmi_model_population(&model);
    *pays = false;
    for (int32_t t = 0; t < bare.k && status == HSBM_OK; t++) {
        double gain = -tallier.copies[t] * log(model.volumes[t]) +
                      model.volumes[t] * (tallier.likelihood - explained);
        *pays |= gain > 0.5 * log(population) - population * model.shares[t] * log(model.shares[t]);
    }
    hsbmi_arena_free(&arena);
    return status;
}

hsbm_status hsbmi_blank_score(const hsbmi_problem *problem, int32_t k, double *blank)
{
    hsbmi_arena arena = {.context = problem->context};
    hsbmi_model model =
        hsbmi_model_make(&arena, problem->layout, problem->selected, k, HSBMI_MODEL_URN);
    *blank = k > 1 && !arena.failed ? -hsbmi_model_cost(&model) : 0;
    hsbmi_arena_free(&arena);
    return arena.failed ? hsbmi_fail_memory(problem->context) : HSBM_OK;
}

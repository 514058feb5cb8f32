#include "stages/guidance.h"

#include <math.h>

#include <hsbm/cluster.h>

#include "core/context.h"
#include "data/options.h"
#include "fit/known.h"
#include "stages/starts.h"

/* The held-out labels that only the one or only the other predicts. */
typedef struct {
    double guided, unguided;
    double excess, variance; /* of all that the unguided blocks predict, over chance */
} wins;

/* In standard errors. */
static double lead_of(wins count)
{
    return (count.guided - count.unguided) / sqrt(fmax(count.guided + count.unguided, 1));
}

/* Takes out every few labels of each block, but never its first. Gives how many. */
static int32_t hold_out(const hsbm_partition *known, int32_t fold, int32_t *seen, int32_t *labels)
{
    int32_t held = 0;
    for (int32_t v = 0; v < known->vertex_count; v++) {
        int32_t t = known->labels[v];
        int32_t rank = t == HSBM_UNASSIGNED ? 0 : seen[t]++;
        bool out = rank > 0 && (rank + t) % HSBMI_FOLDS == fold;
        labels[v] = out ? HSBM_UNASSIGNED : t;
        held += out;
    }
    return held;
}

static hsbm_status try_fold(hsbmi_problem problem, hsbmi_stage stage,
                            const hsbm_partition *unguided, int32_t fold, wins *count)
{
    const hsbm_partition *known = problem.known;
    int32_t k = known->k;
    hsbmi_arena arena = {.context = problem.context};
    int32_t *seen = hsbmi_take_zeroed(&arena, k, sizeof *seen);
    int32_t *names = hsbmi_take(&arena, unguided->k, sizeof *names);
    hsbm_options options = *stage.options;
    options.known = NULL;
    hsbm_status status = arena.failed ? hsbmi_fail_memory(problem.context)
                                      : hsbmi_partition_alloc(problem.context, known->vertex_count,
                                                              k, &options.known);
    hsbm_partition *fit = NULL;
    if (status == HSBM_OK && hold_out(known, fold, seen, options.known->labels) > 0) {
        stage.options = &options;
        problem.known = options.known;
        int32_t named = unguided->k == k ? k : HSBM_FIND_K;
        status = hsbmi_name_by_known(&problem, unguided, &named, names);
        status = status == HSBM_OK ? hsbmi_run_stages(stage, HSBMI_FROM_KNOWN_LABELS, k, NULL, &fit)
                                   : status;
    }
    double total = 0;
    for (int32_t t = 0; t < k && fit; t++) {
        total += seen[t];
    }
    for (int32_t v = 0; v < known->vertex_count && fit && status == HSBM_OK; v++) {
        int32_t t = known->labels[v];
        if (t != options.known->labels[v]) {
            double chance = seen[t] / total;
            count->excess += (names[unguided->labels[v]] == t) - chance;
            count->variance += chance * (1 - chance);
            count->guided += fit->labels[v] == t && names[unguided->labels[v]] != t;
            count->unguided += fit->labels[v] != t && names[unguided->labels[v]] == t;
        }
    }
    hsbm_partition_free(fit);
    hsbm_partition_free(options.known);
    hsbmi_arena_free(&arena);
    return status;
}

hsbm_status hsbmi_known_labels_guide(const hsbmi_problem *problem, hsbmi_stage stage,

                                     const hsbm_partition *unguided, bool *guide)
{
    wins count = {0};
    hsbm_status status = HSBM_OK;
    for (int32_t fold = 0;
         fold < HSBMI_FOLDS && fabs(lead_of(count)) < HSBMI_DECISIVE_LEAD && status == HSBM_OK;
         fold++) {
        status = try_fold(*problem, stage, unguided, fold, &count);
    }
    *guide = lead_of(count) > HSBMI_GUIDING_LEAD ||
             count.excess < HSBMI_GUIDING_LEAD * sqrt(count.variance);
    return status;
}

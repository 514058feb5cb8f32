#include "stages/starts.h"

#include <hsbm/hsbm.h>

#include "core/context.h"
#include "data/options.h"
#include "data/params.h"
#include "fit/fit.h"
#include "start/walks.h"

static hsbm_status start_from_known(const hsbmi_stage *stage, hsbm_partition **start)
{
    hsbmi_problem problem;
    hsbm_status status = hsbmi_begin(stage, &problem);
    if (status == HSBM_OK) {
        status = hsbmi_start_from_known(&problem, stage->selected->k, start);
    }
    hsbmi_leave(stage->context);
    return status;
}

static hsbm_status make_start(const hsbmi_stage *stage, hsbmi_start_kind kind,
                              hsbm_partition **start)
{
    hsbm_context *context = stage->context;
    if (kind == HSBMI_FROM_COARSENING) {
        return hsbm_coarsen(context, stage->graph, stage->selected->k, stage->options, start);
    }
    if (kind == HSBMI_FROM_KNOWN_LABELS) {
        return start_from_known(stage, start);
    }
    hsbm_matrix *matrix = NULL;
    hsbm_status status = hsbm_regularize(context, stage->graph, stage->selected, stage->split,
                                         stage->options, &matrix);
    if (status == HSBM_OK) {
        status = hsbm_spectral(context, stage->graph, stage->selected, stage->split, matrix,
                               stage->options, start);
    }
    hsbm_matrix_free(matrix);
    return status;
}

static hsbm_status select_orders(const hsbmi_stage *stage, hsbmi_start_kind kind, int32_t k,
                                 const hsbm_params *params, hsbm_params **selected)
{
    hsbm_options selecting = *stage->options;
    selecting.effort = kind == HSBMI_FROM_LEARNED_SPECTRUM ? 2 : 1;
    return hsbm_select(stage->context, stage->graph, k, params, &selecting, selected);
}

hsbm_status hsbmi_run_stages(hsbmi_stage stage, hsbmi_start_kind kind, int32_t k,
                             const hsbm_params *params, hsbm_partition **partition)
{
    hsbm_context *context = stage.context;
    bool paper = stage.options->recipe == HSBM_RECIPE_PAPER;
    hsbm_params *selected = NULL;
    hsbm_split *split = NULL;
    hsbm_partition *start = NULL;
    hsbm_partition *corrected = NULL;
    hsbm_status status = select_orders(&stage, kind, k, params, &selected);
    if (status == HSBM_OK && paper) {
        status = hsbm_split_draw(context, stage.graph, stage.options, &split);
    }
    stage.selected = selected;
    stage.split = split;
    if (status == HSBM_OK) {
        status = make_start(&stage, kind, &start);
    }
    if (status == HSBM_OK) {
        status =
            hsbm_correct(context, stage.graph, selected, split, start, stage.options, &corrected);
    }
    if (status == HSBM_OK) {
        status =
            hsbm_merge(context, stage.graph, selected, split, corrected, stage.options, partition);
    }
    if (status == HSBM_OK && paper) {
        (*partition)->converged = start->converged;
    } else if (status == HSBM_OK) {
        /* With uneven degrees, nothing else would betray blocks that the spectrum lumped. */
        (*partition)->complete &= start->converged && kind != HSBMI_FROM_COARSENING;
    }
    hsbm_partition_free(corrected);
    hsbm_partition_free(start);
    hsbm_split_free(split);
    hsbm_params_free(selected);
    return status;
}

void hsbmi_keep_best(hsbm_partition **best, hsbm_partition *other)
{
    bool blank = other && *best && !other->structure_found && !(*best)->structure_found;
    bool better =
        other && (!*best || (blank ? other->rank > (*best)->rank : other->score >= (*best)->score));
    hsbm_partition_free(better ? *best : other);
    *best = better ? other : *best;
}

/* A spectrum of many blocks costs k numbers a pin, so a few of its directions must show first. */
static hsbm_status probe_spectrum(hsbmi_stage stage, hsbmi_start_kind kind, bool *shows)
{
    hsbm_params *selected = NULL;
    hsbm_partition *start = NULL;
    hsbm_status status = select_orders(&stage, kind, HSBMI_FIRST_LANES, NULL, &selected);
    stage.selected = selected;
    status = status == HSBM_OK ? make_start(&stage, kind, &start) : status;
    *shows = start && start->converged;
    hsbm_partition_free(start);
    hsbm_params_free(selected);
    return status;
}

static bool applies(const hsbmi_problem *problem, const hsbm_options *options,
                    hsbmi_start_kind kind, int32_t k, const hsbm_params *params,
                    const hsbm_partition *best)
{
    bool dense =
        k <= (options->effort > 1 ? hsbmi_most_dense_blocks(problem) : HSBMI_MOST_DENSE_BLOCKS);
    bool spectral =
        dense && (options->effort == 1 || options->known || hsbmi_has_loops(problem->layout));
    switch (kind) {
    case HSBMI_FROM_KNOWN_LABELS:
        return dense && options->known && options->effort > 1;
    case HSBMI_FROM_LEARNED_SPECTRUM:
        return spectral && !(params && params->order_count > 0) && !(best && best->structure_found);
    default:
        return spectral || kind == HSBMI_FROM_COARSENING;
    }
}

hsbm_status hsbmi_try_starts(const hsbmi_stage *stage, int32_t k, const hsbm_params *params,
                             hsbm_partition **best, bool *done)
{
    const hsbm_options *options = stage->options;
    hsbmi_problem problem;
    hsbm_status status = hsbmi_begin(stage, &problem);
    bool guided = false;
    for (hsbmi_start_kind kind = 0; kind < HSBMI_START_COUNT && status == HSBM_OK && !*done;
         kind++) {
        hsbm_partition *fit = NULL;
        bool tried = applies(&problem, options, kind, k, params, *best);
        if (tried && (kind == HSBMI_FROM_SPECTRUM || kind == HSBMI_FROM_LEARNED_SPECTRUM) &&
            k > HSBMI_FEW_BLOCKS && options->effort > 1 && !params && !options->known) {
            status = probe_spectrum(*stage, kind, &tried);
        }
        status = tried ? hsbmi_run_stages(*stage, kind, k, params, &fit) : status;
        *done = guided || (fit && (options->effort == 1 || k == 1 ||
                                   (options->effort == 2 && hsbmi_fit_is_complete(fit))));
        if (guided && !hsbmi_fit_is_complete(fit)) {
            hsbm_partition_free(fit);
            break;
        }
        guided = kind == HSBMI_FROM_KNOWN_LABELS && fit && fit->structure_found &&
                 options->known->k == k;
        hsbmi_keep_best(best, fit);
    }
    hsbmi_leave(stage->context);
    return status;
}

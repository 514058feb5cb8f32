#include "search/assemble.h"

#include "core/context.h"
#include "core/tuning.h"
#include "data/params.h"
#include "fit/initial_rates.h"
#include "fit/posterior.h"

/* NULL for a single block. */
static const hsbm_partition *level_of(const hsbmi_found_part *found, int32_t finer)
{
    const hsbmi_levels *levels = &found->levels;
    int32_t level =
        levels->chosen + finer < levels->count ? levels->chosen + finer : levels->count - 1;
    return levels->count > 0 ? levels->partitions[level > 0 ? level : 0] : NULL;
}

static int32_t blocks_of(const hsbmi_found_part *found, int32_t finer)
{
    const hsbm_partition *own = level_of(found, finer);
    return own ? own->k : found->has_blocks;
}

static double add_scores(const hsbmi_found_part *found, int32_t count, int32_t finer)
{
    double sum = 0;
    for (int32_t c = 0; c < count; c++) {
        sum += level_of(&found[c], finer) ? level_of(&found[c], finer)->score : 0;
    }
    return sum;
}

static void copy_part(const hsbmi_part *part, const hsbm_partition *own, int32_t first_block,
                      hsbmi_chance *chances, double *sizes, hsbm_partition *level)
{
    for (int32_t i = 0; i < part->graph.vertex_count; i++) {
        int32_t label = first_block + (own ? own->labels[i] : 0);
        int32_t count = own ? hsbmi_list_chances(own, i, chances) : 0;
        bool listed = false;
        for (int32_t j = 0; j < count; j++) {
            listed |= (chances[j].block += first_block) == label;
        }
        chances[count] = (hsbmi_chance){label, own ? 0 : 1};
        hsbmi_store_chances(level, part->vertices[i], label, chances, count + !listed);
        sizes[label]++;
    }
}

/* The vertices that are still unassigned. */
static void give_prior(double *sizes, hsbmi_chance *prior, hsbm_partition *level)
{
    double total = 0;
    for (int32_t t = 0; t < level->k; t++) {
        total += sizes[t];
    }
    for (int32_t t = 0; t < level->k; t++) {
        sizes[t] /= total;
    }
    int32_t count = hsbmi_list_prior(sizes, level->k, level->stored, prior);
    for (int32_t v = 0; v < level->vertex_count; v++) {
        if (level->labels[v] == HSBM_UNASSIGNED) {
            hsbmi_store_chances(level, v, HSBM_UNASSIGNED, prior, count);
        }
    }
}

/* The level that is `finer` steps from each part's chosen one, or the nearest that it has. Empty
 * blocks are added up to `least`. */
static hsbm_status assemble_level(const hsbmi_problem *problem, const hsbmi_part *parts,
                                  const hsbmi_found_part *found, int32_t count, int32_t finer,
                                  int32_t least, hsbm_partition **level)
{
    int32_t n = problem->layout->vertex_count;
    int32_t k = 0;
    for (int32_t c = 0; c < count; c++) {
        k += blocks_of(&found[c], finer);
    }
    k = k > least ? k : least;
    /* A dense posterior stays so, unless it would be mostly copies of the prior. */
    const hsbm_partition *alone = count == 1 ? level_of(found, finer) : NULL;
    int32_t stored = alone && alone->vertex_count >= n / 2 ? alone->stored
                     : k < HSBMI_CANDIDATES                ? k
                                                           : HSBMI_CANDIDATES;
    hsbmi_arena arena = {.context = problem->context};
    double *sizes = hsbmi_take_zeroed(&arena, k, sizeof *sizes);
    hsbmi_chance *chances = hsbmi_take(&arena, k + 1LL, sizeof *chances);
    hsbm_status status =
        arena.failed ? hsbmi_fail_memory(problem->context)
                     : hsbmi_partition_alloc_posterior(problem->context, n, k, stored, level);
    for (int32_t v = 0; v < n && status == HSBM_OK; v++) {
        (*level)->labels[v] = HSBM_UNASSIGNED;
    }
    for (int32_t c = 0, first = 0; c < count && status == HSBM_OK; c++) {
        const hsbm_partition *own = level_of(&found[c], finer);
        if (found[c].has_blocks) {
            copy_part(&parts[c], own, first, chances, sizes, *level);
        }
        (*level)->converged &= !own || own->converged;
        first += blocks_of(&found[c], finer);
    }
    if (status == HSBM_OK) {
        give_prior(sizes, chances, *level);
    }
    hsbmi_arena_free(&arena);
    return status;
}

/* The rates are the largest part's if it is alone, and otherwise what the labels show. */
static hsbm_status describe(const hsbmi_problem *problem, const hsbm_partition *largest, bool alone,
                            hsbm_partition *level)
{
    hsbmi_arena arena = {.context = problem->context};
    hsbmi_model_kind kind =
        largest ? hsbmi_model_kind_of(largest->params, level->k) : HSBMI_MODEL_URN;
    bool kept = largest && alone;
    hsbmi_model model = hsbmi_model_make(
        &arena, problem->layout, kept ? largest->params : problem->selected, level->k, kind);
    hsbm_status status = arena.failed
                             ? hsbmi_fail_memory(problem->context)
                             : hsbmi_model_guess(problem->context, &model, level->labels, !kept, 0);
    model.weight_power = largest ? largest->params->weight_power : 1;
    status = status == HSBM_OK ? hsbmi_model_to_params(problem->context, &model, &level->params)
                               : status;
    hsbmi_arena_free(&arena);
    return status;
}

/* Vertices that have the prior must stay nested, so they follow a vertex of their chosen block. */
static void nest_the_prior(const hsbmi_part *parts, const hsbmi_found_part *found, int32_t count,
                           bool *placed, const hsbmi_levels *levels)
{
    const hsbm_partition *chosen = levels->partitions[levels->chosen];
    for (int32_t c = 0; c < count; c++) {
        for (int32_t i = 0; found[c].has_blocks && i < parts[c].graph.vertex_count; i++) {
            placed[parts[c].vertices[i]] = true;
        }
    }
    int32_t guide = -1;
    for (int32_t v = 0; v < chosen->vertex_count; v++) {
        for (int32_t u = 0; !placed[v] && guide < 0; u++) {
            guide = placed[u] && chosen->labels[u] == chosen->labels[v] ? u : -1;
        }
        for (int32_t l = 0; !placed[v] && l < levels->count; l++) {
            hsbm_partition *level = levels->partitions[l];
            int32_t label = level->labels[guide];
            hsbmi_chance own = {label, (float)hsbm_params_share(level->params, label)};
            if (label != level->labels[v]) {
                hsbmi_store_chances(level, v, label, &own, 1);
            }
        }
    }
}

hsbm_status hsbmi_assemble_levels(const hsbmi_problem *problem, const hsbmi_part *parts,
                                  const hsbmi_found_part *found, int32_t count, int32_t k,
                                  hsbmi_levels *levels)
{
    int32_t top = hsbmi_largest_part(parts, count);
    int32_t blocks = 0;
    int32_t owners = 0;
    int32_t coarser = 0;
    int32_t finer = 0;
    for (int32_t c = 0; c < count; c++) {
        const hsbmi_levels *own = &found[c].levels;
        blocks += blocks_of(&found[c], 0);
        owners += found[c].has_blocks;
        coarser = own->chosen > coarser ? own->chosen : coarser;
        finer = own->count - 1 - own->chosen > finer ? own->count - 1 - own->chosen : finer;
    }
    /* A block that must be filled from another's vertices would lie across the levels. */
    coarser = blocks < k                                ? 0
              : coarser < HSBMI_MOST_LEVELS - 1 - finer ? coarser
                                                        : HSBMI_MOST_LEVELS - 1 - finer;
    finer = blocks < k ? 0 : finer;
    levels->chosen = coarser;
    bool *placed =
        hsbmi_alloc_zeroed(problem->context, problem->layout->vertex_count, sizeof *placed);
    hsbm_status status = placed ? HSBM_OK : hsbmi_fail_memory(problem->context);
    for (int32_t step = -coarser; step <= finer && status == HSBM_OK; step++) {
        hsbm_partition **level = &levels->partitions[levels->count++];
        const hsbm_partition *own = level_of(&found[top], step);
        status = assemble_level(problem, parts, found, count, step, step ? 0 : k, level);
        if (status == HSBM_OK) {
            (*level)->structure_found = owners > 1 || (own && own->structure_found);
            (*level)->score =
                own && !(*level)->structure_found ? own->rank : add_scores(found, count, step);
            status = describe(problem, own, count == 1, *level);
        }
    }
    if (status == HSBM_OK) {
        nest_the_prior(parts, found, count, placed, levels);
    }
    for (int32_t l = 0; l < levels->count && status == HSBM_OK; l++) {
        status = hsbmi_posterior_finish(problem, levels->partitions[l]);
    }
    hsbmi_free(placed);
    return status;
}

/* The starts and moves that are tried for a given k. */
#include <hsbm/params.h>

#include "data/params.h"
#include "data/partition.h"
#include "infer/debug.h"
#include "infer/messages.h"
#include "stages/auto_starts.h"

enum {
    /* The eigensolver's dense work grows as k squared. */
    FEW_BLOCKS = 16
};

static const double KNOWN_HEAD_START = 0.05;

static hsbm_status try_spectra(hsbmi_search *search, int32_t k, int32_t round)
{
    hsbm_status status = hsbmi_search_start(search, HSBMI_START_BETHE, k, round);
    if (status == HSBM_OK && !hsbmi_search_is_sure(search) && !search->given &&
        search->problem.layout->pool_count > 1 && hsbmi_search_suits_spectrum(search)) {
        status = hsbmi_search_start(search, HSBMI_START_LEARNED, k, round);
    }
    return status;
}

static hsbm_status try_starts(hsbmi_search *search, int32_t k, int32_t round)
{
    bool spectra = hsbmi_messages_fit(search->problem.layout, k);
    bool first = spectra && hsbmi_search_leads_with_spectrum(search);
    bool thorough = search->stage.options->effort > 2;
    hsbm_status status = first ? try_spectra(search, k, round) : HSBM_OK;
    if (status == HSBM_OK && hsbmi_search_needs_coarsening(search, k)) {
        status = hsbmi_search_start(search, HSBMI_START_COARSE, k, round);
    }
    if (status == HSBM_OK && spectra && !first &&
        (thorough || hsbmi_search_suits_spectrum(search))) {
        status = try_spectra(search, k, round);
    }
    if (status == HSBM_OK && spectra && !hsbmi_search_is_sure(search) &&
        (thorough || (k <= FEW_BLOCKS && hsbmi_search_is_cheap(search, k))) && KNOB("NORM", 1)) {
        status = hsbmi_search_start(search, HSBMI_START_NORMALISED, k, round);
    }
    return status;
}

/* A stuck fit has two true blocks in one of its own, and so a small or empty one to spare. The move
 * merges the smallest into the rest, and splits a large one. */
static hsbm_status merge_and_split(hsbmi_search *search, int32_t k)
{
    int32_t failures = search->stage.options->effort - 1;
    hsbm_status status = HSBM_OK;
    for (int32_t move = 0, rank = 0; status == HSBM_OK && move < k * failures && rank < failures &&
                                     rank < k - 1 && search->best->score > 0;
         move++) {
        hsbmi_block_size large = search->ranked[rank];
        hsbmi_block_size small = search->ranked[k - 1];
        bool lopsided = large.size > 2.5 * small.size;
        bool worthwhile = hsbmi_search_is_cheap(search, k) || hsbmi_search_suits_spectrum(search);
        if (failures == 1 && !(lopsided && worthwhile)) {
            break;
        }
        double before = search->best->score;
        status = hsbmi_search_split(search, rank, small.block, 1 + 1e-3 * before);
        rank = search->best->score > before ? 0 : rank + 1;
    }
    return status;
}

hsbm_status hsbmi_auto_search(const hsbmi_stage *stage, bool given, hsbm_partition **partition)
{
    int32_t k = hsbm_params_k(stage->selected);
    hsbmi_search search;
    hsbm_status status = hsbmi_search_begin(stage, given, &search);
    const hsbm_partition *known = stage->options->known;
    if (status == HSBM_OK && known) {
        bool dense = hsbmi_messages_fit(search.problem.layout, k);
        status = hsbmi_search_start(&search, dense ? HSBMI_START_KNOWN : HSBMI_START_COARSE, k, 0);
    }
    /* Where the model is only roughly true, the known labels are a better guide than its score. */
    if (status == HSBM_OK && known && !search.problem.habits.tree_like && search.best->score > 0) {
        search.head_start = KNOWN_HEAD_START * search.best->score;
    }
    for (int32_t round = 0; status == HSBM_OK && round < stage->options->effort - 1; round++) {
        status = try_starts(&search, k, round);
    }
    if (status == HSBM_OK && !known && KNOB("MOVES", 1)) {
        status = merge_and_split(&search, k);
    }
    return hsbmi_search_end(&search, status, partition);
}

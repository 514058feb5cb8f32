/* The starts and moves that are tried for a given k. */
#include <hsbm/params.h>
#include <hsbm/partition.h>

#include "data/params.h"
#include "data/partition.h"
#include "infer/fit.h"
#include "infer/messages.h"
#include "stages/auto_starts.h"

enum {
    /* The eigensolver's dense work grows as k squared. */
    FEW_BLOCKS = 16
};

static const double KNOWN_HEAD_START = 0.05;
static const double LOPSIDED = 2.5;
static const double TWIN_LIKENESS = 0.5;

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
    bool spectra = k <= HSBMI_MOST_SPECTRAL_BLOCKS;
    bool first = spectra && hsbmi_search_leads_with_spectrum(search);
    bool thorough = search->stage.options->effort > 2;
    hsbm_status status = first ? try_spectra(search, k, round) : HSBM_OK;
    if (status == HSBM_OK && spectra && round == 0 && hsbmi_search_needs_degrees(search)) {
        status = hsbmi_search_start(search, HSBMI_START_DEGREES, k, round);
    }
    if (status == HSBM_OK && hsbmi_search_needs_coarsening(search, k)) {
        status = hsbmi_search_start(search, HSBMI_START_COARSE, k, round);
    }
    if (status == HSBM_OK && spectra && !first &&
        (thorough || hsbmi_search_suits_spectrum(search))) {
        status = try_spectra(search, k, round);
    }
    if (status == HSBM_OK && spectra && !hsbmi_search_is_sure(search) &&
        (thorough || (k <= FEW_BLOCKS && hsbmi_search_is_cheap(search, k)))) {
        status = hsbmi_search_start(search, HSBMI_START_NORMALISED, k, round);
    }
    return status;
}

/* A stuck fit has two true blocks in one of its own, and so a block to spare: the twin of another,
 * or a small one. Gives `freed` HSBM_UNASSIGNED if there is no sign of that. */
static hsbm_status find_spare_block(const hsbmi_search *search, hsbmi_split_move *move)
{
    int32_t k = search->best->k;
    hsbmi_twins twins;
    hsbm_status status = hsbmi_find_twins(&search->problem, search->best, &twins);
    bool lopsided = search->ranked[0].size > LOPSIDED * search->ranked[k - 1].size;
    bool worthwhile = hsbmi_search_is_cheap(search, k) || hsbmi_search_suits_spectrum(search);
    *move = (hsbmi_split_move){.freed = HSBM_UNASSIGNED, .heir = HSBM_UNASSIGNED};
    /* Near the threshold all blocks look alike, but then they are equal in size too. */
    if (twins.likeness > TWIN_LIKENESS &&
        search->ranked[0].size > 1.2 * search->ranked[k - 1].size) {
        *move = (hsbmi_split_move){.freed = twins.first, .heir = twins.second};
    } else if ((lopsided && worthwhile) || search->stage.options->effort > 2) {
        move->freed = search->ranked[k - 1].block;
    }
    return status;
}

/* Merges the spare block away and splits another, the largest first, for as long as that gains. */
static hsbm_status merge_and_split(hsbmi_search *search, int32_t k)
{
    int32_t effort = search->stage.options->effort - 1;
    int32_t patience = effort * (search->problem.habits.tree_like ? 2 : 1);
    hsbm_status status = HSBM_OK;
    for (int32_t moves = 0, rank = 0, failures = 0; status == HSBM_OK && moves < k * effort &&
                                                    rank < search->used && failures < patience &&
                                                    search->best->score > 0;) {
        hsbmi_split_move move;
        status = find_spare_block(search, &move);
        if (status != HSBM_OK || move.freed == HSBM_UNASSIGNED || !hsbmi_search_may_move(search)) {
            break;
        }
        move.divided = search->ranked[rank++].block;
        if (move.divided == move.freed || move.divided == move.heir) {
            continue;
        }

        double before = search->best->score;
        status = hsbmi_search_split(search, move, 1 + 1e-3 * before);
        bool gained = search->best->score > before;
        moves++;
        rank = gained ? 0 : rank;
        failures = gained ? 0 : failures + 1;
    }
    return status;
}

/* Known labels are start enough, if every block has a name. */
static bool needs_ladder(const hsbmi_search *search, int32_t k)
{
    const hsbmi_problem *problem = &search->problem;
    return problem->habits.wide && problem->learning && !search->given && k > 1 &&
           k <= HSBMI_MOST_LADDER_BLOCKS && hsbmi_urn_fits(problem, k) &&
           !(problem->known && problem->known->k == k && hsbmi_search_has_urn(search));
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
    if (status == HSBM_OK && needs_ladder(&search, k)) {
        status = hsbmi_search_ladder(&search, k);
    }
    bool settled = hsbmi_search_has_urn(&search);
    for (int32_t round = 0; status == HSBM_OK && !settled && round < stage->options->effort - 1;
         round++) {
        status = try_starts(&search, k, round);
    }
    if (status == HSBM_OK && !known && !settled) {
        status = merge_and_split(&search, k);
    }
    return hsbmi_search_end(&search, status, partition);
}

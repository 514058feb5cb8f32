#include "infer/finish.h"

#include "data/params.h"
#include "data/partition.h"
#include "infer/diffuse.h"
#include "infer/fit.h"
#include "infer/posterior.h"
#include "infer/summarise.h"

/* Above this purity the models differ over too few members to change the labels. */
static const double NEARLY_PURE = 0.9;

/* The two models' scores are different estimates, which can't be compared more finely. */
static const double URN_MARGIN = 0.01;

/* Members that stray from the home block may go together, which only the urn model allows for. Wide
 * hyperedges that overlap have had that model in every fit. */
static bool may_suit_urn(const hsbmi_problem *problem, const hsbm_partition *fit)
{
    return problem->learning && !problem->habits.wide && !fit->blocks && fit->score > 0 &&
           hsbmi_mean_purity(fit->params) < NEARLY_PURE;
}

hsbm_status hsbmi_challenge_by_urn(const hsbmi_problem *problem, hsbm_partition **fit)
{
    if (!may_suit_urn(problem, *fit)) {
        return HSBM_OK;
    }
    hsbmi_problem rival = *problem;
    rival.selected = (*fit)->params;
    rival.score_to_beat = (1 + URN_MARGIN) * (*fit)->score;
    hsbm_partition *urn = NULL;
    hsbm_status status = hsbmi_fit_urn(&rival, (*fit)->labels, &urn);
    if (status == HSBM_OK && urn->score > rival.score_to_beat) {
        hsbm_partition_free(*fit);
        *fit = urn;
    } else {
        hsbm_partition_free(urn);
    }
    return status;
}

/* Short loops make a fit too sure of itself, and walks from the known labels err elsewhere. */
static bool needs_walks(const hsbmi_problem *problem, const hsbm_partition *fit)
{
    return problem->known && problem->known->k == fit->k && problem->learning && !fit->blocks &&
           !problem->habits.tree_like && !fit->params->urn;
}

/* Found blocks have no identity to be right about, so the labels count as a partition. That only
 * matters where many vertices lie between blocks. */
static bool needs_summary(const hsbmi_problem *problem, const hsbm_partition *fit)
{
    return problem->finding_k && fit->score > 0 && fit->params->urn && !problem->habits.tree_like;
}

hsbm_status hsbmi_finish(const hsbmi_problem *problem, hsbm_partition **fit)
{
    const hsbmi_layout *layout = problem->layout;
    hsbm_status status = hsbmi_challenge_by_urn(problem, fit);
    if (status == HSBM_OK && layout->full.degrees != layout->distinct.degrees && (*fit)->k > 1) {
        status = hsbmi_fit_full_weights(problem, fit);
    }
    if (status == HSBM_OK && needs_walks(problem, *fit)) {
        status = hsbmi_pool_with_walks(problem, *fit);
    }
    if (status == HSBM_OK && needs_summary(problem, *fit)) {
        status = hsbmi_summarise_posterior(problem, *fit);
    }
    if (status == HSBM_OK) {
        (*fit)->structure_found = (*fit)->score > 0;
        status = hsbmi_posterior_finish(problem, *fit);
    }
    return status;
}

/* Correction under the recipe auto: from a start to a result with the same k. */
#include "data/params.h"
#include "fit/fit.h"
#include "fit/known.h"
#include "fit/posterior.h"
#include "fit/score.h"
#include "search/search.h"
#include "start/walks.h"

/* Where the paper's model doesn't hold, short loops make messages too sure of themselves, and walks
 * from the known labels err elsewhere. */
static hsbm_status heed_known(const hsbmi_problem *problem, const hsbm_hypergraph *graph,
                              hsbm_partition *fit)
{
    bool walks = problem->known->k == fit->k && problem->learning && !fit->params->urn &&
                 !fit->blocks && !hsbmi_fit_is_complete(fit);
    hsbm_status status = walks ? hsbmi_pool_with_walks(problem, fit) : HSBM_OK;
    status = status == HSBM_OK ? hsbmi_reset_unanchored(problem, graph, fit) : status;
    return status == HSBM_OK
               ? hsbmi_score(problem, hsbmi_model_kind_of(fit->params, fit->k), fit, NULL)
               : status;
}

hsbm_status hsbmi_correct(const hsbmi_problem *problem, const hsbm_hypergraph *graph, int32_t k,
                          const hsbm_partition *start, hsbm_partition **fit)
{
    hsbm_partition *agreed = NULL;
    hsbm_status status =
        problem->known ? hsbmi_agree_with_known(problem, start, k, &agreed) : HSBM_OK;
    if (status == HSBM_OK) {
        status = hsbmi_fit(problem, agreed ? agreed : start, fit);
    }
    hsbm_partition_free(agreed);
    if (status == HSBM_OK) {
        (*fit)->structure_found = (*fit)->score > 0;
        status = problem->known ? heed_known(problem, graph, *fit) : HSBM_OK;
    }
    if (status == HSBM_OK) {
        status = hsbmi_posterior_finish(problem, *fit);
    }
    return status == HSBM_OK ? hsbmi_score_components(problem, graph, *fit, true, &(*fit)->score)
                             : status;
}

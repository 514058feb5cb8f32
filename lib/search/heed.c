/* Known labels name the blocks that the hypergraph alone has shown. */
#include "core/context.h"
#include "fit/fit.h"
#include "fit/known.h"
#include "fit/posterior.h"
#include "fit/score.h"
#include "search/search.h"

static hsbm_status rename_blocks(const hsbmi_problem *problem, int32_t k, const hsbm_partition *fit,
                                 hsbm_partition **named)
{
    int32_t *names = hsbmi_alloc(problem->context, fit->k, sizeof *names);
    hsbm_status status =
        names ? hsbmi_name_by_known(problem, fit, &k, names) : hsbmi_fail_memory(problem->context);
    if (status == HSBM_OK) {
        status =
            hsbmi_partition_rename(problem->context, fit, NULL, fit->vertex_count, names, k, named);
    }
    for (int32_t v = 0; v < fit->vertex_count && status == HSBM_OK; v++) {
        if (hsbmi_is_known(problem, v)) {
            hsbmi_chance certain = {problem->known->labels[v], 1};
            hsbmi_store_chances(*named, v, certain.block, &certain, 1);
        }
    }
    hsbmi_free(names);
    return status;
}

/* A fit would pass the known labels on to their neighbours. But where the blocks are in doubt it
 * would also trade their consensus for one of the many answers, which loses more. */
hsbm_status hsbmi_heed_known(const hsbmi_problem *problem, int32_t k, const hsbm_partition *fit,
                             hsbm_partition **heeded)
{
    hsbm_partition *named = NULL;
    hsbm_status status = rename_blocks(problem, k, fit, &named);
    if (status == HSBM_OK && hsbmi_has_finer_level(fit)) {
        *heeded = hsbmi_retain(named);
        status = hsbmi_score_like(problem, fit, named);
    } else if (status == HSBM_OK) {
        status = hsbmi_refit(problem, fit, named, heeded);
    }
    hsbm_partition_free(named);
    if (status == HSBM_OK) {
        (*heeded)->structure_found = fit->structure_found || (*heeded)->score > 0;
        status = hsbmi_posterior_finish(problem, *heeded);
    }
    return status;
}

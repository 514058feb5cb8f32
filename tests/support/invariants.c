#include "support/invariants.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "data/hypergraph.h"

/* The posterior is stored in single precision. */
static const double ROUNDING = 1e-4;

typedef struct {
    int32_t n, k;
    int32_t *labels, *sizes;
    double *confidences, *probabilities;
} result;

static const char *check_labels(result r, hsbm_recipe recipe)
{
    for (int32_t vertex = 0; vertex < r.n; vertex++) {
        if (r.labels[vertex] < 0 || r.labels[vertex] >= r.k) {
            return "a label is out of range";
        }
        r.sizes[r.labels[vertex]]++;
    }
    for (int32_t block = 1; block < r.k; block++) {
        if (r.sizes[block] > r.sizes[block - 1]) {
            return "the blocks are not numbered by falling size";
        }
    }
    return recipe == HSBM_RECIPE_AUTO && r.n > 0 && r.sizes[r.k - 1] == 0 ? "a block is empty"
                                                                          : NULL;
}

static const char *check_posterior(result r, const hsbm_partition *found)
{
    double total_confidence = 0;
    for (int32_t vertex = 0; vertex < r.n; vertex++) {
        const double *row = r.probabilities + (int64_t)vertex * r.k;
        double sum = 0;
        for (int32_t block = 0; block < r.k; block++) {
            sum += row[block] >= 0 ? row[block] : NAN;
        }
        if (!(fabs(sum - 1) < ROUNDING)) {
            return "a vertex's probabilities are not a distribution";
        }
        if (r.confidences[vertex] != row[r.labels[vertex]]) {
            return "a confidence is not the label's probability";
        }
        total_confidence += r.confidences[vertex];
    }
    if (r.n > 0 &&
        !(fabs(total_confidence / r.n - hsbm_partition_expected_accuracy(found)) < ROUNDING)) {
        return "the expected accuracy is not the mean confidence";
    }
    return isfinite(hsbm_partition_score(found)) ? NULL : "the score is not finite";
}

static const char *check_params(hsbm_context *context, const hsbm_partition *found)
{
    hsbm_params *params = NULL;
    if (hsbm_partition_copy_params(context, found, &params) != HSBM_OK) {
        return "there are no parameters";
    }
    double shares = 0;
    for (int32_t block = 0; block < hsbm_partition_k(found); block++) {
        shares += hsbm_params_share(params, block);
    }
    const char *broken = fabs(shares - 1) < ROUNDING ? NULL : "the shares don't sum to 1";
    for (int32_t i = 0; i < hsbm_params_order_count(params); i++) {
        int32_t order = hsbm_params_order_at(params, i);
        double weight = hsbm_params_weight(params, order);
        if (!(weight >= 0 && weight <= 1 &&
              hsbm_params_a(params, order) >= hsbm_params_b(params, order))) {
            broken = "an order's parameters are out of range";
        }
    }
    hsbm_params_free(params);
    return broken;
}

static const char *check_nesting(hsbm_context *context, const hsbm_partition *found, result r)
{
    int32_t *coarse = calloc(r.n + 1, sizeof *coarse);
    int32_t *fine = calloc(r.n + 1, sizeof *fine);
    const char *broken = NULL;
    for (int32_t index = 0, before = 0; index < hsbm_partition_level_count(found) && !broken;
         index++) {
        hsbm_partition *level = NULL;
        if (hsbm_partition_at_level(context, found, index, &level) ||
            hsbm_partition_copy_labels(context, level, fine, r.n)) {
            broken = "a level can't be read";
        } else if (hsbm_partition_k(level) <= before) {
            broken = "a level is no finer than the last";
        } else if (index == hsbm_partition_level(found) &&
                   memcmp(fine, r.labels, r.n * sizeof *fine) != 0) {
            broken = "the result is not its own level";
        }
        before = hsbm_partition_k(level);
        int32_t *parents = calloc(before + 1, sizeof *parents);
        for (int32_t v = 0; v < r.n && !broken; v++) {
            parents[fine[v]] = parents[fine[v]] ? parents[fine[v]] : coarse[v] + 1;
            broken = parents[fine[v]] == coarse[v] + 1 ? NULL : "the levels don't nest";
            coarse[v] = fine[v];
        }
        free(parents);
        hsbm_partition_free(level);
    }
    free(coarse);
    free(fine);
    return broken;
}

const char *broken_invariant(hsbm_context *context, const hsbm_hypergraph *graph, int32_t k,
                             hsbm_recipe recipe, const hsbm_partition *found)
{
    result r = {.n = hsbm_hypergraph_vertex_count(graph), .k = hsbm_partition_k(found)};
    if (r.k < 1 || (k != HSBM_FIND_K && r.k != k)) {
        return "k is wrong";
    }
    int64_t cells = (int64_t)r.n * r.k;
    r.labels = calloc(r.n + 1, sizeof *r.labels);
    r.sizes = calloc(r.k, sizeof *r.sizes);
    r.confidences = calloc(r.n + 1, sizeof *r.confidences);
    r.probabilities = calloc(cells + 1, sizeof *r.probabilities);
    const char *broken = hsbm_partition_copy_labels(context, found, r.labels, r.n)
                             ? hsbm_context_message(context)
                             : check_labels(r, recipe);
    if (!broken && recipe == HSBM_RECIPE_AUTO) {
        broken = hsbm_partition_copy_confidences(context, found, r.confidences, r.n) ||
                         hsbm_partition_copy_probabilities(context, found, 0, r.n, r.probabilities,
                                                           cells)
                     ? hsbm_context_message(context)
                     : check_posterior(r, found);
    }
    broken = broken ? broken : check_nesting(context, found, r);
    free(r.labels);
    free(r.sizes);
    free(r.confidences);
    free(r.probabilities);
    return broken ? broken : check_params(context, found);
}

bool is_fair_refusal(const hsbm_hypergraph *graph, hsbm_recipe recipe, hsbm_status status)
{
    bool heavy = false;
    for (int64_t edge = 0; edge < graph->edge_count; edge++) {
        heavy |= hsbmi_edge_weight(graph, edge) > FLT_MAX;
    }
    return recipe == HSBM_RECIPE_PAPER &&
           (status == HSBM_ERROR_NO_PARTITION || (status == HSBM_ERROR_NUMERIC && heavy));
}

/* The paper's quantities. Unequal blocks and impure hyperedges are read as the paper's model with
 * the same mean degrees and weights. */
#include "model/theory.h"

#include <math.h>

#include "core/context.h"
#include "data/options.h"
#include "model/probability.h"

/* The order as the paper would give it: `a` may be infinite, and `log_difference` never is. */
typedef struct {
    hsbmi_order rates;
    double log_difference;
} paper_order;

static paper_order as_in_paper(const hsbm_params *params, int32_t index)
{
    hsbmi_order order = params->orders[index];
    if (!params->shares && !order.set_by_degree) {
        return (paper_order){order, log(order.a - order.b)};
    }
    double planted = hsbmi_planted_degree(&order);
    double log_difference = log(planted) + (order.order - 1) * log(params->k);
    order.b = order.degree - planted;
    order.a = order.b + exp(log_difference);
    return (paper_order){order, log_difference};
}

static hsbmi_chances chances_of(const hsbm_params *params, int32_t index, int32_t n)
{
    paper_order order = as_in_paper(params, index);
    return hsbmi_order_chances(&order.rates, order.log_difference, n);
}

static int32_t largest_order(const hsbm_params *params)
{
    return params->order_count > 0 ? params->orders[params->order_count - 1].order : 2;
}

static double detection_signal(const hsbm_params *params)
{
    double sum = 0;
    for (int32_t i = 0; i < params->order_count; i++) {
        const hsbmi_order *order = &params->orders[i];
        double weight = hsbm_params_weight(params, order->order);
        sum += (order->order - 1) * order->degree * weight * weight;
    }
    return sum;
}

double hsbmi_snr_add(hsbmi_snr_sums *sums, const hsbmi_order *order)
{
    sums->signal += (order->order - 1) * hsbmi_planted_degree(order);
    sums->noise += (order->order - 1) * order->degree;
    return sums->noise > 0 ? sums->signal * (sums->signal / sums->noise) : 0;
}

static double snr(const hsbm_params *params)
{
    hsbmi_snr_sums sums = {0, 0};
    double value = 0;
    for (int32_t i = 0; i < params->order_count; i++) {
        value = hsbmi_snr_add(&sums, &params->orders[i]);
    }
    return value;
}

static double degree_bound(const hsbm_params *params)
{
    double sum = 0;
    for (int32_t i = 0; i < params->order_count; i++) {
        sum += (params->orders[i].order - 1) * as_in_paper(params, i).rates.a;
    }
    return sum;
}

static double accuracy_constant(const hsbm_params *params, double nu)
{
    double largest = largest_order(params);
    double ratio = (pow(nu, largest - 1) - pow(1 - nu, largest - 1)) / (largest - 1);
    return ratio * ratio / 8 * (params->k == 2 ? 1 : pow(2, -2 * largest));
}

static double error_bound(const hsbm_params *params, double nu)
{
    return (params->k == 2 ? 2 : 1) * exp(-accuracy_constant(params, nu) * snr(params));
}

/* The expected entry of A for two vertices of different blocks, and what two of one block have on
 * top of that, when only a share `kept` of the vertices is there: (2.4) at 1 and (5.6) at 3/4. */
typedef struct {
    double across, excess;
} entries;

static entries expected_entries(const hsbm_params *params, int32_t n, double kept)
{
    entries sum = {0, 0};
    for (int32_t i = 0; i < params->order_count; i++) {
        int32_t others = params->orders[i].order - 2;
        hsbmi_chances chances = chances_of(params, i, n);
        sum.across += exp(chances.log_base + hsbmi_log_binomial(kept * n - 2, others));
        sum.excess +=
            exp(chances.log_excess + hsbmi_log_binomial(kept * n / params->k - 2, others));
    }
    return sum;
}

/* The chances of a red hyperedge, or of a blue one where there is no red: psi and phi of (5.26). */
static hsbmi_chances coloured(hsbmi_chances chances, bool blue)
{
    hsbmi_chances half = {chances.log_base - log(2), chances.log_excess - log(2)};
    if (blue) {
        double outside = exp(half.log_base);
        double inside = outside + exp(half.log_excess);
        half.log_base -= log1p(-outside);
        half.log_excess -= log1p(-outside) + log1p(-inside);
    }
    return half;
}

/* Midway between a vertex's expected counts in its own set and in another, for nu-correct sets of
 * `size` vertices. */
static double threshold(const hsbm_params *params, int32_t n, double nu, double size, bool blue)
{
    double sum = 0;
    for (int32_t i = 0; i < params->order_count; i++) {
        int32_t others = params->orders[i].order - 1;
        hsbmi_chances chances = coloured(chances_of(params, i, n), blue);
        double own = exp(chances.log_excess + hsbmi_log_binomial(nu * size, others));
        double other = exp(chances.log_excess + hsbmi_log_binomial((1 - nu) * size, others));
        double either = exp(chances.log_base + hsbmi_log_binomial(size, others));
        sum += others * ((own + other) / 2 + either);
    }
    return sum;
}

static double from_entries(const hsbm_params *params, int32_t n, hsbm_quantity quantity)
{
    bool bar = quantity == HSBM_QUANTITY_ALPHA_BAR || quantity == HSBM_QUANTITY_BETA_BAR;
    entries mean = expected_entries(params, n, bar ? 0.75 : 1);
    double alpha = mean.across + mean.excess;
    double block = (double)n / params->k * mean.excess - alpha;
    switch (quantity) {
    case HSBM_QUANTITY_BETA:
    case HSBM_QUANTITY_BETA_BAR:
        return mean.across;
    case HSBM_QUANTITY_EIGENVALUE_FIRST:
        return block + n * mean.across;
    case HSBM_QUANTITY_EIGENVALUE_BLOCK:
        return block;
    case HSBM_QUANTITY_EIGENVALUE_REST:
        return -alpha;
    default:
        return alpha;
    }
}

double hsbmi_quantity(const hsbm_params *params, int32_t vertex_count, double nu,
                      hsbm_quantity quantity)
{
    double half_block = vertex_count / (2.0 * params->k);
    switch (quantity) {
    case HSBM_QUANTITY_SIGNAL:
        return detection_signal(params);
    case HSBM_QUANTITY_SNR:
        return snr(params);
    case HSBM_QUANTITY_D:
        return degree_bound(params);
    case HSBM_QUANTITY_ROW_SUM_LIMIT:
        return 20.0 * largest_order(params) * degree_bound(params);
    case HSBM_QUANTITY_C:
        return accuracy_constant(params, nu);
    case HSBM_QUANTITY_RHO:
        return error_bound(params, nu);
    case HSBM_QUANTITY_GAMMA:
        return fmax(nu, 1 - params->k * error_bound(params, nu));
    case HSBM_QUANTITY_MU_CORRECT:
        return threshold(params, vertex_count, nu, half_block, false);
    case HSBM_QUANTITY_MU_MERGE:
        return threshold(params, vertex_count, nu, half_block, true);
    case HSBM_QUANTITY_MU_BINARY:
        return threshold(params, vertex_count, nu, vertex_count / 2.0, true);
    default:
        return from_entries(params, vertex_count, quantity);
    }
}

hsbm_status hsbmi_check_model_size(hsbm_context *context, const hsbm_params *params,
                                   int32_t vertex_count)
{
    hsbm_status status = hsbmi_check_blocks_fit(context, params, vertex_count);
    for (int32_t i = 0; i < params->order_count && status == HSBM_OK; i++) {
        const hsbmi_order *order = &params->orders[i];
        status = hsbmi_check_order_fits(context, order, vertex_count);
        if (status == HSBM_OK) {
            status = hsbmi_check_chances(context, order, chances_of(params, i, vertex_count),
                                         vertex_count);
        }
    }
    return status;
}

hsbm_status hsbm_theory(hsbm_context *context, const hsbm_params *params, int32_t vertex_count,
                        const hsbm_options *options, hsbm_quantity quantity, double *value)
{
    if (!context || !params || !value) {
        return hsbmi_fail_null(context, "context, params and value");
    }
    if (quantity < HSBM_QUANTITY_SIGNAL || quantity > HSBM_QUANTITY_MU_BINARY) {
        return hsbmi_fail(context, HSBM_ERROR_ARGUMENT, "there is no quantity %d", quantity);
    }
    double nu = hsbmi_options_or_defaults(options)->nu;
    bool is_bound = quantity >= HSBM_QUANTITY_C && quantity <= HSBM_QUANTITY_GAMMA;
    if (is_bound && nu * params->k <= 1) {
        return hsbmi_fail(context, HSBM_ERROR_ARGUMENT,
                          "the paper's bounds need nu above 1/k, but nu is %g and k is %d", nu,
                          params->k);
    }
    if (vertex_count != 0 || quantity >= HSBM_QUANTITY_ALPHA) {
        hsbm_status status = hsbmi_check_model_size(context, params, vertex_count);
        if (status != HSBM_OK) {
            return status;
        }
    }
    *value = hsbmi_quantity(params, vertex_count, nu, quantity);
    return HSBM_OK;
}

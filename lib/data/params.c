#include "data/params.h"

#include <float.h>
#include <math.h>
#include <string.h>

#include "core/context.h"

/* A term this many nats below the largest changes no sum of 2^31 doubles. */
static const double NEGLIGIBLE_NATS = 60;

/* The sum of share^order over the blocks. It underflows for large orders, and its log doesn't. */
typedef struct {
    double value, log;
} mass;

static mass home_mass(const hsbm_params *params, int32_t order)
{
    if (!params->shares) {
        return (mass){pow(params->k, 1.0 - order), (1.0 - order) * log(params->k)};
    }
    double largest = 0;
    for (int32_t block = 0; block < params->k; block++) {
        largest = params->shares[block] > largest ? params->shares[block] : largest;
    }
    double least = largest * exp(-NEGLIGIBLE_NATS / order);
    double sum = 0;
    for (int32_t block = 0; block < params->k; block++) {
        if (params->shares[block] >= least) {
            sum += pow(params->shares[block] / largest, order);
        }
    }
    return (mass){sum * pow(largest, order), log(sum) + order * log(largest)};
}

/* Fills in the description that the order was not set by. */
static void derive(const hsbm_params *params, hsbmi_order *entry)
{
    mass home = home_mass(params, entry->order);
    bool exact = home.value >= DBL_MIN / DBL_EPSILON;
    if (entry->set_by_degree) {
        double mu = entry->degree * entry->fidelity;
        entry->b = entry->degree * (1 - entry->fidelity);
        entry->a = entry->b + (exact ? mu / home.value : exp(log(mu) - home.log));
    } else {
        double gap = entry->a - entry->b;
        double mu = exact ? gap * home.value : exp(log(gap) + home.log);
        entry->degree = mu + entry->b;
        entry->fidelity = entry->b > 0 ? mu / entry->degree : (double)(gap > 0);
    }
}

/* The index at which `order` is listed, or belongs. */
static int32_t place_of(const hsbm_params *params, int32_t order)
{
    int32_t index = 0;
    for (int32_t step = 1 << 30; step > 0; step /= 2) {
        if (step <= params->order_count - index && params->orders[index + step - 1].order < order) {
            index += step;
        }
    }
    return index;
}

const hsbmi_order *hsbmi_params_find(const hsbm_params *params, int32_t order)
{
    if (!params) {
        return NULL;
    }
    int32_t index = place_of(params, order);
    bool listed = index < params->order_count && params->orders[index].order == order;
    return listed ? &params->orders[index] : NULL;
}

static hsbm_status store(hsbm_context *context, hsbm_params *params, hsbmi_order entry)
{
    if (entry.order < 2) {
        return hsbmi_fail(context, HSBM_ERROR_ARGUMENT, "the order is %d, but must be at least 2",
                          entry.order);
    }
    int32_t index = place_of(params, entry.order);
    if (!hsbmi_params_find(params, entry.order)) {
        hsbmi_order *orders = hsbmi_grow(context, params->orders, &params->order_capacity,
                                         params->order_count + 1, sizeof *orders);
        if (!orders) {
            return hsbmi_fail_memory(context);
        }
        memmove(orders + index + 1, orders + index,
                (size_t)(params->order_count - index) * sizeof *orders);
        params->orders = orders;
        params->order_count++;
    }
    derive(params, &entry);
    params->orders[index] = entry;
    return HSBM_OK;
}

hsbm_status hsbmi_check_k(hsbm_context *context, int32_t k)
{
    if (k < 1) {
        return hsbmi_fail(context, HSBM_ERROR_ARGUMENT, "k is %d, but must be at least 1", k);
    }
    return HSBM_OK;
}

hsbm_status hsbm_params_new(hsbm_context *context, int32_t k, hsbm_params **params)
{
    if (!context || !params) {
        return hsbmi_fail_null(context, "params");
    }
    hsbm_status status = hsbmi_check_k(context, k);
    return status == HSBM_OK
               ? hsbmi_params_copy(context, &(hsbm_params){.k = k, .weight_power = 1}, params)
               : status;
}

hsbm_status hsbmi_params_copy(hsbm_context *context, const hsbm_params *params, hsbm_params **copy)
{
    hsbm_params *made = hsbmi_duplicate(context, params, 1, sizeof *made);
    if (!made) {
        return hsbmi_fail_memory(context);
    }
    made->order_capacity = params->order_count;
    made->orders =
        hsbmi_duplicate(context, params->orders, params->order_count, sizeof *made->orders);
    if (params->shares) {
        made->shares = hsbmi_duplicate(context, params->shares, params->k, sizeof *made->shares);
    }
    if (!made->orders || (params->shares && !made->shares)) {
        hsbm_params_free(made);
        return hsbmi_fail_memory(context);
    }
    *copy = made;
    return HSBM_OK;
}

void hsbm_params_free(hsbm_params *params)
{
    if (params) {
        hsbmi_free(params->orders);
        hsbmi_free(params->shares);
        hsbmi_free(params);
    }
}

hsbm_status hsbm_params_set_order(hsbm_context *context, hsbm_params *params, int32_t order,
                                  double a, double b)
{
    if (!context || !params) {
        return hsbmi_fail_null(context, "params");
    }
    if (!isfinite(a) || !isfinite(b) || a < 0 || b < 0) {
        return hsbmi_fail(context, HSBM_ERROR_ARGUMENT,
                          "order %d has a = %g and b = %g, but both must be finite and at least 0",
                          order, a, b);
    }
    if (a < b) {
        return hsbmi_fail(context, HSBM_ERROR_ARGUMENT,
                          "order %d has a = %g below b = %g, but the model assumes a >= b", order,
                          a, b);
    }
    return store(context, params, (hsbmi_order){.order = order, .a = a, .b = b, .purity = 1});
}

hsbm_status hsbm_params_set_order_by_degree(hsbm_context *context, hsbm_params *params,
                                            int32_t order, double degree, double fidelity,
                                            double purity)
{
    if (!context || !params) {
        return hsbmi_fail_null(context, "params");
    }
    if (!isfinite(degree) || degree < 0) {
        return hsbmi_fail(context, HSBM_ERROR_ARGUMENT,
                          "order %d has degree %g, but it must be finite and at least 0", order,
                          degree);
    }
    if (!(fidelity >= 0 && fidelity <= 1 && purity >= 0 && purity <= 1)) {
        return hsbmi_fail(context, HSBM_ERROR_ARGUMENT,
                          "order %d has fidelity %g and purity %g, but both must be from 0 to 1",
                          order, fidelity, purity);
    }
    return store(context, params,
                 (hsbmi_order){.order = order,
                               .degree = degree,
                               .fidelity = fidelity,
                               .purity = purity,
                               .set_by_degree = true});
}

/* Dividing by the largest first keeps the sum finite. */
static void scale_to_one(double *shares, int32_t k)
{
    double largest = 0;
    for (int32_t block = 0; block < k; block++) {
        largest = fmax(largest, shares[block]);
    }
    int exponent = ilogb(largest);
    double sum = 0;
    for (int32_t block = 0; block < k; block++) {
        sum += scalbn(shares[block], -exponent);
    }
    for (int32_t block = 0; block < k; block++) {
        shares[block] = fmax(scalbn(shares[block], -exponent) / sum, DBL_MIN);
    }
}

hsbm_status hsbm_params_set_shares(hsbm_context *context, hsbm_params *params, const double *shares,
                                   int64_t share_count)
{
    if (!context || !params || !shares) {
        return hsbmi_fail_null(context, "params and shares");
    }
    hsbm_status status = hsbmi_check_array(context, "shares", shares, share_count, params->k);
    if (status != HSBM_OK) {
        return status;
    }
    bool equal = true;
    for (int32_t block = 0; block < params->k; block++) {
        if (!isfinite(shares[block]) || shares[block] <= 0) {
            return hsbmi_fail(context, HSBM_ERROR_ARGUMENT,
                              "block %d has share %g, but it must be finite and above 0", block,
                              shares[block]);
        }
        equal = equal && shares[block] == shares[0];
    }
    double *scaled = NULL;
    if (!equal) {
        scaled = hsbmi_duplicate(context, shares, params->k, sizeof *scaled);
        if (!scaled) {
            return hsbmi_fail_memory(context);
        }
        scale_to_one(scaled, params->k);
    }
    hsbmi_free(params->shares);
    params->shares = scaled;
    for (int32_t index = 0; index < params->order_count; index++) {
        derive(params, &params->orders[index]);
    }
    return HSBM_OK;
}

int32_t hsbm_params_k(const hsbm_params *params)
{
    return params ? params->k : 0;
}

int32_t hsbm_params_order_count(const hsbm_params *params)
{
    return params ? params->order_count : 0;
}

int32_t hsbm_params_order_at(const hsbm_params *params, int32_t index)
{
    return params && index >= 0 && index < params->order_count ? params->orders[index].order : 0;
}

static hsbmi_order order_or_nans(const hsbm_params *params, int32_t order)
{
    const hsbmi_order *entry = hsbmi_params_find(params, order);
    return entry ? *entry : (hsbmi_order){order, NAN, NAN, NAN, NAN, NAN, false};
}

double hsbm_params_a(const hsbm_params *params, int32_t order)
{
    return order_or_nans(params, order).a;
}

double hsbm_params_b(const hsbm_params *params, int32_t order)
{
    return order_or_nans(params, order).b;
}

double hsbm_params_degree(const hsbm_params *params, int32_t order)
{
    return order_or_nans(params, order).degree;
}

double hsbm_params_fidelity(const hsbm_params *params, int32_t order)
{
    return order_or_nans(params, order).fidelity;
}

double hsbm_params_purity(const hsbm_params *params, int32_t order)
{
    return order_or_nans(params, order).purity;
}

double hsbm_params_weight(const hsbm_params *params, int32_t order)
{
    const hsbmi_order *entry = hsbmi_params_find(params, order);
    return entry ? entry->fidelity * entry->purity * entry->purity : 0;
}

double hsbm_params_share(const hsbm_params *params, int32_t block)
{
    if (!params || block < 0 || block >= params->k) {
        return NAN;
    }
    return params->shares ? params->shares[block] : 1.0 / params->k;
}

int32_t hsbm_params_degree_corrected(const hsbm_params *params)
{
    return params && params->degree_corrected;
}

int32_t hsbm_params_urn(const hsbm_params *params)
{
    return params && params->urn;
}

double hsbm_params_weight_power(const hsbm_params *params)
{
    return params ? params->weight_power : NAN;
}

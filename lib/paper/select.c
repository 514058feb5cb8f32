/* Algorithm 1: the subset of orders with the best SNR.
 *
 * The SNR of a subset is (sum of signals)^2 / (sum of noises). That is convex, so its best subset
 * is a corner of the polygon of all sums, and the corners are the prefixes by falling signal over
 * noise. No other of the 2^(M - 1) subsets needs trying. */
#include <stdlib.h>

#include "core/context.h"
#include "model/theory.h"
#include "paper/paper.h"

static int by_rising_order(const void *left, const void *right)
{
    int32_t first = ((const hsbmi_order *)left)->order;
    int32_t second = ((const hsbmi_order *)right)->order;
    return (first > second) - (first < second);
}

static double signal_share(const hsbmi_order *order)
{
    return order->degree > 0 ? hsbmi_planted_degree(order) / order->degree : 0;
}

static int by_falling_signal_share(const void *left, const void *right)
{
    double first = signal_share(left);
    double second = signal_share(right);
    return first != second ? (first < second) - (first > second) : by_rising_order(left, right);
}

/* The length of the shortest prefix with the best SNR, or all if none has any. */
static int32_t best_prefix(const hsbmi_order *orders, int32_t count)
{
    hsbmi_snr_sums sums = {0, 0};
    double best = 0;
    int32_t length = count;
    for (int32_t i = 0; i < count; i++) {
        double snr = hsbmi_snr_add(&sums, &orders[i]);
        if (snr > best) {
            best = snr;
            length = i + 1;
        }
    }
    return length;
}

hsbm_status hsbmi_paper_select(hsbm_context *context, const hsbm_params *params,
                               hsbm_params **selected)
{
    hsbm_params *kept = NULL;
    hsbm_status status = hsbmi_params_copy(context, params, &kept);
    if (status != HSBM_OK) {
        return status;
    }
    if (kept->order_count > 0) {
        qsort(kept->orders, (size_t)kept->order_count, sizeof(hsbmi_order),
              by_falling_signal_share);
        kept->order_count = best_prefix(kept->orders, kept->order_count);
        qsort(kept->orders, (size_t)kept->order_count, sizeof(hsbmi_order), by_rising_order);
    }
    *selected = kept;
    return HSBM_OK;
}

hsbm_status hsbm_theory_select(hsbm_context *context, const hsbm_params *params,
                               hsbm_params **selected)
{
    if (!context || !params || !selected) {
        return hsbmi_fail_null(context, "context, params and selected");
    }
    return hsbmi_paper_select(context, params, selected);
}

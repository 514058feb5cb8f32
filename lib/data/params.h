/* The parameters' insides. */
#ifndef HSBMI_DATA_PARAMS_H
#define HSBMI_DATA_PARAMS_H

#include <stdbool.h>

#include <hsbm/params.h>

/* Both descriptions are kept current. `a` may be infinite. */
typedef struct {
    int32_t order;
    double a, b;
    double degree, fidelity, purity;
    bool set_by_degree;
} hsbmi_order;

struct hsbm_params {
    int32_t k;
    int32_t order_count;
    int64_t order_capacity;
    hsbmi_order *orders; /* rising */
    double *shares;      /* NULL for equal blocks */
    double weight_power;
    bool degree_corrected, urn;
    bool fitted; /* to a whole hypergraph, so an order is missing by chance and not by choice */
};

/* Refuses a number of blocks below 1. */
hsbm_status hsbmi_check_k(hsbm_context *context, int32_t k);

/* NULL if the order isn't listed. */
const hsbmi_order *hsbmi_params_find(const hsbm_params *params, int32_t order);

hsbm_status hsbmi_params_copy(hsbm_context *context, const hsbm_params *params, hsbm_params **copy);

#endif

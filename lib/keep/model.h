/* The insides of a model that a host keeps. */
#ifndef HSBMI_KEEP_MODEL_H
#define HSBMI_KEEP_MODEL_H

#include <hsbm/model.h>

#include "data/partition.h"
#include "fit/model.h"

/* Assigning reads at most so many blocks of a vertex, which frees its time from k. */
enum {
    HSBMI_MOST_HEARD = 8
};

/* What a vertex is to new hyperedges. The numbers are those of the file. */
typedef enum {
    HSBMI_ROLE_SETTLED, /* it keeps its belief, and informs the others */
    HSBMI_ROLE_OPEN,    /* the fit knew nothing of it, so it is as a new one */
    HSBMI_ROLE_HUB,     /* the fit left it out of its hyperedges */
    HSBMI_ROLE_COUNT
} hsbmi_role;

/* The rates of one size at the typical weight, as in hsbmi_rates. Under the paper's model a block
 * is the home with chance volume^size / exp(log_mass). */
typedef struct {
    int32_t size;
    double fidelity, purity, log_mass;
} hsbmi_kept_order;

/* The share is 0 for a block with no vertex. The field is on each vertex under the paper's model,
 * and on each pin under the others. */
typedef struct {
    double share, volume, field;
} hsbmi_kept_block;

struct hsbm_model {
    hsbm_partition *partition;
    hsbmi_model_kind kind;
    double typical_weight;
    int32_t order_count;
    hsbmi_kept_order *orders; /* rising */
    hsbmi_kept_block *blocks;
    uint8_t *roles;
    /* The rest follows from the above, by hsbmi_kept_finish. */
    hsbm_partition *beliefs; /* a posterior that stores at most HSBMI_MOST_HEARD blocks */
    hsbmi_chance prior[HSBMI_MOST_HEARD];
    int32_t prior_count;
    double total_share, total_field; /* the second is weighted by the shares */
};

/* Takes the partition, also on failure. The arrays are left unset. */
hsbm_status hsbmi_kept_alloc(hsbm_context *context, hsbm_partition *partition, int32_t order_count,
                             hsbm_model **model);

/* Ends the making of `made`, which has come as far as `status` says: hands it over or frees it. */
hsbm_status hsbmi_kept_finish(hsbm_context *context, hsbm_status status, hsbm_model *made,
                              hsbm_model **model);

/* The order that is nearest to this size in ratio, or NULL if there is none. */
const hsbmi_kept_order *hsbmi_kept_order_near(const hsbm_model *model, int32_t size);

#endif

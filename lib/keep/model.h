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

/* Nor does it read a smaller chance, as hsbmi_list_chances lists none. */
#define HSBMI_LEAST_HEARD 0x1p-14F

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

/* The likeliest blocks, by falling share. */
typedef struct {
    int32_t count;
    hsbmi_chance chances[HSBMI_MOST_HEARD];
} hsbmi_prior;

/* Blocks that hyperedges link, such as those of one component, and the laws that hold among them.
 */
typedef struct {
    hsbmi_model_kind kind;
    double typical_weight, weight_power;
    int32_t order_count;
    hsbmi_kept_order *orders; /* rising */
    /* These follow from its blocks. The field's total is weighted by the shares. */
    hsbmi_prior prior;
    double total_share, total_field;
} hsbmi_region;

/* The share and the volume are of its region, and the share is 0 if it has no vertex. The field is
 * on each vertex under the paper's model, and on each pin under the others. */
typedef struct {
    int32_t region;
    double share, volume, field;
} hsbmi_kept_block;

struct hsbm_model {
    hsbm_partition *partition;
    int32_t region_count;
    hsbmi_region *regions;
    hsbmi_kept_block *blocks;
    uint8_t *roles;
    /* These follow from the above. */
    hsbm_partition *beliefs; /* a posterior that stores at most HSBMI_MOST_HEARD blocks */
    hsbmi_prior prior;
};

#define HSBMI_PREPARING "preparing the model"

/* Takes the partition, also on failure. The blocks and the roles are left unset. */
hsbm_status hsbmi_kept_alloc(hsbm_context *context, hsbm_partition *partition, hsbm_model **model);

/* They come zeroed. */
hsbm_status hsbmi_kept_alloc_regions(hsbm_context *context, int32_t count, hsbm_model *model);

/* Ends the making of `made`, which has come as far as `status` says: works out what follows, and
 * hands it over or frees it. */
hsbm_status hsbmi_kept_finish(hsbm_context *context, hsbm_status status, hsbm_model *made,
                              hsbm_model **model);

/* The order that is nearest to this size in ratio, or NULL if there is none. */
const hsbmi_kept_order *hsbmi_order_near(const hsbmi_region *region, int32_t size);

/* Gives a vertex the prior, if it is in the prior's blocks with chance `scale`. */
void hsbmi_store_prior(hsbm_partition *partition, int32_t vertex, hsbmi_prior prior, float scale);

#endif

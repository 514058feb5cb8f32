/* The model of home blocks, fitted to vertices whose blocks are given. It owes nothing to the fit
 * that made the partition, so it serves bare labels and every recipe alike. */
#ifndef HSBMI_DESCRIBE_HOMES_H
#define HSBMI_DESCRIBE_HOMES_H

#include "describe/description.h"
#include "layout/layout.h"

enum {
    HSBMI_MOST_ROLES = 4,
    HSBMI_SIZE_CLASSES = 35
};

/* The blocks for which a vertex acts, and how often. Unused places come last, with chance 0. What
 * the chances leave of 1 is spread over all blocks, and so tells nothing. */
typedef struct {
    hsbmi_chance of[HSBMI_MOST_ROLES];
} hsbmi_roles;

typedef struct {
    double fidelity, purity;
} hsbmi_home_rates;

/* A block that some member of a hyperedge acts for. */
typedef struct {
    int32_t block;
    float members; /* how many */
    double chance; /* of being the home, and having drawn the members */
    double drawn;  /* how many of them it then drew */
} hsbmi_home;

/* One worker's room, which holds the last hyperedge that it weighed. */
typedef struct {
    _Alignas(64) hsbmi_home *homes;
    int32_t *places; /* by block: one more than its index in `homes`; 0 between uses */
    int32_t count;
    double background; /* the chance of having no home */
    double unmet;      /* times a block's volume: its chance if no member acted for it */
} hsbmi_weighing;

typedef struct {
    hsbmi_layout *layout;
    int32_t k;
    hsbmi_roles *roles;
    double *volumes; /* each block's share of the pins, above 0 */
    hsbmi_home_rates rates[HSBMI_SIZE_CLASSES];
    hsbmi_weighing *weighings; /* by worker */
} hsbmi_home_model;

/* The roles are the posterior's likeliest blocks `with_doubt`, and else the labels. The arrays
 * belong to `arena`. The caller frees the layout, also on failure. */
hsbm_status hsbmi_home_model_make(hsbmi_arena *arena, const hsbm_hypergraph *graph,
                                  const hsbm_partition *partition, bool with_doubt,
                                  hsbmi_home_model *model);

/* Moves the volumes and the rates to what the roles imply. */
hsbm_status hsbmi_home_model_fit(hsbm_context *context, hsbmi_home_model *model);

void hsbmi_weigh_homes(const hsbmi_home_model *model, const int32_t *pins, int32_t size,
                       hsbmi_weighing *weighing);

/* Sizes up to 8 have their own rates, and the others those of their octave. */
static inline int32_t hsbmi_size_class(int32_t size)
{
    return size <= 2 ? 0 : size <= 8 ? size - 2 : 35 - __builtin_clz((uint32_t)size - 1);
}

/* Puts `offer` into a list of `count` by falling chance, unless it is below them all. */
static inline void hsbmi_keep_likeliest(hsbmi_chance *list, int32_t count, hsbmi_chance offer)
{
    for (int32_t place = count - 1; place >= 0 && list[place].chance < offer.chance; place--) {
        if (place + 1 < count) {
            list[place + 1] = list[place];
        }
        list[place] = offer;
    }
}

#endif

/* What the hyperedges say of a model, given beliefs that stay as they are. */
#ifndef HSBMI_FIT_TALLY_H
#define HSBMI_FIT_TALLY_H

#include "data/partition.h"
#include "fit/model.h"

/* A block that some member of the hyperedge in hand may be in. */
typedef struct {
    double first, second, third;
} hsbmi_block_sums;

/* A member's chance of a block, and what that would be without the hyperedge. */
typedef struct {
    int32_t block;
    float chance, cavity;
} hsbmi_member_chance;

/* What one task has for one group's hyperedges. The sums are by block, and 0 between hyperedges. */
typedef struct {
    const hsbmi_model *model;
    const hsbm_partition *beliefs;
    const double *inverse_volumes;
    hsbmi_block_sums *sums;
    int32_t *touched;
    hsbmi_chance *chances;
    hsbmi_member_chance *members; /* for the models with a home block */
    double *homes;                /* the same: each block's chance of being one */
    double *copies;               /* by block: the members that followed another into it */
} hsbmi_tally_space;

/* Every `step`th hyperedge of [first, end) in a group. */
typedef struct {
    int64_t first, end, step;
} hsbmi_stride;

/* Each fills the tally from those hyperedges. */
void hsbmi_tally_urn(const hsbmi_tally_space *space, int32_t group, hsbmi_stride taken,
                     hsbmi_group_tally *tally);
void hsbmi_tally_homes(const hsbmi_tally_space *space, int32_t group, hsbmi_stride taken,
                       hsbmi_group_tally *tally);

typedef struct {
    hsbm_context *context;
    const hsbmi_model *model;
    int64_t slice_count, copy_stride, step;
    hsbmi_tally_space *spaces; /* by worker */
    double *inverse_volumes;
    /* The first slice's hold the totals. */
    hsbmi_group_tally *tallies;
    double *copies;
    double likelihood; /* the log of its ratio against no blocks */
} hsbmi_tallier;

/* Takes its arrays from `arena`, which the caller checks. The model and the beliefs must outlive
 * it, and may change between runs. */
hsbmi_tallier hsbmi_tallier_make(hsbmi_arena *arena, const hsbmi_model *model,
                                 const hsbm_partition *beliefs);

/* With a step above 1 it goes by a sample, and the copies mean nothing. */
hsbm_status hsbmi_tallier_run(hsbmi_tallier *tallier, int64_t step);

#endif

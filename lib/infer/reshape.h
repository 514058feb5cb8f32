/* Changes to a fit's blocks, which make new starts or tidy a result. */
#ifndef HSBMI_INFER_RESHAPE_H
#define HSBMI_INFER_RESHAPE_H

#include "infer/problem.h"

/* A block, and how many vertices that lie in a hyperedge it has. */
typedef struct {
    int32_t block, size;
} hsbmi_block_size;

/* Lists a partition's k blocks by falling size. Gives how many aren't empty. */
int32_t hsbmi_rank_blocks(const hsbmi_layout *layout, const hsbm_partition *partition,
                          hsbmi_block_size *ranked);

typedef enum {
    HSBMI_HALVE_BY_COARSENING,
    HSBMI_HALVE_BY_SPECTRUM,
    HSBMI_HALVE_BY_DEGREE /* under the paper's model, a smaller block has lower degrees */
} hsbmi_halving;

/* Block `freed` gives its vertices to `heir`, which may be HSBM_UNASSIGNED, and takes one half of
 * block `divided` instead. If `freed` is the fit's k, it is a new block. */
typedef struct {
    int32_t divided, freed, heir;
    hsbmi_halving halving;
} hsbmi_split_move;

/* The start is NULL if the spectrum shows no halves. */
hsbm_status hsbmi_split_block(const hsbmi_problem *problem, const hsbm_partition *fit,
                              hsbmi_split_move move, hsbm_partition **start);

/* A start of k blocks that fall in size and in degree. */
hsbm_status hsbmi_start_by_degree(const hsbmi_problem *problem, int32_t k, hsbm_partition **start);

/* The two blocks whose probabilities go together most, and the cosine between those. */
typedef struct {
    int32_t first, second;
    double likeness;
} hsbmi_twins;

/* The likeness is 0 if the posterior is too large to tell. */
hsbm_status hsbmi_find_twins(const hsbmi_problem *problem, const hsbm_partition *fit,
                             hsbmi_twins *twins);

/* Makes a start of the `k` first blocks of `ranked`, with the other vertices unassigned. */
hsbm_status hsbmi_keep_blocks(hsbm_context *context, const hsbm_partition *fit,
                              const hsbmi_block_size *ranked, int32_t k, hsbm_partition **start);

/* Gives a new block to each component that isn't the main part of any block, if together they hold
 * more than a trace of the vertices. It changes the result in place, and makes its posterior
 * sparse. */
hsbm_status hsbmi_separate_components(const hsbmi_problem *problem, hsbm_partition *result);

#endif

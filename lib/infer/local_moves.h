/* The model of belief propagation with one hard label a vertex, for when k messages a pin would be
 * too many. Memory is O(pins + k). */
#ifndef HSBMI_INFER_LOCAL_MOVES_H
#define HSBMI_INFER_LOCAL_MOVES_H

#include "infer/model.h"
#include "infer/problem.h"

/* Improves the labels of `partition` in place, never emptying a block, and gives it a sparse
 * posterior, its convergence, and its score before the cost of the parameters. Unassigned vertices
 * get a label. */
hsbm_status hsbmi_move_locally(const hsbmi_problem *problem, hsbmi_model *model,
                               const hsbmi_weighting *weighting, hsbm_partition *partition);

#endif

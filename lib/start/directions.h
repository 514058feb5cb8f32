/* The directions that persist under the non-backtracking operator: one fewer than the blocks. */
#ifndef HSBMI_START_DIRECTIONS_H
#define HSBMI_START_DIRECTIONS_H

#include "core/memory.h"
#include "linalg/kmeans.h"
#include "linalg/matrix.h"

typedef struct {
    const hsbmi_layout *layout;
    const hsbmi_term *terms; /* a Bethe Hessian's */
    int32_t wanted;          /* directions, or 0 to count them */
    int32_t sweep_limit;
    uint64_t seed;
} hsbmi_direction_request;

typedef struct {
    hsbmi_points points;
    int32_t count;  /* that persist */
    bool converged; /* the wanted ones came out, or the count settled */
} hsbmi_directions;

/* The points belong to `arena`. */
hsbm_status hsbmi_find_directions(hsbmi_arena *arena, hsbmi_direction_request request,
                                  hsbmi_directions *found);

#endif

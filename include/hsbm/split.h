/* The paper's random choices: a colour for each hyperedge and a side for each vertex. */
#ifndef HSBM_SPLIT_H
#define HSBM_SPLIT_H

#include <hsbm/base.h>

HSBM_BEGIN_DECLS

enum {
    HSBM_RED = 0,
    HSBM_BLUE = 1
};

/* Only the paper's pipeline for k >= 3 reads the sides. */
enum {
    HSBM_SIDE_Z = 0,
    HSBM_SIDE_Y1 = 1,
    HSBM_SIDE_Y2 = 2
};

/* Colours each hyperedge by a fair coin, and puts each vertex in Z, Y1 or Y2 with probabilities
 * 1/2, 1/4 and 1/4. O(vertices + hyperedges). */
HSBM_API hsbm_status hsbm_split_draw(hsbm_context *context, const hsbm_hypergraph *graph,
                                     const hsbm_options *options, hsbm_split **split);

/* Makes a split from the caller's colours, one a hyperedge, and sides, one a vertex. */
HSBM_API hsbm_status hsbm_split_new(hsbm_context *context, const hsbm_hypergraph *graph,
                                    const uint8_t *colours, int64_t colour_count,
                                    const uint8_t *sides, int64_t side_count, hsbm_split **split);

HSBM_API void hsbm_split_free(hsbm_split *split);

/* Copies out the arrays that hsbm_split_new takes. */
HSBM_API hsbm_status hsbm_split_copy_arrays(hsbm_context *context, const hsbm_split *split,
                                            uint8_t *colours, int64_t colour_count, uint8_t *sides,
                                            int64_t side_count);

HSBM_END_DECLS

#endif

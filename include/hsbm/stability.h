/* Would the blocks be found again? Since 1.1. */
#ifndef HSBM_STABILITY_H
#define HSBM_STABILITY_H

#include <hsbm/base.h>

HSBM_BEGIN_DECLS

/* From 0 to 1, or NaN unless it was measured and there is such a block. */
HSBM_API double hsbm_partition_block_stability(const hsbm_partition *partition, int32_t block);

/* The mean of that over the vertices: the stability of the partition's level. */
HSBM_API double hsbm_partition_stability(const hsbm_partition *partition);

HSBM_END_DECLS

#endif

/* k-means on the directions of rows, which leaves degree out of it. */
#ifndef HSBMI_LINALG_KMEANS_H
#define HSBMI_LINALG_KMEANS_H

#include <hsbm/base.h>

/* Point i is the first `width` floats of row i, times `transform` if that isn't NULL. The transform
 * has hsbmi_whole_vectors(dimensions) floats a row, zero past `dimensions`. */
typedef struct {
    const float *rows, *transform;
    int32_t count, stride, width, dimensions;
} hsbmi_points;

/* Fits k centres to a sample and labels each point by the nearest. A row of zeros gets -1. */
hsbm_status hsbmi_kmeans(hsbm_context *context, hsbmi_points points, int32_t k, uint64_t seed,
                         int32_t *labels);

#endif

/* The plot's map: how much more often than by chance vertices share hyperedges. */
#ifndef DENSITY_H
#define DENSITY_H

#include "census.h"
#include "svg.h"

/* Fills the square `area`, with the blocks' names above and to the left and the legend below.
 * `confidences` may be NULL. */
void draw_density(const invocation *call, const result *found, const double *confidences,
                  const canvas *sheet, box area);

#endif

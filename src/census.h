/* Counts that the tool copies out of the library. */
#ifndef CENSUS_H
#define CENSUS_H

#include "tool.h"

/* The caller frees it. */
int64_t *copy_degrees(const invocation *call, const hsbm_hypergraph *graph);

#endif

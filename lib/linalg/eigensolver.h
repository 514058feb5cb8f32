/* The block eigensolver. */
#ifndef HSBMI_LINALG_EIGENSOLVER_H
#define HSBMI_LINALG_EIGENSOLVER_H

#include "linalg/matrix.h"

typedef struct {
    int32_t count;
    double tolerance; /* of a residual, relative to the matrix's norm */
    int32_t product_limit;
    uint64_t seed;
} hsbmi_eigen_request;

/* The first `count` columns and values are the wanted ones. */
typedef struct {
    float *vectors;
    double *values;
    int32_t stride;
    bool converged;
} hsbmi_eigen_result;

/* The result's arrays belong to `arena`. The count is from 1 to the matrix's rows. */
hsbm_status hsbmi_eigensolve(hsbmi_arena *arena, const hsbm_matrix *matrix,
                             hsbmi_eigen_request request, hsbmi_eigen_result *result);

#endif

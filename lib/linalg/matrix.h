/* The matrix's insides. */
#ifndef HSBMI_LINALG_MATRIX_H
#define HSBMI_LINALG_MATRIX_H

#include <hsbm/matrix.h>

#include "core/memory.h"
#include "layout/layout.h"

enum {
    HSBMI_MAX_WIDTH = 1 << 14
};

/* What a hyperedge of weight 1 adds: `pair` between two members, and `self` on the diagonal.
 * `fidelity` is set in a Bethe Hessian alone. */
typedef struct {
    float pair, self, fidelity;
} hsbmi_term;

/* Either the caller's product, or identity * I + diag(left) * (the hyperedges' terms) *
 * diag(right). */
struct hsbm_matrix {
    int32_t rows, columns;
    hsbm_spectrum spectrum;
    hsbm_multiply_fn multiply;
    void *user;
    hsbmi_layout *layout;
    hsbmi_term *terms;   /* by group */
    float *left, *right; /* both NULL for none */
    float identity;
    bool bethe;
};

/* Makes a square matrix on `layout` with zero terms and, if `scaled`, unset scales. */
hsbm_status hsbmi_matrix_on_layout(hsbm_context *context, const hsbmi_layout *layout, bool scaled,
                                   hsbm_spectrum spectrum, hsbm_matrix **matrix);

/* Products of one matrix with blocks of `width` vectors, whose rows are `stride` floats apart. */
typedef struct {
    hsbm_context *context;
    const hsbm_matrix *matrix;
    int32_t width, stride;
    float *scaled;
    double *caller_x, *caller_y;
    const char *stage;
    double fraction;
} hsbmi_multiplier;

/* Takes its buffers from `arena`, which the caller checks. */
hsbmi_multiplier hsbmi_multiplier_make(hsbmi_arena *arena, const hsbm_matrix *matrix,
                                       int32_t width);

/* Lanes past the width must be zero in x, and are in y. */
hsbm_status hsbmi_multiply(const hsbmi_multiplier *multiplier, bool transpose, const float *x,
                           float *y);

/* Between the caller's blocks of doubles and ours, whose rows are padded with zeros. */
void hsbmi_narrow_block(const double *from, int64_t rows, int32_t width, float *to);
void hsbmi_widen_block(const float *from, int32_t stride, int64_t rows, int32_t width, double *to);

#endif

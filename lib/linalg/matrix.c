#include "linalg/matrix.h"

#include <string.h>

#include "core/context.h"
#include "linalg/block.h"

hsbm_status hsbm_matrix_new(hsbm_context *context, int32_t rows, int32_t columns,
                            hsbm_spectrum spectrum, hsbm_multiply_fn multiply, void *user,
                            hsbm_matrix **matrix)
{
    if (!context || !multiply || !matrix) {
        return hsbmi_fail_null(context, "multiply and matrix");
    }
    if (spectrum < HSBM_SPECTRUM_LARGEST || spectrum > HSBM_SPECTRUM_SINGULAR) {
        return hsbmi_fail(context, HSBM_ERROR_ARGUMENT, "spectrum %d is unknown", spectrum);
    }
    if (rows < 1 || columns < 1 || (rows != columns && spectrum != HSBM_SPECTRUM_SINGULAR)) {
        return hsbmi_fail(context, HSBM_ERROR_ARGUMENT,
                          "the matrix is %d by %d, but needs a row and a column, and for "
                          "eigenvalues must be square",
                          rows, columns);
    }
    hsbm_matrix *made = hsbmi_alloc(context, 1, sizeof *made);
    if (!made) {
        return hsbmi_fail_memory(context);
    }
    *made = (hsbm_matrix){rows, columns, spectrum, multiply, .user = user};
    *matrix = made;
    return HSBM_OK;
}

hsbm_status hsbmi_matrix_on_layout(hsbm_context *context, const hsbmi_layout *layout, bool scaled,
                                   hsbm_spectrum spectrum, hsbm_matrix **matrix)
{
    hsbm_matrix *made = hsbmi_alloc(context, 1, sizeof *made);
    if (!made) {
        return hsbmi_fail_memory(context);
    }
    int32_t n = layout->vertex_count;
    *made = (hsbm_matrix){n, n, spectrum, .layout = hsbmi_retain(layout)};
    made->terms = hsbmi_alloc_zeroed(context, layout->group_count, sizeof *made->terms);
    if (scaled) {
        made->left = hsbmi_alloc(context, n, sizeof *made->left);
        made->right = hsbmi_alloc(context, n, sizeof *made->right);
    }
    if (!made->terms || (scaled && (!made->left || !made->right))) {
        hsbm_matrix_free(made);
        return hsbmi_fail_memory(context);
    }
    *matrix = made;
    return HSBM_OK;
}

void hsbm_matrix_free(hsbm_matrix *matrix)
{
    if (matrix) {
        hsbmi_layout_free(matrix->layout);
        hsbmi_free(matrix->terms);
        hsbmi_free(matrix->left);
        hsbmi_free(matrix->right);
        hsbmi_free(matrix);
    }
}

int32_t hsbm_matrix_rows(const hsbm_matrix *matrix)
{
    return matrix ? matrix->rows : 0;
}

int32_t hsbm_matrix_columns(const hsbm_matrix *matrix)
{
    return matrix ? matrix->columns : 0;
}

hsbm_spectrum hsbm_matrix_spectrum(const hsbm_matrix *matrix)
{
    return matrix ? matrix->spectrum : 0;
}

hsbmi_multiplier hsbmi_multiplier_make(hsbmi_arena *arena, const hsbm_matrix *matrix, int32_t width)
{
    hsbmi_multiplier made = {arena->context, matrix, width, hsbmi_whole_vectors(width),
                             .stage = "multiplying"};
    int64_t longer = matrix->rows > matrix->columns ? matrix->rows : matrix->columns;
    if (matrix->multiply) {
        made.caller_x = hsbmi_take(arena, longer * width, sizeof(double));
        made.caller_y = hsbmi_take_zeroed(arena, longer * width, sizeof(double));
    } else if (matrix->left) {
        made.scaled = hsbmi_take(arena, longer * made.stride, sizeof(float));
    }
    return made;
}

void hsbmi_narrow_block(const double *from, int64_t rows, int32_t width, float *to)
{
    int32_t stride = hsbmi_whole_vectors(width);
    for (int64_t row = 0; row < rows; row++) {
        for (int32_t j = 0; j < stride; j++) {
            to[row * stride + j] = j < width ? (float)from[row * width + j] : 0;
        }
    }
}

void hsbmi_widen_block(const float *from, int32_t stride, int64_t rows, int32_t width, double *to)
{
    for (int64_t row = 0; row < rows; row++) {
        for (int32_t j = 0; j < width; j++) {
            to[row * width + j] = from[row * stride + j];
        }
    }
}

static hsbm_status multiply_by_caller(const hsbmi_multiplier *with, bool transpose, const float *x,
                                      float *y)
{
    const hsbm_matrix *matrix = with->matrix;
    hsbmi_widen_block(x, with->stride, transpose ? matrix->rows : matrix->columns, with->width,
                      with->caller_x);
    int32_t code =
        matrix->multiply(matrix->user, transpose, with->width, with->caller_x, with->caller_y);
    if (code != 0) {
        return hsbmi_fail(with->context, HSBM_ERROR_CALLBACK, "the matrix's callback returned %d",
                          code);
    }
    hsbmi_narrow_block(with->caller_y, transpose ? matrix->columns : matrix->rows, with->width, y);
    return hsbmi_progress(with->context, with->stage, with->fraction);
}

hsbm_status hsbmi_multiply(const hsbmi_multiplier *multiplier, bool transpose, const float *x,
                           float *y)
{
    const hsbm_matrix *matrix = multiplier->matrix;
    if (matrix->multiply) {
        return multiply_by_caller(multiplier, transpose, x, y);
    }
    hsbm_context *context = multiplier->context;
    int32_t stride = multiplier->stride;
    hsbmi_scatter_job job = {matrix, .x = x, .y = y, .stride = stride};
    if (matrix->left) {
        const float *scale = transpose ? matrix->left : matrix->right;
        hsbmi_blocks_combine(
            context, matrix->rows,
            (hsbmi_combine_job){multiplier->scaled, scale, x, .a = 1, .stride = stride});
        job.x = multiplier->scaled;
    }
    hsbmi_blocks_combine(context, matrix->rows, (hsbmi_combine_job){y, .stride = stride});
    hsbm_status status = HSBM_OK;
    for (int32_t b = 0; b < matrix->layout->batch_count && status == HSBM_OK; b++) {
        job.batch = &matrix->layout->batches[b];
        hsbmi_sweep_batch(context, job.batch, HSBMI_KERNEL(hsbmi_scatter), &job);
        status = hsbmi_progress(context, multiplier->stage, multiplier->fraction);
    }
    hsbmi_blocks_combine(context, matrix->rows,
                         (hsbmi_combine_job){y, transpose ? matrix->right : matrix->left, y,
                                             matrix->identity != 0 ? x : NULL, .a = 1,
                                             .b = matrix->identity, .stride = stride});
    return status;
}

hsbm_status hsbm_matrix_multiply(hsbm_context *context, const hsbm_matrix *matrix,
                                 int32_t transpose, int32_t width, const double *x, int64_t x_count,
                                 double *y, int64_t y_count)
{
    if (!context || !matrix) {
        return hsbmi_fail_null(context, "matrix");
    }
    if (width < 1 || width > HSBMI_MAX_WIDTH || (transpose != 0 && transpose != 1)) {
        return hsbmi_fail(context, HSBM_ERROR_ARGUMENT,
                          "width is %d and transpose %d, but they must be from 1 to %d, and 0 or 1",
                          width, transpose, HSBMI_MAX_WIDTH);
    }
    int64_t in = transpose ? matrix->rows : matrix->columns;
    int64_t out = transpose ? matrix->columns : matrix->rows;
    hsbm_status status = hsbmi_check_array(context, "x", x, x_count, in * width);
    if (status == HSBM_OK) {
        status = hsbmi_check_array(context, "y", y, y_count, out * width);
    }
    if (status != HSBM_OK) {
        return status;
    }
    hsbmi_arena arena = {.context = context};
    hsbmi_multiplier multiplier = hsbmi_multiplier_make(&arena, matrix, width);
    float *narrow_x = hsbmi_take(&arena, in * multiplier.stride, sizeof *narrow_x);
    float *narrow_y = hsbmi_take(&arena, out * multiplier.stride, sizeof *narrow_y);
    if (arena.failed) {
        status = hsbmi_fail_memory(context);
    } else {
        hsbmi_narrow_block(x, in, width, narrow_x);
        hsbmi_enter(context);
        status = hsbmi_multiply(&multiplier, transpose, narrow_x, narrow_y);
        hsbmi_leave(context);
    }
    if (status == HSBM_OK) {
        hsbmi_widen_block(narrow_y, multiplier.stride, out, width, y);
    }
    hsbmi_arena_free(&arena);
    return status;
}

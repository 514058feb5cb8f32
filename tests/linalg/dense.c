#include "linalg/dense.h"

#include <float.h>
#include <math.h>
#include <stdbool.h>
#include <stdlib.h>

dense dense_zero(int32_t rows, int32_t columns)
{
    return (dense){rows, columns,
                   .entries = fixture_array((int64_t)rows * columns, sizeof(double))};
}

dense dense_random(int32_t rows, int32_t columns, uint64_t seed)
{
    dense matrix = dense_zero(rows, columns);
    for (int64_t i = 0; i < (int64_t)rows * columns; i++) {
        matrix.entries[i] = fixture_uniform(&seed);
    }
    return matrix;
}

int32_t dense_multiply(void *user, int32_t transpose, int32_t width, const double *x, double *y)
{
    dense *matrix = user;
    memset(y, 0, (size_t)(transpose ? matrix->columns : matrix->rows) * width * sizeof *y);
    for (int64_t i = 0; i < matrix->rows; i++) {
        for (int64_t j = 0; j < matrix->columns; j++) {
            double entry = *dense_at(matrix, i, j);
            for (int64_t lane = 0; entry != 0 && lane < width; lane++) {
                y[(transpose ? j : i) * width + lane] +=
                    entry * x[(transpose ? i : j) * width + lane];
            }
        }
    }
    if (++matrix->products > matrix->sound && matrix->sound > 0) {
        y[0] = NAN;
        return matrix->failure;
    }
    return 0;
}

hsbm_matrix *dense_handle(hsbm_context *context, dense *matrix, hsbm_spectrum spectrum)
{
    hsbm_matrix *handle = NULL;
    assert_ok(context, hsbm_matrix_new(context, matrix->rows, matrix->columns, spectrum,
                                       dense_multiply, matrix, &handle));
    return handle;
}

dense dense_export(hsbm_context *context, const hsbm_matrix *matrix)
{
    dense made = dense_zero(hsbm_matrix_rows(matrix), hsbm_matrix_columns(matrix));
    int64_t count = -1;
    assert_ok(context, hsbm_matrix_count_entries(context, matrix, &count));
    int64_t *offsets = fixture_array(made.rows + 1, sizeof *offsets);
    int32_t *columns = fixture_array(count, sizeof *columns);
    double *values = fixture_array(count, sizeof *values);
    assert_ok(context, hsbm_matrix_copy_csr(context, matrix, offsets, made.rows + 1, columns,
                                            values, count));
    bool sound = offsets[0] == 0 && offsets[made.rows] == count;
    for (int32_t row = 0; row < made.rows; row++) {
        for (int64_t at = offsets[row]; at < offsets[row + 1]; at++) {
            sound &= values[at] != 0 && (at == offsets[row] || columns[at] > columns[at - 1]);
            *dense_at(&made, row, columns[at]) = values[at];
        }
    }
    ck_assert(sound);
    free(offsets);
    free(columns);
    free(values);
    return made;
}

double relative_error(const double *actual, const double *expected, int64_t count)
{
    double largest = DBL_MIN;
    double error = 0;
    for (int64_t i = 0; i < count; i++) {
        if (isnan(actual[i] - expected[i])) {
            return NAN;
        }
        largest = fmax(largest, fabs(expected[i]));
        error = fmax(error, fabs(actual[i] - expected[i]));
    }
    return error / largest;
}

/* Chebyshev-filtered subspace iteration. A polynomial damps the unwanted part of the spectrum, and
 * a Rayleigh-Ritz step on LAPACK sorts out what is left. Working on a block finds repeated values,
 * and nearly all the time goes to products.
 *
 * The operator is M, -M or M M', so that the wanted values are always its largest. */
#include "linalg/eigensolver.h"

#include <math.h>
#include <string.h>

#include "core/context.h"
#include "core/random.h"
#include "data/options.h"
#include "linalg/block.h"

enum {
    SPARE_VECTORS = 3,
    MOST_DEGREE = 16,
    LANCZOS_STEPS = HSBMI_LANES,
    RANDOM_ROWS = 1024,
    DEFAULT_PRODUCT_LIMIT = 5000
};

static const double DEFAULT_TOLERANCE = 1e-5;

/* The filter may lift the top of the block this far above its bottom before floats lose that. */
static const double MOST_LIFT = 300;

typedef struct {
    hsbmi_eigen_request request;
    hsbmi_multiplier multiplier;
    hsbmi_blocks blocks;
    int32_t width, products, draws, first_random;
    float *x, *image, *spare, *halfway;
    double *small, *values;
    double lowest; /* a bound below the spectrum */
    float rescale; /* brings the operator's norm near 1, so that squares stay finite */
} solver;

static void swap_blocks(float **a, float **b)
{
    float *held = *a;
    *a = *b;
    *b = held;
}

static void combine(const solver *self, hsbmi_combine_job job)
{
    job.stride = self->blocks.stride;
    hsbmi_blocks_combine(self->blocks.context, self->blocks.rows, job);
}

/* The operator times x is `rescale` times this y. */
static hsbm_status apply(solver *self, const float *x, float *y)
{
    self->multiplier.fraction = (double)self->products++ / self->request.product_limit;
    if (!self->halfway) {
        return hsbmi_multiply(&self->multiplier, false, x, y);
    }
    hsbm_status status = hsbmi_multiply(&self->multiplier, true, x, self->halfway);
    hsbmi_blocks_combine(self->blocks.context, self->multiplier.matrix->columns,
                         (hsbmi_combine_job){self->halfway, .x = self->halfway, .a = self->rescale,
                                             .stride = self->blocks.stride});
    return status == HSBM_OK ? hsbmi_multiply(&self->multiplier, false, self->halfway, y) : status;
}

static void random_task(void *argument, hsbmi_task task)
{
    const solver *self = argument;
    hsbmi_random random = hsbmi_random_start(self->request.seed, HSBMI_STREAM_EIGENSOLVER,
                                             (uint64_t)self->draws << 32 | (uint64_t)task.index);
    float scale = 0x1p-31F * sqrtf(3.0F / (float)self->blocks.rows);
    for (int64_t row = task.begin; row < task.end; row++) {
        for (int32_t j = self->first_random; j < self->blocks.stride; j++) {
            self->x[row * self->blocks.stride + j] =
                j < self->width ? scale * (float)(int32_t)hsbmi_random_word(&random) : 0;
        }
    }
}

static void randomise_from(solver *self, int32_t column)
{
    self->first_random = column;
    hsbmi_parallel(self->blocks.context, self->blocks.rows, RANDOM_ROWS, random_task, self);
    self->draws++;
}

/* Repeats until the block was already well conditioned. Lost directions are drawn afresh. */
static hsbm_status orthonormalise(solver *self)
{
    hsbm_status status = HSBM_OK;
    for (int32_t pass = 0; pass < 8 && status == HSBM_OK; pass++) {
        int32_t rank = 0;
        hsbmi_blocks_gram(&self->blocks, self->x, self->x, self->small);
        status =
            hsbmi_blocks_whiten(&self->blocks, self->width, 1e-7, self->small, self->values, &rank);
        if (status == HSBM_OK) {
            hsbmi_blocks_rotate(&self->blocks, self->x, self->small, self->spare);
            swap_blocks(&self->x, &self->spare);
        }
        if (rank < self->width) {
            randomise_from(self, rank);
        } else if (self->values[rank - 1] > 0.1 * self->values[0]) {
            break;
        }
    }
    return status;
}

/* The inner product of two blocks as long vectors. */
static double inner(const solver *self, const float *a, const float *b)
{
    hsbmi_blocks_gram(&self->blocks, a, b, self->small);
    double sum = 0;
    for (int64_t j = 0; j < self->width; j++) {
        sum += self->small[j * self->blocks.stride + j];
    }
    return sum;
}

static hsbm_status find_scale(solver *self)
{
    const hsbm_matrix *matrix = self->multiplier.matrix;
    float *image = self->halfway ? self->halfway : self->image;
    hsbm_status status = hsbmi_multiply(&self->multiplier, self->halfway != NULL, self->x, image);
    float largest = 0;
    for (int64_t i = 0; status == HSBM_OK && i < (int64_t)matrix->columns * self->blocks.stride;
         i++) {
        largest = fabsf(image[i]) > largest ? fabsf(image[i]) : largest;
    }
    double size = largest > 0 ? largest * sqrt(matrix->rows) : 1;
    if (status == HSBM_OK && !(size > 1e-30 && size < 1e30)) {
        return hsbmi_fail(self->blocks.context, HSBM_ERROR_NUMERIC,
                          "the matrix's norm is about %g, which is not finite or too far from 1 "
                          "for single precision",
                          size);
    }
    self->rescale = (float)((matrix->spectrum == HSBM_SPECTRUM_SMALLEST ? -1 : 1) / size);
    return status;
}

/* A few Lanczos steps bound the spectrum from below: their lowest value, less its residual. */
static hsbm_status find_lowest(solver *self)
{
    double diagonal[LANCZOS_STEPS];
    double beside[LANCZOS_STEPS + 1] = {0};
    float length = (float)sqrt(inner(self, self->x, self->x));
    combine(self, (hsbmi_combine_job){self->x, .x = self->x, .a = 1 / length});
    int32_t steps = 0;
    do {
        hsbm_status status = apply(self, self->x, self->image);
        if (status != HSBM_OK) {
            return status;
        }
        diagonal[steps] = self->rescale * inner(self, self->x, self->image);
        combine(self, (hsbmi_combine_job){self->spare, NULL, self->image, self->x,
                                          steps > 0 ? self->spare : NULL, self->rescale,
                                          (float)-diagonal[steps], (float)-beside[steps], 0});
        beside[++steps] = sqrt(inner(self, self->spare, self->spare));
        combine(self, (hsbmi_combine_job){self->spare, .x = self->spare,
                                          .a = (float)(1 / fmax(beside[steps], 1e-30))});
        swap_blocks(&self->x, &self->spare);
    } while (steps < LANCZOS_STEPS && beside[steps] > 1e-5);
    int64_t stride = self->blocks.stride;
    memset(self->small, 0, (size_t)(stride * stride) * sizeof *self->small);
    for (int32_t i = 0; i < steps; i++) {
        self->small[i * stride + i] = diagonal[i];
        if (i > 0) {
            self->small[i * stride + i - 1] = self->small[(i - 1) * stride + i] = beside[i];
        }
    }
    hsbm_status status = hsbmi_blocks_eigen(&self->blocks, steps, self->small, self->values);
    double residual = beside[steps] * fabs(self->small[(steps - 1) * stride + steps - 1]);
    self->lowest = self->values[steps - 1] - residual -
                   0.05 * (self->values[0] - self->values[steps - 1]) - 1e-4;
    return status;
}

/* Leaves Ritz vectors in x and their products in `image`. */
static hsbm_status rayleigh_ritz(solver *self)
{
    hsbm_status status = orthonormalise(self);
    if (status == HSBM_OK) {
        status = apply(self, self->x, self->image);
    }
    if (status == HSBM_OK) {
        combine(self, (hsbmi_combine_job){self->image, .x = self->image, .a = self->rescale});
        hsbmi_blocks_gram(&self->blocks, self->x, self->image, self->small);
        status = hsbmi_blocks_eigen(&self->blocks, self->width, self->small, self->values);
    }
    if (status == HSBM_OK) {
        hsbmi_blocks_rotate(&self->blocks, self->x, self->small, self->spare);
        swap_blocks(&self->x, &self->spare);
        hsbmi_blocks_rotate(&self->blocks, self->image, self->small, self->spare);
        swap_blocks(&self->image, &self->spare);
    }
    return status;
}

static bool has_converged(const solver *self)
{
    int64_t stride = self->blocks.stride;
    memset(self->small, 0, (size_t)(stride * stride) * sizeof *self->small);
    for (int32_t j = 0; j < self->width; j++) {
        self->small[j * stride + j] = self->values[j];
    }
    hsbmi_blocks_rotate(&self->blocks, self->x, self->small, self->spare);
    combine(self,
            (hsbmi_combine_job){self->spare, NULL, self->image, self->spare, .a = 1, .b = -1});
    hsbmi_blocks_gram(&self->blocks, self->spare, self->spare, self->small);
    double allowed = self->request.tolerance * fmax(fabs(self->values[0]), fabs(self->lowest));
    for (int32_t j = 0; j < self->request.count; j++) {
        if (self->small[j * stride + j] > allowed * allowed) {
            return false;
        }
    }
    return true;
}

/* Damps the spectrum from its bottom up to the block's last value. */
static hsbm_status filter(solver *self)
{
    double top = self->values[0];
    double last = self->values[self->width - 1];
    if (last < self->lowest) {
        self->lowest = last - 0.1 * (top - last);
    }
    /* Were the cut on a repeated wanted value, nothing would be damped against it. */
    double wanted = self->values[self->request.count - 1];
    double cut = fmin(last, wanted - 2e-3 * (wanted - self->lowest));
    double radius = fmax((cut - self->lowest) / 2, 1e-5);
    double centre = cut - radius;
    double degree = acosh(MOST_LIFT) / acosh(fmax((top - centre) / radius, 1 + 1e-9));
    /* The first Ritz values, of random vectors, say nothing of how high the spectrum reaches. */
    degree = fmin(degree, self->products < 3 * LANCZOS_STEPS ? 4 : MOST_DEGREE);
    degree = fmin(degree, self->request.product_limit - self->products);
    float slope = (float)(1 / radius);
    float shift = (float)(-centre / radius);
    combine(self,
            (hsbmi_combine_job){self->spare, NULL, self->image, self->x, .a = slope, .b = shift});
    swap_blocks(&self->x, &self->spare);
    hsbm_status status = HSBM_OK;
    for (int32_t step = 2; step <= degree && status == HSBM_OK; step++) {
        status = apply(self, self->x, self->image);
        combine(self, (hsbmi_combine_job){self->spare, NULL, self->image, self->x, self->spare,
                                          2 * slope * self->rescale, 2 * shift, -1, 0});
        swap_blocks(&self->x, &self->spare);
    }
    return status;
}

static hsbm_status iterate(solver *self, bool *converged)
{
    randomise_from(self, 0);
    hsbm_status status = find_scale(self);
    if (status == HSBM_OK && !self->halfway) {
        status = find_lowest(self);
        randomise_from(self, 0);
    }
    for (int32_t round = 0; status == HSBM_OK; round++) {
        status = rayleigh_ritz(self);
        *converged = self->width == self->blocks.rows || (round > 0 && has_converged(self));
        if (status != HSBM_OK || *converged || self->products >= self->request.product_limit) {
            break;
        }
        status = filter(self);
    }
    return status;
}

hsbm_status hsbmi_eigensolve(hsbmi_arena *arena, const hsbm_matrix *matrix,
                             hsbmi_eigen_request request, hsbmi_eigen_result *result)
{
    if (request.count > HSBMI_MAX_WIDTH) {
        return hsbmi_fail(arena->context, HSBM_ERROR_LIMIT,
                          "%d eigenvectors are wanted, but the limit is %d", request.count,
                          HSBMI_MAX_WIDTH);
    }
    int32_t width = hsbmi_whole_vectors(request.count + SPARE_VECTORS);
    solver self = {request, .width = width < matrix->rows ? width : matrix->rows};
    self.multiplier = hsbmi_multiplier_make(arena, matrix, self.width);
    self.multiplier.stage = "finding eigenvectors";
    int32_t stride = self.multiplier.stride;
    self.blocks = hsbmi_blocks_make(arena, matrix->rows, stride);
    size_t row = (size_t)stride * sizeof(float);
    self.x = hsbmi_take(arena, matrix->rows, row);
    self.image = hsbmi_take(arena, matrix->rows, row);
    self.spare = hsbmi_take(arena, matrix->rows, row);
    if (matrix->spectrum == HSBM_SPECTRUM_SINGULAR) {
        self.halfway = hsbmi_take(arena, matrix->columns, row);
    }
    self.small = hsbmi_take(arena, (int64_t)stride * stride, sizeof *self.small);
    self.values = hsbmi_take_zeroed(arena, stride, sizeof *self.values);
    if (arena->failed) {
        return hsbmi_fail_memory(arena->context);
    }
    bool converged = false;
    hsbm_status status = iterate(&self, &converged);
    for (int32_t j = 0; j < self.width; j++) {
        double value = self.values[j] / self.rescale;
        self.values[j] = self.halfway ? sqrt(fmax(value / self.rescale, 0)) : value;
    }
    *result = (hsbmi_eigen_result){self.x, self.values, stride, converged};
    return status;
}

hsbm_status hsbm_matrix_eigenvectors(hsbm_context *context, const hsbm_matrix *matrix,
                                     const hsbm_options *options, double *values,
                                     int64_t value_count, double *vectors, int64_t vector_count,
                                     int32_t *converged)
{
    if (!context || !matrix || !values) {
        return hsbmi_fail_null(context, "matrix and values");
    }
    if (value_count < 1 || value_count > matrix->rows) {
        return hsbmi_fail(context, HSBM_ERROR_ARGUMENT,
                          "value_count is %lld, but must be from 1 to the %d rows",
                          (long long)value_count, matrix->rows);
    }
    hsbm_status status =
        hsbmi_check_array(context, "vectors", vectors, vector_count, matrix->rows * value_count);
    if (status != HSBM_OK) {
        return status;
    }
    options = hsbmi_options_or_defaults(options);
    hsbmi_eigen_request request = {
        (int32_t)value_count, options->tolerance > 0 ? options->tolerance : DEFAULT_TOLERANCE,
        options->iteration_limit > 0 ? options->iteration_limit : DEFAULT_PRODUCT_LIMIT,
        options->seed};
    hsbmi_arena arena = {.context = context};
    hsbmi_eigen_result result;
    hsbmi_enter(context);
    status = hsbmi_eigensolve(&arena, matrix, request, &result);
    hsbmi_leave(context);
    if (status == HSBM_OK) {
        memcpy(values, result.values, (size_t)value_count * sizeof *values);
        hsbmi_widen_block(result.vectors, result.stride, matrix->rows, request.count, vectors);
    }
    if (status == HSBM_OK && converged) {
        *converged = result.converged;
    }
    hsbmi_arena_free(&arena);
    return status;
}

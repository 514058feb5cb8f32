/* The library's dense kernels beside the BLAS's and LAPACK's, on one thread. Run it with
 * OPENBLAS_NUM_THREADS=1. */
#include <cblas.h>
#include <lapacke.h>
#include <stdlib.h>
#include <string.h>

#include "bench/bench.h"
#include "core/random.h"
#include "linalg/block.h"

enum {
    ROWS = 1 << 15
};

typedef struct {
    hsbmi_blocks blocks;
    int32_t width;
    float *tall, *product, *square;
    double *gram, *copy, *values;
} operands;

static void own_gram(void *job)
{
    const operands *self = job;
    hsbmi_blocks_gram(&self->blocks, self->tall, self->tall, self->gram);
}

static void blas_gram(void *job)
{
    const operands *self = job;
    int32_t w = self->width;
    cblas_ssyrk(CblasRowMajor, CblasUpper, CblasTrans, w, ROWS, 1, self->tall, w, 0, self->square,
                w);
}

static void own_product(void *job)
{
    const operands *self = job;
    hsbmi_blocks_rotate(&self->blocks, self->tall, self->gram, self->product);
}

static void blas_product(void *job)
{
    const operands *self = job;
    int32_t w = self->width;
    cblas_sgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, ROWS, w, w, 1, self->tall, w,
                self->square, w, 0, self->product, w);
}

static double *fresh_copy(const operands *self)
{
    return memcpy(self->copy, self->gram, (size_t)self->width * self->width * sizeof(double));
}

static void banded_solver(void *job)
{
    const operands *self = job;
    bench_ok(self->blocks.context,
             hsbmi_blocks_eigen(&self->blocks, self->width, fresh_copy(self), self->values));
}

static void dense_solver(void *job)
{
    const operands *self = job;
    if (LAPACKE_dsyevd(LAPACK_COL_MAJOR, 'V', 'L', self->width, fresh_copy(self), self->width,
                       self->values) != 0) {
        abort();
    }
}

static void print_width(hsbm_context *context, int32_t width)
{
    hsbmi_arena arena = {.context = context};
    int64_t cells = (int64_t)width * width;
    operands job = {hsbmi_blocks_make(&arena, ROWS, width), .width = width};
    job.tall = hsbmi_take(&arena, ROWS, width * sizeof(float));
    job.product = hsbmi_take_zeroed(&arena, ROWS, width * sizeof(float));
    job.square = hsbmi_take_zeroed(&arena, cells, sizeof(float));
    job.gram = hsbmi_take(&arena, cells, sizeof(double));
    job.copy = hsbmi_take(&arena, cells, sizeof(double));
    job.values = hsbmi_take(&arena, width, sizeof(double));
    if (arena.failed) {
        abort();
    }
    hsbmi_random random = hsbmi_random_start(1, HSBMI_STREAM_SAMPLE_EDGES, 0);
    for (int64_t i = 0; i < (int64_t)ROWS * width; i++) {
        job.tall[i] = (float)hsbmi_random_uniform(&random) - 0.5F;
    }
    void (*runs[])(void *) = {own_gram,     blas_gram,     own_product,
                              blas_product, banded_solver, dense_solver};
    printf("| %d |", width);
    for (size_t i = 0; i < sizeof runs / sizeof *runs; i++) {
        printf(" %.3f |", 1e3 * bench_best(runs[i], &job));
    }
    printf("\n");
    hsbmi_arena_free(&arena);
}

int main(void)
{
    hsbm_context *context = bench_context(1);
    bench_table("Milliseconds for dense algebra on 32,768 rows",
                "columns | own Gram matrix | ssyrk | own product | sgemm | dsbev | dsyevd");
    const int32_t widths[] = {8, 24, 72, 128};
    for (int i = 0; i < 4; i++) {
        print_width(context, widths[i]);
    }
    hsbm_context_free(context);
    return 0;
}

/* Each variant of each kernel against plain loops in double precision. */
/* The vector functions are always inlined, so no vector crosses a call. */
#pragma GCC diagnostic ignored "-Wpsabi"

#include <math.h>
#include <stdlib.h>

#include "core/vector.h"
#include "linalg/dense.h"
#include "linalg/kernels.h"
#include "support/variants.h"

enum {
    ROWS = 300,
    STRIDE = 16,
    CELLS = ROWS * STRIDE
};

static const hsbmi_task ALL_ROWS = {.end = ROWS};

typedef struct {
    float x[CELLS], y[CELLS], z[CELLS], out[CELLS];
    double expected[CELLS];
} blocks;

static blocks *random_blocks(void)
{
    blocks *made = fixture_array(1, sizeof *made);
    uint64_t state = 1;
    for (int32_t cell = 0; cell < CELLS; cell++) {
        made->x[cell] = (float)fixture_uniform(&state);
        made->y[cell] = (float)fixture_uniform(&state);
        made->z[cell] = (float)fixture_uniform(&state);
    }
    return made;
}

/* Also clears the output for the next variant. */
static void assert_as_expected(blocks *b, int32_t count)
{
    double actual[CELLS];
    for (int32_t cell = 0; cell < count; cell++) {
        actual[cell] = b->out[cell];
        b->out[cell] = 0;
    }
    ck_assert_double_lt(relative_error(actual, b->expected, count), 1e-6);
}

START_TEST(combining_scales_and_adds_whichever_blocks_are_given)
{
    blocks *b = random_blocks();
    for (int given = 0; given < 16; given++) {
        hsbmi_combine_job job = {b->out,
                                 given & 1 ? b->z : NULL,
                                 given & 2 ? b->x : NULL,
                                 given & 4 ? b->y : NULL,
                                 given & 8 ? b->z : NULL,
                                 2,
                                 -3,
                                 0.5F,
                                 STRIDE};
        for (int32_t cell = 0; cell < CELLS; cell++) {
            double scale = job.scale ? job.scale[cell / STRIDE] : 1;
            b->expected[cell] = (job.x ? 2 * scale * job.x[cell] : 0) -
                                (job.y ? 3.0 * job.y[cell] : 0) + (job.z ? 0.5 * job.z[cell] : 0);
        }
        for (int variant = 0; variant < VARIANT_COUNT; variant++) {
            KERNEL_VARIANT(hsbmi_combine, variant)(&job, ALL_ROWS);
            assert_as_expected(b, CELLS);
        }
    }
    free(b);
}
END_TEST

START_TEST(the_gram_matrix_holds_the_columns_inner_products)
{
    blocks *b = random_blocks();
    for (int32_t cell = 0; cell < STRIDE * STRIDE; cell++) {
        for (int32_t row = 0; row < ROWS; row++) {
            b->expected[cell] +=
                (double)b->x[row * STRIDE + cell / STRIDE] * b->y[row * STRIDE + cell % STRIDE];
        }
    }
    for (int variant = 0; variant < VARIANT_COUNT; variant++) {
        double sums[STRIDE * STRIDE] = {1};
        hsbmi_gram_job job = {b->x, b->y, sums, STRIDE};
        KERNEL_VARIANT(hsbmi_gram_part, variant)(&job, ALL_ROWS);
        ck_assert_double_lt(relative_error(sums, b->expected, COUNT_OF(sums)), 1e-6);
    }
    free(b);
}
END_TEST

/* The first `inner` columns of x times the first rows of y. */
static void expect_product(blocks *b, int32_t inner)
{
    for (int32_t cell = 0; cell < CELLS; cell++) {
        b->expected[cell] = 0;
        for (int32_t i = 0; i < inner; i++) {
            b->expected[cell] +=
                (double)b->x[cell - cell % STRIDE + i] * b->y[i * STRIDE + cell % STRIDE];
        }
    }
}

START_TEST(rotating_multiplies_each_row_by_the_small_matrix)
{
    blocks *b = random_blocks();
    for (int32_t inner = 1; inner <= STRIDE; inner += 5) {
        expect_product(b, inner);
        for (int variant = 0; variant < VARIANT_COUNT; variant++) {
            hsbmi_rotate_job job = {b->x, b->y, b->out, STRIDE, inner, STRIDE};
            KERNEL_VARIANT(hsbmi_rotate_rows, variant)(&job, ALL_ROWS);
            assert_as_expected(b, CELLS);
        }
    }
    free(b);
}
END_TEST

START_TEST(the_nearest_centre_has_the_largest_product)
{
    enum {
        CENTRES = 11
    };
    blocks *b = random_blocks();
    memset(b->x, 0, STRIDE * sizeof *b->x);
    expect_product(b, 5);
    int32_t expected[ROWS] = {-1};
    for (int32_t row = 1; row < ROWS; row++) {
        const double *products = &b->expected[row * STRIDE];
        for (int32_t t = 0; t < CENTRES; t++) {
            expected[row] = products[t] > products[expected[row]] ? t : expected[row];
        }
        b->expected[row] = products[expected[row]];
    }
    for (int variant = 0; variant < VARIANT_COUNT; variant++) {
        int32_t labels[ROWS] = {0};
        hsbmi_nearest_job job = {b->x, b->y, labels, b->out, STRIDE, 5, CENTRES};
        KERNEL_VARIANT(hsbmi_nearest, variant)(&job, ALL_ROWS);
        assert_same_bytes(labels, expected, sizeof labels);
        assert_as_expected(b, ROWS);
    }
    free(b);
}
END_TEST

static void expect_scatter(blocks *b, const edge_list *list, double unit, int32_t stride)
{
    memset(b->expected, 0, sizeof b->expected);
    for (int64_t e = 0; e < list->count; e++) {
        listed_edge edge = edge_list_at(list, e);
        for (int32_t pair = 0; pair < edge.size * edge.size; pair++) {
            int32_t to = edge.pins[pair / edge.size];
            int32_t from = edge.pins[pair % edge.size];
            double term = edge.size == 4 ? 0 : to == from ? 0.5 : -1;
            for (int32_t lane = 0; lane < stride; lane++) {
                b->expected[to * stride + lane] +=
                    edge.weight / unit * term * b->x[from * stride + lane];
            }
        }
    }
}

START_TEST(scattering_adds_each_pair_of_each_hyperedge)
{
    hsbm_context *context = fixture_context(1);
    edge_list list = edge_list_new(ROWS);
    uint64_t state = 2;
    for (int32_t size = 2; size <= 4; size++) {
        edge_list_add_random(&list, &state, 400, size, 3);
    }
    hsbm_hypergraph *graph = edge_list_graph(context, &list);
    hsbmi_term terms[16] = {0};
    hsbm_matrix matrix = {.terms = terms};
    assert_ok(context, hsbmi_layout_new(context, graph, NULL, &matrix.layout));
    ck_assert_int_le(matrix.layout->group_count, COUNT_OF(terms));
    for (int32_t g = 0; g < matrix.layout->group_count && matrix.layout->groups[g].size < 4; g++) {
        terms[g] = (hsbmi_term){.pair = -1, .self = 0.5F};
    }
    blocks *b = random_blocks();
    for (int run = 0; run < 2 * VARIANT_COUNT; run++) {
        int32_t stride = run % 2 ? STRIDE : HSBMI_LANES;
        expect_scatter(b, &list, matrix.layout->weight_unit, stride);
        for (int32_t batch = 0; batch < matrix.layout->batch_count; batch++) {
            hsbmi_scatter_job job = {&matrix, &matrix.layout->batches[batch], b->x, b->out, stride};
            hsbmi_sweep_batch(context, job.batch, KERNEL_VARIANT(hsbmi_scatter, run / 2), &job);
        }
        assert_as_expected(b, ROWS * stride);
    }
    free(b);
    hsbmi_layout_free(matrix.layout);
    hsbm_hypergraph_free(graph);
    edge_list_free(&list);
    hsbm_context_free(context);
}
END_TEST

START_TEST(powers_and_logarithms_are_as_accurate_as_they_claim)
{
    double power_error = 0;
    double log_error = 0;
    for (int32_t step = 0; step <= 60000; step++) {
        float x = (float)step / -1000;
        float y = (float)exp2(step / 250.0 - 120);
        power_error =
            fmax(power_error, fabs(power_of_two(splat(x))[step % 8] / exp2((double)x) - 1));
        log_error = fmax(log_error, fabs(logarithm(splat(y))[step % 8] - log2((double)y)));
    }
    ck_assert_double_le(power_error, 5e-6);
    /* Beside the series' own error, a result near 120 is rounded to a float. */
    ck_assert_double_le(log_error, 2e-5 + 0x1p-18);
    ck_assert_float_eq(logarithm(splat(1))[0], 0);
    ck_assert_float_eq(power_of_two(splat(0))[0], 1);
    ck_assert_float_eq(power_of_two(splat(-1e30F))[0], 0x1p-60F);
}
END_TEST

START_TEST(shorts_round_to_nearest_and_saturate)
{
    static const int16_t expected[] = {0, 2, -2, 3, 32767, -32767, 32767, -7};
    int16_t stored[HSBMI_LANES];
    floats given = store_shorts(stored, (floats){0.4F, 1.5F, -2.5F, 2.6F, 4e4F, -1e30F, 32767, -7});
    assert_same_bytes(stored, expected, sizeof stored);
    for (int lane = 0; lane < HSBMI_LANES; lane++) {
        ck_assert_float_eq(given[lane], expected[lane]);
        ck_assert_float_eq(load_shorts(stored)[lane], expected[lane]);
    }
}
END_TEST

Suite *test_suite(void)
{
    return fixture_suite(
        "linear algebra kernels",
        (const TTest *const[]){combining_scales_and_adds_whichever_blocks_are_given,
                               the_gram_matrix_holds_the_columns_inner_products,
                               rotating_multiplies_each_row_by_the_small_matrix,
                               the_nearest_centre_has_the_largest_product,
                               scattering_adds_each_pair_of_each_hyperedge,
                               powers_and_logarithms_are_as_accurate_as_they_claim,
                               shorts_round_to_nearest_and_saturate, NULL});
}

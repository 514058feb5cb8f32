/* Eight floats at a time. For *_kernel.h alone. */
#ifndef HSBMI_CORE_VECTOR_H
#define HSBMI_CORE_VECTOR_H

#include <string.h>

#include "core/variant.h"

#ifdef HSBMI_COMPILING_AVX2
#include <immintrin.h>
/* Without prfchw a line is fetched to be read, and crosses between cores again to be written. */
#define TARGET __attribute__((target("avx2,fma,prfchw")))
#define VARIANT(name) name##_avx2
#else
#define TARGET
#define VARIANT(name) name##_portable
#endif

/* Inlining into a caller with constant arguments is what specialises a kernel. */
#define INLINE static inline __attribute__((always_inline)) TARGET
#define DEFINE_KERNEL(name) TARGET void VARIANT(name)(void *argument, hsbmi_task task)

typedef float floats __attribute__((vector_size(32)));
typedef int32_t ints __attribute__((vector_size(32)));
typedef uint32_t unsigned_ints __attribute__((vector_size(32)));
typedef int16_t shorts __attribute__((vector_size(16)));

/* Eight lanes by number, where those of `b` count from 8. GCC before 12 has only its own builtin.
 */
#ifdef __clang__
#define SHUFFLE(a, b, ...) __builtin_shufflevector(a, b, __VA_ARGS__)
#else
#define SHUFFLE(a, b, ...) __builtin_shuffle(a, b, (ints){__VA_ARGS__})
#endif

INLINE floats splat(float value)
{
    return (floats){value, value, value, value, value, value, value, value};
}

INLINE ints lane_numbers(int32_t first)
{
    return (ints){0, 1, 2, 3, 4, 5, 6, 7} + first;
}

INLINE floats load(const float *from)
{
    floats value;
    memcpy(&value, from, sizeof value);
    return value;
}

INLINE void store(float *to, floats value)
{
    memcpy(to, &value, sizeof value);
}

/* `value` where the mask is set, else 0. */
INLINE floats where(ints mask, floats value)
{
    return (floats)(mask & (ints)value);
}

INLINE floats magnitude(floats value)
{
    return (floats)((ints)value & INT32_MAX);
}

#ifdef HSBMI_COMPILING_AVX2

INLINE floats larger(floats a, floats b)
{
    return _mm256_max_ps(a, b);
}

INLINE floats smaller(floats a, floats b)
{
    return _mm256_min_ps(a, b);
}

INLINE floats load_shorts(const int16_t *from)
{
    return _mm256_cvtepi32_ps(_mm256_cvtepi16_epi32(_mm_loadu_si128((const void *)from)));
}

INLINE floats store_shorts(int16_t *to, floats value)
{
    __m256i whole = _mm256_cvtps_epi32(smaller(larger(value, splat(-32767)), splat(32767)));
    _mm_storeu_si128((void *)to, _mm_packs_epi32(_mm256_castsi256_si128(whole),
                                                 _mm256_extracti128_si256(whole, 1)));
    return _mm256_cvtepi32_ps(whole);
}

INLINE floats join_halves(const float *low, const float *high)
{
    return _mm256_loadu2_m128(high, low);
}

INLINE ints load_first(const void *from, int32_t count)
{
    return (ints)_mm256_maskload_epi32(from, (__m256i)(lane_numbers(0) < count));
}

INLINE uint32_t lane_bits(ints mask)
{
    return (uint32_t)_mm256_movemask_ps((floats)mask);
}

#else

INLINE floats larger(floats a, floats b)
{
    ints first = a > b;
    return (floats)((first & (ints)a) | (~first & (ints)b));
}

INLINE floats smaller(floats a, floats b)
{
    return -larger(-a, -b);
}

INLINE floats load_shorts(const int16_t *from)
{
    shorts value;
    memcpy(&value, from, sizeof value);
    return __builtin_convertvector(value, floats);
}

/* Rounds to nearest, saturates, and gives what it stored. */
INLINE floats store_shorts(int16_t *to, floats value)
{
    value = smaller(larger(value, splat(-32767)), splat(32767));
    ints whole = (ints)(value + 0x1.8p23F) - 0x4B400000;
    shorts narrow = __builtin_convertvector(whole, shorts);
    memcpy(to, &narrow, sizeof narrow);
    return __builtin_convertvector(whole, floats);
}

INLINE floats join_halves(const float *low, const float *high)
{
    return (floats){low[0], low[1], low[2], low[3], high[0], high[1], high[2], high[3]};
}

/* Reads no more than `count` whole numbers, and leaves the other lanes 0. */
INLINE ints load_first(const void *from, int32_t count)
{
    ints value = {0};
    for (int32_t i = 0; i < count && i < HSBMI_LANES; i++) {
        value[i] = ((const int32_t *)from)[i];
    }
    return value;
}

/* Bit i is set if lane i of the mask is. */
INLINE uint32_t lane_bits(ints mask)
{
    ints bits = mask & (ints){1, 2, 4, 8, 16, 32, 64, 128};
    return (uint32_t)(bits[0] | bits[1] | bits[2] | bits[3] | bits[4] | bits[5] | bits[6] |
                      bits[7]);
}

#endif

INLINE floats swap_neighbours(floats v)
{
    return SHUFFLE(v, v, 1, 0, 3, 2, 5, 4, 7, 6);
}

INLINE floats swap_pairs(floats v)
{
    return SHUFFLE(v, v, 2, 3, 0, 1, 6, 7, 4, 5);
}

INLINE floats swap_halves(floats v)
{
    return SHUFFLE(v, v, 4, 5, 6, 7, 0, 1, 2, 3);
}

/* Each lane gets the sum over its group of `lanes` (2, 4 or 8) lanes. */
INLINE floats group_sum(floats v, int32_t lanes)
{
    v += swap_neighbours(v);
    v = lanes > 2 ? v + swap_pairs(v) : v;
    return lanes > 4 ? v + swap_halves(v) : v;
}

INLINE floats group_max(floats v, int32_t lanes)
{
    v = larger(v, swap_neighbours(v));
    v = lanes > 2 ? larger(v, swap_pairs(v)) : v;
    return lanes > 4 ? larger(v, swap_halves(v)) : v;
}

/* Each lane gets the sum of the lanes up to it. */
INLINE floats running_sum(floats v)
{
    floats zero = splat(0);
    v += SHUFFLE(v, zero, 8, 0, 8, 2, 8, 4, 8, 6);
    v += SHUFFLE(v, zero, 8, 8, 1, 1, 8, 8, 5, 5);
    return v + SHUFFLE(v, zero, 8, 8, 8, 8, 3, 3, 3, 3);
}

/* Eight entries of a row times a matrix. Two sums hide the latency of each other's additions. */
INLINE floats row_times(const float *row, int32_t inner, const float *by, int64_t by_stride)
{
    floats even = inner % 2 ? row[inner - 1] * load(by + (inner - 1) * by_stride) : splat(0);
    floats odd = splat(0);
    for (int32_t i = 0; i + 1 < inner; i += 2) {
        even += row[i] * load(by + i * by_stride);
        odd += row[i + 1] * load(by + (i + 1) * by_stride);
    }
    return even + odd;
}

/* 2^x for x <= 0, to a relative 5e-6. It stops at 2^-60, so that products are never subnormal. */
INLINE floats power_of_two(floats x)
{
    x = larger(x, splat(-60));
    floats shifted = x + 0x1.8p23F;
    floats f = x - (shifted - 0x1.8p23F);
    floats series = 1 + f * (0.69312419F + f * (0.24024099F + f * (0.05590643F + f * 0.00958285F)));
    return (floats)((ints)series + (ints)((unsigned_ints)shifted << 23));
}

/* log2 of a positive normal x, to 2e-5, and exactly 0 at 1. */
INLINE floats logarithm(floats x)
{
    ints exponent = ((ints)x - 0x3F3504F3) >> 23;
    floats t = (floats)((ints)x - exponent * (1 << 23)) - 1;
    floats series =
        1.44257801F + t * (-0.72024180F + t * (0.48668616F + t * (-0.39457537F + t * 0.25266030F)));
    return __builtin_convertvector(exponent, floats) + t * series;
}

#endif

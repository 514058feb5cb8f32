/* Vector kernels are written once, in *_kernel.h, and compiled twice: by a folder's kernels_avx2.c
 * and kernels_portable.c. The processor picks between them at run time. */
#ifndef HSBMI_CORE_VARIANT_H
#define HSBMI_CORE_VARIANT_H

#include "core/parallel.h"

#if defined(__x86_64__) && !defined(HSBM_PORTABLE_KERNELS)
#define HSBMI_HAS_AVX2 1
#define HSBMI_KERNEL(name)                                                                         \
    (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") ? name##_avx2                 \
                                                                     : name##_portable)
#else
#define HSBMI_KERNEL(name) name##_portable
#endif

#define HSBMI_DECLARE_KERNEL(name)                                                                 \
    void name##_avx2(void *argument, hsbmi_task task);                                             \
    void name##_portable(void *argument, hsbmi_task task)

enum {
    HSBMI_LANES = 8
};

/* The length of a row of `count` floats: whole vectors. */
static inline int32_t hsbmi_whole_vectors(int32_t count)
{
    return (count + HSBMI_LANES - 1) / HSBMI_LANES * HSBMI_LANES;
}

/* The same, or a half or a quarter of a vector, which then serves several hyperedges at once. */
static inline int32_t hsbmi_packed_width(int32_t count)
{
    return count <= 2 ? 2 : count <= 4 ? 4 : hsbmi_whole_vectors(count);
}

#endif

#include "core/variant.h"

#ifdef HSBMI_HAS_AVX2
#define HSBMI_COMPILING_AVX2
#include "linalg/block_kernel.h"
#include "linalg/product_kernel.h"
#endif

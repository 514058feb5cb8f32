#include "core/variant.h"

#ifdef HSBMI_HAS_AVX2
#define HSBMI_COMPILING_AVX2
#include "fit/gibbs_kernel.h"
#include "fit/propagate_kernel.h"
#endif

#include "core/variant.h"

#ifdef HSBMI_HAS_AVX2
#define HSBMI_COMPILING_AVX2
#include "start/nonbacktracking_kernel.h"
#endif

#include "core/variant.h"

#ifdef HSBMI_HAS_AVX2
#define HSBMI_COMPILING_AVX2
#include "stages/paper_candidates_kernel.h"
#endif

#include "core/variant.h"

#ifdef HSBMI_HAS_AVX2
#define HSBMI_COMPILING_AVX2
#include "infer/amplify_kernel.h"
#include "infer/choose_kernel.h"
#include "infer/copies_kernel.h"
#include "infer/draw_kernel.h"
#include "infer/propagate_kernel.h"
#endif

#include "infer/amplify_kernel.h"
#include "infer/draw_kernel.h"
#include "infer/propagate_kernel.h"

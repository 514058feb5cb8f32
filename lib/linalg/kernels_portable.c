#include "linalg/block_kernel.h"
#include "linalg/product_kernel.h"

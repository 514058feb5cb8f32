#include "fit/gibbs_kernel.h"
#include "fit/propagate_kernel.h"

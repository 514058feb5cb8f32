#include "start/nonbacktracking_kernel.h"

#include "paper/candidates_kernel.h"

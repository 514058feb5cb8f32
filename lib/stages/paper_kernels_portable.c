#include "stages/paper_candidates_kernel.h"

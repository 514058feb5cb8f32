/* Comparing partitions. */
#ifndef HSBM_COMPARE_H
#define HSBM_COMPARE_H

#include <hsbm/base.h>

HSBM_BEGIN_DECLS

HSBM_END_DECLS

#endif

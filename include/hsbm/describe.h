/* What the blocks are. */
#ifndef HSBM_DESCRIBE_H
#define HSBM_DESCRIBE_H

#include <hsbm/base.h>

HSBM_BEGIN_DECLS

HSBM_END_DECLS

#endif

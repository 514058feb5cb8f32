/* A fit that a host can keep. */
#ifndef HSBM_MODEL_H
#define HSBM_MODEL_H

#include <hsbm/base.h>

HSBM_BEGIN_DECLS

HSBM_END_DECLS

#endif

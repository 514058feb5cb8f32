/* The paper's quantities. */
#ifndef HSBM_THEORY_H
#define HSBM_THEORY_H

#include <hsbm/base.h>

HSBM_BEGIN_DECLS

HSBM_END_DECLS

#endif

/* Reading and writing files. */
#ifndef HSBM_IO_H
#define HSBM_IO_H

#include <hsbm/base.h>

HSBM_BEGIN_DECLS

HSBM_END_DECLS

#endif

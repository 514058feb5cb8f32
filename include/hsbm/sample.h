/* Drawing hypergraphs from the model. */
#ifndef HSBM_SAMPLE_H
#define HSBM_SAMPLE_H

#include <hsbm/base.h>

HSBM_BEGIN_DECLS

HSBM_END_DECLS

#endif

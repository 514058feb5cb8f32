/* libhsbm finds communities in hypergraphs. This header includes the whole API. */
#ifndef HSBM_HSBM_H
#define HSBM_HSBM_H

#include <hsbm/base.h>
#include <hsbm/cluster.h>
#include <hsbm/compare.h>
#include <hsbm/context.h>
#include <hsbm/describe.h>
#include <hsbm/hypergraph.h>
#include <hsbm/inspect.h>
#include <hsbm/io.h>
#include <hsbm/matrix.h>
#include <hsbm/model.h>
#include <hsbm/options.h>
#include <hsbm/params.h>
#include <hsbm/partition.h>
#include <hsbm/sample.h>
#include <hsbm/split.h>
#include <hsbm/stability.h>
#include <hsbm/stages.h>
#include <hsbm/theory.h>

#endif

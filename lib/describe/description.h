/* The insides of a description, and what the calls of this folder check. */
#ifndef HSBMI_DESCRIBE_DESCRIPTION_H
#define HSBMI_DESCRIBE_DESCRIPTION_H

#include <hsbm/describe.h>

#include "core/context.h"
#include "data/hypergraph.h"
#include "data/partition.h"

enum {
    HSBMI_FACTS = HSBM_FACT_STABILITY + 1,
    HSBMI_MOST_TYPICAL = 10
};

typedef struct {
    double facts[HSBMI_FACTS];
    int32_t typical[HSBMI_MOST_TYPICAL]; /* the most typical first, then -1 */
} hsbmi_block_facts;

struct hsbm_description {
    int32_t k;
    hsbmi_block_facts blocks[];
};

/* Refuses a partition of other vertices, and negative weights. */
hsbm_status hsbmi_check_described(hsbm_context *context, const hsbm_hypergraph *graph,
                                  const hsbm_partition *partition);

#endif

/* What the writers of a partition share. */
#ifndef HSBMI_IO_ANSWER_H
#define HSBMI_IO_ANSWER_H

#include "data/partition.h"
#include "io/dataset.h"

/* Starts a public call that writes a partition of the data set, whose `blocks` may be NULL. */
hsbm_status hsbmi_begin_answer(hsbm_context *context, const hsbm_dataset *dataset,
                               const hsbm_partition *partition, const hsbm_names *blocks,
                               hsbm_output *output);

#endif

/* What hsbm cluster found, for its summary, report and plot. */
#ifndef RESULT_H
#define RESULT_H

#include "tool.h"

typedef struct {
    hsbm_dataset *dataset;
    bool by_paper;
    int32_t k;
    hsbm_params *given;        /* NULL without --order */
    hsbm_partition *partition; /* NULL if the paper's method found none */
    hsbm_params *params;       /* fitted or selected; NULL without a partition */
    hsbm_names *blocks;
    bool named; /* the blocks' names are not just their numbers */
    int32_t known_count;
    int32_t *labels;
    int64_t *sizes;
    int32_t components, isolated;
    double reading_seconds, clustering_seconds, started;
} result;

/* The orders to show: those given, which include any that were not selected, or else those fitted.
 */
static inline const hsbm_params *listed_orders(const result *found)
{
    return found->given && (found->by_paper || !found->params) ? found->given : found->params;
}

/* cluster.c */

hsbm_partition *open_level(const invocation *call, const result *found, int32_t level);

/* known.c */

/* Puts the labels of --known into the options. Gives the names of those in use. */
hsbm_names *set_known_labels(const invocation *call, hsbm_options *options, result *found);

/* Names k blocks: the `known` ones, which may be NULL, and then numbers that are not among them. */
hsbm_names *name_blocks(const invocation *call, const hsbm_names *known, int32_t k);

/* A whole name. The caller frees it. */
char *copy_name(const hsbm_names *names, int32_t index);

/* present.c */

typedef struct outputs outputs;

/* Before the work, so that a bad path fails at once. */
outputs *open_outputs(const invocation *call);

/* Writes and frees `files`, commits every open output, and says the summary. */
void present(const invocation *call, outputs *files, result *found);

/* report.c */

void write_report(const invocation *call, const result *found, hsbm_output *output);

#endif

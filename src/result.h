/* What hsbm cluster found, for its summary, report and plot. */
#ifndef RESULT_H
#define RESULT_H

#include "tool.h"

/* By block, as hsbm_block_origins and hsbm_block_fates give them. */
typedef struct {
    int32_t k;
    hsbm_change *changes;
    int32_t *partners;
} lineage;

/* The labels of --start, where today's blocks come from, and what became of the earlier ones. */
typedef struct {
    hsbm_labels *file;
    lineage origins, fates;
} history;

typedef struct {
    hsbm_dataset *dataset;
    bool by_paper;
    int32_t k;
    hsbm_params *given;        /* NULL without --order */
    hsbm_partition *partition; /* NULL if the paper's method found none */
    hsbm_params *params;       /* fitted or selected; NULL without a partition */
    hsbm_names *blocks;
    bool named;    /* the blocks' names are not just their numbers */
    history *past; /* NULL without --start */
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

/* Names k blocks: the `known` ones, then those that are kept from the `past`, and the others by
 * numbers that neither has. Both may be NULL. */
hsbm_names *name_blocks(const invocation *call, const hsbm_names *known, const history *past,
                        int32_t k);

/* A whole name. The caller frees it. */
char *copy_name(const hsbm_names *names, int32_t index);

/* start.c */

/* Puts the labels of --start into the options, and makes `past`. */
void set_start(const invocation *call, hsbm_options *options, result *found);

/* Fills in the origins and the fates. */
void trace_blocks(const invocation *call, result *found);

/* Such as: `block` split from `partner`. Without a link there is no partner. */
typedef struct {
    const char *word, *link;
    const hsbm_names *names, *partner_names;
    int32_t block, partner;
} block_change;

/* Walks the blocks that are new or gone, from a cursor of 0. False at the end. */
bool next_change(const result *found, int64_t *cursor, block_change *change);

void say_changes(const invocation *call, const result *found);
void free_history(history *past);

/* present.c */

typedef struct outputs outputs;

/* Before the work, so that a bad path fails at once. */
outputs *open_outputs(const invocation *call);

/* Writes and frees `files`, commits every open output, and says the summary. */
void present(const invocation *call, outputs *files, result *found);

/* report.c */

void write_report(const invocation *call, const result *found, hsbm_output *output);

#endif

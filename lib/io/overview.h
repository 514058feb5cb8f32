/* What the summary and the plot show: the blocks' facts, and the levels as one tree. */
#ifndef HSBMI_IO_OVERVIEW_H
#define HSBMI_IO_OVERVIEW_H

#include "describe/description.h"
#include "io/answer.h"
#include "io/text/phrase.h"

enum {
    HSBMI_SHOWN_MEMBERS = 3
};

/* A block of any level. With the vertices laid out so that each block lies inside its parent,
 * larger ones first, it takes the places from `start` on. */
typedef struct {
    int32_t size, start, parent, children;
} hsbmi_node;

typedef struct {
    const hsbm_partition *partition;
    hsbmi_node *nodes;
    int32_t *by_size; /* its blocks, the largest first */
} hsbmi_tier;

typedef struct {
    const hsbm_dataset *dataset;
    const hsbm_partition *partition;
    const hsbm_names *blocks;
    hsbm_description *description;
    int32_t tier_count;
    hsbmi_tier tiers[HSBMI_MOST_LEVELS];
    const hsbmi_tier *answer;
    int32_t *in_order; /* the answer's blocks that have vertices, by their start */
    int32_t filled;    /* how many those are */
    int32_t labelled;
    hsbm_output *output;
} hsbmi_overview;

/* The whole of a public call: checks the arguments, makes the overview and has `show` write it. */
hsbm_status hsbmi_show_overview(hsbm_context *context, const hsbm_dataset *dataset,
                                const hsbm_partition *partition, const hsbm_names *blocks,
                                hsbm_output *output,
                                hsbm_status (*show)(const hsbmi_overview *view, const void *extra),
                                const void *extra);

static inline double hsbmi_fact_of(const hsbmi_overview *view, int32_t block, hsbm_fact fact)
{
    return view->description->blocks[block].facts[fact];
}

/* As a share of the block's weight: NaN if it has none. */
static inline double hsbmi_part_of(const hsbmi_overview *view, int32_t block, hsbm_fact fact)
{
    return hsbmi_fact_of(view, block, fact) / hsbmi_fact_of(view, block, HSBM_FACT_WEIGHT);
}

/* Gives up to `most` of the largest blocks, in the tree's order, and how many they are. */
int32_t hsbmi_largest_in_order(const hsbmi_overview *view, int32_t most, int32_t *blocks);

/* Writes a block's most typical members with commas between: the first, cut only if it is wider
 * than `widest`, and then those that fit whole into `columns`. */
void hsbmi_put_typical(const hsbmi_overview *view, int32_t block, int64_t columns, int64_t widest,
                       bool as_xml);

#endif

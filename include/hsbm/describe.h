/* What the blocks are, which hyperedges bridge them, and who belongs to two. Since 1.1.
 *
 * These take any partition of the hypergraph's vertices, and O(pins + vertices + k) time and
 * memory. They refuse a negative weight. docs/answers.md has the definitions in full. */
#ifndef HSBM_DESCRIBE_H
#define HSBM_DESCRIBE_H

#include <hsbm/base.h>
#include <hsbm/io.h>

HSBM_BEGIN_DECLS

typedef struct hsbm_description hsbm_description;
typedef struct hsbm_memberships hsbm_memberships;

/* Measures every block, from the labels and the hyperedges of two or more vertices. */
HSBM_API hsbm_status hsbm_describe_blocks(hsbm_context *context, const hsbm_hypergraph *graph,
                                          const hsbm_partition *partition,
                                          hsbm_description **description);

HSBM_API void hsbm_description_free(hsbm_description *description);

/* Each member of a hyperedge has its weight, and spreads it evenly over the other members. */
typedef int32_t hsbm_fact;
enum {
    HSBM_FACT_SIZE = 0,      /* its vertices */
    HSBM_FACT_PARENT = 1,    /* the block of the next coarser level that holds it, or -1 */
    HSBM_FACT_WEIGHT = 2,    /* what its members have */
    HSBM_FACT_INSIDE = 3,    /* the part of that which they spread over each other */
    HSBM_FACT_BY_CHANCE = 4, /* that part if members were drawn in proportion to their weights */
    /* What leaves it, over its weight or that of the rest, whichever is less. NaN if that is 0. */
    HSBM_FACT_CONDUCTANCE = 5,
    HSBM_FACT_ENCLOSED = 6,      /* the weight of the hyperedges that lie wholly in it */
    HSBM_FACT_PIECES = 7,        /* its parts that share no hyperedge; one may be a lone vertex */
    HSBM_FACT_LARGEST_PIECE = 8, /* the vertices of the largest of them */
    HSBM_FACT_STABILITY = 9      /* as hsbm_partition_block_stability gives it */
};

/* Copies out one fact for each of the k blocks. */
HSBM_API hsbm_status hsbm_description_copy_fact(hsbm_context *context,
                                                const hsbm_description *description, hsbm_fact fact,
                                                double *values, int64_t value_count);

/* Copies out `per_block` vertices for each block, a block a row: its most typical members, whose
 * weight inside stands furthest above chance. Up to 10 are known, and -1 fills the row. */
HSBM_API hsbm_status hsbm_description_copy_typical(hsbm_context *context,
                                                   const hsbm_description *description,
                                                   int32_t per_block, int32_t *vertices,
                                                   int64_t vertex_count);

/* Gives four values a hyperedge: its home, the block that explains it best; the probability of
 * that; the share of its pairs of members that lie in different blocks; and the block other than
 * its home that has most of its members. HSBM_UNASSIGNED stands for no block, whose probability is
 * NaN. */
HSBM_API hsbm_status hsbm_describe_hyperedges(hsbm_context *context, const hsbm_hypergraph *graph,
                                              const hsbm_partition *partition, int32_t *homes,
                                              int64_t home_count, double *probabilities,
                                              int64_t probability_count, double *mixing,
                                              int64_t mixing_count, int32_t *others,
                                              int64_t other_count);

/* Finds the blocks that each labelled vertex belongs to: its own, and up to three more. A further
 * block is listed if being in both explains the vertex's hyperedges better than being in either. */
HSBM_API hsbm_status hsbm_memberships_find(hsbm_context *context, const hsbm_hypergraph *graph,
                                           const hsbm_partition *partition,
                                           hsbm_memberships **memberships);

HSBM_API void hsbm_memberships_free(hsbm_memberships *memberships);

/* The number of pairs of a vertex and a block. */
HSBM_API int64_t hsbm_memberships_count(const hsbm_memberships *memberships);

/* Copies out the pairs by rising vertex, each vertex's label first. Its shares sum to 1. */
HSBM_API hsbm_status hsbm_memberships_copy(hsbm_context *context,
                                           const hsbm_memberships *memberships, int32_t *vertices,
                                           int64_t vertex_count, int32_t *blocks,
                                           int64_t block_count, double *shares,
                                           int64_t share_count);

/* The writers, which a library built without files lacks. Each works out what it writes, and can
 * return HSBM_ERROR_IO. `blocks` has a name a block, or is NULL to number them from 0. */

/* Tables with a row a block, a row a hyperedge, and a row a membership. Of the options only the
 * separator counts: without one they have tabs, or commas if the path ends in .csv. */
HSBM_API hsbm_status hsbm_blocks_write(hsbm_context *context, const hsbm_dataset *dataset,
                                       const hsbm_partition *partition, const hsbm_names *blocks,
                                       const hsbm_io_options *options, hsbm_output *output);
HSBM_API hsbm_status hsbm_hyperedges_write(hsbm_context *context, const hsbm_dataset *dataset,
                                           const hsbm_partition *partition,
                                           const hsbm_names *blocks, const hsbm_io_options *options,
                                           hsbm_output *output);
HSBM_API hsbm_status hsbm_memberships_write(hsbm_context *context, const hsbm_dataset *dataset,
                                            const hsbm_partition *partition,
                                            const hsbm_names *blocks,
                                            const hsbm_io_options *options, hsbm_output *output);

/* A page of text for a person, without control characters but line ends: the verdict, the levels,
 * and the largest blocks as a tree. Its wording and layout may change in any release. */
HSBM_API hsbm_status hsbm_summary_write(hsbm_context *context, const hsbm_dataset *dataset,
                                        const hsbm_partition *partition, const hsbm_names *blocks,
                                        hsbm_output *output);

/* The same as an SVG picture, whose size does not grow with the hypergraph. `subject` names the
 * data in its title, and may be NULL. */
HSBM_API hsbm_status hsbm_plot_write(hsbm_context *context, const hsbm_dataset *dataset,
                                     const hsbm_partition *partition, const hsbm_names *blocks,
                                     const char *subject, hsbm_output *output);

HSBM_END_DECLS

#endif

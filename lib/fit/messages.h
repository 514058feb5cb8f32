/* What belief propagation and its linearisation both keep: a 16-bit message on each pin, and for
 * each vertex the sum of its messages. A sweep replaces messages hyperedge by hyperedge
 * and updates the sums at once, which converges about twice as fast as updating them afterwards. */
#ifndef HSBMI_FIT_MESSAGES_H
#define HSBMI_FIT_MESSAGES_H

#include "core/memory.h"
#include "core/variant.h"
#include "layout/layout.h"

enum {
    HSBMI_TILE_SLOTS = 16
};

/* A run's messages are stored by pack, then member, then lane. A pack is as many hyperedges as
 * share a vector. */
typedef struct {
    hsbm_context *context;
    const hsbmi_layout *layout;
    int32_t width; /* floats in a vertex's row */
    int32_t span;  /* floats in a pack's row: the width, or a whole vector */
    float *sums;
    int16_t *values;
    int64_t *run_starts;
    bool fresh; /* no message is written yet, and all count as zero */
    float *scratch;
    int64_t scratch_size; /* a worker's */
    float *tallies;       /* what each run of the batch in hand reports */
    int32_t tally_size;
    const hsbmi_batch *batch;
} hsbmi_messages;

/* Room for `lanes` values a pin, with the sums unset, and tallies of `tally_rows` spans. Takes its
 * arrays from `arena`, which the caller checks. */
hsbmi_messages hsbmi_messages_make(hsbmi_arena *arena, const hsbmi_layout *layout, int32_t lanes,
                                   int32_t tally_rows);

/* Sets a block's lane in each place of a span. */
static inline void hsbmi_span_set(const hsbmi_messages *store, float *span, int32_t block,
                                  double value)
{
    for (int32_t lane = block; lane < store->span; lane += store->width) {
        span[lane] = (float)value;
    }
}

/* The sum of a block's lane over the places of a span. */
static inline double hsbmi_span_total(const hsbmi_messages *store, const float *span, int32_t block)
{
    double total = 0;
    for (int32_t lane = block; lane < store->span; lane += store->width) {
        total += span[lane];
    }
    return total;
}

/* Lists up to `wanted` vertices that lie in a hyperedge, evenly spread. Gives their number. */
int32_t hsbmi_sample_vertices(const hsbmi_layout *layout, int32_t wanted, int32_t *vertices);

#endif

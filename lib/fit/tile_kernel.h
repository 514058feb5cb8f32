/* Walks a run a tile at a time. With rows of 2 or 4 floats, a vector has places for 4 or 2
 * hyperedges, which make a pack; each place takes its own stretch of the run. A slot is one member
 * of a pack, and has a span of messages.
 *
 * Kernels take each step over all of a tile's slots before the next, since short independent steps
 * keep the processor several times busier than one long chain a pin does. */
#ifndef HSBMI_FIT_TILE_KERNEL_H
#define HSBMI_FIT_TILE_KERNEL_H

#include "core/vector.h"
#include "fit/messages.h"

enum {
    FETCH_SLOTS = 24
};

typedef float half_floats __attribute__((vector_size(16), aligned(4), may_alias));
typedef float quarter_floats __attribute__((vector_size(8), aligned(4), may_alias));
typedef double loose_double __attribute__((aligned(4), may_alias));
typedef double doubles __attribute__((vector_size(32)));

/* A place that the run doesn't fill repeats place 0, and counts for nothing. */
typedef struct {
    const int32_t *pins[4];
    int32_t filled, size, packs, slots;
    int32_t slots_ahead; /* that have another FETCH_SLOTS further on in their stretches */
    int16_t *messages;
    float *sums;
    bool fresh;
} tile;

/* Calls `function` with the width as a constant where that pays. */
#define WITH_WIDTH(width, function, ...)                                                           \
    ((width) == 2    ? function(__VA_ARGS__, 2)                                                    \
     : (width) == 4  ? function(__VA_ARGS__, 4)                                                    \
     : (width) == 8  ? function(__VA_ARGS__, 8)                                                    \
     : (width) == 16 ? function(__VA_ARGS__, 16)                                                   \
                     : function(__VA_ARGS__, (width) > 16 ? (width) : 24))

#define UNROLLED _Pragma("GCC unroll 4")

#define FOR_LANES(lane, width)                                                                     \
    _Pragma("GCC unroll 2") for (int32_t lane = 0; (lane) < (width); (lane) += HSBMI_LANES)

INLINE int32_t lanes_of(int32_t width)
{
    return width < HSBMI_LANES ? width : HSBMI_LANES;
}

INLINE int32_t places_of(int32_t width)
{
    return HSBMI_LANES / lanes_of(width);
}

INLINE int64_t span_of(int32_t width)
{
    return width < HSBMI_LANES ? HSBMI_LANES : width;
}

/* One value for each place, in all of the place's lanes. */
INLINE floats by_place(const float *v, int32_t width)
{
    return width == 2   ? (floats){v[0], v[0], v[1], v[1], v[2], v[2], v[3], v[3]}
           : width == 4 ? (floats){v[0], v[0], v[0], v[0], v[1], v[1], v[1], v[1]}
                        : splat(v[0]);
}

INLINE int32_t pack_count(const hsbmi_messages *store, int64_t run, int32_t width)
{
    return (store->layout->runs[run].edge_count + places_of(width) - 1) / places_of(width);
}

/* The tile of at most `most` packs that starts at pack `first`. A pack that isn't full is last in
 * its run, and a tile of its own. */
INLINE tile tile_at(const hsbmi_messages *store, int64_t number, int32_t first, int32_t most,
                    int32_t width)
{
    const hsbmi_layout *layout = store->layout;
    const hsbmi_run *run = &layout->runs[number];
    int32_t places = places_of(width);
    int32_t full = run->edge_count / places;
    tile at;
    at.size = layout->groups[run->group].size;
    at.filled = first < full ? places : run->edge_count % places;
    at.packs = first < full ? (full - first < most ? full - first : most) : 1;
    at.slots = at.packs * at.size;
    int32_t later = full - first - at.packs;
    at.slots_ahead = later * at.size + at.slots - FETCH_SLOTS;
    UNROLLED
    for (int32_t place = 0; place < places; place++) {
        int64_t edge =
            first < full ? place * full + first : places * full + (place < at.filled ? place : 0);
        at.pins[place] = layout->pins + run->first_pin + edge * at.size;
    }
    at.messages = store->values + store->run_starts[number] + span_of(width) * first * at.size;
    at.sums = store->sums;
    at.fresh = store->fresh;
    return at;
}

INLINE int32_t packs_a_tile(const hsbmi_messages *store, int64_t number)
{
    int32_t size = store->layout->groups[store->layout->runs[number].group].size;
    return size < HSBMI_TILE_SLOTS ? HSBMI_TILE_SLOTS / size : 1;
}

/* 1 in the lanes of the places that are filled, else 0. */
INLINE floats filled_lanes(const tile *at, int32_t width)
{
    return width < HSBMI_LANES ? where(lane_numbers(0) < at->filled * width, splat(1)) : splat(1);
}

INLINE float *row_of(const tile *at, int32_t place, int64_t slot, int32_t width)
{
    return at->sums + (int64_t)at->pins[place][slot] * width;
}

/* Starts to fetch part `part` of `parts` of the sums that a later slot needs. */
INLINE void fetch_ahead(const tile *at, int32_t slot, int32_t part, int32_t parts, int32_t width)
{
    if (slot >= at->slots_ahead) {
        return;
    }
    UNROLLED
    for (int32_t place = part; place < places_of(width); place += parts) {
        const float *row = row_of(at, place, (int64_t)slot + FETCH_SLOTS, width);
        for (int32_t lane = 0; lane < width; lane += 16) {
            __builtin_prefetch(row + lane, 1);
        }
    }
}

INLINE floats load_sums(const tile *at, int32_t slot, int32_t lane, int32_t width)
{
    if (width == 2) {
        return (floats)(doubles){
            *(loose_double *)row_of(at, 0, slot, 2), *(loose_double *)row_of(at, 1, slot, 2),
            *(loose_double *)row_of(at, 2, slot, 2), *(loose_double *)row_of(at, 3, slot, 2)};
    }
    if (width == 4) {
        return join_halves(row_of(at, 0, slot, 4), row_of(at, 1, slot, 4));
    }
    return load(row_of(at, 0, slot, width) + lane);
}

INLINE void add_to_sums(const tile *at, int32_t slot, int32_t lane, floats v, int32_t width)
{
    if (width == 2) {
        *(quarter_floats *)row_of(at, 0, slot, 2) += (quarter_floats){v[0], v[1]};
        *(quarter_floats *)row_of(at, 1, slot, 2) += (quarter_floats){v[2], v[3]};
        *(quarter_floats *)row_of(at, 2, slot, 2) += (quarter_floats){v[4], v[5]};
        *(quarter_floats *)row_of(at, 3, slot, 2) += (quarter_floats){v[6], v[7]};
    } else if (width == 4) {
        *(half_floats *)row_of(at, 0, slot, 4) += (half_floats){v[0], v[1], v[2], v[3]};
        *(half_floats *)row_of(at, 1, slot, 4) += (half_floats){v[4], v[5], v[6], v[7]};
    } else {
        float *row = row_of(at, 0, slot, width) + lane;
        store(row, load(row) + v);
    }
}

INLINE floats old_message(const tile *at, int32_t slot, int32_t lane, int32_t width)
{
    return at->fresh ? splat(0) : load_shorts(at->messages + slot * span_of(width) + lane);
}

/* What a member has heard from its other hyperedges, in the messages' units. */
INLINE floats cavity(const tile *at, int32_t slot, int32_t lane, int32_t width)
{
    return load_sums(at, slot, lane, width) - old_message(at, slot, lane, width);
}

/* The sum gets the message as rounded, so that it can later be taken out exactly. */
INLINE void replace_message(const tile *at, int32_t slot, int32_t lane, floats message,
                            int32_t width)
{
    floats old = old_message(at, slot, lane, width);
    floats rounded = store_shorts(at->messages + slot * span_of(width) + lane, message);
    add_to_sums(at, slot, lane, filled_lanes(at, width) * (rounded - old), width);
}

#endif

/* Walks a run a pack at a time. With rows of 2 or 4 floats a vector serves 4 or 2 hyperedges, and
 * a place that the run doesn't fill repeats the first hyperedge with weight 0. */
#ifndef HSBMI_INFER_PACK_KERNEL_H
#define HSBMI_INFER_PACK_KERNEL_H

#include "core/vector.h"
#include "infer/messages.h"

typedef float half_floats __attribute__((vector_size(16), aligned(4), may_alias));
typedef float quarter_floats __attribute__((vector_size(8), aligned(4), may_alias));
typedef double loose_double __attribute__((aligned(4), may_alias));
typedef double doubles __attribute__((vector_size(32)));

typedef struct {
    floats weight;
    const int32_t *members[4];
    const int32_t *ahead; /* pins whose rows to fetch meanwhile */
    int16_t *messages;
    float *sums;
    int32_t size;
    bool fresh;
    /* The rest of the run. */
    const int32_t *pins, *end;
    const float *weights;
    float cap;
} pack;

/* Calls `function` with the width as a constant where that pays. */
#define WITH_WIDTH(width, function, ...)                                                           \
    ((width) == 2    ? function(__VA_ARGS__, 2)                                                    \
     : (width) == 4  ? function(__VA_ARGS__, 4)                                                    \
     : (width) == 8  ? function(__VA_ARGS__, 8)                                                    \
     : (width) == 16 ? function(__VA_ARGS__, 16)                                                   \
                     : function(__VA_ARGS__, (width) > 16 ? (width) : 24))

INLINE int32_t lanes_of(int32_t width)
{
    return width < HSBMI_LANES ? width : HSBMI_LANES;
}

INLINE int32_t span_of(int32_t width)
{
    return width < HSBMI_LANES ? HSBMI_LANES : width;
}

/* One value for each place of a pack, in all of the place's lanes. */
INLINE floats by_place(const float *v, int32_t width)
{
    return width == 2   ? (floats){v[0], v[0], v[1], v[1], v[2], v[2], v[3], v[3]}
           : width == 4 ? (floats){v[0], v[0], v[0], v[0], v[1], v[1], v[1], v[1]}
                        : splat(v[0]);
}

INLINE pack before_run(const hsbmi_messages *store, int64_t number, int32_t width)
{
    const hsbmi_layout *layout = store->layout;
    const hsbmi_run *run = &layout->runs[number];
    pack at = {.size = layout->groups[run->group].size, .sums = store->sums};
    at.fresh = store->fresh;
    at.pins = layout->pins + run->first_pin;
    at.end = at.pins + (int64_t)run->edge_count * at.size;
    at.weights = layout->weights + run->first_edge;
    at.cap = store->weighting->cap;
    at.messages = store->values + store->run_starts[number];
    for (const int32_t *pin = at.pins; pin < at.end && pin < at.pins + 16; pin++) {
        __builtin_prefetch(at.sums + (int64_t)*pin * width, 1);
    }
    return at;
}

/* Points the pack at the next hyperedges. The caller moves `messages` on. */
INLINE bool next_pack(pack *at, int32_t width)
{
    enum {
        LOOK_AHEAD = 24
    };
    if (at->pins >= at->end) {
        return false;
    }
    int32_t count = HSBMI_LANES / lanes_of(width);
    int64_t pins = (int64_t)count * at->size;
    at->ahead = at->end - at->pins >= LOOK_AHEAD + pins ? at->pins + LOOK_AHEAD : NULL;
    float weights[4] = {0};
#pragma GCC unroll 4
    for (int32_t place = 0; place < count; place++) {
        bool filled = place == 0 || at->pins < at->end;
        at->members[place] = filled ? at->pins : at->members[0];
        weights[place] = filled ? *at->weights++ : 0;
        at->pins += filled ? at->size : 0;
    }
    at->weight = -larger(-by_place(weights, width), splat(-at->cap));
    return true;
}

INLINE float *row_of(const pack *at, int32_t place, int32_t member, int32_t width)
{
    return at->sums + (int64_t)at->members[place][member] * width;
}

INLINE void fetch_ahead(const pack *at, int32_t member, int32_t width)
{
    int32_t count = HSBMI_LANES / lanes_of(width);
    if (!at->ahead) {
        return;
    }
#pragma GCC unroll 4
    for (int32_t place = 0; place < count; place++) {
        const float *row = at->sums + (int64_t)at->ahead[(int64_t)member * count + place] * width;
        for (int32_t lane = 0; lane < width; lane += 16) {
            __builtin_prefetch(row + lane, 1);
        }
    }
}

INLINE floats load_sums(const pack *at, int32_t member, int32_t lane, int32_t width)
{
    if (width == 2) {
        return (floats)(doubles){
            *(loose_double *)row_of(at, 0, member, 2), *(loose_double *)row_of(at, 1, member, 2),
            *(loose_double *)row_of(at, 2, member, 2), *(loose_double *)row_of(at, 3, member, 2)};
    }
    if (width == 4) {
        return join_halves(row_of(at, 0, member, 4), row_of(at, 1, member, 4));
    }
    return load(row_of(at, 0, member, width) + lane);
}

INLINE void add_to_sums(const pack *at, int32_t member, int32_t lane, floats v, int32_t width)
{
    if (width == 2) {
        *(quarter_floats *)row_of(at, 0, member, 2) += __builtin_shufflevector(v, v, 0, 1);
        *(quarter_floats *)row_of(at, 1, member, 2) += __builtin_shufflevector(v, v, 2, 3);
        *(quarter_floats *)row_of(at, 2, member, 2) += __builtin_shufflevector(v, v, 4, 5);
        *(quarter_floats *)row_of(at, 3, member, 2) += __builtin_shufflevector(v, v, 6, 7);
    } else if (width == 4) {
        *(half_floats *)row_of(at, 0, member, 4) += __builtin_shufflevector(v, v, 0, 1, 2, 3);
        *(half_floats *)row_of(at, 1, member, 4) += __builtin_shufflevector(v, v, 4, 5, 6, 7);
    } else {
        float *row = row_of(at, 0, member, width) + lane;
        store(row, load(row) + v);
    }
}

INLINE int16_t *message_of(const pack *at, int32_t member, int32_t lane, int32_t width)
{
    return at->messages + (int64_t)member * span_of(width) + lane;
}

INLINE floats old_message(const pack *at, int32_t member, int32_t lane, int32_t width)
{
    return at->fresh ? splat(0) : load_shorts(message_of(at, member, lane, width));
}

/* What a member has heard from its other hyperedges, in the messages' units. */
INLINE floats cavity(const pack *at, int32_t member, int32_t lane, int32_t width)
{
    return load_sums(at, member, lane, width) - at->weight * old_message(at, member, lane, width);
}

/* The sum gets the message as rounded, so that it can later be taken out exactly. */
INLINE void replace_message(const pack *at, int32_t member, int32_t lane, floats message,
                            int32_t width)
{
    floats old = old_message(at, member, lane, width);
    floats rounded = store_shorts(message_of(at, member, lane, width), message);
    add_to_sums(at, member, lane, at->weight * (rounded - old), width);
}

#endif

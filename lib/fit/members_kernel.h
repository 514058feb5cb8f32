/* The blocks that a hyperedge touches, a vector of them at a time. */
#ifndef HSBMI_FIT_MEMBERS_KERNEL_H
#define HSBMI_FIT_MEMBERS_KERNEL_H

#include "core/vector.h"
#include "fit/kernels.h"

enum {
    SHIFTS_AT_ONCE = 64,
    /* Hyperedges within so many pins go to one thread, so that few cache lines are shared. */
    STRETCH_BITS = 8
};

/* The live lanes come first, and the others are 0. */
typedef struct {
    ints blocks, counts, live;
    int32_t live_count;
} touched_blocks;

INLINE touched_blocks load_touched(const hsbmi_block_count *members, int32_t places)
{
    int32_t numbers = 2 * (places < HSBMI_LANES ? places : HSBMI_LANES);
    ints low = load_first(members, numbers);
    ints high = load_first(members + HSBMI_LANES / 2, numbers - HSBMI_LANES);
    ints blocks = SHUFFLE(low, high, 0, 2, 4, 6, 8, 10, 12, 14);
    ints counts = SHUFFLE(low, high, 1, 3, 5, 7, 9, 11, 13, 15);
    ints live = counts > 0;
    return (touched_blocks){blocks & live, counts, live, __builtin_ctz(~lane_bits(live))};
}

typedef struct {
    hsbmi_edge_ref edge;
    int32_t from, to;
} shift;

INLINE void shift_member(const hsbmi_draw_job *job, shift one)
{
    hsbmi_block_count *members = job->members + one.edge.first_pin;
    int32_t size = job->laws[one.edge.group].size;
    int32_t from = -1;
    int32_t to = -1;
    int32_t end = 0;
    for (int32_t j = 0; j == end && j < size; j += HSBMI_LANES) {
        touched_blocks some = load_touched(members + j, size - j);
        uint32_t leaves = lane_bits(some.live & (some.blocks == one.from));
        uint32_t enters = lane_bits(some.live & (some.blocks == one.to));
        from = leaves ? j + __builtin_ctz(leaves) : from;
        to = enters ? j + __builtin_ctz(enters) : to;
        end += some.live_count;
    }
    if (from >= 0) {
        int32_t left = members[from].count - 1;
        int32_t last = left > 0 ? from : end - 1;
        end -= left == 0;
        members[from] = members[last];
        members[last].count = left;
        to = to == last ? from : to;
    }
    to = to >= 0 ? to : end;
    members[to] = (hsbmi_block_count){one.to, members[to].count + 1};
}

INLINE void shift_members(const hsbmi_draw_job *job, const shift *shifts, int32_t count)
{
    for (int32_t i = 0; i < count; i++) {
        __builtin_prefetch(job->members + shifts[i].edge.first_pin, 1);
    }
    for (int32_t i = 0; i < count; i++) {
        shift_member(job, shifts[i]);
    }
}

DEFINE_KERNEL(hsbmi_shift)
{
    const hsbmi_draw_job job = *(hsbmi_draw_job *)argument;
    shift shifts[SHIFTS_AT_ONCE];
    int32_t count = 0;
    for (const hsbmi_move *move = job.batch; move < job.batch + job.batch_count; move++) {
        for (int64_t at = job.incidence.offsets[move->vertex];
             at < job.incidence.offsets[move->vertex + 1]; at++) {
            hsbmi_edge_ref edge = job.incidence.edges[at];
            uint64_t stretch = (uint32_t)(edge.first_pin >> STRETCH_BITS) * 0x9E3779B9U;
            shifts[count] = (shift){edge, move->from, move->to};
            count += (int64_t)(stretch * (uint64_t)job.shares >> 32) == task.index;
            if (count == SHIFTS_AT_ONCE) {
                shift_members(&job, shifts, count);
                count = 0;
            }
        }
    }
    shift_members(&job, shifts, count);
}

#endif

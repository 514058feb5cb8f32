#include "fit/messages.h"

#include "core/context.h"

enum {
    SCRATCH_ROWS = 2 * HSBMI_TILE_SLOTS
};

hsbmi_messages hsbmi_messages_make(hsbmi_arena *arena, const hsbmi_layout *layout, int32_t lanes,
                                   int32_t tally_rows)
{
    hsbmi_messages made = {arena->context, layout, hsbmi_packed_width(lanes),
                           hsbmi_whole_vectors(lanes), .fresh = true};
    made.run_starts = hsbmi_take(arena, layout->run_count, sizeof *made.run_starts);
    int64_t total = 0;

    for (int64_t r = 0; r < layout->run_count && made.run_starts; r++) {
        const hsbmi_run *run = &layout->runs[r];
        made.run_starts[r] = total;
        total += hsbmi_task_count(run->edge_count, made.span / made.width) *
                 layout->groups[run->group].size * made.span;
    }
    made.values = hsbmi_take(arena, total, sizeof *made.values);
    made.sums = hsbmi_take(arena, (int64_t)layout->vertex_count * made.width, sizeof *made.sums);
    /* Workers' shares lie apart, or prefetching would pull in each other's lines. */
    made.scratch_size = ((int64_t)layout->largest_size + SCRATCH_ROWS) * made.span + 1024;
    made.scratch =
        hsbmi_take(arena, made.scratch_size * arena->context->threads, sizeof *made.scratch);
    made.tally_size = hsbmi_whole_vectors(tally_rows * made.span / 2 + 32) * 2;
    made.tallies = hsbmi_take(arena, layout->longest_batch * made.tally_size, sizeof(float));
    return made;
}

int32_t hsbmi_sample_vertices(const hsbmi_layout *layout, int32_t wanted, int32_t *vertices)
{
    int64_t n = layout->vertex_count;
    int64_t stretches = wanted < layout->active_count ? wanted : n;
    int32_t count = 0;
    for (int64_t i = 0; i < stretches; i++) {
        int64_t begin = stretches == n ? i : i * n / stretches;
        int64_t length = stretches == n ? 1 : (i + 1) * n / stretches - begin;
        /* A varying offset, since ids often cycle through the blocks. */
        int64_t offset = (int64_t)((uint32_t)i * 0x9E3779B9U >> 8);
        for (int64_t step = 0; step < length; step++) {
            int32_t v = (int32_t)(length == 1 ? begin : begin + (offset + step) % length);
            if (layout->degrees[v] > 0) {
                vertices[count++] = v;
                break;
            }
        }
    }
    return count;
}
